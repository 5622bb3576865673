#pragma once

// Turns JSON as editors and people write it into what the parser takes.

#include "io/bytes.hpp"

namespace weft::detail::io {

/// Converts UTF-8, UTF-16 or UTF-32, with or without a byte order mark, to UTF-8.
std::string to_utf8(Bytes input);
/// The offset of the last character of the string or comment that starts at `at`; otherwise `at`.
std::size_t end_of_token(std::string_view text, std::size_t at);

/// What a text holds at least, if it is valid.
struct Census {
    std::uint64_t values = 0;
    /// The objects in a scene's `entities`, and in their `children`.
    std::uint64_t entities = 0;
};
/// Counts what the text holds, and overwrites with a space each comma that follows the last item of
/// a list. No offset changes.
Census prepare_text(std::string& text);
/// `:line:column` of an offset, counting characters from 1.
std::string place_in(std::string_view text, std::size_t offset);
/// The same as `line 4, column 33`.
std::string place_in_words(std::string_view text, std::size_t offset);

}  // namespace weft::detail::io
