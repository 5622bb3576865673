#pragma once

// What a checksum, a save or a delta sees of a world.

#include <algorithm>
#include <optional>

#include "doors/view.hpp"
#include "io/value/values.hpp"

namespace weft::detail::io {

/// The part of a world that is of interest: by default, all of it.
struct Scope {
    /// Sorted.
    std::optional<std::vector<Entity>> ids;
    std::uint32_t first_index = 0;
    std::uint32_t end_index = none;
    /// If set, only the entities that pass it are covered, components too.
    std::function<bool(Entity)> only{};

    [[nodiscard]] bool has_id(Entity id) const {
        return !ids || std::ranges::binary_search(*ids, id);
    }
    /// Components, as holders of other ids, are always covered.
    [[nodiscard]] bool has_entity(Entity entity) const {
        if (only && !only(entity)) return false;
        return is_component_id(entity) ||
               (!entity.is_local() && entity.index() >= first_index && entity.index() < end_index);
    }
};

class Contents {
public:
    /// Refuses a type in use that is neither described nor transient.
    explicit Contents(WorldView of, Scope part = {});
    /// As if only these entities' ids were in use, and there were no resources.
    Contents(WorldView of, const std::vector<Slot>& slots);

    /// The saved name of a component.
    [[nodiscard]] std::string_view name_of(Entity component) const {
        return world.column(component).name();
    }
    /// Whether files can name it: any handle of the simulation, and a living, described component.
    [[nodiscard]] bool can_name(Entity entity) const {
        return is_simulated(entity) || world.column(entity).is_described();
    }
    /// For an entity field: the handle; or null for a local entity, and for a dead or transient
    /// component without a name.
    [[nodiscard]] Entity nameable(Entity entity) const {
        return entity == any || admits(entity) ? entity : Entity{};
    }
    /// Whether the holdings of the entity in a slot are covered.
    [[nodiscard]] bool covers(Slot slot) const {
        const Entity entity = world.handle(slot);
        return entity && scope.has_entity(entity) && admits(entity);
    }
    [[nodiscard]] bool covers(ColumnView column) const {
        return !column.traits().transient && !column.id().is_local() && scope.has_id(column.id());
    }
    /// For an id of an entity that is covered.
    [[nodiscard]] bool covers(const IdView& id) const {
        return covers(id.column) && !(id.home && id.home.traits().transient) &&
               (!id.is_pair() || admits(world.handle(id.target)));
    }
    /// The entities that pass `test(Slot)`, by handle; then the components that hold something, by
    /// name. The order does not depend on placement.
    [[nodiscard]] std::vector<Slot> holders(const std::function<bool(Slot)>& test) const;
    /// What IdList::of() gives, without what is not covered.
    [[nodiscard]] std::vector<IdView>& ids_of(Slot slot) const;
    /// Spells an id by saved names, the same in every world.
    [[nodiscard]] std::string spell(Id id) const;

    /// Notes each type in use that can be saved but not loaded.
    void note_unloadable(Result& result) const;

    /// Calls `visit(Slot, Entity)` for each ordinary entity, by slot.
    template <class Visit> void for_each_entity(Visit visit) const {
        world.for_each_entity([&](Slot slot, Entity entity) {
            if (scope.has_entity(entity)) visit(slot, entity);
        });
    }
    /// Calls `visit(Slot)` for each holder, in order.
    template <class Visit> void for_each_holder(ColumnView column, Visit visit) const {
        for (Slot slot = column.next_holder(0); slot != none; slot = column.next_holder(slot + 1)) {
            if (covers(slot)) visit(slot);
        }
    }
    /// Calls `visit(const IdView&)` for each pair.
    template <class Visit> void for_each_link(Visit visit) const {
        for (const ColumnView relation : columns) {
            world.for_each_link(relation, [&](const IdView& link) {
                if (covers(link.holder) && covers(link)) visit(link);
            });
        }
    }
    /// The pairs that pass `test(const IdView&)`, in the order linked.
    template <class Test> [[nodiscard]] std::vector<IdView> links(Test test) const {
        std::vector<IdView> found;
        for_each_link([&](const IdView& link) {
            if (test(link)) found.push_back(link);
        });
        std::ranges::sort(found, {}, &IdView::serial);
        return found;
    }

    const WorldView world;
    const Scope scope;
    /// The ids in use: components by name, then entities by handle.
    std::vector<ColumnView> columns;
    /// Oldest first.
    std::vector<ColumnView> resources;

private:
    /// Sorts the columns, and refuses those that have no name.
    void finish_lists();
    /// False for a local entity, and for a transient component without a name. Refuses any other
    /// component without one.
    [[nodiscard]] bool admits(Entity entity) const {
        return is_simulated(entity) || (!entity.is_local() && admits_component(entity));
    }
    [[nodiscard]] bool admits_component(Entity entity) const;

    mutable IdList ids_{world};
};

/// `by_number` gives the checksum of a program that has yet to write WEFT_ENUM.
enum class Enums : std::uint8_t { by_name, by_number };
std::uint64_t checksum_of(const Contents& contents, Enums enums = Enums::by_name);

/// Runs `work`, and makes an Error of its refusal: for calls that return no Result.
template <class Work> auto or_error(WorldView world, const char* operation, Work work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        world.fail(ErrorCode::unsupported, std::string{operation} + "(): " + refusal.message);
    }
}

}  // namespace weft::detail::io
