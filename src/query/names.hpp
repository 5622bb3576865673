#pragma once

// Finds what a name in outside text stands for.

#include <string>
#include <string_view>

#include <weft/detail/storage/storage.hpp>

#include "base/spelling.hpp"

namespace weft::detail {

/// An entity, or why there is none.
struct Meaning {
    Entity entity{};
    std::string problem{};
    std::string nearest{};
};

/// What wins when a component and an entity have the same name.
enum class Prefer { component, entity };

/// Finds a component by its name, with or without scopes, or an entity by its path.
Meaning find_meaning(const Storage& storage, std::string_view name, Prefer prefer);

/// Who has a path.
struct PathHolder {
    /// Null if there is none, or more than one.
    Entity entity{};
    bool several = false;
};

/// Unlike look_up(), it follows Names alone, as written, and searches either the prefabs with all
/// below them or the rest. It sees only entities of the simulation.
PathHolder find_path_holder(const Storage& storage, std::string_view path, bool among_prefabs);

}  // namespace weft::detail
