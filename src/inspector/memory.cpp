// Looks for the three things that World::compact() mends: entities outside the group of the data
// that they hold, pages that fuller ones could replace, and tags that alternate within a page.

#include <algorithm>
#include <map>
#include <set>

#include "inspector/actions.hpp"
#include "mutation/relocation.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_listed_pages = 8192;
constexpr std::size_t max_listed_components = 1000;

struct PageState {
    const Page* page;
    std::size_t entities = 0;
    /// Those that can be moved, and whose data is not that of the page's group.
    std::size_t misplaced = 0;
    /// Stretches of neighbours with the same components.
    std::size_t runs = 0;
};

struct GroupState {
    const Group* group = nullptr;
    std::size_t position = 0;
    std::size_t pages = 0;
    std::size_t entities = 0;
    std::size_t movable = 0;
    std::size_t runs = 0;
    /// The ids that some of a page's entities have and others lack.
    std::set<const Column*> mixed;
};

Word shifted(const Word* words, std::uint32_t w) {
    return words[w] << 1U | (w != 0 ? words[w - 1] >> 63U : 0);
}

PageState examine(const Page& page, GroupState& state) {
    const Vector<Column*>& own = page.group->columns;
    Word starts[page_words];
    Word strangers[page_words]{};
    for (std::uint32_t w = 0; w < page_words; ++w) starts[w] = ~shifted(page.live, w);
    std::size_t own_found = 0;
    for (const Block* block : page.blocks) {
        const Column& column = *block->column;
        // Compaction orders entities by neither their pairs nor their sparse values.
        if (!column.is_id() || column.is_sparse()) continue;
        const bool is_own = std::find(own.begin(), own.end(), &column) != own.end();
        own_found += is_own ? 1 : 0;
        if (!std::equal(block->words, block->words + page_words, page.live)) {
            state.mixed.insert(&column);
        }
        for (std::uint32_t w = 0; w < page_words; ++w) {
            starts[w] |= block->words[w] ^ shifted(block->words, w);
            if (column.is_paged()) strangers[w] |= is_own ? ~block->words[w] : block->words[w];
        }
    }

    Word movable[page_words];
    find_movable(page, movable);
    PageState result{&page};
    for (std::uint32_t w = 0; w < page_words; ++w) {
        result.entities += count_bits(page.live[w]);
        result.runs += count_bits(page.live[w] & starts[w]);
        state.movable += count_bits(movable[w]);
        if (page.group->kind == Group::Kind::data) {
            result.misplaced +=
                count_bits(movable[w] & (own_found == own.size() ? strangers[w] : all_bits));
        }
    }
    ++state.pages;
    state.entities += result.entities;
    state.runs += result.runs;
    return result;
}

std::string label_of(const World& world, const Group& group) {
    if (group.kind == Group::Kind::shared) return "Small groups";
    if (group.kind == Group::Kind::pool) {
        return "Pool " + std::string{group.name.data(), group.name.size()};
    }
    std::string label;
    for (const Column* column : group.columns) {
        label += (label.empty() ? "" : ", ") + name_of(world, column->id);
    }
    return label.empty() ? "No data" : label;
}

void write_pages(const World& world, Writer& out) {
    std::map<std::uint32_t, GroupState> groups;
    std::vector<PageState> pages;
    std::size_t misplaced = 0;
    for (const Page* page : Internals::storage(world).slot_table.pages) {
        if (page->count == 0 || page->group->kind == Group::Kind::components) continue;
        GroupState& state = groups[page->group->number];
        state.group = page->group;
        misplaced += pages.emplace_back(examine(*page, state)).misplaced;
    }

    std::size_t spare_pages = 0;
    std::size_t spare_runs = 0;
    std::size_t position = 0;
    for (auto& [number, state] : groups) {
        state.position = position++;
        if (state.movable != state.entities) continue;
        spare_pages += state.pages - (state.entities + page_slots - 1) / page_slots;
        if (state.group->kind == Group::Kind::shared) continue;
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
        for (const auto& [number, state] : groups) out.label({}, label_of(world, *state.group));
    });
    pages.resize(std::min(pages.size(), max_listed_pages));
    out.list("map", [&] {
        for (const PageState& state : pages) {
            out.list({}, [&] {
                out.number({}, groups[state.page->group->number].position);
                out.number({}, state.entities).number({}, state.misplaced).number({}, state.runs);
            });
        }
    });
}

}  // namespace

void show_memory(const World& world, Writer& out) {
    WorldStats stats = world.stats();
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
            });
        }
    });
    write_pages(world, out);
}

}  // namespace weft::detail::inspector
