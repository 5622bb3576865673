// The order of values, by which hash tables are written.

#include <algorithm>

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail {
namespace {

using Ordering = std::strong_ordering;

/// A float's bits, changed so that they rise as the number does.
template <class Bits> Bits rising_bits(const void* value) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    const auto bits = load_as<Bits>(value);
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

/// Shorter lists come first. `order(i)` compares the elements at a position.
template <class Order> Ordering order_lists(std::size_t a, std::size_t b, Order order) {
    Ordering found = a <=> b;
    for (std::size_t i = 0; std::is_eq(found) && i < a; ++i) found = order(i);
    return found;
}

Ordering order_items(const Shape& shape, const ContainerItem& a, const ContainerItem& b) {
    if (a.part != b.part) return a.part <=> b.part;
    const Ordering found = order_values(part_shape(shape, a.part), a.value, b.value);
    if (std::is_neq(found) || a.mapped == nullptr) return found;
    return order_values(part_shape(shape, 1), a.mapped, b.mapped);
}

Ordering order_behind_codec(const Shape& shape, const void* a, const void* b) {
    if (shape.container != nullptr) {
        const std::vector<ContainerItem> left = items_of(shape, a);
        const std::vector<ContainerItem> right = items_of(shape, b);
        return order_lists(left.size(), right.size(),
                           [&](std::size_t i) { return order_items(shape, left[i], right[i]); });
    }
    Ordering found = Ordering::equal;
    read_stand_in(shape, a, [&](const void* left) {
        read_stand_in(shape, b, [&](const void* right) {
            found = order_values(*shape.element, left, right);
        });
    });
    return found;
}

}  // namespace

std::strong_ordering order_values(const Shape& shape, const void* a, const void* b) {
    switch (shape.kind) {
        case ShapeKind::f32: return rising_bits<std::uint32_t>(a) <=> rising_bits<std::uint32_t>(b);
        case ShapeKind::f64: return rising_bits<std::uint64_t>(a) <=> rising_bits<std::uint64_t>(b);
        case ShapeKind::entity: return load_as<Entity>(a) <=> load_as<Entity>(b);
        case ShapeKind::string: {
            const std::string& text = *static_cast<const std::string*>(a);
            return text.compare(*static_cast<const std::string*>(b)) <=> 0;
        }
        case ShapeKind::opaque: return std::memcmp(a, b, shape.size) <=> 0;
        case ShapeKind::array:
        case ShapeKind::vector: {
            const Elements left{shape, a};
            const Elements right{shape, b};
            return order_lists(left.size(), right.size(), [&](std::size_t i) {
                return order_values(*shape.element, left[i], right[i]);
            });
        }
        case ShapeKind::record:
            return order_lists(shape.field_count, shape.field_count, [&](std::size_t i) {
                const ShapeField& field = shape.fields[i];
                return order_values(*field.shape, byte_offset(a, field.offset),
                                    byte_offset(b, field.offset));
            });
        case ShapeKind::codec: return order_behind_codec(shape, a, b);
        default: {
            const Integer left = load_integer(shape.kind, a);
            const Integer right = load_integer(shape.kind, b);
            if (left.negative != right.negative) return right.negative <=> left.negative;
            return left.bits <=> right.bits;
        }
    }
}

std::vector<ContainerItem> items_of(const Shape& shape, const void* value) {
    std::vector<ContainerItem> items;
    for_each_item_as_held(shape, value, [&](const ContainerItem& item) { items.push_back(item); });
    if (shape.container->hashed) {
        std::sort(items.begin(), items.end(), [&](const ContainerItem& a, const ContainerItem& b) {
            return std::is_lt(order_items(shape, a, b));
        });
    }
    return items;
}

}  // namespace weft::detail
