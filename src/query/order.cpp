#include "query/order.hpp"

#include <algorithm>
#include <mutex>

#include <weft/detail/query/cursor.hpp>

#include "query/matcher.hpp"
#include "relations/tree.hpp"
#include "storage/locals.hpp"

namespace weft::detail {
namespace {

template <class Visit> void for_each_child(const Graph& graph, Visit visit) {
    for (Block* block : graph.registry.child_of->outgoing->directory) {
        if (block == nullptr) continue;
        for (const std::uint32_t w : SetBits{block->occupied}) {
            for (const std::uint32_t bit : SetBits{block->words[w]}) {
                const std::uint32_t offset = w * 64 + bit;
                visit(block->page * page_slots + offset, values_of<Outgoing>(block)[offset].target);
            }
        }
    }
}

// About one in 256 of the children, once they fill several pages.
std::size_t matches_worth_listing(const Graph& graph) {
    const std::size_t pages = count_simulated_blocks(*graph.registry.child_of->outgoing);
    return pages < 8 ? 0 : pages * 4;
}

}  // namespace

std::uint32_t Order::rank_of(const Graph& graph, Slot slot) {
    slots_.clear();
    while (ranks_[slot] == none) {
        const Slot parent = parent_of(graph, slot);
        if (parent == none) {
            ranks_[slot] = 0;
        } else {
            slots_.push_back(std::exchange(slot, parent));
        }
    }
    while (!slots_.empty()) {
        const Slot child = slots_.pop_back();
        ranks_[child] = ranks_[slot] + (slot > child ? 1 : 0);
        slot = child;
    }
    return ranks_[slot];
}

void Order::append(Slot slot) {
    if (entries.empty() || entries.back().first != slot / 64 * 64 ||
        (entries.back().bits & bits_from(slot)) != 0)
        entries.push_back({slot / 64 * 64, 0});
    entries.back().bits |= bit_of(slot);
}

bool Order::list_matches(const QuerySpec& spec) {
    const Graph& graph = graph_of(spec.storage());
    const std::size_t most_matches = matches_worth_listing(graph);
    std::size_t steps_left = most_matches * 64;
    ranked_.clear();
    // Local entities must not decide how the rest are visited.
    const auto counts = [&](const Page& page) {
        return !page.local || spec.flags.matches_only_locals;
    };
    std::size_t counted = 0;
    Pass pass{spec, Purpose::inspect};
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            if (counts(*cursor.page) && (counted += count_bits(cursor.mask[w])) > most_matches)
                return false;
            for (const std::uint32_t bit : SetBits{cursor.mask[w]})
                ranked_.push_back(cursor.page_number * page_slots + w * 64 + bit);
        }
    }
    for (std::uint64_t& entry : ranked_) {
        const bool limited = counts(graph.page(static_cast<Slot>(entry)));
        for (Slot child = static_cast<Slot>(entry), parent = 0;
             (parent = parent_of(graph, child)) != none; child = parent) {
            if (limited && steps_left-- == 0) return false;
            entry += std::uint64_t{parent > child} << 32U;
        }
    }
    std::sort(ranked_.begin(), ranked_.end());
    version = 0;
    is_partial = true;
    entries.clear();
    for (const std::uint64_t entry : ranked_) append(static_cast<Slot>(entry));
    return true;
}

void Order::rebuild(const Graph& graph) {
    version = 0;
    is_partial = false;
    late.clear();
    entries.clear();
    bool backward = false;
    for_each_child(graph, [&](Slot child, Slot parent) { backward |= parent > child; });
    if (backward) {
        ranks_.clear();
        ranks_.resize(graph.slot_table.pages.size() * page_slots, none);
        starts_.clear();
        for_each_child(graph, [&](Slot child, Slot parent) {
            const std::uint32_t above =
                ranks_[parent] != none ? ranks_[parent] : rank_of(graph, parent);
            const std::uint32_t rank = ranks_[child] = above + (parent > child ? 1 : 0);
            if (rank >= starts_.size()) starts_.resize(rank + 1);
            if (rank != 0) ++starts_[rank];
        });
        // A counting sort, which keeps slot order within a rank.
        std::uint32_t total = 0;
        for (std::uint32_t& start : starts_) total += std::exchange(start, total);
        slots_.resize_for_overwrite(total);
        for_each_child(graph, [&](Slot child, Slot /*parent*/) {
            if (ranks_[child] != 0) slots_[starts_[ranks_[child]]++] = child;
        });
        for (const Slot slot : slots_) {
            append(slot);
            late.set(slot);
        }
    }
    version = graph.tree_version;
}

// Whether a pass gets a partial order shows, in what it does with entities that start to match. So
// that follows from the world alone, and not from whether the whole order is at hand.
Order& acquire_order(const QuerySpec& spec) {
    Matcher& matcher = matcher_of(spec.storage());
    const std::lock_guard guard{matcher.readers_lock};
    if (matches_worth_listing(matcher) != 0) {
        Order& own = matcher.partial_orders.take(matcher);
        Finally give_back{[&] { matcher.partial_orders.give_back(own); }};
        if (own.list_matches(spec)) {
            give_back.dismiss();
            return own;
        }
    }
    if (matcher.order == nullptr || !matcher.order->is_current(matcher)) {
        if (matcher.order == nullptr || matcher.order->users != 0)
            matcher.order = &matcher.orders.take(matcher);
        matcher.order->rebuild(matcher);
    }
    ++matcher.order->users;
    return *matcher.order;
}

void release_order(Matcher& matcher, Order& order) noexcept {
    const std::lock_guard guard{matcher.readers_lock};
    if (order.is_partial) return matcher.partial_orders.give_back(order);
    if (--order.users == 0 && &order != matcher.order) matcher.orders.give_back(order);
}

}  // namespace weft::detail
