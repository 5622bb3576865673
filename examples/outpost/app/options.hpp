#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace outpost {

struct Options {
    bool headless = false;
    bool inspect = false;
    std::optional<std::uint64_t> frames;
    std::string script;
    std::string data = OUTPOST_DATA;
    std::string rules = OUTPOST_RULES;
    std::string save = "outpost.weft";
    std::string png;

    std::optional<std::uint16_t> serve;
    std::optional<std::uint16_t> join;
    std::string host = "127.0.0.1";
    unsigned loss_percent = 0;
    unsigned delay_milliseconds = 0;
    std::string report;
};

/// Gives the exit status if the program is to end here, after help or a mistake.
std::optional<int> parse_options(int count, const char* const* arguments, Options& options);

}  // namespace outpost
