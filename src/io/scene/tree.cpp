#include "io/scene/tree.hpp"

namespace weft::detail::io {
namespace {

constexpr std::string_view a_reference = R"(an entity's name, such as "ship/turret")";
/// What the world takes at least for an entity, and for its link to a parent.
constexpr std::uint64_t bytes_per_slot = 20;
constexpr std::uint64_t bytes_per_child = 56;

bool is_prefab(Json entity) {
    if (read_flag(entity, "prefab")) return true;
    for (const Json tag : optional_member(entity, "tags")) {
        if (tag.is(JsonKind::string) && tag.string() == "weft::Prefab") return true;
    }
    return false;
}

/// Whether an entity has the very name by which it asks for its prefab.
bool is_namesake(const SceneTree::Node& node) {
    const Json prefab = node.json.find("instance_of");
    return prefab && prefab.is(JsonKind::string) && prefab.string() == node.name;
}

SceneTree::Index reject_several(Json reference, std::string_view name) {
    reference.reject("several entities are named " + quote(name) +
                     R"(. Give a path, such as "ship/turret", or rename them.)");
}

}  // namespace

SceneTree::SceneTree(Json entities, const Surroundings& around, Reading& reading,
                     const Weigh& weigh)
    : around_(around), reading_(reading), checker_(reading) {
    collect(entities, none);
    attach_to_parents();
    for (const Node& node : nodes) {
        // A program wrote those with ids. A prefab and its instance often differ only by case.
        if (!node.id && !node.name.empty() && !is_prefab(node.json))
            checker_.check_name(node.json.find("name"), node.parent);
    }
    find_prefabs();
    order_steps();
    charge_instances(weigh);
    expand_instances();
}

// It recurses no deeper than the text nests.
void SceneTree::collect(Json entities, Index parent) {
    for (const Json json : entities) {
        if (json.is(JsonKind::object) && json.find("component")) {
            if (parent != none)
                json.reject(
                    "a component cannot be listed among children. Move it to \"entities\".");
            check_keys(json, "a component's entry",
                       {"component", "name", "prefab", "components", "tags", "pairs"});
        } else {
            check_keys(
                json, "an entity",
                {"id", "name", "prefab", "instance_of", "parent", "components", "tags", "pairs",
                 "traits", "children", "link", "copy_of", "remove", "remove_children"});
        }
        reading_.charge_entities(1);
        reading_.charge(1, bytes_per_scene_node);
        Node node{json, {}, {}, parent};
        if (const Json name = optional_member(json, "name", JsonKind::string, "a string"))
            node.name = name.string();
        const Json id = optional_member(json, "id");
        if (id) {
            node.id = read_handle(id);
            if (node.id.generation() == 0 || !is_simulated(node.id)) {
                id.reject("no entity can have the handle " + handle_text(node.id) +
                          ". Generations start at 1, and indexes end at " +
                          std::to_string(first_component_index - 1) + ".");
            }
            if (!by_id_.try_emplace({node.id.index(), 0}, static_cast<Index>(nodes.size()))
                     .second) {
                id.reject("another entity has the index " + std::to_string(node.id.index()) +
                          ". Remove this id to get a free one.");
            }
        }
        const Json other_parent = optional_member(json, "parent");
        if (other_parent && parent != none)
            other_parent.reject(
                "the entity is already among an entity's children. Remove its \"parent\".");
        const Index index = add_node(std::move(node));
        if (parent != none) nodes[parent].children.push_back(index);
        if (!other_parent) list_name(index);
        collect(optional_member(json, "children", JsonKind::array, "a list of entities"), index);
    }
}

SceneTree::Index SceneTree::add_node(Node node) {
    const auto index = static_cast<Index>(nodes.size());
    if (!node.name.empty()) {
        if (const auto [found, added] = by_name_.try_emplace(node.name, index); !added)
            found->second = several;
    }
    nodes.push_back(std::move(node));
    return index;
}

void SceneTree::list_name(Index index) {
    const Node& node = nodes[index];
    if (node.name.empty()) return;
    if (const auto [found, added] = by_parent_.try_emplace({node.parent, node.name}, index); !added)
        found->second = several;
}

void SceneTree::attach_to_parents() {
    // A path leads through other attachments, so shorter ones go first.
    std::vector<std::pair<std::ptrdiff_t, Index>> waiting;
    for (Index index = 0; index < nodes.size(); ++index) {
        if (const Json parent =
                optional_member(nodes[index].json, "parent", JsonKind::string, a_reference)) {
            waiting.emplace_back(std::ranges::count(parent.string(), '/'), index);
        }
    }
    std::ranges::sort(waiting);
    for (const auto& [length, index] : waiting) {
        const Index parent = find_parent(nodes[index].json.find("parent"));
        nodes[index].parent = parent;
        list_name(index);
    }
    std::ranges::sort(waiting, {}, &std::pair<std::ptrdiff_t, Index>::second);
    for (const auto& [length, index] : waiting) {
        if (nodes[index].parent != none) nodes[nodes[index].parent].children.push_back(index);
    }
}

bool SceneTree::lies_in(Index index, Index ancestor) const {
    for (int climbed = 0; index != none && index != ancestor && climbed < max_depth; ++climbed)
        index = nodes[index].parent;
    return index == ancestor;
}

// `instance_of` is a reference like any other, unless the nearest entity of that name cannot be
// meant. Then it means the one prefab of that name, or failing that the one other entity, or
// failing that one of the world.
void SceneTree::find_prefabs() {
    std::unordered_map<std::string_view, Index> prefabs;
    std::unordered_map<std::string_view, Index> others;
    for (Index index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (node.name.empty() || by_name_[node.name] != several || is_namesake(node)) continue;
        const auto [found, added] =
            (is_prefab(node.json) ? prefabs : others).try_emplace(node.name, index);
        if (!added) found->second = several;
    }
    for (Index index = 0; index < nodes.size(); ++index) {
        Node& node = nodes[index];
        const Json reference =
            optional_member(node.json, "instance_of", JsonKind::string, a_reference);
        if (!reference) continue;
        const std::string_view path = reference.string();
        const std::string_view name = path.substr(0, path.find('/'));
        const auto& candidates = prefabs.contains(name) ? prefabs : others;
        if (const auto meant = candidates.find(name); meant != candidates.end()) {
            const Index nearest = nearest_named(name, node.parent);
            if (nearest == several || is_namesake(nodes[nearest]) ||
                (name == path && lies_in(index, nearest))) {
                if (meant->second == several) reject_several(reference, name);
                node.prefab = name == path
                                  ? meant->second
                                  : descend(reference, meant->second, path.substr(name.size() + 1));
            } else if (&candidates == &prefabs && !is_prefab(nodes[nearest].json)) {
                checker_.note(
                    reference,
                    quote(name) +
                        " means the nearest entity of that name, which is not the prefab. For the "
                        "prefab, give its path from a root, which starts with '/'.");
            }
        }
        if (node.prefab != none) continue;
        const Index parent = node.parent;
        const auto named = by_name_.find(name);
        const bool is_outside = named == by_name_.end() ? find(reference, parent) == none
                                : named->second == several
                                    ? !candidates.contains(name)
                                    : is_namesake(nodes[named->second]) ||
                                          (name == path && lies_in(index, named->second));
        const Index living = is_outside ? find_living_prefab(reference) : none;
        nodes[index].prefab = living != none ? living : resolve(reference, parent);
    }
}

// A depth-first walk, in which a node's prefab comes before it and its children after.
void SceneTree::order_steps() {
    enum class Mark : std::uint8_t { fresh, open, done };
    struct Frame {
        Index node;
        /// 0 before the prefab, 1 after it, and then 2 plus the children visited.
        std::size_t stage = 0;
    };
    std::vector<Mark> marks(nodes.size());

    std::vector<Frame> stack;
    const auto visit = [&](Index index, Index from) {
        if (marks[index] == Mark::open)
            nodes[from].json.reject(
                "the entity is part of its own prefab or hierarchy. Break the loop.");
        if (marks[index] == Mark::done) return;
        marks[index] = Mark::open;
        stack.push_back({index});
    };
    const auto walk = [&](Index root) {
        for (visit(root, root); !stack.empty();) {
            const Index index = stack.back().node;
            const std::size_t stage = stack.back().stage++;
            const Node& node = nodes[index];
            if (stage == 0) {
                if (node.prefab != none) visit(node.prefab, index);
            } else if (stage == 1) {
                steps.push_back({index});

            } else if (stage - 2 < node.children.size()) {
                visit(node.children[stage - 2], index);
            } else {
                finished_.push_back(index);
                marks[index] = Mark::done;
                stack.pop_back();
            }
        }
    };
    for (Index index = 0; index < nodes.size(); ++index) {
        if (nodes[index].parent == none) walk(index);
    }
    // Whatever no root leads to lies on or below a loop of parents.
    for (Index index = 0; index < nodes.size(); ++index) walk(index);
}

// A few lines can double a scene at each level, so this works from sums and builds nothing. They
// are doubles, which cannot wrap.
void SceneTree::charge_instances(const Weigh& weigh) {
    struct Size {
        double own_bytes = 0;
        /// Of the descendants.
        double entities = 0;
        double bytes = 0;
    };
    std::vector<Size> sizes(nodes.size());
    double copies = 0;
    double bytes = 0;
    for (const Index index : std::exchange(finished_, {})) {
        const Node& node = nodes[index];
        Size& size = sizes[index] = node.prefab != none ? sizes[node.prefab] : Size{};
        copies += size.entities;
        size.own_bytes =
            std::max(size.own_bytes, static_cast<double>(bytes_per_slot + weigh(node.json)));
        for (const Index child : node.children) {
            size.entities += 1 + sizes[child].entities;
            size.bytes += bytes_per_child + sizes[child].own_bytes + sizes[child].bytes;
        }
        if (node.parent == none) bytes += size.own_bytes + size.bytes;
    }
    const auto whole = [](double sum) {
        return sum < 0x1p63 ? static_cast<std::uint64_t>(sum) : ~std::uint64_t{0};
    };
    reading_.charge_entities(whole(copies));
    reading_.charge(whole(copies), bytes_per_scene_node);
    reading_.afford(whole(bytes), 1);
}

SceneTree::Index SceneTree::child_named(Index parent, std::string_view name) const {
    const auto found = by_parent_.find({parent, name});
    return found != by_parent_.end() ? found->second : none;
}

SceneTree::Index SceneTree::nearest_named(std::string_view name, Index from) const {
    const auto anywhere = by_name_.find(name);
    if (anywhere == by_name_.end()) return none;
    if (anywhere->second != several) return anywhere->second;
    // The climb is bounded, or a long chain of such references would take quadratic time.
    for (int climbed = 0; from != none && climbed < max_depth;
         ++climbed, from = nodes[from].parent) {
        if (const Index found = child_named(from, name); found != none) return found;
    }
    const Index root = child_named(none, name);
    return root != none ? root : several;
}

SceneTree::Index SceneTree::find(Json reference, Index from) const {
    reference.expect(JsonKind::string, a_reference);
    std::string_view path = reference.string();
    if (const auto id = path.starts_with('#') ? parse_handle(path.substr(1)) : std::nullopt) {
        const auto found = by_id_.find({id->index(), 0});
        return found != by_id_.end() && nodes[found->second].id == id ? found->second : none;
    }
    if (path.starts_with('/') && path.size() > 1) {
        if (const Index found = descend(reference, none, path.substr(1)); found != none)
            return found;
    }
    const std::string_view name = path.substr(0, path.find('/'));
    Index at = nearest_named(name, from);
    if (at == several) reject_several(reference, name);
    if (name == path) return at;
    if (at != none) at = descend(reference, at, path.substr(name.size() + 1));
    // A name may hold a slash.
    if (at == none) at = nearest_named(path, from);
    if (at == none) at = find_below_living(reference);
    return at != several ? at : reject_several(reference, path);
}

SceneTree::Index SceneTree::descend(Json reference, Index from, std::string_view path) const {
    while (true) {
        std::string_view name = path.substr(0, path.find('/'));
        if (child_named(from, name) == none) name = path;
        from = child_named(from, name);
        if (from == several) reject_several(reference, name);
        if (from == none || name == path) return from;
        path.remove_prefix(name.size() + 1);
    }
}

SceneTree::Index SceneTree::resolve(Json reference, Index from) const {
    const Index found = find(reference, from);
    if (found != none) return found;
    const std::string_view path = reference.string();
    if (path.starts_with('#'))
        reference.reject("no entity of the scene has the id " + quote(path.substr(1)) + ".");
    std::string_view missing;
    for (std::string_view rest = path_in_world(path); missing.empty() && !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('/'));
        if (!by_name_.contains(name)) missing = name;
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    const bool starts_here = by_name_.contains(path.substr(0, path.find('/')));
    reference.reject("the scene has no entity " + quote(path) + "." +
                     (starts_here ? "" : around_.advice(path)) +
                     (missing.empty() ? "" : suggest(missing, some_names())));
}

std::vector<std::string_view> SceneTree::some_names() const {
    // Comparing with every name of a huge scene would make the refusal slow.
    constexpr std::size_t max_candidates = 20'000;
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < nodes.size() && names.size() < max_candidates; ++i) {
        if (!nodes[i].name.empty()) names.push_back(nodes[i].name);
    }
    around_.list_names(names);
    return names;
}

}  // namespace weft::detail::io
