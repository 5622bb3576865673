// query := [term {"," term}]
// term  := "!" id | ["?"] ["mut"] id | id "||" id {"||" id}
// id    := name | "(" (name | "*") "," (name | "*") ")"
//
// The grammar does not nest, so nothing here recurses.

#include <weft/query_text.hpp>

#include <weft/world.hpp>

#include "world/term_scanner.hpp"

namespace weft {
namespace detail {
namespace {

class Parser : public TermScanner {
public:
    Parser(std::string_view text, QuerySpec& spec)
        : TermScanner(text, spec.storage()), spec_(spec) {}

    bool parse() {
        return terms([&] { return term(); });
    }

private:
    bool term() {
        const std::size_t start = at_;
        const Op op = accept("!") ? Op::exclude : accept("?") ? Op::optional : Op::require;
        const bool writes = accept_mut();
        Id first;
        if (!id(first)) return false;
        if (sees("||")) {
            return op == Op::require && !writes ? alternatives(first) : marked_alternative(start);
        }

        const Key key = resolve(spec_.storage(), key_of(first));
        const bool has_value = op != Op::exclude && !key.is_wildcard() &&
                               value_column(spec_.storage(), key) != nullptr;
        if (writes && !has_value) {
            return fail(start, end_, "this term gives no value to write. Leave out 'mut'.");
        }
        if (writes && spec_.flags.read_only) {
            return fail(start, end_, "this query can only read its world. Leave out 'mut'.");
        }
        const Access access = writes ? Access::write : has_value ? Access::read : Access::none;
        spec_.add(key_of(first), op, Test::holds, access);
        return true;
    }

    bool alternatives(Id first) {
        std::vector<Id> ids{first};
        while (accept("||")) {
            const std::size_t start = at_;
            if (accept("!") || accept("?") || accept_mut()) return marked_alternative(start);
            if (!id(ids.emplace_back())) return false;
        }
        spec_.add_any_of(ids);
        return true;
    }

    bool id(Id& out) {
        const std::size_t start = at_;
        Entity first;
        if (accept("(")) {
            Entity target;
            if (!half(first, Prefer::component)) return false;
            if (!accept(",")) return expected("',' between the relation and the target");
            if (!half(target, Prefer::entity)) return false;
            if (!accept(")")) return expected("')' after the target");
            out = pair(first, target);
        } else if (accept("*")) {
            return fail(start, end_, "'*' can only be half of a pair, as in (Likes, *).");
        } else {
            if (!constant(first, Prefer::component)) return false;
            out = first;
        }
        return count_term(start);
    }

    bool half(Entity& out, Prefer prefer) {
        out = any;
        return accept("*") || constant(out, prefer);
    }

    bool constant(Entity& out, Prefer prefer) {
        if (!sees("$")) return name(out, prefer);
        return fail(at_, at_ + 1, "a Query has no variables. Parse this text into a Join.");
    }

    QuerySpec& spec_;
};

}  // namespace
}  // namespace detail

Result parse_query(std::string_view text, Query<>& query, QueryMistake* mistake) {
    Query<> longer = query;
    detail::Parser parser{text, detail::Internals::spec(longer)};
    if (parser.parse()) {
        query = std::move(longer);
        return {};
    }
    return parser.failure(mistake);
}

}  // namespace weft
