#include "join/spec.hpp"

#include <algorithm>
#include <mutex>

#include <weft/join.hpp>

#include "base/atomic.hpp"
#include "base/spelling.hpp"
#include "join/search.hpp"

namespace weft::detail {
namespace {

std::string_view without_sign(std::string_view name) {
    return name.substr(name.starts_with('$') ? 1 : 0);
}

}  // namespace

Variables JoinTerm::names() const {
    Variables found = 0;
    for (const TermPlace place : places) {
        if (place.kind == TermPlace::Kind::variable) found |= 1U << place.variable;
    }
    return found;
}

bool JoinTerm::has_wildcard() const {
    return std::ranges::any_of(
        places, [](TermPlace place) { return place.kind == TermPlace::Kind::wildcard; });
}

JoinSpec::JoinSpec(const Storage& world, bool only_reads)
    : storage(const_cast<Storage&>(world)),
      read_only(only_reads),
      terms(world.heap),
      values(world.heap),
      clauses(world.heap),
      names_(world.heap),
      name_ends_(world.heap),
      searches_(world.heap) {
    place_for({GivenOperand::Kind::variable, {}, "this"});
}

JoinSpec::~JoinSpec() = default;

void JoinSpec::copy_from(const JoinSpec& other) {
    terms.assign(other.terms);
    values.assign(other.values);
    names_.assign(other.names_);
    name_ends_.assign(other.name_ends_);
}

void JoinSpec::refuse(ErrorCode code, const std::string& problem) const {
    storage.fail(code, "A join " + problem);
}

TermPlace JoinSpec::place_for(const GivenOperand& operand) {
    if (operand.kind == GivenOperand::Kind::absent) return {};
    if (operand.kind == GivenOperand::Kind::entity) {
        if (!operand.entity) {
            refuse(ErrorCode::invalid_id,
                   "was given a null handle in a term. Give it an entity, a variable or `any`.");
        }
        return {operand.entity == any ? TermPlace::Kind::wildcard : TermPlace::Kind::constant};
    }
    std::uint32_t number = find_variable(operand.name);
    if (number == none) {
        const std::string_view text = without_sign(operand.name);
        if (text.empty())
            refuse(ErrorCode::invalid_argument, "was given a variable without a name. Name it.");
        number = variable_count();
        if (number == max_variables) {
            refuse(ErrorCode::invalid_argument, "may have " + std::to_string(max_variables) +
                                                    " variables, with $this. Leave some out.");
        }
        for (const char c : text) names_.push_back(c);
        name_ends_.push_back(names_.size());
    }
    return {TermPlace::Kind::variable, static_cast<std::uint8_t>(number)};
}

void JoinSpec::add(const GivenTerm& given) {
    using Kind = TermPlace::Kind;
    if (terms.size() == Join::max_terms) {
        refuse(ErrorCode::invalid_argument, "may have " + std::to_string(Join::max_terms) +
                                                " terms and alternatives. Leave some out.");
    }
    JoinTerm term{given.key, given.subject.entity, {}, given.op, given.access, given.differs};
    auto& [subject, id, target] = term.places;
    id = given.key.type != nullptr ? TermPlace{Kind::constant} : place_for(given.id);
    subject = place_for(given.subject);
    if (subject.kind == Kind::absent) subject = {Kind::variable, 0};
    target = place_for(given.target);
    if (given.key.pair && target.kind != Kind::absent) {
        refuse(ErrorCode::invalid_id,
               "was given a target for a Pair, which has one. Name the relation alone.");
    }

    Key& key = term.key;
    if (key.pair) target = {Kind::constant};
    if (key.type == nullptr) key.first = given.id.entity;
    if (!key.pair && target.kind != Kind::absent) key = key.to(given.target.entity);
    if (id.kind == Kind::constant) {
        key = as_pattern(read_only ? resolve(storage, key) : declare(storage, key));
        if (key.target == any) target = {Kind::wildcard};
        if (key.column != nullptr && key.column->role == Role::entity) key.column = nullptr;
    }
    check(term);
    if (term.access != Access::none) values.push_back(static_cast<std::uint8_t>(terms.size()));
    terms.push_back(term);
}

void JoinSpec::check(const JoinTerm& term) const {
    using Kind = TermPlace::Kind;
    const Kind id = term.places[id_place].kind;
    if (term.differs) {
        if (term.has_wildcard() || !term.key.pair) {
            refuse(ErrorCode::invalid_id,
                   "can only tell variables and entities apart. Give different() two of those.");
        }
    } else if (id == Kind::absent || (id == Kind::wildcard && !term.key.pair)) {
        refuse(ErrorCode::invalid_id,
               "has a term without a component. Name one, or give `any` a target.");
    }
    if (term.access != Access::none && (id != Kind::constant || term.has_wildcard())) {
        refuse(ErrorCode::invalid_id,
               "cannot give the value of a term that has `any` in it, or a variable for its id. "
               "Name the component or the relation, and use variables for the rest.");
    }
    if (term.access == Access::write && read_only) {
        refuse(ErrorCode::locked,
               "on a const World can only read. Use reads(), or make it from a mutable World.");
    }
}

void JoinSpec::analyse() {
    clauses.clear();
    named = terms.empty() ? 1U : 0U;
    required = sees_disabled = sees_prefabs = 0;
    flaw = {};
    bool in_group = false;
    for (const JoinTerm& term : terms) {
        const Variables names = term.names();
        named |= names;
        if (term.op != Op::exclude && !term.key.pair &&
            term.places[id_place].kind == TermPlace::Kind::constant) {
            if (term.key.column == storage.registry.disabled) sees_disabled |= names;
            if (term.key.column == storage.registry.prefab) sees_prefabs |= names;
        }
        const auto number = static_cast<std::uint8_t>(&term - terms.data());
        if (in_group) {
            // Alternatives give their variables only if each of them names them all.
            Clause& group = clauses.back();
            if (names != group.names) group.gives = 0;
            group.names |= names;
            ++group.count;
        } else if (term.op == Op::exclude) {
            clauses.push_back({term.differs ? Clause::Kind::differs : Clause::Kind::excluded,
                               number, 1, names, 0});
        } else if (term.op != Op::optional) {
            clauses.push_back({Clause::Kind::required, number, 1, names, names});
        }
        in_group = term.op == Op::alternative;
    }
    for (const Clause& clause : clauses) required |= clause.gives;
    if ((named & ~required & 1U) != 0) {
        clauses.push_back({Clause::Kind::every_entity, 0, 0, 1U, 1U});
        required |= 1U;
    }
    const Variables missing = named & ~add_optional_clauses();
    if (missing != 0) flaw = {JoinFlaw::Kind::never_given, lowest_bit(missing)};
}

// Works outward from the required variables in rounds, so that the order of the terms cannot decide
// which of them gives a variable. Returns all the variables that are given.
Variables JoinSpec::add_optional_clauses() {
    for (Variables known = required;;) {
        const auto is_open = [&](const JoinTerm& term) {
            return term.op == Op::optional && (term.names() & ~known) != 0;
        };
        const auto is_tied = [&](const JoinTerm& term) {
            return is_open(term) && ((term.names() & known) != 0 ||
                                     term.places[subject_place].kind == TermPlace::Kind::constant);
        };
        const bool some_tied = std::ranges::any_of(terms, is_tied);
        Variables given = 0;
        for (const JoinTerm& term : terms) {
            if (!(some_tied ? is_tied(term) : is_open(term))) continue;
            const Variables gives = term.names() & ~known;
            if ((gives & given) != 0)
                flaw = {JoinFlaw::Kind::given_twice, lowest_bit(gives & given)};
            given |= gives;
            clauses.push_back({Clause::Kind::optional,
                               static_cast<std::uint8_t>(&term - terms.data()), 1, term.names(),
                               gives});
        }
        if (given == 0) return known;
        known |= given;
    }
}

std::string_view JoinSpec::name(std::uint32_t variable) const {
    const std::size_t begin = variable != 0 ? name_ends_[variable - 1] : 0;
    return {names_.data() + begin, name_ends_[variable] - begin};
}

std::uint32_t JoinSpec::find_variable(std::string_view text) const {
    text = without_sign(text);
    for (std::uint32_t number = 0; number < variable_count(); ++number) {
        if (name(number) == text) return number;
    }
    return none;
}

std::uint32_t JoinSpec::variable(std::string_view text) const {
    const std::uint32_t found = find_variable(text);
    if (found != none) return found;
    NearestName nearest{without_sign(text)};
    for (std::uint32_t number = 0; number < variable_count(); ++number)
        nearest.consider(name(number));
    storage.fail(ErrorCode::invalid_argument,
                 "The join has no variable named " + quote(text) + "." + nearest.advice());
}

std::string JoinSpec::describe_flaw() const {
    const std::string variable = quote("$" + std::string{name(flaw.variable)});
    if (flaw.kind == JoinFlaw::Kind::given_twice) {
        return variable +
               " could come from either of two optional terms. Require one of them, or give each "
               "a variable of its own.";
    }
    return variable +
           " is named only by terms that test it: negated ones, '!=', or alternatives that differ "
           "in their variables. Name it in a required term too, or write '*' for any entity.";
}

void JoinSpec::require_sound() const {
    if (flaw.kind != JoinFlaw::Kind::sound)
        refuse(ErrorCode::invalid_argument, "cannot run, as " + describe_flaw());
}

void JoinSpec::retain() noexcept { atomic_add(owners_, 1U); }

void JoinSpec::release() noexcept {
    if (atomic_subtract(owners_, 1U) == 1) storage.heap.destroy(this);
}

JoinSearch& JoinSpec::take_search() {
    require_sound();
    const std::lock_guard guard{searches_lock_};
    return searches_.take(*this);
}

void JoinSpec::give_back(JoinSearch& search) noexcept {
    const std::lock_guard guard{searches_lock_};
    searches_.give_back(search);
}

}  // namespace weft::detail
