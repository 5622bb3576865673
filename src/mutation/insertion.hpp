#pragma once

#include "mutation/state.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

/// An error unless the call's resolved key can be added to an entity with this source.
void require_addable(const Call& call, const Source& source);
/// The Source of an untyped value, which must be null exactly if the id is a tag.
Source raw_source(const Call& call, const void* value);

/// Gives a slot a plain id that it lacks, and tells no one. False if the value's constructor
/// destroyed the entity or the id.
bool insert_value(const Call& call, Column& column, Slot slot, const Source& source);
/// Makes a sparse value, or that of a pair, in a cell that the empty hold then owns.
void make_in_cell(OpenChange& change, Column* home, const Source& source);
/// Links a pair, and passes it the hold's value.
EdgeId link_in_scope(State& state, OpenChange& change, Slot target);

/// Brings prefabs and watches up to date after an id has come or gone.
void after_change(State& state, Column& column, Slot slot, bool pair,
                  FirstException& thrown) noexcept;

}  // namespace weft::detail
