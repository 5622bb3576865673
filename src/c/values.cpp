// Reflection, and the values that C cannot handle as plain bytes. A weft_type is a Shape.

#include "c/ids.hpp"
#include "c/world.hpp"
#include "doors/builder_live.hpp"
#include "reflect/containers.hpp"
#include "reflect/shape_numbers.hpp"

using namespace weft;
using namespace weft::c;
using detail::Shape;
using detail::ShapeKind;

struct weft_value {
    void leave(WorldView world) noexcept { value.destroy(world.heap()); }

    detail::LooseValue value;
    detail::WeakView weak;
};

namespace {

static_assert(WEFT_CONTAINER_MAP == static_cast<int>(detail::ContainerKind::map));

const weft_type* type_of(const Shape* shape) { return reinterpret_cast<const weft_type*>(shape); }

const Shape& shape_in(const weft_type* type) {
    return *reinterpret_cast<const Shape*>(required(type, "type"));
}

const Shape& shape_in(const weft_type* type, ShapeKind kind) {
    const Shape& shape = shape_in(type);
    if (shape.kind != kind) {
        refuse_argument("The type's kind is " + std::string{kind_name(shape.kind)} + ", not " +
                        std::string{kind_name(kind)} + ". Ask weft_get_type_info() first.");
    }
    return shape;
}

}  // namespace

weft_status weft_get_type_info(const weft_type* type, weft_type_info* info) {
    return guarded(__func__, [&] {
        const Shape& shape = shape_in(type);
        write_struct(
            info,
            {0, static_cast<std::uint32_t>(shape.kind), shape.trivial ? 1U : 0U, shape.size,
             shape.alignment, shape.kind == ShapeKind::record ? shape.field_count : shape.count,
             type_of(shape.element), shape.name.empty() ? "" : shape.name.data(), shape.name.size(),
             shape.enumerator_count, static_cast<std::size_t>(container_kind(shape))},
            "info");
    });
}

weft_status weft_get_enumerator_info(const weft_type* type, size_t enumerator,
                                     weft_enumerator_info* info) {
    return guarded(__func__, [&] {
        const Shape& shape = shape_in(type);
        if (enumerator >= shape.enumerator_count) {
            refuse_argument("Enumerator " + std::to_string(enumerator) +
                            " was asked of a type that has " +
                            std::to_string(shape.enumerator_count) + ". They are numbered from 0.");
        }
        const detail::ShapeEnumerator& found = shape.enumerators[enumerator];
        write_struct(
            info, {0, found.name.data(), found.name.size(), static_cast<std::int64_t>(found.bits)},
            "info");
    });
}

weft_status weft_get_field_info(const weft_type* record, size_t field, weft_field_info* info) {
    return guarded(__func__, [&] {
        const Shape& shape = shape_in(record, ShapeKind::record);
        if (field >= shape.field_count) {
            refuse_argument("Field " + std::to_string(field) + " was asked of a record that has " +
                            std::to_string(shape.field_count) + ". They are numbered from 0.");
        }
        const detail::ShapeField& found = shape.fields[field];
        write_struct(info,
                     {0, found.name.data(), found.name.size(), found.offset, type_of(found.shape)},
                     "info");
    });
}

weft_status weft_value_create(weft_world* world, weft_id id, weft_value** value) {
    return guarded(__func__, [&] {
        weft_value*& out = result(value, "value");
        // Any system may make a value, for its commands.
        const WorldView view = view_of(world);
        value_type_of(view, from_c(id));
        auto made = std::make_unique<weft_value>();
        made->value = detail::LooseValue::make(view, from_c(id), nullptr);
        made->weak = detail::WeakView{view, made.get()};
        out = made.release();
    });
}

void weft_value_destroy(weft_value* value) {
    if (value != nullptr) value->weak = {};
    delete value;
}

void* weft_value_data(const weft_value* value) {
    return value != nullptr ? value->value.data : nullptr;
}

const char* weft_string_get(const void* string, size_t* length) {
    const auto* text = static_cast<const std::string*>(string);
    give(length, text != nullptr ? text->size() : 0);
    return text != nullptr ? text->c_str() : nullptr;
}

weft_status weft_string_set(void* string, const char* text, size_t length) {
    return guarded(__func__, [&] {
        static_cast<std::string*>(required(string, "string"))
            ->assign(length != 0 ? required(text, "text") : "", length);
    });
}

weft_status weft_vector_get(const weft_type* type, const void* vector, void** elements,
                            size_t* count) {
    return guarded(__func__, [&] {
        void*& first = result(elements, "elements");
        std::size_t& length = result(count, "count");
        const detail::VectorOps& operations = *shape_in(type, ShapeKind::vector).vector;
        first = const_cast<void*>(operations.data(required(vector, "vector")));
        length = operations.size(vector);
    });
}

weft_status weft_vector_resize(const weft_type* type, void* vector, size_t count) {
    return guarded(__func__, [&] {
        shape_in(type, ShapeKind::vector).vector->resize(required(vector, "vector"), count);
    });
}

weft_status weft_codec_read(const weft_type* type, const void* value,
                            weft_status (*visit)(void* context, const void* stand_in),
                            void* context) {
    return guarded(__func__, [&] {
        required(visit, "visit");
        read_stand_in(shape_in(type, ShapeKind::codec), required(value, "value"),
                      [&](const void* stand_in) { call_back({}, visit, context, stand_in); });
    });
}

weft_status weft_codec_edit(const weft_type* type, void* value,
                            weft_status (*visit)(void* context, void* stand_in), void* context) {
    return guarded(__func__, [&] {
        required(visit, "visit");
        const Shape& shape = shape_in(type, ShapeKind::codec);
        if (!edit_stand_in(shape, required(value, "value"),
                           [&](void* stand_in) { call_back({}, visit, context, stand_in); })) {
            const std::string_view name =
                shape.container != nullptr ? container_name(shape.container->kind) : shape.name;
            refuse(WEFT_ERROR_DATA, "The codec of " + std::string{name} +
                                        " refused the stand-in. Give it a value that it accepts.");
        }
    });
}
