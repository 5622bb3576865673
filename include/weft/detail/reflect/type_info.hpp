#pragma once

// The description of a value type that the type-erased core works from.

#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>

#include <weft/builtins.hpp>
#include <weft/component_spec.hpp>
#include <weft/copyable.hpp>
#include <weft/detail/base/bits.hpp>
#include <weft/detail/base/config.hpp>
#include <weft/detail/reflect/binary.hpp>
#include <weft/detail/reflect/type_name.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

/// Something that a world finds by address. The hash is a constant, so the place to look is too.
struct TypeKey {
    std::uint64_t hash;
};

/// An operation is null where the type does not have it.
struct TypeInfo {
    TypeKey key{};
    /// The compiler's spelling, or a run-time component's name.
    std::string_view name;
    /// Zero for a tag.
    std::size_t size = 0;
    std::size_t alignment = 1;
    Layout layout = Layout::paged;
    /// Bytes can be copied, and there is nothing to destroy.
    bool trivial = true;
    /// weft::is_relation.
    bool only_pairs = false;
    /// It stands in for a type whose library has been unloaded, and has no origin.
    bool parked = false;
    /// A run-time component.
    bool defined = false;
    const Shape* shape = nullptr;
    /// Its Binary. For a run-time component, its RuntimeShape.
    const void* origin = nullptr;
    void (*construct)(const TypeInfo&, void* to) = nullptr;
    void (*copy)(const TypeInfo&, void* to, const void* from) = nullptr;
    void (*assign)(const TypeInfo&, void* to, const void* from) = nullptr;
    /// Moves and destroys the source. Never throws.
    void (*relocate)(const TypeInfo&, void* to, void* from) = nullptr;
    /// Null also where there is nothing to do.
    void (*destroy)(const TypeInfo&, void* value) = nullptr;
    /// Only for a type with neither a shape nor trivial values.
    bool (*equal)(const void* a, const void* b) = nullptr;
    /// Moves, and leaves the source to be destroyed. Only for a C++ type without `copy`.
    void (*move)(const TypeInfo&, void* to, void* from) = nullptr;

    /// The name for files and messages: the described one if there is one.
    [[nodiscard]] std::string_view label() const;
};

void copy_bytes(const TypeInfo& type, void* to, const void* from);
void relocate_bytes(const TypeInfo& type, void* to, void* from);

template <class T>
inline constexpr std::uint64_t type_hash = hash_text(name_in_signature(signature<T>()));

template <class T>
inline constexpr bool is_trivial_value =
    std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T>;

/// The largest value of the `fields` layout, which is put together on the stack when needed whole.
inline constexpr std::size_t max_fields_size = 1024;
inline constexpr std::size_t max_fields_alignment = 64;

/// Assigns; or rebuilds in place, for a type with constant members.
template <class T, class From> void overwrite(T& to, From&& from) {
    if constexpr (std::is_assignable_v<T&, From>) {
        to = static_cast<From&&>(from);
    } else {
        static_assert(std::is_nothrow_move_constructible_v<T>,
                      "weft: set() needs a type that can be assigned or moved. Use emplace().");
        T value(static_cast<From&&>(from));
        to.~T();
        ::new (static_cast<void*>(&to)) T(static_cast<T&&>(value));
    }
}

/// A template often declares an operator== that does not compile for its arguments.
template <class T> inline constexpr bool is_specialisation = false;
template <template <class...> class Template, class... Ts>
inline constexpr bool is_specialisation<Template<Ts...>> = true;
template <template <class, auto> class Template, class T, auto N>
inline constexpr bool is_specialisation<Template<T, N>> = true;

/// Suits an operator that was written for T, and none that is deduced from a base of T.
template <class T> struct Undeduced {
    operator const T&() const;  // NOLINT(google-explicit-constructor)
};

template <class T>
concept HasMemberEquality = requires(const T& a) { static_cast<bool>(a.operator==(a)); };
template <class T>
concept HasFreeEquality = requires(Undeduced<T> a) { static_cast<bool>(operator==(a, a)); };
template <class T>
concept HasOwnEquality = !is_specialisation<T> && (HasMemberEquality<T> || HasFreeEquality<T>) &&
                         requires(const T& a) { static_cast<bool>(a == a); };

