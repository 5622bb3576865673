#include "join/sizes.hpp"

#include <algorithm>

#include "join/census.hpp"

namespace weft::detail {
namespace {

// Guesses for what would take too long to count.
constexpr double usual_ids = 4;
constexpr double usual_relations = 8;
constexpr double usual_chain = 4;

constexpr std::size_t shortest_walk = 16;
constexpr std::size_t longest_walk = 4096;

FactSize size_of_any_id(const Census& census, const Fact& fact) {
    const double entities = census.entities();
    const double all = fact.pair ? census.pairs() : entities * usual_ids;
    const double count = fact.is_constant(subject_place)  ? std::min(all, usual_ids)
                         : fact.is_constant(target_place) ? std::min(all, usual_relations)
                                                          : all;
    return {
        count,
        {std::min(count, entities), std::min(count, usual_relations), std::min(count, entities)}};
}

FactSize size_of(const Census& census, const Fact& fact) {
    if (fact.never_holds) return {.unused = true};
    if (fact.column == nullptr) return size_of_any_id(census, fact);
    const Column& column = *fact.column;
    const double subjects = census.holders(fact.pair ? *column.outgoing : column);
    if (subjects == 0) return {.unused = true};
    if (!fact.is_variable(subject_place) && !fact.is_variable(target_place)) return {1};
    if (!fact.is_variable(target_place) && !fact.is_constant(target_place))
        return {subjects, {subjects, 1, 1}};
    const double targets = census.holders(*column.incoming);
    if (fact.has_wildcard) return {targets, {1, 1, targets}};
    const auto links =
        static_cast<double>(static_cast<std::size_t>(subjects) + census.later_pairs(column));
    return {fact.follows_chains(column) ? links * usual_chain : links, {subjects, 1, targets}};
}

bool is_anchored(const Fact& fact) {
    return !fact.never_holds && fact.pair && fact.column != nullptr &&
           ((fact.is_constant(subject_place) && fact.is_variable(target_place)) ||
            (fact.is_variable(subject_place) && fact.is_constant(target_place)));
}

// How many entities lie at the other end from an anchored term's constant, up to `most`.
std::size_t degree_of(const Census& census, const Fact& fact, std::size_t most) {
    std::size_t count = 0;
    const bool forward = fact.is_constant(subject_place);
    const Slot origin = fact.constants[forward ? subject_place : target_place];
    if (fact.follows_chains(*fact.column)) {
        ChainSearch& chain = forward ? fact.memory->forward : fact.memory->backward;
        chain.aim(*fact.column, origin);
        for (std::size_t seen = 0; count < most;) {
            if (seen < chain.found().size()) {
                count += census.counts_slot(chain.found()[seen++]) ? 1U : 0U;
            } else if (!chain.advance()) {
                break;
            }
        }
        return count;
    }
    search_edges(census.graph, *fact.column, forward ? Side::source : Side::target, origin,
                 [&](EdgeId edge) { return census.counts_edge(edge) && ++count == most; });
    return count;
}

// Whether each solution has a local entity, so that their order is no concern of the simulation.
bool is_about_locals(const Facts& facts) {
    for (std::size_t n = 0; n < facts.spec.terms.size(); ++n) {
        const JoinTerm& term = facts.spec.terms[n];
        if (term.op == Op::require && !term.differs && !facts[n].pair &&
            is_local_tag(facts[n].column))
            return true;
    }
    return false;
}

}  // namespace

double measure_facts(const Facts& facts, FactSize* sizes) {
    const Census census{facts.graph,
                        facts.graph.entities.local_alive == 0 || is_about_locals(facts)};
    const Vector<JoinTerm>& terms = facts.spec.terms;
    const auto can_start = [&](std::size_t n) { return terms[n].op == Op::require; };
    double rarest = longest_walk;
    Word anchored = 0;
    for (std::size_t n = 0; n < terms.size(); ++n) {
        const Fact& fact = facts[n];
        sizes[n] = terms[n].differs ? FactSize{} : size_of(census, fact);
        if (!sizes[n].unused && is_anchored(fact)) {
            anchored |= bit_of(n);
        } else if (can_start(n) && (terms[n].names() & ~facts.settled) != 0) {
            rarest = std::min(rarest, sizes[n].count);
        }
    }
    // No count is kept of one entity's links. They are walked, but little further than it takes to
    // tell which term is the rarest.
    for (std::size_t most = shortest_walk; anchored != 0; most *= 4) {
        for (const std::uint32_t n : SetBits{anchored}) {
            const std::size_t degree = degree_of(census, facts[n], most);
            if (degree == most) continue;
            const auto count = static_cast<double>(degree);
            sizes[n] = {count, {count, 1, count}};
            anchored &= ~bit_of(n);
            if (can_start(n)) rarest = std::min(rarest, count);
        }
        if (static_cast<double>(most) < rarest) continue;
        for (const std::uint32_t n : SetBits{std::exchange(anchored, 0)}) {
            const double origins =
                sizes[n]
                    .distinct[facts[n].is_constant(subject_place) ? subject_place : target_place];
            const double count =
                std::max(sizes[n].count / std::max(origins, 1.0), static_cast<double>(4 * most));
            sizes[n] = {count, {count, 1, count}};
        }
    }
    return census.entities();
}

}  // namespace weft::detail
