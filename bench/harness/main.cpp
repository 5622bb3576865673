// Offers the rows of one library through Google Benchmark, named <workload>/<subject>.
#include <charconv>
#include <cstdio>
#include <string>
#include <string_view>
#include <system_error>

#include <benchmark/benchmark.h>

#include "harness/heap.hpp"
#include "harness/run.hpp"

namespace bench {
namespace {

Options options;

void measure(benchmark::State& state, const Row& row, std::size_t max_entities) {
    if (options.entities > max_entities) {
        state.SkipWithError("its handles cannot name so many entities");
        return;
    }
    Run run{options};
    const Outcome& outcome = run.outcome();
    while (state.KeepRunning()) row.measure(run);
    if (outcome.skipped != nullptr) {
        state.SkipWithError(outcome.skipped);
        return;
    }
    state.SetLabel(outcome.unit);
    state.counters["value"] = outcome.value;
    if (outcome.check) state.counters["check"] = static_cast<double>(*outcome.check);
}

bool read_flag(std::string_view argument, std::string_view prefix, std::size_t least,
               std::size_t& value) {
    if (!argument.starts_with(prefix)) return false;
    const char* end = argument.data() + argument.size();
    const auto result = std::from_chars(argument.data() + prefix.size(), end, value);
    return result.ec == std::errc{} && result.ptr == end && value >= least;
}

}  // namespace

Rows::Rows(std::initializer_list<Row> rows, std::size_t max_entities) {
    for (const Row& row : rows) {
        const std::string name = std::string{row.workload} + "/" + row.subject;
        // Google Benchmark finds an iteration count by calling a function again and again, which
        // would build the world each time. So a row is one iteration, and takes its own samples.
        benchmark::RegisterBenchmark(name.c_str(), measure, row, max_entities)
            ->Iterations(1)
            ->Unit(benchmark::kMillisecond);
    }
}

}  // namespace bench

int main(int argc, char** argv) {
    bench::keep_freed_memory();
    benchmark::Initialize(&argc, argv);
    for (int i = 1; i < argc; ++i) {
        if (!bench::read_flag(argv[i], "--entities=", 1000, bench::options.entities) &&
            !bench::read_flag(argv[i], "--types=", 0, bench::options.types) &&
            !bench::read_flag(argv[i], "--milliseconds=", 0, bench::options.milliseconds)) {
            std::fprintf(stderr,
                         "Cannot use '%s'. Give --entities=N (1000 or more), --types=N, "
                         "--milliseconds=N or a flag that --help lists.\n",
                         argv[i]);
            return 2;
        }
    }
    const std::size_t rows = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return rows == 0 ? 1 : 0;
}
