// A view of one type already walks a packed array, so only `simple_iter` has a row for groups.
#include "common.hpp"

namespace bench {
namespace {

using A = Number<0>;
using B = Number<1>;
using C = Number<2>;
using D = Number<3>;
using E = Number<4>;

void packed_5(Run& run) {
    entt::registry registry;
    for (std::size_t i = 0; i < small_count; ++i) {
        spawn(registry, number<0>(i), number<1>(i), number<2>(i), number<3>(i), number<4>(i));
    }
    const auto step = [a = registry.view<A>(), b = registry.view<B>(), c = registry.view<C>(),
                       d = registry.view<D>(), e = registry.view<E>()] {
        a.each([](A& value) { twice(value); });
        b.each([](B& value) { twice(value); });
        c.each([](C& value) { twice(value); });
        d.each([](D& value) { twice(value); });
        e.each([](E& value) { twice(value); });
    };
    const auto check = [&] { return total<A, B, C, D, E>(registry); };
    run.time({.operations = 5 * small_count, .step = step, .check = check});
}

template <Access How> void simple_iter(Run& run) {
    entt::registry registry;
    for (std::size_t i = 0; i < small_count; ++i) {
        spawn(registry, number<0>(i), number<1>(i));
        spawn(registry, number<0>(i), number<1>(i), number<2>(i));
        spawn(registry, number<0>(i), number<1>(i), number<2>(i), number<3>(i));
        spawn(registry, number<0>(i), number<1>(i), number<2>(i), number<4>(i));
    }
    const auto ab = select<How, A, B>(registry);
    const auto cd = select<How, C, D>(registry);
    const auto ec = [&] {
        // Only one group can own C.
        if constexpr (grouped<How>) {
            return registry.group<E>(entt::get<C>);
        } else {
            return registry.view<E, C>();
        }
    }();
    const auto step = [&] {
        ab.each([](A& a, B& b) { exchange(a, b); });
        cd.each([](C& c, D& d) { exchange(c, d); });
        ec.each([](E& e, C& c) { exchange(c, e); });
    };
    const auto check = [&] { return total<A, B, C, D, E>(registry); };
    run.time({.operations = 6 * small_count, .step = step, .check = check});
}

void frag_iter(Run& run) {
    using Data = Number<letters>;
    using Z = Number<letters - 1>;
    entt::registry registry;
    for (std::size_t i = 0; i < per_letter; ++i) {
        for (int letter = 0; letter < letters - 1; ++letter) {
            named_pool<A>(registry, letter).emplace(spawn(registry, number<letters>(i)));
        }
        spawn(registry, number<letters>(i), number<letters - 1>(i));
    }
    const auto step = [data = registry.view<Data>(), z = registry.view<Z>()] {
        data.each([](Data& value) { twice(value); });
        z.each([](Z& value) { twice(value); });
    };
    const auto check = [&] { return total<Data, Z>(registry); };
    run.time({.operations = (letters + 1) * per_letter, .step = step, .check = check});
}

void entity_cycle(Run& run) {
    entt::registry registry;
    for (std::size_t i = 0; i < small_count; ++i) spawn(registry, number<0>(i));
    const auto holders = registry.view<const A>();
    const auto spawned = registry.view<B>();
    auto& pool = registry.storage<B>();
    const auto spawn_all = [&] {
        holders.each([&](const A& a) { pool.emplace(registry.create(), a.value); });
    };
    run.time({.operations = small_count,
              .step = spawn_all,
              .undo = [&] { registry.destroy(spawned.begin(), spawned.end()); },
              .check = [&] { return total<A, B>(registry); }});
}

const EnttRows small_rows{{
    {"packed_5", "entt_view", packed_5},
    {"simple_iter", "entt_view", simple_iter<Access::view>},
    {"simple_iter", "entt_group", simple_iter<Access::group>},
    {"frag_iter", "entt_view", frag_iter},
    {"entity_cycle", "entt_view", entity_cycle},
}};

}  // namespace
}  // namespace bench
