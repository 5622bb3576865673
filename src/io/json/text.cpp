#include "io/json/text.hpp"

namespace weft::detail::io {
namespace {

using namespace std::string_view_literals;

struct Encoding {
    std::size_t width = 1;
    bool big_endian = false;
};

// Without a mark, the zeros tell: JSON begins with an ASCII character.
Encoding detect_encoding(std::string_view text) {
    if (text.size() >= 4 && text.starts_with("\0\0"sv)) return {4, true};
    if (text.size() >= 4 && text.substr(2, 2) == "\0\0"sv) return {4, false};
    if (text.size() < 2) return {};
    if (text.starts_with("\xFE\xFF") || text[0] == '\0') return {2, true};
    if (text.starts_with("\xFF\xFE") || text[1] == '\0') return {2, false};
    return {};
}

bool is_surrogate(std::uint32_t point) { return point >= 0xD800 && point <= 0xDFFF; }

void append_utf8(std::string& out, std::uint32_t point) {
    if (point < 0x80) return out.push_back(static_cast<char>(point));
    unsigned following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xFF80U >> following) | (point >> (6 * following)));
    while (following-- > 0) out += static_cast<char>(0x80U | ((point >> (6 * following)) & 0x3FU));
}

std::string widen_to_utf8(Bytes input, Encoding encoding) {
    std::string out;
    out.reserve(input.size() / encoding.width);
    const auto broken = [&] {
        refuse(place_in(out, out.size()) + ": the text is not valid UTF-" +
               std::to_string(encoding.width * 8) + ". Save it as UTF-8.");
    };
    const auto next_unit = [&] {
        if (input.size() < encoding.width) broken();
        std::uint32_t unit = 0;
        for (std::size_t i = 0; i < encoding.width; ++i) {
            const std::size_t at = encoding.big_endian ? i : encoding.width - 1 - i;
            unit = unit << 8U | std::to_integer<std::uint32_t>(input[at]);
        }
        input = input.subspan(encoding.width);
        return unit;
    };
    while (!input.empty()) {
        std::uint32_t point = next_unit();
        if (encoding.width == 2 && point >= 0xD800 && point < 0xDC00) {
            const std::uint32_t low = next_unit();
            if (low < 0xDC00 || low > 0xDFFF) broken();
            point = 0x10000 + ((point - 0xD800) << 10U) + (low - 0xDC00);
        }
        if (is_surrogate(point) || point > 0x10FFFF) broken();
        append_utf8(out, point);
    }
    return out;
}

}  // namespace
std::size_t end_of_token(std::string_view text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        return at;
    }
    if (text.substr(at, 2) == "//") return std::min(text.find_first_of("\r\n", at), text.size());
    if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size()) + 1;
    return at;
}

std::string to_utf8(Bytes input) {
    const Encoding encoding = detect_encoding(as_text(input));
    std::string text =
        encoding.width == 1 ? std::string{as_text(input)} : widen_to_utf8(input, encoding);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

Census prepare_text(std::string& text) {
    Census census;
    char previous = '[';
    char* comma = nullptr;
    std::string_view last_string;
    // An entity's depth is odd, and that of a list of entities even.
    std::int64_t depth = 0;
    std::int64_t list_depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
        if (c == '"' || c == '/') {
            const std::size_t first = std::exchange(at, end_of_token(text, at));
            if (c == '/') continue;
            last_string = std::string_view{text}.substr(first + 1, at - first - 1);
        } else if (c == '{') {
            if (depth++ == list_depth && list_depth != 0) ++census.entities;
        } else if (c == '[') {
            if (depth++ == list_depth + 1 && last_string == (depth == 2 ? "entities" : "children"))
                list_depth = depth;
        } else if (c == ']' || c == '}') {
            if (comma != nullptr) *comma = ' ';
            if (depth-- == list_depth && list_depth != 0) list_depth -= 2;
        }
        const bool after_item = previous != '[' && previous != '{' && previous != ',';
        comma = c == ',' && after_item ? &text[at] : nullptr;
        census.values += c == ',' ? 1 : 0;
        previous = c;
    }
    return census;
}

std::string place_in(std::string_view text, std::size_t offset) {
    std::size_t line = 1;
    std::size_t column = 1;
    for (std::size_t at = 0; at < std::min(offset, text.size()); ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) {
            ++line;
            column = 1;
        } else if ((text[at] & 0xC0) != 0x80) {
            ++column;
        }
    }
    return ":" + std::to_string(line) + ":" + std::to_string(column);
}

std::string place_in_words(std::string_view text, std::size_t offset) {
    std::string place = place_in(text, offset);
    return place.replace(place.rfind(':'), 1, ", column ").replace(0, 1, "line ");
}

}  // namespace weft::detail::io
