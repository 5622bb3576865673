#pragma once

// The builder's part for a world in use: the changes by id that World has only for C++ types. Each
// is all or nothing, and is heard by listeners and filters like any other.

#include "doors/view.hpp"

namespace weft::detail {

/// The key of an id that is copied from another world, and so brings nothing that it requires.
inline Key mirrored_key(Id id) {
    Key key = key_of(id);
    key.mirrored = true;
    return key;
}

/// Stages the ids of an entity, so that it is born whole and beside its kind.
class EntityBuilder : Pinned {
public:
    /// At most one is given.
    struct Origin {
        /// One for each entity. They may be where the results go.
        const Entity* handles = nullptr;
        const char* pool = nullptr;
        const Entity* prefab = nullptr;
        /// Whether the copies of `prefab` are linked to it.
        bool linked = false;
        /// How many more of the kind the caller is about to commit.
        std::size_t following = 0;
    };

    explicit EntityBuilder(World& world)
        : state_(state_of(Internals::storage(world))), parts_(state_.part_lists, state_.heap) {}

    void add(Id id, const Source& source) { parts_->push_back({key_of(id), source}); }
    void mirror(Id id, const Source& source) { parts_->push_back({mirrored_key(id), source}); }
    /// With a copy of the value, or the default for null. An error if a tag is given a value.
    void add_copy(Id id, const void* value);
    /// Spawns `count` such entities, and stores their handles in `out`, if given. If one throws,
    /// those before it stay, and the rest of `out` is null.
    void commit(std::size_t count, Entity* out, const Origin& origin);
    /// Whether commit() would run no user code and tell no watch, so that values which are written
    /// straight after it count as those that the entities were born with.
    [[nodiscard]] bool is_unobserved() const;
    /// As World::reserve(). The ids must be alive.
    void reserve(std::size_t count);

private:
    State& state_;
    Borrowed<Vector<Part>> parts_;
};

/// A value of an id's type that no entity holds, in the world's memory.
struct LooseValue {
    /// A copy of `original`, or the default for null. An error for a tag.
    static LooseValue make(WorldView world, Id id, const void* original);
    void destroy(Heap& heap) noexcept;

    const TypeInfo* type = nullptr;
    void* data = nullptr;
};

/// While it lives, the world's errors are thrown, and its handler does not hear of them. It is for
/// calls that a person has asked for, whose mistakes are not the program's.
class ErrorsToCaller : Pinned {
public:
    explicit ErrorsToCaller(World& world)
        : errors_(Internals::storage(world).heap.errors), before_(std::exchange(errors_, {})) {}
    ~ErrorsToCaller() { errors_ = before_; }

private:
    ErrorPolicy& errors_;
    ErrorPolicy before_;
};

/// Where one field of a held value lies, in any layout. A write there is recorded nowhere.
void* field_address(WorldView world, const IdView& id, std::size_t field);
/// Call before handing out the address of a value; and with `writes`, to record a write to it.
void expose_value(WorldView world, Entity entity, Id id, bool writes);

/// Inserts or overwrites.
inline void mirror_value(World& world, const char* operation, Entity entity, Id id,
                         const Source& source) {
    put(Internals::storage(world), operation, entity, mirrored_key(id), Put::set, source);
}
/// Removes the id, if the entity itself holds it.
inline void mirror_removal(World& world, Entity entity, Id id) {
    Storage& storage = Internals::storage(world);
    if (has_own_id(storage, entity, key_of(id))) remove(storage, entity, mirrored_key(id));
}
inline void set_resource(World& world, ColumnView column, const Source& source) {
    set_resource(Internals::storage(world), column.type(), source);
}
inline void* find_resource_to_write(World& world, ColumnView column) {
    return find_resource_to_write(Internals::storage(world), column.type());
}
inline bool remove_resource(World& world, ColumnView column) {
    return remove_resource(Internals::storage(world), column.type());
}
inline void set_traits(World& world, const char* operation, Entity id, Traits traits) {
    set_traits(Internals::storage(world), operation, id, traits);
}
/// As World::apply(), with `declare()`.
template <class Declare> void apply_module(World& world, std::string_view name, Declare declare) {
    apply_module(
        Internals::storage(world), name, [](void* self) { (*static_cast<Declare*>(self))(); },
        &declare);
}

}  // namespace weft::detail
