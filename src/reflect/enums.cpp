#include "reflect/enums.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "base/utf8.hpp"

namespace weft::detail {
namespace {

bool is_enumerator_name(std::string_view name) {
    const auto is_figure = [](char c) { return c >= '0' && c <= '9'; };
    return !name.empty() && !is_figure(name[0]) && is_utf8(name) &&
           std::all_of(name.begin(), name.end(), [&](char c) {
               return is_figure(c) || c == '_' || (c >= 'a' && c <= 'z') ||
                      (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
           });
}

bool parse_enumerator_value(std::string_view text, Integer& value) {
    value = {};
    return text.starts_with("0x") ? parse_all(text.substr(2), value.bits, 16)
                                  : parse_integer(text, value);
}

/// Appends the enumerator that `name` or `name = value` gives, or returns what is wrong with it.
std::string parse_enumerator(std::string_view piece, ShapeKind kind,
                             std::vector<ShapeEnumerator>& items) {
    const std::size_t equals = piece.find('=');
    const std::string_view name = without_spaces(piece.substr(0, equals));
    if (!is_enumerator_name(name)) {
        return "has the enumerator " + quote(name) +
               ". Use letters, digits and underscores, with commas between the names";
    }
    Integer value;
    bool fits = true;
    if (equals != std::string_view::npos) {
        fits = parse_enumerator_value(without_spaces(piece.substr(equals + 1)), value);
    } else if (!items.empty()) {
        fits = items.back().bits != greatest_of(kind).bits;
        value = integer_from_bits(kind, items.back().bits + 1);
    }
    std::uint64_t stored = 0;
    if (!fits || !store_integer(kind, &stored, value)) {
        return "has no room for the value of " + quote(piece) + ". Write a whole number from " +
               to_text(least_of(kind)) + " to " + to_text(greatest_of(kind));
    }
    items.push_back({name, value.bits});
    return {};
}

}  // namespace

const ShapeEnumerator* enumerator_with(const Shape& shape, std::uint64_t bits) {
    for (const ShapeEnumerator& item : enumerators_in(shape)) {
        if (item.bits == bits) return &item;
    }
    return nullptr;
}

const ShapeEnumerator* enumerator_named(const Shape& shape, std::string_view name) {
    for (const ShapeEnumerator& item : enumerators_in(shape)) {
        if (item.name == name) return &item;
    }
    return nullptr;
}

bool append_enum_names(std::string& out, const Shape& shape, const void* value) {
    const char* separator = "";
    return for_each_enum_name(shape, value, [&](std::string_view name) {
        out.append(separator).append(name);
        separator = "|";
    });
}

std::string_view without_spaces(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

bool store_enum_names(const Shape& shape, void* value, std::string_view text) {
    std::uint64_t bits = 0;
    bool known = true;
    for_each_piece(text, '|', [&](std::string_view name) {
        const ShapeEnumerator* item = known ? enumerator_named(shape, name) : nullptr;
        known = item != nullptr;
        if (known) bits |= item->bits;
    });
    return known && store_integer(shape.kind, value, integer_from_bits(shape.kind, bits));
}

std::string parse_enumerators(std::string_view text, ShapeKind kind,
                              std::vector<ShapeEnumerator>& items) {
    if (!is_integer(kind)) return "has enumerators, but is not an integer. Change its type";
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) >=
        max_defined_enumerators) {
        return "has more than " + std::to_string(max_defined_enumerators) +
               " enumerators, which is the limit. Leave some out";
    }
    std::string problem;
    std::vector<std::string_view> names;
    for_each_piece(text, ',', [&](std::string_view piece) {
        if (problem.empty()) problem = parse_enumerator(piece, kind, items);
        if (problem.empty()) names.push_back(items.back().name);
    });
    std::sort(names.begin(), names.end());
    if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end())
        return "has two enumerators named " + quote(*twice) + ". Rename one";
    return problem;
}

}  // namespace weft::detail
