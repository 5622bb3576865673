#pragma once

// Builds the Shape of a C++ type at compile time.

#include <array>
#include <cstddef>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/copyable.hpp>
#include <weft/detail/base/config.hpp>
#include <weft/detail/reflect/shape.hpp>
#include <weft/detail/reflect/shape_containers.hpp>
#include <weft/detail/reflect/shape_enums.hpp>
#include <weft/detail/reflect/shape_members.hpp>

namespace weft {

template <class T> struct Codec;

namespace detail {

template <class T> inline constexpr bool has_codec = requires { &Codec<T>::encode; };
template <class T>
using StandIn = std::remove_cvref_t<decltype(Codec<T>::encode(std::declval<const T&>()))>;

// The user's own description of a type comes before Weft's.
template <class T>
concept NamedEnum = std::is_enum_v<T> && !has_codec<T> && has_enumerators<T>;
template <class T>
concept KnownContainer = std::is_class_v<T> && !std::is_const_v<T> && !has_codec<T> &&
                         !has_fields<T> && ContainerOf<T>::kind != ContainerKind::other;

/// Whether T can be saved as a component: it has WEFT_FIELDS or WEFT_ENUM, or a Codec with a name.
template <class T>
inline constexpr bool is_described =
    has_fields<std::remove_cv_t<T>> || NamedEnum<std::remove_cv_t<T>> ||
    requires { Codec<std::remove_cv_t<T>>::name; };

template <class T> struct Sequence {
    static constexpr ShapeKind kind = ShapeKind::record;
};
template <class T, std::size_t N> struct Sequence<T[N]> {
    static constexpr ShapeKind kind = ShapeKind::array;
    static constexpr std::size_t count = N;
    using Element = T;
};
template <class T, std::size_t N> struct Sequence<std::array<T, N>> : Sequence<T[1]> {
    static constexpr std::size_t count = N;
};
template <class T, class A> struct Sequence<std::vector<T, A>> {
    static constexpr ShapeKind kind = ShapeKind::vector;
    using Element = T;
};

/// `opaque` stands for a type that cannot be described.
template <class T> constexpr ShapeKind kind_of() {
    if constexpr (has_codec<T>) {
        return ShapeKind::codec;
    } else if constexpr (std::is_enum_v<T>) {
        return kind_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return ShapeKind::boolean;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr int width = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T) / 2);
        return static_cast<ShapeKind>(width + (is_signed_in_files<T> ? 0 : 4));
    } else if constexpr (std::is_same_v<T, float>) {
        return ShapeKind::f32;
    } else if constexpr (std::is_same_v<T, double>) {
        return ShapeKind::f64;
    } else if constexpr (std::is_same_v<T, Entity>) {
        return ShapeKind::entity;
    } else if constexpr (std::is_same_v<T, std::string>) {
        return ShapeKind::string;
    } else if constexpr (Sequence<T>::kind != ShapeKind::record) {
        return Sequence<T>::kind;
    } else if constexpr (KnownContainer<T>) {
        return ContainerOf<T>::kind == ContainerKind::record ? ShapeKind::record : ShapeKind::codec;
    } else if constexpr (std::is_class_v<T> && !std::is_const_v<T>) {
        return has_fields<T> ? ShapeKind::record : ShapeKind::opaque;
    } else {
        return ShapeKind::opaque;
    }
}

template <class T> constexpr bool can_be_field();

template <class... Ts> constexpr bool can_be_fields(PartTypes<Ts...> /*parts*/) {
    return (can_be_field<Ts>() && ...);
}

template <class T> constexpr bool can_be_field() {
    if constexpr (std::is_const_v<T> || std::is_reference_v<T>) {
        return false;
    } else if constexpr (kind_of<T>() > ShapeKind::vector && KnownContainer<T>) {
        return can_be_fields(typename ContainerOf<T>::Parts{});
    } else if constexpr (kind_of<T>() == ShapeKind::array || kind_of<T>() == ShapeKind::vector) {
        return can_be_field<typename Sequence<T>::Element>();
    } else {
        return kind_of<T>() != ShapeKind::opaque;
    }
}

// `Outer` lists the records being looked into, which ends the search in a type that holds itself.
template <class T, class... Outer> constexpr bool holds_entities();

template <class M, class... Outer> constexpr bool member_holds_entities() {
    if constexpr (M::kept)
        return holds_entities<typename M::Type, Outer...>();
    else
        return false;
}

