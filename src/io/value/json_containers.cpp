// The JSON of optionals, variants, tuples, sets and maps.
//
// An optional is null or its value. A value that would itself read as an empty or a wrapped one is
// wrapped in a list, which is also how a codec commonly writes every optional.

#include "base/utf8.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {
namespace {

/// Whether a value of this shape can be a list, other than as a wrapped optional.
bool is_spelt_as_list(const Shape& outer) {
    const Shape* shape = &outer;
    while (shape->kind == ShapeKind::codec) {
        const ContainerKind kind = container_kind(*shape);
        if (kind == ContainerKind::tuple) return true;
        shape = kind == ContainerKind::optional ? &part_shape(*shape, 0) : shape->element;
    }
    return is_list(shape->kind);
}

bool is_wrapper(Json json, const Shape& element) {
    if (!json.is(JsonKind::array) || json.size() > 1) return false;
    if (json.size() == 0 || !is_spelt_as_list(element)) return true;
    const Json item = *json.begin();
    return item.is(JsonKind::array) || item.is(JsonKind::null);
}

/// Whether keys of this shape can be an object's.
bool is_spelt_as_key(const Shape& key) {
    return key.kind == ShapeKind::string || is_integer(key.kind);
}

void write_optional(std::string& out, const Shape& shape, const void* value,
                    const ReferenceWriter& reference, int depth) {
    const void* held = only_item(shape, value).value;
    if (held == nullptr) {
        out += "null";
        return;
    }
    const std::size_t start = out.size();
    write_value(out, part_shape(shape, 0), held, reference, depth);
    const std::string_view text = std::string_view{out}.substr(start);
    if (text == "null" || text == "[]" || text.starts_with("[[") || text.starts_with("[null"))
        out.insert(start, 1, '[') += ']';
}

bool is_written_as_object(const Shape& shape, const void* value) {
    if (container_kind(shape) != ContainerKind::map)
        return container_kind(shape) == ContainerKind::variant;
    const Shape& key = part_shape(shape, 0);
    bool fits = is_spelt_as_key(key);
    if (key.kind == ShapeKind::string) {
        for_each_item_as_held(shape, value, [&](const ContainerItem& item) {
            fits = fits && is_utf8(*static_cast<const std::string*>(item.value));
        });
    }
    return fits;
}

void write_key(std::string& out, const Shape& shape, const ContainerItem& item) {
    const ShapeField& part = shape.container->parts[item.part];
    if (item.mapped == nullptr) {
        write_string(out, part.name);
    } else if (part.shape->kind == ShapeKind::string) {
        write_string(out, *static_cast<const std::string*>(item.value));
    } else {
        append_value(out += '"', *part.shape, item.value);
        out += '"';
    }
    out += ": ";
}

}  // namespace

void write_container(std::string& out, const Shape& shape, const void* value,
                     const ReferenceWriter& reference, int depth) {
    check_depth(depth);
    const ContainerKind kind = container_kind(shape);
    if (kind == ContainerKind::optional) return write_optional(out, shape, value, reference, depth);
    if (kind == ContainerKind::variant) held_alternative(shape, value);
    const bool object = is_written_as_object(shape, value);
    out += object ? '{' : '[';
    const char* separator = "";
    for_each_item(shape, value, [&](const ContainerItem& item) {
        out += std::exchange(separator, ", ");
        if (object) write_key(out, shape, item);
        if (item.mapped == nullptr)
            return write_value(out, part_shape(shape, item.part), item.value, reference, depth);
        check_depth(depth + 1);
        if (!object) {
            write_value(out += '[', part_shape(shape, 0), item.value, reference, depth + 1);
            out += ", ";
        }
        write_value(out, part_shape(shape, 1), item.mapped, reference, depth + 1);
        if (!object) out += ']';
    });
    out += object ? '}' : ']';
}

void ValueReader::read_optional(Json json, const Shape& shape, void* value, int depth) {
    const Shape& element = part_shape(shape, 0);
    const bool wrapped = is_wrapper(json, element);
    if (json.is(JsonKind::null) || (wrapped && json.size() == 0))
        return shape.container->clear(value);
    const std::size_t dropped = dropped_;
    read(wrapped ? *json.begin() : json, element, shape.container->select(value, 0), depth);
    if (dropped_ != dropped && is_named_enum(element)) shape.container->clear(value);
}

