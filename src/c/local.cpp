// Local entities.

#include "c/world.hpp"

using namespace weft;
using namespace weft::c;

weft_status weft_local_tag(weft_world* world, weft_entity* tag) {
    return guarded(__func__, [&] {
        weft_entity& out = result(tag, "tag");
        out = to_c(world_of(world).component<Local>().id());
    });
}

bool weft_is_local(weft_entity entity) { return from_c(entity).is_local(); }
