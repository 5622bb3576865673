#include "schedule/timeline_link.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <weft/events.hpp>

namespace weft::detail {
namespace {

using Unclaimed = Dispatch::Unclaimed;

template <class T> std::string_view name_of(const T& part) {
    return {part.name.data(), part.name.size()};
}

// `queue` is null for a clock. No two queues give one name the same hash.
std::uint64_t hash_of(const EventQueue* queue, std::string_view name) {
    return hash_text(name) + reinterpret_cast<std::uintptr_t>(queue);
}

template <class T>
void disown(Vector<Unclaimed>& unclaimed, const EventQueue* queue, const Vector<T*>& parts) {
    for (T* part : parts) {
        part->owner = nullptr;
        unclaimed.push_back({hash_of(queue, name_of(*part)), unclaimed.size(), part});
    }
}

template <class T> T* take_unclaimed(const TimelineLink& link) {
    Vector<Unclaimed>& unclaimed = link.state.dispatch.unclaimed;
    const std::uint64_t hash = hash_of(link.queue, link.name);
    // Among those that are alike, the ones that are taken come first.
    Unclaimed* found = std::ranges::partition_point(unclaimed, [&](const Unclaimed& entry) {
        return entry.hash < hash || (entry.hash == hash && entry.part == nullptr);
    });
    if (found == unclaimed.end() || found->hash != hash) return nullptr;
    return static_cast<T*>(std::exchange(found->part, nullptr));
}

// One that a removed system has left, or that no system took after a restore.
Clock* find_idle_timer(const TimelineLink& link) {
    if (!link.name.ends_with(Clock::timer_suffix)) return nullptr;
    for (Clock* clock : link.state.timeline.clocks) {
        if (clock->owner == nullptr && clock->label() == link.name) return clock;
    }
    return nullptr;
}

bool outlasts_owner(const InboxPosition& /*position*/) { return false; }
bool outlasts_owner(const Clock& clock) {
    return clock.is_timer() && (clock.ticks != 0 || clock.elapsed != 0);
}

template <class T> void drop_unclaimed(Vector<T*>& parts) noexcept {
    std::size_t kept = 0;
    for (T* part : parts) {
        if (part->owner != nullptr || outlasts_owner(*part)) {
            parts[kept++] = part;
        } else {
            parts.heap().destroy(part);
        }
    }
    parts.resize(kept);
}

EventQueue& open_queue(State& state, const TypeInfo& type) {
    HashMap& queues = state.dispatch.queues;
    const std::uint64_t id = state.registry.declare(type).id.bits();
    if (auto* known = queues.find_pointer<EventQueue>(id)) return *known;
    queues.reserve(queues.size() + 1);
    EventQueue& queue = state.timeline.open_queue(state, type);
    queues.put_pointer(id, &queue);
    return queue;
}

void claim(TimelineLink& link) {
    if (link.kind == TimelineLink::Kind::clock) {
        link.clock = take_unclaimed<Clock>(link);
        if (link.clock == nullptr) link.clock = find_idle_timer(link);
        if (link.clock == nullptr) link.clock = &link.state.timeline.add_clock(link.name);
        link.clock->owner = &link;
        return;
    }
    EventQueue& queue = open_queue(link.state, *link.type);
    link.queue = &queue;
    if (link.kind == TimelineLink::Kind::outbox) return;
    link.position = take_unclaimed<InboxPosition>(link);
    if (link.position == nullptr) link.position = &queue.add_position(link.name, queue.end());
    link.position->next = std::clamp(link.position->next, queue.first, queue.end());
    link.position->owner = &link;
}

// Has an inbox that did not run give up its events, if it is off or over the limit.
void limit_backlog(TimelineLink& link, std::size_t event_limit, std::string& report) {
    const std::uint64_t unread = link.queue->end() - link.position->next;
    if (!link.off && unread <= event_limit) return;
    link.position->next = link.queue->end();
    if (link.off) return;
    report += "The system \"" + std::string{link.name} + "\" has not run, and has lost " +
              std::to_string(unread) + " unread " + std::string{link.type->label()} +
              " events, as the limit is " + std::to_string(event_limit) + ". ";
}

}  // namespace

TimelineLink::TimelineLink(State& world, Kind link_kind, std::string_view link_name,
                           const TypeInfo* event_type)
    : state(world), kind(link_kind), name(link_name), type(event_type) {
    Vector<TimelineLink*>& links = state.dispatch.links;
    bind_timeline(state);
    links.reserve(links.size() + 1);
    // So that the first step after a restore allocates nothing.
    state.dispatch.unclaimed.reserve(links.size() + 1);
    claim(*this);
    links.push_reserved(this);
}

TimelineLink::~TimelineLink() {
    state.dispatch.links.remove(this);
    if (!state.timeline.bound) return;
    if (clock != nullptr && outlasts_owner(*clock)) {
        clock->owner = nullptr;
        return;
    }
    if (clock != nullptr) state.timeline.clocks.remove(clock);
    if (position != nullptr) queue->positions.remove(position);
    state.heap.destroy(clock);
    state.heap.destroy(position);
}

void rebind_timeline(State& state) {
    Dispatch& dispatch = state.dispatch;
    dispatch.unclaimed.clear();
    dispatch.queues.clear();
    for (const EventQueue* queue : state.timeline.queues) {
        disown(dispatch.unclaimed, queue, queue->positions);
        if (const Column* column = state.registry.find(*queue->type))
            dispatch.queues.put_pointer(column->id.bits(), queue);
    }
    disown(dispatch.unclaimed, nullptr, state.timeline.clocks);
    std::ranges::sort(dispatch.unclaimed, {},
                      [](const Unclaimed& entry) { return std::pair{entry.hash, entry.place}; });
    for (TimelineLink* link : state.dispatch.links) claim(*link);
    state.timeline.bound = true;
}

void require_unshared(const State& state, const char* operation) {
    if (!state.dispatch.shared) return;
    state.fail(ErrorCode::locked,
               std::string{operation} +
                   " is not allowed inside a system that shares the world with others. Do it "
                   "between steps, in an exclusive system, or with Commands::run().");
}

void deliver(Arena& outbox) {
    while (auto* letter = static_cast<Letter*>(outbox.take())) {
        const Finally drop{[&] { letter->destroy_payload(); }};
        const auto& kind = static_cast<const LetterKind&>(*letter->kind);
        if (!letter->queue->positions.empty())
            letter->queue->push({kind.construct, nullptr, letter->payload()});
    }
    outbox.discard();
}

std::string trim_timeline(State& state, std::size_t event_limit) {
    bind_timeline(state);
    Dispatch& dispatch = state.dispatch;
    if (!dispatch.unclaimed.empty()) {
        dispatch.unclaimed.clear();
        drop_unclaimed(state.timeline.clocks);
        for (EventQueue* queue : state.timeline.queues) drop_unclaimed(queue->positions);
    }
    const std::uint64_t step = dispatch.steps++;
    std::string report;
    for (EventQueue* queue : state.timeline.queues) {
        if (queue->count == 0) continue;
        std::uint64_t oldest = queue->end();
        for (const InboxPosition* position : queue->positions) {
            if (position->owner->ran_in != step)
                limit_backlog(*position->owner, event_limit, report);
            oldest = std::min(oldest, position->next);
        }
        queue->drop(static_cast<std::size_t>(oldest - queue->first));
    }
    if (!report.empty())
        report += "Switch it off with enable(false) while it is idle, or call set_event_limit().";
    return report;
}

Destination open_destination(Storage& storage, const TypeInfo& type) {
    State& state = state_of(storage);
    if (state.dispatch.shared) {
        state.fail(ErrorCode::locked,
                   "send() of " + std::string{type.label()} +
                       " was called inside a system that is not exclusive. Take an Outbox.");
    }
    bind_timeline(state);
    EventQueue& queue = open_queue(state, type);
    if (queue.positions.empty()) return {nullptr, nullptr};
    return {&queue, state.dispatch.outbox};
}

void push_event(EventQueue& queue, const Source& source) { queue.push(source); }

void reserve_queue(Storage& storage, const TypeInfo& type, std::size_t count) {
    State& state = state_of(storage);
    const auto refuse = [&](ErrorCode code, const char* why) {
        state.fail(code, "reserve_events() of " + std::string{type.label()} + why);
    };
    // The queue moves as it grows, and an Inbox points into it.
    if (state.dispatch.shared || state.dispatch.outbox != nullptr)
        refuse(ErrorCode::locked, " was called where events may be in use. Call it between steps.");
    if (count > std::numeric_limits<std::size_t>::max() / 4 / (sizeof(Letter) + type.size))
        refuse(ErrorCode::out_of_memory,
               " asks for more memory than can exist. Ask for fewer events.");

    bind_timeline(state);
    EventQueue& queue = open_queue(state, type);
    queue.reserve(count);
    queue.promised = std::max(queue.promised, count);

    // The arena's end leaves its blocks among the world's spare ones.
    Arena letters{storage};
    const std::size_t alignment = std::max(alignof(Letter), type.alignment);
    const std::size_t size =
        payload_offset(sizeof(Letter), type.alignment) + std::max<std::size_t>(type.size, 1);
    for (std::size_t i = 0; i < count; ++i) letters.allocate(size, alignment);
    state.dispatch.promised_bytes = std::max(state.dispatch.promised_bytes, letters.bytes());
}

}  // namespace weft::detail
