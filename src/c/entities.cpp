// Entities, what they hold, and resources.

#include <algorithm>

#include "c/commands.hpp"
#include "c/ids.hpp"
#include "c/world.hpp"
#include "doors/builder_live.hpp"

using namespace weft;
using namespace weft::c;

namespace {

void spawn_all(World& world, const weft_spawn_desc& desc, std::size_t count, weft_entity* entities,
               bool linked = false) {
    require_one_origin(desc, linked);

    detail::EntityBuilder kind{world};
    array(desc.ids, desc.id_count, "ids");
    for (std::size_t i = 0; i < desc.id_count; ++i)
        kind.add_copy(from_c(desc.ids[i]), desc.values != nullptr ? desc.values[i] : nullptr);
    static_assert(sizeof(Entity) == sizeof(weft_entity));
    kind.commit(count, reinterpret_cast<Entity*>(entities),
                {reinterpret_cast<const Entity*>(desc.handles), desc.pool,
                 reinterpret_cast<const Entity*>(desc.prefab), linked});
}

template <class Address>
void list_fields(WorldView world, Entity entity, Id id, bool writes, Address* out,
                 std::size_t capacity, std::size_t* count) {
    std::size_t& length = result(count, "count");
    array(out, capacity, "out");
    const detail::IdView held = required_value(world, entity, id);
    const std::size_t fields = record_of(world, id).field_count;
    expose_value(world, entity, id, writes);
    length = fields;
    for (std::size_t i = 0; i < std::min(length, capacity); ++i)
        out[i] = field_address(world, held, i);
}

}  // namespace

weft_status weft_spawn(weft_world* world, const weft_id* ids, const void* const* values,
                       size_t id_count, weft_entity* entity) {
    return guarded(__func__, [&] {
        give(entity, weft_entity{0});
        spawn_all(world_of(world), {0, ids, values, id_count, nullptr, nullptr, nullptr}, 1,
                  entity);
    });
}

weft_status weft_spawn_n(weft_world* world, const weft_spawn_desc* desc, size_t count,
                         weft_entity* entities) {
    return guarded(__func__, [&] {
        const weft_spawn_desc given = read_struct(desc, "desc");
        if (entities != nullptr && entities != given.handles) std::fill_n(entities, count, 0);
        spawn_all(world_of(world), given, count, entities);
    });
}

weft_status weft_spawn_linked(weft_world* world, const weft_spawn_desc* desc, size_t count,
                              weft_entity* entities) {
    return guarded(__func__, [&] {
        if (entities != nullptr) std::fill_n(entities, count, 0);
        spawn_all(world_of(world), read_struct(desc, "desc"), count, entities, true);
    });
}

weft_status weft_destroy(weft_world* world, weft_entity entity, bool* destroyed) {
    return guarded(__func__, [&] { give(destroyed, world_of(world).destroy(from_c(entity))); });
}

weft_status weft_clear(weft_world* world, weft_entity entity) {
    return guarded(__func__, [&] { world_of(world).clear(from_c(entity)); });
}

weft_status weft_world_clear(weft_world* world) {
    return guarded(__func__, [&] { world_of(world).clear(); });
}

bool weft_alive(const weft_world* world, weft_entity entity) {
    return answer(__func__, [&] { return world_of(world).alive(from_c(entity)); });
}

bool weft_being_destroyed(const weft_world* world, weft_entity entity) {
    return answer(__func__, [&] { return world_of(world).being_destroyed(from_c(entity)); });
}

weft_status weft_add(weft_world* world, weft_entity entity, weft_id id, bool* added) {
    return guarded(__func__, [&] { give(added, world_of(world).add(from_c(entity), from_c(id))); });
}

weft_status weft_set(weft_world* world, weft_entity entity, weft_id id, const void* value) {
    return guarded(__func__, [&] { world_of(world).set_raw(from_c(entity), from_c(id), value); });
}

weft_status weft_remove(weft_world* world, weft_entity entity, weft_id id, bool* removed) {
    return guarded(__func__,
                   [&] { give(removed, world_of(world).remove(from_c(entity), from_c(id))); });
}

weft_status weft_remove_all(weft_world* world, weft_id id) {
    return guarded(__func__, [&] { world_of(world).remove_all(from_c(id)); });
}

bool weft_has(const weft_world* world, weft_entity entity, weft_id id) {
    return answer(__func__, [&] { return world_of(world).has(from_c(entity), from_c(id)); });
}

weft_status weft_get(const weft_world* world, weft_entity entity, weft_id id, const void** value) {
    return guarded(__func__, [&] {
        const void*& out = result(value, "value");
        out = world_of(world).get_raw(from_c(entity), from_c(id));
    });
}

weft_status weft_get_mut(weft_world* world, weft_entity entity, weft_id id, void** value) {
    return guarded(__func__, [&] {
        void*& out = result(value, "value");
        out = world_of(world).get_mut_raw(from_c(entity), from_c(id));
    });
}

weft_status weft_ensure(weft_world* world, weft_entity entity, weft_id id, void** value) {
    return guarded(__func__, [&] {
        void*& out = result(value, "value");
        out = world_of(world).ensure_raw(from_c(entity), from_c(id));
    });
}

weft_status weft_find(const weft_world* world, weft_entity entity, weft_id id, const void** value) {
    return guarded(__func__, [&] {
        const void*& out = result(value, "value");
        out = world_of(world).find_raw(from_c(entity), from_c(id));
    });
}

weft_status weft_read(const weft_world* world, weft_entity entity, weft_id id, void* out) {
    return guarded(__func__, [&] { world_of(world).read_raw(from_c(entity), from_c(id), out); });
}

weft_status weft_get_fields(const weft_world* world, weft_entity entity, weft_id id,
                            const void** out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        list_fields(view_of(world), from_c(entity), from_c(id), false, out, capacity, count);
    });
}

weft_status weft_get_fields_mut(weft_world* world, weft_entity entity, weft_id id, void** out,
                                size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        list_fields(world_of(world), from_c(entity), from_c(id), true, out, capacity, count);
    });
}

weft_status weft_modified(weft_world* world, weft_entity entity, weft_id id) {
    return guarded(__func__, [&] { world_of(world).modified(from_c(entity), from_c(id)); });
}

weft_status weft_ids(const weft_world* world, weft_entity entity, weft_id* out, size_t capacity,
                     size_t* count) {
    return guarded(__func__,
                   [&] { give_list(world_of(world).ids(from_c(entity)), out, capacity, count); });
}

weft_status weft_describe(const weft_world* world, weft_entity entity, weft_buffer* text) {
    return guarded(__func__, [&] {
        write_text(*required(text, "text"), world_of(world).describe(from_c(entity)));
    });
}

weft_status weft_set_resource(weft_world* world, weft_entity component, const void* value) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        const detail::ColumnView column = component_in(view_of(world), component);
        if (value == nullptr && column.resource() != nullptr) return;
        set_resource(target, column, {nullptr, nullptr, const_cast<void*>(value)});
    });
}

void* weft_find_resource(const weft_world* world, weft_entity component) {
    return answer(__func__, [&] {
        return const_cast<void*>(component_in(view_of(world), component).resource());
    });
}

void* weft_find_resource_mut(weft_world* world, weft_entity component) {
    return answer(__func__, [&] {
        World& target = world_of(world);
        return find_resource_to_write(target, component_in(target, component));
    });
}

weft_status weft_remove_resource(weft_world* world, weft_entity component, bool* removed) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        give(removed, remove_resource(target, component_in(view_of(world), component)));
    });
}
