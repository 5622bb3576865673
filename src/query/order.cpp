#include "query/order.hpp"

#include <mutex>

#include "query/matcher.hpp"
#include "relations/tree.hpp"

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

void Order::rebuild(const Graph& graph) {
    version = 0;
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
        Slot last = none;
        for (const Slot slot : slots_) {
            if (slot < last || slot / 64 != last / 64) entries.push_back({slot / 64 * 64, 0});
            entries.back().bits |= bit_of(slot);
            late.set(slot);
            last = slot;
        }
    }
    version = graph.tree_version;
}

Order& acquire_order(Matcher& matcher) {
    const std::lock_guard guard{matcher.readers_lock};
    if (matcher.order == nullptr || matcher.order->version != matcher.tree_version) {
        if (matcher.order == nullptr || matcher.order->users != 0)
            matcher.order = &matcher.orders.take(matcher);
        matcher.order->rebuild(matcher);
    }
    ++matcher.order->users;
    return *matcher.order;
}

void release_order(Matcher& matcher, Order& order) noexcept {
    const std::lock_guard guard{matcher.readers_lock};
    if (--order.users == 0 && &order != matcher.order) matcher.orders.give_back(order);
}

}  // namespace weft::detail
