#pragma once

#include <cstddef>
#include <type_traits>

#include <weft/detail/base/config.hpp>

namespace weft {

/// Runs tasks, perhaps on several threads. Derive from it to put Weft on an engine's job system.
///
/// No result of a Schedule depends on which thread runs a task, or when.
class WEFT_VISIBLE Executor {
public:
    /// One piece of work. It never throws, and never waits for another task of the same call.
    using Task = void (*)(void* context, std::size_t index) noexcept;

    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    /// How many tasks can run at once. With 1, a Schedule runs its systems itself, in order.
    [[nodiscard]] virtual std::size_t concurrency() const = 0;

    /// Calls `task(context, i)` once for each i below `count`, in any order and on any threads, and
    /// returns when all have ended and their writes are visible.
    ///
    /// A task may call run() again. It is always right to run such inner tasks on the spot.
    ///
    /// Tasks must run in the caller's floating-point mode (rounding, flush-to-zero), or results
    /// will depend on which thread ran them.
    virtual void run(std::size_t count, Task task, void* context) = 0;

    /// Calls `callback(i)` for each i below `count`, through run(). Allocates nothing, and may be
    /// used inside a system. If calls throw, the exception of the lowest i reaches the caller.
    template <class Callback> void for_each_index(std::size_t count, Callback&& callback) {
        auto call = [&](std::size_t index) { callback(index); };
        run_catching(
            count,
            [](void* self, std::size_t index) { (*static_cast<decltype(call)*>(self))(index); },
            &call);
    }

private:
    void run_catching(std::size_t count, void (*task)(void*, std::size_t), void* context);
};

/// Runs tasks on the calling thread, in order.
class WEFT_VISIBLE SerialExecutor final : public Executor {
public:
    /// Always 1.
    [[nodiscard]] std::size_t concurrency() const override { return 1; }
    /// A plain loop.
    void run(std::size_t count, Task task, void* context) override {
        for (std::size_t i = 0; i < count; ++i) task(context, i);
    }
};

}  // namespace weft
