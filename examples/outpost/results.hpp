#pragma once

#include <stdexcept>

#include <weft/error.hpp>

namespace outpost {

/// For what the game cannot go on without.
inline void insist(const weft::Result& result) {
    if (!result) throw std::runtime_error{result.message()};
}

}  // namespace outpost
