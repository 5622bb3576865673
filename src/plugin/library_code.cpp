#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/library_code.hpp"

#include "index/core.hpp"
#include "plugin/world_parts.hpp"
#include "schedule/entity_listeners.hpp"

namespace weft::detail {
namespace {

const IndexCore* index_in(const WeakWorld& tie) {
    return tie.kind() == WeakWorld::Kind::index ? static_cast<IndexCore*>(tie.object()) : nullptr;
}

bool belongs_to(const WeakWorld& tie, const Library& library) {
    const IndexCore* index = index_in(tie);
    return library.holds(&tie) || library.holds(tie.disposer()) ||
           (index != nullptr &&
            (library.holds(index->reader.code) || library.holds(index->reader.gather)));
}

// The library's copy of the core may have made objects that the host holds or has a share in.
void keep_shared_objects(State& state, const Library& library) {
    for (WeakWorld* tie = state.weak_worlds; tie != nullptr; tie = tie->next()) {
        if (!library.holds(tie->disposer())) continue;
        if (tie->kind() == WeakWorld::Kind::query) tie->set_disposer(QuerySpec::dispose_spill);
        if (tie->kind() == WeakWorld::Kind::archive)
            static_cast<Archive*>(tie->object())->use_this_binary();
    }
    if (state.dispatch.entity_listeners != nullptr) EntityListeners::of(state);
}

// Cutting one may destroy others.
template <class Test> void cut_where(State& state, Test test) {
    for (WeakWorld* tie = state.weak_worlds; tie != nullptr;) {
        if (!test(*tie)) {
            tie = tie->next();
            continue;
        }
        tie->cut();
        tie = state.weak_worlds;
    }
}

}  // namespace

SuspendedCode::SuspendedCode(State& state, const Library& library) : state_(state) {
    for (Scheduler* scheduler : schedulers_of(state)) schedules_.emplace_back(*scheduler, library);
    for (const HashMap::Entry& entry : state.listeners.entries()) {
        if (entry.key == HashMap::vacant) continue;
        const Callable& callable = state.listeners.find_pointer<Listener>(entry.key)->callable;
        if (library.holds(callable.call)) listeners_.push_back({entry.key, callable.call});
    }
    std::ranges::sort(listeners_, {}, &Muted::serial);
    for (AppliedModule* module : state.modules) {
        if (library.holds(module->declare))
            modules_.push_back({module, module->declare, module->done});
    }

    for (SystemSwap& schedule : schedules_) schedule.suspend();
    for (const Muted muted : listeners_) {
        state.listeners.find_pointer<Listener>(muted.serial)->callable.call =
            [](void*, Entity, Entity, const void*) {};
    }
    for (const Unapplied& entry : modules_) {
        entry.module->declare = nullptr;
        entry.module->done = false;
    }
}

SuspendedCode::~SuspendedCode() {
    if (!schedules_.empty()) drop_parked_filters();
    for (SystemSwap& schedule : schedules_) schedule.resume();
    for (const Muted muted : listeners_) {
        if (auto* listener = state_.listeners.find_pointer<Listener>(muted.serial))
            listener->callable.call = muted.call;
    }
    for (const Unapplied& entry : modules_) {
        entry.module->declare = entry.declare;
        entry.module->done = entry.done;
    }
}

void SuspendedCode::park_filters() {
    for (const SystemSwap& schedule : schedules_) {
        schedule.for_each_filter([&](const Term& term) {
            const Vector<char>& name = term.reader->name;
            state_.parked_readers.reserve(state_.parked_readers.size() + 1);
            parked_.push_back(state_.serial + 1);
            state_.parked_readers.push_reserved(
                state_.heap.make<Reader>(state_, term, std::string_view{name.data(), name.size()}));
        });
    }
}

void SuspendedCode::drop_parked_filters() noexcept {
    for (std::size_t i = state_.parked_readers.size(); i-- > 0;) {
        Reader* reader = state_.parked_readers[i];
        if (std::ranges::count(parked_, reader->serial) == 0) continue;
        state_.parked_readers.erase(i);
        state_.heap.destroy(reader);
    }
}

void SuspendedCode::finish() noexcept {
    // A system may own a schedule, which then is the newer of the two, and so comes first.
    for (; !schedules_.empty(); schedules_.pop_front()) schedules_.front().finish();
    for (const Muted muted : listeners_) disconnect(state_, muted.serial);
    listeners_.clear();
    modules_.clear();
}

void drop_remains(State& state, const Library& library, std::span<const TypeChange> changes,
                  PluginReport& report) {
    if (library.binary() != &this_binary) keep_shared_objects(state, library);
    cut_where(state, [&](const WeakWorld& tie) { return belongs_to(tie, library); });
    cut_where(state, [&](const WeakWorld& tie) {
        // One that was made by a field's name has that field's old offset.
        const IndexCore* index = index_in(tie);
        if (index == nullptr || index->origin != nullptr) return false;
        const auto change = std::ranges::find(changes, index->column, &TypeChange::column);
        if (change == changes.end() || change->fate == TypeChange::Fate::kept) return false;
        report.note("An index on " + std::string{change->to->label()} +
                    " was closed. Make it again.");
        return true;
    });
    // Its queues of events remember their types.
    if (library.binary() != nullptr) state.restore_plan.cut();
}

bool is_stepping(const State& state, const Library& library) {
    return std::ranges::any_of(schedulers_of(state), [&](Scheduler* scheduler) {
        return scheduler->stepping && !SystemSwap{*scheduler, library}.empty();
    });
}

}  // namespace weft::detail

#endif
