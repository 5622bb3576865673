#pragma once

// What has changed in a world since a mark.

#include "doors/view.hpp"
#include "snapshot/transfer.hpp"

namespace weft::detail {

/// Two states of one world. A handle or an id means the same in both; a slot does not.
class ChangeView {
public:
    /// `mark` was captured from this world. An empty one stands for an empty world.
    ChangeView(const World& world, const Snapshot& mark) : now_(world), before_(blank_like(world)) {
        if (!mark.empty()) restore(before_, mark);
    }

    [[nodiscard]] WorldView before() const { return before_; }
    [[nodiscard]] WorldView now() const { return now_; }

    /// Whether an id in before() has gone from an entity that is still alive.
    [[nodiscard]] bool is_removed(const IdView& old) const {
        return now_.alive(before().handle(old.holder)) && !counterpart(before_, old, now_);
    }
    /// Whether an id or a resource in now() is new or has another value. Where the bytes do not
    /// show that it is the same, `differ(Shape, before, now)` decides.
    template <class Differ> [[nodiscard]] bool is_written(const IdView& id, Differ differ) const {
        const IdView old = counterpart(now_, id, before_);
        const Shape* shape = id.home.value_shape();
        if (!old || shape == nullptr) return !old;
        bool written = false;
        old.with_value([&](const void* first) {
            id.with_value([&](const void* second) {
                written = (!shape->trivial || std::memcmp(first, second, shape->size) != 0) &&
                          differ(*shape, first, second);
            });
        });
        return written;
    }

private:
    /// A pair that was unlinked and linked again is another, as it has moved to the end of its
    /// lists.
    static IdView counterpart(WorldView own, const IdView& id, WorldView other) {
        const Entity first = id.column.id();
        if (id.holder == none) return resource_id(other.column(first));
        const IdView found = other.find(
            own.handle(id.holder), id.is_pair() ? pair(first, own.handle(id.target)) : Id{first});
        return found.serial == id.serial ? found : IdView{};
    }

    WorldView now_;
    World before_;
};

}  // namespace weft::detail
