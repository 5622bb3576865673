#include <weft/executor.hpp>

#include <exception>
#include <mutex>

#include <weft/detail/base/heap.hpp>

#include "schedule/running_system.hpp"

namespace weft {

void Executor::run_catching(std::size_t count, void (*task)(void*, std::size_t), void* context) {
    struct Batch {
        void (*task)(void*, std::size_t);
        void* context;
        std::size_t failed_index;
        std::exception_ptr failure;
        detail::SpinLock lock;
    } batch{task, context, count, {}, {}};

    const Task guarded = [](void* self, std::size_t index) noexcept {
        Batch& all = *static_cast<Batch*>(self);
        // Whatever this thread was in the middle of, the task is no part of it.
        const detail::RunningSystem no_system{nullptr, 0};
#if WEFT_EXCEPTIONS
        try {
            all.task(all.context, index);
        } catch (...) {
            const std::lock_guard guard{all.lock};
            if (index > all.failed_index) return;
            all.failed_index = index;
            all.failure = std::current_exception();
        }
#else
        all.task(all.context, index);
#endif
    };
    if (count != 0) run(count, guarded, &batch);
    if (batch.failure) std::rethrow_exception(batch.failure);
}

}  // namespace weft
