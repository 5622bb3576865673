#pragma once

// A system goes in the first wave that keeps it behind every earlier system that it conflicts with.
// All that the earlier ones ask comes down to a least wave for each way of using each thing, so
// placing a system takes a look for each of its uses, however many came before.

#include "base/heap_map.hpp"
#include "schedule/footprint.hpp"

namespace weft::detail {

struct GroupRecord;
struct SystemRecord;

/// Gives waves to the systems of one phase, in their order.
class Waves {
public:
    explicit Waves(Heap& heap) : floors_(heap), leads_(heap) {}

    /// Sets the system's wave, and returns the number of things that it looked up.
    std::size_t place(SystemRecord& system);
    void clear() noexcept {
        floors_.clear();
        leads_.clear();
        world_ = {};
        any_ = end_ = 0;
    }

private:
    /// The least wave for a later system that reads something, or writes it.
    struct Floor {
        std::uint32_t read = 0;
        std::uint32_t write = 0;
    };

    [[nodiscard]] std::uint32_t first_for(const Footprint& footprint);
    /// Gives the system the conditions of the groups that it leads, and returns the least wave that
    /// the leads of its other groups allow.
    std::uint32_t join_groups(SystemRecord& system);

    HeapMap<Use::Thing, Floor> floors_;
    /// The first system of each group that has a gate. The others need its verdict.
    HeapMap<const GroupRecord*, const SystemRecord*> leads_;
    /// For reading the whole world, and for writing any part of it.
    Floor world_;
    /// The least wave for any later system, and the first that is empty.
    std::uint32_t any_ = 0;
    std::uint32_t end_ = 0;
};

}  // namespace weft::detail
