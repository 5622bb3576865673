// The parser knows only what it expected. This file reads the text again in words, as a person
// does, up to where the parser stopped.

#include "io/json/mistakes.hpp"

#include <charconv>
#include <cstdio>

#include "base/utf8.hpp"
#include "io/json/text.hpp"

namespace weft::detail::io {
namespace {

using std::string;
using std::string_view;

constexpr string_view spaces = " \t\r\n";
constexpr string_view punctuation = "{}[],:=;";
constexpr string_view ends_of_words = " \t\r\n{}[],:=;\"/";
constexpr string_view decimal_digits = "0123456789";

bool is_in(char c, string_view set) { return set.find(c) != string_view::npos; }

/// Takes the characters of a set from the front of a text.
string_view take(string_view& text, string_view set, std::size_t most = string_view::npos) {
    const string_view taken = text.substr(0, std::min(text.find_first_not_of(set), most));
    text.remove_prefix(taken.size());
    return taken;
}

/// Why JSON does not take a number as C and its kin spell it. Empty if it does, or if it is none.
struct Number {
    string cause;
    /// JSON's spelling; empty if it is no number.
    string spelling;
};

Number read_other_base(string_view word, string sign) {
    const int base = is_in(word[1], "xX") ? 16 : is_in(word[1], "bB") ? 2 : 8;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(&word[2], word.data() + word.size(), value, base);
    word.remove_prefix(static_cast<std::size_t>(end - word.data()));
    take(word, "uUlL");
    if (error != std::errc{} || !word.empty()) return {};
    return {base == 16 ? "is hexadecimal" : "is not decimal", sign.append(std::to_string(value))};
}

Number read_number(string_view given) {
    Number number;
    string plain{given};
    if (!is_in(given[0], "_'") && std::erase_if(plain, [](char c) { return is_in(c, "_'"); }) != 0)
        number.cause = "has separators between its digits";
    string_view word = plain;
    const string_view sign = take(word, "+-", 1);
    if (sign == "+") number.cause = "starts with a plus sign";
    string spelling = sign == "-" ? "-" : "";
    if (word.size() > 2 && word[0] == '0' && is_in(word[1], "xXbBoO"))
        return read_other_base(word, spelling);

    const std::size_t zeros = take(word, "0").size();
    const string_view whole = take(word, decimal_digits);
    const bool point = !take(word, ".", 1).empty();
    const string_view fraction = take(word, decimal_digits);
    if (zeros + whole.size() + fraction.size() == 0) return {};
    if (zeros > (whole.empty() ? 1 : 0)) number.cause = "starts with a zero";
    if (zeros + whole.size() == 0) number.cause = "has no digit before its point";
    if (point && fraction.empty()) number.cause = "has no digit after its point";
    spelling += whole.empty() ? "0" : whole;
    if (point) spelling.append(".").append(fraction.empty() ? "0" : fraction);
    if (!take(word, "eE", 1).empty()) {
        spelling.append("e").append(take(word, "+-", 1));
        const string_view exponent = take(word, decimal_digits);
        if (exponent.empty()) return {};
        spelling += exponent;
    }
    if (!take(word, "fFdDuUlL", 3).empty()) number.cause = "has a suffix";
    if (word.empty()) number.spelling = std::move(spelling);
    return number;
}

bool is_value(string_view word) {
    if (word == "true" || word == "false" || word == "null") return true;
    const Number number = read_number(word);
    return number.cause.empty() && !number.spelling.empty();
}

/// Explains the first character outside ASCII, if it is one that editors put in unasked.
string explain_character(string_view word) {
    while (!word.empty() && (word[0] & 0x80) == 0) word.remove_prefix(1);
    if (word.empty()) return {};
    const auto [point, length] = first_character(word);
    if (length == 0) return "the text is not valid UTF-8. Save it as UTF-8 or UTF-16.";
    const string_view character = word.substr(0, length);
    char code[16];
    std::snprintf(code, sizeof code, "U+%04X", static_cast<unsigned>(point));
    if (look_of(character).empty())
        return "it has the invisible character " + string{code} + ". Delete it, or type a space.";
    if ((point >= 0x2018 && point <= 0x201F) || point == 0xAB || point == 0xBB)
        return quote(character) + " is a curly quote. Type straight double quotes.";
    if ((point >= 0x2010 && point <= 0x2015) || point == 0x2212)
        return quote(character) + " is the typographic dash " + code + ". Type '-'.";
    if (point == 0xFF0C || point == 0xFF1A)
        return quote(character) + " is full-width. Type it in ASCII.";
    return {};
}

string explain_word(string_view word, bool as_key, bool as_member) {
    if (string problem = explain_character(word); !problem.empty()) return problem;
    if ((word[0] == '#' && (!as_member || word == "#")) || word.starts_with("--") ||
        word.starts_with("<!--"))
        return quote(word.substr(0, word[0] == '#' ? 1 : 4)) +
               " does not start a comment. Write //.";
    if (word.starts_with("```")) return "it has a Markdown fence. Remove the lines with ```.";
    if (word[0] == '\'' || word[0] == '`')
        return "the text is in single quotes. Use double quotes.";
    if (word[0] == '(') return "a list is in parentheses. Write [ and ].";
    if (const Number number = read_number(word); !as_key && !number.spelling.empty()) {
        return "the number " + quote(word) + " " + number.cause + ". Write " +
               number.spelling.substr(0, max_quoted) + ".";
    }
    for (const auto& [typed, meant] : {std::pair{"true", "true"},
                                       {"false", "false"},
                                       {"null", "null"},
                                       {"none", "null"},
                                       {"nil", "null"},
                                       {"nullptr", "null"}}) {
        if (!as_key && word.size() < 8 && look_alike(word, typed))
            return "it has no word " + quote(word) + ". Write " + meant + ".";
    }
    if (!as_key && is_in(word[0], "+-.0123456789") && word.find_first_of("vI") == string_view::npos)
        return quote(word) +
               " is not a number. Write one such as -1.5e3, or put text in double quotes.";
    return "unexpected " + quote(word) +
           R"(. Keys and words, "NaN" and "Infinity" among them, need double quotes.)";
}

string explain_string(string_view token, string_view complaint) {
    const auto says = [&](string_view part) { return complaint.find(part) != string_view::npos; };
    if (!is_utf8(token)) return "the text is not valid UTF-8. Save it as UTF-8 or UTF-16.";
    if (says("missing closing quote") || says("(LF)") || says("(CR)"))
        return R"(the string is not closed on its line. Add the closing quote, or write \n for a line break.)";
    if (says("after backslash"))
        return R"(a backslash in the string starts no escape. For a backslash itself, write \\.)";
    if (says("control character"))
        return R"(the string holds a tab or another control character. Write \t, or \u and its number.)";
    return R"(a \u in the string is not followed by a character's four hexadecimal digits. For a backslash itself, write \\.)";
}

class Proofreader {
public:
    explicit Proofreader(string_view text) : text_(text) {}

