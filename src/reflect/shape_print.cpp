#include <weft/detail/reflect/shape.hpp>

#include <utility>

#include "base/reals.hpp"
#include "base/spelling.hpp"
#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/enums.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail {
namespace {

void append_quoted(std::string& out, const std::string& text) {
    out += '"';
    for (const char& c : text) {
        if (c == '"' || c == '\\') out += '\\';
        if (c == '\n') {
            out += "\\n";
        } else if (static_cast<unsigned char>(c) < 0x20) {
            append_hex(out += "\\x", {&c, 1});
        } else {
            out += c;
        }
    }
    out += '"';
}

void append_parts(std::string& out, const Shape& shape, const void* value) {
    out += is_list(shape.kind) ? '[' : '{';
    std::size_t i = 0;
    for_each_part(shape, value, [&](const Shape& part, const void* inner) {
        if (i++ != 0) out += ", ";
        if (!is_list(shape.kind)) out.append(shape.fields[i - 1].name).append(": ");
        append_value(out, part, inner);
    });
    out += is_list(shape.kind) ? ']' : '}';
}

void append_container(std::string& out, const Shape& shape, const void* value) {
    const ContainerKind kind = container_kind(shape);
    if (kind == ContainerKind::optional) {
        const void* held = only_item(shape, value).value;
        if (held != nullptr) return append_value(out, part_shape(shape, 0), held);
        out += "none";
        return;
    }
    const bool braces = kind == ContainerKind::map || kind == ContainerKind::variant;
    out += braces ? '{' : '[';
    const char* separator = "";
    for_each_item(shape, value, [&](const ContainerItem& item) {
        out += std::exchange(separator, ", ");
        if (kind == ContainerKind::variant)
            out.append(shape.container->parts[item.part].name).append(": ");
        append_value(out, part_shape(shape, item.part), item.value);
        if (item.mapped != nullptr) append_value(out += ": ", part_shape(shape, 1), item.mapped);
    });
    out += braces ? '}' : ']';
}

}  // namespace

void append_value(std::string& out, const Shape& shape, const void* value) {
    if (shape.container != nullptr) return append_container(out, shape, value);
    if (append_enum_names(out, shape, value)) return;
    switch (shape.kind) {
        case ShapeKind::f32: append_real(out, load_as<float>(value)); break;
        case ShapeKind::f64: append_real(out, load_as<double>(value)); break;
        case ShapeKind::boolean: out += load_as<std::uint8_t>(value) != 0 ? "true" : "false"; break;
        case ShapeKind::entity: out += to_string(load_as<Entity>(value)); break;
        case ShapeKind::string: append_quoted(out, *static_cast<const std::string*>(value)); break;
        case ShapeKind::opaque:
            append_hex(out += "0x", {static_cast<const char*>(value), shape.size});
            break;
        case ShapeKind::array:
        case ShapeKind::vector:
        case ShapeKind::record: append_parts(out, shape, value); break;
        case ShapeKind::codec:
            read_stand_in(shape, value,
                          [&](const void* inner) { append_value(out, *shape.element, inner); });
            break;
        default: out += to_text(load_integer(shape.kind, value));
    }
}

}  // namespace weft::detail
