#include "doors/view_prefabs.hpp"

#include <algorithm>
#include <map>

#include "mutation/inheritance.hpp"
#include "prefab/held.hpp"
#include "prefab/instance.hpp"
#include "prefab/nesting.hpp"

namespace weft::detail {

bool is_shared(ColumnView column) { return is_shared(*column.column_); }

std::vector<IdView> inherited_ids(WorldView world, Slot slot) {
    std::vector<IdView> found;
    for_each_inherited(state_of(world), slot, [&](const Column& column, Slot holder) {
        const ColumnView view{&column};
        if (std::ranges::find(found, view, &IdView::column) == found.end())
            found.push_back(plain_id(view, holder));
    });
    return found;
}

void meet_link_type(WorldView world, std::string_view name) {
    if (name == "weft::InstanceOf" || name == "weft::PartOfInstance" ||
        name == "weft::PrefabBase" || name == "weft::PrefabValue")
        LinkColumns::declare(const_cast<State&>(state_of(world)));
}

struct InstanceOutlines::Known {
    /// Null for a prefab whose instances must be written in full.
    std::map<Entity, std::unique_ptr<PrefabTree>> trees;

    const PrefabTree* tree_of(const State& state, const LinkColumns& links, Entity prefab) {
        const auto [entry, added] = trees.try_emplace(prefab);
        if (!added) return entry->second.get();
        // A scene makes an instance after its prefab, and a part together with its root.
        const Slot top = state.entities.find(prefab);
        if (is_component_id(prefab) || first_target(state, links.part_of, top)) return nullptr;
        for (Slot slot = parent_of(state, top); slot != none; slot = parent_of(state, slot)) {
            if (first_target(state, links.instance_of, slot)) return nullptr;
        }
        if (NestingWalk{state}.from(prefab)) return nullptr;
        return (entry->second = std::make_unique<PrefabTree>(state, prefab)).get();
    }
};

InstanceOutlines::InstanceOutlines(WorldView world) : world_(world) {}
InstanceOutlines::~InstanceOutlines() = default;

std::vector<CopiedNode> InstanceOutlines::of(Slot root) {
    const State& state = state_of(world_);
    if (state.registry.instance_of == nullptr) return {};
    const LinkColumns links{state};
    if (!is_instance_root(links, root) || first_target(state, links.part_of, root)) return {};
    if (known_ == nullptr) known_ = std::make_unique<Known>();
    const PrefabTree* tree =
        known_->tree_of(state, links, first_target(state, links.instance_of, root));
    if (tree == nullptr) return {};
    LinkedInstance instance{*tree};
    instance.bind(state.handle(root));
    if (!instance.orphans.empty()) return {};
    std::vector<CopiedNode> outline;
    for (const PrefabTree::Node& node : tree->nodes) {
        const Slot copy = state.entities.find(instance.copies[outline.size()]);
        outline.push_back({state.entities.find(node.entity), copy, node.parent});
        if (copy == none) continue;
        if (node.parent != none && (outline[node.parent].copy == none ||
                                    parent_of(state, copy) != outline[node.parent].copy))
            return {};
        const auto* base = links.base_of(copy);
        using Saved = Codec<PrefabBase>;
        if (base == nullptr ||
            (*base != node.base && Saved::encode({*base}) != Saved::encode({node.base})))
            return {};
    }
    return outline;
}

}  // namespace weft::detail
