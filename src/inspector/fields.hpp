#pragma once

// Shows a value as a flat list of fields, and sets one of them from what a person typed.
//
// A field's path holds the number of each member, element or alternative on the way to it. A path
// that ends at an optional or a variant stands for what it holds. Values travel as
// text, because JavaScript's numbers cannot hold every 64-bit integer.

#include "inspector/messages.hpp"

namespace weft::detail::inspector {

/// Writes the list `fields`, and `cut` if some were left out.
void write_fields(const Shape& shape, const void* value, Writer& out);
/// One line such as `x: 1, y: 2`, with reals rounded to five digits.
std::string summarise(const Shape& shape, const void* value);

/// Whether a codec lies anywhere on the path.
bool passes_codec(const Shape& shape, Json path);
/// Stores the request's `text` at its `path`. If this refuses, the value is unchanged, unless the
/// path passes a codec.
void set_field(const World& world, const Shape& shape, void* value, Json request);

}  // namespace weft::detail::inspector
