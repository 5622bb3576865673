#include "doors/builder_prefabs.hpp"

#include <algorithm>
#include <map>

#include "prefab/follower.hpp"
#include "prefab/nesting.hpp"

namespace weft::detail {
namespace {

LinkColumns staged_links(WorldBuilder& builder) {
    return LinkColumns::declare(const_cast<State&>(state_of(builder.staged())));
}

}  // namespace

ColumnView link_component(WorldBuilder& builder) { return ColumnView{staged_links(builder).base}; }

void link_copies(WorldBuilder& builder, std::span<const CopiedNode> nodes,
                 std::span<const Slot> orphans) {
    const LinkColumns links = staged_links(builder);
    const WorldView world = builder.staged();
    std::vector<PrefabTree::Node> outline;
    for (const CopiedNode& node : nodes)
        outline.push_back({world.handle(node.original), node.parent});
    const PrefabTree tree{state_of(world), std::move(outline)};
    const auto tie = [&](Slot part) {
        builder.add_link(ColumnView{links.part_of}, part, nodes[0].copy, {}, {});
    };
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].copy == none) continue;
        PrefabBase base{tree.nodes[i].base};
        builder.add(ColumnView{links.base}, nodes[i].copy, {nullptr, nullptr, &base});
        builder.add_link(ColumnView{links.instance_of}, nodes[i].copy, nodes[i].original, {}, {});
        if (i != 0) tie(nodes[i].copy);
    }
    for (const Slot orphan : orphans) tie(orphan);
}

void follow_living_prefabs(World& world, const HandleMap& merged) {
    State& state = state_of(Internals::storage(world));
    if (state.registry.instance_of == nullptr) return;
    const LinkColumns links = LinkColumns::declare(state);
    HashMap is_new{state.heap};
    std::vector<Entity> roots;
    for (const HandleMap::Entry& entry : merged) {
        const Slot slot = state.entities.find(entry.copy);
        if (slot != none && is_instance_root(links, slot)) roots.push_back(entry.copy);
    }
    if (roots.empty()) return;
    for (const HandleMap::Entry& entry : merged) is_new.put(entry.copy.bits(), 0);
    const auto prefab_of = [&](Entity root) { return world.target<InstanceOf>(root); };
    std::map<Entity, std::vector<Entity>> instances;
    for (const Entity root : roots) instances[prefab_of(root)].push_back(root);
    std::vector<Entity> prefabs;
    for (const auto& [prefab, its] : instances) prefabs.push_back(prefab);

    // One that is merged with its prefab has missed nothing, unless that prefab has.
    NestingWalk walk{state};
    for (const Entity prefab : prefabs) {
        if (walk.from(prefab)) return;
    }
    FirstException thrown;
    for (const Entity prefab : walk.finished) {
        const auto its = instances.find(prefab);
        if (its == instances.end() || !is_present(state, prefab)) continue;
        if (is_new.find(prefab.bits()) != nullptr) {
            NestingWalk sources{state};
            if (sources.from(prefab) || std::ranges::all_of(sources.finished, [&](Entity source) {
                    return is_new.find(source.bits()) != nullptr;
                }))
                continue;
        }
        const PrefabTree tree{state, prefab};
        Follower follower{state, tree, "merge", thrown};
        for (const Entity root : its->second) follower.follow(root);
    }
    thrown.rethrow();
}

}  // namespace weft::detail
