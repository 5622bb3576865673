#include "query/code_table.hpp"

#include <algorithm>

namespace weft::detail {

bool CodeTable::put(Slot slot, Entity entity, std::uint64_t code) {
    Node& node = nodes_.open(page_of(slot))[offset_of(slot)];
    if (node.entity == entity && node.code == code) return false;
    erase(slot);
    if (codes_ >= lines_.size() * line_entries / 2) grow();
    node = {code, entity};
    ++size_;
    all_codes_ |= code;
    const std::size_t at = probe(code);
    codes_ += root(at) == none ? 1U : 0U;
    tag(at) = tag_of(code);
    root(at) = root(at) != none ? meld(root(at), slot) : slot;
    return true;
}

std::size_t CodeTable::probe(std::uint64_t code) const {
    const std::uint32_t wanted = tag_of(code);
    std::size_t at = home_of(wanted);
    // Nearly always the answer is the line's first entry that is vacant or has the tag, and
    // counting up to that takes no branch.
    const Line& line = lines_[at / line_entries];
    std::uint32_t stops = 1U << (line_entries - 1);
    for (std::uint32_t i = 0; i < line_entries; ++i)
        stops |= (std::uint32_t{line.roots[i] == none} | std::uint32_t{line.tags[i] == wanted})
                 << i;
    at += lowest_bit(stops);
    while (root(at) != none && (tag(at) != wanted || nodes_[root(at)].code != code)) at = after(at);
    return at;
}

bool CodeTable::erase(Slot slot) noexcept {
    if (!entity_at(slot)) return false;
    const std::size_t at = nodes_[slot].previous == none ? probe(nodes_[slot].code) : 0;
    const Node node = std::exchange(nodes_[slot], {});
    --size_;
    Slot heir = meld_siblings(node.child);
    if (node.previous == none) {
        if (heir != none) {
            root(at) = heir;
        } else {
            vacate(at);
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
    all_codes_ = 0;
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
    // A line that is not full has nothing beyond it, and its own entries may lie in any order.
    Line& line = lines_[hole / line_entries];
    if (WEFT_LIKELY(line.roots[line_entries - 1] == none)) {
        std::size_t last = 0;
        for (std::size_t i = 1; i < line_entries; ++i) last = line.roots[i] != none ? i : last;
        tag(hole) = line.tags[last];
        root(hole) = line.roots[last];
        line.roots[last] = none;
        --codes_;
        return;
    }
    const std::size_t mask = lines_.size() * line_entries - 1;
    for (std::size_t at = after(hole); root(at) != none; at = after(at)) {
        const bool moves = ((at - home_of(tag(at))) & mask) >= ((at - hole) & mask);
        // Without a branch: what is written to the hole counts only if it moves.
        tag(hole) = tag(at);
        root(hole) = root(at);
        hole = moves ? at : hole;
    }
    root(hole) = none;
    --codes_;
}

void CodeTable::grow() {
    Vector<Line> old{lines_.heap()};
    old.resize_for_overwrite(std::max<std::size_t>(2, 2 * lines_.size()));
    std::uninitialized_default_construct(old.begin(), old.end());
    old.swap(lines_);
    shift_ = 64 - highest_bit(lines_.size());
    for (const Line& line : old) {
        for (std::size_t i = 0; i < line_entries && line.roots[i] != none; ++i) {
            std::size_t at = home_of(line.tags[i]);
            while (root(at) != none) at = after(at);
            tag(at) = line.tags[i];
            root(at) = line.roots[i];
        }
    }
}

}  // namespace weft::detail
