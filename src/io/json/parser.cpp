// The only file that includes nlohmann/json, which is slow to compile.

#include <clocale>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <nlohmann/json.hpp>

#include "base/reals.hpp"
#include "io/container.hpp"
#include "io/json/document.hpp"
#include "io/json/mistakes.hpp"
#include "io/json/text.hpp"

namespace weft::detail::io {
namespace {

/// Tells how far the parser has read, which its events do not.
struct TrackedChar {
    using iterator_category = std::forward_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char& operator*() const { return *at; }
    TrackedChar& operator++() {
        *reached = ++at;
        return *this;
    }
    bool operator==(const TrackedChar& other) const { return at == other.at; }

    const char* at;
    const char** reached;
};

/// Puts this thread in the C locale. The parser reads numbers with strtod, and copes only with a
/// decimal point of one byte, which is all that Windows has.
class PlainLocale : Pinned {
#ifndef _WIN32
public:
    PlainLocale() : own_(newlocale(LC_ALL_MASK, "C", locale_t{})) {
        if (own_ == locale_t{}) throw std::bad_alloc{};
        before_ = uselocale(own_);
    }
    ~PlainLocale() {
        uselocale(before_);
        freelocale(own_);
    }

private:
    locale_t own_;
    locale_t before_{};
#endif
};

}  // namespace

/// Receives the parser's events.
class JsonDocument::Builder {
public:
    Builder(JsonDocument& document, Reading& reading)
        : document_(document),
          reading_(reading),
          reached_(document.text_.data()),
          passed_(reached_) {
        intern({});
    }

