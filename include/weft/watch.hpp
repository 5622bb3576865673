#pragma once

#include <cstddef>

#include <weft/connection.hpp>
#include <weft/detail/mutation/callable.hpp>
#include <weft/detail/query/spec.hpp>

namespace weft {

/// Keeps track of which entities match a query, and reports each entry and exit.
///
/// Made by Query::watch(). Entities that match at that moment are members and are not reported. It
/// works until it is destroyed, which may be after its world is.
class Watch {
public:
    /// Watches nothing: it has no members, and connects no listener.
    Watch() = default;
    /// For Query::watch().
    explicit Watch(const detail::QuerySpec& spec);

    /// Puts the watch outside the simulation. It is not rewound, and its drains and listeners
    /// report what a restore or a load changes. Those listeners run once the world is whole, so an
    /// entity that leaves may be dead by then, or lack its values.
    Watch& local() &;
    /// The same, for `query.watch().local()`.
    [[nodiscard]] Watch local() && { return static_cast<Watch&&>(local()); }

    /// Calls `listener(Entity)` as soon as an entity starts to match.
    template <class Listener> Connection on_enter(Listener listener) & {
        return connect(true, detail::callable_with(call<Listener>, listener, false));
    }
    /// Calls `listener(Entity)` when an entity stops matching or dies, while its values can still
    /// be read.
    template <class Listener> Connection on_exit(Listener listener) & {
        return connect(false, detail::callable_with(call<Listener>, listener, false));
    }
    /// Does not compile: the listener would go with the temporary watch.
    template <class Listener> Connection on_enter(Listener /*listener*/) && {
        return refuse_temporary<Listener>();
    }
    /// Does not compile either.
    template <class Listener> Connection on_exit(Listener /*listener*/) && {
        return refuse_temporary<Listener>();
    }

    /// Calls `callback(Entity)` for each member that was not one at the last drain.
    template <class Callback> void drain_entered(Callback callback) {
        drain(true, call<Callback>, &callback);
    }
    /// Calls `callback(Entity)` for each entity that was a member at the last drain and is not now.
    /// Some may be dead.
    template <class Callback> void drain_exited(Callback callback) {
        drain(false, call<Callback>, &callback);
    }

    /// The number of members. Constant time.
    [[nodiscard]] std::size_t size() const;
    /// Whether the entity is a member. Constant time.
    [[nodiscard]] bool contains(Entity entity) const;

private:
    template <class Function>
    static void call(void* object, Entity entity, Entity /*target*/, const void* /*value*/) {
        Function& function = *static_cast<Function*>(object);
        if constexpr (std::is_invocable_v<Function&, Entity>) {
            function(entity);
        } else if constexpr (std::is_invocable_v<Function&, Entity, Entity>) {
            function(entity, Entity{});
        } else {
            static_assert(detail::never<Function>,
                          "weft: a watch's callback takes (Entity). Read values with get().");
        }
    }
    template <class Listener> static Connection refuse_temporary() {
        static_assert(
            detail::never<Listener>,
            "weft: this watch ends with its statement, and its listeners with it. Keep it "
            "in a variable: weft::Watch watch = query.watch();");
        return {};
    }
    Connection connect(bool entries, const detail::Callable& callable);
    void drain(bool entries, void (*visit)(void*, Entity, Entity, const void*), void* callback);

    detail::WeakWorld state_;
};

}  // namespace weft
