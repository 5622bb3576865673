#pragma once

#include <weft/snapshot.hpp>

#include "doors/view_weak.hpp"
#include "net/published.hpp"

namespace weft::detail::net {

/// Its feeds share it, so that they can find out that it has been closed.
class PublisherState : Pinned {
public:
    PublisherState(World& of, const PublisherOptions& options);

    void tick(std::uint64_t number);
    /// Lets go of the world.
    void close() noexcept;
    void leave(WorldView /*world*/) noexcept { close(); }
    /// An error once it is closed.
    void require_open(const char* operation) const;

    [[nodiscard]] World& world() { return alias_.world; }

    /// Empty once it is closed.
    std::optional<Published> published;
    std::vector<FeedState*> feeds;
    std::uint64_t last_tick = 0;
    std::uint32_t last_stream = 0;

private:
    WorldAlias alias_;
    const ErrorPolicy errors_;
    ScopedConnection on_restore_;
    bool restored_ = false;
    WeakView weak_;
};

}  // namespace weft::detail::net
