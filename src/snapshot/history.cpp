#include <weft/snapshot.hpp>

#include "snapshot/archive.hpp"
#include "snapshot/reserved_memory.hpp"

namespace weft {
namespace detail {
namespace {

// The world's side of a History.
class Ring : Pinned {
public:
    Ring(State& state, std::size_t capacity, HistoryOptions options)
        : state_(state),
          memory_(state.options.allocator, state.heap.errors),
          archive_(state, &memory_, capacity),
          options_(options) {
        archive_.trusts_values = true;
        ++state_.stamping;
        refresh_hooks();
    }
    ~Ring() {
        --state_.stamping;
        refresh_hooks();
    }

    std::uint64_t capture() {
        const char* operation = "History::capture";
        check(operation);
        capture_frame(state_, archive_, operation);
        return captures_++;
    }

    void rewind(std::size_t steps) {
        const char* operation = "History::rewind";
        if (steps >= archive_.count) {
            state_.fail(ErrorCode::invalid_argument,
                        "History::rewind(" + std::to_string(steps) +
                            ") needs more frames than the " + std::to_string(archive_.count) +
                            " held, as rewind(0) restores the newest. Go back less far, or keep "
                            "more frames.");
        }
        check(operation);
        Baseline baseline = archive_.baseline();
        baseline.token = ++rewinds_;
        for (const Piece& piece : baseline.frame->pieces) piece.chunk->mark = baseline.token;
        archive_.settled =
            restore_frame(state_, archive_, archive_.frame(steps), baseline, operation);
        captures_ -= steps;
        {
            const UserCodeScope busy{state_};
            for (; steps != 0; --steps) archive_.drop_newest();
        }
        // Last, as a listener may destroy this ring.
        announce_restore(state_);
    }

    void reserve(std::size_t total) { memory_.reserve(total - std::min(total, sizeof *this)); }

    [[nodiscard]] std::size_t bytes() const { return sizeof *this + memory_.bytes(); }
    [[nodiscard]] const Archive& archive() const { return archive_; }
    [[nodiscard]] std::uint64_t captures() const { return captures_; }

private:
    void refresh_hooks() {
        for (Column* column : state_.registry.columns) column->refresh_hooks();
    }

    void check(const char* operation) const {
        require_idle(state_, operation);
        if (options_.verify && archive_.count != 0)
            verify_baseline(state_, archive_.baseline(), operation);
    }

    State& state_;
    ReservedMemory memory_;
    Archive archive_;
    HistoryOptions options_;
    std::uint64_t captures_ = 0;
    std::uint64_t rewinds_ = 0;
};

const Ring* ring_in(const WeakWorld& weak_world) {
    return static_cast<const Ring*>(weak_world.object());
}

Ring& attached_ring(const WeakWorld& weak_world, const ErrorPolicy& errors, const char* operation) {
    if (weak_world.object() == nullptr) {
        fail(errors, ErrorCode::invalid_argument,
             std::string{operation} +
                 "() was called on a History that was moved from, or whose world is gone. Make a "
                 "new one.");
    }
    return *static_cast<Ring*>(weak_world.object());
}

}  // namespace

const Archive* HistoryAccess::archive(const History& history) {
    const Ring* ring = ring_in(history.ring_);
    return ring != nullptr ? &ring->archive() : nullptr;
}

}  // namespace detail

History::History(World& world, std::size_t capacity, HistoryOptions options)
    : errors_(detail::Internals::storage(world).heap.errors) {
    detail::State& state = state_of(detail::Internals::storage(world));
    if (capacity == 0) {
        state.fail(ErrorCode::invalid_argument,
                   "A History was asked to keep 0 frames. Give it room for 1 at least.");
    }
    ring_ = detail::WeakWorld{&state, state.heap.make<detail::Ring>(state, capacity, options),
                              [](detail::Storage& storage, void* ring) noexcept {
                                  storage.heap.destroy(static_cast<detail::Ring*>(ring));
                              }};
}

std::uint64_t History::capture() {
    return detail::attached_ring(ring_, errors_, "History::capture").capture();
}

void History::rewind(std::size_t steps) {
    detail::attached_ring(ring_, errors_, "History::rewind").rewind(steps);
}

void History::reserve(std::size_t total_bytes) {
    detail::attached_ring(ring_, errors_, "History::reserve").reserve(total_bytes);
}

std::uint64_t History::frame() const {
    if (size() == 0) {
        fail(errors_, ErrorCode::absent,
             "History::frame() was called on a History without frames. Call capture() first.");
    }
    return detail::ring_in(ring_)->captures() - 1;
}

std::size_t History::size() const {
    const detail::Ring* ring = detail::ring_in(ring_);
    return ring != nullptr ? ring->archive().count : 0;
}

std::size_t History::capacity() const {
    const detail::Ring* ring = detail::ring_in(ring_);
    return ring != nullptr ? ring->archive().limit : 0;
}

std::size_t History::bytes() const {
    const detail::Ring* ring = detail::ring_in(ring_);
    return ring != nullptr ? ring->bytes() : 0;
}

}  // namespace weft
