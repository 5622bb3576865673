#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace epidemic {

/// How many agents are in each stage.
using Census = std::array<std::uint64_t, 4>;
inline constexpr std::array stage_names{"susceptible", "exposed", "infectious", "recovered"};

/// Draws a curve for each stage, over the steps. False if the file cannot be written.
bool draw_curves(std::span<const Census> history, const std::string& path);

}  // namespace epidemic
