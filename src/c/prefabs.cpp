#include <weft/prefab.hpp>

#include "c/world.hpp"

using namespace weft;
using namespace weft::c;

namespace {

Override override_in(const weft_override* change) {
    const weft_override given = read_struct(change, "change");
    if (given.kind > WEFT_OVERRIDE_CHILD_REMOVED) {
        refuse_argument("The override has the kind " + std::to_string(given.kind) +
                        ". Use a WEFT_OVERRIDE_ kind.");
    }
    return {static_cast<Override::Kind>(given.kind), from_c(given.entity), from_c(given.id),
            given.field != nullptr ? given.field : "", from_c(given.child)};
}

}  // namespace

weft_status weft_share(weft_world* world, weft_entity component) {
    return guarded(__func__, [&] { world_of(world).component(from_c(component)).shared(); });
}

weft_entity weft_inherited_from(const weft_world* world, weft_entity entity,
                                weft_entity component) {
    return answer(__func__, [&] {
        return to_c(inherited_from(world_of(world), from_c(entity), from_c(component)));
    });
}

weft_status weft_propagate(weft_world* world, weft_entity prefab) {
    return guarded(__func__, [&] { propagate(world_of(world), from_c(prefab)); });
}

weft_status weft_each_override(const weft_world* world, weft_entity instance,
                               weft_status (*visit)(void*, const weft_override*), void* context) {
    return guarded(__func__, [&] {
        required(visit, "visit");
        for (const Override& change : overrides(world_of(world), from_c(instance))) {
            const weft_override given{sizeof(weft_override),
                                      change.field.c_str(),
                                      static_cast<std::uint64_t>(change.kind),
                                      to_c(change.entity),
                                      to_c(change.id),
                                      to_c(change.child)};
            call_back(view_of(world), visit, context, &given);
        }
    });
}

weft_status weft_revert(weft_world* world, weft_entity entity, const weft_id* id,
                        const char* field) {
    return guarded(__func__, [&] {
        if (id != nullptr)
            return revert(world_of(world), from_c(entity), from_c(*id),
                          field != nullptr ? field : "");
        if (field != nullptr) refuse_argument("`field` is given without an `id`. Give both.");
        revert(world_of(world), from_c(entity));
    });
}

weft_status weft_revert_override(weft_world* world, const weft_override* change) {
    return guarded(__func__, [&] { revert(world_of(world), override_in(change)); });
}

weft_status weft_apply_override(weft_world* world, const weft_override* change) {
    return guarded(__func__, [&] { apply_override(world_of(world), override_in(change)); });
}

weft_status weft_unlink_instance(weft_world* world, weft_entity instance) {
    return guarded(__func__, [&] { unlink_instance(world_of(world), from_c(instance)); });
}
