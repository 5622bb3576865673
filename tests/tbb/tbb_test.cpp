#include <atomic>
#include <cfenv>
#include <chrono>
#include <optional>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include <weft/tbb.hpp>

namespace {

using testing::Each;
using weft::TbbExecutor;

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
std::size_t limit() { return tbb::global_control::active_value(parallelism); }
std::size_t cores() { return static_cast<std::size_t>(tbb::info::default_concurrency()); }

/// Gives up in the end, so that a fault fails a test and does not hang it.
template <class Condition> bool eventually(Condition condition) {
    for (int tries = 0; tries < 30'000 && !condition(); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    return condition();
}

/// What `probe` gives on each of the executor's threads. No task ends before all have begun.
template <class Probe> std::vector<int> on_every_thread(TbbExecutor& executor, Probe probe) {
    std::vector<int> found(executor.concurrency());
    std::atomic<std::size_t> begun{0};
    executor.for_each_index(found.size(), [&](std::size_t i) {
        ++begun;
        EXPECT_TRUE(eventually([&] { return begun == found.size(); }));
        found[i] = probe();
    });
    return found;
}

TEST(Tbb, EveryThreadRoundsAsTheCallerDoesNow) {
    TbbExecutor executor{3};
    for (const int mode : {FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST}) {
        std::fesetround(mode);
        EXPECT_THAT(on_every_thread(executor, [] { return std::fegetround(); }), Each(mode));
        EXPECT_EQ(std::fegetround(), mode);
    }
}

#ifdef __SSE__
TEST(Tbb, EveryThreadFlushesToZeroIfTheCallerDoes) {
    const auto flushes = [] {
        const volatile float tiny = 1e-30F;
        const volatile float product = tiny * 1e-10F;
        return product == 0 ? 1 : 0;
    };
    TbbExecutor executor{3};
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    EXPECT_THAT(on_every_thread(executor, flushes), Each(1));
    TbbExecutor made_while_flushing{3};
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
    EXPECT_THAT(on_every_thread(made_while_flushing, flushes), Each(0));
}
#endif

TEST(Tbb, AThreadThatWaitsForItsInnerTasksStartsNoOtherWork) {
    static thread_local int owner = -1;
    TbbExecutor executor{4};
    std::atomic<int> intrusions{0};
    for (int round = 0; round < 30; ++round) {
        executor.for_each_index(3, [&](std::size_t outer) {
            if (std::exchange(owner, static_cast<int>(outer)) != -1) ++intrusions;
            for (int inner = 0; inner < 4; ++inner) {
                executor.for_each_index(2, [&](std::size_t i) {
                    if (owner != -1 && owner != static_cast<int>(outer)) ++intrusions;
                    std::this_thread::sleep_for(std::chrono::microseconds{100 + 900 * i});
                });
            }
            owner = -1;
        });
    }
    EXPECT_EQ(intrusions, 0);
}

TEST(Tbb, EachExecutorGetsItsThreadsWhateverOthersExist) {
    const auto one = [] { return 1; };
    std::optional<TbbExecutor> small{std::in_place, cores() + 2};
    std::optional<TbbExecutor> large{std::in_place, cores() + 6};
    ASSERT_EQ(limit(), cores() + 6);
    EXPECT_THAT(on_every_thread(*large, one), Each(1));
    large.reset();
    EXPECT_EQ(limit(), cores() + 2);

    large.emplace(cores() + 6);
    small.emplace(cores() + 2);
    large.reset();
    ASSERT_EQ(limit(), cores() + 2);
    EXPECT_THAT(on_every_thread(*small, one), Each(1));
    small.reset();
    EXPECT_EQ(limit(), cores());
}

TEST(Tbb, TheHostsOwnLimitStands) {
    for (const std::size_t chosen : {std::size_t{1}, cores() + 9}) {
        const tbb::global_control hosts{parallelism, chosen};
        const TbbExecutor executor{cores() + 2};
        EXPECT_EQ(limit(), chosen);
    }
}

}  // namespace
