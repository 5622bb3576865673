#include "harness/searches.hpp"

#include "common.hpp"

namespace bench {
namespace {

// A pool by itself takes EnTT's radix sort. A group takes only a comparison.
template <Access How> void sorted(Run& run) {
    entt::registry registry;
    DepthPlan plan;
    Entities entities(searched_count);
    registry.create(entities.begin(), entities.end());
    auto& depths = registry.storage<Depth>();
    auto& sprites = registry.storage<Block<0>>();
    for (std::size_t i = 0; i < entities.size(); ++i) {
        sprites.emplace(entities[i], block<0>(i));
        depths.emplace(entities[i], plan.depth());
    }
    auto selected = select<How, Block<0>, Depth>(registry);
    std::int64_t seen = 0;
    const auto step = [&] {
        for (std::size_t n = 0; n < plan.changed.size(); ++n)
            depths.get(entities[plan.changed[n]]) = plan.depths[n];
        if constexpr (How == Access::group) {
            selected.template sort<Depth>([](const Depth& a, const Depth& b) { return a.z < b.z; });
        } else {
            depths.sort([&](entt::entity e) { return depths.get(e).z; }, entt::radix_sort<8, 24>{});
            selected.template use<Depth>();
        }
        Drawing drawing;
        selected.each([&](const Block<0>& sprite, const Depth& depth) { drawing(sprite, depth); });
        seen = drawing.check();
    };
    run.time({.prepare = [&] { plan.next(); }, .step = step, .check = [&] { return seen; }});
}

const Rows search_rows{{
    {"sorted", "entt_view", sorted<Access::view>},
    {"sorted", "entt_group", sorted<Access::group>},
}};

}  // namespace
}  // namespace bench
