#include "join/search.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

/// One place of a term, for each row of a batch.
struct BatchPlace {
    BatchPlace(const Fact& fact, PlaceOfTerm place, const Ref* const* arrays)
        : refs(fact.is_variable(place) ? arrays[fact.variables[place]] : &fact.constants[place]),
          mask(fact.is_variable(place) ? ~0U : 0U) {}
    Ref operator[](std::uint32_t row) const { return refs[row & mask]; }

    const Ref* refs;
    std::uint32_t mask;
};

// The column whose bits decide a term with one variable.
const Column& bits_of(const Fact& fact) {
    return fact.pair ? *fact.column->outgoing : *fact.column;
}

}  // namespace

/// The rows that a step gives: for each, the row that it came from and the variables found.
class JoinSearch::Output {
public:
    Output(JoinSearch& search, std::size_t step, const Batch& in)
        : from(search.arrays_.data() +
               step * (search.facts.spec.variable_count() + 1) * batch_rows),
          next_step(step + 1),
          search_(search),
          step_(search.plan.steps[step]),
          in_(in) {}

    [[nodiscard]] Ref* of(std::uint32_t variable) const {
        return from + std::size_t{variable + 1} * batch_rows;
    }

    /// Hands on the first `count` rows. If they are `unchanged`, each came from the row of the same
    /// number.
    bool flush(std::uint32_t count, bool unchanged = false) const {
        if (count == 0) return false;
        Batch out;
        out.count = count;
        for (const std::uint32_t variable : SetBits{step_.found}) out.of[variable] = of(variable);
        for (const std::uint32_t variable : SetBits{step_.known}) {
            const Ref* source = in_.of[variable];
            Ref* copy = of(variable);
            out.of[variable] = unchanged ? source : copy;
            if (unchanged) continue;
            for (std::uint32_t i = 0; i < count; ++i) copy[i] = source[from[i]];
        }
        return search_.take(next_step, out);
    }
    /// Hands on the rows that pass `test(row)`.
    template <class Passes> WEFT_INLINE bool keep(Passes passes) const {
        // Counted without a branch, which the rows would make hard to predict.
        std::uint32_t* const kept = from;
        const std::uint32_t rows = in_.count;
        std::uint32_t count = 0;
        for (std::uint32_t row = 0; row < rows; ++row) {
            kept[count] = row;
            count += passes(row) ? 1U : 0U;
        }
        return flush(count, count == rows);
    }
    /// Drops the rows in which the variable has an entity that is hidden from it.
    [[nodiscard]] std::uint32_t admit(std::uint32_t variable, std::uint32_t count) const {
        if (!search_.facts.is_choosy(variable)) return count;
        Ref* refs = of(variable);
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            from[kept] = from[i];
            refs[kept] = refs[i];
            kept += search_.facts.admits(variable, refs[i]) ? 1U : 0U;
        }
        return kept;
    }

    std::uint32_t* const from;
    std::size_t next_step;

private:
    JoinSearch& search_;
    const JoinStep& step_;
    const Batch& in_;
};

bool JoinSearch::start(const FixedVariables& fixed) {
    fixed_ = fixed;
    version_ = facts.graph.version;
    facts.forget_chains();
    possible_ = facts.prepare(fixed);
    if (possible_) plan.make(facts);
    return possible_;
}

void JoinSearch::run(const FixedVariables& fixed, bool keeps, std::size_t enough) {
    keeps_ = keeps;
    enough_ = enough;
    count_ = 0;
    if (!start(fixed)) return;
    arrays_.resize_for_overwrite(plan.steps.size() * (facts.spec.variable_count() + 1) *
                                 batch_rows);
    take(0, {{}, 1});
}

std::size_t JoinSearch::count(const FixedVariables& fixed, std::size_t enough) {
    run(fixed, false, enough);
    return count_;
}

void JoinSearch::collect(const FixedVariables& fixed, std::size_t enough) {
    solutions.clear();
    run(fixed, true, enough);
}

bool JoinSearch::take(std::size_t step, const Batch& in) {
    if (spend(in.count)) return true;
    if (step == plan.steps.size()) return finish(in);
    switch (plan.steps[step].method) {
        case JoinStep::Method::scan: return scan(step, in);
        case JoinStep::Method::test_bit: return test_bit(step, in);
        case JoinStep::Method::test_link: return test_link(step, in);
        case JoinStep::Method::follow: {
            const Column& relation = *facts[plan.steps[step].clause->first].column;
            if (relation.later_edges.empty() && !relation.outgoing->is_sparse())
                return follow_only_link(step, in);
            return follow_links(step, in, Side::source);
        }
        case JoinStep::Method::follow_back: return follow_links(step, in, Side::target);
        default: return row_by_row(step, in);
    }
}

