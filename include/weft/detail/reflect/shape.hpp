#pragma once

// A shape is what is known about a value at run time: a tree of records, arrays and vectors with
// numbers, entities and strings at its leaves. A type that holds a vector of itself makes a loop.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <weft/entity.hpp>

namespace weft::detail {

/// The kinds up to `opaque` have the values of their namesakes in FieldType. Saves store these.
enum class ShapeKind : std::uint8_t {
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    f32,
    f64,
    boolean,
    entity,
    string,
    opaque,
    array,
    vector,
    record,
    codec,
};

struct Shape;

struct ShapeField {
    std::string_view name;
    std::size_t offset = 0;
    const Shape* shape = nullptr;
};

/// A C++ type's own operations. Each is null where the type lacks it or its bytes are enough.
struct ValueOps {
    void (*construct)(void* value) = nullptr;
    void (*assign)(void* to, const void* from) = nullptr;
    void (*relocate)(void* to, void* from) = nullptr;
    void (*destroy)(void* value) = nullptr;
};

struct VectorOps {
    std::size_t (*size)(const void* vector);
    const void* (*data)(const void* vector);
    void (*resize)(void* vector, std::size_t count);
};

/// Access to a value through the stand-in that its Codec makes.
struct CodecOps {
    void (*read)(const void* value, void (*visit)(void* context, const void* stand_in),
                 void* context);
    /// Encodes, lets `visit` change the stand-in, and decodes. False if the codec refuses it.
    bool (*edit)(void* value, void (*visit)(void* context, void* stand_in), void* context);
};

struct Shape {
    ShapeKind kind = ShapeKind::record;
    /// The saved name of a record or a codec.
    std::string_view name{};
    std::size_t size = 0;
    std::size_t alignment = 1;
    bool has_entities = false;
    /// Whether memcpy copies it and there is nothing to destroy.
    bool trivial = true;
    const ShapeField* fields = nullptr;
    std::size_t field_count = 0;
    /// What an array or a vector holds, or a codec's stand-in.
    const Shape* element = nullptr;
    /// The length of an array.
    std::size_t count = 0;
    /// Null for numbers, arrays and run-time records, whose parts tell all.
    const ValueOps* ops = nullptr;
    const VectorOps* vector = nullptr;
    const CodecOps* codec = nullptr;
};

void construct_string(void* value);
void assign_string(void* to, const void* from);
void relocate_string(void* to, void* from);
void destroy_string(void* value);
inline constexpr ValueOps string_ops{construct_string, assign_string, relocate_string,
                                     destroy_string};

template <class T> constexpr Shape leaf_shape(ShapeKind kind, const ValueOps* ops = nullptr) {
    return {.kind = kind,
            .size = sizeof(T),
            .alignment = alignof(T),
            .has_entities = kind == ShapeKind::entity,
            .trivial = kind != ShapeKind::string,
            .ops = ops};
}

/// The shapes of the kinds up to `string`, indexed by kind. Inline, since MSVC imports no data from
/// a DLL unless it is marked, and marked data has no constant address.
inline constexpr Shape leaf_shapes[13] = {
    leaf_shape<std::int8_t>(ShapeKind::i8),
    leaf_shape<std::int16_t>(ShapeKind::i16),
    leaf_shape<std::int32_t>(ShapeKind::i32),
    leaf_shape<std::int64_t>(ShapeKind::i64),
    leaf_shape<std::uint8_t>(ShapeKind::u8),
    leaf_shape<std::uint16_t>(ShapeKind::u16),
    leaf_shape<std::uint32_t>(ShapeKind::u32),
    leaf_shape<std::uint64_t>(ShapeKind::u64),
    leaf_shape<float>(ShapeKind::f32),
    leaf_shape<double>(ShapeKind::f64),
    leaf_shape<bool>(ShapeKind::boolean),
    leaf_shape<Entity>(ShapeKind::entity),
    leaf_shape<std::string>(ShapeKind::string, &string_ops),
};

/// Appends the value as `{x: 1, y: 2}`.
void append_value(std::string& out, const Shape& shape, const void* value);
/// Replaces each handle in the value, null ones too, with what `map` returns for it.
void map_entities(const Shape& shape, void* value, Entity (*map)(void* context, Entity),
                  void* context);

inline bool is_trivial(const Shape& shape) { return shape.trivial; }
/// False only for a C++ type that has no default constructor and is not trivially copyable.
inline bool can_construct(const Shape& shape) {
    return shape.trivial || shape.ops == nullptr || shape.ops->construct != nullptr;
}
/// Value-initialises raw memory. If it throws, nothing is left constructed.
void construct_value(const Shape& shape, void* value);
/// Copies onto a constructed value.
void assign_value(const Shape& shape, void* to, const void* from);
/// Moves into raw memory and destroys the source.
void relocate_value(const Shape& shape, void* to, void* from) noexcept;
void destroy_value(const Shape& shape, void* value) noexcept;

inline void* byte_offset(void* base, std::size_t offset) {
    return static_cast<char*>(base) + offset;
}
inline const void* byte_offset(const void* base, std::size_t offset) {
    return static_cast<const char*>(base) + offset;
}

/// Calls `visit(const void* stand_in)` for a value whose shape is a codec.
template <class Visit> void read_stand_in(const Shape& shape, const void* value, Visit visit) {
    shape.codec->read(
        value, [](void* self, const void* stand_in) { (*static_cast<Visit*>(self))(stand_in); },
        &visit);
}
/// Calls `visit(void* stand_in)` and decodes the result. False if the codec refuses it.
template <class Visit> bool edit_stand_in(const Shape& shape, void* value, Visit visit) {
    return shape.codec->edit(
        value, [](void* self, void* stand_in) { (*static_cast<Visit*>(self))(stand_in); }, &visit);
}

}  // namespace weft::detail