template <class... Outer, class... Ms>
constexpr bool members_hold_entities(const Description<Ms...>& /*members*/) {
    return (member_holds_entities<Ms, Outer...>() || ...);
}

template <class... Outer, class... Ts>
constexpr bool parts_hold_entities(PartTypes<Ts...> /*parts*/) {
    return (holds_entities<Ts, Outer...>() || ...);
}

template <class T, class... Outer> constexpr bool holds_entities() {
    constexpr ShapeKind kind = kind_of<T>();
    if constexpr (kind <= ShapeKind::opaque || (std::is_same_v<T, Outer> || ...)) {
        return kind == ShapeKind::entity;
    } else if constexpr (KnownContainer<T>) {
        return parts_hold_entities<Outer...>(typename ContainerOf<T>::Parts{});
    } else if constexpr (kind == ShapeKind::codec) {
        return holds_entities<StandIn<T>, T, Outer...>();
    } else if constexpr (kind == ShapeKind::record) {
        return members_hold_entities<T, Outer...>(description_of<T>);
    } else {
        return holds_entities<typename Sequence<T>::Element, Outer...>();
    }
}

template <class T> constexpr ValueOps make_value_ops() {
    ValueOps ops;
    if constexpr (std::is_default_constructible_v<T> &&
                  !(std::is_trivially_default_constructible_v<T> &&
                    std::is_trivially_copyable_v<T>)) {
        ops.construct = [](void* value) { ::new (value) T(); };
    }
    if constexpr (!std::is_trivially_copyable_v<T>) {
        // A type may claim a copy that does not compile, and that a move would fall back on.
        constexpr bool false_claim = std::is_copy_constructible_v<T> && !copyable<T>;
        if constexpr (std::is_copy_assignable_v<T> && !false_claim) {
            ops.assign = [](void* to, const void* from) {
                *static_cast<T*>(to) = *static_cast<const T*>(from);
            };
        }
        if constexpr (std::is_nothrow_move_constructible_v<T> ||
                      (std::is_move_constructible_v<T> && !false_claim)) {
            ops.relocate = [](void* to, void* from) {
                ::new (to) T(std::move(*static_cast<T*>(from)));
                static_cast<T*>(from)->~T();
            };
        }
        ops.destroy = [](void* value) { static_cast<T*>(value)->~T(); };
    }
    return ops;
}
template <class T> inline constexpr ValueOps value_ops = make_value_ops<T>();

template <class T> struct VectorAccess {
    static std::size_t size(const void* vector) { return static_cast<const T*>(vector)->size(); }
    static const void* data(const void* vector) { return static_cast<const T*>(vector)->data(); }
    static void resize(void* vector, std::size_t count) { static_cast<T*>(vector)->resize(count); }
    static void construct(void* vector) { ::new (vector) T(); }
    static void destroy(void* vector) { static_cast<T*>(vector)->~T(); }
    static void relocate(void* to, void* from) {
        ::new (to) T(std::move(*static_cast<T*>(from)));
        destroy(from);
    }
    static constexpr VectorOps ops{size, data, resize};
    // A vector claims to be copyable even when its elements are not, so it is copied by its shape.
    static constexpr ValueOps value_ops{construct, nullptr, relocate, destroy};
};

template <class T> struct CodecAccess {
    static void read(const void* value, void (*visit)(void*, const void*), void* context) {
        const auto& stand_in = Codec<T>::encode(*static_cast<const T*>(value));
        visit(context, &stand_in);
    }
    static bool edit(void* value, void (*visit)(void*, void*), void* context) {
        StandIn<T> stand_in = Codec<T>::encode(*static_cast<const T*>(value));
        visit(context, &stand_in);
        return Codec<T>::decode(std::move(stand_in), *static_cast<T*>(value));
    }
    static constexpr CodecOps ops{read, edit};
};

/// The number of T's described members; 0 if it has no WEFT_FIELDS.
template <class T>
inline constexpr std::size_t field_count = [] {
    if constexpr (has_fields<std::remove_cv_t<T>>)
        return description_of<std::remove_cv_t<T>>.kept;
    else
        return std::size_t{0};
}();

/// Whether one array for each field holds all of a T: it has fields, and skips no member.
template <class T>
inline constexpr bool splits_into_fields = [] {
    if constexpr (field_count<T> != 0)
        return !description_of<std::remove_cv_t<T>>.skips;
    else
        return false;
}();

// Shapes can point at each other in a loop. So each is declared before it is defined, and their
// addresses are taken in initialisers, never in a function whose body the loop would come back to.
template <class T, ShapeKind Kind = std::is_const_v<T> ? ShapeKind::opaque : kind_of<T>(),
          bool Leaf = (Kind <= ShapeKind::opaque)>
