#pragma once

// The words, names and mistakes that the texts of queries and of joins share.

#include <string>
#include <string_view>

#include <weft/query_text.hpp>

#include "query/names.hpp"

namespace weft::detail {

/// The base of a parser. A function that returns false has recorded the mistake. Between calls,
/// `at_` is past any spaces.
class TermScanner {
public:
    static constexpr std::size_t max_terms = 64;

    TermScanner(std::string_view text, const Storage& storage) : text_(text), storage_(storage) {}

    /// The recorded mistake, which also goes to `mistake` unless that is null.
    Result failure(QueryMistake* mistake) const;

protected:
    /// Reads the whole text, with a call of `term()` for each term.
    template <class ReadTerm> bool terms(ReadTerm term) {
        if (!begin()) return false;
        if (at_ == text_.size()) return true;
        do {
            if (!term()) return false;
        } while (accept(","));
        return at_ == text_.size() || expected("',' or '||' between terms");
    }
    /// Counts the term or alternative that began at `start` toward the limit.
    bool count_term(std::size_t start);
    /// Reads a name or a handle, and finds what it stands for.
    bool name(Entity& out, Prefer prefer);
    bool accept_mut();
    bool accept(std::string_view token);
    void advance(std::size_t length);
    /// The characters of a name, from this position on.
    [[nodiscard]] std::string_view word_at(std::size_t from) const;
    [[nodiscard]] bool sees(std::string_view token) const {
        return text_.substr(at_).starts_with(token);
    }

    bool marked_alternative(std::size_t start);
    bool expected(const std::string& what);
    bool fail(std::size_t begin, std::size_t end, std::string what);

    std::size_t at_ = 0;
    /// Where the last token ended.
    std::size_t end_ = 0;
    std::size_t term_count_ = 0;

private:
    bool begin();
    bool quoted(std::string& word);
    [[nodiscard]] std::size_t skip_spaces(std::size_t from) const;

    std::string_view text_;
    const Storage& storage_;
    QueryMistake mistake_;
    std::string problem_;
};

}  // namespace weft::detail
