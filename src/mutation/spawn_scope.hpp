#pragma once

#include "mutation/state.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

/// Builds entities out of everyone's sight, and then shows them all at once. If it is destroyed
/// before publish() has returned, the world is as it was.
class SpawnScope : Pinned {
public:
    explicit SpawnScope(State& state)
        : state_(state), busy_(state), lists_(state.births, state.heap) {}
    ~SpawnScope();

    Slot add_entity(Group& group);
    /// The call's key must be resolved and have passed require_addable(). A pair's target is the
    /// key's, or else `target`.
    void add(const Call& call, Slot slot, const Source& source, Slot target = none);
    /// As add(), for copies of `original`'s values, which must be is_plain() and of living ids.
    void add_copies(std::span<Column* const> columns, Slot slot, Slot original);
    /// As add(), for a slot's first ChildOf pair, without a value, to a slot of this scope.
    void add_parent(Slot slot, Slot parent);
    /// Issues the handles, in the order added, for ids and values that need them before publish().
    /// The structure must stay locked from here until then.
    void issue();
    /// Shows the entities, with the next handles; or the only entity, with `chosen`. The first
    /// that is not local becomes the newborn. Those in local groups get the tag Local.
    void publish(const Entity* chosen = nullptr);
    /// Tells change filters, watches and listeners, and throws what a listener threw.
    void announce();

    [[nodiscard]] const Vector<Slot>& slots() const { return lists_->slots; }

private:
    [[nodiscard]] Entity& handle_at(std::size_t position) const;
    void link_counterparts();
    void tag_locals();
    void extend_chains_to_all();
    /// Remembers an id for announce(), if anyone may want to hear of it.
    void note(Column& column, Slot slot, EdgeId edge);

    State& state_;
    UserCodeScope busy_;
    Borrowed<SpawnLists> lists_;
    std::size_t issued_ = 0;
    bool published_ = false;
    /// Whether a watch may want one of the entities.
    bool watched_ = false;
    /// Whether a value that is more than its bytes was constructed where it lies.
    bool built_in_place_ = false;
};

/// An error if no world could hold so many entities, as when a negative count has wrapped around.
void require_possible_count(const Call& call, std::size_t count);
/// The group for an entity with these resolved parts.
Group& group_for(State& state, std::span<const Part> parts);
/// The recipe kept under this key, made from the parts on first use.
Recipe& recipe_for(State& state, const TypeKey& key, std::span<const Part> parts);

/// Makes the loops and batches under way skip a slot's new holder. If there are any, the page must
/// have its `born`.
inline void note_birth(Storage& storage, Page& page, std::uint32_t offset) {
    if (storage.loops != 0) page.last_born = page.born[offset] = ++storage.birth_clock;
}

/// Shows a new entity to queries, other than those under way.
inline void show(Storage& storage, Page& page, std::uint32_t offset) {
    set_bit(page.live, offset);
    note_birth(storage, page, offset);
}

}  // namespace weft::detail
