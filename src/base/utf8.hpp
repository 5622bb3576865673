#pragma once

#include <string>
#include <string_view>

namespace weft::detail {

struct Utf8Character {
    char32_t point = 0xFFFD;
    /// In bytes; 0 if the sequence is not valid.
    std::size_t length = 0;
};

/// Decodes the first character of a text that is not empty.
Utf8Character first_character(std::string_view text);
bool is_utf8(std::string_view text);
/// The text with each byte that is not part of valid UTF-8 replaced.
std::string valid_utf8(std::string_view text);

}  // namespace weft::detail
