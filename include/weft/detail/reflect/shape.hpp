#pragma once

// A shape is what is known about a value at run time: a tree of records, arrays and vectors with
// numbers, entities and strings at its leaves. A type that holds a vector of itself makes a loop.
//
// An enum is an integer that may have enumerators. A standard container is a codec that also has
// ContainerOps: a walk that ignores them is correct, and pays for a copy.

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

/// "i8", "f32", "bool", "entity" and so on.
constexpr std::string_view kind_name(ShapeKind kind) {
    constexpr const char* names[] = {"i8",     "i16",    "i32",   "i64",    "u8",     "u16",
                                     "u32",    "u64",    "f32",   "f64",    "bool",   "entity",
                                     "string", "opaque", "array", "vector", "record", "codec"};
    return names[static_cast<std::size_t>(kind)];
}

struct Shape;

struct ShapeEnumerator {
    std::string_view name;
    /// Extended to 64 bits, with its sign if the kind has one.
    std::uint64_t bits = 0;
};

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
    /// Follows `construct`, for a value that works from its own shape.
    void (*bind)(void* value, const Shape& shape) = nullptr;
};

struct VectorOps {
    std::size_t (*size)(const void* vector);
    const void* (*data)(const void* vector);
    void (*resize)(void* vector, std::size_t count);
    /// For a StandInList, which construct_value() tells what it holds.
    void (*bind)(void* vector, const Shape& element) = nullptr;
};

/// Access to a value through the stand-in that its Codec makes.
struct CodecOps {
    void (*read)(const void* value, void (*visit)(void* context, const void* stand_in),
                 void* context);
    /// Encodes, lets `visit` change the stand-in, and decodes. False if the codec refuses it.
    bool (*edit)(void* value, void (*visit)(void* context, void* stand_in), void* context);
};

/// A pair and std::monostate are plain records, and have no ContainerOps.
enum class ContainerKind : std::uint8_t { other, optional, tuple, variant, set, map, record };

constexpr std::string_view container_name(ContainerKind kind) {
    constexpr const char* names[] = {"", "optional", "tuple", "variant", "set", "map", "pair"};
    return names[static_cast<std::size_t>(kind)];
}

/// The names of the records whose fields are known by their positions.
inline constexpr const char* pair_name = "std::pair";
inline constexpr const char* tuple_name = "std::tuple";

/// One thing in a container.
struct ContainerItem {
    /// Which of ContainerOps::parts the value has.
    std::size_t part;
    /// In a map, the key.
    const void* value;
    /// Null except in a map.
    const void* mapped;
};
using ItemVisit = void (*)(void* context, const ContainerItem& item);

struct KeyChange {
    const void* from;
    void* to;
};

/// Access to a standard container in place. An operation is null for the kinds that it omits.
struct ContainerOps {
    ContainerKind kind = ContainerKind::other;
    /// Whether the order of each() is an accident.
    bool hashed = false;
    /// The element; a map's key and value; or a tuple's or a variant's types, with their names.
    const ShapeField* parts = nullptr;
    std::size_t part_count = 0;
    void (*each)(const void* container, ItemVisit visit, void* context) = nullptr;
    /// The address of a part of an optional, a variant or a tuple. If absent, a default is made.
    void* (*select)(void* container, std::size_t part) = nullptr;
    /// Empties an optional, a set or a map.
    void (*clear)(void* container) = nullptr;
    /// Moves a key, and its value, into a set or a map. False if the key is there already.
    bool (*insert)(void* container, void* key, void* mapped) = nullptr;
    /// Replaces keys that hold entities, all at once. An item whose new key is taken is dropped.
    void (*rekey)(void* container, const KeyChange* changes, std::size_t count) = nullptr;
};

struct Shape {
    ShapeKind kind = ShapeKind::record;
    /// The saved name of a record, a codec or an enum.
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
    const ContainerOps* container = nullptr;
    /// In the order listed. Several may have one value.
    const ShapeEnumerator* enumerators = nullptr;
    std::size_t enumerator_count = 0;
};

/// The vector in a container's stand-in. It works from its element's shape, so that no std::vector
/// is compiled for it.
struct StandInList {
    const Shape* element = nullptr;
    void* first = nullptr;
    std::size_t length = 0;
    std::size_t capacity = 0;

    static void construct(void* list);
    static void relocate(void* to, void* from);
    static void destroy(void* list);
    static std::size_t size(const void* list);
    static const void* data(const void* list);
    static void resize(void* list, std::size_t count);
    static void bind(void* list, const Shape& element);
};
inline constexpr ValueOps stand_in_list_values{StandInList::construct, nullptr,
                                               StandInList::relocate, StandInList::destroy};
inline constexpr VectorOps stand_in_list_ops{StandInList::size, StandInList::data,
                                             StandInList::resize, StandInList::bind};

/// The CodecOps of a container. A hash table's stand-in is sorted, and of equal keys the first is
/// kept. Where two of a variant's lists have an element, the one that it did not hold is chosen.
void read_container(const Shape& shape, const void* value, void (*visit)(void*, const void*),
                    void* context);
bool edit_container(const Shape& shape, void* value, void (*visit)(void*, void*), void* context);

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
