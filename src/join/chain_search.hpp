#pragma once

// Searches along a transitive relation that can be left and taken up again. A join asks about one
// origin many times over, and pays for each link once.

#include "relations/graph.hpp"

namespace weft::detail {

inline bool is_chained(const Column& /*relation*/) { return false; }

/// Finds what one entity reaches, or is reached by, nearest first.
class ChainSearch {
public:
    /// `side` is the origin's side of the first link.
    ChainSearch(const Graph& graph, Side::Value side)
        : graph_(graph), side_(side), seen_(graph.heap), found_(graph.heap) {}

    /// Starts from this origin, unless it has already.
    void aim(const Column& relation, Slot origin);
    /// Call when links or slots may have changed.
    void forget() { relation_ = nullptr; }
    /// Follows one more link. False if none is left.
    bool advance();

    [[nodiscard]] bool has_found(Slot slot) const {
        return slot / 64 < seen_.size() && test_bit(seen_.data(), slot);
    }
    /// The origin is among them only if it lies on a cycle.
    [[nodiscard]] const Vector<Slot>& found() const { return found_; }

private:
    const Graph& graph_;
    Side::Value side_;
    const Column* relation_ = nullptr;
    Slot origin_ = none;
    /// The next link to follow; after it, those of `found_` from `expanded_` on.
    EdgeId edge_ = none;
    std::size_t expanded_ = 0;
    Vector<Word> seen_;
    Vector<Slot> found_;
};

/// Whether a chain leads from the source to the target. It searches from both ends in turn, so it
/// costs no more than twice the cheaper of the two.
bool chain_connects(const Column& relation, Slot source, Slot target, ChainSearch& forward,
                    ChainSearch& backward);

}  // namespace weft::detail
