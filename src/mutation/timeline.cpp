#include "mutation/timeline.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <weft/detail/storage/storage.hpp>

#include "base/shrink.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

// An empty event has no bytes to keep, but an Inbox hands out an array of them.
std::size_t stride(const TypeInfo& type) { return type.size != 0 ? type.size : 1; }

// The ranges may overlap if `to` comes first.
void relocate_events(const TypeInfo& type, std::byte* to, std::byte* from, std::size_t count) {
    if (count == 0 || type.size == 0) return;
    if (type.trivial) {
        std::memmove(to, from, count * type.size);
        return;
    }
    for (std::size_t i = 0; i < count; ++i)
        type.relocate(type, to + i * type.size, from + i * type.size);
}

template <class T, class... Args> T& append_new(Vector<T*>& list, Args&... args) {
    list.reserve(list.size() + 1);
    list.push_reserved(list.heap().template make<T>(list.heap(), args...));
    return *list.back();
}

template <class T> void truncate(Vector<T*>& list, std::size_t size) noexcept {
    while (list.size() > size) list.heap().destroy(list.pop_back());
}

template <class T> T& append_named(Vector<T*>& list, std::string_view name) {
    T& record = append_new(list);
    Finally undo{[&] { truncate(list, list.size() - 1); }};
    record.name.assign(name.data(), name.size());
    undo.dismiss();
    return record;
}

bool is_transient(const Storage& world, const TypeInfo& type) {
    const Column* column = world.registry.find(type);
    return column != nullptr && column->traits.transient;
}

void copy_queue(EventQueue& to, const EventQueue& from, bool with_events) {
    to.drop(to.count);
    to.first = with_events ? from.first : from.end();
    // Until the events are in, no position may lie beyond them.
    for (InboxPosition* position : to.positions) position->next = to.first;
    if (with_events) {
        to.reserve(from.count);
        for (std::size_t i = 0; i < from.count; ++i) to.push({nullptr, nullptr, from.at(i)});
    }
    truncate(to.positions, from.positions.size());
    for (std::size_t i = 0; i < from.positions.size(); ++i) {
        InboxPosition& position =
            i < to.positions.size() ? *to.positions[i] : to.add_position({}, to.first);
        position.name.assign(from.positions[i]->name);
        position.next = std::max(from.positions[i]->next, to.first);
    }
}

void copy_clock(Clock& to, const Clock& from) {
    to.name.assign(from.name);
    to.accumulated = from.accumulated;
    to.elapsed = from.elapsed;
    to.ticks = from.ticks;
    to.resource = from.resource;
    to.muted = false;
}

}  // namespace

EventQueue::~EventQueue() {
    drop(count);
    positions.heap().deallocate(events_, capacity_ * stride(*type), type->alignment);
    truncate(positions, 0);
}

void EventQueue::reserve(std::size_t wanted) {
    if (wanted <= capacity_) return;
    Heap& heap = positions.heap();
    if (!type->trivial && type->relocate == nullptr) {
        fail(heap.errors, ErrorCode::unsupported,
             "The event " + std::string{type->label()} +
                 " cannot be moved without throwing. Give it a noexcept move constructor.");
    }
    const std::size_t least = std::min<std::size_t>(16, 4096 / stride(*type));
    reallocate(std::max({wanted, capacity_ * 2, least}));
}

void EventQueue::shrink() {
    const std::size_t wanted = std::max(count, promised);
    if (is_wasteful(capacity_ * stride(*type), wanted * stride(*type))) reallocate(wanted);
}

void EventQueue::reallocate(std::size_t capacity) {
    Heap& heap = positions.heap();
    std::byte* events = nullptr;
    if (capacity != 0)
        events = static_cast<std::byte*>(heap.allocate(capacity * stride(*type), type->alignment));
    relocate_events(*type, events, events_, count);
    heap.deallocate(events_, capacity_ * stride(*type), type->alignment);
    events_ = events;
    capacity_ = capacity;
}

void EventQueue::push(const Source& source) {
    reserve(count + 1);
    if (type->size != 0) construct_from(*type, at(count), source);
    ++count;
}

