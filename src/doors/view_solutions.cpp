#include "doors/view_solutions.hpp"

#include "join/search.hpp"

namespace weft::detail {

struct JoinAccess {
    static const JoinHandle& handle(const Join& join) { return join.handle_; }
};

namespace {

std::pair<Entity, Id> holder_and_id(const JoinTerm& term, const Entity* row) {
    const auto at = [&](PlaceOfTerm place, Entity constant) {
        const TermPlace given = term.places[place];
        return given.kind == TermPlace::Kind::variable ? row[given.variable] : constant;
    };
    const Entity holder = at(subject_place, term.subject);
    if (!term.key.pair) return {holder, term.key.first};
    const Entity target = at(target_place, term.key.target);
    return {target ? holder : Entity{}, pair(term.key.first, target)};
}

}  // namespace

SolutionList list_solutions(const Join& join, std::size_t skipped, std::size_t most,
                            std::uint64_t effort) {
    const JoinHandle& handle = JoinAccess::handle(join);
    const JoinSpec& spec = handle.spec();
    spec.require_sound();
    SolutionList list;
    list.names_this = (spec.named & 1U) != 0;
    for (const std::uint8_t term : spec.values)
        list.value_terms.push_back(spell_term(spec, spec.terms[term]));

    JoinSearch search{spec};
    search.effort = effort;
    list.total = search.count(handle.fixed, ~std::size_t{0});
    list.gave_up = search.effort == 0;
    if (skipped >= list.total) return list;

    search.effort = effort;
    search.collect(handle.fixed, skipped + most);
    const std::size_t width = spec.variable_count();
    for (std::size_t i = skipped; i < std::min(skipped + most, search.solutions.size() / width);
         ++i) {
        const Entity* row = search.solutions.data() + i * width;
        Solution& solution = list.solutions.emplace_back();
        solution.entities.assign(row, row + width);
        for (const std::uint8_t term : spec.values)
            solution.values.push_back(holder_and_id(spec.terms[term], row));
    }
    return list;
}

}  // namespace weft::detail