bool JoinSearch::scan(std::size_t step, const Batch& in) {
    const Clause& clause = *plan.steps[step].clause;
    const Column* lead = clause.count != 0 ? &bits_of(facts[clause.first]) : nullptr;
    const std::uint32_t variable = lowest_bit(plan.steps[step].found);
    Output out{*this, step, in};
    while (out.next_step < plan.steps.size() &&
           plan.steps[out.next_step].method == JoinStep::Method::test_bit)
        ++out.next_step;
    const std::span tests{plan.steps.data() + step + 1, out.next_step - step - 1};
    const Vector<Page*>& pages = facts.graph.slot_table.pages;
    const auto page_from = [&](std::uint32_t number) {
        return lead != nullptr ? lead->next_page(number) : number;
    };
    const auto matches_in = [&](const Page& page, std::uint32_t w) {
        Word bits = lead != nullptr ? lead->word(page.number, w) : page.live[w];
        if (bits == 0) return bits;
        for (const JoinStep& test : tests) {
            const Word held = bits_of(facts[test.clause->first]).word(page.number, w);
            bits &= test.clause->kind == Clause::Kind::required ? held : ~held;
        }
        return facts.admitted(variable, page, w, bits);
    };

    Ref* const found = out.of(variable);
    std::uint32_t count = 0;
    for (std::uint32_t row = 0; row < in.count; ++row) {
        for (auto number = page_from(0); number < pages.size(); number = page_from(number + 1)) {
            if (spend(page_words)) return true;
            for (std::uint32_t w = 0; w < page_words; ++w) {
                const Word bits = matches_in(*pages[number], w);
                if (bits == 0) continue;
                if (count > batch_rows - 64 && out.flush(std::exchange(count, 0))) return true;
                const Slot first = number * page_slots + w * 64;
                std::fill_n(out.from + count, 64, row);
                if (bits == all_bits) {
                    Ref* const run = found + count;
                    for (std::uint32_t bit = 0; bit < 64; ++bit) run[bit] = first + bit;
                    count += 64;
                } else {
                    for (const std::uint32_t bit : SetBits{bits}) found[count++] = first + bit;
                }
            }
        }
    }
    return out.flush(count);
}

bool JoinSearch::test_bit(std::size_t step, const Batch& in) {
    const Clause& clause = *plan.steps[step].clause;
    const Fact& fact = facts[clause.first];
    const Column& column = bits_of(fact);
    const Ref* subjects = in.of[fact.variables[subject_place]];
    const bool wanted = clause.kind == Clause::Kind::required;
    const Output out{*this, step, in};
    if (column.rare)
        return out.keep([&](std::uint32_t row) { return column.has(subjects[row]) == wanted; });
    return out.keep([=, blocks = column.view()](std::uint32_t row) {
        const Block* block = blocks.block(page_of(subjects[row]));
        return (block != nullptr ? block : &no_block)->has(offset_of(subjects[row])) == wanted;
    });
}

bool JoinSearch::test_link(std::size_t step, const Batch& in) {
    const Clause& clause = *plan.steps[step].clause;
    const Fact& fact = facts[clause.first];
    const Column& relation = *fact.column;
    const BatchPlace sources{fact, subject_place, in.of};
    const BatchPlace targets{fact, target_place, in.of};
    const bool wanted = clause.kind == Clause::Kind::required;
    const Output out{*this, step, in};
    if (relation.later_edges.empty()) {
        return out.keep([=, &relation](std::uint32_t row) {
            const Outgoing* link = outgoing_of(relation, sources[row]);
            return (link != nullptr && link->target == targets[row]) == wanted;
        });
    }
    return out.keep([=, &relation](std::uint32_t row) {
        return (find_edge(relation, sources[row], targets[row]) != none) == wanted;
    });
}

// No source has a second link, so the index has every target, and no edge is read.
bool JoinSearch::follow_only_link(std::size_t step, const Batch& in) {
    const Fact& fact = facts[plan.steps[step].clause->first];
    const Directory::View blocks = fact.column->outgoing->view();
    const BatchPlace sources{fact, subject_place, in.of};
    const std::uint32_t variable = fact.variables[target_place];
    const Output out{*this, step, in};
    Ref* const found = out.of(variable);
    std::uint32_t* const from = out.from;
    const std::uint32_t rows = in.count;
    std::uint32_t count = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
        const Slot source = sources[row];
        Block* block = blocks.block(page_of(source));
        if (block == nullptr || !block->has(offset_of(source))) continue;
        from[count] = row;
        found[count++] = values_of<Outgoing>(block)[offset_of(source)].target;
    }
    count = out.admit(variable, count);
    return out.flush(count, count == rows);
}