void EventQueue::drop(std::size_t oldest) noexcept {
    if (oldest == 0) return;
    for (std::size_t i = 0; type->destroy != nullptr && i < oldest; ++i)
        type->destroy(*type, at(i));
    first += oldest;
    count -= oldest;
    relocate_events(*type, events_, events_ + oldest * type->size, count);
}

InboxPosition& EventQueue::add_position(std::string_view name, std::uint64_t next) {
    InboxPosition& position = append_named(positions, name);
    position.next = next;
    return position;
}

void Timeline::assign(const Timeline& from, const Storage& world,
                      const TypeInfo& (*own_type)(void* context, const TypeInfo& type),
                      void* context) {
    const auto own = [&](const TypeInfo& type) -> const TypeInfo& {
        return type.defined ? own_type(context, type) : type;
    };
    // The world knows only its own of the two.
    const auto is_left_out = [&](const TypeInfo& type) {
        return is_transient(world, type) || (type.defined && is_transient(world, own(type)));
    };
    for (const EventQueue* queue : from.queues) {
        const TypeInfo& type = *queue->type;
        if (type.size == 0 || type.copy != nullptr || is_left_out(type)) continue;
        world.fail(ErrorCode::unsupported,
                   "The event " + std::string{type.label()} +
                       " cannot be copied, so a snapshot cannot hold it. Make it copyable, or mark "
                       "it with component<T>().transient().");
    }
    bound = false;
    truncate(queues, from.queues.size());
    for (std::size_t i = 0; i < from.queues.size(); ++i) {
        const EventQueue& queue = *from.queues[i];
        const TypeInfo& type = own(*queue.type);
        if (i < queues.size() && queues[i]->type != &type) truncate(queues, i);
        copy_queue(i < queues.size() ? *queues[i] : append_new(queues, type), queue,
                   !is_left_out(*queue.type));
    }
    truncate(clocks, from.clocks.size());
    for (std::size_t i = 0; i < from.clocks.size(); ++i)
        copy_clock(i < clocks.size() ? *clocks[i] : append_new(clocks), *from.clocks[i]);
    follows_resources = from.follows_resources;
}

void Timeline::keep_promises(const Timeline& of) {
    for (const EventQueue* old : of.queues) {
        if (old->promised == 0) continue;
        for (EventQueue* queue : queues) {
            if (queue->type != old->type) continue;
            queue->reserve(old->promised);
            queue->promised = old->promised;
        }
    }
}

void Timeline::swap(Timeline& other) noexcept {
    queues.swap(other.queues);
    clocks.swap(other.clocks);
    std::swap(follows_resources, other.follows_resources);
    bound = other.bound = false;
}

void Timeline::clear() noexcept {
    bound = false;
    truncate(queues, 0);
    truncate(clocks, 0);
}

EventQueue& Timeline::open_queue(Storage& world, const TypeInfo& type) {
    const Column& column = world.registry.declare(type);
    for (EventQueue* queue : queues) {
        // A timeline copied from another world may know the type from another shared library.
        if (queue->type == column.type || (queue->type->key.hash == type.key.hash &&
                                           world.registry.find(*queue->type) == &column))
            return *queue;
    }
    return append_new(queues, *column.type);
}

Clock& Timeline::add_clock(std::string_view name) {
    Clock& clock = append_named(clocks, name);
    const std::size_t at = name.rfind(Clock::change_infix);
    if (at != std::string_view::npos && name.ends_with(')') && !clock.is_timer()) {
        name.remove_suffix(1);
        clock.resource = hash_text(name.substr(at + Clock::change_infix.size()));
        follows_resources = true;
    }
    return clock;
}

void Timeline::keep_timers(const Timeline& of) {
    Vector<std::string_view> known{clocks.heap()};
    for (const Clock* clock : clocks) {
        if (clock->is_timer()) known.push_back(clock->label());
    }
    std::ranges::sort(known);
    for (const Clock* clock : of.clocks) {
        if (clock->is_timer() && !std::ranges::binary_search(known, clock->label()))
            copy_clock(append_new(clocks), *clock);
    }
}

void Timeline::mark_followers(const TypeInfo& type) noexcept {
    const std::uint64_t hash = hash_text(type.label());
    for (Clock* clock : clocks) {
        if (clock->resource == hash && !clock->muted) clock->ticks = 0;
    }
}

}  // namespace weft::detail
