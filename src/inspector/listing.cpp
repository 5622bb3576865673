// The tree of entities, the search of their names, and the list of types.

#include <algorithm>

#include "doors/view_matches.hpp"
#include "doors/view_prefabs.hpp"
#include "inspector/actions.hpp"

namespace weft::detail::inspector {
namespace {

/// What one search request may cost. The page asks again from where it stopped.
constexpr std::size_t names_per_request = 16'384;
constexpr std::size_t bytes_per_request = std::size_t{1} << 20U;
constexpr std::size_t max_summarised = 6;
constexpr std::size_t max_place_names = 4;
constexpr std::size_t max_listed_types = 4096;

// Names a few of the entity's components. World::ids() would also walk all of its pairs.
std::string summary_of(const World& world, Entity entity) {
    const WorldView view{world};
    if (view.slot(entity) == none) return {};
    std::vector<ColumnView> columns = view.columns_of(view.slot(entity));
    std::erase_if(columns, [&](ColumnView held) { return held == view.names() || is_link(held); });
    std::string line;
    for (std::size_t i = 0; i < std::min(columns.size(), max_summarised); ++i) {
        const std::string name = name_of(world, columns[i].id());
        const std::size_t scope = name.substr(0, name.find('<')).rfind("::");
        line += (i == 0 ? "" : ", ") + name.substr(scope == std::string::npos ? 0 : scope + 2);
    }
    return columns.size() > max_summarised ? line + ", ..." : line;
}

// The nearest ancestors, which tell entities of one name apart.
std::string place_of(const World& world, Entity entity) {
    std::string place;
    Entity above = world.parent(entity);
    for (std::size_t i = 0; above && i < max_place_names; ++i, above = world.parent(above))
        place.insert(0, name_of(world, above) + (i == 0 ? "" : "/"));
    return above ? ".../" + place : place;
}

void write_rows(const World& world, std::span<const Entity> rows, Writer& out) {
    out.list("rows", [&] {
        for (const Entity entity : rows) {
            out.object({}, [&] {
                write_row(world, entity, out);
                out.list("values", [] {});
            });
        }
    });
}

// How many rows of the request's list come before the page that it asks for.
std::size_t start_of_page(const World& world, Json request, Writer& out) {
    if (!request.find("around")) return count_member(request, "from");
    const Entity wanted = entity_member(world, request, "around");
    std::size_t position = 0;
    if (request.find("parent")) {
        for (const Entity child : world.children(entity_member(world, request, "parent"))) {
            if (child == wanted) break;
            ++position;
        }
    } else {
        position = count_matches_before(world.query<>().without<ChildOf>(any),
                                        WorldView{world}.slot(wanted));
    }
    position -= position % rows_per_page;
    out.number("from", position);
    return position;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::search(text.begin(), text.end(), part.begin(), part.end(),
                       [&](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

}  // namespace

void write_row(const World& world, Entity entity, Writer& out) {
    const WorldView view{world};
    out.handle("id", entity).label("summary", summary_of(world, entity));
    if (const std::string* name = view.name(view.slot(entity))) out.label("name", *name);
    out.flag("hasChildren", !world.children(entity).empty());
    if (world.parent(entity)) out.label("place", place_of(world, entity));
}

void list_tree(const World& world, Json request, Writer& out) {
    const std::size_t from = start_of_page(world, request, out);
    std::vector<Entity> rows;
    if (!request.find("parent")) {
        const std::size_t total =
            list_matches(world.query<>().without<ChildOf>(any), true, from, rows_per_page, rows);
        out.number("total", total);
        if (from + rows.size() < total) out.number("next", from + rows.size());
        return write_rows(world, rows, out);
    }

    // Children are a linked list, so their number is known only on the last page.
    std::size_t seen = 0;
    bool more = false;
    for (const Entity child : world.children(entity_member(world, request, "parent"))) {
        more = rows.size() == rows_per_page;
        if (more) break;
        if (seen++ >= from) rows.push_back(child);
    }
    out.number(more ? "next" : "total", seen);
    write_rows(world, rows, out);
}

void search_names(const World& world, Json request, Writer& out) {
    const WorldView view{world};
    const std::string_view text = text_member(request, "text");
    if (text.size() > 200) refuse("A search may have 200 bytes. Shorten it.");
    std::vector<Entity> rows;
    Slot slot = count_member(request, "from");

    const Entity by_handle = parse_handle(text).value_or(Entity{});
    if (world.alive(by_handle) && slot == 0) rows.push_back(by_handle);
    const std::size_t wanted =
        rows_per_page - std::min(count_member(request, "found"), rows_per_page);

    const ColumnView names = view.names();
    std::size_t bytes = 0;
    slot = names.next_holder(slot);
    for (std::size_t i = 0;
         slot != none && rows.size() < wanted && i < names_per_request && bytes < bytes_per_request;
         ++i, slot = names.next_holder(slot + 1)) {
        const std::string& name = *view.name(slot);
        bytes += name.size();
        if (contains_ignoring_case(name, text) && view.handle(slot) != by_handle) {
            rows.push_back(view.handle(slot));
        }
    }
    if (slot != none) out.number("next", slot);
    write_rows(world, rows, out);
}

void list_types(const World& world, Json /*request*/, Writer& out) {
    const WorldView view{world};
    std::vector<Entity> ids = world.components();
    ids.resize(std::min(ids.size(), max_listed_types));
    out.list("types", [&] {
        for (const Entity id : ids) {
            const ColumnView column = view.column(id);
            const bool is_relation = column.type().only_pairs || column.has_links();
            const bool only_resource = column.resource() != nullptr && !column.has_holders();
            out.object({}, [&] {
                out.handle("entity", id).text("name", column.name());
                out.text("kind", is_relation       ? "relation"
                                 : only_resource   ? "resource"
                                 : column.is_tag() ? "tag"
                                                   : "component");
            });
        }
    });
}

}  // namespace weft::detail::inspector
