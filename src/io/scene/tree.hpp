#pragma once

// The entities of a scene before they exist: their hierarchy and names, with every instance of a
// prefab expanded. References may point anywhere in it, so it is complete before a value is read.

#include <weft/detail/base/bits.hpp>

#include "io/scene/keys.hpp"
#include "io/scene/spelling.hpp"
#include "io/scene/surroundings.hpp"

namespace weft::detail::io {

class SceneTree : Pinned {
public:
    using Index = std::uint32_t;

    struct Node {
        /// None for a copy that the file does not mention, and for a living entity.
        Json json;
        std::string_view name;
        /// Null unless the file gives it.
        Entity id;
        Index parent = none;
        /// What `instance_of` names.
        Index prefab = none;
        std::vector<Index> children{};
        /// Set if it is an entity of the world: a parent of some of the file's, or else part of a
        /// tree that an instance copies. One entity may have several such nodes.
        Entity living{};
        /// Whether it is part of such a tree.
        bool is_original = false;
        /// Whether an instance has taken up its `copy_of`.
        bool is_claimed = false;
    };

    /// One entity that the file mentions, or a living one. For an instance, `copies` pairs each
    /// node of the prefab's tree with its copy, the roots first.
    struct Step {
        Index node;
        std::vector<std::pair<Index, Index>> copies{};
        /// The nodes that say they are copies of what the prefab no longer has.
        std::vector<Index> orphans{};
    };

    /// A node of a prefab's tree, its copy or `none`, and the position of its parent.
    struct Copy {
        Index original;
        Index copy;
        std::uint32_t parent;
    };

    /// The least memory that the values and ids in an entity's JSON take in a world.
    using Weigh = std::function<std::uint64_t(Json)>;

    /// Refuses a scene that is past the limits before it expands any instance.
    SceneTree(Json entities, const Surroundings& around, Reading& reading, const Weigh& weigh);

    /// The node that a string names, as seen from `from`; `none` if there is none. Rejects a
    /// reference that could mean several.
    [[nodiscard]] Index find(Json reference, Index from) const;
    /// As Surroundings::find(), for a string that find() did not know.
    [[nodiscard]] std::optional<Entity> find_living(Json reference) const;
    /// As find(), but rejects what it cannot find.
    [[nodiscard]] Index resolve(Json reference, Index from) const;
    /// The whole tree of an instance's prefab, depth first.
    [[nodiscard]] std::vector<Copy> outline(const Step& step) const;
    /// The candidates for a misspelt name.
    [[nodiscard]] std::vector<std::string_view> some_names() const;

    std::vector<Node> nodes;
    /// In an order that finishes each prefab before its instances.
    std::vector<Step> steps;

private:
    /// Stands in the indexes for a name that several nodes have.
    static constexpr Index several = none - 1;

    void collect(Json entities, Index parent);
    Index add_node(Node node);
    void list_name(Index index);
    void attach_to_parents();
    void find_prefabs();
    Index add_living(Entity living, Index parent);
    /// `none` for an outsider that is not there.
    Index find_parent(Json reference);
    /// Follows a path that leads through a living parent back into the scene.
    [[nodiscard]] Index find_below_living(Json reference) const;
    /// Adds the nodes of its tree, the first time. `none` if the world has no such entity.
    Index find_living_prefab(Json reference);
    [[nodiscard]] bool lies_in(Index index, Index ancestor) const;
    void order_steps();
    void charge_instances(const Weigh& weigh);
    class Expansion;
    void expand_instances();
    /// Follows the names of a path down from a node.
    [[nodiscard]] Index descend(Json reference, Index from, std::string_view path) const;
    [[nodiscard]] Index child_named(Index parent, std::string_view name) const;
    [[nodiscard]] Index nearest_named(std::string_view name, Index from) const;

    struct Hash {
        std::size_t operator()(const std::pair<Index, std::string_view>& key) const {
            return std::hash<std::string_view>{}(key.second) + std::size_t{key.first} * 0x9E3779B1U;
        }
    };

    const Surroundings& around_;
    Reading& reading_;
    NameChecker checker_;
    /// The nodes of the file, each after its prefab and its children.
    std::vector<Index> finished_;
    std::unordered_map<Entity, Index> by_id_;
    std::unordered_map<Entity, Index> living_parents_;
    std::unordered_map<Entity, Index> living_prefabs_;
    /// The paths by which the file has named living parents.
    std::unordered_map<std::string_view, Index> parent_paths_;
    /// Without the living.
    std::unordered_map<std::string_view, Index> by_name_;
    std::unordered_map<std::pair<Index, std::string_view>, Index, Hash> by_parent_;
};

}  // namespace weft::detail::io
