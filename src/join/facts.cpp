#include "join/facts.hpp"

#include <algorithm>

#include "query/contents.hpp"
#include "query/matcher.hpp"

namespace weft::detail {
namespace {

/// Goes through the ids and pairs that fit one term. With a `*`, several may give the same row.
/// Each function returns true once the visitor has.
class FactWalk {
public:
    FactWalk(const Facts& facts, const Fact& fact, Ref* row, WayVisitor visit)
        : facts_(facts), graph_(facts.graph), fact_(fact), row_(row), visit_(visit) {}

    bool run() {
        const Ref id = at(id_place);
        if (fact_.never_holds || at(subject_place) == none || id == none ||
            at(target_place) == none)
            return false;
        if (fact_.column != nullptr) return under(*fact_.column);
        if (is_known(id)) {
            const Column* column = graph_.registry.find(facts_.entity_of(id));
            return column != nullptr && under(*column);
        }
        return std::ranges::any_of(list_ids(), [&](const Column* column) {
            const Ref ref = facts_.ref_of(column->id);
            return ref != none && choose(id_place, ref, [&] { return under(*column); });
        });
    }

private:
    static bool is_known(Ref ref) { return ref < wild; }
    [[nodiscard]] Ref at(PlaceOfTerm place) const { return fact_.at(place, row_); }

    // Puts an entity in a place that is unbound or a `*`, for the length of `next()`.
    template <class Next> bool choose(PlaceOfTerm place, Ref ref, Next next) {
        if (!fact_.is_variable(place))
            return (place != subject_place || facts_.admits(Facts::anyone, ref)) && next();
        const std::uint8_t variable = fact_.variables[place];
        if (!facts_.admits(variable, ref)) return false;
        row_[variable] = ref;
        const bool stopped = next();
        row_[variable] = unbound;
        return stopped;
    }

    const Vector<const Column*>& list_ids() {
        Vector<const Column*>& ids = fact_.memory->ids;
        ids.clear();
        const PlaceOfTerm end = is_known(at(subject_place)) ? subject_place : target_place;
        if (at(end) < slot_limit) {
            const Role index = end == subject_place ? Role::outgoing : Role::incoming;
            graph_.for_each_column(at(end), [&](const Column& column) {
                if (fact_.pair ? column.role == index : column.is_id())
                    ids.push_back(fact_.pair ? column.owner : &column);
            });
        } else if (!is_known(at(end))) {
            for (const Column* column : graph_.registry.columns) {
                const Column* holders = fact_.pair ? column->outgoing : column;
                if (holders != nullptr && !holders->empty()) ids.push_back(column);
            }
        }
        std::sort(ids.begin(), ids.end(),
                  [](const Column* a, const Column* b) { return comes_before(*a, *b); });
        return ids;
    }

    bool under(const Column& id) {
        const Column* holders = fact_.pair ? id.outgoing : &id;
        if (holders == nullptr) return false;
        const Ref subject = at(subject_place);
        if (is_known(subject)) return holders->has(subject) && from(id, subject);
        if (is_known(at(target_place))) return follow(id, Side::target, at(target_place));
        for (Slot slot = holders->next_holder(0); slot != none;
             slot = holders->next_holder(slot + 1)) {
            if (choose(subject_place, slot, [&] { return from(id, slot); })) return true;
        }
        return false;
    }

    // The subject has the id, or some pair of it.
    bool from(const Column& id, Slot subject) {
        const Ref target = at(target_place);
        if (target == wild) return visit_();
        if (target == unbound) return follow(id, Side::source, subject);
        if (find_edge(id, subject, target) != none) return visit_();
        if (!fact_.follows_chains(id)) return false;
        FactMemory& memory = *fact_.memory;
        const bool connected = subject == target ? memory.cycles.is_on_cycle(id, subject)
                                                 : chain_connects(id, subject, target,
                                                                  memory.forward, memory.backward);
        return connected && visit_();
    }

    bool follow(const Column& relation, Side::Value side, Slot origin) {
        const bool forward = side == Side::source;
        const auto reach = [&](Slot slot) {
            return choose(forward ? target_place : subject_place, slot, visit_);
        };
        if (!fact_.follows_chains(relation)) {
            return search_edges(graph_, relation, side, origin, [&](EdgeId id) {
                       const Edge& edge = graph_.edges[id];
                       return reach(forward ? edge.target() : edge.source());
                   }) != none;
        }
        ChainSearch& chain = forward ? fact_.memory->forward : fact_.memory->backward;
        chain.aim(relation, origin);
        for (std::size_t i = 0;; ++i) {
            while (i == chain.found().size()) {
                if (!chain.advance()) return false;
            }
            if (reach(chain.found()[i])) return true;
        }
    }

