#include <weft/detail/reflect/shape.hpp>

#include "base/reals.hpp"

#include "reflect/shape_numbers.hpp"

namespace weft::detail {
namespace {

void append_hex(std::string& out, unsigned char byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    out += digits[byte / 16U];
    out += digits[byte % 16U];
}

void append_quoted(std::string& out, const std::string& text) {
    out += '"';
    for (const char c : text) {
        if (c == '"' || c == '\\') out += '\\';
        if (c == '\n') {
            out += "\\n";
        } else if (static_cast<unsigned char>(c) < 0x20) {
            out += "\\x";
            append_hex(out, static_cast<unsigned char>(c));
        } else {
            out += c;
        }
    }
    out += '"';
}

void append_list(std::string& out, const Shape& element, const void* first, std::size_t count) {
    out += '[';
    for (std::size_t i = 0; i < count; ++i) {
        if (i != 0) out += ", ";
        append_value(out, element, byte_offset(first, i * element.size));
    }
    out += ']';
}

void append_record(std::string& out, const Shape& shape, const void* value) {
    out += '{';
    for (std::size_t i = 0; i < shape.field_count; ++i) {
        const ShapeField& field = shape.fields[i];
        if (i != 0) out += ", ";
        out.append(field.name).append(": ");
        append_value(out, *field.shape, byte_offset(value, field.offset));
    }
    out += '}';
}

}  // namespace

void append_value(std::string& out, const Shape& shape, const void* value) {
    switch (shape.kind) {
        case ShapeKind::f32: append_real(out, load_as<float>(value)); break;
        case ShapeKind::f64: append_real(out, load_as<double>(value)); break;
        case ShapeKind::boolean: out += load_as<std::uint8_t>(value) != 0 ? "true" : "false"; break;
        case ShapeKind::entity: out += to_string(load_as<Entity>(value)); break;
        case ShapeKind::string: append_quoted(out, *static_cast<const std::string*>(value)); break;
        case ShapeKind::opaque:
            out += "0x";
            for (std::size_t i = 0; i < shape.size; ++i) {
                append_hex(out, static_cast<const unsigned char*>(value)[i]);
            }
            break;
        case ShapeKind::array: append_list(out, *shape.element, value, shape.count); break;
        case ShapeKind::vector:
            append_list(out, *shape.element, shape.vector->data(value), shape.vector->size(value));
            break;
        case ShapeKind::record: append_record(out, shape, value); break;
        case ShapeKind::codec:
            read_stand_in(shape, value,
                          [&](const void* inner) { append_value(out, *shape.element, inner); });
            break;
        default: out += to_text(load_integer(shape.kind, value));
    }
}

}  // namespace weft::detail
