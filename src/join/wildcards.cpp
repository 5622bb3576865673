#include <weft/wildcards.hpp>

#include <algorithm>

#include "relations/graph.hpp"

namespace weft::detail {
namespace {

const Term& nth_wildcard(const QuerySpec& spec, std::size_t n) {
    std::size_t count = 0;
    for (const Term& term : spec.terms()) {
        const bool counts =
            term.test == Test::holds && term.op != Op::exclude && term.key.is_wildcard();
        if (counts && count++ == n) return term;
    }
    spec.storage().fail(
        ErrorCode::invalid_argument,
        "A query was asked for the pairs of its wildcard " + std::to_string(n) + ", but has " +
            std::to_string(count) +
            ". They are numbered from 0. Add a term such as with(pair(any, target)).");
}

MatchedPair matched_pair(const Graph& graph, Column& relation, EdgeId edge) {
    const Key key = key_of_edge(graph, relation, edge);
    const Column* values = value_column(graph, key);
    return {key.first, key.target, values != nullptr ? values->id : Entity{},
            graph.edges.value(edge)};
}

// The edge of a pair that was listed earlier, or `none` if it has gone.
EdgeId edge_of(const Graph& graph, Entity entity, const MatchedPair& pair) {
    const Column* relation = graph.registry.find(pair.relation);
    const Slot source = graph.entities.find(entity);
    if (relation == nullptr || source == none) return none;
    return find_edge(*relation, source, graph.entities.find(pair.target));
}

template <class List>
void list_fitting(const Graph& graph, const Term& term, Entity entity, List& out) {
    out.clear();
    const Slot slot = graph.entities.find(entity);
    if (slot == none) return;
    any_pair(graph, current_key(graph, term), slot, [&](Column& relation, EdgeId edge) {
        out.push_back(matched_pair(graph, relation, edge));
        return false;
    });
    if (term.key.first != any) return;
    std::sort(out.begin(), out.end(), [&](const MatchedPair& a, const MatchedPair& b) {
        return graph.edges[edge_of(graph, entity, a)].serial <
               graph.edges[edge_of(graph, entity, b)].serial;
    });
}

}  // namespace

void list_pairs(const QuerySpec& spec, Entity entity, std::size_t wildcard,
                std::vector<MatchedPair>& out) {
    list_fitting(graph_of(spec.storage()), nth_wildcard(spec, wildcard), entity, out);
}

void each_matched_pair(const QuerySpec& spec, std::size_t wildcard,
                       void (*visit)(void* context, Entity entity, const MatchedPair& pair),
                       void* context) {
    const Graph& graph = graph_of(spec.storage());
    const Term& term = nth_wildcard(spec, wildcard);
    Vector<MatchedPair> pairs{graph.heap};
    Pass pass{spec, Purpose::visit};
    for (EntityCursor matches{pass}; matches.next();) {
        const Entity entity = matches.cursor.page->handles[matches.offset()];
        list_fitting(graph, term, entity, pairs);
        const Version listed_at = graph.version;
        for (MatchedPair pair : pairs) {
            if (graph.version != listed_at) {
                const EdgeId edge = edge_of(graph, entity, pair);
                if (edge == none) continue;
                pair.value = graph.edges.value(edge);
            }
            visit(context, entity, pair);
        }
    }
}

}  // namespace weft::detail
