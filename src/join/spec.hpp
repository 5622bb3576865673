#pragma once

// A join's terms, and what follows from them alone: which terms give which variables.

#include <weft/detail/join/pass.hpp>

#include "base/recycler.hpp"

namespace weft::detail {

/// The places of a term.
enum PlaceOfTerm : std::uint8_t { subject_place, id_place, target_place };

struct TermPlace {
    enum class Kind : std::uint8_t { absent, constant, wildcard, variable };
    Kind kind = Kind::absent;
    std::uint8_t variable = 0;
};

struct JoinTerm {
    /// The id and the target, as far as they are constants. Its column, if set, is a lasting one.
    Key key;
    /// If that is a constant.
    Entity subject;
    TermPlace places[3];
    Op op = Op::require;
    Access access = Access::none;
    bool differs = false;

    [[nodiscard]] Variables names() const;
    [[nodiscard]] bool has_wildcard() const;
};

/// What a plan takes in one step: a term, or a group of alternatives.
struct Clause {
    enum class Kind : std::uint8_t {
        required,
        excluded,
        optional,
        differs,
        /// It has no term, and gives `$this` where nothing else does.
        every_entity,
    };
    Kind kind;
    std::uint8_t first;
    std::uint8_t count;
    Variables names;
    /// Those that it can find entities for. The others must be known first.
    Variables gives;
};

/// Why a join cannot be run.
struct JoinFlaw {
    enum class Kind : std::uint8_t { sound, never_given, given_twice };
    Kind kind = Kind::sound;
    std::uint32_t variable = 0;
};

struct JoinSpec : Pinned {
    JoinSpec(const Storage& world, bool only_reads);
    ~JoinSpec();

    void copy_from(const JoinSpec& other);
    /// An error if the term makes no sense, or exceeds a limit. Call analyse() after the last.
    void add(const GivenTerm& given);
    void analyse();

    [[nodiscard]] std::uint32_t variable_count() const {
        return static_cast<std::uint32_t>(name_ends_.size());
    }
    [[nodiscard]] std::string_view name(std::uint32_t variable) const;
    /// With or without the `$`; `none` if there is none.
    [[nodiscard]] std::uint32_t find_variable(std::string_view text) const;
    /// The same, where that is an error.
    [[nodiscard]] std::uint32_t variable(std::string_view text) const;
    /// A sentence or two, starting with the variable.
    [[nodiscard]] std::string describe_flaw() const;
    void require_sound() const;

    void retain() noexcept;
    /// The last one destroys it.
    void release() noexcept;
    JoinSearch& take_search();
    void give_back(JoinSearch& search) noexcept;

    Storage& storage;
    const bool read_only;
    Vector<JoinTerm> terms;
    /// The terms that give values.
    Vector<std::uint8_t> values;
    /// Each optional clause comes after those that it needs. One that gives nothing is left out.
    Vector<Clause> clauses;
    /// The variables that some term names; and those that are never null.
    Variables named = 0;
    Variables required = 0;
    Variables sees_disabled = 0;
    Variables sees_prefabs = 0;
    JoinFlaw flaw;

private:
    TermPlace place_for(const GivenOperand& operand);
    void check(const JoinTerm& term) const;
    Variables add_optional_clauses();
    [[noreturn]] void refuse(ErrorCode code, const std::string& problem) const;

    Vector<char> names_;
    Vector<std::size_t> name_ends_;
    std::uint32_t owners_ = 1;
    SpinLock searches_lock_;
    Recycler<JoinSearch> searches_;
};

/// A term as a text would have it, with its subject and without `!`, `?` or `mut`.
std::string spell_term(const JoinSpec& spec, const JoinTerm& term);

}  // namespace weft::detail
