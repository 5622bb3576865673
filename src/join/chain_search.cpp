#include "join/chain_search.hpp"

namespace weft::detail {

void ChainSearch::aim(const Column& relation, Slot origin) {
    if (relation_ == &relation && origin_ == origin) return;
    for (const Slot slot : found_) seen_[slot / 64] = 0;
    found_.clear();
    relation_ = &relation;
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

}  // namespace weft::detail
