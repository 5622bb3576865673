#include <charconv>
#include <cmath>

#include "base/reals.hpp"
#include "base/utf8.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {
namespace {

void write_bytes(std::string& out, std::string_view bytes) {
    append_hex(out += R"({"hex": ")", bytes);
    out += "\"}";
}

void write_real(std::string& out, ShapeKind kind, const void* value) {
    const bool single = kind == ShapeKind::f32;
    const double number = single ? load_as<float>(value) : load_as<double>(value);
    if (is_nan(number)) {
        const std::uint64_t bits =
            single ? load_as<std::uint32_t>(value) : load_as<std::uint64_t>(value);
        out += "\"NaN";
        char digits[16];
        if (bits != canonical_bits(kind, value))
            out.append(":").append(digits, std::to_chars(digits, std::end(digits), bits, 16).ptr);
        out += '"';
    } else if (!is_finite(number)) {
        out += number > 0 ? R"("Infinity")" : R"("-Infinity")";
    } else if (std::bit_cast<std::uint64_t>(number) == std::uint64_t{1} << 63U) {
        out += "-0.0";
    } else if (single && std::fabs(load_as<float>(value)) != 7.038531e-26F) {
        // JSON readers go through a double. That one float alone is then rounded to its neighbour.
        append_real(out, load_as<float>(value));
    } else {
        append_real(out, number);
    }
}

void write_parts(std::string& out, const Shape& shape, const void* value,
                 const ReferenceWriter& reference, int depth) {
    check_depth(depth);
    out += is_list(shape.kind) ? '[' : '{';
    std::size_t i = 0;
    for_each_part(shape, value, [&](const Shape& part, const void* inner) {
        if (i++ != 0) out += ", ";
        if (!is_list(shape.kind)) {
            if (!is_utf8(shape.fields[i - 1].name))
                refuse("a field of " + quote(shape.name) +
                       " has a name that is not UTF-8. Rename it.");
            write_string(out, shape.fields[i - 1].name);
            out += ": ";
        }
        write_value(out, part, inner, reference, depth);
    });
    out += is_list(shape.kind) ? ']' : '}';
}

}  // namespace

void write_string(std::string& out, std::string_view text) {
    out += '"';
    for (const char& c : text) {
        if (c == '\n') {
            out += "\\n";
        } else if (static_cast<unsigned char>(c) < 0x20) {
            append_hex(out += "\\u00", {&c, 1});
        } else {
            if (c == '"' || c == '\\') out += '\\';
            out += c;
        }
    }
    out += '"';
}

void write_value(std::string& out, const Shape& shape, const void* value,
                 const ReferenceWriter& reference, int depth) {
    switch (shape.kind) {
        case ShapeKind::f32:
        case ShapeKind::f64: return write_real(out, shape.kind, value);
        case ShapeKind::entity: return reference(out, load_as<Entity>(value));
        case ShapeKind::opaque:
            return write_bytes(out, {static_cast<const char*>(value), shape.size});
        case ShapeKind::string: {
            const std::string& text = *static_cast<const std::string*>(value);
            return is_utf8(text) ? write_string(out, text) : write_bytes(out, text);
        }
        case ShapeKind::codec:
            if (shape.container != nullptr)
                return write_container(out, shape, value, reference, depth + 1);
            return read_stand_in(shape, value, [&](const void* stand_in) {
                write_value(out, *shape.element, stand_in, reference, depth);
            });
        case ShapeKind::array:
        case ShapeKind::vector:
        case ShapeKind::record: return write_parts(out, shape, value, reference, depth + 1);
        default:
            if (std::string names; append_enum_names(names, shape, value))
                return write_string(out, names);
            append_value(out, shape, value);
    }
}

}  // namespace weft::detail::io
