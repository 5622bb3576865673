#pragma once

#include <weft/commands.hpp>

#include "c/boundary.hpp"

namespace weft::c {

/// Refuses a description that says in more than one way where its entities go.
inline void require_one_origin(const weft_spawn_desc& desc, bool linked = false) {
    if (linked && desc.prefab == nullptr)
        refuse_argument("`prefab` is not set. Give the prefab to link to.");
    if ((desc.handles != nullptr) + (desc.pool != nullptr) + (desc.prefab != nullptr) > 1)
        refuse_argument("More than one of `handles`, `pool` and `prefab` is set. Choose one.");
}

}  // namespace weft::c

struct weft_commands {
    weft::Commands& buffer;
    weft::c::WorldView world;
};
