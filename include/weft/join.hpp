#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <weft/detail/join/calls.hpp>
#include <weft/query_text.hpp>
#include <weft/world.hpp>

namespace weft {

namespace detail {
struct JoinAccess;
template <class Callback> class JoinSystem;
}  // namespace detail

/// One place of a join's term: a variable, by its name with or without the `$`; an entity; or
/// `any`.
class Operand {
    using Kind = detail::GivenOperand::Kind;

public:
    /// Left out. As a subject that means `$this`; as a target, that the term is no pair.
    Operand() = default;
    /// An entity, or `any`.
    Operand(Entity entity) : given_{Kind::entity, entity} {}
    /// A variable. The name must last until the join has been given it.
    template <class Text>
        requires std::is_convertible_v<const Text&, std::string_view>
    Operand(const Text& name) : given_{Kind::variable, {}, name} {}

private:
    friend class Join;
    detail::GivenOperand given_;
};

/// One solution of a Join: an entity for each variable. Valid during its visit.
class Match {
public:
    /// For Join.
    explicit Match(const detail::JoinPass& pass) : pass_(pass) {}

    /// What `$this` stands for; null if no term names it.
    [[nodiscard]] Entity entity() const { return pass_.row[0]; }
    /// What a variable stands for; null if an optional term found none. An error if the join has no
    /// variable of that name.
    [[nodiscard]] Entity operator[](std::string_view variable) const {
        return pass_.variable(variable);
    }
    /// The same, by the number from Join::variable(), which spares a search among the names.
    [[nodiscard]] Entity operator[](std::size_t variable) const {
        if (WEFT_UNLIKELY(variable >= pass_.width)) pass_.fail_no_variable(variable);
        return pass_.row[variable];
    }
    /// All the variables' entities, by those numbers.
    [[nodiscard]] std::span<const Entity> entities() const { return {pass_.row, pass_.width}; }

    /// The address of a value, numbered from 0 in the order that the terms were added. Null for a
    /// tag, and where it is absent. An error under the `fields` layout.
    [[nodiscard]] const void* value(std::size_t n) const {
        return pass_.value(n, detail::Access::read);
    }
    /// The same, for a term that may write. It counts as a change.
    [[nodiscard]] void* value_mut(std::size_t n) const {
        return pass_.value(n, detail::Access::write);
    }
    /// Assigns a value, in any layout, to the object at `out`. An error if it is absent.
    void read(std::size_t n, void* out) const { pass_.read(n, out); }

private:
    const detail::JoinPass& pass_;
};

/// A query with variables. It gives each solution once: each way of choosing entities for the
/// variables so that all the terms hold.
///
/// Each builder returns a new join with one more term, and parse_query() adds terms from text.
/// Their order has no bearing on the solutions. A join is planned afresh for each run, and is safe
/// to destroy after its world. No variable stands for an entity with Disabled or Prefab unless a
/// term names that tag for it. Any number of threads may run one join at once while they only read.
class Join {
    using Op = detail::Op;
    using Access = detail::Access;

public:
    /// The most variables that a join may have, with `$this`.
    static constexpr std::size_t max_variables = detail::max_variables;
    /// The most terms and alternatives that a join may have.
    static constexpr std::size_t max_terms = 64;

    /// A join without terms, whose solutions are the entities that are not hidden.
    explicit Join(World& world) : handle_(detail::Internals::storage(world), false) {}
    /// The same, for reading only. It registers no type: one that the world has not met is absent.
    explicit Join(const World& world) : handle_(detail::Internals::storage(world), true) {}

    /// \name Terms
    /// `with<T>()` is the text `T`, `with<T>("x")` is `T($x)`, and `with<R>("x", "y")` is
    /// `R($x, $y)`. Where the id is an argument, it may be a variable too.
    /// @{

