#pragma once

// What has changed in a world since a mark.

#include "doors/view.hpp"
#include "snapshot/transfer.hpp"

namespace weft::detail {

/// Whether the bytes alone show that an id has the value that it had. It must not be a tag.
WEFT_INLINE bool same_bytes(const IdView& old, const IdView& id) {
    const TypeInfo& type = id.home.type();
    if (!type.trivial || id.home.layout() == Layout::fields) return false;
    return std::memcmp(old.whole_value(), id.whole_value(), type.size) == 0;
}

/// Two states of one world. A handle or an id means the same in both; a slot does not.
class ChangeView {
public:
    /// `mark` was captured from this world. An empty one stands for an empty world.
    ChangeView(const World& world, const Snapshot& mark) : now_(world), before_(blank_like(world)) {
        if (!mark.empty()) restore(before_, mark);
    }

    [[nodiscard]] WorldView before() const { return before_; }
    [[nodiscard]] WorldView now() const { return now_; }

    /// Whether a resource in before() has gone, or an id has from an entity that is still alive.
    [[nodiscard]] bool is_removed(const IdView& old) const {
        return !counterpart(before_, old, now_) &&
               (old.holder == none || now_.alive(before().handle(old.holder)));
    }
    /// What an id or a resource in now() was in before(); null if it is new.
    [[nodiscard]] IdView earlier(const IdView& id) const { return counterpart(now_, id, before_); }

private:
    /// A pair that was unlinked and linked again is another, as it has moved to the end of its
    /// lists.
    WEFT_INLINE static IdView counterpart(WorldView own, const IdView& id, WorldView other) {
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
