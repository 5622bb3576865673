#pragma once

#include "prefab/held.hpp"
#include "prefab/instance.hpp"

namespace weft::detail {

/// Changes the instances of one PrefabTree, one after another. Listeners may do anything between
/// two of its steps, so each looks before it acts. What they throw is kept in `thrown`.
class Follower : Pinned {
public:
    Follower(State& state, const PrefabTree& tree, const char* operation, FirstException& thrown)
        : instance(tree), state_(state), operation_(operation), thrown_(thrown) {}

    /// Merges the prefab's changes into the instance with this root, and leaves `instance` bound to
    /// it. False if that is no longer an instance of the tree, or could not be finished.
    bool follow(Entity root);

    // These are for the instance that is bound.

    /// Gives a copy the prefab's value of an id, whether it has one or not.
    void give(std::size_t node, const BaseId& id);
    /// Gives a copy one field of the prefab's value, or those within it.
    void give_fields(std::size_t node, const BaseId& id, std::string_view field);
    void take(Entity copy, const Key& key);
    /// Copies the nodes that are `wanted`, have no copy, and have a parent with one.
    void add_parts(std::vector<bool> wanted);
    /// Records that a copy has heard from its node.
    void set_base(std::size_t node);

    LinkedInstance instance;

private:
    template <class Action> void attempt(Action action);
    template <class Wanted>
    void merge_fields(std::size_t node, const BaseId& id, const Key& key, std::string* path,
                      Wanted wanted);
    void set(Entity entity, Key key, const Source& source);
    bool update(Entity root);
    void update_ids(std::size_t node, const Base& before);
    void update_value(std::size_t node, const BaseEntry& before, const BaseEntry& now,
                      const Key& key);
    void update_by_equality(std::size_t node, const BaseId& id, const Key& key);
    [[nodiscard]] bool accepts_target(Entity copy, const Base& before, const BaseId& id,
                                      const Key& key) const;
    void remove_orphans();

    State& state_;
    const char* operation_;
    FirstException& thrown_;
    bool failed_ = false;
};

/// Whether a field's path is `wanted`, or lies within it.
inline bool lies_within(std::string_view path, std::string_view wanted) {
    return wanted.empty() || path == wanted ||
           (path.starts_with(wanted) && path[wanted.size()] == '.');
}

/// Assigns one field of a value to another's, with its handles replaced by `map(Entity)`.
template <class Map>
void copy_field(const TypeInfo& type, const MarkedField& field, void* to, const void* from,
                Map map) {
    if (field.shape == nullptr) return type.assign(type, to, from);
    assign_value(*field.shape, byte_offset(to, field.offset), byte_offset(from, field.offset));
    redirect_handles(field.shape, byte_offset(to, field.offset), map);
}

/// The prefabs whose instances a change to these entities' trees may reach, in the order to update
/// them. An error if one of them cannot be followed.
std::vector<Entity> plan_propagation(const State& state, const char* operation,
                                     std::span<const Entity> changed);
/// As weft::propagate(), for several prefabs at once.
void propagate_from(State& state, const char* operation, std::span<const Entity> changed);

}  // namespace weft::detail
