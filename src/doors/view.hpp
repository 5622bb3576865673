#pragma once

// The first door into the core: all that the layers above it can read of a world. The other
// view_*.hpp files add to it. Nothing here changes a world, or hands out one of the core's objects.
//
// A Slot is an entity's place in the order of iteration. It, and each view, is good until the
// world's structure changes.

#include <vector>

#include <weft/world.hpp>

#include "mutation/state.hpp"
#include "query/names.hpp"
#include "relations/tree.hpp"
#include "storage/values.hpp"

namespace weft {
class Schedule;
}

namespace weft::detail {

/// Traits as saves and the C API spell them: 1 exclusive, 2 transient, 4 a source dies with its
/// target, 8 a holder with the id, 16 transitive, and 32 symmetric.
constexpr std::uint32_t bits_of(Traits traits) {
    return (traits.exclusive ? 1U : 0U) | (traits.transient ? 2U : 0U) |
           (traits.on_target_destroyed == Cleanup::destroy ? 4U : 0U) |
           (traits.on_destroyed == Cleanup::destroy ? 8U : 0U) | (traits.transitive ? 16U : 0U) |
           (traits.symmetric ? 32U : 0U);
}
constexpr Traits traits_from(std::uint32_t bits) {
    return {(bits & 1U) != 0,
            (bits & 2U) != 0,
            (bits & 4U) != 0 ? Cleanup::destroy : Cleanup::remove,
            (bits & 8U) != 0 ? Cleanup::destroy : Cleanup::remove,
            (bits & 16U) != 0,
            (bits & 32U) != 0};
}

/// A component, or an entity in use as a tag or a relation, with its holders; or null.
class ColumnView {
public:
    ColumnView() = default;
    explicit ColumnView(const Column* column) : column_(column) {}
    explicit operator bool() const { return column_ != nullptr; }
    bool operator==(const ColumnView&) const = default;

    [[nodiscard]] Entity id() const { return column_->id; }
    [[nodiscard]] const TypeInfo& type() const { return *column_->type; }
    [[nodiscard]] std::string_view name() const { return type().label(); }
    [[nodiscard]] Traits traits() const { return column_->traits; }
    [[nodiscard]] Layout layout() const { return column_->layout; }
    [[nodiscard]] bool is_tag() const { return column_->is_tag(); }
    /// Whether it counts toward the group of its holders.
    [[nodiscard]] bool is_paged() const { return column_->is_paged(); }
    [[nodiscard]] bool is_component() const { return column_->role != Role::entity; }
    /// Whether it was defined at run time; and whether it has been destroyed since.
    [[nodiscard]] bool is_defined() const { return column_->role == Role::defined; }
    [[nodiscard]] bool is_retired() const { return column_->retired; }
    /// Whether it is a living component with described fields. False for a null view.
    [[nodiscard]] bool is_described() const {
        return *this && !is_retired() && type().shape != nullptr;
    }
    /// Whether its type's code lies in a library that may be unloaded.
    [[nodiscard]] bool is_of_plugin() const {
        const Binary* binary = binary_of(type());
        return binary != nullptr && binary->meet != nullptr;
    }
    /// Changes when a plugin's type may have been replaced, even by one at the same address.
    [[nodiscard]] std::uint32_t type_version() const {
        return is_of_plugin() ? column_->storage->registry.retypings : 0;
    }
    /// The shape of its values. Null for a tag, and for a null view.
    [[nodiscard]] const Shape* value_shape() const {
        return *this && !is_tag() ? type().shape : nullptr;
    }

    [[nodiscard]] bool has_holders() const { return !column_->empty(); }
    [[nodiscard]] bool has_links() const {
        return column_->outgoing != nullptr && !column_->outgoing->empty();
    }
    /// The same two, without what has to do with a local entity.
    [[nodiscard]] bool has_simulated_holders() const;
    [[nodiscard]] bool has_simulated_links() const;
    [[nodiscard]] bool has(Slot slot) const { return column_->has(slot); }
    /// The first holder from `slot` on, or `none`.
    [[nodiscard]] Slot next_holder(Slot slot) const { return column_->next_holder(slot); }
    /// The world's one value of this type, or null.
    [[nodiscard]] const void* resource() const { return column_->resource; }
    /// Calls `visit(const void*)` with a holder's value, in any layout; null for a tag.
    template <class Visit> void with_value(Slot slot, Visit visit) const {
        if (layout() != Layout::fields)
            return visit(static_cast<const void*>(column_->value(slot)));
        WholeValue whole{*column_->block(page_of(slot)), offset_of(slot)};
        visit(static_cast<const void*>(whole.get()));
    }

private:
    friend bool is_shared(ColumnView column);
    friend struct IdView;
    friend class WorldView;
    friend class WorldBuilder;
    const Column* column_ = nullptr;
};

/// One id of one entity: a component, a tag or a pair. Null if `column` is.
struct IdView {
    ColumnView column{};
    Slot holder = none;
    /// `none` unless it is a pair.
    Slot target = none;
    /// The column whose type the value has; null for a tag.
    ColumnView home{};
    /// A pair's value, and a number that rises with each link.
    const void* value = nullptr;
    std::uint64_t serial = 0;

