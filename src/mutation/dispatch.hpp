#pragma once

// What a world's schedules and command buffers share. Unlike the Timeline, none of it is state: it
// is never copied or saved.

#include <weft/detail/base/hash_map.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

class Arena;
class EntityListeners;
class Machine;
class RunningSystem;
struct TimelineLink;

/// The head of a piece of memory in which commands or events wait.
struct ArenaBlock {
    ArenaBlock* next;
    /// With this head.
    std::size_t size;
};

/// A snapshot or a history, as its world sees it.
struct FrameKeeper {
    /// Whether the entity is alive in one of its frames.
    bool (*holds)(const FrameKeeper& self, Entity entity) = nullptr;
    FrameKeeper* next_keeper = nullptr;
    /// The pointer in the list that leads to it.
    FrameKeeper** keeper_link = nullptr;
};

struct Dispatch : Pinned {
    /// A part of the Timeline that no link has taken for its own yet.
    struct Unclaimed {
        /// A hash of its name and its queue.
        std::uint64_t hash;
        std::size_t place;
        /// An InboxPosition or a Clock; null once it is taken.
        void* part;
    };
    /// The size of a block is a power of two.
    static constexpr std::size_t smallest_block = 4096;
    static constexpr std::size_t block_sizes = 8 * sizeof(std::size_t) - 12;

    explicit Dispatch(Heap& heap) : links(heap), queues(heap), unclaimed(heap) {}
    ~Dispatch() { free_spare_blocks(0); }

    /// Keeps the smallest blocks, up to this many bytes.
    void free_spare_blocks(std::size_t kept) noexcept {
        for (ArenaBlock*& list : spare_blocks) {
            ArenaBlock** link = &list;
            for (; *link != nullptr && (*link)->size <= kept; link = &(*link)->next)
                kept -= (*link)->size;
            while (ArenaBlock* block = *link) {
                *link = block->next;
                links.heap().deallocate(block, block->size, alignof(ArenaBlock));
            }
        }
    }

    /// Every living system's and schedule's claim on the Timeline, oldest first.
    Vector<TimelineLink*> links;
    // These two index the Timeline while it is bound.
    /// From the id of an event's type to its EventQueue.
    HashMap queues;
    /// By hash and then by place. Empty from the end of the next step on.
    Vector<Unclaimed> unclaimed;
    /// Counts the ends of steps, from 1.
    std::uint64_t steps = 1;
    /// One list of each size for all buffers, so that a steady frame allocates nothing however its
    /// commands are spread over systems and threads.
    ArenaBlock* spare_blocks[block_sizes] = {};
    /// The bytes of blocks that reserve_events() has asked for.
    std::size_t promised_bytes = 0;
    SpinLock blocks_lock;
    /// Numbers the fillings of command buffers. Changed atomically.
    std::uint64_t fillings = 0;
    /// Set while systems that are not exclusive run.
    bool shared = false;
    /// Where send() puts events while an exclusive system has an Inbox or an Outbox.
    Arena* outbox = nullptr;
    /// RunningSystem::current of the code that steps, as a shared library may have its own copy.
    const RunningSystem* (*running_system)() noexcept = nullptr;
    /// Those of all its schedules, newest first.
    Machine* machines = nullptr;
    /// Null until the first is connected.
    EntityListeners* entity_listeners = nullptr;
    /// Guarded by Storage::readers_lock.
    mutable FrameKeeper* keepers = nullptr;
};

}  // namespace weft::detail
