#pragma once

// Walks the standard containers in place, without the copy that a stand-in takes.

#include <compare>
#include <vector>

#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {

/// `other` for what has no ContainerOps.
inline ContainerKind container_kind(const Shape& shape) {
    return shape.container != nullptr ? shape.container->kind : ContainerKind::other;
}
inline bool has_keys(const Shape& shape) {
    const ContainerKind kind = container_kind(shape);
    return kind == ContainerKind::set || kind == ContainerKind::map;
}
inline const Shape& part_shape(const Shape& container, std::size_t part) {
    return *container.container->parts[part].shape;
}
/// What a set or a map is a list of: its key, or a record of a key and a value.
inline const Shape& entry_shape(const Shape& container) { return *container.element->element; }

/// Orders two values by what is described of them, and so the same on every platform. Floats are
/// equal if their bits are.
std::strong_ordering order_values(const Shape& shape, const void* a, const void* b);

/// Calls `visit(const ContainerItem&)` for each item, in the container's own order.
template <class Visit>
void for_each_item_as_held(const Shape& shape, const void* value, Visit visit) {
    shape.container->each(
        value, [](void* self, const ContainerItem& item) { (*static_cast<Visit*>(self))(item); },
        &visit);
}

/// The items in an order that depends only on their values: a hash table's are sorted.
std::vector<ContainerItem> items_of(const Shape& shape, const void* value);

/// Calls `visit(const ContainerItem&)` in the order of items_of().
template <class Visit> void for_each_item(const Shape& shape, const void* value, Visit visit) {
    if (!shape.container->hashed) return for_each_item_as_held(shape, value, visit);
    for (const ContainerItem& item : items_of(shape, value)) visit(item);
}

std::size_t item_count(const Shape& shape, const void* value);
/// What an optional or a variant holds. Its `value` is null if there is nothing.
ContainerItem only_item(const Shape& shape, const void* value);
/// A variant's alternative of this name, or `part_count`.
std::size_t find_alternative(const Shape& variant, std::string_view name);

/// Moves a value of entry_shape() into a set or a map. False if its key is there already.
bool insert_entry(const Shape& shape, void* container, void* entry);

/// What assign_value() and map_entities() do for a container.
void assign_container(const Shape& shape, void* to, const void* from);
void map_container_entities(const Shape& shape, void* value, Entity (*map)(void* context, Entity),
                            void* context);

}  // namespace weft::detail
