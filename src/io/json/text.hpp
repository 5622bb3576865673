#pragma once

// Turns JSON as editors and people write it into what the parser takes.

#include "io/bytes.hpp"

namespace weft::detail::io {

/// Converts UTF-8, UTF-16 or UTF-32, with or without a byte order mark, to UTF-8.
std::string to_utf8(Bytes input);
/// Overwrites with a space each comma that follows the last item of a list. No offset changes.
void blank_trailing_commas(std::string& text);
/// `:line:column` of an offset, counting characters from 1.
std::string place_in(std::string_view text, std::size_t offset);
bool is_utf8(std::string_view text);

}  // namespace weft::detail::io
