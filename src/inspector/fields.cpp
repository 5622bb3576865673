#include "inspector/fields.hpp"

#include <algorithm>

#include "base/reals.hpp"
#include "base/utf8.hpp"
#include "io/value/json.hpp"

namespace weft::detail::inspector {
namespace {

// These bound a reply, however large the value.
constexpr std::size_t max_fields = 256;
constexpr std::size_t max_summary_fields = 4;
constexpr std::size_t max_elements = 64;
constexpr std::size_t max_choices = 256;
constexpr std::size_t max_nesting = 16;
constexpr std::size_t max_text = 1024;

struct Field {
    std::string name;
    std::vector<std::size_t> path;
    std::string_view type;
    std::string text;
    bool editable;
    /// The names that the page offers.
    std::vector<std::string_view> choices{};
};

// A text box would drop line breaks and bytes that are not UTF-8, so such a string is shown as
// JSON.
bool is_plain_text(std::string_view text) {
    return is_utf8(text) && std::none_of(text.begin(), text.end(), [](char c) {
               return static_cast<unsigned char>(c) < 0x20;
           });
}

class Flattener {
public:
    Flattener(const Shape& shape, const void* value, bool summary) : summary_(summary) {
        walk(shape, value, "");
    }

    std::vector<Field> fields;
    bool cut = false;

private:
    void walk(const Shape& shape, const void* value, const std::string& name) {
        if (shape.container != nullptr) {
            walk_container(shape, value, name);
        } else if (shape.kind == ShapeKind::codec) {
            read_stand_in(shape, value,
                          [&](const void* inner) { walk(*shape.element, inner, name); });
        } else if (shape.kind == ShapeKind::record) {
            for (std::size_t i = 0; i < shape.field_count; ++i) {
                const ShapeField& field = shape.fields[i];
                enter(i, *field.shape, byte_offset(value, field.offset),
                      (name.empty() ? "" : name + ".") + std::string{field.name});
            }
        } else if (is_list(shape.kind)) {
            const Elements elements{shape, value};
            if (shape.kind == ShapeKind::vector) {
                add(name, "length", std::to_string(elements.size()), false);
            }
            cut |= elements.size() > max_elements;
            for (std::size_t i = 0; i < std::min(elements.size(), max_elements); ++i) {
                enter(i, *shape.element, elements[i], name + "[" + std::to_string(i) + "]");
            }
        } else {
            leaf(shape, value, name);
        }
    }

    void walk_container(const Shape& shape, const void* value, const std::string& name) {
        const ContainerKind kind = container_kind(shape);
        const std::vector<ContainerItem> items = items_of(shape, value);
        const ShapeField* parts = shape.container->parts;
        if (has_keys(shape)) {
            add(name, "length", std::to_string(items.size()), false);
        } else if (kind == ContainerKind::optional && !(summary_ && !items.empty())) {
            add(name, "optional", items.empty() ? "none" : "some", true).choices = {"none", "some"};
        } else if (kind == ContainerKind::variant) {
            add(name, "variant", std::string{items.empty() ? "" : parts[items[0].part].name}, true)
                .choices = io::field_names(*shape.element);
        }
        cut |= items.size() > max_elements;
        for (std::size_t i = 0; i < std::min(items.size(), max_elements); ++i) {
            const ContainerItem& item = items[i];
            const Shape& part = *parts[item.part].shape;
            if (kind == ContainerKind::map) {
                std::string key;
                append_value(key, part, item.value);
                enter(i, *parts[1].shape, item.mapped, name + "[" + shortened(key, 40) + "]");
            } else if (kind == ContainerKind::set) {
                const std::size_t first = fields.size();
                enter(i, part, item.value, name + "[" + std::to_string(i) + "]");
                for (Field& field : std::span{fields}.subspan(first)) field.editable = false;
            } else if (kind == ContainerKind::optional) {
                enter(0, part, item.value, summary_ ? name : name + ".value");
            } else {
                enter(item.part, part, item.value, name + "." + std::string{parts[item.part].name});
            }
        }
    }

    void enter(std::size_t step, const Shape& shape, const void* value, const std::string& name) {
        if (fields.size() >= (summary_ ? max_summary_fields : max_fields) ||
            path_.size() == max_nesting) {
            cut = true;
            return;
        }
        path_.push_back(step);
        walk(shape, value, name);
        path_.pop_back();
    }

    void leaf(const Shape& shape, const void* value, const std::string& name) {
        if (!is_named_enum(shape)) {
            plain_leaf(shape, value, name);
            return;
        }
        std::string text;
        append_value(text, shape, value);
        Field& field = add(name, shape.name, std::move(text), true);
        for (const ShapeEnumerator& item : enumerators_in(shape)) {
            if (!summary_ && field.choices.size() < max_choices) field.choices.push_back(item.name);
        }
    }

    Field& plain_leaf(const Shape& shape, const void* value, const std::string& name) {
        std::string_view type = kind_name(shape.kind);
        if (shape.kind == ShapeKind::entity) {
            return add(name, type, to_string(load_as<Entity>(value)), true);
        }
        if (shape.kind == ShapeKind::string) {
            const std::string& text = *static_cast<const std::string*>(value);
            if (text.size() > max_text) return add(name, type, shortened(text, max_text), false);
            if (is_plain_text(text)) return add(name, type, text, true);
            type = "string as JSON";
        }
        if (shape.kind == ShapeKind::opaque && shape.size > max_text) {
            return add(name, type, std::to_string(shape.size) + " bytes", false);
        }
        if (summary_ && is_real(shape.kind)) {
            const double number =
                shape.kind == ShapeKind::f32 ? load_as<float>(value) : load_as<double>(value);
            return add(name, type, rounded_text(number, shape.kind == ShapeKind::f32, 5), false);
        }
        std::string json;
        io::write_value(json, shape, value, {});
        if (is_real(shape.kind)) std::erase(json, '"');
        return add(name, type, std::move(json), true);
    }

