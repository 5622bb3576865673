// EnTT has no relationships. A component that holds the parent serves `transforms`, but has no
// reverse index and no cascade, so the other relation workloads have no EnTT row.
#include "common.hpp"

namespace bench {
namespace {

struct Node {
    entt::entity parent;
    std::uint32_t depth;
};

template <Access How> void transforms(Run& run) {
    const Forest forest{run.entities()};
    entt::registry registry;
    Entities entities;
    for (std::size_t i = 0; i < run.entities(); ++i) {
        entities.push_back(spawn(registry, position(i), offset(i)));
        if (i < forest.roots) continue;
        registry.emplace<Node>(entities[i], entities[forest.parent[i]], forest.depth[i]);
    }
    auto children = select<How, Node, Offset, Position>(registry);
    const auto shallower = [](const Node& a, const Node& b) { return a.depth < b.depth; };
    if constexpr (grouped<How>) {
        children.template sort<Node>(shallower);
    } else {
        registry.sort<Node>(shallower);
        registry.sort<Offset, Node>();
        registry.sort<Position, Node>();
        children.template use<Node>();
    }
    const auto& positions = registry.storage<Position>();
    const auto step = [&] {
        children.each([&](const Node& node, const Offset& local, Position& p) {
            p = positions.get(node.parent) + local;
        });
    };
    const auto check = [&] { return total<Position>(registry); };
    run.time({.operations = run.entities() - forest.roots, .step = step, .check = check});
}

const EnttRows relations_rows{{
    {"transforms", "entt_view", transforms<Access::view>},
    {"transforms", "entt_group", transforms<Access::group>},
}};

}  // namespace
}  // namespace bench
