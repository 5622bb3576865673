#include <weft/reflect.hpp>

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/shape_numbers.hpp"
#include "reflect/shape_runtime.hpp"

namespace weft {

static_assert(static_cast<int>(TypeKind::codec) == static_cast<int>(detail::ShapeKind::codec) &&
              static_cast<int>(TypeKind::map) - static_cast<int>(TypeKind::codec) ==
                  static_cast<int>(detail::ContainerKind::map));

const detail::Shape& TypeView::shape() const {
    static constexpr detail::Shape nothing;
    return shape_ != nullptr ? *shape_ : nothing;
}

TypeKind TypeView::kind() const {
    return static_cast<TypeKind>(static_cast<int>(shape().kind) +
                                 static_cast<int>(container_kind(shape())));
}

std::size_t TypeView::field_count() const {
    const bool has_parts = kind() == TypeKind::tuple || kind() == TypeKind::variant;
    return has_parts ? shape().container->part_count : shape().field_count;
}

FieldView TypeView::field(std::size_t position) const {
    if (position >= field_count()) return {};
    const bool record = kind() == TypeKind::record;
    const detail::ShapeField& found =
        (record ? shape().fields : shape().container->parts)[position];
    return {found.name, record ? found.offset : 0, TypeView{found.shape}};
}

FieldView TypeView::field(std::string_view name) const {
    std::size_t position = 0;
    while (position < field_count() && field(position).name != name) ++position;
    return field(position);
}

TypeView TypeView::element() const {
    if (shape().container == nullptr) return TypeView{shape().element};
    if (kind() == TypeKind::tuple || kind() == TypeKind::variant) return {};
    return TypeView{&part_shape(shape(), kind() == TypeKind::map ? 1 : 0)};
}

TypeView TypeView::key() const {
    return TypeView{kind() == TypeKind::map ? &part_shape(shape(), 0) : nullptr};
}

EnumeratorView TypeView::enumerator(std::size_t position) const {
    if (position >= enumerator_count()) return {};
    const detail::ShapeEnumerator& found = shape().enumerators[position];
    return {found.name, static_cast<std::int64_t>(found.bits)};
}

std::optional<double> ValueView::number() const {
    if (type_.kind() == TypeKind::f32) return detail::load_as<float>(data_);
    if (type_.kind() == TypeKind::f64) return detail::load_as<double>(data_);
    if (type_.kind() > TypeKind::boolean) return std::nullopt;
    return load_integer(type_.shape().kind, data_).real();
}

std::optional<std::int64_t> ValueView::integer() const {
    if (type_.kind() > TypeKind::u64 && type_.kind() != TypeKind::boolean) return std::nullopt;
    return static_cast<std::int64_t>(load_integer(type_.shape().kind, data_).bits);
}

std::optional<Entity> ValueView::entity() const {
    if (type_.kind() != TypeKind::entity) return std::nullopt;
    return detail::load_as<Entity>(data_);
}

std::optional<std::string_view> ValueView::text() const {
    if (type_.kind() != TypeKind::string) return std::nullopt;
    return *static_cast<const std::string*>(data_);
}

std::string ValueView::to_string() const {
    std::string printed;
    if (data_ != nullptr) append_value(printed, type_.shape(), data_);
    return printed;
}

std::size_t ValueView::size() const {
    const detail::Shape& shape = type_.shape();
    if (shape.container != nullptr) return item_count(shape, data_);
    if (is_list(shape.kind)) return detail::Elements{shape, data_}.size();
    return shape.codec != nullptr ? 1 : shape.field_count;
}

ValueView ValueView::operator[](std::string_view name) const {
    for (std::size_t i = 0; i < type_.field_count(); ++i) {
        if (type_.field(i).name != name) continue;
        if (type_.kind() != TypeKind::variant) return at(i);
        return only_item(type_.shape(), data_).part == i ? at(0) : ValueView{};
    }
    return {};
}

ValueView ValueView::at(std::size_t position) const {
    const detail::Shape& shape = type_.shape();
    if (has_keys(shape) || type_.kind() == TypeKind::codec || position >= size()) return {};
    if (is_list(shape.kind)) return {type_.element(), detail::Elements{shape, data_}[position]};
    if (shape.container == nullptr) {
        const FieldView field = type_.field(position);
        return {field.type, detail::byte_offset(data_, field.offset)};
    }
    ValueView found;
    for_each_item(shape, data_, [&](const detail::ContainerItem& item) {
        if (position-- == 0) found = {TypeView{&part_shape(shape, item.part)}, item.value};
    });
    return found;
}

void ValueView::walk(PartVisit visit, void* context, bool entries) const {
    const detail::Shape& shape = type_.shape();
    if (type_.kind() == TypeKind::map) {
        for_each_item(shape, data_, [&](const detail::ContainerItem& item) {
            const ValueView key{type_.key(), item.value};
            const std::string printed = entries || key.text() ? "" : key.to_string();
            visit(context, key.text().value_or(printed), key, {type_.element(), item.mapped});
        });
    } else if (entries) {
        return;
    } else if (shape.container != nullptr) {
        for_each_item(shape, data_, [&](const detail::ContainerItem& item) {
            visit(context, type_.field(item.part).name, {},
                  {TypeView{&part_shape(shape, item.part)}, item.value});
        });
    } else if (shape.codec != nullptr) {
        read_stand_in(shape, data_,
                      [&](const void* inner) { visit(context, {}, {}, {type_.element(), inner}); });
    } else {
        for (std::size_t i = 0; i < size(); ++i) visit(context, type_.field(i).name, {}, at(i));
    }
}

bool ValueRef::set(const FieldValue& value) const {
    return detail::RuntimeShape::store(type().shape(), data(), value);
}

bool ValueRef::resize(std::size_t count) const {
    const detail::Shape& shape = type().shape();
    if (shape.vector != nullptr) {
        shape.vector->resize(data(), count);
        return true;
    }
    if (type().kind() != TypeKind::optional || count > 1) return false;
    if (count == 0)
        shape.container->clear(data());
    else
        shape.container->select(data(), 0);
    return true;
}

ValueRef ValueRef::select(std::string_view name) const {
    const detail::Shape& shape = type().shape();
    if (type().kind() != TypeKind::variant) return {};
    const std::size_t part = find_alternative(shape, name);
    return {type().field(part).type, shape.container->select(data(), part)};
}

}  // namespace weft
