#include "schedule/timeline_link.hpp"

#include <algorithm>
#include <limits>

#include <weft/events.hpp>

namespace weft::detail {
namespace {

template <class T> T* find_unclaimed(const Vector<T*>& parts, std::string_view name) {
    for (T* part : parts) {
        if (!part->claimed && std::string_view{part->name.data(), part->name.size()} == name)
            return part;
    }
    return nullptr;
}

template <class T> void drop_unclaimed(Vector<T*>& parts) noexcept {
    for (std::size_t i = parts.size(); i-- > 0;) {
        if (parts[i]->claimed) continue;
        parts.heap().destroy(parts[i]);
        parts.erase(i);
    }
}

void claim(TimelineLink& link) {
    Timeline& timeline = link.state.timeline;
    if (link.kind == TimelineLink::Kind::clock) {
        link.clock = find_unclaimed(timeline.clocks, link.name);
        if (link.clock == nullptr) link.clock = &timeline.add_clock(link.name);
        link.clock->claimed = true;
        return;
    }
    EventQueue& queue = timeline.open_queue(link.state, *link.type);
    link.queue = &queue;
    if (link.kind == TimelineLink::Kind::outbox) return;
    link.position = find_unclaimed(queue.positions, link.name);
    if (link.position == nullptr) link.position = &queue.add_position(link.name, queue.end());
    link.position->next = std::clamp(link.position->next, queue.first, queue.end());
    link.position->claimed = true;
}

}  // namespace

TimelineLink::TimelineLink(State& world, Kind link_kind, std::string_view link_name,
                           const TypeInfo* event_type)
    : state(world), kind(link_kind), name(link_name), type(event_type) {
    Vector<TimelineLink*>& links = state.dispatch.links;
    bind_timeline(state);
    links.reserve(links.size() + 1);
    claim(*this);
    links.push_reserved(this);
}

TimelineLink::~TimelineLink() {
    state.dispatch.links.remove(this);
    if (!state.timeline.bound) return;
    if (clock != nullptr) state.timeline.clocks.remove(clock);
    if (position != nullptr) queue->positions.remove(position);
    state.heap.destroy(clock);
    state.heap.destroy(position);
}

void rebind_timeline(State& state) {
    for (const EventQueue* queue : state.timeline.queues) {
        for (InboxPosition* position : queue->positions) position->claimed = false;
    }
    for (Clock* clock : state.timeline.clocks) clock->claimed = false;
    for (TimelineLink* link : state.dispatch.links) claim(*link);
    state.timeline.bound = true;
}

void deliver(Arena& outbox) {
    while (const auto* letter = static_cast<const Letter*>(outbox.take())) {
        const Finally drop{[&] {
            if (letter->destroy != nullptr) letter->destroy(letter->payload);
        }};
        if (!letter->queue->positions.empty())
            letter->queue->push({letter->construct, nullptr, letter->payload});
    }
    outbox.discard();
}

std::string trim_timeline(State& state, std::size_t event_limit) {
    bind_timeline(state);
    std::string report;
    for (TimelineLink* link : state.dispatch.links) {
        if (link->kind != TimelineLink::Kind::inbox || std::exchange(link->ran, false)) continue;
        const std::uint64_t unread = link->queue->end() - link->position->next;
        if (!link->off && unread <= event_limit) continue;
        link->position->next = link->queue->end();
        if (link->off) continue;
        report += "The system \"" + std::string{link->name} + "\" has not run, and has lost " +
                  std::to_string(unread) + " unread " + std::string{link->type->label()} +
                  " events, as the limit is " + std::to_string(event_limit) + ". ";
    }
    drop_unclaimed(state.timeline.clocks);
    for (EventQueue* queue : state.timeline.queues) {
        drop_unclaimed(queue->positions);
        std::uint64_t oldest = queue->end();
        for (const InboxPosition* position : queue->positions)
            oldest = std::min(oldest, position->next);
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
    EventQueue& queue = state.timeline.open_queue(state, type);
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
    EventQueue& queue = state.timeline.open_queue(state, type);
    queue.reserve(count);
    queue.promised = std::max(queue.promised, count);

    // The arena's end leaves its blocks among the world's spare ones.
    Arena letters{storage};
    for (std::size_t i = 0; i < count; ++i) {
        letters.allocate(sizeof(Letter), alignof(Letter));
        letters.allocate(std::max<std::size_t>(type.size, 1), type.alignment);
    }
}

}  // namespace weft::detail
