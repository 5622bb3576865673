#pragma once

// Events that happen to one entity, and go on up through its ancestors.

#include <weft/detail/schedule/bubbling.hpp>

namespace weft {

/// What a listener may return, and what became of an event.
enum class Bubble : std::uint8_t {
    proceed,  ///< On to the parent, as if the listener had returned nothing.
    stop,     ///< No further up. The other listeners of this entity still hear it.
};

namespace detail {

template <class Function, class... Args> bool stops(Function& function, Args&... args) {
    using Returned = std::invoke_result_t<Function&, Args&...>;
    if constexpr (std::is_same_v<Returned, Bubble>) {
        return function(args...) == Bubble::stop;
    } else {
        static_assert(std::is_void_v<Returned>,
                      "weft: a listener of an event returns a weft::Bubble, or nothing.");
        function(args...);
        return false;
    }
}

template <class Event, class Function>
void hear(Function& function, const Entity at, const Delivery& delivery) {
    Event& event = *static_cast<Event*>(delivery.event);
    if constexpr (std::is_invocable_v<Function&, const Entity&, Event&>) {
        if (stops(function, at, event)) *delivery.stopped = true;
    } else if constexpr (std::is_invocable_v<Function&, const Entity&, Event&, const Entity&>) {
        if (stops(function, at, event, delivery.origin)) *delivery.stopped = true;
    } else {
        static_assert(never<Function>,
                      "weft: a listener of an event takes (Entity at, Event&), then if it wants "
                      "that, the Entity on which it was emitted.");
    }
}

}  // namespace detail

/// Calls `listener(Entity at, Event&)` when such an event is emitted on the entity or below it.
///
/// It may take the entity on which the event was emitted as well, and may return a Bubble. It lasts
/// as long as the entity, and comes back with it from a snapshot of this world. An error if the
/// entity is dead, and inside a system that is not exclusive.
template <class Event, class Function>
Connection listen(World& world, Entity entity, Function listener) {
    using Plain = std::remove_cvref_t<Event>;
    detail::Storage& storage = detail::Internals::storage(world);
    auto call = [type = open_entity_event(storage, detail::type_info<Plain>),
                 function = std::move(listener)](Entity at, const detail::Delivery& now) mutable {
        if (now.type == type && now.storage->alive(at)) detail::hear<Plain>(function, at, now);
    };
    return listen_on_entity(storage, entity, detail::callable_of<detail::Delivery>(call));
}

/// The same, for each entity that matches a copy of the query when the event reaches it, after that
/// entity's own listeners. So it also serves entities that are yet to be spawned or loaded.
template <class Event, class Function, class... Terms>
Connection listen(const Query<Terms...>& query, Function listener) {
    using Plain = std::remove_cvref_t<Event>;
    detail::Storage& storage = detail::Internals::spec(query).storage();
    const Entity type = open_entity_event(storage, detail::type_info<Plain>);
    auto call = [query, function = std::move(listener)](Entity at,
                                                        const detail::Delivery& now) mutable {
        if (query.contains(at)) detail::hear<Plain>(function, at, now);
    };
    return listen_everywhere(storage, type, detail::callable_of<detail::Delivery>(call));
}

/// emit() under another name, for programs in which Qt has made that a macro.
template <class Event> Bubble trigger(World& world, Entity entity, Event&& event) {
    using Plain = std::remove_cvref_t<Event>;
    if constexpr (!std::is_const_v<std::remove_reference_t<Event>>) {
        return detail::bubble(detail::Internals::storage(world), entity, detail::type_info<Plain>,
                              __builtin_addressof(event))
                   ? Bubble::stop
                   : Bubble::proceed;
    } else if constexpr (copyable<Plain>) {
        return weft::trigger(world, entity, Plain(event));
    } else {
        static_assert(detail::never<Event>,
                      "weft: listeners may change an event, and this const one cannot be copied. "
                      "Pass one that is not const.");
        return Bubble::proceed;
    }
}

#pragma push_macro("emit")
#undef emit
/// Calls the entity's listeners of this event now, then its parent's, and so on up until one stops
/// it. They all get the caller's object, or one copy of a const one.
///
/// The way up is fixed before the first is called, and those on it that die meanwhile are passed
/// over. If a listener throws, the event goes on, and then the exception propagates. An error if
/// the entity is dead, and inside a system that is not exclusive, which has Commands::emit().
template <class Event> Bubble emit(World& world, Entity entity, Event&& event) {
    return weft::trigger(world, entity, std::forward<Event>(event));
}
#pragma pop_macro("emit")

}  // namespace weft
