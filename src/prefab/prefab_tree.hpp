#pragma once

#include "prefab/base.hpp"

namespace weft::detail {

/// A prefab and its descendants as they are now, with the base that a copy of each would get.
class PrefabTree : Pinned {
public:
    struct Node {
        Entity entity;
        /// The position of its parent; `none` for the root.
        std::uint32_t parent;
        SharedBase base{};
        /// Whether it has a value that its base says nothing of.
        bool has_unmarked = false;
    };

    /// The prefab must have a slot.
    PrefabTree(const State& world, Entity prefab) : PrefabTree(world, outline(world, prefab)) {}
    /// With these entities and parents, whatever their ChildOf says.
    PrefabTree(const State& world, std::vector<Node> outlined);

    [[nodiscard]] Entity root() const { return nodes[0].entity; }
    /// The entity's position, or `none`.
    [[nodiscard]] std::uint32_t position(Entity entity) const {
        if (entity == root()) return 0;
        const std::uint64_t* found =
            entity && entity != any ? positions_.find(entity.bits()) : nullptr;
        return found != nullptr ? static_cast<std::uint32_t>(*found) : none;
    }
    /// An error unless each value that instances follow can be copied and compared.
    void require_followable(const char* operation) const;

    const State& state;
    const LinkColumns links;
    /// Depth first, each parent before its children.
    std::vector<Node> nodes;

private:
    static std::vector<Node> outline(const State& state, Entity prefab);
    void find_base(Node& node, Base& draft, Vector<HeldId>& held) const;

    HashMap positions_;
};

/// Whether an id of a prefab's root or part is one that its copies follow. Shared ones aside, an
/// instance's own ids count as overrides by the same rule.
bool is_followed(const State& state, const Key& key, bool of_root);

/// Whether the slot is linked and is no part of a larger instance, nor was once.
bool is_instance_root(const LinkColumns& links, Slot slot);

}  // namespace weft::detail
