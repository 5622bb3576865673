#pragma once

// Links what a WorldBuilder has staged, and brings living prefabs and instances up to date.

#include "doors/builder.hpp"
#include "doors/view_prefabs.hpp"

namespace weft::detail {

/// The component that each linked entity holds, for its group.
ColumnView link_component(WorldBuilder& builder);
/// Links staged copies to their originals, which must hold all that they are going to. `orphans`
/// are parts whose originals are gone.
void link_copies(WorldBuilder& builder, std::span<const CopiedNode> nodes,
                 std::span<const Slot> orphans);

/// Gives merged instances what has changed in prefabs that were in the world before them.
void follow_living_prefabs(World& world, const HandleMap& merged);

/// Makes the target's prefabs like the staged ones of the same paths, adds those that it lacks,
/// and propagates.
class PrefabReload : Pinned {
public:
    PrefabReload(WorldBuilder& builder, World& target);
    ~PrefabReload();

    /// Returns what is wrong, or else an empty string. It changes nothing.
    [[nodiscard]] std::string plan();
    /// After plan(), the number of staged entities that it leaves out.
    [[nodiscard]] std::size_t ignored() const;
    void apply();

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace weft::detail
