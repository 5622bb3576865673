#pragma once

// The terms that follow a relation to any depth: a pair of a transitive relation, below() and Up.
//
// Each asks whether a chain of pairs leads from a slot to a goal. A short climb usually says so.
// Otherwise one walk down from the goals marks every slot that passes, so that a pass over a deep
// chain takes linear time. A pass makes that walk at the start if it is the cheapest way to its
// matches, and else once its climbs have cost as much.

#include <weft/detail/query/spec.hpp>

#include "relations/chains.hpp"

namespace weft::detail {

/// What such a term asks, as the world is now.
struct Route {
    /// False for any other term. `key` is the term's current_key().
    bool find(const Graph& graph, const Term& term, const Key& key);
    [[nodiscard]] WEFT_INLINE bool is_goal(Slot slot) const {
        return holders != nullptr ? holders->has(slot) : slot == target;
    }
    template <class Visit> void for_each_goal(Visit visit) const {
        if (target != none) visit(target);
        if (holders == nullptr) return;
        for (Slot slot = holders->next_holder(0); slot != none;
             slot = holders->next_holder(slot + 1))
            visit(slot);
    }

    /// Null if nothing can pass.
    const Column* relation = nullptr;
    /// The goals are the holders of this column, or else the one target.
    const Column* holders = nullptr;
    Slot target = none;
};

/// The slots that pass one such term, for one pass or one watch.
struct Chain : Pinned {
    /// A watch keeps its chain up to date itself.
    Chain(Storage& storage, bool of_watch);

    /// Marks the slots that pass. It gives up, with the result false, beyond `limit` of them.
    bool build(const Graph& graph, const Route& route,
               std::size_t limit = ~std::size_t{0}) noexcept;
    /// Whether `members` can be read without the lock.
    [[nodiscard]] bool is_ready(const Route& route) const {
        return watched || (leads && is_current(route));
    }
    /// Whether the slot passes. Safe on any thread, as is the next.
    bool passes(const Graph& graph, const Route& route, Slot slot);
    /// The goal that is fewest steps away, or `none`. The order of links breaks ties.
    Slot nearest(const Graph& graph, const Route& route, Slot slot);
    void clear() noexcept;

    const Term* term = nullptr;
    /// The chain of the query's next such term.
    Chain* next = nullptr;
    SlotSet members;
    /// The holders that it was built for. A watch uses it as working memory.
    SlotSet goals;
    SlotSet waiting;
    /// How many members it was built with.
    std::size_t count = 0;
    const bool watched;
    /// Whether it was built before the pass began.
    bool leads = false;
    Storage& world;

private:
    struct Nearest {
        Slot goal;
        std::uint32_t distance;
    };

    [[nodiscard]] bool has_same_links(const Route& route) const;
    [[nodiscard]] bool is_current(const Route& route) const;
    [[nodiscard]] bool has_same_goals(const Column& holders) const;
    /// As is_current(), after comparing the goals if that is cheaper than a search.
    bool confirm(const Route& route);
    /// Counts the steps of a search, and brings `members` up to date once that is worth it.
    void charge(const Graph& graph, const Route& route, std::size_t steps);
    Slot search_nearest(const Graph& graph, const Route& route, Slot from, std::size_t& steps);
    void list_nearest(const Graph& graph, const Route& route);

    SpinLock lock_;
    /// What it was built for; null if it was not.
    const Column* relation_ = nullptr;
    std::uint64_t link_version_ = 0;
    Version version_{};
    /// Those of all searches since then, and of the latest.
    std::size_t steps_ = 0;
    std::size_t last_steps_ = 0;
    /// For each goal and member, the nearest goal, which may be itself. Empty until it is needed.
    Vector<Nearest> nearest_;
    Vector<Slot> queue_;
};

/// The chain of a term in a list, or null.
inline Chain* chain_of(Chain* list, const Term& term) {
    while (list != nullptr && list->term != &term) list = list->next;
    return list;
}

/// Those of `candidates`, in word `w` of the page, that pass. `chain` may be null.
Word following(const Graph& graph, const Route& route, Chain* chain, const Page& page,
               std::uint32_t w, Word candidates);

/// The chains for one pass of the query; null if it needs none. Safe on any thread.
class BorrowedChains : Pinned {
public:
    explicit BorrowedChains(const QuerySpec& spec) : list_(acquire(spec)) {}
    ~BorrowedChains() { release(list_); }
    [[nodiscard]] Chain* get() const { return list_; }

    static Chain* acquire(const QuerySpec& spec);
    static void release(Chain* list) noexcept;

private:
    Chain* list_;
};

}  // namespace weft::detail
