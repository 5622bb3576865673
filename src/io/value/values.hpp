#pragma once

// Helpers for walking a value by its shape.

#include <functional>

#include <weft/detail/reflect/shape.hpp>

#include "io/refusal.hpp"
#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/enums.hpp"
#include "reflect/scratch_value.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail::io {

/// Translates handles between a world and a file.
using EntityMapper = std::function<Entity(Entity)>;

/// A codec is known to files by its stand-in alone.
const Shape& behind_codecs(const Shape& shape);
const ShapeField* find_field(const Shape& record, std::string_view name);
std::vector<std::string_view> field_names(const Shape& record);

inline bool is_number(ShapeKind kind) { return kind <= ShapeKind::boolean; }
/// Whether it is a pair or a tuple's stand-in, whose fields have positions for names.
inline bool is_positional(std::string_view record) {
    return record == pair_name || record == tuple_name;
}

/// The program's enumerator for a saved name, or null.
const ShapeEnumerator* current_enumerator(const Reading& reading, const Shape& shape,
                                          std::string_view saved);
/// Says that there is none.
std::string missing_enumerator(const Reading& reading, const Shape& shape, std::string_view saved);
/// Stores `idle` or `read|write`, and calls `unknown(name)` for each name that is left out. False,
/// with nothing stored, if all are.
template <class Unknown>
bool read_enum_names(const Reading& reading, const Shape& shape, void* value, std::string_view text,
                     Unknown unknown) {
    std::uint64_t bits = 0;
    bool known = false;
    for_each_piece(text, '|', [&](std::string_view name) {
        const ShapeEnumerator* item = current_enumerator(reading, shape, name);
        if (item == nullptr) return unknown(name);
        bits |= item->bits;
        known = true;
    });
    return known && store_integer(shape.kind, value, integer_from_bits(shape.kind, bits));
}

/// As find_alternative(), for a saved name.
std::size_t current_alternative(const Reading& reading, const Shape& variant,
                                std::string_view saved);
/// Refuses a variant that an exception has left without a value.
ContainerItem held_alternative(const Shape& variant, const void* value);

/// What a set or a map keeps for each entry besides its value, roughly.
inline constexpr std::uint64_t bytes_per_entry = 40;
/// Empties a set or a map, and charges for the entries to come.
void empty_for_entries(const Shape& shape, void* value, std::size_t count, Reading& reading);
/// Keys that hold entities become equal in sound data, when those do not come along.
void report_repeated_key(Reading& reading, const Shape& shape, const std::string& place);

/// Gives a vector `count` default elements, charging for them first. An array stays as it is.
Elements refill(const Shape& list, void* value, std::size_t count, Reading& reading);

/// The bits of a float or a double, with one spelling for every NaN: processors differ in theirs.
std::uint64_t canonical_bits(ShapeKind kind, const void* value);

}  // namespace weft::detail::io
