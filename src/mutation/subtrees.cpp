// Changes to a part of the hierarchy: hiding a subtree, and ordering siblings.

#include "mutation/subtrees.hpp"

#include "mutation/state.hpp"
#include "relations/tree.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

// Listeners may do anything between two steps, so each looks before it acts.
class Switch : Pinned {
public:
    explicit Switch(State& state)
        : state_(state),
          disabled_(*state.registry.disabled),
          list_(state.entity_lists, state.heap) {}

    void hide(Slot root) {
        const Entity top = state_.handle(root);
        for (Slot slot = root; slot != none; slot = next_in_subtree(state_, root, slot)) {
            if (!disabled_.has(slot)) list_->push_back(state_.handle(slot));
        }
        for (std::size_t done = 0; done < list_->size(); ++done) {
            const Entity entity = (*list_)[done];
            if ((entity == top || give(entity, mark(entity))) && give(entity, tag())) continue;
            list_->resize(done + 1);
            return show_listed();
        }
        take(top, mark(top));
    }

    void show(Slot root) {
        const Slot parent = parent_of(state_, root);
        if (disabled_.has(root) && parent != none && disabled_.has(parent)) {
            give(state_.handle(root), mark(state_.handle(root)));
            return;
        }
        for (Slot slot = root; slot != none;) {
            const bool stays =
                slot != root && disabled_.has(slot) && find_edge(disabled_, slot, slot) == none;
            if (!stays) list_->push_back(state_.handle(slot));
            slot = next_in_subtree(state_, root, slot, !stays);
        }
        show_listed();
    }

    FirstException thrown;

private:
    [[nodiscard]] Key tag() const { return key_of(disabled_.id); }
    /// Held by an entity that is disabled for an ancestor's sake.
    [[nodiscard]] Key mark(Entity entity) const { return tag().to(entity); }
    [[nodiscard]] bool is_gone(Entity entity) const {
        return !state_.alive(entity) || is_being_destroyed(state_, entity);
    }

    // False if it failed, as opposed to a listener having thrown.
    bool give(Entity entity, const Key& key) {
        const auto is_done = [&] { return is_gone(entity) || has_own_id(state_, entity, key); };
        bool returned = false;
        thrown.run([&] {
            if (!is_done()) put(state_, "set_enabled", entity, key, Put::add, {});
            returned = true;
        });
        return returned || is_done();
    }
    void take(Entity entity, const Key& key) {
        if (!is_gone(entity) && has_own_id(state_, entity, key))
            thrown.run([&] { remove(state_, entity, key); });
    }
    void show_listed() {
        for (const Entity entity : *list_) {
            take(entity, tag());
            take(entity, mark(entity));
        }
    }

    State& state_;
    const Column& disabled_;
    Borrowed<Vector<Entity>> list_;
};

// The edge to the parent. The entity must be alive.
EdgeId parent_edge(const State& state, Entity entity) {
    const Slot slot = state.entities.find(entity);
    return slot != none ? first_edge(*state.registry.child_of, Side::source, slot) : none;
}

void send_last(State& state, EdgeId edge) {
    const std::uint64_t old_serial = state.edges[edge].serial;
    Column& child_of = *state.registry.child_of;
    move_last(state, child_of, edge);
    for (OpenChange* change = state.open_changes; change != nullptr; change = change->outer) {
        if (change->column == &child_of && change->serial == old_serial)
            change->serial = state.edges[edge].serial;
    }
}

}  // namespace

void enable_subtree(Storage& storage, Entity root, bool enabled) {
    State& state = state_of(storage);
    const Call call{state, "set_enabled", nullptr, root};
    if (!state.alive(root)) call.fail_dead();
    call.require_unlocked();
    Switch subtree{state};
    enabled ? subtree.show(slot_for(state, root)) : subtree.hide(slot_for(state, root));
    subtree.thrown.rethrow();
}

// The order of a list is that of its serials, which is also how files and deltas carry it.
void move_before(Storage& storage, Entity child, Entity before) {
    State& state = state_of(storage);
    const Call call{state, "move_child", nullptr, child};
    if (!state.alive(child)) call.fail_dead();
    if (before && !state.alive(before)) call.fail_dead("sibling", before);
    call.require_unlocked();
    const EdgeId edge = parent_edge(state, child);
    if (edge == none)
        call.fail(ErrorCode::absent, ", which has no parent. Give it one with add<ChildOf>().");
    const Slot parent = state.edges[edge].target();
    EdgeId behind = before ? parent_edge(state, before) : none;
    if (before && (behind == none || state.edges[behind].target() != parent)) {
        call.fail(ErrorCode::invalid_argument,
                  " names " + to_string(before) + ", which is not a child of its parent " +
                      to_string(state.handle(parent)) + ". To reparent, use add<ChildOf>() first.");
    }
    if (behind == edge || behind == next_edge(state, Side::target, edge)) return;
    if (state.is_dying(state.edges[edge].source())) return;
    send_last(state, edge);
    while (behind != none && behind != edge)
        send_last(state, std::exchange(behind, state.edges[behind].next[Side::target]));
    record_event(*state.registry.child_of, Event::change, state.edges[edge].source(),
                 state.handle(parent));
}

}  // namespace weft::detail