struct PartShape {
    static_assert(std::is_default_constructible_v<T> || std::is_trivially_copyable_v<T>,
                  "A described member needs a default constructor, so that it can be loaded.");
    static const Shape value;
};
template <class T, ShapeKind Kind> struct PartShape<T, Kind, true> {
    static_assert(Kind != ShapeKind::opaque,
                  "weft: a Codec's encode() must return a type that can be a field: a number, "
                  "bool, enum, Entity, std::string, array or standard container, or one with "
                  "WEFT_FIELDS or a weft::Codec of its own.");
    static constexpr const Shape& value =
        leaf_shapes[Kind == ShapeKind::opaque ? 0 : static_cast<std::size_t>(Kind)];
};
template <NamedEnum T, ShapeKind Kind>
    requires(Kind != ShapeKind::opaque)
struct PartShape<T, Kind, true> {
    static constexpr Shape value{.kind = Kind,
                                 .name = enumerators_of<T>.name,
                                 .size = sizeof(T),
                                 .alignment = alignof(T),
                                 .enumerators = enumerators_of<T>.items,
                                 .enumerator_count = enumerators_of<T>.count};
};

/// What a variant calls an alternative of this type.
template <class T> constexpr std::string_view alternative_name() {
    if constexpr (NamedEnum<T>) {
        return enumerators_of<T>.name;
    } else if constexpr (requires { Codec<T>::name; }) {
        return Codec<T>::name;
    } else if constexpr (has_codec<T>) {
        return alternative_name<StandIn<T>>();
    } else if constexpr (KnownContainer<T>) {
        constexpr ContainerKind kind = ContainerOf<T>::kind;
        return kind == ContainerKind::record && !is_tuple<T> ? "monostate" : container_name(kind);
    } else if constexpr (kind_of<T>() == ShapeKind::record) {
        return description_of<T>.name;
    } else {
        return kind_name(kind_of<T>());
    }
}

template <class T> constexpr Shape outline_of(std::string_view name) {
    return {kind_of<T>(),        name,
            sizeof(T),           alignof(T),
            holds_entities<T>(), std::is_trivially_copyable_v<T>};
}

WEFT_DETAIL_QUIET_BEGIN
template <class T> constexpr std::size_t offset_of_second() {
    if constexpr (requires { typename T::second_type; })
        return offsetof(T, second);
    else
        return 0;
}
WEFT_DETAIL_QUIET_END

template <class T> constexpr bool keys_hold_entities() {
    if constexpr (requires { typename T::key_type; })
        return holds_entities<typename T::key_type>();
    else
        return false;
}

template <class T, class Parts = typename ContainerOf<T>::Parts> struct ContainerShapes;
template <class T, class... Ts> struct ContainerShapes<T, PartTypes<Ts...>> {
    static_assert((std::is_default_constructible_v<Ts> && ...),
                  "What a described container holds needs a default constructor, so that it can "
                  "be loaded.");
    static const ContainerData<sizeof...(Ts)> value;
};
template <class T, class... Ts>
constinit const ContainerData<sizeof...(Ts)> ContainerShapes<T, PartTypes<Ts...>>::value =
    make_container_data<sizeof...(Ts)>(
        &value, make_container_ops<T, sizeof...(Ts), keys_hold_entities<T>()>(value.parts),
        {{outline_of<Ts>(alternative_name<Ts>()), &PartShape<Ts>::value}..., {{}, nullptr}},
        offset_of_second<T>());

template <KnownContainer T, ShapeKind Kind> struct PartShape<T, Kind, false> {
    static void read(const void* container, void (*visit)(void*, const void*), void* context) {
        read_container(value, container, visit, context);
    }
    static bool edit(void* container, void (*visit)(void*, void*), void* context) {
        return edit_container(value, container, visit, context);
    }
    static constexpr CodecOps codec{read, edit};
    static const Shape value;
};

template <class T, std::size_t N>
constexpr Shape make_container_shape(const ContainerData<N>* data, const CodecOps* codec) {
    constexpr ContainerKind kind = ContainerOf<T>::kind;
    Shape shape = outline_of<T>({});
    shape.ops = &value_ops<T>;
    if constexpr (kind == ContainerKind::record) {
        shape.name = N == 0 ? "monostate" : pair_name;
        shape.fields = data->parts;
        shape.field_count = N;
    } else {
        const bool as_record = kind == ContainerKind::tuple || kind == ContainerKind::variant;
        shape.element = as_record ? &data->record : data->lists;
        shape.codec = codec;
        shape.container = &data->ops;
    }
    return shape;
}
template <KnownContainer T, ShapeKind Kind>
constinit const Shape PartShape<T, Kind, false>::value =
    make_container_shape<T>(&ContainerShapes<T>::value, &codec);

