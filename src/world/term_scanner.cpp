#include "world/term_scanner.hpp"

#include <algorithm>

#include "base/spelling.hpp"

namespace weft::detail {
namespace {

bool is_continuation(char c) { return (c & 0xC0) == 0x80; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           (c & 0x80) != 0 || std::string_view{"_:/.-"}.find(c) != std::string_view::npos;
}

std::size_t count_characters(std::string_view text) {
    return static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char c) { return !is_continuation(c); }));
}

}  // namespace

Result TermScanner::failure(QueryMistake* mistake) const {
    if (mistake != nullptr) *mistake = mistake_;
    return Result::failure("Column " + std::to_string(mistake_.column) + ": " + problem_);
}

bool TermScanner::begin() {
    if (text_.size() > max_query_length) {
        return fail(max_query_length, text_.size(),
                    "the text is longer than the limit of " + std::to_string(max_query_length) +
                        " bytes. Shorten it.");
    }
    advance(0);
    return true;
}

bool TermScanner::count_term(std::size_t start) {
    if (++term_count_ <= max_terms) return true;
    return fail(start, end_,
                "a query may have " + std::to_string(max_terms) +
                    " terms and alternatives. Leave some out.");
}

bool TermScanner::name(Entity& out, Prefer prefer) {
    const std::size_t start = at_;
    std::string word;
    if (sees("\"")) {
        if (!quoted(word)) return false;
    } else {
        word = word_at(at_);
        if (word.empty()) return expected("a name");
        advance(word.size());
        if (const std::optional<Entity> handle = parse_handle(word)) {
            out = *handle;
            return storage_.alive(out) ||
                   fail(start, end_, "no living entity has the handle " + quote(word) + ".");
        }
    }
    Meaning meaning = find_meaning(storage_, word, prefer);
    out = meaning.entity;
    mistake_.nearest = std::move(meaning.nearest);
    return out || fail(start, end_, std::move(meaning.problem));
}

bool TermScanner::quoted(std::string& word) {
    for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
        if (text_[i] == '"') {
            advance(i + 1 - at_);
            return true;
        }
        if (text_[i] == '\\' && i + 1 < text_.size()) ++i;
        word += text_[i];
    }
    return fail(at_, text_.size(), "this name has no closing '\"'. Add one.");
}

// `mut` is a name like any other unless an id follows it.
bool TermScanner::accept_mut() {
    if (word_at(at_) != "mut") return false;
    const std::size_t next = skip_spaces(at_ + 3);
    if (next == text_.size()) return false;
    const char c = text_[next];
    return (is_name_character(c) || c == '(' || c == '"' || c == '$') && accept("mut");
}

std::string_view TermScanner::word_at(std::size_t from) const {
    std::size_t end = from;
    while (end < text_.size() && is_name_character(text_[end])) ++end;
    return text_.substr(from, end - from);
}

std::size_t TermScanner::skip_spaces(std::size_t from) const {
    while (from < text_.size() && is_space(text_[from])) ++from;
    return from;
}

bool TermScanner::accept(std::string_view token) {
    if (!sees(token)) return false;
    advance(token.size());
    return true;
}

void TermScanner::advance(std::size_t length) {
    end_ = at_ + length;
    at_ = skip_spaces(end_);
}

bool TermScanner::marked_alternative(std::size_t start) {
    return fail(start, end_,
                "'!', '?' and 'mut' cannot be used with '||'. Give this a term of its own.");
}

bool TermScanner::expected(const std::string& what) {
    const std::string_view found = text_.substr(at_, std::max<std::size_t>(word_at(at_).size(), 1));
    return fail(at_, at_ + found.size(),
                "expected " + what + ", but " +
                    (found.empty() ? "the text ends" : "found " + quote(found)) + ".");
}

bool TermScanner::fail(std::size_t begin, std::size_t end, std::string what) {
    mistake_.column = count_characters(text_.substr(0, begin)) + 1;
    mistake_.length = count_characters(text_.substr(begin, end - begin));
    problem_ = std::move(what);
    return false;
}

}  // namespace weft::detail