    SyntaxMistake read(std::size_t stop, string_view complaint) {
        for (std::size_t at = text_.find_first_not_of(spaces); at != string_view::npos;) {
            const string_view token = token_at(at);
            const std::size_t end = at + token.size();
            if (token.starts_with("/*") && (token.size() < 4 || !token.ends_with("*/")))
                return {at, "the comment is never closed. Add */."};
            if (!token.starts_with("/*") && !token.starts_with("//")) {
                if (string problem = accept(token, at); !problem.empty()) return {at, problem};
                if (token[0] == '"' && (end > stop || end == text_.size()) &&
                    complaint.find("invalid string") != string_view::npos) {
                    return {at, explain_string(token, complaint)};
                }
            }
            at = text_.find_first_not_of(spaces, end);
        }
        if (open_.empty()) return {text_.size(), "it holds only comments."};
        return {text_.size(),
                "it ends before " + innermost() + " is closed. Add " + closer() + "."};
    }

private:
    enum class Next : std::uint8_t { value, key, colon, comma };

    [[nodiscard]] string_view token_at(std::size_t at) const {
        const char c = text_[at];
        if (c == '"' || c == '/' || is_in(c, punctuation))
            return text_.substr(at, end_of_token(text_, at) + 1 - at);
        return text_.substr(at, text_.find_first_of(ends_of_words, at) - at);
    }
    [[nodiscard]] bool in_object() const { return !open_.empty() && text_[open_.back()] == '{'; }
    [[nodiscard]] string closer() const { return in_object() ? "'}'" : "']'"; }
    [[nodiscard]] string innermost() const {
        return "the " + quote(text_.substr(open_.back(), 1)) + " at " +
               place_in_words(text_, open_.back());
    }

