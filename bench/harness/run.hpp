// What a workload is given to measure itself with, and how it makes itself known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <vector>

namespace bench {

/// Timed work. Each part is called through a pointer, so the checked steps and the timed steps run
/// the same machine code, and no compiler can merge or drop a step.
struct Trial {
    /// What the time of `step` and `undo` together is divided by.
    std::size_t operations = 1;
    /// Runs before each step, off the clock. Optional.
    std::function<void()> prepare = {};
    std::function<void()> step = {};
    /// The second half of a step that ends where it began. Optional; on the clock.
    std::function<void()> undo = {};
    /// Sums the state. Called after `step` and after `undo`, for a fixed number of steps.
    std::function<std::int64_t()> check = {};
};

struct Options {
    /// The population of the workloads that state none of their own.
    std::size_t entities = 100'000;
    /// Further component types in use in each of Weft's worlds.
    std::size_t types = 0;
    /// How long a trial goes on taking samples.
    std::size_t milliseconds = 20;
};

struct Outcome {
    double value = 0;
    const char* unit = "ns";
    std::optional<std::int64_t> check;
    /// Why there is no value, or null.
    const char* skipped = nullptr;
};

/// One repetition of one row. A workload builds its world, then calls one of the measuring members.
class Run {
public:
    explicit Run(Options options) : options_(options) {}

    [[nodiscard]] std::size_t entities() const { return options_.entities; }
    [[nodiscard]] std::size_t types() const { return options_.types; }
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }

    /// Reports the median time per operation.
    void time(const Trial& trial);
    /// Reports the geometric mean of what `workload` reports with each of these populations.
    void average_over(std::initializer_list<std::size_t> populations, void (*workload)(Run&));
    /// Runs 60 frames, reports the median of 300 more, and calls `check` after the last.
    void time_frames(const std::function<void()>& frame,
                     const std::function<std::int64_t()>& check);
    /// Reports by how much `work` grows the heap, divided by `count`.
    void weigh(std::size_t count, const std::function<void()>& work);
    /// Reports a size that the workload has worked out itself.
    void report_bytes(double bytes) { outcome_ = {.value = bytes, .unit = "bytes", .check = {}}; }

private:
    Options options_;
    Outcome outcome_;
};

struct Row {
    const char* workload;
    const char* subject;
    void (*measure)(Run&);
};

/// Adds rows to the program. Define one at namespace scope in each file of workloads.
struct Rows {
    /// The rows are skipped if the population exceeds `max_entities`.
    Rows(std::initializer_list<Row> rows,
         std::size_t max_entities = std::numeric_limits<std::size_t>::max());
};

}  // namespace bench
