#include "doors/flow.hpp"

#include "schedule/machine.hpp"
#include "schedule/timeline_link.hpp"

namespace weft::detail {
namespace {

bool has_field_sizes(const Column& column, std::span<const FieldSpec> fields) {
    const Shape* shape = column.type->shape;
    if (shape == nullptr || shape->field_count != fields.size()) return false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::size_t size = fields[i].type == FieldType::i32 ? 4 : 1;
        if (shape->fields[i].name != fields[i].name || shape->fields[i].shape->size != size)
            return false;
    }
    return true;
}

Entity find_or_define(World& world, std::string_view prefix, std::string_view name,
                      std::vector<FieldSpec> fields) {
    const Storage& storage = Internals::storage(world);
    const std::string label = std::string{prefix} + std::string{name} + '>';
    const Column* known = storage.registry.find(std::string_view{label});
    if (known == nullptr) return world.define({.name = label, .fields = std::move(fields)});
    if (!has_field_sizes(*known, fields)) {
        storage.fail(
            ErrorCode::name_conflict,
            "The world has a " + label +
                " whose states are not of 32 bits. Choose another name, or make the enum's "
                "underlying type std::int32_t.");
    }
    return known->id;
}

}  // namespace

Entity NumberedStates::open(Schedule& schedule, std::string_view name, std::int32_t initial) {
    World& world = world_for_machine(schedule);
    const Entity id = find_or_define(world, states_prefix, name,
                                     {{"current", FieldType::i32},
                                      {"next", FieldType::i32},
                                      {"requested", FieldType::boolean},
                                      {"restart", FieldType::boolean},
                                      {"starting", FieldType::boolean}});
    const Entity scope = find_or_define(world, scoped_prefix, name, {{"state", FieldType::i32}});
    open_machine(schedule, id, scope, bits(initial));
    return id;
}

NumberedStates::NumberedStates(WorldView world, Entity id)
    : storage_(const_cast<State*>(&state_of(world))), id_(id) {
    const Column* column = storage_->registry.find(id);
    if (machine_with(*storage_, id) == nullptr || column->type->shape->fields[0].shape->size != 4) {
        storage_->fail(ErrorCode::invalid_id,
                       "The id " + to_string(id) +
                           " does not stand for states of 32 bits that a schedule of this world "
                           "has. Add the states first, and pass the id that this gives.");
    }
}

void require_connectable(World& world) {
    require_unshared(state_of(Internals::storage(world)), "listen()");
}

}  // namespace weft::detail