/// The types inside a T. `int` stands in where there is nothing to describe.
template <class T, ShapeKind Kind = kind_of<T>()> struct Inside {
    using Element = typename Sequence<T>::Element;
    using Members = const Description<>;
};
template <class T> struct Inside<T, ShapeKind::codec> {
    using Element = StandIn<T>;
    using Members = const Description<>;
};
template <class T> struct Inside<T, ShapeKind::record> {
    using Element = int;
    using Members = decltype(description_of<T>);
};
/// A member that cannot be a field is reported by weft_check_fields(), which knows its name.
template <class M> constexpr bool has_shape() {
    if constexpr (M::kept)
        return can_be_field<typename M::Type>();
    else
        return false;
}
template <class M>
using MemberShape = PartShape<std::conditional_t<has_shape<M>(), typename M::Type, int>>;

template <class T> struct FieldList {
    ShapeField items[field_count<T> + 1];
};

template <class T, class... Shapes> constexpr FieldList<T> make_fields(Shapes... shapes) {
    FieldList<T> list{};
    if constexpr (sizeof...(Shapes) != 0) {
        const Shape* const parts[] = {shapes...};
        ShapeField* next = list.items;
        for (std::size_t i = 0; i < sizeof...(Shapes); ++i) {
            const MemberPlace& place = description_of<T>.places[i];
            if (!place.name.empty()) *next++ = {place.name, place.offset, parts[i]};
        }
    }
    return list;
}

template <class T, class Members = typename Inside<T>::Members> struct PartFields;
template <class T, class... Ms> struct PartFields<T, const Description<Ms...>> {
    static const FieldList<T> value;
};
template <class T, class... Ms>
constinit const FieldList<T> PartFields<T, const Description<Ms...>>::value =
    make_fields<T>(&MemberShape<Ms>::value...);

template <class T> constexpr Shape make_shape(const ShapeField* fields, const Shape* element) {
    constexpr ShapeKind kind = kind_of<T>();
    Shape shape = outline_of<T>({});
    shape.fields = fields;
    shape.field_count = field_count<T>;
    shape.element = kind == ShapeKind::record ? nullptr : element;
    if constexpr (kind == ShapeKind::record) {
        static_assert(
            std::is_void_v<decltype(weft_check_fields(FieldsOf<T>{}, static_cast<T*>(nullptr)))>);
        shape.name = description_of<T>.name;
        shape.ops = &value_ops<T>;
    } else if constexpr (kind == ShapeKind::codec) {
        static_assert(!has_fields<T>, "Give a type WEFT_FIELDS or a weft::Codec, not both.");
        if constexpr (is_described<T>) shape.name = Codec<T>::name;
        shape.ops = &value_ops<T>;
        shape.codec = &CodecAccess<T>::ops;
    } else if constexpr (kind == ShapeKind::vector) {
        shape.ops = &VectorAccess<T>::value_ops;
        shape.vector = &VectorAccess<T>::ops;
    } else {
        shape.count = Sequence<T>::count;
    }
    return shape;
}
template <class T, ShapeKind Kind, bool Leaf>
constinit const Shape PartShape<T, Kind, Leaf>::value =
    make_shape<T>(PartFields<T>::value.items, &PartShape<typename Inside<T>::Element>::value);

// Unlike a part's shape, a component's can be read in a constant expression.
template <class T, class Members = typename Inside<T>::Members> struct RootShape;
template <class T, class... Ms> struct RootShape<T, const Description<Ms...>> {
    static constexpr FieldList<T> fields = make_fields<T>(&MemberShape<Ms>::value...);
    static constexpr Shape value =
        make_shape<T>(fields.items, &PartShape<typename Inside<T>::Element>::value);
};

/// Null for a type that is not described.
template <class T> constexpr const Shape* shape_of() {
    if constexpr (NamedEnum<std::remove_cv_t<T>>)
        return &PartShape<std::remove_cv_t<T>>::value;
    else if constexpr (is_described<T>)
        return &RootShape<std::remove_cv_t<T>>::value;
    else
        return nullptr;
}

}  // namespace detail
}  // namespace weft
