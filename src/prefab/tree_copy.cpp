#include "prefab/tree_copy.hpp"

#include <algorithm>

#include "mutation/insertion.hpp"
#include "prefab/held.hpp"
#include "storage/locals.hpp"

namespace weft::detail {

void TreeCopy::add_entity(Entity original) {
    positions_.put(original.bits(), originals_.size());
    originals_.push_back({original, items_.size()});
    items_.reserve(16);
}

void TreeCopy::add_node(const PrefabTree& tree, std::size_t node, std::span<const Part> overrides) {
    const PrefabTree::Node& from = tree.nodes[node];
    add_entity(from.entity);
    originals_.back().base = {from.base};
    for (const BaseId& id : from.base->ids) {
        const Key key = resolve(state_, key_of(id_of(id)));
        if (comparison_for(value_column(state_, key), key.pair) == Comparison::equality)
            items_.push_back({key, {}, Item::Kind::remembered});
        const auto replaces = [&](const Part& part) {
            return part.key.first == key.first && part.key.pair == key.pair &&
                   (part.key.target == key.target || key.column->traits.exclusive);
        };
        if (std::none_of(overrides.begin(), overrides.end(), replaces)) add_copy(key);
    }
    for (const Part& part : overrides) add_given(part);
    items_.push_back({key_of(*tree.links.base), {}, Item::Kind::base});
    add_given({key_of(*tree.links.instance_of).to(from.entity), {}});
    if (node != 0)
        items_.push_back({key_of(*tree.links.part_of).to(tree.root()), {}, Item::Kind::redirected});
}

std::span<const TreeCopy::Item> TreeCopy::items_of(std::size_t i) const {
    const std::size_t end =
        i + 1 < originals_.size() ? originals_[i + 1].first_item : items_.size();
    return std::span{items_}.subspan(originals_[i].first_item, end - originals_[i].first_item);
}

Entity TreeCopy::copy_of(Entity original) const {
    const std::uint64_t* position = spawned_ ? positions_.find(original.bits()) : nullptr;
    return position != nullptr ? originals_[static_cast<std::size_t>(*position)].copy : Entity{};
}

Entity TreeCopy::redirected(Entity entity) const {
    if (!entity || is_component_id(entity)) return entity;
    if (const std::uint64_t* position = positions_.find(entity.bits()))
        return originals_[static_cast<std::size_t>(*position)].copy;
    if (instance_ == nullptr) return entity;
    return toward_ == Toward::instance ? instance_->to_instance(entity)
                                       : instance_->to_prefab(entity);
}

Group& TreeCopy::group_of(std::size_t i) {
    Group*& group = originals_[i].group;
    if (group != nullptr) return *group;
    const Borrowed<Vector<Part>> parts{state_.part_lists, state_.heap};
    for (const Item& item : items_of(i)) {
        if (item.kind != Item::Kind::remembered) parts->push_back({item.key, {}});
    }
    // The parts of a local instance are local, and so is the copy of a local entity.
    const bool in_local = instance_ == nullptr          ? i != 0 && group_of(0).is_local()
                          : toward_ == Toward::instance ? instance_->copies[0].is_local()
                                                        : instance_->tree.root().is_local();
    const bool of_local =
        originals_[i].entity.is_local() && (instance_ == nullptr || toward_ == Toward::prefab);
    if (in_local || of_local) parts->push_back({key_of(local_tag), {}});
    return *(group = &group_for(state_, {parts->data(), parts->size()}));
}

void TreeCopy::fill(SpawnScope& birth, const Original& original, const Item& item, Slot slot) {
    Key key = item.key;
    if (item.kind == Item::Kind::remembered) {
        key = resolve(state_, key_of(pair(Registry::prefab_value_id, key.first)));
    } else if (item.kind != Item::Kind::given && (key.pair || key.column->role == Role::entity)) {
        const Entity first = redirected(key.first);
        const Entity target = redirected(key.target);
        if (!first || (key.pair && !target)) return;
        key.target = target;
        if (first != key.first)
            key = resolve(state_, key_of(key.pair ? pair(first, target) : first));
    }
    const Call call{state_, "instantiate_linked", &key, original.entity};
    if (item.kind == Item::Kind::base)
        return birth.add(call, slot, {nullptr, nullptr, const_cast<PrefabBase*>(&original.base)});
    if (item.kind == Item::Kind::given || item.kind == Item::Kind::redirected)
        return birth.add(call, slot, item.source);
    with_held_value(state_, original.entity, item.key, [&](const void* value) {
        Source source{nullptr, nullptr, const_cast<void*>(value)};
        const TypeInfo* type = value != nullptr ? value_column(state_, key)->type : nullptr;
        if (type != nullptr) require_usable(state_, *type, source, false);
        DraftValue draft{state_};
        if (type != nullptr && type->shape != nullptr && type->shape->has_entities) {
            redirect_handles(type->shape, draft.make(*type, value),
                             [&](Entity entity) { return redirected(entity); });
            source = draft.source();
        }
        birth.add(call, slot, source);
    });
}

Entity TreeCopy::spawn(std::size_t expected) {
    spawned_ = false;
    CopiedIds ids{state_};
    SpawnScope birth{state_};
    {
        // A copy constructor that changed an original would pull it from under the copy.
        const StructureLock lock{state_};
        for (std::size_t i = 0; i < originals_.size(); ++i) {
            state_.slot_table.expect(group_of(i), expected);
            birth.add_entity(group_of(i));
        }
        birth.issue();
        for (std::size_t i = 0; i < originals_.size(); ++i) {
            Original& original = originals_[i];
            original.copy = state_.handle(birth.slots()[i]);
            if (const Column* own = state_.registry.find(original.entity))
                ids.open(original.copy, *own);
        }
        for (std::size_t i = 0; i < originals_.size(); ++i) {
            for (const Item& item : items_of(i)) fill(birth, originals_[i], item, birth.slots()[i]);
        }
    }
    birth.publish();
    spawned_ = true;
    birth.announce();
    return originals_[0].copy;
}

}  // namespace weft::detail
