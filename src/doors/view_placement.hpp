#pragma once

// Where a world's entities lie, where the next will go, and which handle it will get.

#include <set>

#include "doors/view.hpp"

namespace weft::detail {

/// What decides a world's next handles, apart from its living entities.
struct Handles {
    std::uint32_t first_index = 0;
    std::uint32_t end_index = first_component_index;
    /// The last holders of the free indexes. The last in the list is reused first.
    std::vector<Entity> free{};
    /// The last holders of the indexes that are retired, or outside the range.
    std::vector<Entity> unlisted{};
    /// The highest generations of the living indexes that spawn_at() has wound back.
    std::vector<Entity> ceilings{};
    /// Whether the free indexes far outnumber the entities.
    bool past_a_peak = false;
};

/// Entities that are born side by side; or null.
class GroupView {
public:
    GroupView() = default;
    explicit GroupView(const Group* group) : group_(group) {}
    explicit operator bool() const { return group_ != nullptr; }

    /// Unique in its world, and small.
    [[nodiscard]] std::uint32_t number() const { return group_->number; }
    /// A pool has a name. The shared group lends its pages to small ones, and another hosts the
    /// entities that stand for components. Each of the rest has its data components, by id.
    [[nodiscard]] bool is_pool() const {
        return group_->kind == Group::Kind::pool || group_->kind == Group::Kind::local_pool;
    }
    [[nodiscard]] bool is_local() const { return group_->is_local(); }
    [[nodiscard]] bool is_shared() const { return group_->kind == Group::Kind::shared; }
    [[nodiscard]] bool hosts_components() const {
        return group_->kind == Group::Kind::components || group_->kind == Group::Kind::guests;
    }
    [[nodiscard]] std::string_view name() const {
        return {group_->name.data(), group_->name.size()};
    }
    [[nodiscard]] std::vector<ColumnView> columns() const {
        return {group_->columns.begin(), group_->columns.end()};
    }
    [[nodiscard]] bool owns_pages() const { return group_->owns_pages; }

private:
    friend class WorldBuilder;
    const Group* group_ = nullptr;
};

/// How far one page is from what World::compact() would make of it.
struct PageSurvey {
    std::size_t entities = 0;
    std::size_t movable = 0;
    /// Those that can be moved, and whose data is not that of the page's group.
    std::size_t misplaced = 0;
    /// Stretches of neighbours with the same components.
    std::size_t runs = 0;
};

class PlacementView {
public:
    explicit PlacementView(WorldView world) : state_(state_of(world)) {}

    /// Keeps the newest entity where it is, so that the world goes on as a copy of this view would.
    void settle() const { state_.fix_newborn(); }
    [[nodiscard]] Handles handles() const;

    /// The pools and the data groups that have members or have earned pages.
    [[nodiscard]] std::vector<GroupView> groups() const;
    /// How many data groups have ever earned pages.
    [[nodiscard]] std::uint32_t owning_groups() const { return state_.slot_table.owning_groups; }
    [[nodiscard]] GroupView shared() const { return GroupView{&state_.slot_table.shared()}; }
    [[nodiscard]] GroupView components() const {
        return GroupView{&state_.slot_table.components()};
    }

    /// Page n starts at slot n times `page_slots`. The first is shared, and shorter than the rest.
    [[nodiscard]] std::uint32_t page_count() const {
        return static_cast<std::uint32_t>(state_.slot_table.pages.size());
    }
    /// The numbers of those that are not kept for local entities.
    [[nodiscard]] std::vector<std::uint32_t> simulated_pages() const;
    static std::uint32_t page_size(std::uint32_t page) {
        return page == 0 ? first_page_slots : page_slots;
    }
    /// The group that a page belongs to; null if the page is empty.
    [[nodiscard]] GroupView host(std::uint32_t page) const {
        const Page& found = *state_.slot_table.pages[page];
        return GroupView{found.count != 0 ? found.group : nullptr};
    }
    /// The number of the group that an entity in a shared page counts toward.
    [[nodiscard]] std::uint32_t member_of(Slot slot) const {
        return state_.page(slot).members[offset_of(slot)];
    }
    /// Adds to `mixed` the ids that some of the page's entities have and others lack.
    PageSurvey survey(std::uint32_t number, std::set<Entity>& mixed) const;

private:
    const State& state_;
};

}  // namespace weft::detail
