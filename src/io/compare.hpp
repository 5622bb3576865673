#pragma once

#include "io/contents.hpp"

namespace weft::detail::io {

struct Mismatch {
    /// As `.route[2].x`.
    std::string path;
    std::string first;
    std::string second;
};

/// Where two values first differ, by the same rules as the checksum.
std::optional<Mismatch> compare(const Contents& first, const IdView& a, const Contents& second,
                                const IdView& b);

}  // namespace weft::detail::io
