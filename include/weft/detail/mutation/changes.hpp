#pragma once

// The general path for every change to a world. Its steps are check, allocate, change, record and
// notify. The inline paths in access.hpp are the case in which only the change is left to do. Keys
// need not be resolved, and `operation` is for messages.

#include <span>

#include <weft/detail/query/spec.hpp>

namespace weft::detail {

/// What to do if the id is there already: nothing, overwrite, or fail.
enum class Put : std::uint8_t { add, set, emplace };

/// Returns whether the id is new.
bool put(Storage& storage, const char* operation, Entity entity, const Key& key, Put mode,
         const Source& source);
/// As put() of a pair without a value, which is quick where nothing listens.
bool add_pair(Storage& storage, Entity entity, const Key& relation, Entity target);
/// As put(), with the checks that an untyped value needs.
void put_raw(Storage& storage, Entity entity, Id id, const void* value);
bool remove(Storage& storage, Entity entity, const Key& key);
void clear(Storage& storage, Entity entity);
bool destroy(Storage& storage, Entity entity);
/// Tells the change filters and the on_change listeners.
void modified(Storage& storage, Entity entity, const Key& key);

/// Whether a set() of the id would call an on_replace listener.
bool is_replacement_heard(const Storage& storage, const Key& key);

/// The columns and the group of one list of component types.
struct Recipe {
    explicit Recipe(Heap& heap) : columns(heap) {}
    Group* group = nullptr;
    Vector<Column*> columns;
};

struct Placement {
    /// If given, the parts' Recipe is kept under this key.
    const TypeKey* recipe = nullptr;
    /// If given, takes the place of the parts' group.
    Group* pool = nullptr;
    /// If given, the handle to use.
    const Entity* handle = nullptr;
    /// How many entities of this kind are on their way.
    std::size_t expected = 1;
};

Entity spawn(Storage& storage, std::span<const Part> parts, const Placement& placement);
/// Spawns `count` entities with the same parts, and stores each handle in `out`, if given, as soon
/// as it exists. If one throws, those before it stay.
void spawn_many(Storage& storage, std::span<const Part> parts, Group* pool, std::size_t count,
                Entity* out);
Entity spawn_empty(Storage& storage);
Entity spawn_ids(Storage& storage, std::span<const Id> ids, std::span<const void* const> values);
Entity instantiate(Storage& storage, Entity prefab, std::span<const Part> overrides,
                   std::size_t expected);
/// Makes `count` linked instances, stores their roots in `out`, if given, and returns the last.
Entity instantiate_linked(Storage& storage, Entity prefab, std::span<const Part> overrides,
                          std::size_t count = 1, Entity* out = nullptr);

/// Newborn entities whose bits are set, and whose values the caller must write at once.
struct Claim {
    /// The first of them.
    Entity entity;
    Slot slot = none;
    /// Zero if this spawn needs the general path.
    std::uint32_t count = 0;
};
/// Fills `blocks` with those of the recipe's columns. `IsLocal` is Group::is_local().
template <bool IsLocal>
Claim claim_one(Storage& storage, const Recipe& recipe, Group& group, Block** blocks);
/// Claims up to `count` neighbouring slots.
template <bool IsLocal>
Claim claim_run(Storage& storage, const Recipe& recipe, Group& group, std::size_t count,
                Block** blocks);

/// Ends a batch of spawns without a newborn, unless they were local.
struct BatchOfSpawns : Pinned {
    BatchOfSpawns(Storage& world, bool known_local) : storage(world), local(known_local) {}
    ~BatchOfSpawns() {
        if (!local) storage.newborn = {};
    }
    Storage& storage;
    bool local;
};

void put_all(const QuerySpec& spec, const char* operation, const Key& key, Put mode,
             const Source& source);
void put_all_raw(const QuerySpec& spec, Id id, const void* value);
void remove_all(const QuerySpec& spec, const Key& key);
/// From every holder, hidden ones too.
void remove_everywhere(Storage& storage, const Key& key);
void destroy_all(const QuerySpec& spec);
void clear_world(Storage& storage);

std::size_t compact(Storage& storage, std::size_t budget);
void reserve(Storage& storage, std::span<const Key> keys, std::size_t count, const TypeKey* recipe);
void set_id_range(Storage& storage, std::uint32_t first, std::uint32_t end);
Group* own_pool(Storage& storage, Group* pool);

void* set_resource(Storage& storage, const TypeInfo& type, const Source& source);
WEFT_PURE void* find_resource(const Storage& storage, const TypeInfo& type);
void* find_resource_to_write(Storage& storage, const TypeInfo& type);
[[noreturn]] void fail_no_resource(const Storage& storage, const TypeInfo& type);
bool remove_resource(Storage& storage, const TypeInfo& type);

/// These give a new component an id of the module being applied, if there is one.
Entity declare_component(Storage& storage, const TypeInfo& type);
Entity define_component(Storage& storage, const ComponentSpec& spec);
/// What tells two modules of one name apart, if that is known.
struct ModuleOrigin {
    void (*function)() = nullptr;
    const char* file = nullptr;
    int line = 0;
};
/// Calls `declare(context)` unless a module of this name has been applied.
void apply_module(Storage& storage, std::string_view name, void (*declare)(void*), void* context,
                  const ModuleOrigin& origin = {});
Traits traits_of(const Storage& storage, Entity id);
void set_traits(Storage& storage, const char* operation, Entity id, Traits traits);

/// Makes the component `id` bring a default `required` with it.
void add_requirement(Storage& storage, Entity id, Entity required);

/// Makes linked instances go without a copy of the component.
void share_component(Storage& storage, Entity id);

void validate(const Storage& storage);

Storage* create_world(const WorldOptions& options, bool throws);
void destroy_world(Storage* storage) noexcept;

}  // namespace weft::detail
