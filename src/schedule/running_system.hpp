#pragma once

// Tells a call that comes through a capture which system it is from.

#include <cstdint>

#include <weft/detail/base/heap.hpp>

namespace weft::detail {

struct Storage;

/// While it lives, this thread runs a part of a system; or, without a world, some other task.
class RunningSystem : Pinned {
public:
    RunningSystem(const Storage* of, std::uint64_t place) noexcept;
    ~RunningSystem();
    /// This thread's innermost, or null.
    static const RunningSystem* current() noexcept;

    const Storage* world;
    /// Rises in the order in which one thread would run the parts of a phase.
    std::uint64_t rank;

private:
    const RunningSystem* outer_;
};

}  // namespace weft::detail