    explicit operator bool() const { return static_cast<bool>(column); }
    [[nodiscard]] bool is_pair() const { return target != none; }
    /// Not for the `fields` layout.
    [[nodiscard]] const void* whole_value() const {
        return is_pair() || holder == none ? value : column.column_->value(holder);
    }
    /// As ColumnView::with_value().
    template <class Visit> void with_value(Visit visit) const {
        is_pair() || holder == none ? visit(value) : column.with_value(holder, visit);
    }
};

/// For a column that the slot holds.
inline IdView plain_id(ColumnView column, Slot slot) {
    return {column, slot, none, column.is_tag() ? ColumnView{} : column};
}
/// A resource, as an id without a holder; null if the column is, or has none.
inline IdView resource_id(ColumnView column) {
    if (!column || column.resource() == nullptr) return {};
    return {column, none, none, column, column.resource()};
}

/// A world, for reading; or null.
class WorldView {
public:
    WorldView() = default;
    // NOLINTNEXTLINE(google-explicit-constructor)
    WorldView(const World& world) : WorldView(&Internals::storage(world)) {}
    explicit WorldView(const Storage* storage) : state_(static_cast<const State*>(storage)) {}
    explicit operator bool() const { return state_ != nullptr; }
    bool operator==(const WorldView&) const = default;

    // Entities. A component has a slot only once it holds something or is a target.

    [[nodiscard]] bool alive(Entity entity) const { return state_->alive(entity); }
    [[nodiscard]] Slot slot(Entity entity) const { return state_->entities.find(entity); }
    /// Null if no entity lives there.
    [[nodiscard]] Entity handle(Slot slot) const { return state_->handle(slot); }
    /// The handle that an index last had, alive or dead; its generation is 0 if there was none.
    [[nodiscard]] Entity last_handle(std::uint32_t index) const {
        return {index, state_->entities.record(index).generation};
    }
    [[nodiscard]] Slot parent(Slot slot) const { return parent_of(*state_, slot); }
    /// The entity's Name, or null.
    [[nodiscard]] const std::string* name(Slot slot) const { return name_at(*state_, slot); }
    /// Calls `visit(Slot, Entity)` for each entity other than the components and the local ones, by
    /// slot. The calls that list holders, links and children do give local ones.
    template <class Visit> void for_each_entity(Visit visit) const {
        for (const Page* page : state_->slot_table.pages) {
            if (page->local) continue;
            for (std::uint32_t w = 0; w < page_words; ++w) {
                for (const std::uint32_t bit : SetBits{page->live[w]})
                    visit(page->number * page_slots + w * 64 + bit, page->handles[w * 64 + bit]);
            }
        }
    }

    // Types and columns.

    /// In no useful order.
    [[nodiscard]] std::vector<ColumnView> columns() const {
        return {state_->registry.columns.begin(), state_->registry.columns.end()};
    }
    /// Those that have a resource of the program's, oldest first.
    [[nodiscard]] std::vector<ColumnView> resources() const;
    [[nodiscard]] ColumnView column(Entity id) const {
        return ColumnView{state_->registry.find(id)};
    }
    [[nodiscard]] ColumnView column(std::string_view name) const {
        return ColumnView{state_->registry.find(name)};
    }
    /// The column whose type an id's values have; null for a tag.
    [[nodiscard]] ColumnView home(Id id) const {
        return ColumnView{value_column(*state_, resolve(*state_, key_of(id)))};
    }
    [[nodiscard]] ColumnView child_of() const { return ColumnView{state_->registry.child_of}; }
    [[nodiscard]] ColumnView prefabs() const { return ColumnView{state_->registry.prefab}; }
    [[nodiscard]] ColumnView names() const { return ColumnView{state_->registry.name}; }
    [[nodiscard]] Traits traits(Entity id) const { return traits_of(*state_, id); }
    /// One id of an entity; null if the entity is dead or lacks it. No wildcards.
    [[nodiscard]] WEFT_INLINE IdView find(Entity entity, Id id) const {
        const ColumnView first = column(id.is_pair() ? id.relation() : id.entity());
        const Slot holder = slot(entity);
        if (!first || holder == none) return {};
        if (!id.is_pair()) return first.has(holder) ? plain_id(first, holder) : IdView{};
        return slot(id.target()) != none ? link(first, holder, slot(id.target())) : IdView{};
    }
    /// An entity's components and tags, in the order of World::ids().
    [[nodiscard]] std::vector<ColumnView> columns_of(Slot slot) const;

