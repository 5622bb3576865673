#include "mpi/event_post.hpp"

#include "doors/flow.hpp"
#include "doors/view_pending.hpp"

namespace weft::detail::mpi {

struct EventPost::Opened {
    Entity target;
    bool is_to_emit;
    Incoming incoming;
    std::shared_ptr<void> value;

    bool operator<(const Opened& other) const {
        const SharedType* type = incoming.type;
        if (type != other.incoming.type) return type < other.incoming.type;
        if (value != nullptr) {
            const auto order =
                order_values(*type->column.value_shape(), value.get(), other.value.get());
            if (std::is_neq(order)) return std::is_lt(order);
        }
        return target < other.target;
    }
};

std::shared_ptr<void> make_event(ColumnView type) {
    if (type.is_tag()) return nullptr;
    const auto holder = std::make_shared<ScratchValue>(*type.value_shape());
    return {holder, holder->get()};
}

void EventPost::post(PostedEvent event) {
    const std::lock_guard guard{posting_};
    posted_.push_back(std::move(event));
}

void EventPost::collect() {
    const std::lock_guard guard{posting_};
    collected_.insert(collected_.end(), std::move_iterator{posted_.begin()},
                      std::move_iterator{posted_.end()});
    posted_.clear();
    const TypeInfo* last = nullptr;
    for (const PostedEvent& event : collected_) {
        if (std::exchange(last, event.type) != event.type) declare_type(site_.world, *event.type);
    }
}

void EventPost::clear() {
    const std::lock_guard guard{posting_};
    posted_.clear();
    collected_.clear();
    queued_.clear();
}

void EventPost::write(const PostedEvent& event, int to, Mail& mail) {
    const ColumnView type = column_of_type(site_.view, *event.type);
    body_.clear();
    body_.byte(event.is_to_emit ? 1 : 0);
    body_.count(catalogue_.number(type));
    catalogue_.encode(body_, type, event.value.get());
    forward({event.target, body_.bytes()}, to, mail);
}

void EventPost::forward(const EventEntry& entry, int to, Mail& mail) {
    if (to == nobody) {
        ++dropped;
    } else {
        begin_entry(mail, to, Topic::event, entry.target).text(io::as_text(entry.body));
    }
}

void EventPost::hand_over(Team& team, const std::vector<EventEntry>& entries) {
    std::vector<Opened> events;
    team.attempt([&] {
        forget_read();
        events.reserve(entries.size());
        for (const EventEntry& entry : entries) {
            ByteReader in{entry.body};
            Opened event{entry.target,
                         in.flag(),
                         {&catalogue_, &catalogue_.read_type(in), in.raw(in.number())},
                         nullptr};
            const SharedType& type = *event.incoming.type;
            event.value = make_event(type.column);
            if (event.value) catalogue_.decode(type, event.incoming.bytes, event.value.get());
            events.push_back(std::move(event));
        }
        std::sort(events.begin(), events.end());
    });
    // One listener's exception must not cost the other events.
    for (const Opened& event : events) team.attempt([&] { enqueue(event); });
    for (const Opened& event : events) {
        if (!event.is_to_emit || !site_.view.alive(event.target)) continue;
        team.attempt([&] {
            emit_by_id(site_.world, event.target, event.incoming.type->column.id(),
                       event.value.get());
        });
    }
}

void EventPost::enqueue(const Opened& event) {
    const ColumnView type = event.incoming.type->column;
    if (const auto number = queue_event(site_.world, type, event.incoming.source()))
        queued_[type.id()].emplace_back(*number, event.target);
}

void EventPost::forget_read() {
    if (queued_.empty()) return;
    for (const PendingEvents& queue : pending_events(site_.view)) {
        const auto found = queued_.find(queue.column.id());
        if (found == queued_.end()) continue;
        auto& log = found->second;
        while (!log.empty() && log.front().first < queue.first) log.pop_front();
    }
}

std::vector<PostedEvent> EventPost::list_unread() const {
    std::vector<PostedEvent> unread;
    for (const PendingEvents& queue : pending_events(site_.view)) {
        if (queue.column.traits().transient) continue;
        std::uint64_t by_all = queue.count;
        std::uint64_t by_any = 0;
        for (const auto& reader : queue.readers) {
            by_all = std::min(by_all, reader.second);
            by_any = std::max(by_any, reader.second);
        }
        const std::size_t before = unread.size();
        if (const auto log = queued_.find(queue.column.id()); log != queued_.end()) {
            for (const auto& [number, target] : log->second) {
                if (number < queue.first + std::max(by_all, by_any)) continue;
                const auto at = static_cast<std::size_t>(number - queue.first);
                const void* value = byte_offset(queue.values, at * queue.column.type().size);
                unread.push_back(
                    {target, &queue.column.type(), {std::shared_ptr<void>{}, value}, false});
            }
        }
        if (unread.size() - before == queue.count - by_all) continue;
        io::refuse("some systems have yet to read events of " + std::string{queue.column.name()} +
                   ". A checkpoint keeps only those of Partition::send() that no system has read. "
                   "Save once they are read, or mark the type transient() to leave them out.");
    }
    return unread;
}

}  // namespace weft::detail::mpi
