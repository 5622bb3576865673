#pragma once

#include <type_traits>

#include <weft/connection.hpp>
#include <weft/detail/storage/column.hpp>

namespace weft::detail {

/// A listener on its way into a world, which moves it into its own memory.
struct Callable {
    void (*call)(void* object, Entity entity, Entity target, const void* value);
    void (*move)(void* to, void* from);
    void (*destroy)(void* object);
    std::size_t size;
    std::size_t alignment;
    void* object;
    /// Whether it is given a reference to the value.
    bool takes_value;
};

/// A listener of a `Value`: `void` for one that is given an address, and an empty type for none.
template <class Value, class Function>
void call_listener(void* object, Entity entity, Entity target, const void* value) {
    Function& function = *static_cast<Function*>(object);
    const auto call_without_value = [&]<class F>(F& f) {
        if constexpr (std::is_invocable_v<F&, Entity>) {
            f(entity);
        } else if constexpr (std::is_invocable_v<F&, Entity, Entity>) {
            f(entity, target);
        } else {
            static_assert(never<F>,
                          "weft: a listener takes (Entity), then if it wants them the pair's "
                          "target as an Entity and the value as a const T&. To change the value, "
                          "call set() or get_mut().");
        }
    };
    if constexpr (std::is_void_v<Value>) {
        if constexpr (std::is_invocable_v<Function&, Entity, Entity, const void*>) {
            function(entity, target, value);
        } else {
            call_without_value(function);
        }
    } else if constexpr (std::is_empty_v<Value>) {
        if constexpr (std::is_invocable_v<Function&, Entity, Entity> ||
                      !std::is_invocable_v<Function&, Entity, const Value&>) {
            call_without_value(function);
        } else {
            function(entity, Value{});
        }
    } else if constexpr (std::is_invocable_v<Function&, Entity, Entity, const Value&>) {
        function(entity, target, *static_cast<const Value*>(value));
    } else if constexpr (std::is_invocable_v<Function&, Entity, const Value&>) {
        function(entity, *static_cast<const Value*>(value));
    } else {
        call_without_value(function);
    }
}

template <class Value, class Function> constexpr bool takes_value() {
    if constexpr (std::is_void_v<Value>) {
        return std::is_invocable_v<Function&, Entity, Entity, const void*>;
    } else if constexpr (std::is_empty_v<Value>) {
        return false;
    } else {
        return std::disjunction_v<std::is_invocable<Function&, Entity, Entity, const Value&>,
                                  std::is_invocable<Function&, Entity, const Value&>>;
    }
}

/// The value that an on_replace listener is called with.
struct Replacement {
    const void* before;
    /// Read at each call, as an earlier listener may move the value; null if it is gone.
    void* const* now;
};

template <class Value, class Function>
void call_on_replace(void* object, Entity entity, Entity target, const void* value) {
    Function& function = *static_cast<Function*>(object);
    const auto& values = *static_cast<const Replacement*>(value);
    const auto call = [&]<class V>(const V& before, const V& now) {
        if constexpr (std::is_invocable_v<Function&, Entity, Entity, const V&, const V&>) {
            function(entity, target, before, now);
        } else if constexpr (std::is_invocable_v<Function&, Entity, const V&, const V&>) {
            function(entity, before, now);
        } else {
            static_assert(never<V>,
                          "weft: an on_replace listener takes (Entity, const T& before, const T& "
                          "now), with the pair's target after the Entity if it wants that.");
        }
    };
    if (*values.now == nullptr) return;
    const auto* before = static_cast<const Value*>(values.before);
    const auto* now = static_cast<const Value*>(*values.now);
    if constexpr (std::is_void_v<Value>) {
        call(before, now);
    } else {
        call(*before, *now);
    }
}

/// `function` must outlive the result, and is moved from when that is connected.
template <class Function>
Callable callable_with(decltype(Callable::call) call, Function& function, bool with_value) {
    return {call,
            [](void* to, void* from) {
                ::new (to) Function(static_cast<Function&&>(*static_cast<Function*>(from)));
            },
            [](void* object) { static_cast<Function*>(object)->~Function(); },
            sizeof(Function),
            alignof(Function),
            &function,
            with_value};
}
template <class Value, class Function> Callable callable_of(Function& function) {
    return callable_with(call_listener<Value, Function>, function, takes_value<Value, Function>());
}

Connection listen(Storage& storage, Entity id, Event event, const Callable& callable);

}  // namespace weft::detail
