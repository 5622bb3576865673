#pragma once

#include <weft/world.hpp>

namespace weft {

/// As World::has(), but false for a pair that holds only through a chain of a transitive relation.
[[nodiscard]] inline bool has_direct(const World& world, Entity entity, Id id) {
    return has_own_id(detail::Internals::storage(world), entity, detail::key_of(id));
}
/// The same, for the pair of the relation `R` and a target.
template <class R> [[nodiscard]] bool has_direct(const World& world, Entity entity, Entity target) {
    return has_own_id(detail::Internals::storage(world), entity, detail::key_to<R>(target));
}

/// Hides an entity and all that lies below it now, by giving them Disabled, or shows them again.
///
/// Enabling leaves hidden the descendants that were disabled by themselves, with their subtrees.
/// Below a disabled parent, the entity stays hidden until that is enabled. To tell the two kinds
/// apart, one that is hidden for an ancestor's sake has a Disabled pair with itself. Linear in the
/// size of the subtree. An error if the entity is dead.
void set_enabled(World& world, Entity entity, bool enabled);

/// Moves a child to just before a sibling; for a null `before`, behind the last.
///
/// It calls no listener, and counts as a change of the child's ChildOf for filters. The child and
/// those behind it count as newly linked: that is the cost, and a loop over children() that is
/// under way passes over them. An error unless both are alive and have one parent.
void move_child(World& world, Entity child, Entity before = {});

}  // namespace weft
