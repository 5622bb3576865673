#pragma once

// Checks of the entities and ids that a caller names.

#include "c/boundary.hpp"

namespace weft::c {

/// `role` is what the entity is to the call, such as "relation".
void require_alive(WorldView world, Entity entity, const char* role);
/// Refuses all but a living component.
detail::ColumnView component_in(WorldView world, weft_entity component);
/// Refuses a tag.
const detail::TypeInfo& value_type_of(WorldView world, Id id);
/// Refuses an id whose values have no fields.
const detail::Shape& record_of(WorldView world, Id id);
/// Refuses an entity that is dead or lacks the id.
detail::IdView required_value(WorldView world, Entity entity, Id id);

}  // namespace weft::c
