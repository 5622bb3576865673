#pragma once

// What an edit changed, kept so that it can be put back while the rest of the world goes on.

#include <map>
#include <optional>
#include <set>

#include "inspector/messages.hpp"

namespace weft::detail::inspector {

/// How one id of one entity was. A null holder stands for a resource.
struct Holding {
    Entity holder;
    Id id;
    bool was_held = false;
    /// The type of its value, and which build of that type it was; null for a tag.
    Entity type{};
    std::uint32_t type_version = 0;
    /// Holds the value in Memento::values; null if it could not be copied.
    Entity keeper{};
    /// Rises in the order that pairs were linked.
    std::uint64_t serial = 0;
    /// Which of the value's members changed. Empty if all of it is to be put back.
    std::vector<bool> changed{};
};

struct Memento {
    std::string label;
    /// A world keeps the values, as it lets go of a plugin's types when that is unloaded.
    std::optional<World> values{};
    std::vector<Holding> holdings{};
    /// The entities that the edit destroyed, with their traits; and those that it made.
    std::vector<std::pair<Entity, Traits>> gone{};
    std::vector<Entity> born{};
    /// To be propagated afterwards, or null.
    Entity prefab{};

    [[nodiscard]] bool empty() const { return holdings.empty() && gone.empty() && born.empty(); }
    /// Null if there is none.
    [[nodiscard]] IdView value_of(const Holding& holding) const;
};

/// Calls `visit(const Shape&, std::size_t offset)` for each member, going into nested structs.
template <class Visit> void for_each_member(const Shape& shape, std::size_t offset, Visit&& visit) {
    if (shape.kind != ShapeKind::record) return visit(shape, offset);
    for (std::size_t i = 0; i < shape.field_count; ++i)
        for_each_member(*shape.fields[i].shape, offset + shape.fields[i].offset, visit);
}

/// Is told before an edit what that may change, and gives a Memento of what did.
class Recording {
public:
    /// Past this it gives up, which bounds its time and its memory.
    static constexpr std::size_t max_holdings = 8192;

    /// If the edit ends by propagating a `prefab`, the other instances are left to that.
    Recording(const World& world, std::string label, Entity prefab = {});

    /// One id, and the pairs that setting it would replace.
    void watch(Entity holder, Id id);
    /// The ids that an entity gains.
    void watch_gains(Entity entity);
    /// An entity, with all that dies or changes if it is destroyed.
    void watch_doomed(Entity entity);
    /// The same, and the descendants that it gains.
    void watch_tree(Entity root);
    /// All that one entity holds.
    void watch_entity(Entity entity);
    void note_birth(Entity entity) { memento_.born.push_back(entity); }

    [[nodiscard]] bool gave_up() const { return size_ > max_holdings; }
    /// The name of a type whose value could not be kept, or nothing.
    [[nodiscard]] const std::string& uncopied() const { return uncopied_; }
    [[nodiscard]] const std::string& label() const { return memento_.label; }

    Memento finish();
    /// As if every watched entity had been destroyed.
    Memento finish_as_gone();

private:
    void keep(Entity holder, Id id);
    void watch_users(Entity entity, std::vector<Entity>& doomed);
    void note_gains();
    [[nodiscard]] bool has_changed(Holding& holding) const;

    const World& world_;
    Memento memento_;
    std::set<std::pair<Entity, Id>> seen_;
    std::map<Entity, Traits> entities_;
    std::set<Entity> doomed_;
    std::map<Entity, std::vector<Id>> ids_before_;
    std::vector<Entity> roots_;
    std::size_t size_ = 0;
    std::string uncopied_;
};

/// The handles that entities came back under, where their own had been taken.
class NewHandles {
public:
    [[nodiscard]] Entity operator()(Entity entity) const;
    [[nodiscard]] Id operator()(Id id) const;
    std::map<Entity, Entity> moved;
};

/// Undoes what a memento has, as far as its entities still live, and tells `opposite` of each step.
/// For `copies`, the entities that are gone get new handles. It refuses, with nothing changed, if
/// a type has been replaced or a parent would become its own descendant.
void put_back(World& world, const Memento& memento, NewHandles& handles, Recording& opposite,
              bool copies = false);

/// Whether giving an entity this parent would close a cycle.
bool would_be_own_ancestor(const World& world, Entity entity, Entity parent);

}  // namespace weft::detail::inspector
