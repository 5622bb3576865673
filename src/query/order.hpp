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
class QuerySpec;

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
          starts_(storage.heap),
          ranked_(storage.heap) {}
    void rebuild(const Graph& graph);
    /// Lists the query's present matches alone. False if that would save too little on rebuild().
    bool list_matches(const QuerySpec& spec);
    [[nodiscard]] bool is_current(const Graph& graph) const {
        return version == graph.tree_version ||
               (entries.empty() && version >= graph.backward_version);
    }
    [[nodiscard]] bool is_slot_order() const { return entries.empty() && !is_partial; }

    /// The slots above rank 0.
    SlotSet late;
    /// Those slots, by rank and then by slot.
    Vector<Entry> entries;
    /// The Graph::tree_version that it was built for.
    std::uint64_t version = 0;
    /// A pass keeps its order to the end, whatever happens to the hierarchy meanwhile.
    std::uint32_t users = 0;
    /// Whether it is one pass's, and `entries` has all that that visits, those of rank 0 too.
    bool is_partial = false;

private:
    std::uint32_t rank_of(const Graph& graph, Slot slot);
    void append(Slot slot);

    Vector<std::uint32_t> ranks_;
    Vector<Slot> slots_;
    Vector<std::uint32_t> starts_;
    /// A rank in the upper half, and a slot.
    Vector<std::uint64_t> ranked_;
};

/// An order for one pass of the query. Safe on any thread, as is releasing.
Order& acquire_order(const QuerySpec& spec);
void release_order(Matcher& matcher, Order& order) noexcept;

}  // namespace weft::detail
