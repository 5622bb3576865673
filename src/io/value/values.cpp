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

Elements refill(const Shape& list, void* value, std::size_t count, Reading& reading) {
    if (list.vector != nullptr) {
        reading.charge(count, list.element->size);
        list.vector->resize(value, 0);
        list.vector->resize(value, count);
    }
    return {list, value};
}

ScratchValue::ScratchValue(const Shape& shape)
    : shape_(shape), memory_(::operator new(shape.size, std::align_val_t{shape.alignment})) {
    Finally undo{[&] { ::operator delete(memory_, std::align_val_t{shape.alignment}); }};
    construct_value(shape, memory_);
    undo.dismiss();
}

ScratchValue::~ScratchValue() {
    destroy_value(shape_, memory_);
    ::operator delete(memory_, std::align_val_t{shape_.alignment});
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
