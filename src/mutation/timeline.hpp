#pragma once

// What schedules have pending between steps. It decides the future, so the world owns it, as a
// plain value that points at nothing in a schedule: systems find their parts of it by name.

#include <string_view>

#include <weft/detail/base/vector.hpp>
#include <weft/detail/storage/key.hpp>

namespace weft::detail {

struct TimelineLink;

/// How far one system has read in one queue.
struct InboxPosition {
    explicit InboxPosition(Heap& heap) : name(heap) {}
    /// The system's.
    Vector<char> name;
    /// The number of the first event that it has not seen: from the queue's `first` to its end().
    std::uint64_t next = 0;
    /// The living inbox that has taken it for its own, if any. Never copied.
    TimelineLink* owner = nullptr;
};

/// The events of one type that some reader has yet to see. Events are numbered as they are sent.
struct EventQueue : Pinned {
    EventQueue(Heap& heap, const TypeInfo& event_type) : type(&event_type), positions(heap) {}
    ~EventQueue();

    [[nodiscard]] void* at(std::size_t i) const { return events_ + i * type->size; }
    [[nodiscard]] std::uint64_t end() const { return first + count; }
    /// Makes room for `wanted` events in all.
    void reserve(std::size_t wanted);
    /// Gives back the room beyond what it holds or has promised.
    void shrink();
    /// The source must not refer to an event of this queue.
    void push(const Source& source);
    /// Destroys the oldest events.
    void drop(std::size_t oldest) noexcept;
    InboxPosition& add_position(std::string_view name, std::uint64_t next);

    const TypeInfo* type;
    /// The number of at(0).
    std::uint64_t first = 0;
    std::size_t count = 0;
    /// The most that reserve_events() has asked for. Never copied.
    std::size_t promised = 0;
    Vector<InboxPosition*> positions;

private:
    void reallocate(std::size_t capacity);

    std::byte* events_ = nullptr;
    std::size_t capacity_ = 0;
};

/// The time of a schedule, or of one of its fixed steps.
struct Clock {
    explicit Clock(Heap& heap) : name(heap) {}
    /// Empty for a schedule; for a fixed step, the name of its first phase.
    Vector<char> name;
    /// Seconds that have passed and are not yet a whole tick.
    double accumulated = 0;
    double elapsed = 0;
    std::uint64_t ticks = 0;
    /// As InboxPosition::owner.
    TimelineLink* owner = nullptr;
};

struct Timeline : Pinned {
    explicit Timeline(Heap& heap) : queues(heap), clocks(heap) {}
    ~Timeline() { clear(); }

    /// Becomes a copy, reusing its memory. Events of types that are transient in `world` are left
    /// out; any other that cannot be copied is an error, before anything has changed.
    void assign(const Timeline& from, const Storage& world);
    /// Makes the room that another timeline of the same world has promised, before replacing it.
    void keep_promises(const Timeline& of);
    /// Both must be on one Heap.
    void swap(Timeline& other) noexcept;
    void clear() noexcept;

    /// Finds or makes the type's queue, and makes the type known to the world.
    EventQueue& open_queue(Storage& world, const TypeInfo& type);
    Clock& add_clock(std::string_view name);

    Vector<EventQueue*> queues;
    Vector<Clock*> clocks;
    /// False once the contents have been replaced, until the systems have found their parts again.
    bool bound = false;
};

}  // namespace weft::detail