    /// Requires that the subject has the component, or the pair.
    template <class T> [[nodiscard]] Join with(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::require, Access::none);
    }
    /// As with<T>(), for an id.
    [[nodiscard]] Join with(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::require, Access::none);
    }
    /// Requires that it has not. Other terms must give the variables.
    template <class T> [[nodiscard]] Join without(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::exclude, Access::none);
    }
    /// As without<T>(), for an id.
    [[nodiscard]] Join without(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::exclude, Access::none);
    }
    /// Requires nothing. The variables that only this term gives are null where it does not hold.
    template <class T>
    [[nodiscard]] Join optional(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::optional, Access::none);
    }
    /// As optional<T>(), for an id.
    [[nodiscard]] Join optional(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::optional, Access::none);
    }
    /// Requires at least one of these, with the same subject and target.
    template <class T, class Second, class... Others>
    [[nodiscard]] Join any_of(Operand subject = {}, Operand target = {}) const {
        detail::GivenTerm terms[] = {
            {detail::key_for<T>, {}, subject.given_, target.given_},
            {detail::key_for<Second>, {}, subject.given_, target.given_},
            {detail::key_for<Others>, {}, subject.given_, target.given_}...};
        for (detail::GivenTerm& term : terms) term.op = Op::alternative;
        terms[sizeof...(Others) + 1].op = Op::last_alternative;
        return plus(terms);
    }
    /// Requires that the two are not one entity.
    [[nodiscard]] Join different(Operand a, Operand b) const {
        return plus({{}, {}, a.given_, b.given_, Op::exclude, Access::none, true});
    }

    /// As with(), and gives the value for reading. No place may be `any`, nor the id a variable. A
    /// chain has no value, so only the direct pairs of a transitive relation count.
    template <class T> [[nodiscard]] Join reads(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::require, Access::read);
    }
    /// As reads<T>(), for an id.
    [[nodiscard]] Join reads(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::require, Access::read);
    }
    /// As reads(), for writing.
    template <class T> [[nodiscard]] Join writes(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::require, Access::write);
    }
    /// As writes<T>(), for an id.
    [[nodiscard]] Join writes(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::require, Access::write);
    }
    /// As optional(), and gives the value for reading, or null.
    template <class T>
    [[nodiscard]] Join reads_optional(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::optional, Access::read);
    }
    /// As reads_optional<T>(), for an id.
    [[nodiscard]] Join reads_optional(Operand id, Operand subject = {}, Operand target = {}) const {
        return plus(id, subject, target, Op::optional, Access::read);
    }
    /// As reads_optional(), for writing.
    template <class T>
    [[nodiscard]] Join writes_optional(Operand subject = {}, Operand target = {}) const {
        return plus<T>(subject, target, Op::optional, Access::write);
    }
    /// As writes_optional<T>(), for an id.
    [[nodiscard]] Join writes_optional(Operand id, Operand subject = {},
                                       Operand target = {}) const {
        return plus(id, subject, target, Op::optional, Access::write);
    }

    /// @}

    /// A copy with only those solutions in which the variable is this entity. It allocates nothing.
    /// An error if there is no such variable.
    [[nodiscard]] Join bind(std::string_view name, Entity entity) const {
        Join next{*this};
        const std::uint32_t number = handle_.variable(name);
        next.handle_.fixed.which |= 1U << number;
        next.handle_.fixed.to[number] = entity;
        return next;
    }
    /// A variable's number, for Match. `$this` is 0, and the others follow as first named. An error
    /// if there is none of that name.
    [[nodiscard]] std::size_t variable(std::string_view name) const {
        return handle_.variable(name);
    }
    /// The variables' names, without the `$`, by those numbers.
    [[nodiscard]] std::vector<std::string> variables() const;

    /// Calls the callback for each solution.
    ///
    /// It may take a `const Match&` and the `Entity` that `$this` stands for. Any other parameters
    /// are all of the join's values in order, each as `const T&`, `T&` or `T`, or as a pointer if
    /// it can be absent. An error, before any call, if they do not fit.
    ///
    /// The solutions are found first, and take 8 bytes for each variable. The callback may change
    /// the world in any way, with effect at once. A solution is then visited only if it still holds
    /// at its turn, and new ones wait for the next run.
    template <class Callback> void each(Callback&& callback) const {
        if constexpr (std::is_invocable_v<Callback&, const Match&>) {
            for (detail::JoinPass pass{handle_}; pass.next();) {
                const Match match{pass};
                callback(match);
            }
        } else {
            using Caller = detail::JoinCallerFor<std::decay_t<Callback>>;
            static_assert(!Caller::takes_services,
                          "weft: a join's callback takes a const Match&, an Entity and values. For "
                          "a system's parameters, give the join to Schedule::each().");
            Caller::require_fit(handle_);
            for (detail::JoinPass pass{handle_}; pass.next();)
                Caller::call(callback, Match{pass}, pass, nullptr);
        }
    }

    /// A place in a range-for over a join.
    class Iterator {
    public:
        /// The solution.
        Match operator*() const { return Match{pass_}; }
        /// Moves to the next that still holds.
        void operator++() { more_ = pass_.next(); }
        /// Whether there is a solution here.
        bool operator!=(detail::End /*end*/) const { return more_; }

    private:
        friend class Join;
        explicit Iterator(const detail::JoinHandle& join) : pass_(join), more_(pass_.next()) {}
        detail::JoinPass pass_;
        bool more_;
    };
    /// Starts a range-for over each Match, under the rules of each().
    [[nodiscard]] Iterator begin() const { return Iterator{handle_}; }
    /// The end of a range-for.
    [[nodiscard]] static detail::End end() { return {}; }

    /// Counts the solutions, without keeping them.
    [[nodiscard]] std::size_t count() const { return count_solutions(handle_, ~std::size_t{0}); }
    /// Whether there is no solution. It stops soon after the first.
    [[nodiscard]] bool empty() const { return count_solutions(handle_, 1) == 0; }
    /// The order in which a run would now take the terms, a line each, with the sizes that led to
    /// it.
    [[nodiscard]] std::string explain() const { return explain_join(handle_); }

