#pragma once

#include <memory>

#include <weft/world.hpp>

#include "c/boundary.hpp"

/// The Storage is what stays put when a host moves its World, so the handle has a World of its own
/// over that Storage, which it releases before it could be destroyed a second time.
struct weft_world : weft::detail::Pinned {
    weft_world(weft::detail::Storage& storage, bool owner)
        : world(weft::detail::Internals::adopt(storage)), weak_world(&storage), owns(owner) {}
    ~weft_world() {
        if (owns) destroy_world(weak_world.storage());
        weft::detail::Internals::release(world);
    }

    std::shared_ptr<weft::Allocator> allocator;
    weft::World world;
    weft::detail::WeakWorld weak_world;
    bool owns;
};

namespace weft::c {

[[noreturn]] void refuse_world_gone();

inline detail::Storage& storage_of(const detail::WeakWorld& weak_world) {
    if (weak_world.storage() == nullptr) refuse_world_gone();
    return *weak_world.storage();
}
inline detail::Storage& storage_of(const weft_world* handle) {
    return storage_of(required(handle, "world")->weak_world);
}
/// For a call that may change the world.
inline detail::Storage& storage_of(weft_world* handle) {
    detail::Storage& storage = storage_of(static_cast<const weft_world*>(handle));
    CallbackScope::require_alone(storage);
    return storage;
}
inline World& world_of(weft_world* handle) {
    storage_of(handle);
    return handle->world;
}
inline const World& world_of(const weft_world* handle) {
    storage_of(handle);
    return handle->world;
}

/// A handle that owns the world, and keeps its allocator alive.
weft_world* own(World world, std::shared_ptr<Allocator> allocator);

}  // namespace weft::c
