#pragma once

// The second door into the core. A WorldBuilder stages entities, values and links in a world on the
// side, which nothing listens to, and then commits them all or nothing. builder_live.hpp does the
// same for single entities and values of a world in use.

#include "doors/view_parts.hpp"
#include "doors/view_pending.hpp"
#include "doors/view_placement.hpp"
#include "snapshot/transfer.hpp"

namespace weft::detail {

/// Stage the entities, create them, add what they hold, and commit. A call that returns a string
/// gives what is wrong with its arguments, or else an empty one. After that or an exception, the
/// builder is only fit to destroy.
class WorldBuilder : Pinned {
public:
    /// It has the target's types. Unless it is for merging, it has its rules for handles too.
    WorldBuilder(World& target, bool for_merging);
    ~WorldBuilder();

    /// What has been staged. The views and slots that a call takes are those of this one.
    [[nodiscard]] WorldView staged() const { return WorldView{&state_}; }
    /// The world that it will be committed to. A component has the same id in both.
    [[nodiscard]] WorldView target() const { return target_; }

    /// The group of those among these columns that are paged.
    GroupView group(std::span<const ColumnView> columns, bool owns_pages = false);
    GroupView pool(std::string_view name) { return GroupView{&state_.slot_table.pool(name)}; }
    void set_owning_groups(std::uint32_t count) { state_.slot_table.owning_groups = count; }
    /// Takes the group's next slot, as a spawn does. For a null handle it issues the next one.
    /// `expected` is the number of members on their way.
    Slot stage(GroupView group, std::size_t expected, Entity handle);
    /// Instead of stage(), pages can be laid out, in rising order, and given entities or components
    /// slot by slot. A page without a host is empty.
    void open_page(std::uint32_t number, GroupView host);
    void stage_at(Slot slot, GroupView group, Entity handle) {
        occupants_.push_back({handle, slot, host_, own(group)});
    }
    [[nodiscard]] std::string create_entities(const Handles& handles);

    /// The slot of a living entity. A component is given one if it has none yet.
    Slot slot_of(Entity entity) { return slot_for(state_, entity); }
    /// The column of a living entity or component. That of a stand-in has the traits of its entity.
    ColumnView open(Entity id);
    void set_traits(ColumnView column, Traits traits) {
        state_.registry.set_traits(own(column), traits);
    }
    /// The slot must lack the id.
    void add(ColumnView column, Slot slot, const Source& source);
    /// Calls `change(void* value)`; with null for a tag.
    template <class Change> void edit(const IdView& id, Change change) {
        id.with_value([&](const void* value) {
            change(const_cast<void*>(value));
            if (id.is_pair() || id.column.layout() != Layout::fields) return;
            assign_in_block(*own(id.column).block(page_of(id.holder)), offset_of(id.holder),
                            {nullptr, nullptr, const_cast<void*>(value)});
        });
    }
    /// Why a pair cannot be added.
    [[nodiscard]] std::string obstacle(ColumnView relation, Slot source, Slot target) const;
    /// `home` is the column of the pair's value.
    void add_link(ColumnView relation, Slot source, Slot target, ColumnView home,
                  const Source& value);
    void remove_link(const IdView& link);
    void add_resource(ColumnView column, const Source& source) {
        set_resource(state_, column.type(), source);
    }

    /// Gives a slot the id `column`, as a pair unless `to` is `none`, with a copy of the value of
    /// an id of either world. That must be copyable, and its entity fields go through `map`.
    void add_copy(const IdView& original, ColumnView column, Slot slot, Slot to,
                  Entity (*map)(void*, Entity), void* context);

    /// For a merge, after create_entities(): the staged entity that stands for one of the target.
    /// It is not merged, and whatever names it comes to name that one. Null for a dead entity; a
    /// component stands for itself.
    Entity stand_in(Entity living);
    /// Null unless the staged entity is a stand-in.
    [[nodiscard]] Entity stands_for(Entity staged) const;
    /// Gives a living entity's stand-in copies of all that the entity holds, except for ChildOf and
    /// links to local entities.
    [[nodiscard]] std::string fill_stand_in(Entity living);

    void add_anchors(std::vector<Anchor> anchors) {
        if (!anchors.empty()) open_anchors(state_).add(state_, std::move(anchors));
    }
    void add_filter(PendingFilter filter) { filters_.push_back(std::move(filter)); }
    /// Starts a type's queue, to which the next two add.
    void open_events(ColumnView column, std::uint64_t first, std::size_t count);
    void add_event(const Source& source) { queue_->push(source); }
    void add_event_reader(std::string_view name, std::uint64_t seen) {
        queue_->add_position(name, queue_->first + seen);
    }
    void add_time(const PendingTime& time);

    /// Commits in place of the target's contents, as a restore does.
    void replace();
    /// Commits beside them, under new handles, as merge() does.
    HandleMap merge();

private:
    struct Occupant {
        Entity entity;
        Slot slot;
        /// Null if the slot has been taken.
        Group* host;
        Group* group;
    };

    static Column& own(ColumnView column) { return *const_cast<Column*>(column.column_); }
    static Group* own(GroupView group) { return const_cast<Group*>(group.group_); }
    [[nodiscard]] std::string install(const Handles& handles);
    void settle(const Occupant& occupant) noexcept;
    void link_counterparts(Column& relation);
    void finish();

    World& target_;
    World scratch_;
    State& state_;
    std::vector<Occupant> occupants_;
    /// That of the page last opened.
    Group* host_ = nullptr;
    /// How many pages each group has been given, by its number.
    std::vector<std::uint32_t> opened_;
    std::uint32_t settled_ = 0;
    std::vector<PendingFilter> filters_;
    EventQueue* queue_ = nullptr;
    /// Between the bits of the target's entities and those of their stand-ins.
    HashMap stand_in_of_{state_.heap};
    HashMap living_of_{state_.heap};
    /// The entities whose stand-ins have been filled.
    HashMap filled_{state_.heap};
    std::uint32_t tried_indexes_ = 0;
    /// Whether a transient value has been copied, as no file has one.
    bool has_transients_ = false;
};

}  // namespace weft::detail