private:
    friend struct detail::JoinAccess;
    template <class> friend class detail::JoinSystem;
    friend Result parse_query(std::string_view text, Join& join, QueryMistake* mistake);

    template <class T>
    Join plus(const Operand& subject, const Operand& target, Op op, Access access) const {
        static_assert(
            !std::is_pointer_v<T> && !std::is_reference_v<T>,
            "weft: name a join's component plainly. For a pointer, use reads_optional().");
        return plus({detail::key_for<T>, {}, subject.given_, target.given_, op, access});
    }
    [[nodiscard]] Join plus(const Operand& id, const Operand& subject, const Operand& target, Op op,
                            Access access) const {
        return plus({{}, id.given_, subject.given_, target.given_, op, access});
    }
    [[nodiscard]] Join plus(const detail::GivenTerm& term) const {
        return plus(std::span{&term, 1});
    }
    [[nodiscard]] Join plus(std::span<const detail::GivenTerm> terms) const {
        Join next{*this};
        next.handle_.add(terms);
        return next;
    }

    detail::JoinHandle handle_;
};

/// Adds the terms of a text, such as `Ship, (DockedAt, $port), !Blockaded($port)`, to a join.
///
/// It reads all that a query's text may have, and also `T($x)`, `R($x, $y)` and `$x != $y`, with a
/// variable in any place. A variable that no term can give is a mistake, which leaves the join as
/// it was, fills in `mistake` if given, and gives a failure whose message begins with the column.
Result parse_query(std::string_view text, Join& join, QueryMistake* mistake = nullptr);

namespace detail {

/// The function of a system that is called for each solution.
template <class Callback> class JoinSystem {
    using Caller = JoinCallerFor<Callback>;

public:
    JoinSystem(World& world, const Join& join, Callback callback)
        : join_(join.handle_),
          parameters_(join_parameters(Internals::storage(world), join_, Caller::parameters)),
          callback_(std::move(callback)) {
        Caller::require_fit(join_);
    }

    Body body() {
        return {call,
                [](void* to, void* from) {
                    ::new (to) JoinSystem(std::move(*static_cast<JoinSystem*>(from)));
                },
                destroyer<JoinSystem>(),
                sizeof(JoinSystem),
                alignof(JoinSystem),
                this,
                {parameters_.data(), parameters_.size()},
                Signature<Callback>::stateful,
                each_purpose};
    }

private:
    static std::size_t call(void* object, const Job& job) {
        auto& self = *static_cast<JoinSystem*>(object);

        typename Caller::Services services{job};
        std::size_t visits = 0;
        for (JoinPass pass{self.join_}; pass.next(); ++visits)
            Caller::call(self.callback_, Match{pass}, pass, &services);
        return visits;
    }

    JoinHandle join_;
    /// Moving the system leaves these where they are.
    Vector<Parameter> parameters_;
    Callback callback_;
};

}  // namespace detail
}  // namespace weft
