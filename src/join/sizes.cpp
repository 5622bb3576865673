#include "join/sizes.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

// Guesses for what would take too long to count.
constexpr double usual_ids = 4;
constexpr double usual_relations = 8;
constexpr double usual_chain = 4;

// A column is counted from this many blocks, spread evenly.
constexpr std::uint32_t sampled_blocks = 16;
constexpr std::size_t shortest_walk = 16;
constexpr std::size_t longest_walk = 4096;

double holders_of(const Column& column) {
    const std::uint32_t stride = column.block_count / sampled_blocks;
    if (stride < 2) return static_cast<double>(column.count());
    std::uint32_t holders = 0;
    std::uint32_t blocks = 0;
    std::uint32_t to_skip = stride / 2;
    for (std::uint32_t w = 0; w < column.pages.size(); ++w) {
        for (const std::uint32_t bit : SetBits{column.pages[w]}) {
            if (to_skip-- != 0) continue;
            to_skip = stride - 1;
            ++blocks;
            for (const Word bits : column.block(w * 64 + bit)->words) holders += count_bits(bits);
        }
    }
    // So few may be a list in a copy of this world, which must come to the same figure.
    if (holders <= Column::rare_limit) return static_cast<double>(column.count());
    return static_cast<double>(std::uint64_t{holders} * column.block_count) / blocks;
}

FactSize size_of_any_id(const Facts& facts, const Fact& fact) {
    const double entities = facts.graph.entities.alive;
    const double all = fact.pair ? facts.graph.edges.count : entities * usual_ids;
    const double count = fact.is_constant(subject_place)  ? std::min(all, usual_ids)
                         : fact.is_constant(target_place) ? std::min(all, usual_relations)
                                                          : all;
    return {
        count,
        {std::min(count, entities), std::min(count, usual_relations), std::min(count, entities)}};
}

FactSize size_of(const Facts& facts, const Fact& fact) {
    if (fact.never_holds) return {};
    if (fact.column == nullptr) return size_of_any_id(facts, fact);
    if (!fact.is_variable(subject_place) && !fact.is_variable(target_place)) return {1};
    const Column& column = *fact.column;
    const double subjects = holders_of(fact.pair ? *column.outgoing : column);
    if (!fact.is_variable(target_place) && !fact.is_constant(target_place))
        return {subjects, {subjects, 1, 1}};
    const double targets = holders_of(*column.incoming);
    if (fact.has_wildcard) return {targets, {1, 1, targets}};
    const auto links =
        static_cast<double>(static_cast<std::size_t>(subjects) + column.later_edges.size());
    return {fact.follows_chains(column) ? links * usual_chain : links, {subjects, 1, targets}};
}

bool is_anchored(const Fact& fact) {
    return !fact.never_holds && fact.pair && fact.column != nullptr &&
           ((fact.is_constant(subject_place) && fact.is_variable(target_place)) ||
            (fact.is_variable(subject_place) && fact.is_constant(target_place)));
}

// How many entities lie at the other end from an anchored term's constant, up to `most`.
std::size_t degree_of(const Graph& graph, const Fact& fact, std::size_t most) {
    const bool forward = fact.is_constant(subject_place);
    const Slot origin = fact.constants[forward ? subject_place : target_place];
    if (fact.follows_chains(*fact.column)) {
        ChainSearch& chain = forward ? fact.memory->forward : fact.memory->backward;
        chain.aim(*fact.column, origin);
        while (chain.found().size() < most && chain.advance()) {
        }
        return std::min(chain.found().size(), most);
    }
    std::size_t count = 0;
    search_edges(graph, *fact.column, forward ? Side::source : Side::target, origin,
                 [&](EdgeId /*edge*/) { return ++count == most; });
    return count;
}

}  // namespace

void measure_facts(const Facts& facts, FactSize* sizes) {
    const Vector<JoinTerm>& terms = facts.spec.terms;
    const auto can_start = [&](std::size_t n) { return terms[n].op == Op::require; };
    double rarest = longest_walk;
    Word anchored = 0;
    for (std::size_t n = 0; n < terms.size(); ++n) {
        const Fact& fact = facts[n];
        sizes[n] = terms[n].differs ? FactSize{} : size_of(facts, fact);
        if (is_anchored(fact)) {
            anchored |= bit_of(n);
        } else if (can_start(n) && (terms[n].names() & ~facts.settled) != 0) {
            rarest = std::min(rarest, sizes[n].count);
        }
    }
    // No count is kept of one entity's links. They are walked, but little further than it takes to
    // tell which term is the rarest.
    for (std::size_t most = shortest_walk; anchored != 0; most *= 4) {
        for (const std::uint32_t n : SetBits{anchored}) {
            const std::size_t degree = degree_of(facts.graph, facts[n], most);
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
}

}  // namespace weft::detail
