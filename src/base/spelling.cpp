#include "base/spelling.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

#include "base/utf8.hpp"

namespace weft::detail {
namespace {

char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Exact up to `limit`, and otherwise some greater number. `b` has at most max_quoted bytes.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
    const std::size_t gap = std::max(a.size(), b.size()) - std::min(a.size(), b.size());
    if (gap > limit) return gap;
    std::array<std::size_t, max_quoted + 1> row{};
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        std::size_t least = row[0];
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t swap = lower_case(letter) == lower_case(b[j - 1]) ? 0 : 1;
            diagonal =
                std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + swap}));
            least = std::min(least, row[j]);
        }
        if (least > limit) return least;
    }
    return row[b.size()];
}

bool is_space(char32_t c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == 0xA0 ||
           (c >= 0x2000 && c <= 0x200D) || c == 0x202F || c == 0x3000 || c == 0xFEFF;
}

// Accents, the voicing marks of kana, and the later parts of a Hangul syllable.
bool is_combining(char32_t c) {
    return (c >= 0x300 && c <= 0x36F) || c == 0x3099 || c == 0x309A || (c >= 0x1160 && c <= 0x11FF);
}

// For Latin, Greek and Cyrillic, in each of whose blocks the cases lie a fixed distance apart.
char32_t fold_case(char32_t c) {
    const auto in = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    if (in('A', 'Z') || in(0xC0, 0xDE) || in(0x391, 0x3AB) || in(0x410, 0x42F)) return c + 0x20;
    if (in(0x400, 0x40F)) return c + 0x50;
    if (in(0x100, 0x137) || in(0x14A, 0x177) || in(0x1E00, 0x1EFF)) return c | 1U;
    return in(0x139, 0x148) || in(0x179, 0x17E) ? c + (c & 1U) : c;
}

struct NameLetter {
    char32_t base;
    std::size_t marks = 0;
    [[nodiscard]] bool is_plain() const { return base < 0x80 && marks == 0; }
};

std::vector<NameLetter> letters_of(std::string_view name) {
    std::vector<NameLetter> letters;
    while (!name.empty()) {
        const auto [point, length] = first_character(name);
        name.remove_prefix(std::max<std::size_t>(length, 1));
        if (is_combining(point) && !letters.empty()) {
            ++letters.back().marks;
        } else if (!is_space(point)) {
            letters.push_back({fold_case(point)});
        }
    }
    return letters;
}

}  // namespace

std::string quote(std::string_view text) {
    std::size_t length = std::min(text.size(), max_quoted);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
    std::string quoted = "'";
    for (const char c : text.substr(0, length)) {
        quoted += static_cast<unsigned char>(c) < 0x20 || c == 0x7F ? '?' : c;
    }
    return quoted + (length < text.size() ? "...'" : "'");
}

void append_hex(std::string& out, std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    for (const char c : bytes) out += {digits[(c >> 4) & 15], digits[c & 15]};
}

std::optional<Entity> parse_handle(std::string_view text) {
    const char* const end = text.data() + text.size();
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    const auto first = std::from_chars(text.data(), end, index);
    if (first.ec != std::errc{} || first.ptr == end || *first.ptr != 'v') return std::nullopt;
    const auto second = std::from_chars(first.ptr + 1, end, generation);
    if (second.ec != std::errc{} || second.ptr != end) return std::nullopt;
    return Entity{index, generation};
}

std::string handle_text(Entity entity) {
    return std::to_string(entity.index()) + "v" + std::to_string(entity.generation());
}

// Without Unicode's tables, any letter outside ASCII passes for the composed form of one with more
// marks. That is close enough for advice.
bool look_alike(std::string_view a, std::string_view b) {
    return std::ranges::equal(letters_of(a), letters_of(b), [](NameLetter x, NameLetter y) {
        if (x.marks == y.marks) return x.base == y.base;
        return x.base != y.base && (x.marks < y.marks ? x : y).base >= 0x80;
    });
}

std::string look_of(std::string_view name) {
    std::string look;
    for (const NameLetter letter : letters_of(name))
        look += letter.is_plain() ? static_cast<char>(letter.base) : '?';
    return look;
}

bool may_be_slip(std::string_view a, std::string_view b) {
    if (std::max(a.size(), b.size()) > max_quoted) return false;
    if (look_alike(a, b)) return true;
    const auto without_digits = [](std::string_view name) {
        std::string rest{name};
        std::erase_if(rest, [](char c) { return c >= '0' && c <= '9'; });
        return rest;
    };
    const std::size_t length = std::max(a.size(), b.size());
    if (length < 3 || without_digits(a) == without_digits(b)) return false;
    const std::size_t distance = edit_distance(a, b, 2);
    return distance == 1 || (distance == 2 && (length > 6 || std::ranges::is_permutation(a, b)));
}

void NearestName::consider(std::string_view candidate) {
    if (candidate.empty() || candidate.substr(0, max_quoted) == name_) return;
    std::size_t distance = edit_distance(name_, candidate.substr(0, max_quoted), distance_);
    if (const std::size_t mark = candidate.find_last_of(":/"); mark != std::string_view::npos) {
        distance = std::min(
            distance, edit_distance(name_, candidate.substr(mark + 1, max_quoted), distance_));
    }
    if (distance < distance_ || (distance == distance_ && candidate < best_)) {
        distance_ = distance;
        best_ = candidate;
    }
}

bool NearestName::is_close() const {
    return distance_ <= std::max<std::size_t>(2, name_.size() / 2);
}

std::string NearestName::advice() const {
    if (best_.empty()) return {};
    if (look_alike(name_, best_) && edit_distance(name_, best_.substr(0, max_quoted), 0) != 0) {
        return " Did you mean " + quote(best_) +
               "? The two differ only by case, spaces or how an accent is composed.";
    }
    return is_close() ? " Did you mean " + quote(best_) + "?"
                      : " The nearest known name is " + quote(best_) + ".";
}

std::string suggest(std::string_view name, std::span<const std::string_view> candidates) {
    NearestName nearest{name};
    for (const std::string_view candidate : candidates) nearest.consider(candidate);
    return nearest.advice();
}

}  // namespace weft::detail
