#pragma once

// The frames of a History, read without rewinding its world.

#include <weft/snapshot.hpp>

#include "doors/view.hpp"

namespace weft::detail {

/// A described value, or null.
struct ShapedValue {
    const Shape* shape = nullptr;
    const void* data = nullptr;
};

/// It is good until the history or its world changes. `steps` counts back from the newest frame,
/// and must be below the history's size().
class HistoryView {
public:
    explicit HistoryView(const History& history);

    [[nodiscard]] bool is_of(WorldView world) const;
    /// Changes with each capture and rewind.
    [[nodiscard]] std::uint64_t version() const;

    /// A frame as a world of its own, in which each entity has the handle and the slot that it had.
    [[nodiscard]] World copy_of(const World& world, std::size_t steps) const;
    /// For each page, whether it may differ from the frame before, which must be held too.
    [[nodiscard]] std::vector<bool> changed_pages(std::size_t steps) const;
    /// What an entity held in a frame; for a null entity, a resource. Under the `fields` layout
    /// there is no whole value, so it takes the first number off `path` and gives that field.
    [[nodiscard]] ShapedValue value(std::size_t steps, Entity entity, Id id,
                                    std::span<const std::size_t>& path) const;

private:
    const Archive* archive_;
};

}  // namespace weft::detail
