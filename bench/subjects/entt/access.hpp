// The workloads that reach one entity at a time. The `debug_*` rows compile them again at -O0.
#pragma once

#include "common.hpp"

namespace bench {

struct Four {
    explicit Four(Access how) {
        if (how == Access::group) select<Access::group, Block<0>, Block<1>>(registry);
    }
    entt::entity create(std::size_t i) {
        const entt::entity e = handles.generate();
        a.emplace(e, block<0>(i));
        b.emplace(e, block<1>(i));
        c.emplace(e, block<2>(i));
        d.emplace(e, block<3>(i));
        return e;
    }
    Entities populate(std::size_t n) {
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) entities[i] = create(i);
        return entities;
    }
    std::int64_t check() { return total<Block<0>, Block<1>, Block<2>, Block<3>>(registry); }

    entt::registry registry;
    entt::storage_for_t<entt::entity>& handles = registry.storage<entt::entity>();
    entt::storage_for_t<Block<0>>& a = registry.storage<Block<0>>();
    entt::storage_for_t<Block<1>>& b = registry.storage<Block<1>>();
    entt::storage_for_t<Block<2>>& c = registry.storage<Block<2>>();
    entt::storage_for_t<Block<3>>& d = registry.storage<Block<3>>();
};

inline void get_random(Run& run) {
    Four four{Access::view};
    const Entities entities = shuffled(four.populate(run.entities()));
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const entt::entity e : entities) sum += four.a.get(e).a;
        seen = sum;
    };
    run.time({.operations = run.entities(), .step = step, .check = [&] { return seen; }});
}

template <class T> void add_remove(Run& run) {
    Four four{Access::view};
    const Entities entities = four.populate(run.entities());
    for (int type = 4; type < 10; ++type) {
        named_pool<Block<0>>(four.registry, type).insert(entities.begin(), entities.end());
    }
    auto& pool = four.registry.storage<T>();
    const auto add = [&] {
        for (const entt::entity e : entities) {
            if constexpr (std::is_empty_v<T>) {
                pool.emplace(e);
            } else {
                pool.emplace(e, block<10>(1));
            }
        }
    };
    const auto remove = [&] {
        for (const entt::entity e : entities) pool.erase(e);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const entt::entity e : four.registry.view<T>()) sum += digest(four.a.get(e));
        if constexpr (!std::is_empty_v<T>) sum += total<T>(four.registry);
        return sum;
    };
    run.time({.operations = 2 * entities.size(), .step = add, .undo = remove, .check = check});
}

}  // namespace bench
