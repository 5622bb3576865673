#pragma once

// What a checksum, a save or a delta sees of a world.

#include <optional>

#include "io/value/values.hpp"
#include "mutation/state.hpp"
#include "storage/values.hpp"

namespace weft::detail::io {

/// The part of a world that is of interest: by default, all of it.
struct Scope {
    /// Sorted.
    std::optional<std::vector<Entity>> ids;
    std::uint32_t first_index = 0;
    std::uint32_t end_index = none;

    [[nodiscard]] bool has_id(Entity id) const;
    /// Components, as holders of other ids, are always covered.
    [[nodiscard]] bool has_entity(Entity entity) const {
        return is_component_id(entity) ||
               (entity.index() >= first_index && entity.index() < end_index);
    }
};

/// One pair of one entity.
struct Link {
    const Column* relation;
    const Edge* edge;
    /// The column of the value's type, and the value; null for a tag.
    const Column* home;
    const void* value;
};

/// The shape of a column's values. Null for a tag.
inline const Shape* value_shape(const Column* column) {
    return column == nullptr || column->is_tag() ? nullptr : column->type->shape;
}
/// The column whose type a pair's value has, or null.
Column* home_of(const Storage& storage, const Column& relation, Entity target);

/// Calls `visit(const void* value)` with a holder's value, in any layout; null for a tag.
template <class Visit> void with_value(const Column& column, Slot slot, Visit visit) {
    if (column.layout != Layout::fields) return visit(static_cast<const void*>(column.value(slot)));
    WholeValue whole{*column.block(page_of(slot)), offset_of(slot)};
    visit(static_cast<const void*>(whole.get()));
}

class Contents {
public:
    /// Refuses a type in use that is neither described nor transient.
    explicit Contents(const State& world, Scope part = {});

    /// The saved name of a component.
    [[nodiscard]] std::string_view name_of(Entity component) const;
    /// Whether files can name it: any ordinary handle, and a living, described component.
    [[nodiscard]] bool can_name(Entity entity) const;
    /// For an entity field: the handle, or null for a dead or transient component without a name.
    [[nodiscard]] Entity nameable(Entity entity) const;
    /// Whether the holdings of the entity in a slot are covered.
    [[nodiscard]] bool covers(Slot slot) const;
    [[nodiscard]] bool covers(const Column& column) const;
    [[nodiscard]] std::optional<Link> link(const Column& relation, EdgeId edge) const;
    /// Every pair, in the order linked.
    [[nodiscard]] std::vector<Link> links() const;
    /// Spells an id by saved names, the same in every world.
    [[nodiscard]] std::string spell(Id id) const;

    /// Notes each type in use that can be saved but not loaded.
    void note_unloadable(Result& result) const;

    /// Calls `visit(Slot, Entity)` for each ordinary entity, by slot.
    template <class Visit> void for_each_entity(Visit visit) const {
        for (const Page* page : state.slot_table.pages) {
            for (std::uint32_t w = 0; w < page_words; ++w) {
                for (const std::uint32_t bit : SetBits{page->live[w]}) {
                    const Entity entity = page->handles[w * 64 + bit];
                    if (scope.has_entity(entity))
                        visit(page->number * page_slots + w * 64 + bit, entity);
                }
            }
        }
    }
    /// Calls `visit(Slot)` for each holder, in order.
    template <class Visit> void for_each_holder(const Column& column, Visit visit) const {
        for (Slot slot = column.next_holder(0); slot != none; slot = column.next_holder(slot + 1)) {
            if (covers(slot)) visit(slot);
        }
    }
    /// Calls `visit(Link)` for each of a relation's pairs.
    template <class Visit> void for_each_link(const Column& relation, Visit visit) const {
        if (relation.outgoing == nullptr) return;
        for_each_holder(*relation.outgoing, [&](Slot slot) {
            for_each_edge(state, relation, Side::source, slot, [&](EdgeId edge) {
                if (const std::optional<Link> found = link(relation, edge)) visit(*found);
            });
        });
    }

    const State& state;
    const Scope scope;
    /// The ids in use: components by name, then entities by handle.
    std::vector<const Column*> columns;
    /// Oldest first.
    std::vector<const Column*> resources;

private:
    /// False for a transient component without a name. Refuses any other without one.
    [[nodiscard]] bool admits(Entity entity) const;
};

std::uint64_t checksum_of(const Contents& contents);

/// Runs `work`, and makes an Error of its refusal: for calls that return no Result.
template <class Work> auto or_error(const Storage& storage, const char* operation, Work work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        storage.fail(ErrorCode::unsupported, std::string{operation} + "(): " + refusal.message);
    }
}

}  // namespace weft::detail::io
