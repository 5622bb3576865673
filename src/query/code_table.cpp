#include "query/code_table.hpp"

#include <algorithm>

namespace weft::detail {

bool CodeTable::put(Slot slot, Entity entity, std::uint64_t code) {
    Node& node = nodes_.open(page_of(slot))[offset_of(slot)];
    if (node.entity == entity && node.code == code) return false;
    erase(slot);
    if (2 * (codes_ + 1) > roots_.size()) grow();
    node = {code, entity};
    ++size_;
    const std::size_t at = probe(code);
    if (entry(at).lowest) {
        slot = meld(roots_[at], slot);
    } else {
        ++codes_;
    }
    roots_[at] = slot;
    entry(at) = {code, nodes_[slot].entity};
    return true;
}

bool CodeTable::erase(Slot slot) noexcept {
    if (!entity_at(slot)) return false;
    const Node node = std::exchange(nodes_[slot], {});
    --size_;
    Slot heir = meld_siblings(node.child);
    if (node.previous == none) {
        const std::size_t at = probe(node.code);
        if (heir == none) {
            vacate(at);
        } else {
            roots_[at] = heir;
            entry(at).lowest = nodes_[heir].entity;
        }
        return true;
    }
    // What lay below it is no lower than its parent, and so can take its place.
    if (heir != none) {
        nodes_[heir].previous = node.previous;
        nodes_[heir].next = node.next;
    }
    if (node.next != none) nodes_[node.next].previous = heir != none ? heir : node.previous;
    Node& before = nodes_[node.previous];
    (before.child == slot ? before.child : before.next) = heir != none ? heir : node.next;
    return true;
}

void CodeTable::release() noexcept {
    nodes_.release();
    lines_.release();
    roots_.release();
    codes_ = size_ = 0;
}

// Depth first. Each list of siblings is walked back once, to find its parent.
Slot CodeTable::successor(Slot slot) const {
    if (nodes_[slot].child != none) return nodes_[slot].child;
    while (nodes_[slot].next == none) {
        Slot from = none;
        do {
            from = std::exchange(slot, nodes_[slot].previous);
            if (slot == none) return none;
        } while (nodes_[slot].child != from);
    }
    return nodes_[slot].next;
}

// Makes one of two roots the first child of the other, which it returns.
Slot CodeTable::meld(Slot a, Slot b) noexcept {
    if (nodes_[b].entity < nodes_[a].entity) std::swap(a, b);
    Node& parent = nodes_[a];
    if (parent.child != none) nodes_[parent.child].previous = b;
    nodes_[b].next = std::exchange(parent.child, b);
    nodes_[b].previous = a;
    return a;
}

// In pairs from the front, and then those from the back, which is what keeps the heap shallow.
Slot CodeTable::meld_siblings(Slot first) noexcept {
    Slot pairs = none;
    while (first != none) {
        Slot pair = first;
        first = nodes_[pair].next;
        if (first != none) pair = meld(pair, std::exchange(first, nodes_[first].next));
        nodes_[pair].next = std::exchange(pairs, pair);
    }
    if (pairs == none) return none;
    Slot root = std::exchange(pairs, nodes_[pairs].next);
    while (pairs != none) root = meld(root, std::exchange(pairs, nodes_[pairs].next));
    nodes_[root].next = nodes_[root].previous = none;
    return root;
}

// Pulls back each later entry whose search would otherwise stop at the hole.
void CodeTable::vacate(std::size_t hole) noexcept {
    const std::size_t mask = roots_.size() - 1;
    for (std::size_t at = (hole + 1) & mask; entry(at).lowest; at = (at + 1) & mask) {
        if (((at - home_of(entry(at).code)) & mask) < ((at - hole) & mask)) continue;
        entry(hole) = entry(at);
        roots_[hole] = roots_[at];
        hole = at;
    }
    entry(hole) = {};
    --codes_;
}

void CodeTable::grow() {
    const std::size_t count = std::max<std::size_t>(4, 2 * lines_.size());
    Vector<Line> lines{lines_.heap()};
    Vector<Slot> roots{lines_.heap()};
    lines.resize(count);
    roots.resize(count * line_entries);
    lines.swap(lines_);
    roots.swap(roots_);
    shift_ = 64 - highest_bit(count);
    for (std::size_t i = 0; i < roots.size(); ++i) {
        const Entry& old = lines[i / line_entries].entries[i % line_entries];
        if (!old.lowest) continue;
        const std::size_t at = probe(old.code);
        entry(at) = old;
        roots_[at] = roots[i];
    }
}

}  // namespace weft::detail