void ValueReader::read_variant(Json json, const Shape& shape, void* value, int depth) {
    const ContainerOps& ops = *shape.container;
    if (!json.is(JsonKind::object) || json.size() != 1) {
        json.mismatch("an object with one key, which names an alternative such as " +
                      quote(ops.parts[0].name));
    }
    const Json member = *json.begin();
    const std::size_t part = current_alternative(reading_, shape, member.key());
    if (part != ops.part_count)
        return read(member, part_shape(shape, part), ops.select(value, part), depth);
    ++dropped_;
    unknown(member, member.key(),
            "the variant has no alternative " + quote(member.key()) +
                reading_.alias_advice(member.key()),
            [&] { return field_names(*shape.element); });
}

void ValueReader::read_positions(Json json, const Shape& shape, void* value, int depth) {
    check_depth(depth);
    const Shape& record = behind_codecs(shape);
    json.expect(JsonKind::array, "a list");
    if (json.size() > record.field_count) reject_length(json, record.field_count);
    std::size_t i = 0;
    for (const Json item : json) {
        const ShapeField& field = record.fields[i];
        read(item, *field.shape,
             shape.container != nullptr ? shape.container->select(value, i)
                                        : byte_offset(value, field.offset),
             depth);
        ++i;
    }
}

bool ValueReader::read_entry(Json json, bool member, const Shape& shape, void* entry, int depth) {
    const std::size_t dropped = dropped_;
    const Shape& key = part_shape(shape, 0);
    if (container_kind(shape) == ContainerKind::set) {
        read(json, key, entry, depth);
        return dropped_ == dropped;
    }
    check_depth(++depth);
    Json mapped = json;
    if (!member) {
        Json first;
        if (json.is(JsonKind::array) && json.size() == 2) {
            first = *json.begin();
            mapped = *++json.begin();
        } else if (json.is(JsonKind::object) && json.size() == 2) {
            first = json.find(json.find("key") ? "key" : "first");
            mapped = json.find(json.find("key") ? "value" : "second");
        }
        if (!first || !mapped) json.mismatch("a key and its value, as [key, value]");
        read(first, key, entry, depth);
    } else if (key.kind == ShapeKind::string) {
        reading_.charge(json.key().size(), 1);
        *static_cast<std::string*>(entry) = json.key();
    } else {
        read_word(json, json.key(), key, entry);
    }
    const bool whole = dropped_ == dropped;
    const ShapeField& second = shape.container->parts[1];
    read(mapped, *second.shape, byte_offset(entry, second.offset), depth);
    return whole;
}

void ValueReader::read_entries(Json json, const Shape& shape, void* value, int depth) {
    const bool is_map = container_kind(shape) == ContainerKind::map;
    const bool keyed = is_map && is_spelt_as_key(part_shape(shape, 0));
    const bool members = keyed && json.is(JsonKind::object);
    if (!members) {
        json.expect(JsonKind::array, keyed    ? "an object"
                                     : is_map ? "a list of [key, value] pairs"
                                              : "a list");
    }
    empty_for_entries(shape, value, json.size(), reading_);
    ScratchValue entry{entry_shape(shape)};
    for (const Json item : json) {
        if (read_entry(item, members, shape, entry.get(), depth) &&
            !insert_entry(shape, value, entry.get())) {
            if (reading_.refuses_unknown() && !part_shape(shape, 0).has_entities)
                item.reject("the key is given twice. Remove one.");
            report_repeated_key(reading_, shape, is_map ? "A map" : "A set");
        }
        entry.reset();
    }
}

void ValueReader::read_container(Json json, const Shape& shape, void* value, int depth) {
    check_depth(depth);
    switch (container_kind(shape)) {
        case ContainerKind::optional: return read_optional(json, shape, value, depth);
        case ContainerKind::variant: return read_variant(json, shape, value, depth);
        case ContainerKind::tuple: return read_positions(json, shape, value, depth);
        default: read_entries(json, shape, value, depth);
    }
}

}  // namespace weft::detail::io
