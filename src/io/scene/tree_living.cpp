// The nodes of a scene's tree that stand for entities of the world that it is merged into.

#include "io/scene/tree.hpp"

namespace weft::detail::io {

std::optional<Entity> SceneTree::find_living(Json reference) const {
    const std::string_view path = reference.string();
    // A path that starts in the scene stays there.
    if (by_name_.contains(path.substr(0, path.find('/')))) return {};
    return around_.find(reference, false);
}

SceneTree::Index SceneTree::add_living(Entity living, Index parent) {
    reading_.charge(1, bytes_per_scene_node);
    nodes.push_back({.json = {}, .name = {}, .id = {}, .parent = parent, .living = living});
    return static_cast<Index>(nodes.size() - 1);
}

SceneTree::Index SceneTree::find_parent(Json reference) {
    if (const Index found = find(reference, none); found != none) return found;
    const std::optional<Entity> named = find_living(reference);
    if (!named) return resolve(reference, none);
    const Entity living = *named ? *named : around_.default_parent;
    if (!living) return none;
    const auto [entry, added] = living_parents_.try_emplace(living, none);
    if (added) entry->second = add_living(living, none);
    parent_paths_.try_emplace(path_in_world(reference.string()), entry->second);
    return entry->second;
}

SceneTree::Index SceneTree::find_below_living(Json reference) const {
    if (parent_paths_.empty()) return none;
    const std::string_view path = path_in_world(reference.string());
    std::size_t slash = path.find('/');
    for (int steps = 0; slash != std::string_view::npos && steps < max_depth; ++steps) {
        if (const auto parent = parent_paths_.find(path.substr(0, slash));
            parent != parent_paths_.end()) {
            const Index found = descend(reference, parent->second, path.substr(slash + 1));
            if (found != none) return found;
        }
        slash = path.find('/', slash + 1);
    }
    return none;
}

SceneTree::Index SceneTree::find_living_prefab(Json reference) {
    const std::optional<Entity> root = around_.find(reference, true);
    if (!root) return none;
    if (!*root) reference.reject("the prefab is not in this world. Load it first.");
    const auto [entry, added] = living_prefabs_.try_emplace(*root, none);
    if (!added) return entry->second;
    const WorldView world = around_.world;
    entry->second = add_living(*root, none);
    for (Index index = entry->second; index < nodes.size(); ++index) {
        const Slot slot = world.slot(nodes[index].living);
        nodes[index].is_original = true;
        if (const std::string* name = world.name(slot)) nodes[index].name = *name;
        world.for_each_child(slot, [&](Slot child) {
            if (!is_simulated(world.handle(child))) return;
            const Index part = add_living(world.handle(child), index);
            nodes[index].children.push_back(part);
        });
    }
    return entry->second;
}

}  // namespace weft::detail::io
