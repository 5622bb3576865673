// Runs the text of a query. Text that only a join can read, as with variables, is run as one.

#include <weft/wildcards.hpp>

#include "doors/view_matches.hpp"
#include "doors/view_solutions.hpp"
#include "inspector/actions.hpp"
#include "inspector/fields.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_matched_pairs = 8;
/// Terms that share no variable multiply, so a short text can have billions of solutions.
constexpr std::uint64_t join_effort = 300'000;

void write_value_cell(const World& world, Entity entity, Id id, Writer& out) {
    // With `*` for a target, the value is that of the first pair.
    const Id exact =
        id.target() == any ? pair(id.relation(), world.target(entity, id.relation())) : id;
    const IdView held = WorldView{world}.find(entity, exact);
    out.text({}, held.home.value_shape() != nullptr ? summarise(held)
                 : entity && world.has(entity, id)  ? "present"
                                                    : "");
}

void write_matched_pairs(const World& world, Entity entity, Id wildcard,
                         std::span<const MatchedPair> pairs, Writer& out) {
    out.number("count", pairs.size()).list("links", [&] {
        for (const MatchedPair& found : pairs.first(std::min(pairs.size(), max_matched_pairs))) {
            out.object({}, [&] {
                if (wildcard.relation() == any)
                    out.label("relation", name_of(world, found.relation));
                out.link("to", world, found.target);
                out.text("value", summarise(WorldView{world}.find(entity, found.id())));
            });
        }
    });
}

void write_paging(std::size_t from, std::size_t shown, std::size_t total, Writer& out) {
    out.number("total", total);
    if (from + shown < total) out.number("next", from + shown);
}

void write_matches(const World& world, const Query<>& query, std::size_t from, Writer& out) {
    const std::vector<ValueTerm> values = value_terms(query);
    const std::vector<Id> wildcards = wildcard_terms(query);
    out.list("columns", [&] {
        for (const ValueTerm& term : values) out.label({}, name_of(world, term.id));
    });
    out.list("linkColumns", [&] {
        for (const Id id : wildcards) out.label({}, name_of(world, id));
    });
    std::vector<Entity> rows;
    const std::size_t total = list_matches(query, false, from, rows_per_page, rows);
    write_paging(from, rows.size(), total, out);

    std::vector<MatchedPair> pairs;
    const auto write_match = [&](Entity entity) {
        write_row(world, entity, out);
        out.list("values", [&] {
            for (const ValueTerm& term : values) write_value_cell(world, entity, term.id, out);
        });
        out.list("found", [&] {
            for (std::size_t i = 0; i < wildcards.size(); ++i) {
                collect_pairs(query, entity, pairs, i);
                out.object({},
                           [&] { write_matched_pairs(world, entity, wildcards[i], pairs, out); });
            }
        });
    };
    out.list("rows", [&] {
        for (const Entity entity : rows) out.object({}, [&] { write_match(entity); });
    });
}

void write_solution(const World& world, const Solution& solution, std::size_t first, Writer& out) {
    write_row(world, solution.entities[first], out);
    out.list("values", [&] {
        for (const auto& [holder, id] : solution.values) write_value_cell(world, holder, id, out);
    });
    out.list("found", [&] {
        for (const Entity entity : std::span{solution.entities}.subspan(first + 1)) {
            out.object({}, [&] {
                out.number("count", entity ? 1 : 0).list("links", [&] {
                    if (entity) out.object({}, [&] { out.link("to", world, entity); });
                });
            });
        }
    });
}

void write_solutions(const World& world, const Join& join, std::size_t from, Writer& out) {
    const SolutionList list = list_solutions(join, from, rows_per_page, join_effort);
    const std::vector<std::string> variables = join.variables();
    // A row stands for the first variable that the text names. Without any, there is only a count.
    const std::size_t first = list.names_this ? 0 : 1;
    if (first < variables.size()) out.label("subject", "$" + variables[first]);
    out.list("columns", [&] {
        for (const std::string& term : list.value_terms) out.label({}, term);
    });
    out.list("linkColumns", [&] {
        for (std::size_t i = first + 1; i < variables.size(); ++i)
            out.label({}, "$" + variables[i]);
    });
    write_paging(from, list.solutions.size(), list.total, out);
    out.flag("gaveUp", list.gave_up).list("rows", [&] {
        for (const Solution& solution : list.solutions) {
            if (first < variables.size())
                out.object({}, [&] { write_solution(world, solution, first, out); });
        }
    });
}

}  // namespace

void run_query(const World& world, Json request, Writer& out) {
    const std::string_view text = text_member(request, "text");
    const std::size_t from = count_member(request, "from");
    Query<> query = world.query<>();
    QueryMistake mistake;
    Result parsed = parse_query(text, query, &mistake);
    if (parsed) return write_matches(world, query, from, out);
    if (text.find_first_of("$(") != std::string_view::npos) {
        Join join{world};
        parsed = parse_query(text, join, &mistake);
        if (parsed) return write_solutions(world, join, from, out);
    }
    out.object("mistake", [&] {
        out.text("message", parsed.message());
        out.number("column", mistake.column).number("length", mistake.length);
    });
    out.list("rows", [] {});
}

}  // namespace weft::detail::inspector
