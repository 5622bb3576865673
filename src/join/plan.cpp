// From each clause that could come first, rarest first, an order is built greedily: every test as
// soon as its variables are known, and then the search that multiplies the rows least. As
// the costs are only estimates, the rarest start wins unless another seems under half as dear.

#include "join/plan.hpp"

#include <algorithm>
#include <bitset>

#include <weft/join.hpp>

namespace weft::detail {
namespace {

using Method = JoinStep::Method;
constexpr std::size_t max_clauses = Join::max_terms + 1;

/// What a method costs for each row that it is given, and for each that it gives.
struct Price {
    double in;
    double out;
};

constexpr Price price_of(Method method) {
    switch (method) {
        case Method::scan: return {64, 8};
        case Method::test_bit: return {8, 0};
        case Method::test_link: return {32, 0};
        case Method::follow: return {16, 8};
        case Method::follow_back: return {16, 64};
        case Method::test: return {256, 0};
        case Method::search: break;
    }
    return {256, 128};
}

// Costs are added as integers, so that no compiler's fused arithmetic can change a plan.
std::uint64_t cost_of(double rows, double price) {
    return static_cast<std::uint64_t>(std::min(rows * price, 1e17));
}

Method method_for(const Facts& facts, const Clause& clause, Variables found) {
    if (clause.kind == Clause::Kind::every_entity) return found != 0 ? Method::scan : Method::test;
    const Fact& fact = facts[clause.first];
    const Method general = found != 0 ? Method::search : Method::test;
    if (clause.count != 1 || clause.kind == Clause::Kind::optional || fact.column == nullptr ||
        fact.never_holds)
        return general;
    if (!fact.is_variable(target_place) && !fact.is_constant(target_place)) {
        if (!fact.is_variable(subject_place)) return general;
        return found != 0 ? Method::scan : Method::test_bit;
    }
    if (fact.has_wildcard || fact.follows_chains(*fact.column)) return general;
    if (found == 0) return Method::test_link;
    const auto is_sought = [&](PlaceOfTerm place) {
        return fact.is_variable(place) && (found >> fact.variables[place] & 1U) != 0;
    };
    if (is_sought(subject_place) == is_sought(target_place)) return general;
    return is_sought(target_place) ? Method::follow : Method::follow_back;
}

/// One order, while it is being built.
class JoinOrder {
public:
    JoinOrder(const Facts& facts, const Vector<FactSize>& sizes, double entities,
              Vector<JoinStep>& steps)
        : facts_(facts),
          clauses_(facts.spec.clauses),
          sizes_(sizes),
          entities_(entities),
          steps_(steps) {
        steps.clear();
    }

    [[nodiscard]] Variables sought_by(const Clause& clause) const {
        return clause.names & ~known_ & ~facts_.settled;
    }
    /// Whether a clause can be taken now, and finds variables that are never null.
    [[nodiscard]] bool can_search(const Clause& clause) const {
        return clause.kind != Clause::Kind::optional && (sought_by(clause) & clause.gives) != 0;
    }
    /// How many rows are expected to come of each that the clause is given.
    [[nodiscard]] double growth(const Clause& clause) const {
        if (clause.kind == Clause::Kind::differs) return 1;
        if (clause.kind == Clause::Kind::every_entity)
            return sought_by(clause) != 0 ? entities_ : 1;
        double ways = 0;
        for (std::size_t n = clause.first; n < std::size_t{clause.first} + clause.count; ++n)
            ways += ways_of(n);
        if (clause.kind == Clause::Kind::excluded) return std::max(1 - ways, 0.125);
        if (clause.kind == Clause::Kind::optional) return std::max(ways, 1.0);
        return sought_by(clause) != 0 ? ways : std::min(ways, 1.0);
    }

    /// Builds the order that starts with `first`, or with no search if that is null. Unless it
    /// `roams`, it keeps to clauses that share a variable with those before. Gives up at `limit`.
    std::uint64_t build(const Clause* first, bool roams, std::uint64_t limit) {
        take_tests();
        for (const Clause* next = first; next != nullptr && cost_ < limit;
             next = next_search(roams)) {
            take(*next);
            take_tests();
        }
        if (cost_ >= limit) return limit;
        for (const Clause& clause : clauses_) {
            if (clause.kind != Clause::Kind::optional) continue;
            take(clause);
            take_tests();
        }
        return cost_;
    }

private:
    [[nodiscard]] std::size_t number_of(const Clause& clause) const {
        return static_cast<std::size_t>(&clause - clauses_.data());
    }

