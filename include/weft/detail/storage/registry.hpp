#pragma once

// Owns the columns and gives components their ids.
//
// The column of a C++ type or of a run-time component lasts as long as the world, so queries keep
// pointers to it. That of an ordinary entity is recycled after the entity's death, and is always
// found by id.

#include <weft/detail/storage/column.hpp>
#include <weft/detail/storage/entity_table.hpp>

namespace weft::detail {

struct DefinedType;
enum class Parking : std::uint8_t;

/// Of the binary that made a world. A plugin may have a copy of the core that is unloaded with it,
/// so what a world keeps pointers to comes from here.
struct HomeBinary {
    Binary* binary;
    const Block* no_block;
    DefinedType* (*define)(Heap& heap, const ComponentSpec& spec);
    const TypeInfo& (*park)(const TypeInfo& type, Parking parking);
};

/// The ids set aside for one module.
struct IdBlock {
    std::uint32_t next;
    std::uint32_t end;
};

struct Registry : Pinned {
    /// Builtins come first, then components in the order of their first use, then modules.
    static constexpr std::uint32_t first_plain_index = first_component_index + 256;
    static constexpr std::uint32_t first_module_index = 0xF8000000U;
    /// The builtins of linked prefabs are declared on first use, and always get these ids.
    static constexpr Entity instance_of_id{first_component_index + 32, 1};
    static constexpr Entity part_of_id{first_component_index + 33, 1};
    static constexpr Entity prefab_base_id{first_component_index + 34, 1};
    static constexpr Entity prefab_value_id{first_component_index + 35, 1};
    static constexpr bool is_link_id(Entity id) { return id.index() - instance_of_id.index() < 4; }

    explicit Registry(Storage& world);
    ~Registry();

    /// Null if the world has not met the type.
    [[nodiscard]] Column* find(const TypeInfo& type) const;
    /// Null if the id has no column. One may linger after its id has died.
    [[nodiscard]] WEFT_INLINE Column* find(Entity id) const {
        Column* plain = find_plain(id);
        return plain != nullptr ? plain : by_id_.find_pointer<Column>(id.bits());
    }
    /// The same, but null also for builtins, modules' components and ordinary entities.
    [[nodiscard]] WEFT_INLINE Column* find_plain(Entity id) const {
        const std::uint32_t at = id.index() - first_plain_index;
        return at < plain_.size() && id.generation() == 1 ? plain_[at] : nullptr;
    }
    /// The living component with this label.
    [[nodiscard]] Column* find(std::string_view label) const;

    /// The oldest component with this very definition that a restore has undone, or null.
    [[nodiscard]] Column* find_undone(const ComponentSpec& spec) const;

    /// Finds or registers. A new id comes from `ids`, if given.
    Column& declare(const TypeInfo& type, IdBlock* ids = nullptr);
    Column& define(const ComponentSpec& spec, IdBlock* ids = nullptr);
    /// Finds or makes the column of an ordinary entity, and marks the entity if it is alive.
    Column& open(Entity id);
    /// Makes `outgoing` and `incoming`, if they are not there yet.
    void open_pairs(Column& relation);
    /// Recycles the column of a dead, ordinary entity, unless something still refers to it.
    void release_if_unused(Column& column) noexcept;
    void set_traits(Column& column, Traits traits);
    /// Gives back the columns that wait to be recycled, and the room that they had in the lists.
    void shrink();
    /// The description that define() was given.
    [[nodiscard]] static ComponentSpec spec_of(const Column& defined);

    /// Lets a column be found under the names of a type that it is about to be given.
    void add_names(Column& column, const TypeInfo& type);
    [[nodiscard]] LibraryLink* link_to(const Binary& library) const;

    const HomeBinary* home;
    /// The libraries that may be unloaded, and whose types the world has met.
    LibraryLink* libraries = nullptr;
    /// Set while a plugin's module runs.
    bool in_plugin = false;
    /// Counts the times that columns have been given other types.
    std::uint32_t retypings = 0;
    /// Every id's column, in no useful order.
    Vector<Column*> columns;
    /// The relations whose sources die with their targets.
    Vector<Column*> cascading;
    /// The columns that have a resource, oldest first.
    Vector<Column*> resources;
    Column* marker = nullptr;
    Column* child_of = nullptr;
    Column* disabled = nullptr;
    Column* prefab = nullptr;
    Column* name = nullptr;
    /// Null until the world has met InstanceOf.
    Column* instance_of = nullptr;

private:
    Column& add(const TypeInfo& type, Role role, IdBlock* ids);
    /// Null, with nothing done, unless the type is a builtin of linked prefabs.
    Column* add_link_type(const TypeInfo& type);
    void list(Column& column, Entity id) noexcept;
    void refuse_taken_label(const TypeInfo& type) const;
    [[nodiscard]] bool is_stranger(const TypeInfo& type) const;
    [[nodiscard]] bool matches_parked(const TypeInfo& known, const TypeInfo& type) const;
    void release() noexcept;

    Storage& storage_;
    HashMap by_id_;
    /// The start of `by_id_` again: the columns whose indexes run on from `first_plain_index`.
    Vector<Column*> plain_;
    HashMap by_name_;
    IdBlock plain_ids_{first_plain_index, first_local_index};
    Vector<DefinedType*> defined_;
    /// Linked through `owner`.
    Column* idle_ = nullptr;
};

}  // namespace weft::detail
