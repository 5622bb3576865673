#pragma once

// The bytes of a library's file, before the system's loader sees them.

#include <span>
#include <string>

namespace weft::detail {

/// Returns why the file cannot be loaded, or nothing. The system's loader maps an ELF file without
/// looking at its length, and dies of a signal at the first page that is missing.
///
/// It also rebinds symbols, so that this build uses no variable of an earlier one: GCC's unique
/// symbols become weak, which lets the library be unloaded too, and Weft's templates become hidden.
std::string prepare_image(std::span<char> file);

}  // namespace weft::detail
