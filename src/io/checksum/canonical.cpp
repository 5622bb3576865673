#include "io/checksum/canonical.hpp"

#include <xxhash.h>

namespace weft::detail::io {

std::uint64_t CanonicalBytes::take_hash(std::size_t start) {
    const std::uint64_t hash = XXH3_64bits(bytes.bytes().data() + start, bytes.size() - start);
    bytes.truncate(start);
    return hash;
}

void CanonicalBytes::put_entity(Entity entity) {
    if (is_component_id(entity) && entity != any) {
        bytes.byte(1);
        bytes.text(contents_.name_of(entity));
    } else {
        bytes.byte(0);
        bytes.fixed(entity.bits());
    }
}

void CanonicalBytes::put_value(const Shape& shape, const void* value, int depth) {
    if (is_real(shape.kind)) {
        bytes.fixed(canonical_bits(shape.kind, value));
    } else if (is_named_enum(shape) && enums_ == Enums::by_name) {
        put_enum(shape, value);
    } else if (shape.kind <= ShapeKind::boolean) {
        // Widened, because the width of `long` or of size_t depends on the platform.
        bytes.fixed(load_integer(shape.kind, value).bits);
    } else if (shape.kind == ShapeKind::entity) {
        put_entity(contents_.nameable(load_as<Entity>(value)));
    } else if (shape.kind == ShapeKind::string) {
        bytes.text(*static_cast<const std::string*>(value));
    } else if (shape.kind == ShapeKind::opaque) {
        bytes.raw({static_cast<const std::byte*>(value), shape.size});
    } else if (shape.container != nullptr) {
        put_container(shape, value, depth + 1);
    } else if (shape.kind == ShapeKind::codec) {
        read_stand_in(shape, value,
                      [&](const void* inner) { put_value(*shape.element, inner, depth); });
    } else {
        check_depth(depth + 1);
        if (is_list(shape.kind)) bytes.count(Elements{shape, value}.size());
        for_each_part(shape, value, [&](const Shape& part, const void* inner) {
            put_value(part, inner, depth + 1);
        });
    }
}

void CanonicalBytes::put_enum(const Shape& shape, const void* value) {
    std::uint64_t sum = 0;
    const bool named = for_each_enum_name(
        shape, value, [&](std::string_view name) { sum += XXH3_64bits(name.data(), name.size()); });
    bytes.byte(named ? 1 : 0);
    bytes.fixed(named ? sum : load_integer(shape.kind, value).bits);
}

// The entries of a set or a map are hashed apart and added, so their order does not matter.
void CanonicalBytes::put_container(const Shape& shape, const void* value, int depth) {
    check_depth(depth);
    const ContainerKind kind = container_kind(shape);
    if (kind == ContainerKind::optional) bytes.count(item_count(shape, value));
    const bool keyed = has_keys(shape);
    std::uint64_t count = 0;
    std::uint64_t sum = 0;
    for_each_item_as_held(shape, value, [&](const ContainerItem& item) {
        const std::size_t start = bytes.size();
        if (kind == ContainerKind::variant) bytes.text(shape.container->parts[item.part].name);
        put_value(part_shape(shape, item.part), item.value, depth);
        if (item.mapped != nullptr) put_value(part_shape(shape, 1), item.mapped, depth);
        if (keyed) sum += take_hash(start);
        ++count;
    });
    if (!keyed) return;
    bytes.count(count);
    bytes.fixed(sum);
}

}  // namespace weft::detail::io
