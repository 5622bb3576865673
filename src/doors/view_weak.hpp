#pragma once

// Handles that follow a world's contents through a move of its World, and may outlive them.

#include "doors/view.hpp"

namespace weft::detail {

class WeakView {
public:
    WeakView() = default;
    explicit WeakView(WorldView world) : weak_(const_cast<State*>(&state_of(world))) {}
    /// Calls `owner->leave(WorldView)` when the world or this goes, whichever is first. A world
    /// ends its newest weak views first.
    template <class Owner>
    WeakView(WorldView world, Owner* owner)
        : weak_(const_cast<State*>(&state_of(world)), owner,
                [](Storage& storage, void* self) noexcept {
                    static_cast<Owner*>(self)->leave(WorldView{&storage});
                }) {}

    /// Null once the world is gone.
    [[nodiscard]] WorldView view() const { return WorldView{weak_.storage()}; }

private:
    WeakWorld weak_;
};

/// A second World over the contents of another.
class WorldAlias : Pinned {
public:
    /// `contents` is what c_borrow() passes.
    explicit WorldAlias(void* contents)
        : world(Internals::adopt(*static_cast<Storage*>(contents))), weak(world) {}
    /// If it `takes` the contents, the other is left as if moved from, and they end with this.
    WorldAlias(World& other, bool takes) : WorldAlias(&Internals::storage(other)) {
        owns = takes;
        if (takes) Internals::release(other);
    }
    ~WorldAlias() {
        if (owns) destroy_world(&Internals::storage(world));
        Internals::release(world);
    }

    World world;
    WeakView weak;
    bool owns = false;
};

}  // namespace weft::detail
