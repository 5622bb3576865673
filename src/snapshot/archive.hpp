#pragma once

#include "reflect/defined_type.hpp"
#include "snapshot/frame.hpp"

namespace weft {
class History;
}

namespace weft::detail {

/// The latest frames of one world: one for a Snapshot, several for a History.
struct Archive : FrameKeeper, Pinned {
    /// Bytes that a capture copies once nothing else can fail.
    struct Copy {
        void* to;
        const void* from;
        std::size_t bytes;
    };

    Archive(const Storage& world, Allocator* allocator, std::size_t frame_limit);
    ~Archive();

    [[nodiscard]] bool is_of(const Storage& world) const { return origin.storage() == &world; }
    /// The frame this many before the newest.
    [[nodiscard]] Frame& frame(std::size_t steps) const {
        return *frames[(newest + frames.size() - steps) % frames.size()];
    }
    /// The empty frame that the next capture fills.
    Frame& open_frame();
    /// Makes the open frame the newest, and drops the oldest if there are too many.
    void close_frame() noexcept;
    /// There must be another frame.
    void drop_newest() noexcept;
    /// The newest frame, as far as the world is known to equal it.
    [[nodiscard]] Baseline baseline() const {
        return count != 0 ? Baseline{&frame(0), settled, trusts_values} : Baseline{};
    }
    /// Takes its functions from the calling copy of the core, as a plugin's may be unloaded.
    void use_this_binary() noexcept;
    /// An error while the world has new types that the frames have yet to be given.
    void require_settled(const Storage& world, const char* operation) const;
    /// A description of the column's values that lasts as long as the archive.
    const TypeInfo& type_of(const Column& column);

    Heap heap;
    WeakWorld origin;
    ChunkPool chunks;
    /// A ring, which grows to one more than `limit`: the old state is dropped only once the new one
    /// is whole.
    Vector<Frame*> frames;
    std::size_t limit;
    std::size_t newest = 0;
    std::size_t count = 0;
    /// The world equals the newest frame wherever its stamps are no higher than this.
    std::uint64_t settled = 0;
    /// Set for a history, which keeps old frames and shares the values that were not written.
    /// Otherwise each capture copies all values, over the previous ones.
    bool trusts_values = false;
    /// Set if there will be no second capture to prepare for.
    bool single_use = false;
    /// From the id of a run-time component to its DefinedType.
    HashMap defined;
    // Kept between captures.
    Vector<Copy> copies;
    Vector<std::uint32_t> keys;
    Vector<Word> changed_records;
    Vector<Chunk*> stock;
};

struct HistoryAccess {
    /// Null if the history was moved from, or its world is gone.
    static const Archive* archive(const History& history);
};

/// `none` unless the entity was alive in the frame.
Slot slot_in_frame(const Frame& frame, Entity entity);

/// Adds the world's state as the archive's newest frame, or changes nothing.
void capture_frame(const State& state, Archive& archive, const char* operation,
                   Transfer transfer = Transfer::copy);

/// Puts the world into the state of one of the archive's frames, or changes nothing. Returns the
/// stamp up to which the world then equals the frame. The caller goes on to announce_restore().
std::uint64_t restore_frame(State& state, const Archive& archive, const Frame& frame,
                            const Baseline& baseline, const char* operation);
void announce_restore(State& state);
/// Its first step: tells the local watches what the restore changed.
void report_to_watches(State& state, FirstException& thrown) noexcept;

/// Whether two whole values can be compared, and are equal.
bool is_known_same(const TypeInfo& type, const void* a, const void* b);
/// The same, for two among the values of pages.
bool is_known_same(const TypeInfo& type, std::byte* a, std::uint32_t a_offset, std::byte* b,
                   std::uint32_t b_offset);

/// An error if a value differs from the baseline's although no write to it was seen.
void verify_baseline(const State& state, const Baseline& baseline, const char* operation);

}  // namespace weft::detail
