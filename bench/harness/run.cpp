#include "harness/run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "harness/heap.hpp"

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int checked_steps = 2;
// A sample this long makes the cost of reading the clock negligible.
constexpr double shortest_sample_ns = 50'000;
// A slow step gets this many times as long to reach three samples, the fewest that outvote an
// outlier.
constexpr std::size_t patience = 3;
// Keeps a check exact in a JSON number.
constexpr std::int64_t check_modulus = 1'000'000'007;

template <class Work> double nanoseconds(const Work& work) {
    const auto start = Clock::now();
    work();
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

double median(std::vector<double>& samples) {
    const auto middle = samples.begin() + (std::ssize(samples) - 1) / 2;
    std::nth_element(samples.begin(), middle, samples.end());
    return *middle;
}

struct CheckedSteps {
    std::int64_t check = 0;
    double last_step_ns = 0;
};

// These steps are also the warm-up: they fill the caches and touch the heap's pages.
CheckedSteps run_checked_steps(const Trial& trial) {
    CheckedSteps result;
    for (int i = 0; i < checked_steps; ++i) {
        if (trial.prepare) trial.prepare();
        result.last_step_ns = 0;
        for (const auto* half : {&trial.step, &trial.undo}) {
            if (!*half) continue;
            result.last_step_ns += nanoseconds(*half);
            result.check = (result.check * 31 + trial.check()) % check_modulus;
        }
    }
    return result;
}

double sample(const Trial& trial, std::size_t steps) {
    if (trial.prepare) trial.prepare();
    return nanoseconds([&] {
        for (std::size_t i = 0; i < steps; ++i) {
            trial.step();
            if (trial.undo) trial.undo();
        }
    });
}

}  // namespace

void Run::time(const Trial& trial) {
    const CheckedSteps checked = run_checked_steps(trial);
    outcome_.check = checked.check;
    // A step that outlasts the whole allowance would give one sample, and this is one.
    if (checked.last_step_ns > 1e6 * static_cast<double>(options_.milliseconds * patience)) {
        outcome_.value = checked.last_step_ns / static_cast<double>(trial.operations);
        return;
    }

    const auto start = Clock::now();
    std::size_t steps = 1;
    std::vector<double> samples{sample(trial, steps)};
    while (!trial.prepare && samples[0] < shortest_sample_ns) {
        steps *= 2;
        samples[0] = sample(trial, steps);
    }
    const auto wants_more = [&] {
        const std::size_t allowance = options_.milliseconds * (samples.size() < 3 ? patience : 1);
        return Clock::now() - start < std::chrono::milliseconds(allowance);
    };
    while (wants_more()) samples.push_back(sample(trial, steps));
    outcome_.value = median(samples) / static_cast<double>(steps * trial.operations);
}

void Run::average_over(std::initializer_list<std::size_t> populations, void (*workload)(Run&)) {
    double product = 1;
    std::int64_t check = 0;
    for (const std::size_t population : populations) {
        Run sized{options_};
        sized.options_.entities = population;
        workload(sized);
        product *= sized.outcome_.value;
        check = (check * 31 + sized.outcome_.check.value_or(0)) % check_modulus;
    }
    outcome_.value = std::pow(product, 1 / static_cast<double>(populations.size()));
    outcome_.check = check;
}

void Run::time_frames(const std::function<void()>& frame,
                      const std::function<std::int64_t()>& check) {
    std::vector<double> samples(300);
    for (int i = 0; i < 60; ++i) frame();
    for (double& time : samples) time = nanoseconds(frame);
    outcome_.value = median(samples);
    outcome_.check = check();
}

void Run::weigh(std::size_t count, const std::function<void()>& work) {
    outcome_.unit = "bytes";
    const std::optional<double> before = heap_in_use();
    work();
    const std::optional<double> after = heap_in_use();
    if (before && after) {
        outcome_.value = (*after - *before) / static_cast<double>(count);
    } else {
        outcome_.skipped = "counting the heap needs glibc 2.33 or later";
    }
}

}  // namespace bench
