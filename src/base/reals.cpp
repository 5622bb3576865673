#include "base/reals.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace weft::detail {
namespace {

template <class Real> void append_shortest(std::string& out, Real number) {
// Apple's systems have std::to_chars for floats only from macOS 13.3 and iOS 16.3 on. In a
// browser its tables would be 100 KB more to download.
#if defined(__EMSCRIPTEN__) ||                                                           \
    (defined(__APPLE__) && __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ + 0 < 130300 && \
     __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__ + 0 < 160300)
    out += rounded_text(number, sizeof number == sizeof(float), 17);
#else
    char text[32];
    out.append(text, std::to_chars(text, text + sizeof text, number).ptr);
#endif
}

}  // namespace

void append_real(std::string& out, float number) { append_shortest(out, number); }
void append_real(std::string& out, double number) { append_shortest(out, number); }

std::string rounded_text(double number, bool single, int most_digits) {
    const std::string sign = std::bit_cast<std::int64_t>(number) < 0 ? "-" : "";
    if (!is_finite(number)) return sign + (is_nan(number) ? "nan" : "inf");
    char text[48];
    for (int digits = 1; digits <= most_digits; ++digits) {
        std::snprintf(text, sizeof text, "%.*e", digits - 1, number);
        if ((single ? std::strtof(text, nullptr) : std::strtod(text, nullptr)) == number) break;
    }
    // Only the digits and the exponent are taken, as the point is the locale's.
    std::string digits = text;
    const std::string exponent = digits.substr(digits.rfind('e'));
    digits.resize(digits.size() - exponent.size());
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    while (digits.size() > 1 && digits.back() == '0') digits.pop_back();

    std::string scientific = digits.substr(0, 1);
    if (digits.size() > 1) scientific.append(".").append(digits, 1);
    scientific += exponent;
    const int power = std::stoi(exponent.substr(1));
    const auto places = static_cast<std::size_t>(std::abs(power));
    std::string fixed = digits;
    if (power < 0) {
        fixed = "0." + std::string(places - 1, '0') + digits;
    } else if (places + 1 < digits.size()) {
        fixed.insert(places + 1, 1, '.');
    } else if (places < scientific.size()) {
        std::snprintf(text, sizeof text, "%.0f", number);
        fixed = text + sign.size();
    } else {
        fixed = scientific;
    }
    return sign + (fixed.size() <= scientific.size() ? fixed : scientific);
}

}  // namespace weft::detail