    /// Moves past a token, or says why it cannot stand here.
    string accept(string_view token, std::size_t at) {
        const char c = token[0];
        const bool is_word = c != '"' && !is_in(c, punctuation);
        if (c == '/')
            return "a lone '/' is neither a comment nor a division. Write //, or a decimal number.";
        if (is_word && !is_value(token))
            return explain_word(token, next_ == Next::key, in_object() && next_ == Next::value);
        if (open_.empty() && next_ == Next::comma)
            return "there is more after the end of the outermost value. Remove it, or check the "
                   "brackets before it.";
        if (c == '=' || c == ';')
            return quote(token) + " has no meaning here. Write " +
                   (c == '=' ? "':' after a key." : "',' between items.");
        if (next_ == Next::colon) {
            next_ = Next::value;
            return c == ':'
                       ? ""
                       : "a colon is missing after the key. Add one before " + quote(token) + ".";
        }
        if (c == ']' || c == '}') return close(c);
        if (c == ':')
            return in_object() ? "there is a colon too many. A key and its value go in { and }, or "
                                 "a comma or a quote is missing before it."
                               : "a key and its value stand outside an object. Put them in { and "
                                 "}, or close the list before them.";
        if (c == ',') {
            if (next_ != Next::comma)
                return "a value is missing before this comma. Add one, or remove the comma.";
            next_ = in_object() ? Next::key : Next::value;
            return {};
        }
        if (next_ == Next::comma) return "a comma is missing before " + quote(token) + ". Add one.";
        if (next_ == Next::key && c != '"') return explain_key(token, at);
        if (c == '{' || c == '[') open_.push_back(at);
        next_ = c == '{'             ? Next::key
                : c == '['           ? Next::value
                : next_ == Next::key ? Next::colon
                                     : Next::comma;
        return {};
    }

    string close(char bracket) {
        if (open_.empty()) return "this bracket closes nothing. Remove it.";
        if (in_object() != (bracket == '}'))
            return innermost() + " is still open. Close it with " + closer() + ".";
        if (in_object() && next_ == Next::value)
            return "the key before this bracket has no value. Add one.";
        open_.pop_back();
        next_ = Next::comma;
        return {};
    }

    [[nodiscard]] string explain_key(string_view token, std::size_t at) const {
        if (is_in(token[0], decimal_digits) && text_[at - 1] == ',' &&
            is_in(text_[at - 2], decimal_digits))
            return "the number has a decimal comma. Write a point.";
        return quote(token) + " stands where " + innermost() +
               " needs a key in double quotes. Add the key or a missing '}', or write a list in [ "
               "and ].";
    }

    string_view text_;
    /// The offsets of the brackets that are open.
    std::vector<std::size_t> open_;
    Next next_ = Next::value;
};

}  // namespace

SyntaxMistake find_mistake(string_view text, std::size_t stop, string_view complaint) {
    return Proofreader{text}.read(stop, complaint);
}

}  // namespace weft::detail::io
