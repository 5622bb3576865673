#include <weft/detail/reflect/shape.hpp>

#include <cstdlib>
#include <cstring>

#include <weft/detail/reflect/shape_of.hpp>

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"

namespace weft::detail {
namespace {

// The fields of a record, or the elements of an array.
std::size_t part_count(const Shape& shape) {
    return shape.kind == ShapeKind::array ? shape.count : shape.field_count;
}

ShapeField part_at(const Shape& shape, std::size_t i) {
    if (shape.kind == ShapeKind::array) return {{}, i * shape.element->size, shape.element};
    return shape.fields[i];
}

void destroy_parts(const Shape& shape, void* value, std::size_t count) {
    while (count-- > 0) {
        const ShapeField part = part_at(shape, count);
        destroy_value(*part.shape, byte_offset(value, part.offset));
    }
}

}  // namespace

void construct_string(void* value) { value_ops<std::string>.construct(value); }
void assign_string(void* to, const void* from) { value_ops<std::string>.assign(to, from); }
void relocate_string(void* to, void* from) { value_ops<std::string>.relocate(to, from); }
void destroy_string(void* value) { value_ops<std::string>.destroy(value); }

void never_called() { std::abort(); }

void map_entities(const Shape& shape, void* value, Entity (*map)(void*, Entity), void* context) {
    if (!shape.has_entities) return;
    if (shape.kind == ShapeKind::entity) {
        Entity& entity = *static_cast<Entity*>(value);
        entity = map(context, entity);
    } else if (shape.container != nullptr) {
        map_container_entities(shape, value, map, context);
    } else if (shape.kind == ShapeKind::codec) {
        edit_stand_in(shape, value, [&](void* stand_in) {
            map_entities(*shape.element, stand_in, map, context);
        });
    } else {
        for_each_part(shape, value, [&](const Shape& part, const void* inner) {
            map_entities(part, const_cast<void*>(inner), map, context);
        });
    }
}

void construct_value(const Shape& shape, void* value) {
    if (shape.ops != nullptr && shape.ops->construct != nullptr) {
        shape.ops->construct(value);
        if (shape.ops->bind != nullptr) shape.ops->bind(value, shape);
        if (shape.vector != nullptr && shape.vector->bind != nullptr)
            shape.vector->bind(value, *shape.element);
        return;
    }
    std::memset(value, 0, shape.size);
    if (shape.ops != nullptr) return;
    if (shape.kind == ShapeKind::array && shape.element->kind <= ShapeKind::entity) return;
    std::size_t done = 0;
    Finally undo{[&] { destroy_parts(shape, value, done); }};
    for (; done < part_count(shape); ++done) {
        const ShapeField part = part_at(shape, done);
        construct_value(*part.shape, byte_offset(value, part.offset));
    }
    undo.dismiss();
}

void assign_value(const Shape& shape, void* to, const void* from) {
    if (to == from) return;
    if (shape.trivial) {
        std::memcpy(to, from, shape.size);
    } else if (shape.ops != nullptr && shape.ops->assign != nullptr) {
        shape.ops->assign(to, from);
    } else if (shape.kind == ShapeKind::vector) {
        const Elements source{shape, from};
        shape.vector->resize(to, source.size());
        const Elements copy{shape, to};
        for (std::size_t i = 0; i < source.size(); ++i)
            assign_value(*shape.element, copy[i], source[i]);
    } else if (shape.container != nullptr) {
        assign_container(shape, to, from);
    } else if (shape.kind == ShapeKind::codec) {
        read_stand_in(shape, from, [&](const void* source) {
            edit_stand_in(shape, to,
                          [&](void* stand_in) { assign_value(*shape.element, stand_in, source); });
        });
    } else {
        for (std::size_t i = 0; i < part_count(shape); ++i) {
            const ShapeField part = part_at(shape, i);
            assign_value(*part.shape, byte_offset(to, part.offset), byte_offset(from, part.offset));
        }
    }
}

void relocate_value(const Shape& shape, void* to, void* from) noexcept {
    if (shape.trivial) {
        std::memcpy(to, from, shape.size);
    } else if (shape.ops == nullptr) {
        for (std::size_t i = 0; i < part_count(shape); ++i) {
            const ShapeField part = part_at(shape, i);
            relocate_value(*part.shape, byte_offset(to, part.offset),
                           byte_offset(from, part.offset));
        }
    } else if (shape.ops->relocate != nullptr) {
        shape.ops->relocate(to, from);
    } else {
        construct_value(shape, to);
        assign_value(shape, to, from);
        destroy_value(shape, from);
    }
}

void destroy_value(const Shape& shape, void* value) noexcept {
    if (shape.trivial) return;
    if (shape.ops != nullptr) return shape.ops->destroy(value);
    destroy_parts(shape, value, part_count(shape));
}

}  // namespace weft::detail
