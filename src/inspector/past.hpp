#pragma once

#include <array>
#include <optional>

#include "doors/view_history.hpp"
#include "inspector/messages.hpp"

namespace weft::detail::inspector {

/// The frames of the program's History. One that is looked at is copied into a world on the side,
/// so only rewind() touches the real one. A request names a frame by its number, in `frame`.
class Past {
public:
    /// The history may be null.
    Past(World& world, History* history) : world_(world), history_(history) {}

    /// These are good until the next request. The oldest frame has none before it.
    const World& world_in(Json request) { return copy_at(steps_to(request)); }
    const World* world_before(Json request);
    /// Frees the copies.
    void forget() noexcept { copies_ = {}; }

    void write_status(Writer& out) const;
    /// The entities that differ from the frame before, from slot `from` on; if `component` is
    /// given, in that alone. It stops early in a large world.
    void list_changes(Json request, Writer& out);
    /// The number at `path` of `component` (with `target`) of `entity`, in each frame.
    void plot(Json request, Writer& out) const;
    /// Makes the frame the present, and drops those after it.
    void rewind(Json request);

private:
    struct Copy {
        std::optional<World> world;
        /// Which frame it is, of which state of the history.
        std::size_t steps = 0;
        std::uint64_t version = 0;
        /// How many types of unloaded plugins the world had.
        std::ptrdiff_t parked = 0;
    };

    [[nodiscard]] std::size_t frame_count() const;
    [[nodiscard]] std::size_t steps_to(Json request) const;
    const World& copy_at(std::size_t steps);

    World& world_;
    History* history_;
    /// By the parity of their steps, so that neighbours are held together.
    std::array<Copy, 2> copies_;
};

/// Writes the `rows` and the `next` of Past::list_changes(). `pages` are those that may differ.
void write_changes(const World& earlier, const World& later, const std::vector<bool>& pages,
                   Json request, Writer& out);

}  // namespace weft::detail::inspector
