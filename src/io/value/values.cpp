#include "io/value/values.hpp"

namespace weft::detail::io {

const Shape& behind_codecs(const Shape& shape) {
    const Shape* inner = &shape;
    while (inner->kind == ShapeKind::codec) inner = inner->element;
    return *inner;
}

const ShapeField* find_field(const Shape& record, std::string_view name) {
    for (std::size_t i = 0; i < record.field_count; ++i) {
        if (record.fields[i].name == name) return &record.fields[i];
    }
    return nullptr;
}

std::vector<std::string_view> field_names(const Shape& record) {
    std::vector<std::string_view> names;
    names.reserve(record.field_count);
    for (std::size_t i = 0; i < record.field_count; ++i) names.push_back(record.fields[i].name);
    return names;
}

const ShapeEnumerator* current_enumerator(const Reading& reading, const Shape& shape,
                                          std::string_view saved) {
    const ShapeEnumerator* renamed =
        enumerator_named(shape, reading.current_field(shape.name, saved));
    return renamed != nullptr ? renamed : enumerator_named(shape, saved);
}

std::string missing_enumerator(const Reading& reading, const Shape& shape, std::string_view saved) {
    const std::string name{shape.name};
    return name + " has no enumerator " + quote(saved) +
           reading.alias_advice(name + "." + std::string{saved.substr(0, max_quoted)});
}

std::size_t current_alternative(const Reading& reading, const Shape& variant,
                                std::string_view saved) {
    const std::size_t renamed = find_alternative(variant, reading.current_type(saved));
    return renamed != variant.container->part_count ? renamed : find_alternative(variant, saved);
}

ContainerItem held_alternative(const Shape& variant, const void* value) {
    const ContainerItem item = only_item(variant, value);
    if (item.value == nullptr)
        refuse("an exception has left a variant without a value. Assign it one.");
    return item;
}

void empty_for_entries(const Shape& shape, void* value, std::size_t count, Reading& reading) {
    reading.charge(count, entry_shape(shape).size + bytes_per_entry);
    shape.container->clear(value);
}

void report_repeated_key(Reading& reading, const Shape& shape, const std::string& place) {
    const std::string problem = place + " has an entry whose key it already holds";
    if (part_shape(shape, 0).has_entities)
        reading.note(problem + "; it was left out.");
    else
        reading.unknown(problem);
}

Elements refill(const Shape& list, void* value, std::size_t count, Reading& reading) {
    if (list.vector != nullptr) {
        reading.charge(count, list.element->size);
        list.vector->resize(value, 0);
        list.vector->resize(value, count);
    }
    return {list, value};
}

std::uint64_t canonical_bits(ShapeKind kind, const void* value) {
    if (kind == ShapeKind::f32) {
        const auto bits = load_as<std::uint32_t>(value);
        return (bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FC00000U : bits;
    }
    const auto bits = load_as<std::uint64_t>(value);
    return (bits & 0x7FFFFFFFFFFFFFFFU) > 0x7FF0000000000000U ? 0x7FF8000000000000U : bits;
}

}  // namespace weft::detail::io
