#include <algorithm>

#include <weft/query_text.hpp>

#include "doors/view_matches.hpp"
#include "inspector/actions.hpp"
#include "inspector/fields.hpp"

namespace weft::detail::inspector {
namespace {

/// What one search request may cost. The page asks again from where it stopped.
constexpr std::size_t names_per_request = 16'384;
constexpr std::size_t bytes_per_request = std::size_t{1} << 20U;
constexpr std::size_t max_summarised = 6;

// Names a few of the entity's components. World::ids() would also walk all of its pairs.
std::string summary_of(const World& world, Entity entity) {
    const WorldView view{world};
    if (view.slot(entity) == none) return {};
    std::vector<ColumnView> columns = view.columns_of(view.slot(entity));
    std::erase(columns, view.names());
    std::string line;
    for (std::size_t i = 0; i < std::min(columns.size(), max_summarised); ++i) {
        const std::string name = name_of(world, columns[i].id());
        const std::size_t scope = name.substr(0, name.find('<')).rfind("::");
        line += (i == 0 ? "" : ", ") + name.substr(scope == std::string::npos ? 0 : scope + 2);
    }
    return columns.size() > max_summarised ? line + ", ..." : line;
}

void write_row(const World& world, Entity entity, std::span<const Id> values, Writer& out) {
    const WorldView view{world};
    out.object({}, [&] {
        out.handle("id", entity).label("summary", summary_of(world, entity));
        if (const std::string* name = view.name(view.slot(entity))) out.label("name", *name);
        out.flag("hasChildren", !world.children(entity).empty());
        out.list("values", [&] {
            for (const Id id : values) {
                // With `*` for a target, the value is that of the first pair.
                const IdView held =
                    view.find(entity, id.target() == any
                                          ? pair(id.relation(), world.target(entity, id.relation()))
                                          : id);
                std::string text = world.has(entity, id) ? "present" : "";
                if (const Shape* shape = held.home.value_shape())
                    held.with_value([&](const void* value) { text = summarise(*shape, value); });
                out.text({}, text);
            }
        });
    });
}

void write_rows(const World& world, std::span<const Entity> rows, std::span<const Id> values,
                Writer& out) {
    out.list("rows", [&] {
        for (const Entity entity : rows) write_row(world, entity, values, out);
    });
}

void write_matches(const World& world, const Query<>& query, bool hidden_too, std::size_t from,
                   std::span<const Id> values, Writer& out) {
    std::vector<Entity> rows;
    const std::size_t total = list_matches(query, hidden_too, from, rows_per_page, rows);
    out.number("total", total);
    if (from + rows.size() < total) out.number("next", from + rows.size());
    write_rows(world, rows, values, out);
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::search(text.begin(), text.end(), part.begin(), part.end(),
                       [&](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

}  // namespace

void list_tree(const World& world, Json request, Writer& out) {
    const std::size_t from = count_member(request, "from");
    if (!request.find("parent"))
        return write_matches(world, world.query<>().without<ChildOf>(any), true, from, {}, out);

    // Children are a linked list, so their number is known only on the last page.
    std::vector<Entity> rows;
    std::size_t seen = 0;
    bool more = false;
    for (const Entity child : world.children(entity_member(world, request, "parent"))) {
        more = rows.size() == rows_per_page;
        if (more) break;
        if (seen++ >= from) rows.push_back(child);
    }
    out.number(more ? "next" : "total", seen);
    write_rows(world, rows, {}, out);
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
    write_rows(world, rows, {}, out);
}

void run_query(const World& world, Json request, Writer& out) {
    Query<> query = world.query<>();
    QueryMistake mistake;
    if (const Result parsed = parse_query(text_member(request, "text"), query, &mistake); !parsed) {
        out.object("mistake", [&] {
            out.text("message", parsed.message());
            out.number("column", mistake.column).number("length", mistake.length);
        });
        return write_rows(world, {}, {}, out);
    }
    std::vector<Id> values;
    for (const ValueTerm& term : value_terms(query)) values.push_back(term.id);
    out.list("columns", [&] {
        for (const Id id : values) out.label({}, name_of(world, id));
    });
    write_matches(world, query, false, count_member(request, "from"), values, out);
}

}  // namespace weft::detail::inspector
