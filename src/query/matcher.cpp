#include "query/matcher.hpp"

#include "relations/tree.hpp"

namespace weft::detail {
namespace {

template <class Passes>
Word keep_matching(const Page& page, std::uint32_t w, Word candidates, Passes passes) {
    const Slot first = page.number * page_slots + w * 64;
    for (const std::uint32_t bit : SetBits{candidates}) {
        if (!passes(first + bit)) candidates &= ~bit_of(bit);
    }
    return candidates;
}

Word sources_among(const Column& relation, const Page& page, std::uint32_t w) {
    return relation.outgoing != nullptr ? relation.outgoing->word(page.number, w) : 0;
}

Word holding(const Graph& graph, const Key& key, const Page& page, std::uint32_t w,
             Word candidates) {
    if (key.first == any)
        return keep_matching(page, w, candidates,
                             [&](Slot slot) { return holds(graph, key, slot); });
    if (key.column == nullptr) return 0;
    if (!key.pair) return candidates & key.column->word(page.number, w);
    candidates &= sources_among(*key.column, page, w);
    if (key.target == any || candidates == 0) return candidates;
    const Slot target = graph.entities.find(key.target);
    if (target == none) return 0;
    return keep_matching(page, w, candidates,
                         [&](Slot slot) { return find_edge(*key.column, slot, target) != none; });
}

}  // namespace

Word passing(const Graph& graph, const Term& term, const Key& key, const Page& page,
             std::uint32_t w, Word candidates, MatchRules rules) {
    if (term.test == Test::holds) return holding(graph, key, page, w, candidates);
    if (term.test == Test::parent_holds) {
        Block* links = term.bits->block(page.number);
        if (links != nullptr && key.column != nullptr && !key.pair) {
            const Outgoing* parents = values_of<Outgoing>(links);
            return keep_matching(page, w, candidates & links->words[w], [&](Slot slot) {
                return key.column->has(parents[offset_of(slot)].target);
            });
        }
        return keep_matching(page, w, candidates, [&](Slot slot) {
            const Slot parent = parent_of(graph, slot);
            return parent != none && holds(graph, key, parent);
        });
    }
    const Reader& reader = *term.reader;
    candidates &= reader.taken.words(page.number)[w] |
                  (rules.taken_only ? 0 : reader.pending.words(page.number)[w]);
    if (term.test == Test::removed || candidates == 0) return candidates;
    if (key.pair) return holding(graph, key, page, w, candidates);
    return candidates &
           (reader.column->word(page.number, w) | sources_among(*reader.column, page, w));
}

void refine(const QuerySpec& spec, const Page& page, std::uint32_t words, Word* mask,
            MatchRules rules) {
    const Graph& graph = graph_of(spec.storage());
    Word alternatives[page_words];
    bool in_group = false;
    for (const Term& term : spec.terms()) {
        if (term.op == Op::optional || (term.exact && term.op < Op::alternative) ||
            (term.test == Test::parent_holds && rules.defer_parents)) {
            continue;
        }
        const Key key = current_key(graph, term);
        Route route;
        const bool follows = spec.flags.may_follow_chains && route.find(graph, term, key);
        Chain* chain = follows ? chain_of(rules.chains, term) : nullptr;
        const Word* known = chain != nullptr && chain->is_ready(route)
                                ? chain->members.words(page.number)
                                : nullptr;
        for (const std::uint32_t w : SetBits{words}) {
            const Word passed = known != nullptr ? mask[w] & known[w]
                                : mask[w] == 0   ? 0
                                : follows        ? following(graph, route, chain, page, w, mask[w])
                                          : passing(graph, term, key, page, w, mask[w], rules);
            if (term.op == Op::require) {
                mask[w] = passed;
            } else if (term.op == Op::exclude) {
                mask[w] &= ~passed;
            } else {
                alternatives[w] = in_group ? alternatives[w] | passed : passed;
                if (term.op == Op::last_alternative) mask[w] = alternatives[w];
            }
        }
        in_group = term.op == Op::alternative;
    }
}

bool matches(const QuerySpec& spec, Slot slot, Chain* chains) {
    Word mask[page_words];
    const std::uint32_t offset = offset_of(slot);
    const Word bit = bit_of(offset);
    return match<1>(spec, spec.storage().page(slot), offset / 64, mask, {.chains = chains}, &bit) !=
               0 &&
           test_bit(mask, offset);
}

}  // namespace weft::detail
