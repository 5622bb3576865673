#pragma once

// A handle alone cannot tell a file's target from a stranger: another world, a later run and the
// frames after a rewind all issue the same handles. So an entity that a saved part refers to gets
// an anchor, a number that the file and the world both keep.

#include <span>
#include <vector>

#include <weft/detail/mutation/changes.hpp>
#include <weft/detail/storage/storage.hpp>

#include "base/shared_value.hpp"

namespace weft::detail {

struct Anchor {
    Entity entity;
    /// Never 0.
    std::uint64_t number;

    friend auto operator<=>(const Anchor&, const Anchor&) = default;
};

/// A resource, so that it is captured and restored with the rest. Copies share their lists.
class Anchors {
public:
    /// Zero if the entity has none.
    [[nodiscard]] std::uint64_t of(Entity entity) const;
    /// Adds those of entities that have none, and forgets some of the dead. Amortised logarithmic
    /// time for each.
    void add(const Storage& storage, std::vector<Anchor> added);
    /// Those of living entities, by handle.
    [[nodiscard]] std::vector<Anchor> list(const Storage& storage) const;

private:
    /// Each is sorted by handle, and less than half as long as the one before.
    std::vector<SharedValue<std::vector<Anchor>>> runs_;
};

/// A transient resource: the anchors that saves have made. A rewind takes later ones out of
/// Anchors, as a replay must make its own, but their files are still there and their entities may
/// be too.
class AnchorLog {
public:
    void add(const Storage& storage, std::span<const Anchor> added);
    /// Whether the anchor has come through a restore.
    [[nodiscard]] bool has_kept(Anchor anchor) const;
    /// After a restore. Only if the frame is of the world's own past does a handle that is alive in
    /// it still mean the same entity.
    void review(const Storage& storage, bool of_own_past) noexcept;

private:
    std::vector<Anchor> entries_;
    /// How many, from the first, have been through a restore and are sorted.
    std::size_t kept_ = 0;
};

/// For those two types. Null until an entity has been given an anchor.
template <class T> T* find_hidden_resource(const Storage& storage) {
    return static_cast<T*>(find_resource(storage, type_info<T>));
}
Anchors& open_anchors(Storage& storage);
AnchorLog& open_anchor_log(Storage& storage);

}  // namespace weft::detail
