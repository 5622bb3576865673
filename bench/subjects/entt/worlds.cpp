#include "common.hpp"

namespace bench {
namespace {

void populate(entt::registry& registry) {
    std::array<entt::entity, tiny_population> entities{};
    registry.create(entities.begin(), entities.end());
    for_each_index<6>([&](auto n) {
        auto& pool = registry.storage<Block<n()>>();
        pool.reserve(entities.size());
        for (std::size_t i = 0; i < entities.size(); ++i) pool.emplace(entities[i], block<n()>(i));
    });
}

template <int N, class View> void absorb_next(const View& pairs) {
    pairs.each([](Block<N>& value, const Block<N + 1>& next) { absorb(value, next); });
}

template <Access How> void tiny_worlds(Run& run) {
    std::int64_t seen = 0;
    const auto step = [&] {
        entt::registry registry;
        populate(registry);
        const auto first = select<How, Block<0>, Block<1>>(registry);
        const auto second = select<How, Block<2>, Block<3>>(registry);
        const auto third = select<How, Block<4>, Block<5>>(registry);
        for (int i = 0; i < tiny_steps; ++i) {
            absorb_next<0>(first);
            absorb_next<2>(second);
            absorb_next<4>(third);
        }
        seen = total<Block<0>, Block<2>, Block<4>>(registry);
    };
    run.time({.step = step, .check = [&] { return seen; }});
}

void bytes_tiny_world(Run& run) {
    // Ten thousand would take gigabytes, and each weighs the same.
    constexpr std::size_t count = 1000;
    std::vector<entt::registry> registries;
    run.weigh(count, [&] {
        registries.resize(count);
        for (entt::registry& registry : registries) populate(registry);
    });
}

const EnttRows worlds_rows{{
    {"tiny_worlds", "entt_view", tiny_worlds<Access::view>},
    {"tiny_worlds", "entt_group", tiny_worlds<Access::group>},
    {"bytes_tiny_world", "entt_view", bytes_tiny_world},
}};

}  // namespace
}  // namespace bench
