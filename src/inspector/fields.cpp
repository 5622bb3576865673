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
constexpr std::size_t max_path = 128;
constexpr std::size_t max_text = 1024;

// A text box would drop line breaks and bytes that are not UTF-8, so such a string is shown as
// JSON.
bool is_plain_text(std::string_view text) {
    return is_utf8(text) && std::none_of(text.begin(), text.end(), [](char c) {
               return static_cast<unsigned char>(c) < 0x20;
           });
}

class Flattener {
public:
    Flattener(const Shape& shape, const void* value, bool summary, Path path, std::size_t from)
        : summary_(summary), path_(path.begin(), path.end()), top_(path.size()), from_(from) {
        walk(shape, value, "");
    }

    FieldList list;

private:
    void walk(const Shape& shape, const void* value, const std::string& name) {
        if (shape.container != nullptr) {
            walk_container(shape, value, name);
        } else if (shape.kind == ShapeKind::codec) {
            read_stand_in(shape, value,
                          [&](const void* inner) { walk(*shape.element, inner, name); });
        } else if (shape.kind == ShapeKind::record) {
            each_part(name, shape.field_count, max_fields, [&](std::size_t i) {
                const ShapeField& field = shape.fields[i];
                enter(i, *field.shape, byte_offset(value, field.offset),
                      (name.empty() ? "" : name + ".") + std::string{field.name});
            });
        } else if (is_list(shape.kind)) {
            const Elements elements{shape, value};
            if (shape.kind == ShapeKind::vector)
                add(name, "length", std::to_string(elements.size()), true);
            each_part(name, elements.size(), max_elements, [&](std::size_t i) {
                enter(i, *shape.element, elements[i], name + "[" + std::to_string(i) + "]");
            });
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
        each_part(name, items.size(), max_elements, [&](std::size_t i) {
            const ContainerItem& item = items[i];
            const Shape& part = *parts[item.part].shape;
            if (kind == ContainerKind::map) {
                std::string key;
                append_value(key, part, item.value);
                enter(i, *parts[1].shape, item.mapped, name + "[" + shortened(key, 160) + "]");
            } else if (kind == ContainerKind::set) {
                const std::size_t first = list.fields.size();
                enter(i, part, item.value, name + "[" + std::to_string(i) + "]");
                for (Field& field : std::span{list.fields}.subspan(first)) field.editable = false;
            } else if (kind == ContainerKind::optional) {
                enter(0, part, item.value, summary_ ? name : name + ".value");
            } else {
                enter(item.part, part, item.value, name + "." + std::string{parts[item.part].name});
            }
        });
    }

    /// Calls `visit(i)` for as many of a value's parts as there is room for.
    template <class Visit>
    void each_part(const std::string& name, std::size_t count, std::size_t most, Visit visit) {
        const std::size_t first = path_.size() == top_ ? from_ : 0;
        const auto has_room = [&] {
            return list.fields.size() < (summary_ ? max_summary_fields : max_fields) &&
                   path_.size() < top_ + max_nesting;
        };
        std::size_t i = first;
        for (; i < count && i - first < most && has_room(); ++i) visit(i);
        if (i >= count) return;
        list.cut = true;
        if (!summary_) add(name, "more", std::to_string(count - i), false).rest = i;
    }

    void enter(std::size_t step, const Shape& shape, const void* value, const std::string& name) {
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
        Field& field = add(name, shape.name.empty() ? "enum" : shape.name, std::move(text), true);
        for (const ShapeEnumerator& item : enumerators_in(shape)) {
            if (!summary_ && field.choices.size() < max_choices) field.choices.push_back(item.name);
        }
    }

    Field& plain_leaf(const Shape& shape, const void* value, const std::string& name) {
        std::string_view type = kind_name(shape.kind);
        const auto add_long = [&](std::string start) -> Field& {
            Field& field = add(name, type, std::move(start), false);
            field.rest = 0;
            return field;
        };
        if (shape.kind == ShapeKind::entity) {
            Field& field = add(name, type, to_string(load_as<Entity>(value)), true);
            field.entity = load_as<Entity>(value);
            return field;
        }
        if (shape.kind == ShapeKind::string) {
            const std::string& text = *static_cast<const std::string*>(value);
            if (text.size() > max_text) return add_long(shortened(text, max_text));
            if (is_plain_text(text)) return add(name, type, text, true);
            type = "string as JSON";
        }
        if (shape.kind == ShapeKind::opaque && shape.size > max_text)
            return add_long(std::to_string(shape.size) + " bytes");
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
        list.fields.push_back(
            {name.empty() ? "value" : name, path_, type, std::move(text), editable});
        return list.fields.back();
    }

    bool summary_;
    std::vector<std::size_t> path_;
    /// The length of the path that it started at.
    std::size_t top_;
    std::size_t from_;
};

void write_field(const World& world, const Field& field, Writer& out) {
    out.label("name", field.name).text("type", field.type).text("text", field.text);
    out.flag("editable", field.editable).list("path", [&] {
        for (const std::size_t step : field.path) out.number({}, step);
    });
    if (!field.choices.empty()) {
        out.list("choices", [&] {
            for (const std::string_view choice : field.choices) out.label({}, choice);
        });
    }
    if (world.alive(field.entity)) out.link("link", world, field.entity);
    if (field.rest) out.number("rest", *field.rest);
}

}  // namespace

