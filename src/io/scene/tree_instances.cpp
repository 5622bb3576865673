// Expands the instances of a scene's tree.

#include <algorithm>
#include <map>
#include <set>

#include "io/scene/tree.hpp"

namespace weft::detail::io {

/// Gives an instance a child for each of its prefab's, and so on down. The file may have written
/// that child: it names its original in `copy_of`, or else has its name.
class SceneTree::Expansion : Pinned {
public:
    Expansion(SceneTree& tree, Step& step, const std::vector<bool>& started)
        : tree_(tree), nodes_(tree.nodes), step_(step), started_(started) {}

    void run() {
        collect_claims();
        step_.copies = {{nodes_[step_.node].prefab, step_.node}};
        for (std::size_t i = 0; i < step_.copies.size(); ++i)
            expand(step_.copies[i].first, step_.copies[i].second);
        for (const Index claimant : claimants_) {
            if (!overriding_.contains(claimant)) step_.orphans.push_back(claimant);
        }
        // A part has moved if its original has.
        for (const Index parent : visited_)
            std::erase_if(nodes_[parent].children,
                          [&](Index c) { return nodes_[c].parent != parent; });
    }

private:
    /// A node of the scene, or an entity of the world. Neither, for one that is gone.
    using Original = std::pair<Index, Entity>;

    [[nodiscard]] Original identity_of(Index part) const {
        return nodes_[part].living ? Original{none, nodes_[part].living} : Original{part, {}};
    }

    [[nodiscard]] Original read_original(Json reference, Index from) const {
        if (const Index found = tree_.find(reference, from); found != none)
            return identity_of(found);
        if (const auto living = tree_.around_.find(reference, true)) return {none, *living};
        return {tree_.resolve(reference, from), {}};
    }

    void require_plain(Index part) const {
        if (!started_[part] && nodes_[part].prefab == none) return;
        nodes_[part].json.reject(
            "the entity changes a part of a prefab, so it can be neither an instance nor a prefab "
            "itself. Rename it.");
    }

    // A claim lies directly below the instance, or below another claim.
    void collect_claims() {
        visited_ = {step_.node};
        for (std::size_t i = 0; i < visited_.size();
             ++i) {  // NOLINT(modernize-loop-convert): it grows
            for (const Index child : nodes_[visited_[i]].children) {
                const Json claim = optional_member(nodes_[child].json, "copy_of");
                if (!claim) continue;
                require_plain(child);
                const Original original = read_original(claim, nodes_[step_.node].prefab);
                if (original != Original{none, {}} && !claims_.try_emplace(original, child).second)
                    claim.reject("another part of the instance is a copy of that. Remove one.");
                claimants_.push_back(child);
                visited_.push_back(child);
                tree_.nodes[child].is_claimed = true;
            }
        }
    }

    [[nodiscard]] std::set<Original> read_removed(Index original, Index copy) const {
        std::set<Original> removed;
        const Json list = nodes_[copy].json ? optional_member(nodes_[copy].json, "remove_children",
                                                              JsonKind::array, "a list of names")
                                            : Json{};
        std::multimap<std::string_view, Index> named;
        for (std::size_t n = 0; list && n < nodes_[original].children.size(); ++n)
            named.emplace(nodes_[nodes_[original].children[n]].name, nodes_[original].children[n]);
        for (const Json item : list) {
            item.expect(JsonKind::string, "the name of one of the prefab's children");
            const auto [first, last] = named.equal_range(item.string());
            for (auto it = first; it != last; ++it) removed.insert(identity_of(it->second));
            if (first != last) continue;
            if (item.string().starts_with('#')) {
                removed.insert(read_original(item, original));
                continue;
            }
            std::vector<std::string_view> names;
            for (const auto& [name, part] : named) names.push_back(name);
            item.reject("the prefab has no child " + quote(item.string()) + " here." +
                        suggest(item.string(), names));
        }
        return removed;
    }