template <class T> bool are_equal(const void* a, const void* b) {
    return static_cast<bool>(*static_cast<const T*>(a) == *static_cast<const T*>(b));
}

template <class T> struct TypeOperations {
    static void construct(const TypeInfo& /*type*/, void* to) { ::new (to) T(); }
    static void copy(const TypeInfo& /*type*/, void* to, const void* from) {
        ::new (to) T(*static_cast<const T*>(from));
    }
    static void assign(const TypeInfo& /*type*/, void* to, const void* from) {
        overwrite(*static_cast<T*>(to), *static_cast<const T*>(from));
    }
    static void move(const TypeInfo& /*type*/, void* to, void* from) {
        ::new (to) T(static_cast<T&&>(*static_cast<T*>(from)));
    }
    static void relocate(const TypeInfo& type, void* to, void* from) {
        ::new (to) T(static_cast<T&&>(*static_cast<T*>(from)));
        destroy(type, from);
    }
    static void destroy(const TypeInfo& /*type*/, void* value) { static_cast<T*>(value)->~T(); }
};

template <class T> constexpr bool check_component() {
    if constexpr (std::is_pointer_v<T> || std::is_same_v<T, Entity> || std::is_same_v<T, Id>) {
        static_assert(
            never<T>,
            "weft: a pointer, an Entity or an Id cannot be a component. Wrap it in a struct.");
    } else if constexpr (!std::is_object_v<T> || std::is_array_v<T> || std::is_volatile_v<T>) {
        static_assert(never<T>,
                      "weft: a component must be an object type. Wrap an array in a struct.");
    } else if constexpr (!std::is_nothrow_destructible_v<T>) {
        static_assert(never<T>, "weft: a component's destructor must not throw.");
    } else if constexpr (layout_of<T> == Layout::fields && !std::is_empty_v<T>) {
        static_assert(splits_into_fields<T> && std::is_default_constructible_v<T>,
                      "weft: the fields layout needs every member in WEFT_FIELDS, and a default "
                      "constructor.");
        static_assert(
            sizeof(T) <= max_fields_size && alignof(T) <= max_fields_alignment,
            "weft: the fields layout holds types of up to 1024 bytes, aligned to at most 64.");
        return true;
    } else {
        return true;
    }
    return false;
}

/// Null for a run-time component, and for a type that is parked.
inline Binary* binary_of(const TypeInfo& type) {
    return type.defined ? nullptr : static_cast<Binary*>(const_cast<void*>(type.origin));
}

template <class T> constexpr TypeInfo make_type_info() {
    TypeInfo info;
    if constexpr (check_component<T>()) {
        info.key = {type_hash<T>};
        info.name = name_in_signature(signature<T>());
        info.shape = shape_of<T>();
        info.origin = &this_binary;
        info.only_pairs = weft::is_relation<T>;
        if constexpr (!std::is_empty_v<T>) {
            using Operations = TypeOperations<T>;
            info.size = sizeof(T);
            info.alignment = alignof(T);
            info.layout = layout_of<T>;
            info.trivial = is_trivial_value<T>;
            if constexpr (std::is_default_constructible_v<T>)
                info.construct = Operations::construct;
            if constexpr (is_trivial_value<T>) {
                if (copyable<T>) info.copy = info.assign = copy_bytes;
                info.relocate = relocate_bytes;
                if (!copyable<T>) info.move = relocate_bytes;
            } else {
                constexpr bool movable = std::is_nothrow_move_constructible_v<T>;
                if constexpr (copyable<T>) {
                    info.copy = Operations::copy;
                    if constexpr (!is_described<T>) {
                        if constexpr (HasOwnEquality<T>) info.equal = are_equal<T>;
                    }
                    if constexpr (std::is_copy_assignable_v<T> || movable) {
                        info.assign = Operations::assign;
                    }
                }
                if constexpr (movable) info.relocate = Operations::relocate;
                if constexpr (movable && !copyable<T>) info.move = Operations::move;
                if constexpr (!std::is_trivially_destructible_v<T>)
                    info.destroy = Operations::destroy;
            }
        }
    }
    return info;
}

/// Its address is the type's identity. Never written; not const, so that no linker merges two.
template <class T> inline constinit TypeInfo type_info = make_type_info<T>();

}  // namespace weft::detail
