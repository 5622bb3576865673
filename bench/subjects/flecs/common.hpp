// Hot loops use the C API with ids and tables fetched beforehand, and walk a cached query's columns
// as plain arrays. `flecs_tuned` has a row wherever Parent storage or DontFragment applies.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <vector>

#include <flecs.h>

#include "harness/components.hpp"
#include "harness/plans.hpp"
#include "harness/run.hpp"

namespace bench {

using Entities = std::vector<ecs_entity_t>;

enum class Storage { standard, tuned };

inline ecs_entity_t unfragmented_if(Storage storage, flecs::entity id) {
    if (storage == Storage::tuned) id.add(flecs::DontFragment);
    return id;
}

/// A component or tag with its id looked up once.
template <class T> class Column {
public:
    explicit Column(const flecs::world& world, Storage storage = Storage::standard)
        : world_(world), id_(unfragmented_if(storage, world.component<T>())) {}

    [[nodiscard]] ecs_entity_t id() const { return id_; }
    [[nodiscard]] bool has(ecs_entity_t e) const { return ecs_has_id(world_, e, id_); }
    template <Storage How = Storage::standard> [[nodiscard]] const T& get(ecs_entity_t e) const {
        if constexpr (How == Storage::tuned) {
            return *static_cast<const T*>(ecs_get_sparse_id(world_, e, id_, sizeof(T)));
        } else {
            return *static_cast<const T*>(ecs_get_id(world_, e, id_));
        }
    }
    void set(ecs_entity_t e, const T& value) const {
        ecs_set_id(world_, e, id_, sizeof(T), &value);
    }
    void add(ecs_entity_t e) const { ecs_add_id(world_, e, id_); }
    void remove(ecs_entity_t e) const { ecs_remove_id(world_, e, id_); }

private:
    ecs_world_t* world_;
    ecs_entity_t id_;
};

/// Spawns entities straight into their final table.
template <class... Ts> class Kind {
public:
    explicit Kind(const flecs::world& world, std::initializer_list<ecs_id_t> others = {})
        : world_(world), ids_{world.component<Ts>().id()...} {
        for (const ecs_id_t id : ids_) table_ = ecs_table_add_id(world_, table_, id);
        for (const ecs_id_t id : others) table_ = ecs_table_add_id(world_, table_, id);
    }

    ecs_entity_t spawn(const Ts&... values) const {
        const ecs_entity_t e = ecs_new_w_table(world_, table_);
        const ecs_id_t* id = ids_.data();
        ((*static_cast<Ts*>(ecs_get_mut_id(world_, e, *id++)) = values), ...);
        return e;
    }

private:
    ecs_world_t* world_;
    std::array<ecs_id_t, sizeof...(Ts)> ids_;
    ecs_table_t* table_ = nullptr;
};

template <class T> T* field(const ecs_iter_t& it, int index) {
    return static_cast<T*>(ecs_field_w_size(&it, sizeof(T), static_cast<std::int8_t>(index)));
}

/// Calls `f` with the iterator at each of the query's results.
template <class F> void each_table(const flecs::query_base& query, F f) {
    const ecs_query_t* raw = query.c_ptr();
    ecs_iter_t it = ecs_query_iter(raw->world, raw);
    while (ecs_query_next(&it)) f(it);
}

/// Calls `f` with the values of each match. Every term must be the entity's own.
template <class... Ts, class F> void each(const flecs::query<Ts...>& query, F f) {
    const auto loop = [&](int count, Ts* __restrict... columns) {
        for (int row = 0; row < count; ++row) f(columns[row]...);
    };
    [&]<int... I>(std::integer_sequence<int, I...>) {
        each_table(query, [&](const ecs_iter_t& it) { loop(it.count, field<Ts>(it, I)...); });
    }(std::make_integer_sequence<int, sizeof...(Ts)>{});
}

template <class... Ts> flecs::query<Ts...> cached(const flecs::world& world) {
    return world.query_builder<Ts...>().cached().build();
}

template <class... Ts> std::int64_t total(const flecs::world& world) {
    std::int64_t sum = 0;
    (world.each([&](const Ts& value) { sum += digest(value); }), ...);
    return sum;
}

/// Defines a new component with the size of a Block.
inline flecs::entity define_block(const flecs::world& world) {
    ecs_component_desc_t description{};
    description.type.size = sizeof(Block<0>);
    description.type.alignment = alignof(Block<0>);
    return world.entity(ecs_component_init(world, &description));
}

/// Makes `child` a child of `parent`, by a pair or in Parent storage.
inline void adopt(const flecs::world& world, Storage storage, ecs_entity_t child,
                  ecs_entity_t parent) {
    if (storage == Storage::tuned) {
        world.entity(child).set(flecs::Parent{parent});
    } else {
        ecs_add_pair(world, child, EcsChildOf, parent);
    }
}

}  // namespace bench
