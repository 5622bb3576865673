#include "io/value/schema.hpp"

namespace weft::detail::io {
namespace {

/// The kinds of shape that files have after ShapeKind::record, from version 2.
enum class LaterKind : std::uint8_t { optional = 17, variant, enumeration };

void write_enumerators(ByteWriter& entry, const Shape& shape) {
    entry.fixed(LaterKind::enumeration);
    entry.text(shape.name);
    entry.fixed(shape.kind);
    entry.count(shape.enumerator_count);
    for (const ShapeEnumerator& item : enumerators_in(shape)) {
        entry.text(item.name);
        char number[8] = {};
        store_integer(shape.kind, number, integer_from_bits(shape.kind, item.bits));
        copy_number(entry.extend(shape.size), number, shape.size);
    }
}

void read_enumerators(ByteReader& in, Reading& reading, SavedShape& shape) {
    shape.name = in.text();
    shape.kind = in.fixed<ShapeKind>();
    if (!is_number(shape.kind) || is_real(shape.kind)) malformed("an enum is not an integer");
    const std::size_t size = leaf_shapes[static_cast<std::size_t>(shape.kind)].size;
    shape.count = size;
    const std::size_t count = in.count();
    reading.charge(count, sizeof(ShapeEnumerator));
    shape.enumerators.resize(count);
    for (ShapeEnumerator& item : shape.enumerators) {
        item.name = in.text();
        char number[8] = {};
        copy_number(number, in.raw(size).data(), size);
        item.bits = load_integer(shape.kind, number).bits;
    }
    // The names lie in the file in the order listed.
    std::ranges::sort(shape.enumerators, {}, [](const ShapeEnumerator& item) {
        return std::pair{item.bits, item.name.data()};
    });
}

void encode_container(ByteWriter& out, const Shape& shape, const void* value,
                      const EntityMapper& map, int depth) {
    check_depth(depth);
    const ContainerKind kind = container_kind(shape);
    if (kind == ContainerKind::variant) {
        out.count(held_alternative(shape, value).part);
    } else if (kind != ContainerKind::tuple || shape.container->part_count == 0) {
        out.count(item_count(shape, value));
    }
    for_each_item(shape, value, [&](const ContainerItem& item) {
        // A map's entry counts as a record.
        const int inner = item.mapped != nullptr ? depth + 1 : depth;
        check_depth(inner);
        encode(out, part_shape(shape, item.part), item.value, map, inner);
        if (item.mapped != nullptr) encode(out, part_shape(shape, 1), item.mapped, map, inner);
    });
}

}  // namespace

void SchemaWriter::write_fields(ByteWriter& entry, const ShapeField* fields, std::size_t count) {
    entry.count(count);
    for (const ShapeField& field : std::span{fields, count}) {
        entry.text(field.name);
        entry.count(add(*field.shape));
    }
}

std::uint32_t SchemaWriter::add(const Shape& shape) {
    const ContainerKind container = container_kind(shape);
    if (container != ContainerKind::other || is_named_enum(shape)) version_ = 2;
    if (shape.kind == ShapeKind::codec && container != ContainerKind::optional &&
        container != ContainerKind::variant) {
        return add(*shape.element);
    }
    if (shape.kind < ShapeKind::opaque && !is_named_enum(shape))
        return static_cast<std::uint32_t>(shape.kind);
    const std::size_t place = entries_.size();
    const auto number = static_cast<std::uint32_t>(first_listed_shape + place);
    if (const auto [known, added] = numbers_.try_emplace(&shape, number); !added)
        return known->second;
    entries_.emplace_back();

    ByteWriter entry;
    if (is_named_enum(shape)) {
        write_enumerators(entry, shape);
    } else if (container == ContainerKind::optional) {
        entry.fixed(LaterKind::optional);
        entry.count(add(part_shape(shape, 0)));
    } else if (container == ContainerKind::variant) {
        entry.fixed(LaterKind::variant);
        write_fields(entry, shape.container->parts, shape.container->part_count);
    } else {
        entry.fixed(shape.kind);
    }
    if (shape.kind == ShapeKind::opaque) entry.count(shape.size);
    if (is_list(shape.kind)) entry.count(add(*shape.element));
    if (shape.kind == ShapeKind::array) entry.count(shape.count);
    if (shape.kind == ShapeKind::record) {
        entry.text(shape.name);
        write_fields(entry, shape.fields, shape.field_count);
    }
    entries_[place] = std::move(entry);
    return number;
}

void SchemaWriter::write(ByteWriter& out) const {
    out.count(entries_.size());
    for (const ByteWriter& entry : entries_) out.raw(entry.bytes());
}

Schema::Schema(ByteReader& in, Reading& reading) {
    const std::size_t listed = in.count();
    reading.charge(listed, sizeof(SavedShape));
    shapes_.resize(first_listed_shape + listed);
    for (std::size_t i = 0; i < first_listed_shape; ++i) {
        shapes_[i].kind = leaf_shapes[i].kind;
        shapes_[i].count = leaf_shapes[i].size;
    }
    for (SavedShape& shape : std::span{shapes_}.subspan(first_listed_shape))
        read_entry(in, reading, shape);
}

void Schema::read_entry(ByteReader& in, Reading& reading, SavedShape& shape) const {
    shape.kind = in.fixed<ShapeKind>();
    const auto later = static_cast<LaterKind>(shape.kind);
    if (later == LaterKind::enumeration) return read_enumerators(in, reading, shape);
    if (later == LaterKind::optional) {
        shape.kind = ShapeKind::vector;
        shape.container = ContainerKind::optional;
    } else if (later == LaterKind::variant) {
        shape.kind = ShapeKind::record;
        shape.container = ContainerKind::variant;
    } else if (shape.kind < ShapeKind::opaque || shape.kind > ShapeKind::record) {
        malformed("a shape is of no known kind");
    }
    if (is_list(shape.kind)) shape.element = &read_shape(in);
    if (shape.kind == ShapeKind::opaque || shape.kind == ShapeKind::array)
        shape.count = in.number();
    if (shape.kind == ShapeKind::opaque && shape.count == 0) malformed("a field has no size");
    if (shape.kind != ShapeKind::record) return;

    if (shape.is_record()) shape.name = in.text();
    const std::size_t fields = in.count();
    reading.charge(fields, sizeof(SavedShape::Field));
    shape.fields.reserve(fields);
    for (std::size_t i = 0; i < fields; ++i) {
        const std::string_view name = in.text();
        shape.fields.push_back({name, &read_shape(in)});
    }
}

std::string_view kind_name(const SavedShape& shape) {
    return shape.container != ContainerKind::other ? container_name(shape.container)
                                                   : kind_name(shape.kind);
}

std::size_t read_length(ByteReader& in, const SavedShape& list) {
    if (list.container == ContainerKind::optional) return in.below(2);
    if (list.kind == ShapeKind::vector) return in.count();
    if (list.count == 0) in.below(1);
    if (list.count > in.rest().size()) malformed("a list is longer than the data");
    return static_cast<std::size_t>(list.count);
}

void encode(ByteWriter& out, const Shape& shape, const void* value, const EntityMapper& map,
            int depth) {
    switch (shape.kind) {
        case ShapeKind::entity: return out.entity(map(load_as<Entity>(value)));
        case ShapeKind::string: return out.text(*static_cast<const std::string*>(value));
        case ShapeKind::opaque: return out.raw({static_cast<const std::byte*>(value), shape.size});
        case ShapeKind::codec:
            if (shape.container != nullptr)
                return encode_container(out, shape, value, map, depth + 1);
            return read_stand_in(shape, value, [&](const void* stand_in) {
                encode(out, *shape.element, stand_in, map, depth);
            });
        case ShapeKind::array:
        case ShapeKind::vector:
        case ShapeKind::record:
            check_depth(depth + 1);
            if (shape.kind == ShapeKind::vector || shape.count + shape.field_count == 0)
                out.count(shape.vector != nullptr ? shape.vector->size(value) : 0);
            return for_each_part(shape, value, [&](const Shape& part, const void* inner) {
                encode(out, part, inner, map, depth + 1);
            });
        default: copy_number(out.extend(shape.size), value, shape.size);
    }
}

void skip(ByteReader& in, const SavedShape& shape, int depth) {
    if (shape.kind == ShapeKind::entity) {
        in.entity();
    } else if (shape.kind == ShapeKind::string) {
        in.text();
    } else if (shape.container == ContainerKind::variant) {
        check_depth(++depth);
        skip(in, *shape.fields[in.below(shape.fields.size())].shape, depth);
    } else if (shape.kind == ShapeKind::record) {
        check_depth(++depth);
        if (shape.fields.empty()) in.below(1);
        for (const SavedShape::Field& field : shape.fields) skip(in, *field.shape, depth);
    } else if (is_list(shape.kind)) {
        check_depth(++depth);
        for (std::size_t rest = read_length(in, shape); rest != 0; --rest)
            skip(in, *shape.element, depth);
    } else {
        in.raw(shape.count);
    }
}

}  // namespace weft::detail::io