    // Links.

    [[nodiscard]] IdView link(ColumnView relation, Slot source, Slot target) const {
        return link_at(relation, find_edge(*relation.column_, source, target));
    }
    [[nodiscard]] IdView first_link(ColumnView relation, Slot source) const {
        return link_at(relation, first_edge(*relation.column_, Side::source, source));
    }
    /// The serial of the newest link ever.
    [[nodiscard]] std::uint64_t link_serial() const { return state_->edges.serial; }
    /// Calls `visit(const IdView&)` for each of a relation's pairs, by source.
    template <class Visit> void for_each_link(ColumnView relation, Visit visit) const {
        if (!relation.has_links()) return;
        const Column& sources = *relation.column_->outgoing;
        for (Slot slot = sources.next_holder(0); slot != none;
             slot = sources.next_holder(slot + 1)) {
            for_each_edge(*state_, *relation.column_, Side::source, slot,
                          [&](EdgeId edge) { visit(link_at(relation, edge)); });
        }
    }
    /// Calls `visit(Slot)` in the order linked.
    template <class Visit> void for_each_child(Slot parent, Visit visit) const {
        for_each_edge(*state_, *state_->registry.child_of, Side::target, parent,
                      [&](EdgeId edge) { visit(state_->edges[edge].source()); });
    }

    // The world as a whole.

    [[nodiscard]] const WorldOptions& options() const { return state_->options; }
    /// Its allocator, and how it reports errors.
    [[nodiscard]] Heap& heap() const { return state_->heap; }
    /// Whether a change is under way, and is running a listener or a value's own code.
    [[nodiscard]] bool is_changing() const { return state_->busy % Storage::lock_unit != 0; }
    /// Changes with each restore, rewind or load, after which a handle may mean another entity.
    [[nodiscard]] std::uint64_t restores() const { return state_->branch; }
    /// Reports a mistake as the world's own calls do.
    [[noreturn]] void fail(ErrorCode code, std::string message) const {
        state_->fail(code, std::move(message));
    }
    /// An error inside a loop or a listener.
    void require_idle(const char* operation) const { detail::require_idle(*state_, operation); }
    /// `Health`, or `(Likes, 7v1)`.
    [[nodiscard]] std::string spell(Id id) const { return detail::spell(*state_, key_of(id)); }
    /// What a name that a person typed stands for: an entity or else a component, or the reverse.
    [[nodiscard]] Meaning meaning(std::string_view name, bool component_first = false) const {
        return find_meaning(*state_, name, component_first ? Prefer::component : Prefer::entity);
    }

    /// For the doors' own code.
    friend const State& state_of(WorldView view) { return *view.state_; }

private:
    friend class IdList;
    [[nodiscard]] IdView link_at(ColumnView relation, EdgeId id) const {
        if (id == none) return {};
        const Edge& edge = state_->edges[id];
        const void* value = state_->edges.value(id);
        ColumnView home;
        if (value != nullptr) home = relation.is_tag() ? column(handle(edge.target())) : relation;
        return {relation, edge.source(), edge.target(), home, value, edge.serial};
    }

    const State* state_ = nullptr;
};

/// Lists all that entities hold, one after another, in the order of World::ids().
class IdList {
public:
    explicit IdList(WorldView world) : world_(world), held_(world.heap()) {}
    /// Good until the next call.
    std::vector<IdView>& of(Slot slot);

private:
    WorldView world_;
    Vector<HeldId> held_;
    std::vector<IdView> ids_;
};

/// How many of a schedule's systems may run at once.
std::size_t concurrency_of(const Schedule& schedule);

}  // namespace weft::detail
