#include "io/value/schema.hpp"

namespace weft::detail::io {

std::uint32_t SchemaWriter::add(const Shape& outer) {
    const Shape& shape = behind_codecs(outer);
    if (shape.kind < ShapeKind::opaque) return static_cast<std::uint32_t>(shape.kind);
    const std::size_t place = entries_.size();
    const auto number = static_cast<std::uint32_t>(first_listed_shape + place);
    if (const auto [known, added] = numbers_.try_emplace(&shape, number); !added)
        return known->second;
    entries_.emplace_back();

    ByteWriter entry;
    entry.fixed(shape.kind);
    if (shape.kind == ShapeKind::opaque) entry.count(shape.size);
    if (is_list(shape.kind)) entry.count(add(*shape.element));
    if (shape.kind == ShapeKind::array) entry.count(shape.count);
    if (shape.kind == ShapeKind::record) {
        entry.text(shape.name);
        entry.count(shape.field_count);
        for (std::size_t i = 0; i < shape.field_count; ++i) {
            entry.text(shape.fields[i].name);
            entry.count(add(*shape.fields[i].shape));
        }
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
    for (SavedShape& shape : std::span{shapes_}.subspan(first_listed_shape)) {
        shape.kind = in.fixed<ShapeKind>();
        if (shape.kind < ShapeKind::opaque || shape.kind > ShapeKind::record) {
            malformed("a shape is of no known kind");
        }
        if (is_list(shape.kind)) shape.element = &read_shape(in);
        if (shape.kind == ShapeKind::opaque || shape.kind == ShapeKind::array)
            shape.count = in.number();
        if (shape.kind == ShapeKind::opaque && shape.count == 0) malformed("a field has no size");
        if (shape.kind != ShapeKind::record) continue;

        shape.name = in.text();
        const std::size_t fields = in.count();
        reading.charge(fields, sizeof(SavedShape::Field));
        shape.fields.reserve(fields);
        for (std::size_t i = 0; i < fields; ++i) {
            const std::string_view name = in.text();
            shape.fields.push_back({name, &read_shape(in)});
        }
    }
}

void encode(ByteWriter& out, const Shape& shape, const void* value, const EntityMapper& map,
            int depth) {
    switch (shape.kind) {
        case ShapeKind::entity: return out.entity(map(load_as<Entity>(value)));
        case ShapeKind::string: return out.text(*static_cast<const std::string*>(value));
        case ShapeKind::opaque: return out.raw({static_cast<const std::byte*>(value), shape.size});
        case ShapeKind::codec:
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
    } else if (shape.kind == ShapeKind::record) {
        check_depth(++depth);
        if (shape.fields.empty()) in.below(1);
        for (const SavedShape::Field& field : shape.fields) skip(in, *field.shape, depth);
    } else if (is_list(shape.kind)) {
        check_depth(++depth);
        if (shape.kind == ShapeKind::array && shape.count == 0) in.below(1);
        const std::uint64_t count = shape.kind == ShapeKind::array ? shape.count : in.count();
        for (std::uint64_t i = 0; i < count; ++i) skip(in, *shape.element, depth);
    } else {
        in.raw(shape.count);
    }
}

}  // namespace weft::detail::io
