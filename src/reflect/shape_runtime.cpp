#include "reflect/shape_runtime.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "reflect/enums.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft {

void FieldValue::set_real(double number) {
    kind_ = Kind::real;
    bits_ = std::bit_cast<std::uint64_t>(number);
}

namespace detail {
namespace {

constexpr std::size_t max_value_size = std::size_t{1} << 30U;
constexpr std::size_t max_value_alignment = 4096;

static_assert(static_cast<int>(FieldType::opaque) == static_cast<int>(ShapeKind::opaque));

std::size_t round_up_to(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

}  // namespace

RuntimeShape::RuntimeShape(Heap& heap, const ComponentSpec& spec)
    : enumerators_(heap),
      text_(heap),
      details_(heap),
      fields_(heap),
      layout_(spec.layout),
      construct_(spec.construct),
      copy_(spec.copy),
      destroy_(spec.destroy),
      context_(spec.context) {
    std::size_t characters = spec.name.size();
    std::size_t enumerators = 0;
    for (const FieldSpec& field : spec.fields) {
        characters += field.name.size() + field.default_value.text_.size();
        const std::string& list = field.enumerators;
        if (list.empty()) continue;
        characters += list.size() + spec.name.size() + 1 + field.name.size();
        const auto commas = static_cast<std::size_t>(std::count(list.begin(), list.end(), ','));
        enumerators += std::min(commas + 1, max_defined_enumerators);
    }
    enumerators_.reserve(enumerators);
    text_.reserve(characters);
    details_.reserve(spec.fields.size());
    fields_.reserve(spec.fields.size());

    root_.name = keep(spec.name);
    if (spec.name.empty()) refuse("the component has no name. Give it one");
    if (layout_ > Layout::fields) {
        refuse("the layout is unknown. Use paged, sparse or fields");
    }
    if (spec.size != 0) {
        if (!spec.fields.empty()) refuse("it has both fields and a size. Give one or the other");
        if (layout_ == Layout::fields) {
            refuse("an opaque component cannot have the fields layout. List its fields");
        }
        check_block("it", spec.size, spec.alignment);
        root_.kind = ShapeKind::opaque;
        root_.size = spec.size;
        root_.alignment = spec.alignment;
        root_.trivial = copy_ == nullptr && destroy_ == nullptr;
        return;
    }
    if (construct_ != nullptr || copy_ != nullptr || destroy_ != nullptr || spec.alignment != 1) {
        refuse("callbacks and an alignment are for opaque components. Give a size, or drop them");
    }

    for (const FieldSpec& field : spec.fields) add_field(field);
    root_.size = round_up_to(root_.size, root_.alignment);
    root_.fields = fields_.data();
    root_.field_count = fields_.size();

    Vector<std::string_view> names{heap};
    for (const ShapeField& field : fields_) names.push_back(field.name);
    std::sort(names.begin(), names.end());
    if (const auto* twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
        refuse("two fields are named '" + std::string{*twice} + "'. Rename one");
    }
}

void RuntimeShape::refuse(const std::string& problem) const {
    fail(text_.heap().errors, ErrorCode::invalid_argument,
         "define() of '" + std::string{name()} + "': " + problem + ".");
}

void RuntimeShape::check_block(const std::string& what, std::size_t size,
                               std::size_t alignment) const {
    if (count_bits(alignment) != 1 || alignment > max_value_alignment) {
        refuse(what + " has the alignment " + std::to_string(alignment) +
               ". Use a power of two up to 4096");
    }
    if (size == 0 || size % alignment != 0 || size > max_value_size) {
        refuse(what + " has the size " + std::to_string(size) +
               ". Use a multiple of its alignment, from 1 byte to 1 GiB");
    }
}

std::string_view RuntimeShape::keep(std::string_view text) {
    const char* first = text_.end();
    for (const char c : text) text_.push_reserved(c);
    return {first, text.size()};
}

void RuntimeShape::add_field(const FieldSpec& spec) {
    const std::string what = "the field '" + spec.name + "'";
    if (spec.name.empty()) refuse("a field has no name. Give it one");
    if (spec.type < FieldType::i8 || spec.type > FieldType::opaque) {
        refuse(what + " has an unknown type. Use a FieldType");
    }
    if (spec.count == 0) refuse(what + " has a count of 0. Use 1 for a single value");

    details_.push_reserved({});
    Field& field = details_.back();
    if (spec.type == FieldType::opaque) {
        check_block(what, spec.size, spec.alignment);
        field.element = {ShapeKind::opaque, {}, spec.size, spec.alignment};
    } else if (spec.size != 0 || spec.alignment != 1) {
        refuse(what + " has a size or an alignment, but is not opaque. Drop them");
    } else {
        field.element = leaf_shapes[static_cast<std::size_t>(spec.type)];
    }

    const std::size_t offset = round_up_to(root_.size, field.element.alignment);
    if (spec.count > (max_value_size - offset) / field.element.size) {
        refuse(what + " takes a value past 1 GiB. Make it smaller");
    }
    field.array = field.element;
    field.array.kind = ShapeKind::array;
    field.array.size *= spec.count;
    field.array.element = &field.element;
    field.array.count = spec.count;
    field.array.ops = nullptr;

    field.kind = spec.default_value.kind_;
    field.bits = spec.default_value.bits_;
    field.text = keep(spec.default_value.text_);
    if (!spec.enumerators.empty()) add_enumerators(spec, field);
    // Strings and opaque bytes keep their default as text.
    std::string text(spec.type == FieldType::opaque ? field.text.size() : 0, '\0');
    void* image = field.image;
    if (spec.type == FieldType::string) image = &text;
    if (spec.type == FieldType::opaque) image = text.data();
    if (field.kind != FieldValue::Kind::none && !store(field.element, image, spec.default_value)) {
        refuse("the default of " + what + " does not fit its type, " +
               std::string{kind_name(field.element.kind)} + ". Change one of them");
    }

    fields_.push_reserved(
        {keep(spec.name), offset, spec.count == 1 ? &field.element : &field.array});
    root_.size = offset + field.array.size;
    root_.alignment = std::max(root_.alignment, field.element.alignment);
    root_.has_entities = root_.has_entities || field.element.has_entities;
    root_.trivial = root_.trivial && field.element.trivial;
}

void RuntimeShape::add_enumerators(const FieldSpec& spec, Field& field) {
    field.enumerators = keep(spec.enumerators);
    std::vector<ShapeEnumerator> items;
    const std::string problem = parse_enumerators(field.enumerators, field.element.kind, items);
    if (!problem.empty()) refuse("the field '" + spec.name + "' " + problem);
    field.element.name = keep(std::string{name()} + "." + spec.name);
    field.element.enumerators = enumerators_.end();
    field.element.enumerator_count = items.size();
    for (const ShapeEnumerator& item : items) enumerators_.push_reserved(item);
}

bool RuntimeShape::store(const Shape& leaf, void* to, const FieldValue& value) {
    using Kind = FieldValue::Kind;
    const ShapeKind kind = leaf.kind;
    const bool zero = value.kind_ == Kind::none;
    if (kind == ShapeKind::string && (zero || value.kind_ == Kind::text)) {
        *static_cast<std::string*>(to) = value.text_;
        return true;
    }
    if (value.kind_ == Kind::text) {
        if (is_named_enum(leaf)) return store_enum_names(leaf, to, value.text_);
        if (kind != ShapeKind::opaque || value.text_.size() != leaf.size) return false;
        std::memcpy(to, value.text_.data(), leaf.size);
        return true;
    }
    if (kind == ShapeKind::entity && (zero || value.kind_ == Kind::entity)) {
        store_as(to, Entity::from_bits(value.bits_));
        return true;
    }
    if (kind > ShapeKind::boolean || value.kind_ == Kind::entity) return false;

    Integer integer{value.bits_, value.kind_ == Kind::negative};
    const double real =
        value.kind_ == Kind::real ? std::bit_cast<double>(value.bits_) : integer.real();
    if (is_real(kind)) return store_real(kind, to, real);
    if (value.kind_ == Kind::real && !to_integer(real, integer)) return false;
    return store_integer(kind, to, integer);
}

void RuntimeShape::construct(void* value) const {
    if (size() == 0) return;
    if (trivial()) {
        std::memset(value, 0, size());
    } else {
        construct_value(root_, value);
    }
    if (construct_ != nullptr) construct_(value, context_);
    Finally undo{[&] { destroy(value); }};
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        const Field& field = details_[i];
        if (field.kind == FieldValue::Kind::none) continue;
        for (std::size_t n = 0; n < field.array.count; ++n) {
            void* element = byte_offset(value, fields_[i].offset + n * field.element.size);
            if (field.element.kind == ShapeKind::string) {
                static_cast<std::string*>(element)->assign(field.text);
            } else if (field.element.kind == ShapeKind::opaque) {
                std::memcpy(element, field.text.data(), field.text.size());
            } else {
                std::memcpy(element, field.image, field.element.size);
            }
        }
    }
    undo.dismiss();
}

void RuntimeShape::check_copyable() const {
    if (copyable()) return;
    fail(text_.heap().errors, ErrorCode::unsupported,
         "A value of '" + std::string{name()} +
             "' cannot be copied: it has a destroy callback but no copy callback. Give it one.");
}

void RuntimeShape::copy_construct(void* to, const void* from) const {
    if (size() == 0) return;
    if (trivial()) return assign_value(root_, to, from);
    check_copyable();
    if (copy_ != nullptr) return copy_(to, from, context_);
    construct_value(root_, to);
    Finally undo{[&] { destroy(to); }};
    assign_value(root_, to, from);
    undo.dismiss();
}

void RuntimeShape::assign(void* to, const void* from) const {
    if (size() == 0 || to == from) return;
    if (movable()) return assign_value(root_, to, from);
    check_copyable();
    destroy(to);
    copy_(to, from, context_);
}

void RuntimeShape::relocate(void* to, void* from) const noexcept {
    if (size() == 0) return;
    if (movable()) return relocate_value(root_, to, from);
    if (copy_ == nullptr) {
        std::memcpy(to, from, size());
        return;
    }
    copy_(to, from, context_);
    destroy(from);
}

void RuntimeShape::destroy(void* value) const noexcept {
    if (destroy_ != nullptr) destroy_(value, context_);
    if (shape() != nullptr) destroy_value(root_, value);
}

ComponentSpec RuntimeShape::spec() const {
    ComponentSpec spec{std::string{name()}, layout_, {},       0,       1,
                       construct_,          copy_,   destroy_, context_};
    if (shape() == nullptr) {
        spec.size = size();
        spec.alignment = alignment();
    }
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        const Field& field = details_[i];
        FieldSpec& out = spec.fields.emplace_back();
        out.name = fields_[i].name;
        out.type = static_cast<FieldType>(field.element.kind);
        out.count = field.array.count;
        out.enumerators = field.enumerators;
        out.default_value.kind_ = field.kind;
        out.default_value.bits_ = field.bits;
        out.default_value.text_ = field.text;
        if (out.type == FieldType::opaque) {
            out.size = field.element.size;
            out.alignment = field.element.alignment;
        }
    }
    return spec;
}

}  // namespace detail
}  // namespace weft
