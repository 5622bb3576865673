#pragma once

/// \file
/// Weft's C API (C11), in the shared library weft::c. It is one file so that binding generators can
/// read it whole. Each call behaves as its C++ namesake does, and these rules hold throughout:
///
/// - A call that can fail returns a weft_status, and weft_last_error() then says why. A mistake
///   changes nothing. A handle that a failed call was to create is null.
/// - Results come through the last parameters. Those marked optional may be null.
/// - Each function that destroys a handle accepts null, and one whose world is gone.
/// - A struct that starts with `struct_size` may gain members at its end. Make it with WEFT_INIT.
///   Zero is every member's default. Structs that the library owns may also gain members. The other
///   structs, and the values of all constants, never change.
/// - A list goes to `(out, capacity, count)`: `*count` is its whole length, and as much as fits is
///   written. Strings are UTF-8 and end in a zero, and the library keeps no pointer to one.
/// - A callback must return: it may not throw, longjmp or yield across the library.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// \cond
#if defined(_WIN32) && defined(WEFT_C_BUILDING)
#define WEFT_API __declspec(dllexport)
#elif defined(_WIN32)
#define WEFT_API __declspec(dllimport)
#elif defined(__GNUC__)
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif
/// \endcond

/// An initialiser for a struct that may grow: `weft_field_desc x = WEFT_INIT(weft_field_desc,
/// .name = "x");`.
#define WEFT_INIT(type, ...) {.struct_size = sizeof(type), __VA_ARGS__}

