#pragma once

// Typed events. Any type that can be a component and be moved without throwing is an event.

#include <span>

#include <weft/detail/schedule/arena.hpp>
#include <weft/world.hpp>

namespace weft {

namespace detail {
struct EventQueue;
template <class Parameter> struct Service;

/// An event on its way from a system to its queue.
struct Letter : ArenaRecord {
    EventQueue* queue;
};
struct LetterKind : RecordKind {
    /// Null to copy the payload's bytes.
    void (*construct)(void* to, void* from);
};
template <class Event>
inline constexpr LetterKind letter_kind{
    record_kind<Letter, Event>,
    is_trivial_value<Event>&& copyable<Event> ? nullptr : SourceOperations<Event&&>::construct};

template <class Event>
inline constexpr bool is_plain_type =
    !is_pair<Event> && std::is_same_v<Event, std::remove_cvref_t<Event>>;
template <class Event>
inline constexpr bool is_event =
    is_plain_type<Event> && std::is_nothrow_move_constructible_v<Event> &&
    (!std::is_empty_v<Event> || alignof(Event) == 1);

template <class Event> struct EventCheck {
    static_assert(is_plain_type<Event>,
                  "weft: name an event by its plain type, without const, & or Pair.");
    static_assert(!is_plain_type<Event> || std::is_nothrow_move_constructible_v<Event>,
                  "weft: an event needs a move constructor that does not throw.");
    static_assert(!std::is_empty_v<Event> || alignof(Event) == 1,
                  "weft: an empty event cannot be over-aligned.");
};

template <class Event, class Given>
WEFT_ALWAYS_INLINE void post(Arena& outbox, EventQueue* queue, Given&& event) {
    if constexpr (std::is_constructible_v<Event, Given>) {
        outbox.append<Event>(Letter{{nullptr, &letter_kind<Event>}, queue},
                             static_cast<Given&&>(event));
    } else {
        static_assert(!is_event<Event>,
                      "weft: this event cannot be copied. Send it with std::move().");
    }
}

struct Destination {
    EventQueue* queue;
    /// If not null, the event must go through this.
    Arena* outbox;
};
Destination open_destination(Storage& storage, const TypeInfo& type);
void push_event(EventQueue& queue, const Source& source);
void reserve_queue(Storage& storage, const TypeInfo& type, std::size_t count);
}  // namespace detail

/// A system's parameter: the events sent since the system last ran, oldest first.
///
/// They count as read when the system runs, whether or not it looks. Valid during the callback.
template <class Event> class Inbox {
    static_assert(sizeof(detail::EventCheck<Event>) != 0);
    using Plain = std::remove_cvref_t<Event>;

public:
    /// The first event. They lie in an array.
    [[nodiscard]] const Plain* begin() const { return events_; }
    /// Just past the last.
    [[nodiscard]] const Plain* end() const { return events_ + size_; }
    /// How many there are.
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Whether there are none.
    [[nodiscard]] bool empty() const { return size_ == 0; }

private:
    friend struct detail::Service<Inbox>;
    Inbox(const void* events, std::size_t size)
        : events_(static_cast<const Plain*>(events)), size_(size) {}
    const Plain* events_;
    std::size_t size_;
};

/// A system's parameter, through which it sends events. Valid during the callback.
template <class Event> class Outbox {
    static_assert(sizeof(detail::EventCheck<Event>) != 0);
    using Plain = std::remove_cvref_t<Event>;

public:
    /// Each system with an Inbox gets the event when it next runs: in this step, if it comes later.
    void send(Plain&& event) const { detail::post<Plain>(*outbox_, queue_, std::move(event)); }
    /// The same, with a copy.
    void send(const Plain& event) const { detail::post<Plain>(*outbox_, queue_, event); }

private:
    friend struct detail::Service<Outbox>;
    Outbox(detail::Arena* outbox, detail::EventQueue* queue) : outbox_(outbox), queue_(queue) {}
    detail::Arena* outbox_;
    detail::EventQueue* queue_;
};

/// Sends an event from outside a step, or from an exclusive system, a command or a listener.
///
/// It goes to the systems that have an Inbox for it now. An error inside any other system, which
/// must take an Outbox.
template <class Event> void send(World& world, Event&& event) {
    using Plain = std::remove_cvref_t<Event>;
    static_assert(sizeof(detail::EventCheck<Plain>) != 0);
    if constexpr (detail::is_event<Plain>) {
        const auto [queue, outbox] =
            open_destination(detail::Internals::storage(world), detail::type_info<Plain>);
        if (outbox != nullptr) {
            detail::post<Plain>(*outbox, queue, std::forward<Event>(event));
        } else if constexpr (std::is_constructible_v<Plain, Event>) {
            if (queue != nullptr)
                push_event(*queue, detail::source_of<false>(std::forward<Event>(event)));
        }
    }
}
/// The same, for a variable where the type is named.
template <detail::NoReference Event>
void send(World& world, const std::type_identity_t<Event>& event) {
    weft::send<const Event&>(world, event);
}

/// Makes room for `count` unread events of a type, and for their way from an Outbox, so that a step
/// need not allocate at a new peak.
///
/// A restore keeps the room, unless the snapshot is from before the event's first use. An error
/// inside a system that is not exclusive, or that has an Inbox or an Outbox.
template <class Event> void reserve_events(World& world, std::size_t count) {
    static_assert(sizeof(detail::EventCheck<Event>) != 0);
    if constexpr (detail::is_event<Event>)
        reserve_queue(detail::Internals::storage(world), detail::type_info<Event>, count);
}

}  // namespace weft
