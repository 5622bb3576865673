#include "chart.hpp"

#include <algorithm>
#include <fstream>

namespace epidemic {
namespace {

constexpr double left = 90;
constexpr double right = 780;
constexpr double top = 40;
constexpr double bottom = 380;
constexpr std::array colours{"#0072b2", "#e69f00", "#d55e00", "#009e73"};

void label(std::ostream& out, double x, double y, const char* anchor, const std::string& text,
           const char* colour = "#333") {
    out << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' fill='" << colour
        << "'>" << text << "</text>\n";
}

}  // namespace

bool draw_curves(std::span<const Census> history, const std::string& path) {
    std::uint64_t most = 1;
    for (const Census& census : history) most = std::max(most, std::ranges::max(census));
    const std::size_t last = std::max<std::size_t>(history.size(), 2) - 1;
    const auto x_of = [&](std::size_t step) {
        return left + (right - left) * static_cast<double>(step) / static_cast<double>(last);
    };
    const auto y_of = [&](std::uint64_t count) {
        return bottom - (bottom - top) * static_cast<double>(count) / static_cast<double>(most);
    };

    std::ofstream out{path};
    out << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 430' font-size='13' "
           "font-family='sans-serif'>\n<rect width='800' height='430' fill='white'/>\n";
    for (std::size_t quarter = 0; quarter <= 4; ++quarter) {
        const std::uint64_t count = most * quarter / 4;
        const std::size_t step = last * quarter / 4;
        out << "<path d='M" << left << ' ' << y_of(count) << 'H' << right << "' stroke='#ddd'/>\n";
        label(out, left - 8, y_of(count) + 4, "end", std::to_string(count));
        label(out, x_of(step), bottom + 18, "middle", std::to_string(step));
    }
    label(out, left - 8, 22, "end", "agents");
    label(out, (left + right) / 2, bottom + 38, "middle", "step");
    for (std::size_t stage = 0; stage < colours.size(); ++stage) {
        label(out, left + 40 + 120 * static_cast<double>(stage), 22, "start", stage_names[stage],
              colours[stage]);
        out << "<polyline fill='none' stroke-width='2' stroke='" << colours[stage] << "' points='";
        for (std::size_t step = 0; step < history.size(); ++step)
            out << x_of(step) << ',' << y_of(history[step][stage]) << ' ';
        out << "'/>\n";
    }
    out << "</svg>\n";
    out.close();
    return out.good();
}

}  // namespace epidemic
