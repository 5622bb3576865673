#include "c/ids.hpp"

namespace weft::c {

void require_alive(WorldView world, Entity entity, const char* role) {
    if (world.alive(entity)) return;
    refuse(WEFT_ERROR_DEAD_ENTITY, std::string{"The "} + role + ' ' + to_string(entity) +
                                       " is not alive. Test for that first, or leave it out.");
}

detail::ColumnView component_in(WorldView world, weft_entity component) {
    const detail::ColumnView column = world.column(from_c(component));
    if (!column || column.is_retired() || !column.is_component()) {
        refuse(WEFT_ERROR_INVALID_ID, to_string(from_c(component)) +
                                          " is not a component. Use one from weft_define() or "
                                          "weft_find_component().");
    }
    return column;
}

const detail::TypeInfo& value_type_of(WorldView world, Id id) {
    const detail::ColumnView home = world.home(id);
    if (!home) {
        refuse(WEFT_ERROR_INVALID_ID,
               world.spell(id) + " has no value. Name a component that has data.");
    }
    return home.type();
}

const detail::Shape& record_of(WorldView world, Id id) {
    const detail::Shape* shape = value_type_of(world, id).shape;
    if (shape == nullptr || shape->kind != detail::ShapeKind::record)
        refuse(WEFT_ERROR_UNSUPPORTED, world.spell(id) + " has no fields. Use its whole value.");
    return *shape;
}

detail::IdView required_value(WorldView world, Entity entity, Id id) {
    const detail::IdView held = world.find(entity, id);
    if (held) return held;
    require_alive(world, entity, "entity");
    refuse(WEFT_ERROR_ABSENT, "The entity " + to_string(entity) + " has no " + world.spell(id) +
                                  ". Test for that first, or leave it out.");
}

}  // namespace weft::c
