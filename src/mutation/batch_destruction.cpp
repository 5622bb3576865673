// destroy_all() must not fail for lack of memory. The outermost one selects in marks that the world
// keeps for it. One inside another, or under parents_first, needs more; refused that, it adds its
// matches to those marks and destroys all that they hold. The same entities die, in another order.

#include <optional>

#include <weft/detail/query/pass.hpp>

#include "mutation/destruction.hpp"
#include "mutation/selection.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

/// A use of State::destroy_selection, which it leaves empty.
class DestroySelectionUse : Pinned {
public:
    explicit DestroySelectionUse(State& state) : selection_(state.destroy_selection) {
        if (selection_.users++ != 0) forget_newborn(state);
        selection_.clock = state.birth_clock;
    }
    ~DestroySelectionUse() {
        selection_.marks.clear();
        --selection_.users;
    }

private:
    // A slot that an outer call selected may have gone to another entity since.
    void forget_newborn(State& state) {
        SlotSet& marks = selection_.marks;
        for (Slot slot = marks.next(0); slot != none; slot = marks.next(slot + 1)) {
            if (state.page(slot).born_since(selection_.clock, offset_of(slot))) marks.reset(slot);
        }
    }

    DestroySelection& selection_;
};

// Runs an action that can fail only for lack of memory, which is then no error.
template <class Action> void attempt_allocation([[maybe_unused]] Heap& heap, Action action) {
#if WEFT_EXCEPTIONS
    const Finally restore{[&, policy = std::exchange(heap.errors, {})] { heap.errors = policy; }};
    try {
        action();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the caller sees what is missing
    }
#else
    action();
#endif
}

template <class Single> void destroy_selected(State& state, Selection& selection, Single single) {
    selection.apply(
        [&](Page& page, const Word* mask) { return destroy_page_unobserved(state, page, mask); },
        single);
}

// False, with nothing done, if memory is short.
bool destroy_in_order(State& state, const QuerySpec& spec) {
    std::optional<DestroySelectionUse> use;
    std::optional<Borrowed<SlotSet>> borrowed;
    std::optional<Selection> selection;
    std::optional<Pass> pass;
    if (state.destroy_selection.users == 0) use.emplace(state);
    attempt_allocation(state.heap, [&] {
        SlotSet& marks =
            use ? state.destroy_selection.marks : *borrowed.emplace(state.selections, state);
        selection.emplace(state, marks).prepare(spec);
        pass.emplace(spec, Purpose::visit);
    });
    if (!selection || !pass) return false;
    selection->take(*pass);
    destroy_selected(state, *selection, [&](Entity entity) { destroy(state, entity); });
    return true;
}

// It goes on after an exception, as an outer call's entities are among its own.
void destroy_without_memory(State& state, const QuerySpec& spec) {
    const DestroySelectionUse use{state};
    Selection selection{state, state.destroy_selection.marks};
    Pass pass{spec, Purpose::visit | Purpose::any_order};
    selection.take(pass);
    FirstException thrown;
    destroy_selected(state, selection,
                     [&](Entity entity) { thrown.run([&] { destroy(state, entity); }); });
    thrown.rethrow();
}

}  // namespace

void destroy_all(const QuerySpec& spec) {
    spec.require_writable("destroy_all");
    State& state = state_of(spec.storage());
    Call{state, "destroy_all", nullptr, {}}.require_unlocked();
    if (!destroy_in_order(state, spec)) destroy_without_memory(state, spec);
}

void clear_world(Storage& storage) {
    Call{storage, "clear", nullptr, {}}.require_unlocked();
    QuerySpec everything{storage, false};
    see_hidden(everything);
    destroy_all(everything);
}

}  // namespace weft::detail