    Index twin_of(Index part, Index copy, bool has_written) {
        const std::string_view name = nodes_[part].name;
        const auto claim = claims_.find(identity_of(part));
        Index twin = claim != claims_.end() ? claim->second
                     : has_written          ? tree_.child_named(copy, name)
                                            : none;
        if (twin >= started_.size() || (claim == claims_.end() && nodes_[twin].is_claimed) ||
            !overriding_.insert(twin).second) {
            twin = tree_.add_node({{}, name, {}, copy});
            tree_.list_name(twin);
            return twin;
        }
        require_plain(twin);
        if (nodes_[twin].name.empty()) {
            nodes_[twin].name = name;
            tree_.list_name(twin);
        }
        return twin;
    }

    void expand(Index original, Index copy) {
        const std::vector<Index> written = nodes_[copy].children;
        // A program has written the children that have claims, and in their order.
        const bool keeps_order =
            std::ranges::any_of(written, [&](Index c) { return nodes_[c].is_claimed; });
        std::set<Original> removed = read_removed(original, copy);
        removed_.merge(removed);
        std::vector<Index> twins;
        for (std::size_t n = 0; n < nodes_[original].children.size(); ++n) {
            const Index part = nodes_[original].children[n];
            if (removed_.contains(identity_of(part))) continue;
            const Index twin = twin_of(part, copy, !written.empty());
            const bool is_in_place = nodes_[twin].json && nodes_[twin].parent == copy;
            if (!keeps_order || !is_in_place) twins.push_back(twin);
            nodes_[twin].parent = copy;
            step_.copies.emplace_back(part, twin);
        }
        std::vector<Index> children = keeps_order ? std::vector<Index>{} : twins;
        for (const Index child : written) {
            if (keeps_order || !overriding_.contains(child)) children.push_back(child);
            if (!keeps_order && !overriding_.contains(child)) check_addition(child, twins);
        }
        if (keeps_order) children.insert(children.end(), twins.begin(), twins.end());
        nodes_[copy].children = std::move(children);
    }

    void check_addition(Index child, const std::vector<Index>& twins) {
        if (nodes_[child].name.empty()) return;
        for (const Index twin : twins) {
            const Node& part = nodes_[twin];
            if (!tree_.checker_.check_addition(nodes_[child].json.find("name"),
                                               part.json ? "" : part.name))
                return;
        }
    }

    SceneTree& tree_;
    std::vector<Node>& nodes_;
    Step& step_;
    const std::vector<bool>& started_;
    std::map<Original, Index> claims_;
    std::set<Original> removed_;
    /// The nodes with a `copy_of`; and those with the instance itself.
    std::vector<Index> claimants_;
    std::vector<Index> visited_;
    std::unordered_set<Index> overriding_;
};

void SceneTree::expand_instances() {
    std::vector<bool> started(nodes.size());
    std::vector<bool> is_copy(nodes.size());
    for (Step& step : steps) {
        if (nodes[step.node].prefab != none) Expansion{*this, step, started}.run();
        started[step.node] = true;
        for (const auto& [original, copy] : step.copies) {
            if (copy < is_copy.size()) is_copy[copy] = true;
        }
        const Node& node = nodes[step.node];
        if (!node.json) continue;
        if (const Json claim = optional_member(node.json, "copy_of"); claim && !node.is_claimed) {
            claim.reject(
                "only a child of an instance can be a copy of a part of its prefab, or a child of "
                "another such copy.");
        }
        if (node.prefab == none && read_flag(node.json, "link"))
            node.json.find("link").reject(R"(there is no prefab to link to. Add "instance_of".)");
        for (const char* key : {"remove", "remove_children"}) {
            const Json list = optional_member(node.json, key);
            if (list && !is_copy[step.node] && !node.is_claimed)
                list.reject("the entity is no copy of a prefab, so it has nothing to remove.");
        }
    }
}

std::vector<SceneTree::Copy> SceneTree::outline(const Step& step) const {
    const std::unordered_map<Index, Index> copy_of{step.copies.begin(), step.copies.end()};
    std::vector<Copy> found;
    std::vector<std::pair<Index, std::uint32_t>> waiting{{nodes[step.node].prefab, none}};
    while (!waiting.empty()) {
        const auto [original, parent] = waiting.back();
        waiting.pop_back();
        const auto copy = copy_of.find(original);
        const std::vector<Index>& children = nodes[original].children;
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            waiting.emplace_back(*child, static_cast<std::uint32_t>(found.size()));
        found.push_back({original, copy != copy_of.end() ? copy->second : none, parent});
    }
    return found;
}

}  // namespace weft::detail::io