#ifdef __cplusplus
extern "C" {
#endif

/// \name Statuses and callbacks
/// @{

/// WEFT_OK, WEFT_DONE, or a failure, which is positive. Later releases may add failures.
typedef int32_t weft_status;
enum {
    WEFT_DONE = -1,                    ///< A cursor has no more matches. Not a failure.
    WEFT_OK = 0,                       ///< Success.
    WEFT_ERROR_DEAD_ENTITY = 1,        ///< The handle is null, or its entity has died.
    WEFT_ERROR_ABSENT = 2,             ///< The component, pair or resource is not there.
    WEFT_ERROR_PRESENT = 3,            ///< It is already there.
    WEFT_ERROR_INVALID_ID = 4,         ///< The id does not suit the call.
    WEFT_ERROR_INDEX_IN_USE = 5,       ///< The chosen handle's index is taken or retired.
    WEFT_ERROR_OUT_OF_INDEXES = 6,     ///< No index is left in the id range.
    WEFT_ERROR_OUT_OF_MEMORY = 7,      ///< An allocation failed.
    WEFT_ERROR_CYCLE = 8,              ///< The link would make an entity its own ancestor.
    WEFT_ERROR_BEING_DESTROYED = 9,    ///< The entity is in the middle of its destruction.
    WEFT_ERROR_LOCKED = 10,            ///< Not allowed during this pass, listener or system.
    WEFT_ERROR_NAME_CONFLICT = 11,     ///< The name is taken.
    WEFT_ERROR_UNSUPPORTED = 12,       ///< The type, or this build, lacks what the call needs.
    WEFT_ERROR_INVALID_ARGUMENT = 13,  ///< Some other argument makes no sense.
    WEFT_ERROR_CORRUPT = 14,           ///< weft_world_validate() found a broken invariant.
    WEFT_ERROR_SCHEDULE = 15,          ///< The systems cannot be run as described.
    WEFT_ERROR_SYSTEM_FAILED = 16,     ///< A system failed.
    WEFT_ERROR_DATA = 1000,            ///< A file, a packet or query text could not be used.
    WEFT_ERROR_CALLBACK = 1001,        ///< A callback failed, or C++ code threw.
    WEFT_ERROR_WORLD_GONE = 1002,      ///< The handle's world has been destroyed.
};

/// The library's version, such as "0.1.0".
WEFT_API const char* weft_version(void);
/// The message of this thread's latest failure, valid until its next. Never null.
WEFT_API const char* weft_last_error(void);
/// For a callback to return: keeps the message, and gives WEFT_ERROR_CALLBACK.
WEFT_API weft_status weft_fail(const char* message);

/// Frees the context of a callback that the library keeps. It is optional, and is called exactly
/// once: when the callback is dropped, or at once if the call that was given it fails.
typedef void (*weft_release_fn)(void* context);

/// Text or bytes that the library writes. Each use replaces the contents and reuses the memory.
typedef struct weft_buffer weft_buffer;
/// Makes an empty buffer.
WEFT_API weft_status weft_buffer_create(weft_buffer** buffer);
/// Frees it.
WEFT_API void weft_buffer_destroy(weft_buffer* buffer);
/// Its contents, aligned for a weft_entity and followed by a zero byte. Valid until the buffer is
/// next written. Never null.
WEFT_API const char* weft_buffer_data(const weft_buffer* buffer);
/// Their length, without that zero.
WEFT_API size_t weft_buffer_size(const weft_buffer* buffer);

/// @}
/// \name Handles and ids
/// @{

/// An entity: its index in the high half and its generation in the low half. Null is 0.
typedef uint64_t weft_entity;
/// The wildcard: either half of a pair, in weft_has(), removals and queries.
#define WEFT_ANY UINT64_C(0xFFFFFFFF00000001)
/// The relation from a child to its parent. The builtins have the same ids in every world.
#define WEFT_CHILD_OF UINT64_C(0xF000000000000001)
/// The tag that hides an entity from queries that do not name it.
#define WEFT_DISABLED UINT64_C(0xF000000100000001)
/// The tag of a template, which hides it and its descendants likewise.
#define WEFT_PREFAB UINT64_C(0xF000000200000001)
/// The component that weft_set_name() sets.
#define WEFT_NAME UINT64_C(0xF000000300000001)

/// What an entity can hold: a component, another entity as a tag, or a pair.
typedef struct weft_id {
    weft_entity first;   ///< The component, the tag or the relation.
    weft_entity target;  ///< 0 unless it is a pair.
} weft_id;

/// The id of a component or a tag.
WEFT_API weft_id weft_id_of(weft_entity component);
/// The id of a pair. With a null target it is still a pair, which nothing can hold.
WEFT_API weft_id weft_pair(weft_entity relation, weft_entity target);

/// @}
/// \name Worlds
/// @{

/// Entities, their components and their pairs. For a C++ host's world, see <weft/c.hpp>.
typedef struct weft_world weft_world;

enum {
    WEFT_WORLD_STRICT = 1,  ///< Calls that would do nothing, such as a repeated add, fail.
};
/// What is fixed when a world is made.
typedef struct weft_world_desc {
    size_t struct_size;       ///< The struct's sizeof.
    uint32_t flags;           ///< WEFT_WORLD_ flags.
    uint32_t max_generation;  ///< An index retires after this generation; 0 for the greatest.
    /// The source of the world's memory, which may return null. Give both functions or neither.
    void* (*allocate)(void* context, size_t size, size_t alignment);
    /// Takes back memory, with the size and the alignment that were asked for.
    void (*deallocate)(void* context, void* memory, size_t size, size_t alignment);
    void* context;  ///< For those two.
} weft_world_desc;

/// What a world costs.
typedef struct weft_world_stats {
    size_t struct_size;  ///< The struct's sizeof.
    size_t entities;     ///< As weft_world_size().
    size_t pages;        ///< The pages, of 1,024 slots, that have entities.
    size_t bytes;        ///< All that it holds of its allocator.
} weft_world_stats;

/// Makes an empty world. `desc` is optional.
WEFT_API weft_status weft_world_create(const weft_world_desc* desc, weft_world** world);
/// Destroys the world, with its listeners called; of a borrowed one, only the handle. Fails inside
/// one of the world's own callbacks.
WEFT_API weft_status weft_world_destroy(weft_world* world);
/// The number of living entities, without those that stand for components.
WEFT_API size_t weft_world_size(const weft_world* world);
/// Confines the indexes of new handles to those from `first` up to, but not including, `end`.
WEFT_API weft_status weft_world_set_id_range(weft_world* world, uint32_t first, uint32_t end);
/// Makes room for `count` more entities with these ids.
WEFT_API weft_status weft_world_reserve(weft_world* world, const weft_id* ids, size_t id_count,
                                        size_t count);
/// Regroups entities within `max_moved` moves; SIZE_MAX for all. `moved` is optional.
WEFT_API weft_status weft_world_compact(weft_world* world, size_t max_moved, size_t* moved);
/// Checks every invariant, in linear time.
WEFT_API weft_status weft_world_validate(const weft_world* world);
/// Fills in `stats`, whose `struct_size` the caller sets.
WEFT_API weft_status weft_world_get_stats(const weft_world* world, weft_world_stats* stats);
/// Calls `declare` unless a module of this name has been applied. The components that it defines
/// get ids that depend only on the name and their order.
WEFT_API weft_status weft_world_apply(weft_world* world, const char* module,
                                      weft_status (*declare)(void* context), void* context);

/// @}
/// \name Component types
/// @{

/// The kinds of type. Those up to WEFT_OPAQUE can be fields of a component defined here.
enum {
    WEFT_I8 = 0,       ///< int8_t
    WEFT_I16 = 1,      ///< int16_t
    WEFT_I32 = 2,      ///< int32_t
    WEFT_I64 = 3,      ///< int64_t
    WEFT_U8 = 4,       ///< uint8_t
    WEFT_U16 = 5,      ///< uint16_t
    WEFT_U32 = 6,      ///< uint32_t
    WEFT_U64 = 7,      ///< uint64_t
    WEFT_F32 = 8,      ///< float
    WEFT_F64 = 9,      ///< double
    WEFT_BOOL = 10,    ///< bool
    WEFT_ENTITY = 11,  ///< weft_entity
    WEFT_STRING = 12,  ///< For weft_string_get() and weft_string_set(). Not plain bytes.
    WEFT_OPAQUE = 13,  ///< Plain bytes.
    WEFT_ARRAY = 14,   ///< A fixed number of elements.
    WEFT_VECTOR = 15,  ///< For weft_vector_get() and weft_vector_resize().
    WEFT_RECORD = 16,  ///< Named fields.
    WEFT_CODEC = 17,   ///< A C++ type that is reached with weft_codec_read() and weft_codec_edit().
};
/// The standard container that a WEFT_CODEC is, and its stand-in.
enum {
    WEFT_CONTAINER_NONE = 0,      ///< It is none.
    WEFT_CONTAINER_OPTIONAL = 1,  ///< A vector of no element or one.
    WEFT_CONTAINER_TUPLE = 2,     ///< A record with the fields "0", "1" and so on.
    /// A record with a vector for each alternative, of which one has an element. To change the
    /// alternative, give another an element.
    WEFT_CONTAINER_VARIANT = 3,
    WEFT_CONTAINER_SET = 4,  ///< A vector. Of equal elements, an edit keeps the first.
    WEFT_CONTAINER_MAP = 5,  ///< The same, of records with the fields "first" and "second".
};
/// How values are stored.
enum {
    WEFT_LAYOUT_PAGED = 0,   ///< Arrays of whole values.
    WEFT_LAYOUT_SPARSE = 1,  ///< A pool, for rare or large values.
    WEFT_LAYOUT_FIELDS = 2,  ///< One array for each field. Values have no address.
};
/// The traits of a component, a tag or a relation.
enum {
    WEFT_TRAIT_EXCLUSIVE = 1,         ///< A new target replaces the old.
    WEFT_TRAIT_TRANSIENT = 2,         ///< Snapshots, checksums and files leave it out.
    WEFT_TRAIT_DIES_WITH_TARGET = 4,  ///< A pair's source is destroyed with its target.
    WEFT_TRAIT_DIES_WITH_ID = 8,      ///< Its holders are destroyed when it is.
    WEFT_TRAIT_TRANSITIVE = 16,       ///< weft_has() and queries follow chains of its pairs.
    WEFT_TRAIT_SYMMETRIC = 32,        ///< Linking or unlinking a to b does the same from b to a.
};

/// One field of a component. Fields are laid out as in a C struct.
typedef struct weft_field_desc {
    size_t struct_size;  ///< The struct's sizeof.
    const char* name;    ///< Unique within the component.
    uint32_t kind;       ///< WEFT_I8 to WEFT_OPAQUE.
    uint32_t count;      ///< More than 1 makes it an array.
    /// One element's default, optional: its address, or for a string its text.
    const void* default_value;
    size_t size;       ///< Of a WEFT_OPAQUE element.
    size_t alignment;  ///< Of a WEFT_OPAQUE element.
    /// Optional. Makes an integer an enum, whose values files know by name: "idle, chase, flee =
    /// 7".
    const char* enumerators;
} weft_field_desc;

/// Give it `fields`; or a `size`, which makes it opaque; or neither, which makes it a tag.
typedef struct weft_component_desc {
    size_t struct_size;             ///< The struct's sizeof.
    const char* name;               ///< Unique within the world.
    const weft_field_desc* fields;  ///< An array.
    size_t field_count;             ///< Its length.
    uint32_t layout;                ///< A WEFT_LAYOUT_.
    uint32_t traits;                ///< WEFT_TRAIT_ flags.
    size_t size;                    ///< Of an opaque value. Such values are not saved.
    size_t alignment;               ///< Of an opaque value.
    /// Makes an opaque value in zeroed memory. Optional.
    void (*construct)(void* value, void* context);
    /// Copies one into raw memory. Without it the bytes are copied, unless there is a `destroy`:
    /// then values cannot be copied.
    void (*copy)(void* to, const void* from, void* context);
    /// Destroys one. Optional.
    void (*destroy)(void* value, void* context);
    void* context;  ///< For those three. It must outlive the world, its clones and its snapshots.
} weft_component_desc;

/// The description of a value or of a part of one. Valid while its world lives.
typedef struct weft_type weft_type;

/// What a world knows about an id. `name` does not end in a zero, and lasts as `type` does.
typedef struct weft_component_info {
    size_t struct_size;     ///< The struct's sizeof.
    const char* name;       ///< Empty for an ordinary entity.
    size_t name_length;     ///< In bytes.
    const weft_type* type;  ///< A record, a codec or an enum; null if the value is not described.
    size_t size;            ///< Of a value; 0 for a tag.
    size_t alignment;       ///< Of a value.
    uint32_t layout;        ///< A WEFT_LAYOUT_.
    uint32_t traits;        ///< WEFT_TRAIT_ flags.
} weft_component_info;

/// What a weft_type is.
typedef struct weft_type_info {
    size_t struct_size;        ///< The struct's sizeof.
    uint32_t kind;             ///< WEFT_I8 to WEFT_CODEC. Later releases may add kinds.
    uint32_t plain;            ///< 1 if its bytes can be copied and there is nothing to destroy.
    size_t size;               ///< In bytes.
    size_t alignment;          ///< In bytes.
    size_t count;              ///< Of a record's fields, or of an array's elements.
    const weft_type* element;  ///< What an array or a vector holds, or a codec's stand-in.
    const char* name;          ///< Of a record, a codec or an enum. It does not end in a zero.
    size_t name_length;        ///< In bytes.
    size_t enumerator_count;   ///< Not zero for an enum with names. Its kind is its integer's.
    size_t container;          ///< A WEFT_CONTAINER_.
} weft_type_info;

/// One of an enum's named values. `name` does not end in a zero.
typedef struct weft_enumerator_info {
    size_t struct_size;  ///< The struct's sizeof.
    const char* name;    ///< Valid as the type is.
    size_t name_length;  ///< In bytes.
    int64_t value;       ///< Cast it to uint64_t if the kind is unsigned.
} weft_enumerator_info;

/// One field of a record. `name` does not end in a zero.
typedef struct weft_field_info {
    size_t struct_size;     ///< The struct's sizeof.
    const char* name;       ///< Valid as the type is.
    size_t name_length;     ///< In bytes.
    size_t offset;          ///< From the start of the record.
    const weft_type* type;  ///< The field's own.
} weft_field_info;

/// Defines a component and gives its id.
WEFT_API weft_status weft_define(weft_world* world, const weft_component_desc* desc,
                                 weft_entity* component);
/// The component of this name, C++ types included; or null.
WEFT_API weft_entity weft_find_component(const weft_world* world, const char* name);
/// Lists the world's components, builtins too.
WEFT_API weft_status weft_components(const weft_world* world, weft_entity* out, size_t capacity,
                                     size_t* count);
/// Gives these traits to any living entity, besides those that it has.
WEFT_API weft_status weft_add_traits(weft_world* world, weft_entity component, uint32_t traits);
/// From now on, an entity that gains `component` gains a default `required` too, unless it has one.
WEFT_API weft_status weft_require(weft_world* world, weft_entity component, weft_entity required);
/// The component whose values the id has: itself, or a pair's relation or target. Null for a tag.
WEFT_API weft_entity weft_value_component(const weft_world* world, weft_id id);
/// Fills in `info`, whose `struct_size` the caller sets.
WEFT_API weft_status weft_get_component_info(const weft_world* world, weft_entity component,
                                             weft_component_info* info);
/// The same for a type.
WEFT_API weft_status weft_get_type_info(const weft_type* type, weft_type_info* info);
/// The same for a record's field, numbered from 0.
WEFT_API weft_status weft_get_field_info(const weft_type* record, size_t field,
                                         weft_field_info* info);
/// The same for an enum's enumerator, numbered from 0 in the order listed.
WEFT_API weft_status weft_get_enumerator_info(const weft_type* type, size_t enumerator,
                                              weft_enumerator_info* info);

/// @}
/// \name Values that are not plain bytes
/// @{

/// A value outside any entity: the way to build one that a C struct cannot stand for.
typedef struct weft_value weft_value;
/// Makes a value of the id's type, with its defaults.
WEFT_API weft_status weft_value_create(weft_world* world, weft_id id, weft_value** value);
/// Destroys it.
WEFT_API void weft_value_destroy(weft_value* value);
/// Its address; null once its world is gone.
WEFT_API void* weft_value_data(const weft_value* value);

/// The text of the WEFT_STRING at this address, valid until that changes. `length` is optional.
WEFT_API const char* weft_string_get(const void* string, size_t* length);
/// Overwrites the WEFT_STRING at this address. The text may hold zeros.
WEFT_API weft_status weft_string_set(void* string, const char* text, size_t length);
/// The elements of the WEFT_VECTOR at this address. They may be written if the vector may.
WEFT_API weft_status weft_vector_get(const weft_type* type, const void* vector, void** elements,
                                     size_t* count);
/// Changes their number. New ones have their defaults.
WEFT_API weft_status weft_vector_resize(const weft_type* type, void* vector, size_t count);
/// Calls `visit` with the stand-in of the WEFT_CODEC at this address.
WEFT_API weft_status weft_codec_read(const weft_type* type, const void* value,
                                     weft_status (*visit)(void* context, const void* stand_in),
                                     void* context);
/// The same, and then decodes the stand-in. WEFT_ERROR_DATA if the codec refuses it.
WEFT_API weft_status weft_codec_edit(const weft_type* type, void* value,
                                     weft_status (*visit)(void* context, void* stand_in),
                                     void* context);

/// @}
/// \name Entities and their components
/// A value is passed as the address of an object of the id's type, and is copied.
/// @{

/// What to spawn.
typedef struct weft_spawn_desc {
    size_t struct_size;         ///< The struct's sizeof.
    const weft_id* ids;         ///< What each entity is to hold.
    const void* const* values;  ///< Optional, beside `ids`. Null gives the default.
    size_t id_count;            ///< The length of both.
    // At most one of these three:
    const weft_entity* handles;  ///< The exact handle for each entity.
    const char* pool;            ///< The name of the pool whose pages they go in.
    const weft_entity* prefab;   ///< A tree to copy, whose root's values `ids` override.
} weft_spawn_desc;

/// Creates an entity with these ids. `values` and `entity` are optional.
WEFT_API weft_status weft_spawn(weft_world* world, const weft_id* ids, const void* const* values,
                                size_t id_count, weft_entity* entity);
/// Creates `count` entities. If one fails, those before it stay, and the rest of the optional
/// `entities` are null.
WEFT_API weft_status weft_spawn_n(weft_world* world, const weft_spawn_desc* desc, size_t count,
                                  weft_entity* entities);
/// Destroys the entity, after all that depends on it. `destroyed` is optional.
WEFT_API weft_status weft_destroy(weft_world* world, weft_entity entity, bool* destroyed);
/// Removes every component and pair, and keeps the entity.
WEFT_API weft_status weft_clear(weft_world* world, weft_entity entity);
/// Destroys every entity, hidden ones too. Resources, components, listeners and queries stay.
WEFT_API weft_status weft_world_clear(weft_world* world);
/// Whether the entity exists.
WEFT_API bool weft_alive(const weft_world* world, weft_entity entity);
/// Whether its destruction has begun and not ended.
WEFT_API bool weft_being_destroyed(const weft_world* world, weft_entity entity);
/// Gives the builtin tag that puts an entity outside the simulation, which snapshots, checksums and
/// files leave out. List it among the ids of a spawn: adding or removing it later fails.
WEFT_API weft_status weft_local_tag(weft_world* world, weft_entity* tag);
/// Whether a handle is, or was, that of an entity with that tag.
WEFT_API bool weft_is_local(weft_entity entity);

/// Adds the id with its default value, unless it is there. `added` is optional.
WEFT_API weft_status weft_add(weft_world* world, weft_entity entity, weft_id id, bool* added);
/// Inserts or overwrites. `value` is null exactly if the id is a tag.
WEFT_API weft_status weft_set(weft_world* world, weft_entity entity, weft_id id, const void* value);
/// Removes the id, which may have wildcards. `removed` is optional.
WEFT_API weft_status weft_remove(weft_world* world, weft_entity entity, weft_id id, bool* removed);
/// Removes it from every entity, hidden ones too.
WEFT_API weft_status weft_remove_all(weft_world* world, weft_id id);
/// Whether the entity is alive and has the id, which may have wildcards.
WEFT_API bool weft_has(const weft_world* world, weft_entity entity, weft_id id);
/// The value's address, valid until it is removed or the world is compacted, restored or loaded.
/// Fails if it is absent, and under WEFT_LAYOUT_FIELDS.
WEFT_API weft_status weft_get(const weft_world* world, weft_entity entity, weft_id id,
                              const void** value);
/// As weft_get(), for writing. It counts as a change for filters, and calls no listener.
WEFT_API weft_status weft_get_mut(weft_world* world, weft_entity entity, weft_id id, void** value);
/// As weft_get_mut(), after a weft_add() if the entity lacks the id.
WEFT_API weft_status weft_ensure(weft_world* world, weft_entity entity, weft_id id, void** value);
/// As weft_get(), but gives null if the entity is dead or lacks the id.
WEFT_API weft_status weft_find(const weft_world* world, weft_entity entity, weft_id id,
                               const void** value);
/// Assigns the value, in any layout, to the object at `out`.
WEFT_API weft_status weft_read(const weft_world* world, weft_entity entity, weft_id id, void* out);
/// Lists the address of each field of the value, in any layout, valid as that of weft_get() is.
WEFT_API weft_status weft_get_fields(const weft_world* world, weft_entity entity, weft_id id,
                                     const void** out, size_t capacity, size_t* count);
/// The same, for writing, as weft_get_mut().
WEFT_API weft_status weft_get_fields_mut(weft_world* world, weft_entity entity, weft_id id,
                                         void** out, size_t capacity, size_t* count);
/// Tells change filters and listeners that the value was written.
WEFT_API weft_status weft_modified(weft_world* world, weft_entity entity, weft_id id);
/// Lists all that the entity holds: components by name, entity tags, then pairs as linked.
WEFT_API weft_status weft_ids(const weft_world* world, weft_entity entity, weft_id* out,
                              size_t capacity, size_t* count);
/// Writes the entity's name, ids and described values, for people to read.
WEFT_API weft_status weft_describe(const weft_world* world, weft_entity entity, weft_buffer* text);

/// Sets the world's one value of a component. A null `value` adds the default unless it has one.
WEFT_API weft_status weft_set_resource(weft_world* world, weft_entity component, const void* value);
/// That value's address, for reading and writing until it is removed; or null.
WEFT_API void* weft_find_resource(const weft_world* world, weft_entity component);
/// The same, and it counts as a write for weft_system_if_resource_changed().
WEFT_API void* weft_find_resource_mut(weft_world* world, weft_entity component);
/// Destroys it. `removed` is optional.
WEFT_API weft_status weft_remove_resource(weft_world* world, weft_entity component, bool* removed);

/// @}
/// \name Many entities in one call
/// For a language that pays for each call. Each has the result of a loop over the entities. One
/// that is dead at the start, where that is a mistake, changes nothing. After any other failure
/// those before it stay done.
/// @{

/// A value of one id for each of several entities: whole, field by field, or both.
typedef struct weft_arrays {
    /// Optional: the first entity's value. The calls that set values only read it.
    void* whole;
    /// The bytes from one whole value to the next. With 0, one value serves for all.
    size_t stride;
    /// Optional: a pointer for each of the type's fields, which is null or else an array with that
    /// field of each entity, without gaps. It overrides `whole`. The field must be plain bytes.
    void* const* fields;
} weft_arrays;

/// As weft_spawn_n(), with `values` beside the `ids` in place of `desc->values`. What they do not
/// give is the default. Listeners see each entity with its own values.
WEFT_API weft_status weft_spawn_many(weft_world* world, const weft_spawn_desc* desc,
                                     const weft_arrays* values, size_t count,
                                     weft_entity* entities);
/// As weft_read() for each entity. Fails, with nothing written, if one lacks the id.
WEFT_API weft_status weft_read_many(const weft_world* world, const weft_entity* entities,
                                    size_t count, weft_id id, const weft_arrays* out);
/// As weft_set() for each. Without `whole`, the other fields stay, or are the default if it is new.
WEFT_API weft_status weft_set_many(weft_world* world, const weft_entity* entities, size_t count,
                                   weft_id id, const weft_arrays* values);
/// As weft_add() for each. The optional `added` counts those that lacked the id.
WEFT_API weft_status weft_add_many(weft_world* world, const weft_entity* entities, size_t count,
                                   weft_id id, size_t* added);
/// As weft_remove() for each. The optional `removed` counts those that had the id.
WEFT_API weft_status weft_remove_many(weft_world* world, const weft_entity* entities, size_t count,
                                      weft_id id, size_t* removed);
/// As weft_destroy() for each. The optional `destroyed` counts those that were alive at their turn.
WEFT_API weft_status weft_destroy_many(weft_world* world, const weft_entity* entities, size_t count,
                                       size_t* destroyed);

/// @}
/// \name Relationships and names
/// @{

/// The entity's nth target in the order linked, or null. With WEFT_CHILD_OF, its parent.
WEFT_API weft_entity weft_target(const weft_world* world, weft_entity entity, weft_entity relation,
                                 size_t n);
/// Lists its targets, in the order linked.
WEFT_API weft_status weft_targets(const weft_world* world, weft_entity entity, weft_entity relation,
                                  weft_entity* out, size_t capacity, size_t* count);
/// Lists those that have it as a target. With WEFT_CHILD_OF, its children.
WEFT_API weft_status weft_sources(const weft_world* world, weft_entity entity, weft_entity relation,
                                  weft_entity* out, size_t capacity, size_t* count);
/// Lists all that lies below it, each parent before its children.
WEFT_API weft_status weft_descendants(const weft_world* world, weft_entity entity, weft_entity* out,
                                      size_t capacity, size_t* count);
/// As weft_has(), but false for a pair that holds only through a chain of a transitive relation.
WEFT_API bool weft_has_direct(const weft_world* world, weft_entity entity, weft_id id);
/// Hides it and its descendants, or shows them again. Those that were disabled by themselves stay
/// hidden.
WEFT_API weft_status weft_set_enabled(weft_world* world, weft_entity entity, bool enabled);
/// Moves a child to just before a sibling; for a null `before`, behind the last.
WEFT_API weft_status weft_move_child(weft_world* world, weft_entity child, weft_entity before);
/// Sets its WEFT_NAME.
WEFT_API weft_status weft_set_name(weft_world* world, weft_entity entity, const char* name);
/// Its name, valid until that changes or moves; null if it has none.
WEFT_API const char* weft_get_name(const weft_world* world, weft_entity entity);
/// The entity at a path such as "ship/turret", or null. `root` is optional: the path starts at one
/// of its children.
WEFT_API weft_entity weft_lookup(const weft_world* world, const char* path,
                                 const weft_entity* root);
/// As weft_lookup(), among the prefabs and their descendants only.
WEFT_API weft_entity weft_find_prefab(const weft_world* world, const char* path);
/// Writes the names from its root down to it, joined by `/`.
WEFT_API weft_status weft_path(const weft_world* world, weft_entity entity, weft_buffer* path);

/// @}
/// \name Linked prefabs
/// @{

/// The relation from a linked instance, or a part of one, to what it is a copy of. A world has it,
/// and the next, once it has had such an instance.
#define WEFT_INSTANCE_OF UINT64_C(0xF000002000000001)
/// The relation from each part of a linked instance to its root.
#define WEFT_PART_OF_INSTANCE UINT64_C(0xF000002100000001)

/// The kinds of override.
enum {
    WEFT_OVERRIDE_CHANGED = 0,        ///< A field, a value, or an exclusive relation's target.
    WEFT_OVERRIDE_ADDED = 1,          ///< An id that the prefab did not give.
    WEFT_OVERRIDE_REMOVED = 2,        ///< An id that it gave is gone.
    WEFT_OVERRIDE_CHILD_ADDED = 3,    ///< A child that is no part of the prefab.
    WEFT_OVERRIDE_CHILD_REMOVED = 4,  ///< The copy of one of its children is gone.
};

/// One way in which a linked instance differs from what its prefab last gave it.
typedef struct weft_override {
    size_t struct_size;  ///< The struct's sizeof.
    const char* field;   ///< Such as "stats.armour". Empty or null for all of the id.
    uint64_t kind;       ///< A WEFT_OVERRIDE_ kind.
    weft_entity entity;  ///< The instance, or one of its parts.
    weft_id id;          ///< The component, tag or pair; zero for a child.
    weft_entity child;   ///< The child that was added, or the prefab's that was removed.
} weft_override;

/// As weft_spawn_n() with a `prefab`, to which the copies are linked. With WEFT_PREFAB among the
/// `ids`, they are variants.
WEFT_API weft_status weft_spawn_linked(weft_world* world, const weft_spawn_desc* desc, size_t count,
                                       weft_entity* entities);
/// From now on, linked instances hold no copy of the component. See weft_inherited_from().
WEFT_API weft_status weft_share(weft_world* world, weft_entity component);
/// The entity itself if it has the component, or else the nearest prefab that it is linked to and
/// that has, or null.
WEFT_API weft_entity weft_inherited_from(const weft_world* world, weft_entity entity,
                                         weft_entity component);
/// Gives the prefab's linked instances its changes, wherever they have no override.
WEFT_API weft_status weft_propagate(weft_world* world, weft_entity prefab);
/// Lists the overrides of an instance and its parts, or of one part, and then calls `visit` for
/// each. What it is given lasts for that call.
WEFT_API weft_status weft_each_override(const weft_world* world, weft_entity instance,
                                        weft_status (*visit)(void* context, const weft_override*),
                                        void* context);
/// Makes an id, or one `field` of it, as the prefab has it. With a null `id`, undoes all overrides.
WEFT_API weft_status weft_revert(weft_world* world, weft_entity entity, const weft_id* id,
                                 const char* field);
/// Undoes one override, if it still holds.
WEFT_API weft_status weft_revert_override(weft_world* world, const weft_override* change);
/// Makes the same change to the instance's prefab, and propagates it.
WEFT_API weft_status weft_apply_override(weft_world* world, const weft_override* change);
/// Makes a linked instance a plain one, with copies of the shared values.
WEFT_API weft_status weft_unlink_instance(weft_world* world, weft_entity instance);

/// @}
/// \name Queries
/// @{

/// The kinds of term. The first four and the last two give values, numbered from 0 as listed.
enum {
    WEFT_TERM_READ = 0,            ///< Requires the id, and gives its value for reading.
    WEFT_TERM_WRITE = 1,           ///< The same, for writing.
    WEFT_TERM_READ_OPTIONAL = 2,   ///< Gives its value, or null where it is absent.
    WEFT_TERM_WRITE_OPTIONAL = 3,  ///< The same, for writing.
    WEFT_TERM_WITH = 4,            ///< Requires the id.
    WEFT_TERM_WITHOUT = 5,         ///< Excludes its holders.
    WEFT_TERM_ANY_OF = 6,          ///< Requires one of the ids that have this term's `group`.
    WEFT_TERM_ADDED = 7,           ///< Requires that it was added since the query's last pass.
    WEFT_TERM_CHANGED = 8,         ///< Added, set or accessed for writing since then.
    WEFT_TERM_REMOVED = 9,         ///< Removed since then.
    WEFT_TERM_BELOW = 10,          ///< Requires a descendant of the entity that is given as the id.
    /// Requires an ancestor with the component, and gives the nearest one's value for reading. To
    /// follow another relation than WEFT_CHILD_OF, give `weft_pair(component, relation)`.
    WEFT_TERM_UP = 11,
    WEFT_TERM_UP_OPTIONAL = 12,  ///< The same, but gives null if no ancestor has it.
};
/// One condition of a query.
typedef struct weft_term {
    weft_id id;      ///< Either half of a pair may be WEFT_ANY.
    uint32_t kind;   ///< A WEFT_TERM_.
    uint32_t group;  ///< Any number for WEFT_TERM_ANY_OF; otherwise 0.
} weft_term;

enum {
    WEFT_QUERY_PARENTS_FIRST = 1,  ///< Visits each parent before its children.
    WEFT_QUERY_READ_ONLY = 2,      ///< Safe to make and run while other threads read the world.
    WEFT_QUERY_LOCAL = 4,  ///< Its filters or watch are not rewound, and report what a restore did.
};
/// What a query matches. With no terms it matches every entity that is not hidden.
typedef struct weft_query_desc {
    size_t struct_size;      ///< The struct's sizeof.
    const weft_term* terms;  ///< An array.
    size_t term_count;       ///< Its length.
    const char* text;        ///< Optional: further terms, such as "mut Position, !Frozen".
    const char* name;        ///< Optional: lets a save keep what the change filters have pending.
    uint64_t flags;          ///< WEFT_QUERY_ flags.
} weft_query_desc;

/// A list of terms, and the state of its change filters.
typedef struct weft_query weft_query;
/// Makes a query. Nothing is searched until it is run.
WEFT_API weft_status weft_query_create(weft_world* world, const weft_query_desc* desc,
                                       weft_query** query);
/// Destroys it. Its cursors and watches keep working.
WEFT_API void weft_query_destroy(weft_query* query);
/// Lists the terms that give values, those from its text too, in the order of a span's.
WEFT_API weft_status weft_query_values(const weft_query* query, weft_term* out, size_t capacity,
                                       size_t* count);
/// Counts the matches. It consumes no changes.
WEFT_API weft_status weft_query_count(const weft_query* query, size_t* count);
/// Lists the matches, in no promised order. It consumes no changes, and counts as no write.
WEFT_API weft_status weft_query_entities(const weft_query* query, weft_entity* out, size_t capacity,
                                         size_t* count);
/// Whether the entity matches. It consumes no changes.
WEFT_API bool weft_query_contains(const weft_query* query, weft_entity entity);
/// Adds the id to every match. Each batch has the result of a loop over the present matches.
WEFT_API weft_status weft_query_add_all(weft_query* query, weft_id id);
/// Sets a copy of the value on every match.
WEFT_API weft_status weft_query_set_all(weft_query* query, weft_id id, const void* value);
/// Removes the id, which may have wildcards, from every match.
WEFT_API weft_status weft_query_remove_all(weft_query* query, weft_id id);
/// Destroys every match.
WEFT_API weft_status weft_query_destroy_all(weft_query* query);

/// One pair of an entity that fits a query's wildcard.
typedef struct weft_matched_pair {
    weft_entity relation;  ///< Its first half.
    weft_entity target;    ///< Its second half.
    weft_entity type;      ///< The component that `value` is an object of; null if there is none.
    const void* value;     ///< Valid as a pointer from weft_get() is.
} weft_matched_pair;
/// Lists the entity's pairs that fit a wildcard of the query, in the order linked. `wildcard`
/// counts the terms that have WEFT_ANY in a pair, from 0 and without the negated ones.
WEFT_API weft_status weft_query_pairs(const weft_query* query, weft_entity entity, size_t wildcard,
                                      weft_matched_pair* out, size_t capacity, size_t* count);

/// Neighbouring matches and their values. The library owns it.
typedef struct weft_span {
    size_t count;                 ///< At least 1.
    const weft_entity* entities;  ///< Their handles.
    size_t value_count;           ///< The terms that give values.
    /// For each of those, an array of `count` values. Null for a tag, where an optional one is
    /// absent, and under WEFT_LAYOUT_FIELDS.
    void* const* values;
    /// For each, under WEFT_LAYOUT_FIELDS and where present, an array of `count` elements for each
    /// field: `fields[term][field]`. Otherwise `fields[term]` is null.
    void* const* const* fields;
    /// Null unless the query has a WEFT_TERM_UP, which makes `count` 1. Then, for each value, the
    /// ancestor that it is from, or else 0.
    const weft_entity* ancestors;
} weft_span;

/// The ways to step through matches.
enum {
    WEFT_STEP_ENTITIES = 0,  ///< One at a time. Any change is allowed between steps.
    WEFT_STEP_SPANS = 1,     ///< A run at a time. Structural changes fail until the pass ends.
};
/// A place in a pass over a query, which can be resumed at any later time or abandoned.
///
/// A pass lasts from the first weft_cursor_next() until WEFT_DONE, a reset or the cursor's
/// destruction. It counts as a loop: compacting, restoring and loading fail meanwhile.
typedef struct weft_cursor weft_cursor;
/// Makes a cursor. `step` is a WEFT_STEP_.
WEFT_API weft_status weft_cursor_create(weft_query* query, uint32_t step, weft_cursor** cursor);
/// The order of a sorted cursor: by group, then by key, then by handle. Give one or both.
typedef struct weft_order_desc {
    size_t struct_size;     ///< The struct's sizeof.
    const char* field;      ///< The key, as for an ordered index. NaN comes last.
    weft_entity component;  ///< Whose field it is. Entities without it are left out.
    weft_entity group_by;   ///< A relation. Groups go by first target, after those without one.
} weft_order_desc;
/// Makes a cursor with WEFT_STEP_ENTITIES over a copy of the query, in order. Keep it, and each
/// pass sorts only what has changed; unless it was made during a pass or a callback.
WEFT_API weft_status weft_cursor_create_sorted(weft_query* query, const weft_order_desc* order,
                                               weft_cursor** cursor);
/// Abandons the pass, if there is one, and frees the cursor.
WEFT_API void weft_cursor_destroy(weft_cursor* cursor);
/// Gives the next matches, valid until the next call on this cursor; or WEFT_DONE until a reset.
WEFT_API weft_status weft_cursor_next(weft_cursor* cursor, const weft_span** span);
/// Abandons the pass, so that the next step starts another. Change filters keep what was not
/// reached. It allocates nothing.
WEFT_API void weft_cursor_reset(weft_cursor* cursor);

/// Many runs of matches. The library owns it.
typedef struct weft_runs {
    /// Differs from that of the cursor's last runs exactly if some count or address does. While it
    /// is the same, whatever a binding has built over those addresses can be used again.
    uint64_t version;
    size_t count;            ///< At least 1.
    const weft_span* spans;  ///< An array.
} weft_runs;
/// As weft_cursor_next() for a cursor with WEFT_STEP_SPANS, but gives all the remaining runs at
/// once. The pass goes on until the next call, so call it until WEFT_DONE. It gives one run at a
/// time if the query has a change filter, or writes what an index or a publisher follows, as those
/// must know how far the caller has got.
WEFT_API weft_status weft_cursor_next_runs(weft_cursor* cursor, const weft_runs** runs);
/// Whether the cursor's last runs may no longer be the query's matches and their values. While it
/// is false they can still be read; write only during a pass. It takes time for each run, and is
/// always true where the runs came one at a time or parents first.
WEFT_API bool weft_cursor_is_stale(weft_cursor* cursor);

/// @}
/// \name Joins
/// @{

/// What a join matches.
typedef struct weft_join_desc {
    size_t struct_size;  ///< The struct's sizeof.
    const char* text;    ///< Its terms, such as "Ship, (DockedAt, $port), mut Cargo($port)".
    uint64_t flags;      ///< 0 or WEFT_QUERY_READ_ONLY.
} weft_join_desc;
/// A query with variables, which gives each solution once.
typedef struct weft_join weft_join;
/// One solution. The library owns it, and it is valid during the call that it is given to.
typedef struct weft_match weft_match;

/// Makes a join. A mistake in the text gives WEFT_ERROR_DATA, and a message with its column.
WEFT_API weft_status weft_join_create(weft_world* world, const weft_join_desc* desc,
                                      weft_join** join);
/// Makes another join, with only those solutions in which the variable is this entity.
WEFT_API weft_status weft_join_bind(const weft_join* join, const char* variable, weft_entity entity,
                                    weft_join** bound);
/// Destroys it. Safe during a run of it.
WEFT_API void weft_join_destroy(weft_join* join);
/// Gives a variable's number. $this is 0, and the others follow as first named.
WEFT_API weft_status weft_join_variable(const weft_join* join, const char* name, size_t* number);
/// How many variables the join has, with $this.
WEFT_API size_t weft_join_variable_count(const weft_join* join);
/// Gives the name of a variable, without the $.
WEFT_API weft_status weft_join_variable_name(const weft_join* join, size_t number,
                                             weft_buffer* name);
/// Counts the solutions.
WEFT_API weft_status weft_join_count(const weft_join* join, size_t* count);
/// Gives the order in which a run would now take the terms, for people to read.
WEFT_API weft_status weft_join_explain(const weft_join* join, weft_buffer* text);
/// Calls `visit` for each solution, until it returns WEFT_DONE or a failure. It may change the
/// world; a solution is then visited only if it still holds at its turn.
WEFT_API weft_status weft_join_each(const weft_join* join,
                                    weft_status (*visit)(void* context, const weft_match* match),
                                    void* context);
/// What the variable of that number stands for; null if an optional term found none.
WEFT_API weft_entity weft_match_entity(const weft_match* match, size_t variable);
/// Gives the address of a value, numbered from 0 in the order written; null where it is absent.
/// Fails under WEFT_LAYOUT_FIELDS.
WEFT_API weft_status weft_match_value(const weft_match* match, size_t n, const void** value);
/// The same, for a term with `mut`. It counts as a change.
WEFT_API weft_status weft_match_value_mut(const weft_match* match, size_t n, void** value);
/// Assigns a value, in any layout, to the object at `out`. Fails if it is absent.
WEFT_API weft_status weft_match_read(const weft_match* match, size_t n, void* out);

/// @}
/// \name Indexes
/// They find the entities that are not hidden by a field's value, and are never stale. A key is the
/// address of a value of the field's type or, for a string, its text. A point has a double for each
/// field. A system that searches one must be exclusive, or have its component in its query.
/// @{

enum {
    WEFT_INDEX_HASH = 0,     ///< For weft_index_find() and weft_index_all().
    WEFT_INDEX_ORDERED = 1,  ///< For weft_index_range().
    WEFT_INDEX_SPATIAL = 2,  ///< For weft_index_within(), _in_box() and _nearest().
};
/// What an index covers.
typedef struct weft_index_desc {
    size_t struct_size;     ///< The struct's sizeof.
    weft_entity component;  ///< Whose holders it finds.
    /// The name of one field that is a number, a bool, an entity or a string; in space, of two or
    /// three numbers. A field may lie inside another, as in "at.x".
    const char* const* fields;
    size_t field_count;  ///< Their number.
    const double* cell;  ///< Optional, in space: the width of a cell, near the usual radius.
    uint64_t kind;       ///< A WEFT_INDEX_.
} weft_index_desc;

/// An index. Any number of threads may search it while none writes its component.
typedef struct weft_index weft_index;
/// Makes an index. An error inside a callback, or while a cursor is in a pass.
WEFT_API weft_status weft_index_create(weft_world* world, const weft_index_desc* desc,
                                       weft_index** index);
/// Destroys it, before or after its world.
WEFT_API void weft_index_destroy(weft_index* index);
/// Gives the lowest handle with the key, or 0.
WEFT_API weft_status weft_index_find(const weft_index* index, const void* key, weft_entity* entity);
/// Lists the entities with the key, by handle.
WEFT_API weft_status weft_index_all(const weft_index* index, const void* key, weft_entity* out,
                                    size_t capacity, size_t* count);
/// Lists those from `low` up to, but not including, `high`: by key, then by handle. Either may be
/// null, for no bound.
WEFT_API weft_status weft_index_range(const weft_index* index, const void* low, const void* high,
                                      weft_entity* out, size_t capacity, size_t* count);
/// Lists those no further than `radius` from the point: by cell if one was given, then by handle.
WEFT_API weft_status weft_index_within(const weft_index* index, const double* centre, double radius,
                                       weft_entity* out, size_t capacity, size_t* count);
/// Lists those from `low` to `high` on every axis, both included, in the same order.
WEFT_API weft_status weft_index_in_box(const weft_index* index, const double* low,
                                       const double* high, weft_entity* out, size_t capacity,
                                       size_t* count);
/// Lists the `capacity` nearest within `radius`, which may be infinite: by distance, then by
/// handle.
WEFT_API weft_status weft_index_nearest(const weft_index* index, const double* centre,
                                        double radius, weft_entity* out, size_t capacity,
                                        size_t* count);

/// @}
/// \name Listeners and watches
/// @{

/// What a listener can hear of.
enum {
    WEFT_ON_ADD = 0,      ///< A value is in place; for a spawn, all of the entity's are.
    WEFT_ON_CHANGE = 1,   ///< weft_set() overwrote a value, or weft_modified() was called.
    WEFT_ON_REMOVE = 2,   ///< A value is about to go.
    WEFT_ON_ENTER = 3,    ///< An entity has started to match a watch.
    WEFT_ON_EXIT = 4,     ///< It has stopped, or is dying. Its values can still be read.
    WEFT_ON_REPLACE = 5,  ///< weft_set() overwrote a value, which the event's `before` gives.
};
/// What a listener is told. The library owns it, and it is valid during the call.
typedef struct weft_event {
    weft_entity entity;  ///< The subject.
    weft_entity target;  ///< Null unless the event is about a pair.
    const void* value;   ///< Null for a tag, and from a watch.
    const void* before;  ///< The old value, for WEFT_ON_REPLACE; otherwise null.
} weft_event;
/// A listener may change the world. If it returns a failure, the change completes, and the call
/// that made it then fails with that status and the listener's last message.
typedef weft_status (*weft_listener_fn)(void* context, const weft_event* event);

/// Keeps a listener connected.
typedef struct weft_connection weft_connection;
/// Connects a listener to a component, a tag or a relation, for WEFT_ON_ADD, WEFT_ON_CHANGE,
/// WEFT_ON_REPLACE or WEFT_ON_REMOVE. Without the optional `connection` it stays for the world's
/// life.
WEFT_API weft_status weft_listen(weft_world* world, weft_entity component, uint32_t event,
                                 weft_listener_fn listener, void* context, weft_release_fn release,
                                 weft_connection** connection);
/// Disconnects the listener and frees the handle. Safe inside the listener.
WEFT_API void weft_connection_destroy(weft_connection* connection);

/// Keeps track of which entities match a query. Those that match at first are not reported.
typedef struct weft_watch weft_watch;
/// Makes a watch. Fails if the query has a change filter.
WEFT_API weft_status weft_watch_create(weft_query* query, weft_watch** watch);
/// Destroys it, and drops its listeners.
WEFT_API void weft_watch_destroy(weft_watch* watch);
/// As weft_listen(), for WEFT_ON_ENTER or WEFT_ON_EXIT.
WEFT_API weft_status weft_watch_listen(weft_watch* watch, uint32_t event, weft_listener_fn listener,
                                       void* context, weft_release_fn release,
                                       weft_connection** connection);
/// Calls `visit` for the net entries or exits since the last drain. A failure stops it, and keeps
/// the rest for the next.
WEFT_API weft_status weft_watch_drain(weft_watch* watch, uint32_t event, weft_listener_fn visit,
                                      void* context);
/// The number of members.
WEFT_API size_t weft_watch_size(const weft_watch* watch);
/// Whether the entity is one.
WEFT_API bool weft_watch_contains(const weft_watch* watch, weft_entity entity);

/// @}
/// \name Systems
/// @{

/// Runs systems over one world, phase by phase. Its first phases are "input", "pre_physics",
/// "physics", "post_physics", "gameplay", "animation", "pre_render" and "render".
typedef struct weft_schedule weft_schedule;
/// A system's changes, which are made in order at the end of its phase or before an exclusive
/// system. One whose entity, target or id has died by then is skipped.
typedef struct weft_commands weft_commands;

/// Where systems run. The result of a step is the same whatever it says.
typedef struct weft_schedule_desc {
    size_t struct_size;  ///< The struct's sizeof.
    size_t threads;      ///< More than 1 uses that many: through `run`, or else oneTBB.
    /// Optional: calls `task(task_context, i)` for each i below `count`, on any threads, and
    /// returns when all have ended. A task may call it again.
    void (*run)(void* context, size_t count, void (*task)(void* task_context, size_t index),
                void* task_context);
    void* context;  ///< For `run`.
} weft_schedule_desc;

/// The events of one type that were sent since a system last ran, oldest first.
typedef struct weft_inbox {
    const void* events;  ///< An array of whole values, in any layout. Null for a tag.
    size_t count;        ///< Its length.
} weft_inbox;

/// What a system is given. The library owns it, and it is valid during the call.
typedef struct weft_system_call {
    const weft_span* span;      ///< A run of matches; null in an exclusive system.
    weft_commands* commands;    ///< Null in an exclusive system.
    double elapsed;             ///< The sum of the earlier deltas.
    uint64_t tick;              ///< How many steps, or fixed ticks, came before.
    float delta;                ///< The seconds to simulate.
    float alpha;                ///< How far time is beyond the last fixed tick, from 0 up to 1.
    const weft_match* match;    ///< A solution, in a system over a join, whose `span` is null.
    const weft_inbox* inboxes;  ///< One for each of the description's `inbox`.
} weft_system_call;

enum {
    WEFT_SYSTEM_PARALLEL = 1,  ///< Splits its matches among threads.
};
/// A system.
typedef struct weft_system_desc {
    size_t struct_size;  ///< The struct's sizeof.
    const char* name;    ///< Unique within the schedule.
    const char* phase;   ///< Where it runs.
    /// Copied. The system is called for each run of matches, perhaps on another thread, and may
    /// touch only its span and its commands. Without a query it is exclusive: it is called once,
    /// alone, on the thread that steps, and may do anything to the world.
    const weft_query* query;
    /// The system itself. A failure stops the step.
    weft_status (*run)(void* context, const weft_system_call* call);
    /// Optional: the system runs only if this is true. It may read the world.
    bool (*condition)(void* context);
    void* context;            ///< For both.
    weft_release_fn release;  ///< For the context.
    uint64_t flags;           ///< WEFT_SYSTEM_ flags.
    /// For an exclusive system: the components and tags whose weft_send() it receives. They count
    /// as read when it runs. It may then not restore, load or compact.
    const weft_entity* inbox;
    size_t inbox_count;  ///< Their number.
} weft_system_desc;

/// Makes an empty schedule. `desc` is optional.
WEFT_API weft_status weft_schedule_create(weft_world* world, const weft_schedule_desc* desc,
                                          weft_schedule** schedule);
/// Destroys the schedule and its systems; of a borrowed one, only the handle. Fails during a step.
WEFT_API weft_status weft_schedule_destroy(weft_schedule* schedule);
/// Adds a phase straight after another.
WEFT_API weft_status weft_schedule_add_phase_after(weft_schedule* schedule, const char* existing,
                                                   const char* name);
/// Adds a phase straight before another.
WEFT_API weft_status weft_schedule_add_phase_before(weft_schedule* schedule, const char* existing,
                                                    const char* name);
/// Runs the phases from `first` to `last` once for each `delta` seconds, at most `max_ticks` times
/// in a step.
WEFT_API weft_status weft_schedule_fixed_step(weft_schedule* schedule, const char* first,
                                              const char* last, float delta, uint32_t max_ticks);
/// Fails if the systems cannot run: for a cycle, an unknown name or a race.
WEFT_API weft_status weft_schedule_check(weft_schedule* schedule);
/// Runs every phase, for `delta` seconds. If a system fails, the message names it, commands not yet
/// applied are dropped, and the world stays valid.
WEFT_API weft_status weft_schedule_step(weft_schedule* schedule, float delta);

/// Adds a system. One added during a step first runs in the next.
WEFT_API weft_status weft_system_add(weft_schedule* schedule, const weft_system_desc* desc);
/// Adds a system that is called for each solution of a copy of the join, on one thread, and may
/// touch only that solution's values and its commands. `desc->query` must be null.
WEFT_API weft_status weft_system_add_join(weft_schedule* schedule, const weft_system_desc* desc,
                                          const weft_join* join);
/// Runs the system earlier than `other`, which may be added later.
WEFT_API weft_status weft_system_before(weft_schedule* schedule, const char* system,
                                        const char* other);
/// Runs the system later than `other`, which may be added later.
WEFT_API weft_status weft_system_after(weft_schedule* schedule, const char* system,
                                       const char* other);
/// Applies the commands of the phase's earlier systems before this one runs.
WEFT_API weft_status weft_system_flush_first(weft_schedule* schedule, const char* system);
/// Switches the system on or off.
WEFT_API weft_status weft_system_enable(weft_schedule* schedule, const char* system, bool on);
/// Takes it out of the schedule: at once, or at the end of the step under way.
WEFT_API weft_status weft_system_remove(weft_schedule* schedule, const char* system);

/// Sends a copy of the value, as an event, to the systems that have the component or tag in their
/// inbox now. `value` must be null exactly for a tag. It fails in a system that is not exclusive.
WEFT_API weft_status weft_send(weft_world* world, weft_entity event, const void* value);
/// Records a weft_send(), with a copy of the value.
WEFT_API weft_status weft_commands_send(weft_commands* commands, weft_entity event,
                                        const void* value);

/// Records a weft_add().
WEFT_API weft_status weft_commands_add(weft_commands* commands, weft_entity entity, weft_id id);
/// Records a weft_set(), with a copy of the value.
WEFT_API weft_status weft_commands_set(weft_commands* commands, weft_entity entity, weft_id id,
                                       const void* value);
/// Records a weft_remove().
WEFT_API weft_status weft_commands_remove(weft_commands* commands, weft_entity entity, weft_id id);
/// Records a weft_destroy().
WEFT_API weft_status weft_commands_destroy_entity(weft_commands* commands, weft_entity entity);
/// Records a weft_spawn(), with copies of the values, which take memory from the world's allocator
/// each time. Ids that have died by then are left out, even a parent: for a child, use
/// weft_commands_spawn_n(). The optional `then` is called with the new entity, and may change the
/// world.
WEFT_API weft_status weft_commands_spawn(weft_commands* commands, const weft_id* ids,
                                         const void* const* values, size_t id_count,
                                         weft_status (*then)(void* context, weft_entity entity),
                                         void* context, weft_release_fn release);
/// As weft_commands_spawn(), for a weft_spawn_n(). It spawns nothing if the prefab has died by
/// then, or a parent or another target that the entities would die with. `then` is called for each
/// that is alive, once all are there.
WEFT_API weft_status weft_commands_spawn_n(weft_commands* commands, const weft_spawn_desc* desc,
                                           size_t count,
                                           weft_status (*then)(void* context, weft_entity entity),
                                           void* context, weft_release_fn release);
/// The same, for a weft_spawn_linked().
WEFT_API weft_status weft_commands_spawn_linked(
    weft_commands* commands, const weft_spawn_desc* desc, size_t count,
    weft_status (*then)(void* context, weft_entity entity), void* context, weft_release_fn release);
/// Records a call, which may change the world.
WEFT_API weft_status weft_commands_run(weft_commands* commands, weft_status (*run)(void* context),
                                       void* context, weft_release_fn release);

/// @}
/// \name Game flow
/// These, weft_system_before(), _after(), _enable() and _remove() take the name of a group wherever
/// they take a system's.
/// @{

/// Runs the system each time that this many seconds have passed, without drift. Its `delta` is then
/// the time that the run stands for.
WEFT_API weft_status weft_system_every(weft_schedule* schedule, const char* system, float seconds);
/// In place of that, runs it in every nth step, or tick of a fixed step.
WEFT_API weft_status weft_system_every_ticks(weft_schedule* schedule, const char* system,
                                             uint32_t ticks);
/// Runs it only once: at its next turn or, with one of the two above, after that long.
WEFT_API weft_status weft_system_once(weft_schedule* schedule, const char* system);
/// Starts its timer afresh. Otherwise a timer carries on, even if its system is added again.
WEFT_API weft_status weft_system_restart_timer(weft_schedule* schedule, const char* system);
/// Runs it only if the condition holds, which may read the world. A group's is tested once a step.
WEFT_API weft_status weft_system_run_if(weft_schedule* schedule, const char* system,
                                        bool (*condition)(void* context), void* context,
                                        weft_release_fn release);
/// Runs it only if one of these resources is there, and is new or has been written since it last
/// ran. A system does not see its own writes, but a group does.
WEFT_API weft_status weft_system_if_resource_changed(weft_schedule* schedule, const char* system,
                                                     const weft_entity* resources, size_t count);
/// Runs it only while the states are at one of these values.
WEFT_API weft_status weft_system_in_state(weft_schedule* schedule, const char* system,
                                          weft_entity states, const int32_t* values, size_t count);
/// Makes a group, unless it is there, and puts the system in it, unless that is null.
WEFT_API weft_status weft_group_add(weft_schedule* schedule, const char* group, const char* system);

/// Adds states to the schedule, whose next step enters `initial`, and gives their id. Those that it
/// has under this name, such as a C++ host's enum's, carry on.
WEFT_API weft_status weft_states_add(weft_schedule* schedule, const char* name, int32_t initial,
                                     weft_entity* states);
/// Gives the state now. Safe in any system.
WEFT_API weft_status weft_states_current(const weft_world* world, weft_entity states,
                                         int32_t* state);
/// Changes the state at the start of the next step. Safe in any system: the last request in the
/// order of a single thread counts.
WEFT_API weft_status weft_states_request(weft_world* world, weft_entity states, int32_t state);
/// As a request, to leave the current state and enter it again.
WEFT_API weft_status weft_states_restart(weft_world* world, weft_entity states);
/// Has the entity destroyed when that state is next left.
WEFT_API weft_status weft_states_scope(weft_world* world, weft_entity states, weft_entity entity,
                                       int32_t state);
/// As weft_listen(), for WEFT_ON_ENTER or WEFT_ON_EXIT of one state. The listener is told the state
/// at the other end, and may change the world. It stays for the schedule's life at most.
WEFT_API weft_status weft_states_listen(weft_world* world, weft_entity states, uint32_t event,
                                        int32_t state,
                                        weft_status (*listener)(void* context, int32_t other),
                                        void* context, weft_release_fn release,
                                        weft_connection** connection);

/// An event on its way up from an entity through its ancestors.
typedef struct weft_bubble {
    weft_entity at;      ///< The entity that it has reached.
    weft_entity origin;  ///< The one on which it was emitted.
    void* value;         ///< Null for a tag. A listener may change it.
    bool stop;           ///< A listener sets this to keep it from the parent.
} weft_bubble;
/// As weft_listen(), for the events of one component or tag that are emitted on the entity or below
/// it. It ends with the entity. With WEFT_ANY it is called at each entity that such an event
/// reaches.
WEFT_API weft_status weft_listen_entity(weft_world* world, weft_entity entity, weft_entity event,
                                        weft_status (*listener)(void* context, weft_bubble* bubble),
                                        void* context, weft_release_fn release,
                                        weft_connection** connection);
/// Calls the entity's listeners now, then its parent's, and so on. `value` must be null exactly if
/// the event is a tag. The optional `stopped` says whether one stopped it.
WEFT_API weft_status weft_emit(weft_world* world, weft_entity entity, weft_entity event,
                               void* value, bool* stopped);
/// Records a weft_emit(), with a copy of the value.
WEFT_API weft_status weft_commands_emit(weft_commands* commands, weft_entity entity,
                                        weft_entity event, const void* value);

/// @}
/// \name Snapshots
/// @{

/// A copy of all that decides a world's future. It may outlive the world.
typedef struct weft_snapshot weft_snapshot;
/// Makes an empty snapshot.
WEFT_API weft_status weft_snapshot_create(weft_snapshot** snapshot);
/// Destroys it.
WEFT_API void weft_snapshot_destroy(weft_snapshot* snapshot);
/// Replaces its contents with the world's state, reusing its memory.
WEFT_API weft_status weft_capture(const weft_world* world, weft_snapshot* snapshot);
/// Puts a world into that state. Queries, systems and listeners stay; only weft_listen_restore()
/// listeners are called.
WEFT_API weft_status weft_restore(weft_world* world, const weft_snapshot* snapshot);
/// As weft_listen(), for the end of each restore, rewind and load. The event is all zeros.
WEFT_API weft_status weft_listen_restore(weft_world* world, weft_listener_fn listener,
                                         void* context, weft_release_fn release,
                                         weft_connection** connection);
/// Makes a world with the same options, types, handles and values, and no listeners.
WEFT_API weft_status weft_world_clone(const weft_world* world, weft_world** clone);
/// Copies every entity of `from` under a new handle, and redirects pairs and entity fields. The
/// optional `handles` gets two weft_entity for each: the original, then the copy.
WEFT_API weft_status weft_world_merge(weft_world* world, const weft_world* from,
                                      weft_buffer* handles);
/// Moves a query's matches and their descendants into another world, all or nothing, with values
/// that cannot be copied too. `handles` is as for weft_world_merge().
WEFT_API weft_status weft_transfer(const weft_query* query, weft_world* into, weft_buffer* handles);

enum {
    WEFT_HISTORY_VERIFY = 1,  ///< Reports a write through a pointer that was kept across a capture.
};
/// A ring of a world's latest states, which share the pages that did not change.
typedef struct weft_history weft_history;
/// Makes an empty ring for `capacity` frames. `flags` are WEFT_HISTORY_ flags.
WEFT_API weft_status weft_history_create(weft_world* world, size_t capacity, uint32_t flags,
                                         weft_history** history);
/// Destroys it.
WEFT_API void weft_history_destroy(weft_history* history);
/// Adds the present state as the newest frame. `frame`, optional, gets its number, from 0.
WEFT_API weft_status weft_history_capture(weft_history* history, uint64_t* frame);
/// Restores the frame `steps` before the newest, and drops those after it.
WEFT_API weft_status weft_history_rewind(weft_history* history, size_t steps);
/// The number of frames held.
WEFT_API size_t weft_history_size(const weft_history* history);

/// @}
/// \name Files, checksums and deltas
/// In a library built without weft::io, these fail with WEFT_ERROR_UNSUPPORTED.
/// @{

/// The kinds of file.
enum {
    WEFT_FORMAT_BINARY = 0,  ///< A save, which keeps all that decides the future.
    WEFT_FORMAT_JSON = 1,    ///< A scene, for people to edit.
};
/// What to do with a component or a field that the world does not know.
enum {
    WEFT_UNKNOWN_AUTOMATIC = 0,  ///< Refuse it in JSON, and report it in binary data.
    WEFT_UNKNOWN_REPORT = 1,     ///< Leave it out, and say so in the notes.
    WEFT_UNKNOWN_REFUSE = 2,     ///< Fail.
};

/// Where and how to save. Give a `path` or a `buffer`.
typedef struct weft_save_desc {
    size_t struct_size;   ///< The struct's sizeof.
    const char* path;     ///< A file, which stays whole, old or new, whatever happens.
    weft_buffer* buffer;  ///< Memory.
    uint32_t format;      ///< A WEFT_FORMAT_.
    int32_t compression;  ///< For a binary save: 0 for none, or a Zstandard level up to 19.
} weft_save_desc;

/// How much outside data may ask for.
typedef struct weft_limits {
    size_t struct_size;     ///< The struct's sizeof.
    uint64_t max_bytes;     ///< Of input, also after decompression. By default 1 GiB.
    uint64_t max_entities;  ///< By default 50,000,000.
    uint64_t max_memory;    ///< That the input unfolds into, by estimate. By default 4 GiB.
} weft_limits;

/// A rename: `{"Hp", "Health"}` for a component, `{"Health.points", "hp"}` for a field.
typedef struct weft_alias {
    const char* saved;    ///< The name in old files.
    const char* current;  ///< The name in this program.
} weft_alias;

/// What to read, and how. Give a `path` or `data`.
typedef struct weft_load_desc {
    size_t struct_size;         ///< The struct's sizeof.
    const char* path;           ///< A file.
    const void* data;           ///< Memory.
    size_t size;                ///< Of `data`.
    uint32_t format;            ///< A WEFT_FORMAT_.
    uint32_t unknown;           ///< A WEFT_UNKNOWN_.
    const weft_alias* aliases;  ///< An array.
    size_t alias_count;         ///< Its length.
    const weft_limits* limits;  ///< Optional.
    weft_buffer* notes;         ///< Optional: gets a line for each thing left out or converted.
} weft_load_desc;

/// What a delta covers.
typedef struct weft_delta_desc {
    size_t struct_size;             ///< The struct's sizeof.
    const weft_entity* components;  ///< Those to send; all if there are none.
    size_t component_count;         ///< Their number.
    uint32_t first_index;           ///< The lowest index of the entities to send.
    uint32_t end_index;             ///< One past the highest; 0 for no bound.
    int64_t compression;            ///< As for a save.
} weft_delta_desc;

/// Writes the world. Fails if a component in use has no fields and is not a tag or transient.
WEFT_API weft_status weft_save(const weft_world* world, const weft_save_desc* desc);
/// Replaces the world's contents. It loads the components that it knows, by name. Bad input is
/// WEFT_ERROR_DATA, and changes nothing.
WEFT_API weft_status weft_load(weft_world* world, const weft_load_desc* desc);
/// As weft_load(), but adds the entities under new handles. The optional `added` gets them, as an
/// array of weft_entity.
WEFT_API weft_status weft_merge(weft_world* world, const weft_load_desc* desc, weft_buffer* added);
/// Makes the world's prefabs like those of the same paths in a JSON scene, adds those that it
/// lacks, and updates their linked instances. Bad input changes nothing.
WEFT_API weft_status weft_reload_prefabs(weft_world* world, const weft_load_desc* desc);
/// As weft_save(), for a query's matches alone. Once they are merged, a reference out of them leads
/// to the same entity if that has stayed alive, or else to the one with its path, or else nowhere.
WEFT_API weft_status weft_save_part(const weft_query* query, const weft_save_desc* desc);
/// As weft_merge(), for any file. `parent`, unless 0, gets the entities that would have none. The
/// optional `handles` gets two weft_entity for each: its handle in the file, then the new one.
WEFT_API weft_status weft_merge_part(weft_world* world, const weft_load_desc* desc,
                                     weft_entity parent, weft_buffer* handles);
/// A hash of the handles, ids, pairs, field values and resources, the same on every platform.
WEFT_API weft_status weft_checksum(const weft_world* world, uint64_t* checksum);
/// Says where two worlds first differ; the text is empty if they do not.
WEFT_API weft_status weft_diff(const weft_world* first, const weft_world* second,
                               weft_buffer* text);
/// Writes what has changed since `base` was captured. `desc` is optional.
WEFT_API weft_status weft_make_delta(const weft_world* world, const weft_snapshot* base,
                                     const weft_delta_desc* desc, weft_buffer* delta);
/// Makes those changes in a world that equals the base. `limits` is optional. A listener's failure
/// is reported once all are made. After WEFT_ERROR_OUT_OF_MEMORY, some may have been made.
WEFT_API weft_status weft_apply_delta(weft_world* world, const void* delta, size_t size,
                                      const weft_limits* limits);

/// @}

/// \name Replication
/// A publisher follows a server's world, a feed writes packets for one client, and a replica reads
/// them. Without weft::net, each call that can fail is WEFT_ERROR_UNSUPPORTED.
/// @{

/// Floats that are sent in fewer bits. A value outside the range arrives as the nearer end.
typedef struct weft_quantised {
    weft_entity component;  ///< A component or a resource that is sent.
    double low;             ///< The least value.
    double high;            ///< The greatest value.
    const char* field;      ///< Such as "x"; null for each float of the component.
    size_t bits;            ///< From 2 to 32; by default 16.
} weft_quantised;

/// What a publisher sends.
typedef struct weft_publisher_desc {
    size_t struct_size;               ///< The struct's sizeof.
    const weft_entity* components;    ///< Components, tags and relations.
    size_t component_count;           ///< Their number.
    const weft_entity* owner_only;    ///< More of those, sent only for what a feed owns.
    size_t owner_only_count;          ///< Their number.
    const weft_entity* resources;     ///< Resources, which every feed is sent.
    size_t resource_count;            ///< Their number.
    const weft_quantised* quantised;  ///< The floats that need not be exact.
    size_t quantised_count;           ///< Their number.
} weft_publisher_desc;

/// Follows a world's changes for all of its feeds.
typedef struct weft_publisher weft_publisher;
/// Makes one. An error inside a callback, or while a cursor is in a pass.
WEFT_API weft_status weft_publisher_create(weft_world* world, const weft_publisher_desc* desc,
                                           weft_publisher** publisher);
/// Destroys it. Its feeds can then only be destroyed.
WEFT_API void weft_publisher_destroy(weft_publisher* publisher);
/// Takes the world's present state as the one to send. Replicas report the `number`; with 0 it is
/// one more than the last.
WEFT_API weft_status weft_publisher_tick(weft_publisher* publisher, uint64_t number);

/// How a feed uses its link.
typedef struct weft_feed_desc {
    size_t struct_size;       ///< The struct's sizeof.
    size_t packet_bytes;      ///< The largest packet: from 128 to 65,536, and by default 1,200.
    size_t bytes_per_tick;    ///< At least `packet_bytes`; by default 65,536.
    uint32_t stream;          ///< Tells its packets from other feeds'; by default the next number.
    uint32_t first_sequence;  ///< The number of its first packet.
} weft_feed_desc;

/// One set of entities: a query's matches, a region of a spatial index, or else a list.
typedef struct weft_interest {
    size_t struct_size;           ///< The struct's sizeof.
    const weft_query* query;      ///< It is copied, and watched from here on.
    const weft_index* index;      ///< With `point`, and either `radius` or `high`.
    const double* point;          ///< The centre of a ball, or the low corner of a box.
    const double* radius;         ///< The ball's.
    const double* high;           ///< The box's high corner.
    const weft_entity* entities;  ///< The list, which may be empty.
    size_t entity_count;          ///< Its length.
} weft_interest;
enum {
    WEFT_INTEREST_OWNED = 7,  ///< The interest whose entities come with their `owner_only` values.
};

/// What a feed has done and holds.
typedef struct weft_feed_stats {
    size_t struct_size;   ///< The struct's sizeof.
    size_t entities;      ///< Those that the client is to have.
    size_t waiting;       ///< Entities whose change or departure has yet to be written.
    size_t memory;        ///< The bytes that it holds.
    uint64_t packets;     ///< Written so far.
    uint64_t bytes;       ///< The size of those.
    uint64_t lost;        ///< Packets that were not acknowledged in time.
    uint32_t round_trip;  ///< The usual wait for an acknowledgement, in ticks.
    uint32_t settled;     ///< 1 if the client has acknowledged all that there was to send.
} weft_feed_stats;

/// The server's end of the link to one client. Different feeds may write and read acknowledgements
/// on different threads at once, while nothing changes the world.
typedef struct weft_feed weft_feed;
/// Makes one, which is sent everything until it has an interest. `desc` is optional.
WEFT_API weft_status weft_feed_create(weft_publisher* publisher, const weft_feed_desc* desc,
                                      weft_feed** feed);
/// Destroys it, before or after its publisher.
WEFT_API void weft_feed_destroy(weft_feed* feed);
/// Replaces the interest with this number: from 0 to 6, or WEFT_INTEREST_OWNED. A feed is sent the
/// entities in any of its interests, with their ancestors.
WEFT_API weft_status weft_feed_set_interest(weft_feed* feed, size_t number,
                                            const weft_interest* interest);
/// Drops the interests from 0 to 6, so that everything is sent again.
WEFT_API weft_status weft_feed_clear_interests(weft_feed* feed);
/// Gives an entity's share of a link that is too slow for all; 1 is the default.
typedef float (*weft_priority_fn)(void* context, weft_entity entity);
/// Sets the function that weft_feed_write() asks, or with null takes it away. It may only read the
/// world.
WEFT_API weft_status weft_feed_set_priority(weft_feed* feed, weft_priority_fn priority,
                                            void* context, weft_release_fn release);
/// Changes its `bytes_per_tick`.
WEFT_API weft_status weft_feed_set_bytes_per_tick(weft_feed* feed, size_t bytes);
/// Writes the next packet. WEFT_DONE once nothing is due or this tick's bytes are spent.
WEFT_API weft_status weft_feed_write(weft_feed* feed, weft_buffer* packet);
/// Takes in an acknowledgement. A bad one is WEFT_ERROR_DATA, and changes nothing.
WEFT_API weft_status weft_feed_read_ack(weft_feed* feed, const void* packet, size_t size);
/// Fills in the counters, as far as `struct_size` has room.
WEFT_API weft_status weft_feed_get_stats(const weft_feed* feed, weft_feed_stats* stats);

/// How a replica treats what arrives, and how much a server may make it hold.
typedef struct weft_replica_desc {
    size_t struct_size;               ///< The struct's sizeof.
    const weft_entity* interpolated;  ///< The components whose last two values are kept.
    size_t interpolated_count;        ///< Their number.
    const weft_entity* match_by;      ///< Components whose equal values match an early spawn.
    size_t match_by_count;            ///< Their number.
    size_t max_entities;              ///< By default 2,000,000.
    size_t max_entity_bytes;          ///< By default 16 MiB.
    size_t max_memory;                ///< By default 1 GiB.
    size_t number;                    ///< Each replica of one world needs its own, below 2^32.
} weft_replica_desc;

/// The client's end of a link. Its entities have the component "weft::Replicated".
typedef struct weft_replica weft_replica;
/// Makes one. `desc` is optional. An error inside a callback, or while a cursor is in a pass.
WEFT_API weft_status weft_replica_create(weft_world* world, const weft_replica_desc* desc,
                                         weft_replica** replica);
/// Destroys it, but not from a callback that it caused. Its entities stay.
WEFT_API void weft_replica_destroy(weft_replica* replica);
/// Applies a packet, in any order or twice. A bad one is WEFT_ERROR_DATA, and changes nothing.
WEFT_API weft_status weft_replica_read(weft_replica* replica, const void* packet, size_t size);
/// Writes an acknowledgement. WEFT_DONE if it says nothing that the last one did not.
WEFT_API weft_status weft_replica_write_ack(weft_replica* replica, weft_buffer* packet);
/// The client's handle for an entity of the server; 0 if it is not here.
WEFT_API weft_entity weft_replica_to_local(const weft_replica* replica, weft_entity server);
/// The server's handle for an entity of the client; 0 if it is not this replica's.
WEFT_API weft_entity weft_replica_to_server(const weft_replica* replica, weft_entity local);
/// The tick of the newest state that has come for an entity or, if that is 0, of any packet.
WEFT_API uint64_t weft_replica_last_tick(const weft_replica* replica, weft_entity local);
/// Hears that an entity is about to be destroyed: because it `died`, or left the interest.
typedef weft_status (*weft_departure_fn)(void* context, weft_entity local, bool died);
/// Sets that listener, or with null takes it away.
WEFT_API weft_status weft_replica_on_departure(weft_replica* replica, weft_departure_fn listener,
                                               void* context, weft_release_fn release);
/// Chooses whether what arrives for an entity is kept back until the next rewind or reconciling.
WEFT_API weft_status weft_replica_predict(weft_replica* replica, weft_entity local, bool predicted);
/// Gives the oldest tick for which something is kept back; WEFT_DONE if nothing is.
WEFT_API weft_status weft_replica_correction(const weft_replica* replica, uint64_t* tick);
/// Puts the newest state that has arrived into the world. A restore or a rewind does so by itself.
WEFT_API weft_status weft_replica_reconcile(weft_replica* replica);
/// Writes the fields of the newest value that has arrived onto the one at `out`. With the optional
/// `tick`, it interpolates between the last two. WEFT_ERROR_ABSENT if there is none.
WEFT_API weft_status weft_replica_value(const weft_replica* replica, weft_entity local,
                                        weft_entity component, const double* tick, void* out);
/// Destroys its entities, and makes it ready for another feed.
WEFT_API weft_status weft_replica_clear(weft_replica* replica);

/// @}

#ifdef __cplusplus
}
#endif
