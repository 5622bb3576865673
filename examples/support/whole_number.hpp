#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include <CLI/CLI.hpp>

namespace examples {

/// Left to itself, CLI11 reads "010" as octal and lets "-1" wrap around.
inline CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
    const auto check = [=](std::string& text) -> std::string {
        std::uint64_t value = 0;
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, value);
        if (error != std::errc{} || stop != end || value < least || value > most) {
            return "'" + text + "' is not a whole number from " + std::to_string(least) + " to " +
                   std::to_string(most);
        }
        text = std::to_string(value);
        return "";
    };
    return {check, ""};
}

}  // namespace examples
