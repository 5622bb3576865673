#include "doors/events.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

/// A callback whose parameters are listed at run time: one with the same need for each type. A
/// schedule keeps their addresses, which a move of the vectors leaves alone.
struct ListedCallback {
    ListedCallback(Need need, std::span<const ColumnView> types) {
        keys.reserve(types.size());
        for (const ColumnView type : types) {
            keys.push_back({&type.type(), nullptr, nullptr, {}, {}, false});
            parameters.push_back({need, false, false, &keys.back()});
        }
    }

    Body body(std::size_t (*call)(void* object, const Job& job)) {
        const auto move = [](void* to, void* from) {
            ::new (to) ListedCallback(std::move(*static_cast<ListedCallback*>(from)));
        };
        return {call,
                move,
                destroyer<ListedCallback>(),
                sizeof(ListedCallback),
                alignof(ListedCallback),
                this,
                parameters,
                reader != nullptr,
                spans_purpose};
    }

    std::vector<Key> keys;
    std::vector<Parameter> parameters;
    std::unique_ptr<EventReader> reader;
    std::vector<UnreadEvents> unread;
};

/// A copy of an event in an outbox's memory.
struct PostedEvent : Pinned {
    PostedEvent(Arena& outbox, const TypeInfo& of, const void* event) : type(of) {
        if (type.size == 0) return;
        value = outbox.allocate(type.size, type.alignment);
        construct_from(type, value, {nullptr, nullptr, const_cast<void*>(event)});
    }
    ~PostedEvent() {
        if (value != nullptr && type.destroy != nullptr) type.destroy(type, value);
    }
    static void deliver(void* to, void* from) {
        const auto& posted = *static_cast<const PostedEvent*>(from);
        if (posted.value != nullptr)
            construct_from(posted.type, to, {nullptr, nullptr, posted.value});
    }

    const TypeInfo& type;
    void* value = nullptr;
};
constexpr LetterKind posted_kind{record_kind<Letter, PostedEvent>, PostedEvent::deliver};

}  // namespace

// Schedule::run() and run_if() ask these for a callback's parameters.

template <> Body body_of<Form::whole>(ListedCallback& function) {
    return function.body([](void* object, const Job& job) -> std::size_t {
        auto& self = *static_cast<ListedCallback*>(object);
        for (std::size_t i = 0; i < self.unread.size(); ++i) {
            const Binding& inbox = job.bindings[i];
            self.unread[i] = {self.keys[i].type->size != 0 ? inbox.data : nullptr, inbox.count};
        }
        self.reader->run(job.time, self.unread);
        return 0;
    });
}

template <> Body body_of<Form::condition>(ListedCallback& function) {
    return function.body([](void* object, const Job& job) -> std::size_t {
        const std::span pending{job.bindings, static_cast<ListedCallback*>(object)->keys.size()};
        return std::ranges::any_of(pending, [](const Binding& one) { return one.count != 0; }) ? 1
                                                                                               : 0;
    });
}

System add_event_reader(Schedule& schedule, Phase phase, std::string_view name,
                        std::span<const ColumnView> types, std::unique_ptr<EventReader> reader) {
    ListedCallback callback{Need::inbox, types};
    callback.parameters.push_back({Need::world});
    callback.parameters.push_back({Need::time});
    callback.reader = std::move(reader);
    callback.unread.resize(types.size());
    return schedule.run(phase, name, std::move(callback));
}

void send_by_id(World& world, ColumnView type, const void* event) {
    Storage& storage = Internals::storage(world);
    const Source source{nullptr, nullptr, const_cast<void*>(event)};
    if (!type.is_tag()) require_usable(storage, type.type(), source, false);
    const auto [queue, outbox] = open_destination(storage, type.type());
    if (outbox != nullptr) {
        outbox->append<PostedEvent>(Letter{{nullptr, &posted_kind}, queue}, *outbox, type.type(),
                                    event);
    } else if (queue != nullptr) {
        push_event(*queue, source);
    }
}

void run_if_resource_changed(const System& system, std::span<const ColumnView> resources) {
    system.run_if(ListedCallback{Need::resource_change, resources});
}

void run_if_resource_changed(const SystemGroup& group, std::span<const ColumnView> resources) {
    group.run_if(ListedCallback{Need::resource_change, resources});
}

}  // namespace weft::detail
