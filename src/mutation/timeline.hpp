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

/// The time of a schedule, or of one of its fixed steps. Two other things are kept as clocks, and
/// known by their names: a Timer, and whether a condition has seen a resource, as 1 in `ticks`.
struct Clock {
    static constexpr std::string_view timer_suffix = " (timer)";
    /// The name of the resource and a `)` follow.
    static constexpr std::string_view change_infix = " (changed ";

    explicit Clock(Heap& heap) : name(heap) {}
    [[nodiscard]] std::string_view label() const { return {name.data(), name.size()}; }
    /// A timer stays while no system has it.
    [[nodiscard]] bool is_timer() const { return label().ends_with(timer_suffix); }

    /// Empty for a schedule; for a fixed step, the name of its first phase.
    Vector<char> name;
    /// Seconds that have passed and are not yet a whole tick.
    double accumulated = 0;
    double elapsed = 0;
    std::uint64_t ticks = 0;
    /// A hash of the name of the resource that it follows, or 0.
    std::uint64_t resource = 0;
    /// While set, writes to that resource are its system's own. Never copied.
    bool muted = false;
    /// As InboxPosition::owner.
    TimelineLink* owner = nullptr;
};

struct Timeline : Pinned {
    explicit Timeline(Heap& heap) : queues(heap), clocks(heap) {}
    ~Timeline() { clear(); }

    /// Becomes a copy, reusing its memory. Events of types that are transient in `world` are left
    /// out; any other that cannot be copied is an error, before anything has changed.
    /// Each world and archive has a TypeInfo of its own for a run-time component:
    /// `own_type(const TypeInfo&)` gives this timeline's for one of the other's.
    template <class OwnType>
    void assign(const Timeline& from, const Storage& world, OwnType own_type) {
        const auto call = [](void* self, const TypeInfo& type) -> const TypeInfo& {
            return (*static_cast<OwnType*>(self))(type);
        };
        assign(from, world, call, &own_type);
    }
    /// Makes the room that another timeline of the same world has promised, before replacing it.
    void keep_promises(const Timeline& of);
    /// Both must be on one Heap.
    void swap(Timeline& other) noexcept;
    void clear() noexcept;

    /// Finds or makes the type's queue, and makes the type known to the world.
    EventQueue& open_queue(Storage& world, const TypeInfo& type);
    Clock& add_clock(std::string_view name);
    /// Adds copies of those timers of another timeline that this one lacks.
    void keep_timers(const Timeline& of);
    /// Tells the conditions that follow this resource.
    void note_write(const TypeInfo& type) noexcept {
        if (WEFT_UNLIKELY(follows_resources)) mark_followers(type);
    }

    Vector<EventQueue*> queues;
    Vector<Clock*> clocks;
    /// False once the contents have been replaced, until the systems have found their parts again.
    bool bound = false;
    /// False only if no clock has a `resource`.
    bool follows_resources = false;

private:
    void assign(const Timeline& from, const Storage& world,
                const TypeInfo& (*own_type)(void* context, const TypeInfo& type), void* context);
    void mark_followers(const TypeInfo& type) noexcept;
};

}  // namespace weft::detail