    // Whether an unused id has a column depends on the world's past and on its local entities.
    [[nodiscard]] Method priced_as(const Clause& clause, Variables found) const {
        if (clause.kind == Clause::Kind::every_entity || !sizes_[clause.first].unused)
            return method_for(facts_, clause, found);
        return found != 0 ? Method::search : Method::test;
    }

    // Where two sets of entities meet, the smaller is taken to lie within the larger.
    [[nodiscard]] double ways_of(std::size_t term) const {
        const Fact& fact = facts_[term];
        double ways = sizes_[term].count;
        for (const PlaceOfTerm place : {subject_place, id_place, target_place}) {
            if (fact.is_variable(place) && (known_ >> fact.variables[place] & 1U) != 0)
                ways /=
                    std::max({distinct_[fact.variables[place]], sizes_[term].distinct[place], 1.0});
        }
        return ways;
    }

    [[nodiscard]] const Clause* next_search(bool roams) const {
        const Clause* best = nullptr;
        std::pair<bool, double> least;
        for (const Clause& clause : clauses_) {
            if (!can_search(clause)) continue;
            const double ways = growth(clause);
            const std::pair rank{!roams && ways > 1 && (clause.names & known_) == 0, ways};
            if (best != nullptr && rank >= least) continue;
            best = &clause;
            least = rank;
        }
        return best;
    }

    // The cheapest kinds first, and of those the one that passes the fewest.
    void take_tests() {
        for (;;) {
            const Clause* best = nullptr;
            std::pair<Method, double> least;
            for (const Clause& clause : clauses_) {
                if (taken_[number_of(clause)] || sought_by(clause) != 0) continue;
                const std::pair rank{priced_as(clause, 0), growth(clause)};
                if (best != nullptr && rank >= least) continue;
                best = &clause;
                least = rank;
            }
            if (best == nullptr) return;
            take(*best);
        }
    }

    void take(const Clause& clause) {
        const Variables found = sought_by(clause);
        const Method method = method_for(facts_, clause, found);
        const double after = std::min(rows_ * growth(clause), 1e30);
        const Price price = price_of(priced_as(clause, found));
        cost_ += cost_of(rows_, price.in) + cost_of(after, price.out);
        steps_.push_back({&clause, method, known_, found, after});
        taken_.set(number_of(clause));
        rows_ = after;

        for (const std::uint32_t variable : SetBits{found}) distinct_[variable] = entities_;
        known_ |= found;
        if (clause.kind != Clause::Kind::required || clause.count != 1) return;
        const Fact& fact = facts_[clause.first];
        for (const PlaceOfTerm place : {subject_place, id_place, target_place}) {
            if (!fact.is_variable(place)) continue;
            double& distinct = distinct_[fact.variables[place]];
            distinct = std::min(distinct, sizes_[clause.first].distinct[place]);
        }
    }

    const Facts& facts_;
    const Vector<Clause>& clauses_;
    const Vector<FactSize>& sizes_;
    double entities_;
    Vector<JoinStep>& steps_;
    std::bitset<max_clauses> taken_;
    Variables known_ = 0;
    /// How many entities each known variable may be.
    double distinct_[max_variables]{};
    double rows_ = 1;
    std::uint64_t cost_ = 0;
};

}  // namespace

void JoinPlan::make(const Facts& facts) {
    sizes.resize(facts.spec.terms.size());
    const double entities = measure_facts(facts, sizes.data());
    // Both, as they change places.
    steps.reserve(facts.spec.clauses.size());
    trial.reserve(facts.spec.clauses.size());

    std::pair<double, const Clause*> starts[max_clauses];
    std::size_t count = 0;
    JoinOrder blank{facts, sizes, entities, steps};
    for (const Clause& clause : facts.spec.clauses) {
        if (blank.can_search(clause)) starts[count++] = {blank.growth(clause), &clause};
    }
    std::uint64_t least = ~std::uint64_t{0};
    if (count == 0) blank.build(nullptr, false, least);
    std::sort(starts, starts + count);
    for (const auto& [size, first] : std::span{starts, count}) {
        for (const bool roams : {false, true}) {
            const std::uint64_t cost =
                JoinOrder{facts, sizes, entities, trial}.build(first, roams, least);
            if (cost == least) continue;
            least = cost;
            steps.swap(trial);
        }
        if (first == starts[0].second) least /= 2;
    }
}

}  // namespace weft::detail
