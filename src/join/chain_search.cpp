#include "join/chain_search.hpp"

namespace weft::detail {

void ChainSearch::aim(const Column& relation, Slot origin) {
    if (relation_ == &relation && origin_ == origin && link_version_ == relation.link_version())
        return;
    for (const Slot slot : found_) seen_[slot / 64] = 0;
    found_.clear();
    relation_ = &relation;
    link_version_ = relation.link_version();
    origin_ = origin;
    edge_ = first_edge(relation, side_, origin);
    expanded_ = 0;
}

bool ChainSearch::advance() {
    while (edge_ == none) {
        if (expanded_ == found_.size()) return false;
        edge_ = first_edge(*relation_, side_, found_[expanded_++]);
    }
    const Edge& edge = graph_.edges[edge_];
    const Slot slot = side_ == Side::source ? edge.target() : edge.source();
    if (!has_found(slot)) {
        if (slot / 64 >= seen_.size()) seen_.resize(slot / 64 + 1);
        found_.push_back(slot);
        set_bit(seen_.data(), slot);
    }
    edge_ = next_edge(graph_, side_, edge_);
    return true;
}

bool chain_connects(const Column& relation, Slot source, Slot target, ChainSearch& forward,
                    ChainSearch& backward) {
    forward.aim(relation, source);
    backward.aim(relation, target);
    while (!forward.has_found(target) && !backward.has_found(source)) {
        if (!forward.advance() || !backward.advance()) return forward.has_found(target);
    }
    return true;
}

std::uint32_t& CycleSearch::mark_of(Slot slot) {
    if (slot >= marks_.size()) marks_.resize(std::size_t{slot} + 1);
    return marks_[slot];
}

void CycleSearch::enter(const Column& relation, Slot slot) {
    marked_.push_back(slot);
    open_.push_back(slot);
    marks_[slot] = static_cast<std::uint32_t>(open_.size());
    roots_.push_back(marks_[slot]);
    path_.push_back({slot, first_edge(relation, Side::source, slot)});
}

void CycleSearch::leave(const Column& relation) {
    const Slot slot = path_.pop_back().slot;
    if (roots_.back() != marks_[slot]) return;
    const std::uint32_t root = roots_.pop_back();
    const bool cyclic = open_.size() > root || find_edge(relation, slot, slot) != none;
    while (open_.size() >= root) marks_[open_.pop_back()] = cyclic ? on_cycle : off_cycle;
}

bool CycleSearch::is_on_cycle(const Column& relation, Slot slot) {
    // Forgotten meanwhile, so that a failed allocation leaves nothing half done.
    if (std::exchange(relation_, nullptr) != &relation ||
        link_version_ != relation.link_version()) {
        while (!marked_.empty()) marks_[marked_.pop_back()] = 0;
        path_.clear();
        open_.clear();
        roots_.clear();
    }
    if (mark_of(slot) == 0) enter(relation, slot);
    while (!path_.empty()) {
        const EdgeId edge = path_.back().next;
        if (edge == none) {
            leave(relation);
            continue;
        }
        path_.back().next = next_edge(graph_, Side::source, edge);
        const Slot target = graph_.edges[edge].target();
        const std::uint32_t mark = mark_of(target);
        if (mark == 0) enter(relation, target);
        while (mark != 0 && roots_.back() > mark) roots_.pop_back();
    }
    relation_ = &relation;
    link_version_ = relation.link_version();
    return marks_[slot] == on_cycle;
}

}  // namespace weft::detail
