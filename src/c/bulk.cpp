// The calls that take many entities.

#include <algorithm>
#include <deque>

#include "c/commands.hpp"
#include "c/ids.hpp"
#include "c/world.hpp"
#include "doors/builder_live.hpp"

using namespace weft;
using namespace weft::c;

namespace {

/// A caller's arrays of one id's values.
class ValueArrays : detail::Pinned {
public:
    ValueArrays(WorldView world, Id id, const weft_arrays& given)
        : world_(world), id_(id), given_(given) {
        if (given.whole == nullptr && given.fields == nullptr) return;
        const std::size_t size = value_type_of(world, id).size;
        if (given.stride != 0 && given.stride < size) {
            refuse_argument("`stride` is " + std::to_string(given.stride) + ", but a value of " +
                            world.spell(id) + " has " + std::to_string(size) + " bytes.");
        }
        if (given.fields == nullptr) return;
        const detail::Shape& record = record_of(world, id);
        for (std::size_t i = 0; i < record.field_count; ++i) {
            if (given.fields[i] == nullptr) continue;
            const detail::ShapeField& field = record.fields[i];
            if (!field.shape->trivial) {
                refuse_argument("The field '" + std::string{field.name} + "' of " +
                                world.spell(id) +
                                " is not plain bytes, so it cannot have an array of its own. Give "
                                "whole values.");
            }
            lanes_.push_back({i, field.offset, field.shape->size, given.fields[i]});
        }
    }
    ~ValueArrays() { assembled_.destroy(world_.heap()); }

    [[nodiscard]] Id id() const { return id_; }
    [[nodiscard]] bool has_fields() const { return !lanes_.empty(); }
    /// Null if there are none.
    [[nodiscard]] void* whole(std::size_t n) const {
        return given_.whole != nullptr ? detail::byte_offset(given_.whole, n * given_.stride)
                                       : nullptr;
    }

    /// The nth entity's value, or null for the default. It lasts until the next call.
    const void* value(std::size_t n) {
        return has_fields() ? with_fields(n, fresh_value(whole(n))) : whole(n);
    }
    /// The same, where what the arrays do not give is as the entity has it.
    const void* value_over(std::size_t n, const World& world, Entity entity) {
        if (given_.whole != nullptr || !world_.find(entity, id_)) return value(n);
        return with_fields(n, value_of(world, entity));
    }
    void read(std::size_t n, const World& world, Entity entity) {
        if (given_.whole != nullptr) world.read_raw(entity, id_, whole(n));
        if (!has_fields()) return;
        const detail::IdView held = world_.find(entity, id_);
        for (const Lane& lane : lanes_)
            std::memcpy(lane.at(n), field_address(world_, held, lane.number), lane.size);
    }
    /// Writes the nth values over the plain ones that an entity was born with.
    void write_unrecorded(std::size_t n, Entity entity) const {
        if (given_.stride == 0 && !has_fields()) return;
        const detail::IdView held = world_.find(entity, id_);
        if (given_.whole != nullptr && given_.stride != 0) overwrite(held, whole(n));
        for (const Lane& lane : lanes_)
            std::memcpy(field_address(world_, held, lane.number), lane.at(n), lane.size);
    }

private:
    struct Lane {
        [[nodiscard]] void* at(std::size_t n) const { return detail::byte_offset(first, n * size); }

        std::size_t number;
        std::size_t offset;
        std::size_t size;
        void* first;
    };

    void* fresh_value(const void* original) {
        assembled_.destroy(world_.heap());
        assembled_ = detail::LooseValue::make(world_, id_, original);
        return assembled_.data;
    }
    void* value_of(const World& world, Entity entity) {
        if (assembled_.data == nullptr) fresh_value(nullptr);
        world.read_raw(entity, id_, assembled_.data);
        return assembled_.data;
    }
    void* with_fields(std::size_t n, void* value) const {
        for (const Lane& lane : lanes_)
            std::memcpy(detail::byte_offset(value, lane.offset), lane.at(n), lane.size);
        return value;
    }
    void overwrite(const detail::IdView& held, const void* value) const {
        const detail::TypeInfo& type = held.home.type();
        if (held.home.layout() != Layout::fields) {
            std::memcpy(const_cast<void*>(held.whole_value()), value, type.size);
            return;
        }
        for (std::size_t i = 0; i < type.shape->field_count; ++i) {
            const detail::ShapeField& field = type.shape->fields[i];
            std::memcpy(field_address(world_, held, i), detail::byte_offset(value, field.offset),
                        field.shape->size);
        }
    }

