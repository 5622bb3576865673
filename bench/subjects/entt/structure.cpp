// In the `entt_group` rows a group owns two of the four components: the price of its iteration.
#include "access.hpp"

namespace bench {
namespace {

using enum Access;

template <Access How> void create(Run& run) {
    std::optional<Four> four;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) four->create(i);
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { four.emplace(How); },
              .step = step,
              .check = [&] { return four->check(); }});
}

template <Access How> void spawn_bulk(Run& run) {
    std::optional<Four> four;
    Entities entities(run.entities());
    const auto fill = [&](auto& pool, const auto& value) {
        pool.reserve(entities.size());
        pool.insert(entities.begin(), entities.end(), value);
    };
    const auto step = [&] {
        four->handles.reserve(entities.size());
        four->registry.create(entities.begin(), entities.end());
        fill(four->a, block<0>(1));
        fill(four->b, block<1>(1));
        fill(four->c, block<2>(1));
        fill(four->d, block<3>(1));
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { four.emplace(How); },
              .step = step,
              .check = [&] { return four->check(); }});
}

template <Access How, bool Shuffled> void destroy(Run& run) {
    std::optional<Four> four;
    Entities entities;
    std::int64_t before = 0;
    const auto prepare = [&] {
        four.emplace(How);
        entities = four->populate(run.entities());
        if (Shuffled) {
            for (int type = 4; type < types_in_use; ++type) {
                named_pool<Block<0>>(four->registry, type).emplace(four->registry.create());
            }
            entities = shuffled(entities);
        }
        before = four->check();
    };
    const auto step = [&] {
        for (const entt::entity e : entities) four->registry.destroy(e);
    };
    const auto check = [&] { return before - four->check(); };
    run.time({.operations = run.entities(), .prepare = prepare, .step = step, .check = check});
}

void batch_tag(Run& run) {
    Four four{view};
    const Entities entities = four.populate(run.entities());
    const std::vector<bool> half = random_half(entities.size());
    for (std::size_t i = 0; i < half.size(); ++i) {
        if (half[i]) four.registry.emplace<Picked>(entities[i]);
    }
    const auto picked = four.registry.view<Picked>();
    auto& marked = four.registry.storage<Marked>();
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const entt::entity e : four.registry.view<Marked>()) sum += digest(four.a.get(e));
        return sum;
    };
    run.time({.operations = half.size() / 2 * 2,
              .step = [&] { marked.insert(picked.begin(), picked.end()); },
              .undo = [&] { marked.clear(); },
              .check = check});
}

const EnttRows structure_rows{{
    {"create", "entt_view", create<view>},
    {"create", "entt_group", create<group>},
    {"spawn_bulk", "entt_view", spawn_bulk<view>},
    {"spawn_bulk", "entt_group", spawn_bulk<group>},
    {"destroy", "entt_view", destroy<view, false>},
    {"destroy", "entt_group", destroy<group, false>},
    {"destroy_shuffled", "entt_view", destroy<view, true>},
    {"destroy_shuffled", "entt_group", destroy<group, true>},
    {"get_random", "entt_view", get_random},
    {"add_remove", "entt_view", add_remove<Block<10>>},
    {"tag_untag", "entt_view", add_remove<Marked>},
    {"batch_tag", "entt_view", batch_tag},
}};

}  // namespace
}  // namespace bench
