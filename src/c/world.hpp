#pragma once

#include <memory>

#include "c/boundary.hpp"
#include "doors/view_weak.hpp"

struct weft_world {
    std::shared_ptr<weft::Allocator> allocator;
    weft::detail::WorldAlias alias;
};

namespace weft::c {

[[noreturn]] void refuse_world_gone();

inline WorldView view_of(const detail::WeakView& weak) {
    if (!weak.view()) refuse_world_gone();
    return weak.view();
}
inline WorldView view_of(const weft_world* handle) {
    return view_of(required(handle, "world")->alias.weak);
}
inline const World& world_of(const weft_world* handle) {
    view_of(handle);
    return handle->alias.world;
}
/// For a call that may change the world.
inline World& world_of(weft_world* handle) {
    CallbackScope::require_alone(view_of(handle));
    return handle->alias.world;
}

}  // namespace weft::c
