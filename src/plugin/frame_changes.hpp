#pragma once

#include <list>

#include "plugin/queue_change.hpp"
#include "plugin/world_parts.hpp"

namespace weft::detail {

/// Brings the frames of one snapshot or history to new types. Chunks that frames share stay shared.
class FrameChanges : Pinned {
public:
    FrameChanges(Archive& archive, std::span<const TypeChange> changes)
        : archive_(archive), changes_(changes) {}
    /// Destroys the values that are in no frame: the new ones, or after commit() the old.
    ~FrameChanges();

    /// False after a refusal.
    [[nodiscard]] bool stage();
    void commit() noexcept;

private:
    bool stage_chunk(const TypeChange& change, Chunk& old);
    void commit_change(Frame& frame, const TypeChange& change) noexcept;

    Archive& archive_;
    std::span<const TypeChange> changes_;
    /// From old to new.
    std::map<Chunk*, Chunk*> chunks_;
    std::list<QueueChange> queues_;
    bool committed_ = false;
};

/// Lets each named change filter in a frame stand for the living one of that name, if its own is
/// gone.
void rematch_readers(const State& state, Archive& archive) noexcept;

}  // namespace weft::detail
