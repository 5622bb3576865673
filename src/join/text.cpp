// join  := [term {"," term}]
// term  := variable "!=" (variable | name) | "!" fact | ["?"] ["mut"] fact | fact "||" fact {"||"
// fact} fact  := "(" place "," place ")" | place ["(" place ["," place] ")"] place := variable |
// name | "*"
//
// The grammar does not nest, so nothing here recurses.

#include <weft/join.hpp>

#include <algorithm>

#include "join/spec.hpp"
#include "world/term_scanner.hpp"

namespace weft {
namespace detail {
namespace {

static_assert(TermScanner::max_terms == Join::max_terms);

// It refuses, with a column, all that JoinSpec::add() would take for an error.
class JoinParser : public TermScanner {
public:
    JoinParser(std::string_view text, JoinSpec& spec)
        : TermScanner(text, spec.storage), spec_(spec) {
        term_count_ = spec.terms.size();
    }

    bool parse() {
        if (!terms([&] { return term(); })) return false;
        spec_.analyse();
        if (spec_.flaw.kind == JoinFlaw::Kind::sound) return true;
        // A variable that the text does not name may yet be given by a later term.
        const Mention* mention = find_mention(spec_.name(spec_.flaw.variable));
        return mention == nullptr || fail(mention->start, mention->start + mention->name.size() + 1,
                                          spec_.describe_flaw());
    }

private:
    using Kind = GivenOperand::Kind;
    struct Mention {
        std::string_view name;
        std::size_t start;
    };

    bool term() {
        const std::size_t start = at_;
        GivenTerm given;
        given.op = accept("!") ? Op::exclude : accept("?") ? Op::optional : Op::require;
        const bool writes = accept_mut();
        const bool marked = given.op != Op::require || writes;
        if (!fact(given)) return false;
        if (sees("!=")) return difference(given, start, marked);
        if (sees("||")) return marked ? marked_alternative(start) : alternatives(given);

        const bool gives_value = has_value(given);
        if (writes && !gives_value)
            return fail(start, end_, "this term gives no value to write. Leave out 'mut'.");
        if (writes && spec_.read_only)
            return fail(start, end_, "this join can only read its world. Leave out 'mut'.");
        given.access = writes ? Access::write : gives_value ? Access::read : Access::none;
        spec_.add(given);
        return true;
    }

    [[nodiscard]] bool has_value(const GivenTerm& given) const {
        if (given.op == Op::exclude || given.id.kind != Kind::entity || given.subject.entity == any)
            return false;
        Key key = key_of(given.id.entity);
        if (given.target.kind != Kind::absent) key = key.to(given.target.entity);
        key = as_pattern(resolve(spec_.storage, key));
        return !key.is_wildcard() && value_column(spec_.storage, key) != nullptr;
    }

    bool difference(const GivenTerm& left, std::size_t start, bool marked) {
        const bool lone = left.id.kind == Kind::variable && left.subject.kind == Kind::absent &&
                          left.target.kind == Kind::absent;
        accept("!=");
        if (marked || !lone)
            return fail(start, end_, "'!=' needs a variable alone before it, as in $a != $b.");
        GivenTerm given{{}, {}, left.id, {}, Op::exclude, Access::none, true};
        if (sees("*")) return expected("a variable or a name");
        if (!place(given.target, Prefer::entity)) return false;
        if (sees("||"))
            return fail(start, end_, "'!=' cannot be used with '||'. Give this a term of its own.");
        spec_.add(given);
        return true;
    }

    bool alternatives(GivenTerm given) {
        while (accept("||")) {
            given.op = Op::alternative;
            spec_.add(std::exchange(given, {}));
            const std::size_t start = at_;
            if (accept("!") || accept("?") || accept_mut()) return marked_alternative(start);
            if (!fact(given)) return false;
        }
        given.op = Op::last_alternative;
        spec_.add(given);
        return true;
    }

    bool fact(GivenTerm& out) {
        const std::size_t start = at_;
        if (accept("(")) {
            if (!place(out.id, Prefer::component)) return false;
            if (!accept(",")) return expected("',' between the relation and the target");
            if (!target(out)) return false;
        } else {
            if (!place(out.id, Prefer::component)) return false;
            if (accept("(") && !arguments(out)) return false;
        }
        if (out.id.entity == any && out.target.kind == Kind::absent)
            return fail(
                start, end_,
                "'*' can only stand for a relation, as in (*, $x), and not for a component.");
        return count_term(start);
    }

    bool arguments(GivenTerm& out) {
        if (!place(out.subject, Prefer::entity)) return false;
        if (accept(",")) return target(out);
        return accept(")") || expected("',' or ')' after the subject");
    }

    bool target(GivenTerm& out) {
        return place(out.target, Prefer::entity) &&
               (accept(")") || expected("')' after the target"));
    }

    bool place(GivenOperand& out, Prefer prefer) {
        if (sees("$")) return variable(out);
        out = {Kind::entity, any};
        return accept("*") || name(out.entity, prefer);
    }

    bool variable(GivenOperand& out) {
        const std::size_t start = at_;
        out = {Kind::variable, {}, word_at(start + 1)};
        advance(out.name.size() + 1);
        if (out.name.empty())
            return fail(start, end_, "a variable needs a name straight after its '$'.");
        if (find_mention(out.name) != nullptr) return true;
        mentions_.push_back({out.name, start});
        if (spec_.find_variable(out.name) != none || ++variable_count_ <= max_variables)
            return true;
        return fail(start, end_,
                    "a join may have " + std::to_string(max_variables) +
                        " variables, with $this. Leave some out.");
    }

    [[nodiscard]] const Mention* find_mention(std::string_view variable) const {
        const auto found = std::ranges::find(mentions_, variable, &Mention::name);
        return found != mentions_.end() ? &*found : nullptr;
    }

    JoinSpec& spec_;
    std::size_t variable_count_ = spec_.variable_count();
    /// Where the text first names each variable.
    std::vector<Mention> mentions_;
};

}  // namespace
}  // namespace detail

Result parse_query(std::string_view text, Join& join, QueryMistake* mistake) {
    detail::JoinHandle longer = join.handle_;
    detail::JoinParser parser{text, longer.unshare()};
    if (!parser.parse()) return parser.failure(mistake);
    join.handle_ = std::move(longer);
    return {};
}

}  // namespace weft
