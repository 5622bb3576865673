#pragma once

// A query's matches as a part of their world, and the two ways to know an entity outside such a
// part again: its path, and its anchor.

#include "doors/view.hpp"
#include "snapshot/anchors.hpp"

namespace weft::detail {

/// The present matches of a query, without local ones. Listing them consumes no changes.
struct MatchList {
    explicit MatchList(const QuerySpec& query);

    WorldView world;
    /// Rising.
    std::vector<Slot> slots;
    /// For a query with below(), how many more would match if they were not hidden.
    std::size_t hidden = 0;
    /// False if other threads may be reading the world: it is const, or its structure is locked.
    bool may_anchor;
};

/// Whether the entity is a prefab, or lies below one.
bool is_prefab_part(WorldView world, Slot slot);
/// The entities that have a path of Names from a root, among the prefabs or among the rest.
PathHolder find_holder(WorldView world, std::string_view path, bool among_prefabs);

/// Zero if the entity has none.
std::uint64_t anchor_of(WorldView world, Entity entity);
/// Whether the entity is alive, and is the one that was given this anchor.
bool has_anchor(WorldView world, Anchor anchor);
/// Those of living entities, by handle.
std::vector<Anchor> list_anchors(WorldView world);

/// Gives anchors to entities that have none, and takes them back unless it is told to keep() them.
/// It is the one change that a save makes, and no query, listener or checksum can see it.
class NewAnchors : Pinned {
public:
    NewAnchors(WorldView world, std::vector<Anchor> anchors);
    ~NewAnchors();
    void keep() { changed_ = nullptr; }

private:
    Anchors* changed_ = nullptr;
    Anchors before_;
};

}  // namespace weft::detail
