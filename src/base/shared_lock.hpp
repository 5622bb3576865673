#pragma once

#include <cstdint>

#include "base/atomic.hpp"

namespace weft::detail {

void yield_thread() noexcept;

/// A lock for one writer or many readers. Its sections may be long, so a waiting thread yields.
class SharedLock {
public:
    void lock() noexcept {
        while ((atomic_or(state_, writer) & writer) != 0) yield_thread();
        while (atomic_read(state_) != writer) yield_thread();
    }
    void unlock() noexcept { atomic_subtract(state_, writer); }

    void lock_shared() noexcept {
        while ((atomic_add(state_, 1U) & writer) != 0) {
            atomic_subtract(state_, 1U);
            while ((atomic_read(state_) & writer) != 0) yield_thread();
        }
    }
    void unlock_shared() noexcept { atomic_subtract(state_, 1U); }

private:
    static constexpr std::uint32_t writer = 1U << 31U;
    /// That bit, and the number of readers.
    std::uint32_t state_ = 0;
};

}  // namespace weft::detail
