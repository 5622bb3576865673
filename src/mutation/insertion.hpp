#pragma once

#include "mutation/state.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {

/// Whether a value from this source can be put in the column's blocks with no user code.
WEFT_INLINE bool is_plain(const Column& column, const Source& source) {
    if ((column.hooks & Hook::general) != 0 || column.retired) return false;
    if (column.is_tag()) return true;
    if (column.layout == Layout::sparse || source.construct != nullptr) return false;
    // The default of a component that is defined by its fields is only bytes.
    return source.from != nullptr ? column.type->copy != nullptr
                                  : column.role == Role::defined && column.type->shape != nullptr;
}
/// Writes such a value, for each of `count` neighbours, under the `fields` layout.
void store_plain_fields(Block& block, std::uint32_t offset, std::uint32_t count,
                        const Source& source);
/// Writes such a value, of a type that is no tag, and returns its address; null if it has none.
WEFT_INLINE std::byte* store_plain(Block& block, std::uint32_t offset, const Source& source) {
    const TypeInfo& type = *block.column->type;
    if (WEFT_UNLIKELY(block.column->layout == Layout::fields)) {
        store_plain_fields(block, offset, 1, source);
        return nullptr;
    }
    std::byte* value = block.column->values(block) + offset * type.size;
    if (WEFT_LIKELY(source.from != nullptr)) {
        copy_value(value, source.from, type.size);
    } else {
        type.construct(type, value);
    }
    return value;
}

/// An error unless the call's resolved key can be added to an entity with this source.
void require_addable(const Call& call, const Source& source);
/// The Source of an untyped value, which must be null exactly if the id is a tag.
Source raw_source(const Call& call, const void* value);

/// The slot in which an entity is to gain a plain id: another one, if it is the newborn and moves.
Slot place_for(State& state, Entity entity, Slot slot, Column& column, Put mode);
/// Gives a slot a plain id that it lacks, and tells no one. False if the value's constructor
/// destroyed the entity or the id.
bool insert_value(const Call& call, Column& column, Slot slot, const Source& source);
/// Makes a sparse value, or that of a pair, in a cell that the empty change then owns.
void make_in_cell(OpenChange& change, Column* home, const Source& source);
/// Links a pair, and passes it the change's value.
EdgeId link_in_scope(State& state, OpenChange& change, Slot target);

/// The held pair's target, for after_change(): `any` if that has no handle yet.
inline Entity changed_target(const OpenChange& change) {
    return change.edge == none || change.target ? change.target : any;
}
/// Brings prefabs and watches up to date after an id has come or gone. `target` is null for a plain
/// id, and `any` if several pairs have.
void after_change(State& state, Column& column, Slot slot, Entity target,
                  FirstException& thrown) noexcept;

}  // namespace weft::detail