    Field& add(const std::string& name, std::string_view type, std::string text, bool editable) {
        fields.push_back({name.empty() ? "value" : name, path_, type, std::move(text), editable});
        return fields.back();
    }

    bool summary_;
    std::vector<std::size_t> path_;
};

Entity read_entity(const World& world, std::string_view text) {
    if (text == "null") return {};
    if (const std::optional<Entity> handle = parse_handle(text)) {
        if (!world.alive(*handle)) refuse("entity " + to_string(*handle) + " is not alive.");
        return *handle;
    }
    const Meaning meaning = WorldView{world}.meaning(text);
    if (!meaning.entity) refuse(meaning.problem);
    return meaning.entity;
}

// The reader checks a leaf before it stores anything.
void read_json(const Shape& shape, void* value, std::string_view text) {
    const LoadOptions options;
    io::Reading reading{options, Unknown::refuse};
    std::optional<io::JsonDocument> document;
    try {
        document.emplace(std::as_bytes(std::span{text}), reading);
    } catch (const io::Refusal&) {
        refuse(quote(text) + " is not a value of type " + std::string{kind_name(shape.kind)} +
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
    /// Whether the page showed the string as JSON. The value may have changed since.
    bool as_json;
    Json::Iterator end;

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

    void apply_inside(const Shape& shape, void* value, Json::Iterator step) const {
        const ContainerKind kind = container_kind(shape);
        if (kind == ContainerKind::set) refuse("the elements of a set cannot be changed.");
        if (step == end && (kind == ContainerKind::optional || kind == ContainerKind::variant))
            return choose(shape, value);
        if (step != end && (*step).is(JsonKind::natural)) {
            std::size_t position = 0;
            for (const ContainerItem& item : items_of(shape, value)) {
                const bool map = kind == ContainerKind::map;
                if ((map ? position++ : item.part) != (*step).integer().bits) continue;
                return apply(part_shape(shape, map ? 1 : item.part),
                             const_cast<void*>(map ? item.mapped : item.value), ++step);
            }
        }
        refuse("the value has no such field. What its container holds may have changed.");
    }

    void apply(const Shape& shape, void* value, Json::Iterator step) const {
        if (shape.container != nullptr) return apply_inside(shape, value, step);
        if (shape.kind == ShapeKind::codec) {
            const auto edit = [&](void* inner) { apply(*shape.element, inner, step); };
            if (edit_stand_in(shape, value, edit)) return;
            refuse("the type's codec does not accept " + quote(text) + ".");
        }
        const bool is_leaf = shape.kind <= ShapeKind::opaque;
        if (is_leaf && step == end) return store(shape, value);
        if (!is_leaf && step != end && (*step).is(JsonKind::natural)) {
            const std::uint64_t i = (*step).integer().bits;
            if (shape.kind == ShapeKind::record && i < shape.field_count) {
                const ShapeField& field = shape.fields[i];
                return apply(*field.shape, byte_offset(value, field.offset), ++step);
            }
            if (shape.kind != ShapeKind::record && i < Elements{shape, value}.size()) {
                return apply(*shape.element, Elements{shape, value}[static_cast<std::size_t>(i)],
                             ++step);
            }
        }
        refuse("the value has no such field. A list may have shrunk.");
    }

    void store(const Shape& shape, void* value) const {
        if (shape.kind == ShapeKind::entity) {
            store_as(value, read_entity(world, text));
        } else if (is_named_enum(shape)) {
            std::string json;
            io::write_string(json, text);
            read_json(shape, value, json);
        } else if (shape.kind == ShapeKind::string && !as_json) {
            *static_cast<std::string*>(value) = text;
        } else if (is_real(shape.kind) && (text.starts_with("NaN") || text.ends_with("Infinity"))) {
            read_json(shape, value, '"' + std::string{text} + '"');
        } else {
            read_json(shape, value, text);
        }
    }
};

}  // namespace

void write_fields(const Shape& shape, const void* value, Writer& out) {
    const Flattener flat{shape, value, false};
    out.flag("cut", flat.cut).list("fields", [&] {
        for (const Field& field : flat.fields) {
            out.object({}, [&] {
                out.label("name", field.name).text("type", field.type).text("text", field.text);
                out.flag("editable", field.editable).list("path", [&] {
                    for (const std::size_t step : field.path) out.number({}, step);
                });
                if (field.choices.empty()) return;
                out.list("choices", [&] {
                    for (const std::string_view choice : field.choices) out.label({}, choice);
                });
            });
        }
    });
}

std::string summarise(const Shape& shape, const void* value) {
    const Flattener flat{shape, value, true};
    std::string line;
    for (const Field& field : flat.fields) {
        line += (line.empty() ? "" : ", ") + field.name + ": " + shortened(field.text, 40);
    }
    return flat.cut ? line + ", ..." : line;
}

bool passes_codec(const Shape& shape, Json path) {
    const Shape* at = &shape;
    for (const Json step : path) {
        std::uint64_t i = step.integer().bits;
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
    const Json path = member(request, "path", JsonKind::array);
    if (path.size() > max_nesting) refuse("the field lies too deep.");
    const bool as_json = request.find("type") && text_member(request, "type") == "string as JSON";
    Edit{world, text_member(request, "text"), as_json, path.end()}.apply(shape, value,
                                                                         path.begin());
}

}  // namespace weft::detail::inspector
