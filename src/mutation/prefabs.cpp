#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "mutation/copied_ids.hpp"
#include "mutation/inheritance.hpp"
#include "mutation/insertion.hpp"
#include "mutation/local_rules.hpp"
#include "mutation/requirements.hpp"
#include "mutation/spawn_scope.hpp"
#include "mutation/symmetry.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

// Copies one tree. The nth entity of the birth is the copy of the nth of the tree.
//
// Values that are only bytes are copied as they are found. The other ids are listed, and then added
// in the order of ids(), because constructors and listeners can tell.
class Instance : Pinned {
public:
    Instance(State& state, Entity prefab, std::span<const Part> overrides)
        : state_(state),
          tree_(state.entity_lists, state.heap),
          positions_(state.maps, state.heap),
          plain_(state.column_lists, state.heap),
          data_(state.column_lists, state.heap),
          holdings_(state.held_id_lists, state.heap),
          overrides_(state.part_lists, state.heap),
          ids_(state),
          birth_(state) {
        tree_->push_back(prefab);
        list_descendants(state, prefab, *tree_);
        if (WEFT_UNLIKELY(has_locals_)) drop_local_burdens(state, *tree_);
        positions_->reset(tree_->size());
        for (std::size_t i = 0; i < tree_->size(); ++i) positions_->put((*tree_)[i].bits(), i);
        for (const Part& part : overrides) {
            overrides_->push_back({declare(state, part.key), part.source});
            require_addable({state, "instantiate", &overrides_->back().key, {}}, part.source);
        }
        add_required_parts(state, *overrides_, state.entities.find(prefab));
        all_local_ = has_local_tag({overrides_->data(), overrides_->size()});
    }

    Entity build(std::size_t expected) {
        {
            // A copy constructor that changed the prefab would pull it from under the copy.
            const StructureLock lock{state_};
            for (std::size_t i = 0; i < tree_->size(); ++i) place(i, expected);
            open_ids();
            for (std::size_t i = 0; i < tree_->size(); ++i) fill(i);
            if (holds_entities_) birth_.issue();
            for (std::size_t i = 0; holds_entities_ && i < tree_->size(); ++i) redirect(i);
        }
        birth_.publish();
        const Entity root = state_.handle(birth_.slots()[0]);
        birth_.announce();
        return root;
    }

private:
    static bool has_entities(const Column& column) {
        return column.type->shape != nullptr && column.type->shape->has_entities;
    }

    // Whether the root's copy takes an id from the root.
    [[nodiscard]] bool is_kept(const Key& key) const {
        if (key.pair && key.column == state_.registry.child_of) return false;
        return std::none_of(overrides_->begin(), overrides_->end(), [&](const Part& part) {
            return part.key.first == key.first && part.key.pair == key.pair &&
                   (part.key.target == key.target || key.column->traits.exclusive);
        });
    }

    // Calls `visit(Key, Slot original, EdgeId)` for each id that survey() listed for a node. The
    // nodes must be taken in order.
    template <class Visit> void for_each_copied(std::size_t node, Visit visit) {
        const Slot original = state_.entities.find((*tree_)[node]);
        for (next_ = node == 0 ? 0 : next_ + 1; (*holdings_)[next_].column != nullptr; ++next_) {
            const HeldId holding = (*holdings_)[next_];
            visit(key_of(state_, holding), original, holding.edge);
        }
    }

    [[nodiscard]] Slot copy_of(Entity original) const {
        const std::uint64_t* position = positions_->find(original.bits());
        return position != nullptr ? birth_.slots()[static_cast<std::size_t>(*position)] : none;
    }

    // The key with the copy in place of a tag or a relation that is part of the tree.
    [[nodiscard]] Key own_key(const Key& key) const {
        const Slot copy = key.column->role == Role::entity ? copy_of(key.first) : none;
        if (copy == none) return key;
        const Entity id = state_.handle(copy);
        return resolve(state_, key_of(key.pair ? pair(id, key.target) : Id{id}));
    }

    void open_ids() {
        for (const HeldId holding : *holdings_) {
            if (holding.column == nullptr || holding.column->role != Role::entity) continue;
            const Slot copy = copy_of(holding.column->id);
            if (copy == none) continue;
            birth_.issue();
            ids_.open(state_.handle(copy), *holding.column);
        }
    }

    // Whether a copy of the column's value needs nothing done for it, and no one can tell when it
    // is made. Inside a listener, any id may be half destroyed.
    [[nodiscard]] WEFT_INLINE bool is_only_bytes(const Column& column) const {
        return outermost_ && (column.hooks & (Hook::on_add | Hook::general)) == 0 &&
               column.role < Role::entity && column.layout == Layout::paged &&
               (column.is_tag() || (column.type->copy != nullptr && !has_entities(column)));
    }

