#pragma once

// What each typed command carries, and the Apply that makes its change. Values are made in the
// buffer and moved from there, so that none of unbounded size is ever on the stack.

#include <weft/detail/mutation/edit_copy.hpp>
#include <weft/world.hpp>

namespace weft {
class Pending;
}

namespace weft::detail {

struct NoPayload {};

template <class T> WEFT_ALWAYS_INLINE T&& moved(void* payload) {
    return static_cast<T&&>(*static_cast<T*>(payload));
}

Entity apply_destroy(World& world, Entity entity, Entity target, void* none);
template <class T>
Entity apply_add(World& world, Entity entity, Entity /*target*/, void* /*none*/) {
    world.add<T>(entity);
    return {};
}
template <class T>
Entity apply_add_value(World& world, Entity entity, Entity /*target*/, void* value) {
    add_value(Internals::storage(world), entity, *static_cast<T*>(value));
    return {};
}
template <class R> Entity apply_link(World& world, Entity entity, Entity target, void* /*none*/) {
    world.add<R>(entity, target);
    return {};
}
template <class T> Entity apply_set(World& world, Entity entity, Entity /*target*/, void* value) {
    world.set(entity, moved<T>(value));
    return {};
}
template <class R> Entity apply_set_pair(World& world, Entity entity, Entity target, void* value) {
    world.set(entity, target, moved<R>(value));
    return {};
}
template <class T>
Entity apply_remove(World& world, Entity entity, Entity /*target*/, void* /*none*/) {
    world.remove<T>(entity);
    return {};
}
template <class R> Entity apply_unlink(World& world, Entity entity, Entity target, void* /*none*/) {
    world.remove<R>(entity, target);
    return {};
}
template <class Callback>
Entity apply_then(World& world, Entity entity, Entity /*target*/, void* callback) {
    (*static_cast<Callback*>(callback))(world, entity);
    return {};
}
template <class Callback>
Entity apply_run(World& world, Entity /*subject*/, Entity /*target*/, void* callback) {
    (*static_cast<Callback*>(callback))(world);
    return {};
}

/// A value for emplace(), which can be moved to its place.
template <class T> struct Built {
    template <class... Args>
    explicit Built(Args&&... args) : value(construct<ValueOf<T>>(static_cast<Args&&>(args)...)) {}
    static Entity emplace(World& world, Entity entity, Entity /*target*/, void* self) {
        world.emplace<T>(entity, moved<Built>(self).value);
        return {};
    }
    ValueOf<T> value;
};

/// Whether a callback's one signature takes a copy.
template <class Edit> inline constexpr bool takes_copy = false;
template <class Edit>
    requires requires { &Edit::operator(); }
inline constexpr bool takes_copy<Edit> = takes_copy<decltype(&Edit::operator())>;
template <class R, class P, bool Safe>
inline constexpr bool takes_copy<R (*)(P) noexcept(Safe)> = !std::is_reference_v<P>;
template <class R, class C, class P, bool Safe>
inline constexpr bool takes_copy<R (C::*)(P) noexcept(Safe)> = !std::is_reference_v<P>;
template <class R, class C, class P, bool Safe>
inline constexpr bool takes_copy<R (C::*)(P) const noexcept(Safe)> = !std::is_reference_v<P>;

template <class T, class Edit>
void edit_and_set(World& world, Entity entity, T& value, Edit& edit) {
    if constexpr (is_pair<T>) {
        edit(value.value);
    } else {
        if constexpr (is_split<T>) {
            if (world.has<T>(entity)) value = world.read<T>(entity);
        }
        edit(value);
    }
    world.set(entity, std::move(value));
}

template <class T, class Edit>
Entity apply_update(World& world, Entity entity, Entity /*target*/, void* payload) {
    Edit& edit = *static_cast<Edit*>(payload);
    if constexpr (!is_split<T>) {
        if (auto* held = world.find_mut<T>(entity)) {
            if (set_edited_copy<T>(Internals::storage(world), entity, *held, edit)) return {};
            edit(*held);
            if (has_own_id(Internals::storage(world), entity, key_for<T>))
                world.modified<T>(entity);
            return {};
        }
    }
    if constexpr (sizeof(T) <= max_fields_size) {
        T value{};
        edit_and_set(world, entity, value, edit);
    } else {
        Heap& heap = Internals::storage(world).heap;
        T* value = heap.make<T>();
        const Finally release{[&] { heap.destroy(value); }};
        edit_and_set(world, entity, *value, edit);
    }
    return {};
}

/// Values that wait for a spawn, or arguments for a constructor. Cheaper to compile than a
/// std::tuple.
template <std::size_t I, class T> struct Carried {
    template <class Given>
    WEFT_ALWAYS_INLINE Carried(std::in_place_t /*tag*/, Given&& given)
        : value(static_cast<Given&&>(given)) {}
    T value;
};
template <class Indexes, class... Ts> struct Cargo;
template <std::size_t... I, class... Ts>
struct Cargo<std::index_sequence<I...>, Ts...> : Carried<I, Ts>... {
    template <class... Given>
    WEFT_ALWAYS_INLINE explicit Cargo([[maybe_unused]] std::in_place_t tag, Given&&... given)
        : Carried<I, Ts>(tag, static_cast<Given&&>(given))... {}

