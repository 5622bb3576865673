// Any parameter that a system does not know is taken for a component. Where no entity has ever held
// it, and it looks like a time, a resource or an event, the system would do nothing without a word.
// That is judged after a step, which gives the systems that set a world up their turn.

#include <algorithm>

#include "schedule/scheduler.hpp"

namespace weft::detail {
namespace {

bool has_been_held(const Column& column) {
    return !column.pages.empty() || column.few.capacity() != 0;
}

// A system that also takes a type as a resource or an event knows the difference.
bool takes_otherwise(const SystemRecord& system, const Column& column) {
    return std::ranges::any_of(system.footprint.uses, [&](const Use& use) {
        return use.id == column.id && use.kind != Use::Kind::component;
    });
}

std::string remedy(const State& state, const Column& column, const Body& body,
                   const Parameter& parameter) {
    const auto named = [&](const char* before, const char* after) {
        return before + std::string{column.type->label()} + after;
    };
    if (column.resource != nullptr) return named("For the resource, take weft::Res<", ">");
    if (state.dispatch.queues.find(column.id.bits()) != nullptr)
        return named("For the events, take weft::Inbox<", ">");
    if (column.declared) return {};
    if (parameter.is_span && body.purpose == each_purpose) return "For spans, add it with spans()";
    if (parameter.is_number) return "For the step's seconds, take weft::Time and read its delta";
    return {};
}

}  // namespace

std::string why_it_matches_nothing(const State& state, SystemRecord& system) {
    system.unproven = false;
    const Body& body = system.callback.body();
    std::size_t next = 0;
    for (const Parameter& parameter : body.parameters) {
        if (parameter.need != Need::term) continue;
        const Term& term = system.query->terms()[next++];
        const Column* column = term.key.column;
        if (term.op != Op::require || term.key.pair || has_been_held(*column)) continue;
        system.unproven = true;
        const std::string advice = remedy(state, *column, body, parameter);
        if (advice.empty() || takes_otherwise(system, *column)) continue;
        return "The system " + system.name.quoted() + " takes " + spell(state, term.key) +
               " as a component, but no entity has ever held one, so it is never called. " +
               advice +
               ". If a component is meant, name the system's terms, as in each<A, const B>(...).";
    }
    return {};
}

}  // namespace weft::detail