    void parse() {
        [[maybe_unused]] const PlainLocale locale;
        const char* first = document_.text_.data();
        nlohmann::json::sax_parse(TrackedChar{first, &reached_},
                                  TrackedChar{first + document_.text_.size(), &reached_}, this,
                                  nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
    }

    bool null() { return add(JsonKind::null, 0); }
    bool boolean(bool value) { return add(JsonKind::boolean, value ? 1 : 0); }
    bool number_unsigned(std::uint64_t value) { return add(JsonKind::natural, value); }
    bool number_integer(std::int64_t value) {
        // Only `-0` is both signed and zero, and its sign matters to a float.
        if (value == 0) return number_float(-0.0, {});
        return add(JsonKind::negative, static_cast<std::uint64_t>(value));
    }
    bool number_float(double value, const std::string& text) {
        if (!is_finite(value)) reject_overflow(text);
        return add(JsonKind::real, std::bit_cast<std::uint64_t>(value));
    }
    bool string(const std::string& value) {
        const std::uint64_t start = document_.strings_.size();
        document_.strings_ += value;
        return add(JsonKind::string, start << 32U | value.size());
    }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_array(std::size_t /*size*/) { return open(JsonKind::array); }
    bool start_object(std::size_t /*size*/) { return open(JsonKind::object); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool key(const std::string& name) {
        key_ = intern(name);
        key_offset_ = token_start();
        // Each key remembers the innermost open object that has it, so a repeat shows at once.
        const std::uint32_t object = open_.back().node + 1;
        if (holders_[key_] == object) {
            reject(key_offset_,
                   "the key " + quote(name) + " appears twice in one object. Remove one.");
        }
        shadowed_.emplace_back(key_, std::exchange(holders_[key_], object));
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const std::exception& error) {
        const std::string_view complaint = error.what();
        if (complaint.starts_with("[json.exception.out_of_range")) reject_overflow(token);
        // The parser's echo of the input could hold any words.
        const SyntaxMistake mistake = find_mistake(
            document_.text_, position - 1, complaint.substr(0, complaint.find("; last read")));
        reject(mistake.offset, "this is not valid JSON: " + mistake.problem);
    }

private:
    struct Open {
        std::uint32_t node;
        std::size_t shadowed;
    };

    [[noreturn]] void reject(std::size_t offset, const std::string& problem) const {
        refuse(place_in(document_.text_, offset) + ": " + problem);
    }

    [[noreturn]] void reject_overflow(const std::string& number) {
        reject(token_start(), "the number " + quote(number) +
                                  " is out of range. For infinity, write \"Infinity\".");
    }

    std::uint32_t intern(const std::string& name) {
        if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
        reading_.charge(1, 128 + name.size());
        const auto number = static_cast<std::uint32_t>(document_.keys_.size());
        numbers_.emplace(document_.keys_.emplace_back(name), number);
        holders_.push_back(0);
        return number;
    }

    /// Where the token just read begins: past the spaces, punctuation and comments before it.
    std::uint32_t token_start() {
        const std::string_view text = document_.text_;
        auto at = static_cast<std::size_t>(std::exchange(passed_, reached_) - text.data());
        // The parser reads one character past a number, and that may be the start of a comment.
        if (after_number_) --at;
        after_number_ = false;
        for (;; ++at) {
            const char c = document_.text_[std::min(at, text.size())];
            if (c == '/' && text.substr(at, 2) == "/*") {
                at = text.find("*/", at + 2) + 1;
            } else if (c == '/') {
                at = std::min(text.find_first_of("\r\n", at), text.size());
            } else if (c != ' ' && c != ',' && c != ':' && c != '\n' && c != '\r' && c != '\t') {
                return static_cast<std::uint32_t>(at);
            }
        }
    }

    bool add(JsonKind kind, std::uint64_t bits) {
        reading_.charge(1, sizeof(Node));
        const std::uint32_t start = token_start();
        after_number_ = kind >= JsonKind::natural && kind <= JsonKind::real;
        bool member = false;
        if (!open_.empty()) {
            Node& outer = document_.nodes_[open_.back().node];
            ++outer.bits;
            member = static_cast<JsonKind>(outer.kind) == JsonKind::object;
        }
        document_.nodes_.push_back({member ? key_offset_ : start, (member ? key_ : 0) & 0x1FFFFFFFU,
                                    static_cast<std::uint32_t>(kind) & 7U, bits});
        return true;
    }

    bool open(JsonKind kind) {
        add(kind, 0);
        if (open_.size() == max_json_depth) {
            reject(document_.nodes_.back().offset,
                   "the text is nested more than " + std::to_string(max_json_depth) +
                       " levels deep, which is the limit. For a deep hierarchy, use \"parent\".");
        }
        open_.push_back(
            {static_cast<std::uint32_t>(document_.nodes_.size() - 1), shadowed_.size()});
        return true;
    }

    bool close() {
        passed_ = reached_;
        after_number_ = false;
        document_.nodes_[open_.back().node].bits |= std::uint64_t{document_.nodes_.size()} << 32U;
        for (; shadowed_.size() > open_.back().shadowed; shadowed_.pop_back()) {
            holders_[shadowed_.back().first] = shadowed_.back().second;
        }
        open_.pop_back();
        return true;
    }

    /// Room for the deepest value, inside the hierarchy around it.
    static constexpr std::size_t max_json_depth = std::size_t{2} * max_depth;

    JsonDocument& document_;
    Reading& reading_;
    const char* reached_;
    const char* passed_;
    bool after_number_ = false;
    std::uint32_t key_ = 0;
    std::uint32_t key_offset_ = 0;
    std::vector<Open> open_;
    std::unordered_map<std::string_view, std::uint32_t> numbers_;
    std::vector<std::uint32_t> holders_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> shadowed_;
};

JsonDocument::JsonDocument(Bytes input, Reading& reading) {
    check_size(input.size(), reading.options.limits);
    if (as_text(input).starts_with("WEFT")) refuse("it is a binary file, not JSON. Use load().");
    reading.charge(input.size(), 1);
    text_ = to_utf8(input);
    if (text_.size() >= max_scene_bytes) {
        refuse("a JSON scene must be smaller than 2 GiB. Use a binary save.");
    }
    if (text_.find_first_not_of(" \t\r\n") == std::string::npos) refuse("it is empty.");
    // The parser would take it for the end of the text, and drop what follows.
    if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
        refuse(place_in(text_, zero) + ": this is not valid JSON: it holds a zero byte.");
    }
    const Census census = prepare_text(text_);
    reading.expect_entities(census.entities);
    reading.afford(
        census.values * sizeof(Node) + census.entities * (bytes_per_entity + bytes_per_scene_node),
        1);
    Builder{*this, reading}.parse();
}

}  // namespace weft::detail::io
