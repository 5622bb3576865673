#pragma once

#include "mutation/copied_ids.hpp"
#include "mutation/spawn_scope.hpp"
#include "prefab/instance.hpp"

namespace weft::detail {

/// Spawns copies of some entities, all or none. Handles of those entities are redirected to the
/// copies, and other handles as a LinkedInstance maps them.
class TreeCopy : Pinned {
public:
    enum class Toward : std::uint8_t { instance, prefab };

    /// `instance` is null if the copies make a whole new one.
    TreeCopy(State& state, const LinkedInstance* instance, Toward toward)
        : state_(state), instance_(instance), toward_(toward), positions_(state.heap) {}

    /// Begins the next copy, to which the calls below add. Keys must be resolved.
    void add_entity(Entity original);
    /// A copy of an id that the original holds, redirected.
    void add_copy(const Key& key) { items_.push_back({key, {}, Item::Kind::copied}); }
    /// An id and a value as they are.
    void add_given(const Part& part) {
        items_.push_back({part.key, part.source, Item::Kind::given});
    }
    /// Begins the copy of a prefab's node, with its link and all that it follows, except for what
    /// `overrides` replace. Both must outlive this.
    void add_node(const PrefabTree& tree, std::size_t node, std::span<const Part> overrides = {});

    /// Spawns the copies, and returns the first. It can be called again while the originals are
    /// unchanged. `expected` is how many times it will be.
    Entity spawn(std::size_t expected = 1);
    /// Null if the entity is none of the originals, or the last spawn() made nothing.
    [[nodiscard]] Entity copy_of(Entity original) const;

private:
    struct Item {
        enum class Kind : std::uint8_t { given, copied, remembered, redirected, base };
        Key key;
        Source source;
        Kind kind;
    };
    struct Original {
        Entity entity;
        std::size_t first_item;
        Group* group = nullptr;
        Entity copy{};
        PrefabBase base{};
    };

    [[nodiscard]] std::span<const Item> items_of(std::size_t i) const;
    [[nodiscard]] Entity redirected(Entity entity) const;
    Group& group_of(std::size_t i);
    void fill(SpawnScope& birth, const Original& original, const Item& item, Slot slot);

    State& state_;
    const LinkedInstance* instance_;
    Toward toward_;
    std::vector<Original> originals_;
    std::vector<Item> items_;
    HashMap positions_;
    bool spawned_ = false;
};

}  // namespace weft::detail
