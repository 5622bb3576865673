#pragma once

// Link with weft::tbb.

#include <weft/weft.hpp>

namespace weft {

/// An Executor on oneTBB, with an arena of its own.
class WEFT_VISIBLE TbbExecutor final : public Executor {
public:
    /// Uses as many threads as oneTBB finds cores.
    TbbExecutor();
    /// Uses this many threads, the caller's included. An error unless it is from 1 to 4,096.
    ///
    /// A count above the number of cores raises oneTBB's limit for the process while the executor
    /// lives, unless the program has set a lower one with tbb::global_control.
    explicit TbbExecutor(std::size_t threads);
    ~TbbExecutor() override;

    /// The number of threads.
    [[nodiscard]] std::size_t concurrency() const override { return threads_; }
    /// The calling thread takes part, and every task runs in its floating-point mode. While it
    /// waits, it runs no task of another call.
    void run(std::size_t count, Task task, void* context) override;

private:
    struct Threads;
    std::size_t threads_;
    Threads* arena_;
};

}  // namespace weft
