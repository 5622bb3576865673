#pragma once

// Recognises the standard containers without including their headers, and reaches into them.

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/copyable.hpp>
#include <weft/detail/reflect/shape.hpp>
#include <weft/detail/reflect/type_name.hpp>

namespace weft::detail {

template <class... Ts> struct PartTypes {};

template <class T> constexpr std::string_view standard_name() {
    std::string_view name = name_in_signature(signature<T>());
    // MSVC begins with `class` or `struct`.
    if (name.starts_with("class ") || name.starts_with("struct "))
        name.remove_prefix(name.find(' ') + 1);
    return name.starts_with("std::") ? name : std::string_view{};
}

/// A class of the user's that derives from a container may hold more than the container does.
template <class T>
concept Standard = !standard_name<T>().empty();

template <class T>
concept UniqueKeys = Standard<T> && requires { typename T::insert_return_type; };

template <ContainerKind Kind, class... Ts> struct ContainerOfKind {
    static constexpr ContainerKind kind = Kind;
    using Parts = PartTypes<Ts...>;
};

template <class T> struct ContainerOf : ContainerOfKind<ContainerKind::other> {};
template <class T>
    requires(std::is_empty_v<T> && standard_name<T>().ends_with("::monostate"))
struct ContainerOf<T> : ContainerOfKind<ContainerKind::record> {};
template <class A, class B>
struct ContainerOf<std::pair<A, B>> : ContainerOfKind<ContainerKind::record, A, B> {};
template <class... Ts>
struct ContainerOf<std::tuple<Ts...>> : ContainerOfKind<ContainerKind::tuple, Ts...> {};
template <template <class...> class List, class... Ts>
    requires Standard<List<Ts...>> && Variant<List<Ts...>>
struct ContainerOf<List<Ts...>> : ContainerOfKind<ContainerKind::variant, Ts...> {};
template <class T>
    requires Standard<T> && requires(T value) {
        typename T::value_type;
        value.has_value();
        value.reset();
    }
struct ContainerOf<T> : ContainerOfKind<ContainerKind::optional, typename T::value_type> {};
template <UniqueKeys T>
struct ContainerOf<T> : ContainerOfKind<ContainerKind::set, typename T::key_type> {};
template <UniqueKeys T>
    requires requires { typename T::mapped_type; }
struct ContainerOf<T>
    : ContainerOfKind<ContainerKind::map, typename T::key_type, typename T::mapped_type> {};

// `get` is found by its argument, since <variant> may be included after this file.
template <class T, class Indexes> struct ChoiceAccess;
template <class T, std::size_t... I> struct ChoiceAccess<T, std::index_sequence<I...>> {
    static bool holds([[maybe_unused]] const T& value, [[maybe_unused]] std::size_t part) {
        if constexpr (is_tuple<T>)
            return true;
        else
            return (value.index)() == part;
    }
    template <std::size_t Part> static void* select_one(T& value) {
        if constexpr (!is_tuple<T>) {
            if (!holds(value, Part)) value.template emplace<Part>();
        }
        return &get<Part>(value);
    }
    static void each(const void* container, [[maybe_unused]] ItemVisit visit,
                     [[maybe_unused]] void* context) {
        [[maybe_unused]] const T& value = *static_cast<const T*>(container);
        ((holds(value, I) ? visit(context, {I, &get<I>(value), nullptr}) : void()), ...);
    }
    static void* select([[maybe_unused]] void* container, [[maybe_unused]] std::size_t part) {
        void* found = nullptr;
        ((found = part == I ? select_one<I>(*static_cast<T*>(container)) : found), ...);
        return found;
    }
};

template <class T> struct OptionalAccess {
    static void each(const void* container, ItemVisit visit, void* context) {
        const T& value = *static_cast<const T*>(container);
        if (value.has_value()) visit(context, {0, &*value, nullptr});
    }
    static void* select(void* container, std::size_t /*part*/) {
        T& value = *static_cast<T*>(container);
        return value.has_value() ? &*value : &value.emplace();
    }
    static void clear(void* container) { static_cast<T*>(container)->reset(); }
};

template <class T> struct KeyedAccess {
    using Key = typename T::key_type;
    static constexpr bool is_map = ContainerOf<T>::kind == ContainerKind::map;

    static void each(const void* container, ItemVisit visit, void* context) {
        for (const auto& item : *static_cast<const T*>(container)) {
            if constexpr (is_map)
                visit(context, {0, &item.first, &item.second});
            else
                visit(context, {0, &item, nullptr});
        }
    }
    static void clear(void* container) { static_cast<T*>(container)->clear(); }
    static bool insert(void* container, void* key, [[maybe_unused]] void* mapped) {
        T& items = *static_cast<T*>(container);
        const std::size_t before = items.size();
        if constexpr (is_map) {
            items.emplace_hint(items.end(), std::move(*static_cast<Key*>(key)),
                               std::move(*static_cast<typename T::mapped_type*>(mapped)));
        } else {
            items.emplace_hint(items.end(), std::move(*static_cast<Key*>(key)));
        }
        return items.size() != before;
    }
    static void rekey(void* container, const KeyChange* changes, std::size_t count) {
        T& items = *static_cast<T*>(container);
        std::vector<typename T::node_type> nodes(count);
        for (std::size_t i = 0; i < count; ++i)
            nodes[i] = items.extract(*static_cast<const Key*>(changes[i].from));
        for (std::size_t i = 0; i < count; ++i) {
            // A key with a NaN in it is never found.
            if (nodes[i].empty()) continue;
            if constexpr (is_map)
                nodes[i].key() = std::move(*static_cast<Key*>(changes[i].to));
            else
                nodes[i].value() = std::move(*static_cast<Key*>(changes[i].to));
            items.insert(std::move(nodes[i]));
        }
    }
};

template <class T, std::size_t Parts, bool EntityKeys>
constexpr ContainerOps make_container_ops(const ShapeField* parts) {
    constexpr ContainerKind kind = ContainerOf<T>::kind;
    ContainerOps ops{kind, false, parts, Parts};
    if constexpr (kind == ContainerKind::optional) {
        ops.each = OptionalAccess<T>::each;
        ops.select = OptionalAccess<T>::select;
        ops.clear = OptionalAccess<T>::clear;
    } else if constexpr (kind == ContainerKind::set || kind == ContainerKind::map) {
        ops.hashed = requires { typename T::hasher; };
        ops.each = KeyedAccess<T>::each;
        ops.clear = KeyedAccess<T>::clear;
        ops.insert = KeyedAccess<T>::insert;
        if constexpr (EntityKeys) ops.rekey = KeyedAccess<T>::rekey;
    } else if constexpr (kind != ContainerKind::record) {
        ops.each = ChoiceAccess<T, std::make_index_sequence<Parts>>::each;
        ops.select = ChoiceAccess<T, std::make_index_sequence<Parts>>::select;
    }
    return ops;
}

/// What a container's shape needs to know of a type inside it.
struct PartFacts {
    Shape outline;
    const Shape* shape;
};

/// All that a container's shape points at. The stand-in of an optional or a set is a list of its
/// elements, and that of a map a list of records. A tuple's is a record, and a variant's a record
/// with a list for each alternative, of which one has an element.
template <std::size_t N> struct ContainerData {
    ContainerOps ops;
    ShapeField parts[N + 1];
    ShapeField choices[N + 1];
    Shape lists[N + 1];
    Shape record;
    char positions[N + 1][4];
};

constexpr Shape stand_in_list(const Shape* element, bool has_entities) {
    Shape list = leaf_shape<StandInList>(ShapeKind::vector, &stand_in_list_values);
    list.has_entities = has_entities;
    list.trivial = false;
    list.element = element;
    list.vector = &stand_in_list_ops;
    return list;
}

/// Returns the field's offset.
constexpr std::size_t append_field(Shape& record, const Shape& field) {
    const std::size_t offset = (record.size + field.alignment - 1) & ~(field.alignment - 1);
    record.size = offset + field.size;
    if (field.alignment > record.alignment) record.alignment = field.alignment;
    record.has_entities = record.has_entities || field.has_entities;
    record.trivial = record.trivial && field.trivial;
    ++record.field_count;
    return offset;
}

/// `self` is where the result will lie. `second` is the offset of a pair's second member.
template <std::size_t N>
constexpr ContainerData<N> make_container_data(const ContainerData<N>* self, ContainerOps ops,
                                               const PartFacts (&facts)[N + 1],
                                               std::size_t second) {
    static_assert(N <= 1000, "weft: a tuple or a variant can have up to 1,000 types.");
    ContainerData<N> data{ops, {}, {}, {}, {}, {}};
    const bool variant = ops.kind == ContainerKind::variant;
    const bool paired = ops.kind == ContainerKind::map || ops.kind == ContainerKind::record;
    for (std::size_t i = 0; i != N; ++i) {
        std::string_view name = paired ? (i == 0 ? "first" : "second") : "";
        if (variant) name = facts[i].outline.name;
        for (std::size_t before = 0; before < i; ++before) {
            if (variant && facts[before].outline.name == facts[i].outline.name) name = {};
        }
        if (name.empty()) {
            name = {self->positions[i], i < 10 ? 1U : i < 100 ? 2U : 3U};
            for (std::size_t at = name.size(), rest = i; at-- > 0; rest /= 10)
                data.positions[i][at] = static_cast<char>('0' + rest % 10);
        }
        data.lists[i] = stand_in_list(facts[i].shape, facts[i].outline.has_entities);
        const std::size_t offset =
            append_field(data.record, variant ? data.lists[i] : facts[i].outline);
        data.parts[i] = {name, ops.kind == ContainerKind::record ? i * second : offset,
                         facts[i].shape};
        data.choices[i] = {name, offset, &self->lists[i]};
    }
    Shape& record = data.record;
    record.name = variant ? "std::variant" : paired ? pair_name : tuple_name;
    record.size = N == 0 ? 1 : (record.size + record.alignment - 1) & ~(record.alignment - 1);
    record.fields = variant ? self->choices : self->parts;
    if (paired) data.lists[0] = stand_in_list(&self->record, record.has_entities);
    return data;
}

}  // namespace weft::detail