    WorldView world_;
    Id id_;
    weft_arrays given_;
    std::vector<Lane> lanes_;
    detail::LooseValue assembled_;
};

/// Spawns them all alike, and then gives each its own values. False if someone could tell.
bool spawn_then_write(World& world, const std::deque<ValueArrays>& parts, const char* pool,
                      std::span<Entity> entities) {
    detail::EntityBuilder kind{world};
    for (const ValueArrays& part : parts) kind.add_copy(part.id(), part.whole(0));
    if (!kind.is_unobserved()) return false;
    // Those that a failure leaves need their values too.
    const detail::Finally write{[&] {
        for (const ValueArrays& part : parts) {
            for (std::size_t n = 0; n < entities.size() && entities[n]; ++n)
                part.write_unrecorded(n, entities[n]);
        }
    }};
    kind.commit(entities.size(), entities.data(), {.pool = pool});
    return true;
}

void spawn_one_by_one(World& world, std::deque<ValueArrays>& parts, const weft_spawn_desc& desc,
                      std::span<Entity> entities) {
    for (std::size_t n = 0; n < entities.size(); ++n) {
        detail::EntityBuilder kind{world};
        for (ValueArrays& part : parts) kind.add_copy(part.id(), part.value(n));
        const auto* handles = reinterpret_cast<const Entity*>(desc.handles);
        kind.commit(1, &entities[n],
                    {handles != nullptr ? handles + n : nullptr, desc.pool,
                     reinterpret_cast<const Entity*>(desc.prefab), false, entities.size() - n - 1});
    }
}

std::span<const weft_entity> living(WorldView world, const weft_entity* entities,
                                    std::size_t count) {
    const std::span all = array(entities, count, "entities");
    for (const weft_entity entity : all) require_alive(world, from_c(entity), "entity");
    return all;
}

const weft_arrays& required_arrays(const weft_arrays* arrays, const char* name) {
    if (required(arrays, name)->whole == nullptr && arrays->fields == nullptr)
        refuse_argument("Neither `whole` nor `fields` is set. Give one or both.");
    return *arrays;
}

/// Counts the entities for which `change` is true, also up to a failure.
template <class Change>
void count_changes(std::span<const weft_entity> entities, std::size_t* changed, Change change) {
    for (const weft_entity entity : entities) {
        if (change(from_c(entity)) && changed != nullptr) ++*changed;
    }
}

}  // namespace

weft_status weft_spawn_many(weft_world* world, const weft_spawn_desc* desc,
                            const weft_arrays* values, size_t count, weft_entity* entities) {
    return guarded(__func__, [&] {
        const weft_spawn_desc given = read_struct(desc, "desc");
        if (entities != nullptr && entities != given.handles) std::fill_n(entities, count, 0);
        World& target = world_of(world);
        require_one_origin(given);
        if (given.values != nullptr)
            refuse_argument("`desc->values` is set. Leave it null, and give `values`.");
        array(values, given.id_count, "values");
        std::deque<ValueArrays> parts;
        for (const weft_id& id : array(given.ids, given.id_count, "ids"))
            parts.emplace_back(target, from_c(id), values[&id - given.ids]);
        if (count == 0) return;

        std::vector<Entity> own(entities == nullptr ? count : 0);
        const std::span out{entities != nullptr ? reinterpret_cast<Entity*>(entities) : own.data(),
                            count};
        if (given.handles != nullptr || given.prefab != nullptr ||
            !spawn_then_write(target, parts, given.pool, out))
            spawn_one_by_one(target, parts, given, out);
    });
}

weft_status weft_read_many(const weft_world* world, const weft_entity* entities, size_t count,
                           weft_id id, const weft_arrays* out) {
    return guarded(__func__, [&] {
        const World& source = world_of(world);
        ValueArrays arrays{source, from_c(id), required_arrays(out, "out")};
        if (out->whole != nullptr && out->stride == 0 && count > 1)
            refuse_argument("`stride` is 0, so each value would overwrite the last. Set it.");
        for (const weft_entity entity : array(entities, count, "entities"))
            required_value(source, from_c(entity), arrays.id());
        for (std::size_t n = 0; n < count; ++n) arrays.read(n, source, from_c(entities[n]));
    });
}

weft_status weft_set_many(weft_world* world, const weft_entity* entities, size_t count, weft_id id,
                          const weft_arrays* values) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        ValueArrays arrays{target, from_c(id), required_arrays(values, "values")};
        if (values->whole == nullptr && !arrays.has_fields())
            refuse_argument("Each of `fields` is null, so there is nothing to set. Give one.");
        std::size_t n = 0;
        for (const weft_entity handle : living(target, entities, count)) {
            const Entity entity = from_c(handle);
            target.set_raw(entity, arrays.id(), arrays.value_over(n++, target, entity));
        }
    });
}

weft_status weft_add_many(weft_world* world, const weft_entity* entities, size_t count, weft_id id,
                          size_t* added) {
    return guarded(__func__, [&] {
        give<size_t>(added, 0);
        World& target = world_of(world);
        count_changes(living(target, entities, count), added,
                      [&, own = from_c(id)](Entity entity) { return target.add(entity, own); });
    });
}

weft_status weft_remove_many(weft_world* world, const weft_entity* entities, size_t count,
                             weft_id id, size_t* removed) {
    return guarded(__func__, [&] {
        give<size_t>(removed, 0);
        World& target = world_of(world);
        const bool strict = view_of(world).options().strict;
        count_changes(strict ? living(target, entities, count) : array(entities, count, "entities"),
                      removed,
                      [&, own = from_c(id)](Entity entity) { return target.remove(entity, own); });
    });
}

weft_status weft_destroy_many(weft_world* world, const weft_entity* entities, size_t count,
                              size_t* destroyed) {
    return guarded(__func__, [&] {
        give<size_t>(destroyed, 0);
        World& target = world_of(world);
        const bool strict = view_of(world).options().strict;
        // A child that went with its parent is no mistake, even in a strict world.
        count_changes(strict ? living(target, entities, count) : array(entities, count, "entities"),
                      destroyed, [&](Entity entity) {
                          return (!strict || target.alive(entity)) && target.destroy(entity);
                      });
    });
}
