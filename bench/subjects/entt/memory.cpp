#include "common.hpp"

namespace bench {
namespace {

template <int... N> void bytes_per_entity(Run& run) {
    std::optional<entt::registry> registry;
    run.weigh(weighed_count, [&] {
        registry.emplace();
        for (std::size_t i = 0; i < weighed_count; ++i) spawn(*registry, block<N>(i)...);
    });
}

void bytes_unique_tag(Run& run) {
    entt::registry registry;
    Entities holders(unique_tag_count);
    for (entt::entity& e : holders) e = spawn(registry, block<0>(0));
    run.weigh(holders.size(), [&] {
        for (const entt::entity e : holders) {
            named_pool<Marked>(registry, registry.create()).emplace(e);
        }
    });
}

void bytes_sparse(Run& run) {
    entt::registry registry;
    Entities entities(weighed_count);
    registry.create(entities.begin(), entities.end());
    Random random;
    run.weigh(sparse_types * rare_count, [&] {
        for (std::size_t type = 0; type < sparse_types; ++type) {
            for (const std::uint32_t i : random.distinct(rare_count, weighed_count)) {
                named_pool<Block<0>>(registry, type).emplace(entities[i], block<0>(i));
            }
        }
    });
}

const EnttRows memory_rows{{
    {"bytes_empty", "entt_view", bytes_per_entity<>},
    {"bytes_four", "entt_view", bytes_per_entity<0, 1, 2, 3>},
    {"bytes_unique_tag", "entt_view", bytes_unique_tag},
    {"bytes_sparse", "entt_view", bytes_sparse},
}};

}  // namespace
}  // namespace bench