    // Sorts what a node's copy takes from it into `plain_` and `holdings_`.
    void survey(std::size_t node, Slot original) {
        const std::size_t first = holdings_->size();
        const auto is_copied = [&](HeldId id) {
            return !Registry::is_link_id(id.column->id) &&
                   (node != 0 || is_kept(key_of(state_, id)));
        };
        // A plain copy has no link, so it needs the values that its original has through one.
        for_each_inherited(state_, original, [&](Column& column, Slot /*holder*/) {
            const auto is_it = [&](HeldId id) { return id.column == &column; };
            if (is_copied({&column, none}) &&
                std::none_of(holdings_->begin() + first, holdings_->end(), is_it))
                holdings_->push_back({&column, none});
        });
        state_.for_each_column(original, [&](Column& column) {
            if (column.role == Role::outgoing) {
                for_each_edge(state_, *column.owner, Side::source, original, [&](EdgeId edge) {
                    if (!is_copied({column.owner, edge})) return;
                    if (WEFT_UNLIKELY(has_locals_) &&
                        is_local_burden(state_, original, key_of(state_, {column.owner, edge})))
                        return;
                    holdings_->push_back({column.owner, edge});
                    holds_entities_ |= state_.edges.value(edge) != nullptr;
                });
            }
            if (!column.is_id() || &column == state_.registry.prefab || !is_copied({&column, none}))
                return;
            if (is_only_bytes(column)) return plain_->push_back(&column);
            holdings_->push_back({&column, none});
            holds_entities_ |= has_entities(column);
        });
        sort_held_ids(state_, {holdings_->begin() + first, holdings_->end()});
    }

    // The group for `plain_`, the listed ids from `first` on, and some parts.
    Group& group_of(std::size_t first, std::span<const Part> parts, bool local) {
        data_->clear();
        const auto count_in = [&](Column* column, bool pair) {
            if (!pair && column != nullptr && column->is_paged()) data_->push_back(column);
        };
        for (Column* column : *plain_) count_in(column, false);
        for (std::size_t i = first; i < holdings_->size(); ++i)
            count_in((*holdings_)[i].column, (*holdings_)[i].edge != none);
        for (const Part& part : parts) count_in(part.key.column, part.key.pair);
        if (WEFT_UNLIKELY(local)) return local_group(state_, {data_->data(), data_->size()});
        // Neighbours in a tree are often alike, and a short comparison is quicker than a look-up.
        const auto is_alike = [&](const Vector<Column*>& columns) {
            return columns.size() == data_->size() && columns.size() <= 16 &&
                   std::is_permutation(columns.begin(), columns.end(), data_->begin());
        };
        if (group_ == nullptr || !is_alike(group_->columns))
            group_ = &state_.slot_table.data_group({data_->data(), data_->size()});
        return *group_;
    }

    // Takes a slot for a node's copy, and gives it the values that are only bytes.
    void place(std::size_t node, std::size_t expected) {
        const Slot original = state_.entities.find((*tree_)[node]);
        const std::size_t first = holdings_->size();
        plain_->clear();
        if (original != none) survey(node, original);
        Group& group = group_of(first, {overrides_->data(), node == 0 ? overrides_->size() : 0},
                                all_local_ || (*tree_)[node].is_local());
        holdings_->push_back({nullptr, none});
        state_.slot_table.expect(group, expected);
        birth_.add_copies({plain_->data(), plain_->size()}, birth_.add_entity(group), original);
    }

    void fill(std::size_t node) {
        const Slot slot = birth_.slots()[node];
        for_each_copied(node, [&](const Key& held, Slot original, EdgeId edge) {
            const Key key = own_key(held);
            if (outermost_ && key.pair && key.column == state_.registry.child_of &&
                state_.edges.value(edge) == nullptr)
                return birth_.add_parent(slot, copy_of(key.target));
            const auto copy = [&](void* value) {
                const Call call{state_, "instantiate", &key, (*tree_)[node]};
                const Source source{nullptr, nullptr, value};
                require_addable(call, source);
                birth_.add(call, slot, source, key.pair ? copy_of(key.target) : none);
            };
            if (key.pair) return copy(state_.edges.value(edge));
            if (is_shared(*held.column)) original = holder_for(state_, *held.column, original);
            if (key.column->layout != Layout::fields) return copy(held.column->value(original));
            copy(WholeValue{*key.column->block(page_of(original)), offset_of(original)}.get());
        });
        if (node != 0) return;
        for (const Part& part : *overrides_)
            birth_.add({state_, "instantiate", &part.key, {}}, slot, part.source);
    }

    // Points the copy's entity fields at the copies. A codec, or a key that changes, may throw.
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
            const EdgeId copy = find_edge(*own_key(key).column, slot,
                                          inside != none ? inside : state_.edges[edge].target());
            if (copy != none) map_entities(*shape, state_.edges.value(copy), map, this);
        });
    }

    State& state_;
    const bool outermost_ = state_.busy == 0;
    const bool has_locals_ = state_.entities.local_alive != 0;
    Borrowed<Vector<Entity>> tree_;
    Borrowed<HashMap> positions_;
    // Of the node being placed: the columns that are only bytes; and all that decide its group.
    Borrowed<Vector<Column*>> plain_;
    Borrowed<Vector<Column*>> data_;
    Group* group_ = nullptr;
    bool all_local_ = false;
    // Whether some value may have an entity field.
    bool holds_entities_ = false;
    // What survey() listed for each node, ended by a null column; and where for_each_copied() has
    // got to.
    Borrowed<Vector<HeldId>> holdings_;
    std::size_t next_ = 0;
    Borrowed<Vector<Part>> overrides_;
    CopiedIds ids_;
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
