#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace epidemic {

struct Options {
    std::uint64_t agents = 100'000;
    std::uint32_t steps = 200;
    std::uint64_t seed = 1;
    std::uint32_t rebalance_every = 0;
    std::string picture = "epidemic.svg";
    std::string save;
    std::string load;
};

/// Returns the exit status, if the program is to stop. Only a process that `speaks` prints why.
std::optional<int> parse_options(int count, const char* const* arguments, bool speaks,
                                 Options& options);

}  // namespace epidemic
