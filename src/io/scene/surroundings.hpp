#pragma once

// The living entities that a scene can name: by a path, or through its list of outsiders.

#include <optional>

#include "io/json/document.hpp"
#include "io/loader.hpp"

namespace weft::detail::io {

/// Begins a reference that means a path in the world, whatever the scene has.
inline constexpr std::string_view world_prefix = "world:";

class Surroundings : Pinned {
public:
    Surroundings(Json scene, Loader& loader);

    /// The entity of the world that a string names; none if it names nothing, and null for a listed
    /// outsider that is not there. Rejects a path that could mean several.
    [[nodiscard]] std::optional<Entity> find(Json reference, bool prefer_prefab) const;
    /// Ends a message about a path that leads nowhere.
    [[nodiscard]] std::string advice(std::string_view path) const;
    /// Appends candidates for a misspelt name.
    void list_names(std::vector<std::string_view>& names) const;

    /// The world being merged into; null for a load.
    const WorldView world;
    /// For the children of a listed outsider that is not there; or null.
    const Entity default_parent;

private:
    WorldView target_;
    /// From a listed handle to the living entity, or null.
    std::unordered_map<Entity, Entity> listed_;
};

/// A reference without `world:` and a leading `/`.
std::string_view path_in_world(std::string_view reference);

/// Gives the loader the anchors that a scene lists for its own entities.
void read_anchors(Json scene, Loader& loader);

}  // namespace weft::detail::io
