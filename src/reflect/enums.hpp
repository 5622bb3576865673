#pragma once

// The names of an enum's values.

#include <span>
#include <string>
#include <vector>

#include "reflect/shape_numbers.hpp"

namespace weft::detail {

inline bool is_named_enum(const Shape& shape) { return shape.enumerator_count != 0; }
inline std::span<const ShapeEnumerator> enumerators_in(const Shape& shape) {
    return {shape.enumerators, shape.enumerator_count};
}
/// The number that ShapeEnumerator::bits stands for.
inline Integer integer_from_bits(ShapeKind kind, std::uint64_t bits) {
    return {bits, is_signed(kind) && bits >> 63U != 0};
}

/// These give the first that is listed, or null.
const ShapeEnumerator* enumerator_with(const Shape& shape, std::uint64_t bits);
const ShapeEnumerator* enumerator_named(const Shape& shape, std::string_view name);

/// Takes a value apart: into itself if `is_listed(bits)`, or else into its bits if each of those is
/// listed. Calls `visit(bits)` for each part. False, without a call, if neither is so.
template <class Listed, class Visit>
bool split_enum(ShapeKind kind, std::uint64_t bits, Listed is_listed, Visit visit) {
    if (is_listed(bits)) {
        visit(bits);
        return true;
    }
    const std::size_t width = leaf_shapes[static_cast<std::size_t>(kind)].size * 8;
    std::uint64_t flags[64];
    std::size_t count = 0;
    for (std::size_t i = 0; i < width; ++i) {
        if ((bits >> i & 1U) == 0) continue;
        // A sign bit is extended, as its enumerator's is.
        const bool sign = is_signed(kind) && i == width - 1;
        flags[count] = (sign ? ~std::uint64_t{0} : 1) << i;
        if (!is_listed(flags[count++])) return false;
    }
    for (std::size_t i = 0; i < count; ++i) visit(flags[i]);
    return count != 0;
}

/// Calls `visit(std::string_view)` with the value's name, or those of its flags. False, without a
/// call, for a value that has none.
template <class Visit> bool for_each_enum_name(const Shape& shape, const void* value, Visit visit) {
    return is_named_enum(shape) &&
           split_enum(
               shape.kind, load_integer(shape.kind, value).bits,
               [&](std::uint64_t bits) { return enumerator_with(shape, bits) != nullptr; },
               [&](std::uint64_t bits) { visit(enumerator_with(shape, bits)->name); });
}

/// Appends `idle` or `read|write`. False, with nothing appended, for a value that has no name.
bool append_enum_names(std::string& out, const Shape& shape, const void* value);

/// The text without the spaces around it.
std::string_view without_spaces(std::string_view text);

/// Calls `visit(std::string_view)` for each piece between separators, without its spaces.
template <class Visit> void for_each_piece(std::string_view text, char separator, Visit visit) {
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        visit(without_spaces(text.substr(0, end)));
    }
}

/// Stores `idle` or `read|write`. False, with nothing stored, if a name is not an enumerator's.
bool store_enum_names(const Shape& shape, void* value, std::string_view text);

/// How many enumerators a field that is defined at run time can have.
inline constexpr std::size_t max_defined_enumerators = 4096;

/// Reads FieldSpec::enumerators. The names lie in the text. Returns what is wrong, if anything is.
std::string parse_enumerators(std::string_view text, ShapeKind kind,
                              std::vector<ShapeEnumerator>& items);

}  // namespace weft::detail