    static Entity spawn(World& world, Entity /*subject*/, Entity /*target*/,
                        [[maybe_unused]] void* self) {
        return world.spawn(moved<Cargo>(self).Carried<I, Ts>::value...);
    }
    static Entity instantiate(World& world, Entity prefab, Entity /*target*/,
                              [[maybe_unused]] void* self) {
        return world.instantiate(prefab, moved<Cargo>(self).Carried<I, Ts>::value...);
    }
    static Entity link(World& world, Entity prefab, Entity /*target*/,
                       [[maybe_unused]] void* self) {
        return instantiate_linked(Internals::storage(world), prefab,
                                  Parts<Ts...>{moved<Cargo>(self).Carried<I, Ts>::value...}.list());
    }
    template <class T>
    static Entity emplace(World& world, Entity entity, Entity /*target*/,
                          [[maybe_unused]] void* self) {
        world.emplace<T>(entity, moved<Cargo>(self).Carried<I, Ts>::value...);
        return {};
    }

    /// The values, with a Pool to spawn in or a number to spawn.
    template <class How> struct With {
        template <class... Given>
        explicit With(How given_how, Given&&... given)
            : how(given_how), cargo(std::in_place, static_cast<Given&&>(given)...) {}
        static Entity spawn(World& world, Entity /*subject*/, Entity /*target*/, void* self) {
            With& with = *static_cast<With*>(self);
            if constexpr (std::is_same_v<How, Pool>) {
                return world.spawn_in(with.how,
                                      static_cast<Ts&&>(with.cargo.Carried<I, Ts>::value)...);
            } else {
                spawn_many<Ts...>(Internals::storage(world), with.how, nullptr,
                                  with.cargo.Carried<I, Ts>::value...);
                return {};
            }
        }
        How how;
        Cargo cargo;
    };
};
template <class... Given>
using CargoOf = Cargo<std::index_sequence_for<Given...>, std::decay_t<Given>...>;

/// Whether a buffer can take these values for its own.
template <class... Given>
inline constexpr bool can_carry = ((std::is_constructible_v<std::decay_t<Given>, Given> &&
                                    std::is_move_constructible_v<std::decay_t<Given>> &&
                                    !std::is_same_v<std::decay_t<Given>, Pending>) &&
                                   ...);
template <class... Given> constexpr void refuse_to_carry() {
    constexpr bool pending = (std::is_same_v<std::decay_t<Given>, Pending> || ...);
    static_assert(!pending,
                  "weft: a Pending is not a component. Link to it with add<Relation>(entity, "
                  "pending), or get its handle with then().");
    static_assert(pending,
                  "weft: a command keeps its value until it is applied, but this one cannot be "
                  "copied. Move it in, or use emplace().");
}

}  // namespace weft::detail
