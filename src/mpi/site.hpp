#pragma once

// One rank's world: which entities are its own, and which travel together.
//
// A *tree* is an entity that has a position and no ancestor with one, and all its descendants. A
// *common* entity is one that every rank made for itself before the partition. It never travels.

#include <unordered_set>

#include "doors/partition.hpp"
#include "doors/view_tracked.hpp"
#include "doors/view_weak.hpp"
#include "mpi/regions.hpp"

namespace weft::detail::mpi {

/// The root of a tree.
struct Placed {
    Entity entity;
    Coordinates at;
};

class Site : Pinned {
    WorldAlias alias_;

public:
    Site(World& of, const PositionType& type);

    [[nodiscard]] bool exists() const { return static_cast<bool>(alias_.weak.view()); }
    [[nodiscard]] bool is_common(Entity entity) const {
        return !common.empty() && common.contains(entity);
    }
    /// Whether it is alive, and no ghost.
    [[nodiscard]] bool owns(Entity entity) const {
        const Slot slot = view.slot(entity);
        return slot != none && !is_component_id(entity) && !ghosts.has(slot);
    }
    /// The same, without local and common entities.
    [[nodiscard]] bool owns_alone(Entity entity) const {
        return is_simulated(entity) && owns(entity) && !is_common(entity);
    }
    [[nodiscard]] bool has_position(Slot slot) const;
    /// The root of the tree that the entity is in; `none` if it is in none.
    [[nodiscard]] Slot root_of(Slot slot) const;
    [[nodiscard]] Coordinates position_of(Slot slot) const;

    /// This rank's trees, except for those strictly inside a box. Refuses one that is nowhere.
    [[nodiscard]] std::vector<Placed> list_trees(const Space& space,
                                                 const PartitionBox& except) const;
    /// Moves a root to the same place within the edges that wrap.
    void wrap(const Space& space, Placed& root) const;
    /// Appends an entity of this rank's and its descendants, each parent before its children and
    /// those in order. It leaves out the trees below an entity that is in none.
    void list_family(Slot top, std::vector<Slot>& slots) const;

    /// A hash of the components that an entity holds, and the number of its other ids. It leaves
    /// out what is transient or local, and symmetric pairs.
    std::pair<std::uint64_t, std::size_t> fingerprint(IdList& ids, Slot slot);

    World& world;
    const WorldView view;
    const PositionType position;
    const ColumnView positions;
    const ColumnView ghosts;
    std::unordered_set<Entity> common;

private:
    ByteWriter scratch_;
};

/// Whether an id is part of the simulation.
bool is_simulated_id(WorldView world, const IdView& id);
/// A pair or an entity tag, as opposed to a component.
inline bool is_link_or_tag(const IdView& id) { return id.is_pair() || !id.column.is_component(); }
inline Id id_of(WorldView world, const IdView& id) {
    return id.is_pair() ? pair(id.column.id(), world.handle(id.target)) : Id{id.column.id()};
}

}  // namespace weft::detail::mpi
