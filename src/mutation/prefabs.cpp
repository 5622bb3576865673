#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "mutation/insertion.hpp"
#include "mutation/spawn_scope.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

// Copies one tree. The nth entity of the birth is the copy of the nth of the tree.
class Instance : Pinned {
public:
    Instance(State& state, Entity prefab, std::span<const Part> overrides)
        : state_(state),
          tree_(state.entity_lists, state.heap),
          positions_(state.maps, state.heap),
          holdings_(state.held_id_lists, state.heap),
          overrides_(state.part_lists, state.heap),
          birth_(state) {
        tree_->push_back(prefab);
        list_descendants(state, prefab, *tree_);
        for (std::size_t i = 0; i < tree_->size(); ++i) positions_->put((*tree_)[i].bits(), i);
        for (const Part& part : overrides) {
            overrides_->push_back({declare(state, part.key), part.source});
            require_addable({state, "instantiate", &overrides_->back().key, {}}, part.source);
        }
    }

    Entity build(std::size_t expected) {
        {
            // A copy constructor that changed the prefab would pull it from under the copy.
            const StructureLock lock{state_};
            for (const Entity node : *tree_) {
                const Slot original = state_.entities.find(node);
                if (original != none) list_held_ids(state_, original, *holdings_);
                holdings_->push_back({nullptr, none});
            }
            for (std::size_t i = 0; i < tree_->size(); ++i) place(i, expected);
            for (std::size_t i = 0; i < tree_->size(); ++i) fill(i);
        }
        birth_.publish();
        for (std::size_t i = 0; i < tree_->size(); ++i) redirect(i);
        const Entity root = state_.handle(birth_.slots()[0]);
        birth_.announce();
        return root;
    }

private:
    [[nodiscard]] bool is_copied(std::size_t node, const Key& key) const {
        if (key.column == (key.pair ? state_.registry.child_of : state_.registry.prefab))
            return key.pair && node != 0;
        return node != 0 ||
               std::none_of(overrides_->begin(), overrides_->end(), [&](const Part& part) {
                   return part.key.first == key.first && part.key.pair == key.pair &&
                          (part.key.target == key.target || key.column->traits.exclusive);
               });
    }

    // Calls `visit(Key, Slot original, EdgeId)` for each id that a node's copy takes from it. The
    // nodes must be taken in order.
    template <class Visit> void for_each_copied(std::size_t node, Visit visit) {
        const Slot original = state_.entities.find((*tree_)[node]);
        for (next_ = node == 0 ? 0 : next_ + 1; (*holdings_)[next_].column != nullptr; ++next_) {
            const HeldId holding = (*holdings_)[next_];
            const Key key = key_of(state_, holding);
            if (is_copied(node, key)) visit(key, original, holding.edge);
        }
    }

    [[nodiscard]] Slot copy_of(Entity original) const {
        const std::uint64_t* position = positions_->find(original.bits());
        return position != nullptr ? birth_.slots()[static_cast<std::size_t>(*position)] : none;
    }

    void place(std::size_t node, std::size_t expected) {
        const Borrowed<Vector<Part>> parts{state_.part_lists, state_.heap};
        if (node == 0) parts->assign(*overrides_);
        for_each_copied(node, [&](const Key& key, Slot, EdgeId) { parts->push_back({key, {}}); });
        Group& group = group_for(state_, {parts->data(), parts->size()});
        state_.slot_table.expect(group, expected);
        birth_.add_entity(group);
    }

    void fill(std::size_t node) {
        const Slot slot = birth_.slots()[node];
        for_each_copied(node, [&](const Key& key, Slot original, EdgeId edge) {
            const auto copy = [&](void* value) {
                const Call call{state_, "instantiate", &key, (*tree_)[node]};
                const Source source{nullptr, nullptr, value};
                require_addable(call, source);
                birth_.add(call, slot, source, key.pair ? copy_of(key.target) : none);
            };
            if (key.pair) return copy(state_.edges.value(edge));
            if (key.column->layout != Layout::fields) return copy(key.column->value(original));
            copy(WholeValue{*key.column->block(page_of(original)), offset_of(original)}.get());
        });
        if (node != 0) return;
        for (const Part& part : *overrides_)
            birth_.add({state_, "instantiate", &part.key, {}}, slot, part.source);
    }

    // Points the copy's entity fields at the copies. It allocates nothing.
    void redirect(std::size_t node) {
        const Slot slot = birth_.slots()[node];
        const auto map = [](void* context, Entity entity) {
            const auto& self = *static_cast<Instance*>(context);
            const Slot copy = self.copy_of(entity);
            return copy != none ? self.state_.handle(copy) : entity;
        };
        for_each_copied(node, [&](const Key& key, Slot, EdgeId edge) {
            const Column* home = value_column(state_, key);
            const Shape* shape = home != nullptr ? home->type->shape : nullptr;
            if (shape == nullptr || !shape->has_entities) return;
            if (!key.pair) {
                if (key.column->has(slot)) map_value_entities(*key.column, slot, map, this);
                return;
            }
            const Slot inside = copy_of(key.target);
            const EdgeId copy =
                find_edge(*key.column, slot, inside != none ? inside : state_.edges[edge].target());
            if (copy != none) map_entities(*shape, state_.edges.value(copy), map, this);
        });
    }

    State& state_;
    Borrowed<Vector<Entity>> tree_;
    Borrowed<HashMap> positions_;
    // What each node holds, ended by a null column; and where for_each_copied() has got to.
    Borrowed<Vector<HeldId>> holdings_;
    std::size_t next_ = 0;
    Borrowed<Vector<Part>> overrides_;
    SpawnScope birth_;
};

}  // namespace

Entity instantiate(Storage& storage, Entity prefab, std::span<const Part> overrides,
                   std::size_t expected) {
    const Call call{storage, "instantiate", nullptr, prefab};
    if (!storage.alive(prefab)) call.fail_dead();
    call.require_unlocked();
    require_possible_count(call, expected);
    return Instance{state_of(storage), prefab, overrides}.build(expected);
}

}  // namespace weft::detail
