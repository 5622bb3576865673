// Following links, and names.

#include <weft/relations.hpp>

#include "c/world.hpp"

using namespace weft;
using namespace weft::c;

weft_entity weft_target(const weft_world* world, weft_entity entity, weft_entity relation,
                        size_t n) {
    return answer(__func__, [&] {
        return to_c(world_of(world).target(from_c(entity), from_c(relation), n));
    });
}

weft_status weft_targets(const weft_world* world, weft_entity entity, weft_entity relation,
                         weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(world_of(world).targets(from_c(entity), from_c(relation)), out, capacity, count);
    });
}

weft_status weft_sources(const weft_world* world, weft_entity entity, weft_entity relation,
                         weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(world_of(world).sources(from_c(entity), from_c(relation)), out, capacity, count);
    });
}

weft_status weft_descendants(const weft_world* world, weft_entity entity, weft_entity* out,
                             size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(world_of(world).descendants(from_c(entity)), out, capacity, count);
    });
}

bool weft_has_direct(const weft_world* world, weft_entity entity, weft_id id) {
    return answer(__func__,
                  [&] { return has_direct(world_of(world), from_c(entity), from_c(id)); });
}

weft_status weft_set_enabled(weft_world* world, weft_entity entity, bool enabled) {
    return guarded(__func__, [&] { set_enabled(world_of(world), from_c(entity), enabled); });
}

weft_status weft_move_child(weft_world* world, weft_entity child, weft_entity before) {
    return guarded(__func__, [&] { move_child(world_of(world), from_c(child), from_c(before)); });
}

weft_status weft_set_name(weft_world* world, weft_entity entity, const char* name) {
    return guarded(__func__, [&] {
        const Name value{required(name, "name")};
        world_of(world).set_raw(from_c(entity), from_c(WEFT_NAME), &value);
    });
}

const char* weft_get_name(const weft_world* world, weft_entity entity) {
    return answer(__func__, [&] {
        const void* name = world_of(world).find_raw(from_c(entity), from_c(WEFT_NAME));
        return name != nullptr ? static_cast<const Name*>(name)->value.c_str() : nullptr;
    });
}

weft_entity weft_lookup(const weft_world* world, const char* path, const weft_entity* root) {
    return answer(__func__, [&] {
        const std::string_view text = required(path, "path");
        return to_c(root != nullptr ? world_of(world).lookup(text, from_c(*root))
                                    : world_of(world).lookup(text));
    });
}

weft_entity weft_find_prefab(const weft_world* world, const char* path) {
    return answer(__func__,
                  [&] { return to_c(world_of(world).find_prefab(required(path, "path"))); });
}

weft_status weft_path(const weft_world* world, weft_entity entity, weft_buffer* path) {
    return guarded(__func__, [&] {
        write_text(*required(path, "path"), world_of(world).path(from_c(entity)));
    });
}