std::vector<std::size_t> path_of(Json request) {
    const Json steps = member(request, "path", JsonKind::array);
    if (steps.size() > max_path) refuse("the field lies too deep.");
    std::vector<std::size_t> path;
    for (const Json step : steps) {
        const bool fits = step.is(JsonKind::natural) && step.integer().bits < SIZE_MAX;
        path.push_back(fits ? static_cast<std::size_t>(step.integer().bits) : SIZE_MAX);
    }
    return path;
}

bool visit_part(const Shape& shape, const void* value, Path path,
                const std::function<void(const Shape&, const void*)>& visit) {
    if (shape.kind == ShapeKind::codec && shape.container == nullptr) {
        bool found = false;
        read_stand_in(shape, value, [&](const void* inner) {
            found = visit_part(*shape.element, inner, path, visit);
        });
        return found;
    }
    if (path.empty()) {
        visit(shape, value);
        return true;
    }
    const std::size_t step = path[0];
    const auto go_on = [&](const Shape& part, const void* data) {
        return visit_part(part, data, path.subspan(1), visit);
    };
    if (shape.container != nullptr) {
        std::size_t position = 0;
        for (const ContainerItem& item : items_of(shape, value)) {
            if ((has_keys(shape) ? position++ : item.part) != step) continue;
            return item.mapped != nullptr ? go_on(part_shape(shape, 1), item.mapped)
                                          : go_on(part_shape(shape, item.part), item.value);
        }
        return false;
    }
    if (is_list(shape.kind)) {
        const Elements elements{shape, value};
        return step < elements.size() && go_on(*shape.element, elements[step]);
    }
    return step < shape.field_count &&
           go_on(*shape.fields[step].shape, byte_offset(value, shape.fields[step].offset));
}

FieldList list_fields(const Shape& shape, const void* value, Path path, std::size_t from) {
    return std::move(Flattener{shape, value, false, path, from}.list);
}

FieldList list_fields(const IdView& held) {
    FieldList list;
    if (const Shape* shape = held.home.value_shape())
        held.with_value([&](const void* value) { list = list_fields(*shape, value); });
    return list;
}

const Field* counterpart_of(const Field& field, const FieldList& others) {
    const auto found = std::ranges::find_if(others.fields, [&](const Field& other) {
        return other.name == field.name && (other.type == "more") == (field.type == "more");
    });
    return found != others.fields.end() ? &*found : nullptr;
}

void write_fields(const World& world, const FieldList& list, const FieldList* earlier,
                  Writer& out) {
    out.flag("cut", list.cut).list("fields", [&] {
        for (const Field& field : list.fields) {
            out.object({}, [&] {
                write_field(world, field, out);
                if (earlier == nullptr || field.type == "more") return;
                const Field* old = counterpart_of(field, *earlier);
                if (old == nullptr || old->text != field.text)
                    out.text("before", old != nullptr ? old->text : "absent");
            });
        }
    });
}

std::string summarise(const IdView& held) {
    const Shape* shape = held.home.value_shape();
    if (shape == nullptr) return {};
    FieldList list;
    held.with_value([&](const void* value) { list = Flattener{*shape, value, true, {}, 0}.list; });
    std::string line;
    for (const Field& field : list.fields) {
        line += (line.empty() ? "" : ", ") + field.name + ": " + shortened(field.text, 40);
    }
    return list.cut ? line + ", ..." : line;
}

bool values_differ(const IdView& first, const IdView& second) {
    if (!first.home || !second.home) return false;
    const TypeInfo& type = first.home.type();
    bool differ = false;
    first.with_value([&](const void* a) {
        second.with_value([&](const void* b) {
            differ = type.shape != nullptr ? std::is_neq(order_values(*type.shape, a, b))
                     : type.trivial        ? std::memcmp(a, b, type.size) != 0
                                           : type.equal != nullptr && !type.equal(a, b);
        });
    });
    return differ;
}

}  // namespace weft::detail::inspector
