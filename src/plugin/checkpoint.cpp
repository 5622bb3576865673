#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/checkpoint.hpp"

namespace weft::detail {

template <class Action> void Checkpoint::with_own_rules(Action action) {
    Timeline aside{state_.heap};
    aside.swap(state_.timeline);
    for (const Transience& entry : transience_) entry.column->traits.transient = entry.captured;
    // A state that the restore brings back may be a placeholder, which its machine cannot read.
    Machine* const machines = std::exchange(state_.dispatch.machines, nullptr);
    const Finally put_back{[&] {
        state_.dispatch.machines = machines;
        aside.swap(state_.timeline);
        for (const Transience& entry : transience_) entry.column->traits.transient = entry.own;
    }};
    action();
}

Checkpoint::Checkpoint(State& state, std::span<const TypeChange> changes)
    : state_(state), archive_(state, state.options.allocator, 1) {
    archive_.single_use = true;
    for (Column* column : state.registry.columns) {
        if (column->role == Role::entity) continue;
        const TypeInfo& type = *column->type;
        const bool own = column->traits.transient;
        const bool changes_type = std::ranges::count(changes, column, &TypeChange::column) != 0;
        transience_.push_back(
            {column, own, (type.size != 0 && type.copy == nullptr) || (own && !changes_type)});
    }
    for (const EventQueue* queue : state.timeline.queues) event_counts_.push_back(queue->count);
    with_own_rules([&] { capture_frame(state_, archive_, "reload"); });
    // The world's other archives are about to be migrated, and this one is not.
    archive_.origin.set_kind(WeakWorld::Kind::other);
}

void Checkpoint::restore() {
    // The frames of the world's own past stay so.
    const Finally same_branch{[&, branch = state_.branch] { state_.branch = branch; }};
    with_own_rules([&] { restore_frame(state_, archive_, archive_.frame(0), {}, "reload"); });
    for (std::size_t i = 0; i < state_.timeline.queues.size(); ++i) {
        EventQueue& queue = *state_.timeline.queues[i];
        while (queue.count > (i < event_counts_.size() ? event_counts_[i] : 0))
            destroy_whole_value(*queue.type, queue.at(--queue.count));
    }
}

}  // namespace weft::detail

#endif
