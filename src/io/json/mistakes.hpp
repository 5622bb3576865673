#pragma once

// Says why a text is not JSON, in the terms of the person who typed it.

#include <string>
#include <string_view>

namespace weft::detail::io {

struct SyntaxMistake {
    std::size_t offset;
    /// The cause and the remedy, as sentences.
    std::string problem;
};

/// `stop` is the offset of the last character that the parser read, and `complaint` its message.
SyntaxMistake find_mistake(std::string_view text, std::size_t stop, std::string_view complaint);

}  // namespace weft::detail::io
