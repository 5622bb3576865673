// Spells a join's terms and its plan for people.

#include <cmath>

#include "join/search.hpp"
#include "query/contents.hpp"

namespace weft::detail {
namespace {

std::string spell_variables(const JoinSpec& spec, Variables variables) {
    std::string text;
    for (const std::uint32_t variable : SetBits{variables})
        text += (text.empty() ? "$" : " and $") + std::string{spec.name(variable)};
    return text;
}

std::string spell_place(const JoinSpec& spec, const JoinTerm& term, PlaceOfTerm at) {
    const TermPlace place = term.places[at];
    if (place.kind == TermPlace::Kind::variable) return spell_variables(spec, 1U << place.variable);
    const Key& key = term.key;
    const TypeInfo* types[] = {nullptr, key.type, key.target_type};
    if (types[at] != nullptr) return std::string{types[at]->label()};
    const Entity entities[] = {term.subject, key.first, key.target};
    const std::string* name = name_at(spec.storage, spec.storage.entities.find(entities[at]));
    return name != nullptr ? *name : spell(spec.storage, key_of(entities[at]));
}

std::string spell_clause(const JoinSpec& spec, const Clause& clause) {
    if (clause.kind == Clause::Kind::every_entity) return "$this";
    std::string text = clause.kind == Clause::Kind::excluded   ? "!"
                       : clause.kind == Clause::Kind::optional ? "?"
                                                               : "";
    for (std::size_t i = 0; i < clause.count; ++i)
        text += (i != 0 ? " || " : "") + spell_term(spec, spec.terms[clause.first + i]);
    return text;
}

std::string spell_count(double count) {
    return std::to_string(static_cast<std::uint64_t>(std::ceil(std::min(count, 1e18))));
}

std::string spell_action(const JoinSpec& spec, const JoinStep& step) {
    const std::string found = spell_variables(spec, step.found);
    switch (step.method) {
        case JoinStep::Method::scan: return "scans for " + found;
        case JoinStep::Method::follow: return "follows links to " + found;
        case JoinStep::Method::follow_back: return "follows links back to " + found;
        case JoinStep::Method::search: return "searches for " + found;
        default: return "tests";
    }
}

}  // namespace

std::string spell_term(const JoinSpec& spec, const JoinTerm& term) {
    const std::string subject = spell_place(spec, term, subject_place);
    const std::string target = term.key.pair ? spell_place(spec, term, target_place) : "";
    if (term.differs) return subject + " != " + target;
    return spell_place(spec, term, id_place) + "(" + subject + (term.key.pair ? ", " : "") +
           target + ")";
}

std::string explain_join(const JoinHandle& join) {
    JoinSpec& spec = join.spec();
    JoinSearch& search = spec.take_search();
    const Finally give_back{[&] { spec.give_back(search); }};
    std::string text;
    for (const std::uint32_t variable : SetBits{join.fixed.which}) {
        text += spell_variables(spec, 1U << variable) + " is bound to " +
                to_string(join.fixed.to[variable]) + ".\n";
    }
    if (!search.start(join.fixed))
        return text +
               "There is no solution, as a variable is bound to an entity that it cannot stand "
               "for.\n";

    std::size_t line = 0;
    for (const JoinStep& step : search.plan.steps) {
        const Clause& clause = *step.clause;
        text += std::to_string(++line) + ". " + spell_clause(spec, clause) + ": " +
                spell_action(spec, step) + ";";
        if (clause.count != 0 && clause.kind != Clause::Kind::differs) {
            double size = 0;
            for (std::size_t i = 0; i < clause.count; ++i)
                size += search.plan.sizes[clause.first + i].count;
            text += " size " + spell_count(size) + ",";
        }
        text += " rows " + spell_count(step.rows) + "\n";
    }
    return line != 0 ? text
                     : text + "There is one solution, as no term requires or finds anything.\n";
}

}  // namespace weft::detail