    const Facts& facts_;
    const Graph& graph_;
    const Fact& fact_;
    Ref* row_;
    WayVisitor visit_;
};

// Keeps the first of each, in their order.
void drop_repeats(Vector<FactMemory::Way>& ways) {
    using Way = FactMemory::Way;
    std::sort(ways.begin(), ways.end(), [](Way a, Way b) {
        return a.entities != b.entities ? a.entities < b.entities : a.order < b.order;
    });
    Way* end = std::unique(ways.begin(), ways.end(),
                           [](Way a, Way b) { return a.entities == b.entities; });
    std::sort(ways.begin(), end, [](Way a, Way b) { return a.order < b.order; });
    ways.resize_for_overwrite(static_cast<std::size_t>(end - ways.begin()));
}

}  // namespace

Facts::Facts(const JoinSpec& join) : spec(join), graph(graph_of(join.storage)), facts_(graph.heap) {
    facts_.resize(spec.terms.size());
}

Facts::~Facts() {
    for (const Fact& fact : facts_) graph.heap.destroy(fact.memory);
}

bool Facts::prepare(const FixedVariables& fixed) {
    hide_disabled_ = graph.registry.disabled->empty() ? 0 : ~std::uint64_t{spec.sees_disabled};
    hide_prefabs_ = graph.registry.prefab->empty() ? 0 : ~std::uint64_t{spec.sees_prefabs};
    ghosts_ = static_cast<const Matcher&>(graph).ghosts;
    const auto shows_ghosts = [&](const JoinTerm& term) {
        return term.key.column == ghosts_ && term.op != Op::exclude && (term.names() & 1U) != 0;
    };
    hide_ghosts_ = ghosts_ != nullptr && std::ranges::none_of(spec.terms, shows_ghosts) ? 1 : 0;
    settled = fixed.which & spec.required;
    for (std::size_t number = 0; number < facts_.size(); ++number) {
        const JoinTerm& term = spec.terms[number];
        Fact& fact = facts_[number];
        if (fact.memory == nullptr) fact.memory = graph.heap.make<FactMemory>(graph);
        const Key key = term.places[id_place].kind == TermPlace::Kind::constant
                            ? resolve(graph, term.key)
                            : term.key;
        Entity entities[3] = {term.subject, key.first, key.target};
        fact.pair = key.pair;
        fact.has_wildcard = term.has_wildcard();
        fact.direct = !key.pair || fact.has_wildcard ||
                      (term.access != Access::none && value_column(graph, key) != nullptr);
        fact.never_holds = false;
        for (const PlaceOfTerm at : {subject_place, id_place, target_place}) {
            const TermPlace place = term.places[at];
            const bool variable = place.kind == TermPlace::Kind::variable;
            const bool is_settled = variable && (settled >> place.variable & 1U) != 0;
            if (is_settled) entities[at] = fixed.to[place.variable];
            fact.variables[at] = variable && !is_settled ? place.variable : Fact::no_variable;
            fact.constants[at] =
                is_settled || place.kind == TermPlace::Kind::constant ? ref_of(entities[at]) : wild;
            fact.never_holds |= fact.constants[at] == none;
        }
        fact.column =
            fact.is_constant(id_place) ? graph.registry.find(entities[id_place]) : nullptr;
        if (fact.is_constant(id_place))
            fact.never_holds |=
                fact.column == nullptr || (fact.pair && fact.column->outgoing == nullptr);
    }
    for (const std::uint32_t variable : SetBits{fixed.which}) {
        const Entity entity = fixed.to[variable];
        if (!entity && (settled >> variable & 1U) == 0) continue;
        const Ref ref = ref_of(entity);
        if (ref == none || (spec.named >> variable & 1U) == 0 || !admits(variable, ref))
            return false;
    }
    return true;
}

void Facts::forget_chains() {
    for (const Fact& fact : facts_) {
        if (fact.memory == nullptr) continue;
        fact.memory->forward.forget();
        fact.memory->backward.forget();
        fact.memory->cycles.forget();
    }
}

Ref Facts::ref_of(Entity entity) const {
    const Slot slot = graph.entities.find(entity);
    if (slot != none || !graph.alive(entity)) return slot;
    return slot_limit + graph.registry.find(entity)->position;
}

bool Facts::admits(std::uint32_t variable, Ref ref) const {
    if (ref >= slot_limit) return variable != 0;
    return !is_choosy(variable) ||
           admitted(variable, graph.page(ref), offset_of(ref) / 64, bit_of(ref)) != 0;
}

Word Facts::admitted(std::uint32_t variable, const Page& page, std::uint32_t w, Word bits) const {
    Word found = bits & page.live[w];
    if (WEFT_UNLIKELY(found != bits) && variable != 0) {
        for (const std::uint32_t bit : SetBits{bits & ~found}) {
            if (is_component_id(page.handles[w * 64 + bit])) found |= bit_of(bit);
        }
    }
    if (hides(hide_disabled_, variable)) found &= ~graph.registry.disabled->words(page.number)[w];
    if (hides(hide_ghosts_, variable)) found &= ~ghosts_->words(page.number)[w];
    if (hides(hide_prefabs_, variable))
        found &= ~(graph.registry.prefab->words(page.number)[w] | page.in_prefab[w]);
    return found;
}

bool Facts::holds(const Fact& fact, Ref* row) const {
    const auto stop = [] { return true; };
    return FactWalk{*this, fact, row, WayVisitor{&stop}}.run();
}

bool Facts::holds(const Clause& clause, Ref* row) const {
    const Fact* first = &facts_[clause.first];
    return std::any_of(first, first + clause.count,
                       [&](const Fact& fact) { return holds(fact, row); });
}

bool Facts::for_each_way(const Fact& fact, Ref* row, WayVisitor visit) const {
    if (!fact.has_wildcard) return FactWalk{*this, fact, row, visit}.run();
    // The `*` has one place, which leaves two at most for the variables that are sought.
    Ref* sought[2] = {};
    for (const PlaceOfTerm place : {subject_place, id_place, target_place}) {
        if (fact.at(place, row) == unbound)
            sought[sought[0] != nullptr ? 1 : 0] = row + fact.variables[place];
    }
    if (sought[0] == nullptr) return holds(fact, row) && visit();
    Ref& high = *sought[0];
    Ref& low = *sought[sought[1] != nullptr ? 1 : 0];

    Vector<FactMemory::Way>& ways = fact.memory->ways;
    ways.clear();
    const auto note = [&] {
        ways.push_back({std::uint64_t{high} << 32U | low, ways.size()});
        return false;
    };
    FactWalk{*this, fact, row, WayVisitor{&note}}.run();
    drop_repeats(ways);
    const bool stopped = std::ranges::any_of(ways, [&](FactMemory::Way way) {
        high = static_cast<Ref>(way.entities >> 32U);
        low = static_cast<Ref>(way.entities);
        return visit();
    });
    high = low = unbound;
    return stopped;
}

bool Facts::for_each_way(const Clause& clause, Ref* row, WayVisitor visit) const {
    if (for_each_way(facts_[clause.first], row, visit)) return true;
    for (Clause earlier{clause.kind, clause.first, 1, 0, 0}; earlier.count < clause.count;
         ++earlier.count) {
        const auto unless_given = [&] { return !holds(earlier, row) && visit(); };
        if (for_each_way(facts_[std::size_t{clause.first} + earlier.count], row,
                         WayVisitor{&unless_given}))
            return true;
    }
    return false;
}

bool Facts::accepts(const Clause& clause, Ref* row) const {
    switch (clause.kind) {
        case Clause::Kind::required: return holds(clause, row);
        case Clause::Kind::excluded: return !holds(clause, row);
        case Clause::Kind::every_entity: return true;
        case Clause::Kind::differs: {
            const Fact& fact = facts_[clause.first];
            const Ref subject = fact.at(subject_place, row);
            return subject == none || subject != fact.at(target_place, row);
        }
        case Clause::Kind::optional: break;
    }
    if (row[lowest_bit(clause.gives)] != none) return holds(clause, row);
    for (const std::uint32_t variable : SetBits{clause.gives}) row[variable] = unbound;
    const bool found = holds(clause, row);
    for (const std::uint32_t variable : SetBits{clause.gives}) row[variable] = none;
    return !found;
}

}  // namespace weft::detail
