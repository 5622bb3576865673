#include <weft/tbb.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <set>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace weft {
namespace {

constexpr std::size_t max_threads = 4096;

std::size_t checked(std::size_t threads) {
    if (threads != 0 && threads <= max_threads) return threads;
    detail::fail({}, ErrorCode::invalid_argument,
                 "A TbbExecutor was asked for " + std::to_string(threads) +
                     " threads. Ask for 1 to 4096, or give no number to use every core.");
}

/// Asks oneTBB to allow a number of threads for as long as it lives. oneTBB obeys the lowest of the
/// limits that exist, so all executors share one, which is the largest of their counts.
class Allowance : detail::Pinned {
public:
    explicit Allowance(std::size_t count) {
        const std::lock_guard guard{shared().mutex};
        entry_ = shared().counts.insert(count);
        apply();
    }
    ~Allowance() {
        const std::lock_guard guard{shared().mutex};
        shared().counts.erase(entry_);
        apply();
    }

private:
    struct Shared {
        std::mutex mutex;
        std::multiset<std::size_t> counts;
        std::size_t largest = 0;
        std::optional<tbb::global_control> limit;
    };

    // Never destroyed, as an executor that a static owns may outlive it.
    static Shared& shared() {
        static Shared& one = *new Shared;
        return one;
    }

    static void apply() {
        Shared& all = shared();
        const std::size_t largest = all.counts.empty() ? 0 : *all.counts.rbegin();
        if (std::exchange(all.largest, largest) == largest) return;
        all.limit.reset();
        // A limit that raises nothing would only hold down the host's own work.
        constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
        if (largest > tbb::global_control::active_value(parallelism) &&
            largest > static_cast<std::size_t>(tbb::info::default_concurrency())) {
            all.limit.emplace(parallelism, largest);
        }
    }

    std::multiset<std::size_t>::iterator entry_;
};

}  // namespace

struct TbbExecutor::Threads {
    explicit Threads(std::size_t count) : allowance(count), arena(static_cast<int>(count)) {
        arena.initialize();
    }
    Allowance allowance;
    tbb::task_arena arena;
};

TbbExecutor::TbbExecutor()
    : TbbExecutor(static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())) {}

TbbExecutor::TbbExecutor(std::size_t threads)
    : threads_(checked(threads)), arena_(new Threads{threads}) {}

TbbExecutor::~TbbExecutor() { delete arena_; }

void TbbExecutor::run(std::size_t count, Task task, void* context) {
    // Each thread draws indexes from one counter, which balances uneven tasks at the cost of one
    // oneTBB task a thread.
    std::atomic<std::size_t> next{0};
    const auto drain = [&](std::size_t /*thread*/) {
        for (auto index = next++; index < count; index = next++) task(context, index);
    };
    const std::size_t threads = std::min(count, threads_);
    if (threads <= 1) return drain(0);
    // Isolated, so that cancelling the caller's own task group cannot drop tasks. It captures the
    // floating-point mode here, because entering the arena switches to the arena's.
    tbb::task_group_context group{tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings};
    arena_->arena.execute([&] {
        // A thread that waits for inner tasks must not start an outer one in the middle of its own.
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, threads, drain, tbb::simple_partitioner{}, group);
        });
    });
}

}  // namespace weft
