#pragma once

// Searches along a transitive relation that, unlike the walks of relations/chains.hpp, can be left
// and taken up again. A join asks about one origin many times over, and pays for each link once.

#include "relations/graph.hpp"

namespace weft::detail {

/// Finds what one entity reaches, or is reached by, nearest first.
class ChainSearch {
public:
    /// `side` is the origin's side of the first link.
    ChainSearch(const Graph& graph, Side::Value side)
        : graph_(graph), side_(side), seen_(graph.heap), found_(graph.heap) {}

    /// Starts from this origin, unless it has since the relation's links last changed.
    void aim(const Column& relation, Slot origin);
    /// Call if the world may have been restored.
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
    std::uint64_t link_version_ = 0;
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

/// Finds which entities lie on a cycle, by Gabow's search for strongly connected components.
class CycleSearch {
public:
    explicit CycleSearch(const Graph& graph)
        : graph_(graph),
          marks_(graph.heap),
          marked_(graph.heap),
          path_(graph.heap),
          open_(graph.heap),
          roots_(graph.heap) {}

    /// It searches what the slot reaches, less what earlier calls have settled.
    bool is_on_cycle(const Column& relation, Slot slot);
    /// Call if the world may have been restored.
    void forget() { relation_ = nullptr; }

private:
    static constexpr std::uint32_t on_cycle = none;
    static constexpr std::uint32_t off_cycle = none - 1;
    struct Visit {
        Slot slot;
        EdgeId next;
    };

    std::uint32_t& mark_of(Slot slot);
    void enter(const Column& relation, Slot slot);
    void leave(const Column& relation);

    const Graph& graph_;
    const Column* relation_ = nullptr;
    std::uint64_t link_version_ = 0;
    /// For each slot: 0, one of the two above, or its place in `open_` counted from 1.
    Vector<std::uint32_t> marks_;
    Vector<Slot> marked_;
    Vector<Visit> path_;
    /// The slots that are not settled; and the marks at which their components begin.
    Vector<Slot> open_;
    Vector<std::uint32_t> roots_;
};

}  // namespace weft::detail
