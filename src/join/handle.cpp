// What a Join does with its terms, short of running them.

#include <weft/join.hpp>

#include "join/spec.hpp"

namespace weft {
namespace detail {
namespace {

WeakWorld own_spec(JoinSpec& spec) noexcept {
    return WeakWorld{&spec.storage, &spec, [](Storage& /*world*/, void* object) noexcept {
                         static_cast<JoinSpec*>(object)->release();
                     }};
}

bool gives_type(const Storage& storage, const Key& key, const TypeInfo& type) {
    // A const World may meet the term's types only after this, even during the run.
    const bool relation_has_data = key.type != nullptr && key.type->size != 0;
    const Column* column = relation_has_data ? key.column : value_column(storage, key);
    if (column != nullptr) return column == storage.registry.find(type);
    const TypeInfo* unmet = relation_has_data ? key.type : key.target_type;
    return unmet != nullptr && unmet->label() == type.label();
}

// Why the parameter does not fit the term; empty if it does.
std::string misfit(const Storage& storage, const JoinTerm& term, const ValueParameter& parameter) {
    if (!gives_type(storage, resolve(storage, term.key), *parameter.type))
        return "is of another type. Take the values in the order of their terms.";
    if (parameter.writes && term.access != Access::write)
        return "may only be read. Make the parameter const, or use writes() or 'mut'.";
    if (!parameter.nullable && term.op == Op::optional) return "is optional. Take a pointer.";

    return {};
}

}  // namespace

JoinHandle::JoinHandle(const Storage& storage, bool read_only)
    : spec_(own_spec(*storage.heap.make<JoinSpec>(storage, read_only))) {
    spec().analyse();
}

JoinHandle::JoinHandle(const JoinHandle& other) noexcept : fixed(other.fixed) {
    if (auto* shared = static_cast<JoinSpec*>(other.spec_.object())) {
        shared->retain();
        spec_ = own_spec(*shared);
    }
}

JoinSpec& JoinHandle::spec() const {
    if (spec_.object() == nullptr) {
        fail(vacant_storage().heap.errors, ErrorCode::invalid_argument,
             "A Join was used after it was moved from, or after its world was destroyed. Make "
             "another.");
    }
    return *static_cast<JoinSpec*>(spec_.object());
}

JoinSpec& JoinHandle::unshare() {
    const JoinSpec& old = spec();
    JoinSpec& made = *old.storage.heap.make<JoinSpec>(old.storage, old.read_only);
    WeakWorld owner = own_spec(made);
    made.copy_from(old);
    spec_ = std::move(owner);
    return made;
}

void JoinHandle::add(std::span<const GivenTerm> terms) {
    JoinSpec& longer = unshare();
    for (const GivenTerm& term : terms) longer.add(term);
    longer.analyse();
}

std::uint32_t JoinHandle::variable(std::string_view name) const { return spec().variable(name); }

void JoinHandle::require_fit(std::span<const ValueParameter> parameters) const {
    const JoinSpec& join = spec();
    if (parameters.size() != join.values.size()) {
        join.storage.fail(ErrorCode::invalid_argument,
                          "A callback takes " + std::to_string(parameters.size()) +
                              " values, but its join gives " + std::to_string(join.values.size()) +
                              ". Take all of them in order, or none.");
    }
    for (std::size_t n = 0; n < parameters.size(); ++n) {
        const JoinTerm& term = join.terms[join.values[n]];
        const std::string problem = misfit(join.storage, term, parameters[n]);
        if (problem.empty()) continue;
        join.storage.fail(ErrorCode::invalid_argument,
                          "A callback takes " + std::string{parameters[n].type->label()} +
                              ", but its join's value " + std::to_string(n) + ", " +
                              spell_term(join, term) + ", " + problem);
    }
}

Vector<Parameter> join_parameters(const Storage& storage, const JoinHandle& join,
                                  std::span<const Parameter> own) {
    const JoinSpec& spec = join.spec();
    if (&spec.storage != &storage) {
        storage.fail(ErrorCode::invalid_argument,
                     "A system was given a join of another world. Make it from the schedule's.");
    }
    spec.require_sound();
    Vector<Parameter> all{storage.heap};
    all.assign(own.data(), own.size());
    for (const std::uint8_t number : spec.values) {
        const JoinTerm& term = spec.terms[number];
        all.push_back({Need::lookup, term.access == Access::write, false, &term.key});
    }
    return all;
}

}  // namespace detail

std::vector<std::string> Join::variables() const {
    const detail::JoinSpec& spec = handle_.spec();
    std::vector<std::string> names;
    for (std::uint32_t number = 0; number < spec.variable_count(); ++number)
        names.emplace_back(spec.name(number));
    return names;
}

}  // namespace weft
