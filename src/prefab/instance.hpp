#pragma once

#include "prefab/marks.hpp"
#include "prefab/prefab_tree.hpp"

namespace weft::detail {

inline Id id_of(const BaseId& id) { return id.pair ? pair(id.id, id.target) : Id{id.id}; }
inline Key key_of(Column& column) { return {nullptr, nullptr, &column, column.id, {}, false}; }

/// One instance of a PrefabTree: which entity is the copy of which, and how they differ. It only
/// reads the world.
class LinkedInstance : Pinned {
public:
    explicit LinkedInstance(const PrefabTree& of) : tree(of), state(of.state) {}

    /// Turns to the instance with this root, which must be alive, and finds its parts.
    void bind(Entity root);

    /// The instance's counterpart of one of the prefab's handles: null for a node without a copy,
    /// and the handle itself outside the tree.
    [[nodiscard]] Entity to_instance(Entity entity) const {
        const std::uint32_t node = tree.position(entity);
        return node != none ? copies[node] : entity;
    }
    [[nodiscard]] Entity to_prefab(Entity entity) const {
        const std::uint32_t node = node_of(entity);
        return node != none ? tree.nodes[node].entity : entity;
    }
    /// The resolved key; with a null `first` if a half of it is dead, or has no counterpart.
    [[nodiscard]] Key to_instance(const BaseId& id) const;
    /// The node that an entity is the copy of, or `none`.
    [[nodiscard]] std::uint32_t node_of(Entity copy) const;
    [[nodiscard]] bool is_orphan(Entity entity) const;
    /// What the copy of a node was last given. It must have one.
    [[nodiscard]] const Base& base_of(std::size_t node) const;
    /// For each node, whether the instance has been given a copy, now or before.
    [[nodiscard]] std::vector<bool> given_nodes() const;

    /// Whether a handle in the instance is what the prefab's handle became, or is as dead.
    [[nodiscard]] bool stands_for(Entity in_instance, Entity in_prefab) const;
    /// Whether a field of an instance's value is as a base has it. One that the base lacks was
    /// added to the type since, and is unchanged while it has its default.
    [[nodiscard]] bool is_as_given(const BaseEntry& given, const TypeInfo& type,
                                   const MarkedField& field, const void* value) const;
    /// The same, for all of the value that a copy holds under a key. True if it holds none.
    [[nodiscard]] bool is_as_given(const BaseEntry& given, Entity copy, const Key& key) const;

    const PrefabTree& tree;
    const State& state;
    /// For each node; null if it has none.
    std::vector<Entity> copies;
    /// The parts whose originals have left the prefab, by handle.
    std::vector<Entity> orphans;

private:
    [[nodiscard]] bool has_same_references(const BaseEntry& given, const MarkedField& field) const;

    /// Those of the field last marked.
    mutable std::vector<BaseReference> references_;
    mutable std::vector<TiedEntries> ties_;
};

/// The key under which a copy keeps the value that it was given of a type with only an operator==.
Key remembered_key(const State& state, Entity component);

}  // namespace weft::detail
