// Looks for the three things that World::compact() mends: entities outside the group of the data
// that they hold, pages that fuller ones could replace, and tags that alternate within a page.

#include <algorithm>
#include <map>

#include "doors/view_placement.hpp"
#include "inspector/actions.hpp"
#include "inspector/owned_memory.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_listed_pages = 8192;
constexpr std::size_t max_listed_components = 1000;

struct GroupState {
    GroupView group;
    std::size_t position = 0;
    std::size_t pages = 0;
    std::size_t entities = 0;
    std::size_t movable = 0;
    std::size_t runs = 0;
    /// The ids that some of a page's entities have and others lack.
    std::set<Entity> mixed;
};

std::string label_of(const World& world, GroupView group) {
    if (group.is_shared()) return "Small groups";
    if (group.is_pool())
        return (group.is_local() ? "Local pool " : "Pool ") + std::string{group.name()};
    std::string label = group.is_local() ? "Local" : "";
    for (const ColumnView column : group.columns())
        label += (label.empty() ? "" : ", ") + name_of(world, column.id());
    return label.empty() ? "No data" : label;
}

void write_pages(const World& world, Writer& out) {
    const PlacementView placement{world};
    std::map<std::uint32_t, GroupState> groups;
    std::vector<std::pair<const GroupState*, PageSurvey>> pages;
    std::size_t misplaced = 0;
    for (std::uint32_t number = 0; number < placement.page_count(); ++number) {
        const GroupView host = placement.host(number);
        if (!host || host.hosts_components()) continue;
        GroupState& state = groups[host.number()];
        const PageSurvey page = placement.survey(number, state.mixed);
        state.group = host;
        ++state.pages;
        state.entities += page.entities;
        state.movable += page.movable;
        state.runs += page.runs;
        misplaced += page.misplaced;
        pages.emplace_back(&state, page);
    }

    std::size_t spare_pages = 0;
    std::size_t spare_runs = 0;
    std::size_t position = 0;
    for (auto& [number, state] : groups) {
        state.position = position++;
        if (state.movable != state.entities) continue;
        spare_pages += state.pages - (state.entities + page_slots - 1) / page_slots;
        if (state.group.is_shared()) continue;
        // Sorted, a group has at most a run for each combination, and one more for each page.
        const std::size_t sorted =
            state.pages + (std::size_t{1} << std::min<std::size_t>(state.mixed.size(), 30));
        spare_runs += state.runs - std::min(state.runs, sorted);
    }
    // Below these shares the gain would be hard to measure.
    const bool helps = misplaced * 50 > world.size() || spare_runs * 50 > world.size() ||
                       spare_pages * 10 > pages.size();
    out.number("misplaced", misplaced).number("sparePages", spare_pages);
    out.number("spareRuns", spare_runs).flag("compactHelps", helps);

    out.list("groups", [&] {
        for (const auto& [number, state] : groups) out.label({}, label_of(world, state.group));
    });
    pages.resize(std::min(pages.size(), max_listed_pages));
    out.list("map", [&] {
        for (const auto& page : pages) {
            const PageSurvey& state = page.second;
            out.list({}, [&] {
                out.number({}, page.first->position);
                out.number({}, state.entities).number({}, state.misplaced).number({}, state.runs);
            });
        }
    });
}

}  // namespace

void show_memory(const World& world, Json /*request*/, Writer& out) {
    WorldStats stats = world.stats();
    std::map<Entity, OwnedMemory> resources;
    for (const ColumnView column : WorldView{world}.resources())
        resources[column.id()] = memory_owned_by(column.type(), column.resource());
    for (ComponentStats& component : stats.components) {
        if (resources.contains(component.id)) component.bytes += resources[component.id].bytes;
    }
    std::sort(stats.components.begin(), stats.components.end(), [](const auto& a, const auto& b) {
        return a.bytes != b.bytes ? a.bytes > b.bytes : a.id < b.id;
    });
    stats.components.resize(std::min(stats.components.size(), max_listed_components));
    out.number("bytes", stats.bytes).number("pages", stats.pages).list("components", [&] {
        for (const ComponentStats& component : stats.components) {
            out.object({}, [&] {
                out.label("name", name_of(world, component.id)).number("count", component.count);
                out.number("pages", component.pages).number("bytes", component.bytes);
                out.number("occupancy", component.occupancy);
                if (resources.contains(component.id))
                    out.flag("resource", true).flag("atLeast", resources[component.id].at_least);
            });
        }
    });
    write_pages(world, out);
}

}  // namespace weft::detail::inspector
