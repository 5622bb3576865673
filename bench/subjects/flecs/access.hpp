// The workloads that reach one entity at a time. The `debug_*` rows compile them again at -O0.
#pragma once

#include "common.hpp"

namespace bench {

struct Four {
    explicit Four(Storage how) : a(world, how), b(world, how), c(world, how), d(world, how) {}

    ecs_entity_t create(std::size_t i) const {
        const ecs_entity_t e = ecs_new(world);
        a.set(e, block<0>(i));
        b.set(e, block<1>(i));
        c.set(e, block<2>(i));
        d.set(e, block<3>(i));
        return e;
    }
    [[nodiscard]] Entities populate(std::size_t n) const {
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) entities[i] = create(i);
        return entities;
    }
    [[nodiscard]] std::int64_t check() const {
        return total<Block<0>, Block<1>, Block<2>, Block<3>>(world);
    }
    [[nodiscard]] std::int64_t check_holders(ecs_id_t id) const {
        std::int64_t sum = 0;
        each(world.query_builder<const Block<0>>().with(id).build(),
             [&](const Block<0>& value) { sum += digest(value); });
        return sum;
    }

    flecs::world world;
    Column<Block<0>> a;
    Column<Block<1>> b;
    Column<Block<2>> c;
    Column<Block<3>> d;
};

template <Storage How> void get_random(Run& run) {
    const Four four{How};
    const Entities entities = shuffled(four.populate(run.entities()));
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const ecs_entity_t e : entities) sum += four.a.get<How>(e).a;
        seen = sum;
    };
    run.time({.operations = run.entities(), .step = step, .check = [&] { return seen; }});
}

template <Storage How, class T> void add_remove(Run& run) {
    const Four four{Storage::standard};
    const Column<T> extra{four.world, How};
    const auto another = [&] { return define_block(four.world).id(); };
    const Kind<Block<0>, Block<1>, Block<2>, Block<3>> ten{
        four.world, {another(), another(), another(), another(), another(), another()}};
    Entities entities(run.entities());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        entities[i] = ten.spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i));
    }
    const auto add = [&] {
        for (const ecs_entity_t e : entities) {
            if constexpr (std::is_empty_v<T>) {
                extra.add(e);
            } else {
                extra.set(e, block<10>(1));
            }
        }
    };
    const auto remove = [&] {
        for (const ecs_entity_t e : entities) extra.remove(e);
    };
    const auto check = [&] {
        std::int64_t sum = four.check_holders(extra.id());
        if constexpr (!std::is_empty_v<T>) sum += total<T>(four.world);
        return sum;
    };
    run.time({.operations = 2 * entities.size(), .step = add, .undo = remove, .check = check});
}

}  // namespace bench
