// Sets one field of a value from what a person typed.

#include <algorithm>

#include "inspector/fields.hpp"
#include "io/value/json.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_new_elements = 65'536;
constexpr std::size_t max_new_bytes = std::size_t{4} << 20U;

// People also write +1, 007, .5, 5. and 2.5f, which JSON does not take. Text that is no number
// comes out as something that the reader refuses.
std::string as_json_number(std::string_view typed) {
    std::string_view text = without_spaces(typed);
    const std::string sign = text.starts_with('-') ? "-" : "";
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    if (look_alike(text, "inf") || look_alike(text, "infinity")) return '"' + sign + "Infinity\"";
    if (look_alike(text, "nan")) return "\"NaN\"";
    if (text.starts_with("NaN")) return '"' + std::string{text} + '"';

    const auto take_digits = [&] {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        text.remove_prefix(digits.size());
        return digits;
    };
    std::string_view whole = take_digits();
    const bool has_point = text.starts_with('.');
    if (has_point) text.remove_prefix(1);
    const std::string_view fraction = take_digits();
    if (whole.empty() && fraction.empty()) return std::string{typed};
    if (has_point && text.ends_with('f')) text.remove_suffix(1);
    if (text.starts_with('.')) return std::string{typed};
    whole.remove_prefix(std::min(whole.size(), whole.find_first_not_of('0')));
    return sign + std::string{whole.empty() ? "0" : whole} +
           (has_point ? "." + std::string{fraction.empty() ? "0" : fraction} : "") +
           std::string{text};
}

// The reader checks a leaf before it stores anything.
void read_json(const Shape& shape, void* value, std::string_view text, std::string_view typed) {
    const LoadOptions options;
    io::Reading reading{options, Unknown::refuse};
    std::optional<io::JsonDocument> document;
    try {
        document.emplace(std::as_bytes(std::span{text}), reading);
    } catch (const io::Refusal&) {
        refuse(quote(typed) + " is not a value of type " + std::string{kind_name(shape.kind)} +
               (is_real(shape.kind) ? ". Write a number such as -0.5 or 1e6, or NaN or Infinity."
                : is_integer(shape.kind) ? ". Write a whole number."
                                         : ". Write it as JSON."));
    }
    try {
        io::ValueReader{reading, {}}.read(document->root(), shape, value);
    } catch (const io::Refusal& refusal) {
        // A line and a column say nothing about one word.
        const std::string& message = refusal.message;
        refuse(message.starts_with(':') ? message.substr(message.find(' ') + 1) : message);
    }
}

struct Edit {
    const World& world;
    std::string_view text;
    /// The type that the page showed. The value may have changed since.
    std::string_view type;

    /// Sets what an optional or a variant holds.
    void choose(const Shape& shape, void* value) const {
        const ContainerOps& ops = *shape.container;
        if (ops.kind == ContainerKind::optional) {
            if (text == "none") return ops.clear(value);
            if (text != "some") refuse(quote(text) + " is not a choice. Write none or some.");
            ops.select(value, 0);
        } else if (ops.select(value, find_alternative(shape, text)) == nullptr) {
            refuse("the variant has no alternative " + quote(text) + "." +
                   suggest(text, io::field_names(*shape.element)));
        }
    }

    void apply_inside(const Shape& shape, void* value, Path path) const {
        const ContainerKind kind = container_kind(shape);
        if (kind == ContainerKind::set) refuse("the elements of a set cannot be changed.");
        if (path.empty() && (kind == ContainerKind::optional || kind == ContainerKind::variant))
            return choose(shape, value);
        if (!path.empty()) {
            std::size_t position = 0;
            for (const ContainerItem& item : items_of(shape, value)) {
                const bool map = kind == ContainerKind::map;
                if ((map ? position++ : item.part) != path[0]) continue;
                return apply(part_shape(shape, map ? 1 : item.part),
                             const_cast<void*>(map ? item.mapped : item.value), path.subspan(1));
            }
        }
        refuse("the value has no such field. What its container holds may have changed.");
    }

    void apply(const Shape& shape, void* value, Path path) const {
        if (shape.container != nullptr) return apply_inside(shape, value, path);
        if (shape.kind == ShapeKind::codec) {
            const auto edit = [&](void* inner) { apply(*shape.element, inner, path); };
            if (edit_stand_in(shape, value, edit)) return;
            refuse("the type's codec does not accept " + quote(text) + ".");
        }
        const bool is_leaf = shape.kind <= ShapeKind::opaque;
        if (is_leaf && path.empty()) return store(shape, value);
        if (shape.kind == ShapeKind::vector && path.empty() && type == "length")
            return resize(shape, value);
        if (!is_leaf && !path.empty()) {
            const std::size_t i = path[0];
            if (shape.kind == ShapeKind::record && i < shape.field_count) {
                const ShapeField& field = shape.fields[i];
                return apply(*field.shape, byte_offset(value, field.offset), path.subspan(1));
            }
            if (shape.kind != ShapeKind::record && i < Elements{shape, value}.size()) {
                return apply(*shape.element, Elements{shape, value}[i], path.subspan(1));
            }
        }
        refuse("the value has no such field. A list may have shrunk.");
    }

    void resize(const Shape& shape, void* list) const {
        std::uint64_t length = 0;
        read_json(leaf_shapes[static_cast<std::size_t>(ShapeKind::u64)], &length,
                  as_json_number(text), text);
        const std::size_t room =
            std::min(max_new_elements, max_new_bytes / shape.element->size + 1);
        if (length > Elements{shape, list}.size() + room)
            refuse("this list may grow by " + std::to_string(room) + " elements at a time.");
        shape.vector->resize(list, static_cast<std::size_t>(length));
    }

    void store(const Shape& shape, void* value) const {
        if (shape.kind == ShapeKind::entity) {
            const std::string_view word = without_spaces(text);
            store_as(value, word.empty() || word == "null" ? Entity{} : read_entity(world, word));
        } else if (is_named_enum(shape)) {
            std::string json;
            io::write_string(json, without_spaces(text));
            read_json(shape, value, json, text);
        } else if (shape.kind == ShapeKind::string && type != "string as JSON") {
            *static_cast<std::string*>(value) = text;
        } else if (is_real(shape.kind) || is_integer(shape.kind)) {
            read_json(shape, value, as_json_number(text), text);
        } else {
            read_json(shape, value, text, text);
        }
    }
};

}  // namespace

bool passes_codec(const Shape& shape, Path path) {
    const Shape* at = &shape;
    for (std::size_t i : path) {
        if (const ContainerOps* ops = at->container) {
            // A container is edited in place.
            if (has_keys(*at)) i = ops->part_count - 1;
            at = i < ops->part_count ? ops->parts[i].shape : nullptr;
        } else if (at->kind == ShapeKind::codec) {
            break;
        } else {
            at = i < at->field_count ? at->fields[i].shape : at->element;
        }
        if (at == nullptr) return false;
    }
    return at->kind == ShapeKind::codec && at->container == nullptr;
}

void set_field(const World& world, const Shape& shape, void* value, Json request) {
    const std::string_view type = request.find("type") ? text_member(request, "type") : "";
    Edit{world, text_member(request, "text"), type}.apply(shape, value, path_of(request));
}

}  // namespace weft::detail::inspector
