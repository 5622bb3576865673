#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/retyping.hpp"

#include "reflect/parked_type.hpp"

namespace weft::detail {

bool Retyping::stage() {
    // Constructors and codecs must not change what is being read.
    const StructureLock lock{state_};
    for (const TypeChange& change : changes_) {
        state_.registry.add_names(*change.column, *change.to);
        if (!queues_.emplace_back(state_.timeline, change).fill()) return false;
        if (change.fate == TypeChange::Fate::kept) continue;
        const TypeInfo& placeholder = state_.registry.home->park(*change.from, Parking::holders);
        Sets& sets = sets_.emplace_back(change, placeholder);
        if (!sets.old.fill({change.column, change.from, &placeholder}) ||
            (change.fate != TypeChange::Fate::lost && !sets.made.fill(change)))
            return false;
    }
    return true;
}

void Retyping::exchange_old() noexcept {
    for (Sets& sets : sets_) sets.old.exchange();
    for (QueueChange& queue : queues_) queue.exchange();
    for (const TypeChange& change : changes_) {
        const TypeInfo*& type = change.column->type;
        if (change.fate == TypeChange::Fate::kept)
            type = type == change.from ? change.to : change.from;
    }
}

void Retyping::reconcile(ValueSet& values) noexcept {
    FirstException thrown;
    values.reconcile(thrown);
    PluginReport caught;
    if (!caught.attempt("A listener threw as a value was removed: ",
                        [&] { return thrown.rethrow(), true; }))
        report_.warn(caught.reason());
}

void Retyping::install() noexcept {
    // Listeners hear of what is lost, and should find the other values whole.
    for (Sets& sets : sets_) {
        if (sets.change.fate != TypeChange::Fate::lost) sets.made.exchange();
    }
    for (Sets& sets : sets_) {
        if (sets.change.fate != TypeChange::Fate::lost) continue;
        reconcile(sets.made);
        sets.made.exchange();
    }
}

void Retyping::uninstall() noexcept {
    for (Sets& sets : sets_) {
        reconcile(sets.made);
        sets.made.exchange();
    }
}

void Retyping::reconcile_old() noexcept {
    for (Sets& sets : sets_) reconcile(sets.old);
}

void forget_type_keys(State& state, const Library& library,
                      std::span<const TypeChange> changes) noexcept {
    auto is_stale = [&](const TypeKey* key, void* value) {
        if (!library.holds(key)) {
            return std::ranges::any_of(changes, [&](const TypeChange& change) {
                return key == &change.from->key || (change.to->parked && key == &change.to->key);
            });
        }
        if (std::ranges::count(state.recipes, value) != 0) {
            state.recipes.remove(static_cast<Recipe*>(value));
            state.heap.destroy(static_cast<Recipe*>(value));
        }
        return true;
    };
    state.types.erase_if(is_stale);
}

}  // namespace weft::detail

#endif