bool JoinSearch::follow_links(std::size_t step, const Batch& in, Side::Value side) {
    const Fact& fact = facts[plan.steps[step].clause->first];
    const Graph& graph = facts.graph;
    const bool forward = side == Side::source;
    const BatchPlace origins{fact, forward ? subject_place : target_place, in.of};
    const std::uint32_t variable = lowest_bit(plan.steps[step].found);
    const Output out{*this, step, in};
    Ref* const found = out.of(variable);
    std::uint32_t count = 0;
    const auto flush = [&] { return out.flush(out.admit(variable, std::exchange(count, 0))); };
    for (std::uint32_t row = 0; row < in.count; ++row) {
        const auto reach = [&](EdgeId id) {
            const Edge& edge = graph.edges[id];
            out.from[count] = row;
            found[count] = forward ? edge.target() : edge.source();
            return ++count == batch_rows && flush();
        };
        if (search_edges(graph, *fact.column, side, origins[row], reach) != none) return true;
    }
    return flush();
}

bool JoinSearch::row_by_row(std::size_t step, const Batch& in) {
    const JoinStep& planned = plan.steps[step];
    const Clause& clause = *planned.clause;
    const Output out{*this, step, in};
    Ref refs[max_variables];
    const auto load = [&](std::uint32_t row) {
        for (const std::uint32_t variable : SetBits{planned.known & clause.names})
            refs[variable] = in.of[variable][row];
        for (const std::uint32_t variable : SetBits{planned.found}) refs[variable] = unbound;
        return refs;
    };
    if (planned.found == 0)
        return out.keep([&](std::uint32_t row) { return facts.accepts(clause, load(row)); });

    std::uint32_t count = 0;
    for (std::uint32_t row = 0; row < in.count; ++row) {
        bool held = false;
        const auto give = [&] {
            held = true;
            out.from[count] = row;
            for (const std::uint32_t variable : SetBits{planned.found})
                out.of(variable)[count] = refs[variable];
            return ++count == batch_rows && out.flush(std::exchange(count, 0));
        };
        if (facts.for_each_way(clause, load(row), WayVisitor{&give})) return true;
        if (held || clause.kind != Clause::Kind::optional) continue;
        for (const std::uint32_t variable : SetBits{planned.found}) refs[variable] = none;
        if (give()) return true;
    }
    return out.flush(count);
}

bool JoinSearch::finish(const Batch& in) {
    const JoinSpec& spec = facts.spec;
    // A fixed variable that may be null was searched for like any other.
    std::uint32_t kept[batch_rows];
    std::uint32_t rows = in.count;
    for (std::uint32_t row = 0; row < rows; ++row) kept[row] = row;
    for (const std::uint32_t variable : SetBits{fixed_.which & spec.named & ~facts.settled}) {
        const Ref wanted = facts.ref_of(fixed_.to[variable]);
        const auto differs = [&](std::uint32_t row) { return in.of[variable][row] != wanted; };
        rows = static_cast<std::uint32_t>(std::remove_if(kept, kept + rows, differs) - kept);
    }
    count_ += rows;
    if (!keeps_) return count_ >= enough_;

    const std::size_t width = spec.variable_count();
    const std::size_t before = solutions.size();
    solutions.resize_for_overwrite(before + rows * width);
    Entity* const first = solutions.data() + before;
    const Variables searched = spec.named & ~facts.settled;
    for (std::uint32_t variable = 0; variable < width; ++variable) {
        if ((searched >> variable & 1U) == 0) {
            for (std::size_t i = 0; i < rows; ++i)
                first[i * width + variable] = fixed_.to[variable];
            continue;
        }
        const Ref* refs = in.of[variable];
        for (std::size_t i = 0; i < rows; ++i)
            first[i * width + variable] = facts.entity_of(refs[kept[i]]);
    }
    return count_ >= enough_;
}

bool JoinSearch::still_holds(const Entity* solution) {
    const Graph& graph = facts.graph;
    if (version_ != graph.version) {
        possible_ = facts.prepare(fixed_);
        version_ = graph.version;
    }
    if (!possible_) return false;
    Ref refs[max_variables];
    for (const std::uint32_t variable : SetBits{facts.spec.named}) {
        refs[variable] = facts.ref_of(solution[variable]);
        if (solution[variable] &&
            (refs[variable] == none || !facts.admits(variable, refs[variable])))
            return false;
    }
    return std::ranges::all_of(facts.spec.clauses,
                               [&](const Clause& clause) { return facts.accepts(clause, refs); });
}

}  // namespace weft::detail
