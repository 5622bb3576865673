#include "schedule/timer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace weft::detail {

Timer::Timer(State& state, std::string_view owner)
    : name_(state.heap, std::string{owner} + std::string{Clock::timer_suffix}),
      link_(state, TimelineLink::Kind::clock, name_.view()) {}

std::optional<float> Timer::advance(float delta) {
    Clock& clock = clock_of(link_);
    if (once && clock.elapsed != 0) return {};
    clock.accumulated += static_cast<double>(delta);
    ++clock.ticks;
    double spent = clock.accumulated;
    if (seconds != 0) {
        const auto period = static_cast<double>(seconds);
        const double periods = std::floor(clock.accumulated / period + (1 - nearly_whole));
        if (periods < 1) return {};
        spent = periods * period;
        clock.accumulated -= spent;
        // What is left of rounding would add up, and shift the rhythm by a turn in the end.
        if (clock.accumulated < period * (1 - nearly_whole)) clock.accumulated = 0;
    } else {
        if (clock.ticks < ticks) return {};
        clock.accumulated = 0;
    }
    clock.ticks = 0;
    clock.elapsed = 1;
    return static_cast<float>(std::min<double>(spent, std::numeric_limits<float>::max()));
}

void Timer::restart() {
    Clock& clock = clock_of(link_);
    clock.accumulated = clock.elapsed = 0;
    clock.ticks = 0;
}

}  // namespace weft::detail
