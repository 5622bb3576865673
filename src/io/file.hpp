#pragma once

#include <filesystem>

#include "io/bytes.hpp"

namespace weft::detail::io {

/// The path in UTF-8, for messages.
std::string path_text(const std::filesystem::path& path);

std::vector<std::byte> read_file(const std::filesystem::path& path, const Limits& limits);

/// Writes beside the file, syncs and renames, so that the file is always whole: the old or the new.
/// The new file has the old one's permissions and owner, or else the result gets a note.
void replace_file(const std::filesystem::path& path, Bytes contents, Result& result);

}  // namespace weft::detail::io
