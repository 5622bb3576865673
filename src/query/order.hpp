#pragma once

// An order of slots in which parents come before their children.
//
// An entity's rank counts the links, on its way to the root, whose parent lies in a later slot than
// the child. Slot order within each rank then does the job, and a hierarchy that was built parents
// first is all of rank 0 and iterates as fast as any query.

#include "relations/graph.hpp"
#include "storage/slot_set.hpp"

namespace weft::detail {

struct Matcher;

struct Order : Pinned {
    struct Entry {
        /// The first slot of a word.
        Slot first;
        Word bits;
    };

    explicit Order(Storage& storage)
        : late(storage),
          entries(storage.heap),
          ranks_(storage.heap),
          slots_(storage.heap),
          starts_(storage.heap) {}
    void rebuild(const Graph& graph);

    /// The slots above rank 0.
    SlotSet late;
    /// Those slots, by rank and then by slot.
    Vector<Entry> entries;
    /// The Graph::tree_version that it was built for.
    std::uint64_t version = 0;
    /// A pass keeps its order to the end, whatever happens to the hierarchy meanwhile.
    std::uint32_t users = 0;

private:
    std::uint32_t rank_of(const Graph& graph, Slot slot);

    Vector<std::uint32_t> ranks_;
    Vector<Slot> slots_;
    Vector<std::uint32_t> starts_;
};

/// The current order, for one more user. Safe on any thread, as is releasing.
Order& acquire_order(Matcher& matcher);
void release_order(Matcher& matcher, Order& order) noexcept;

}  // namespace weft::detail
