#pragma once

// Space, cut in two again and again until each rank has a box. The ranks from `first` up to `end`
// are split at middle(first, end), so a cut is known by the first rank above it.

#include <weft/mpi.hpp>

#include "mpi/team.hpp"

namespace weft::detail::mpi {

struct Cut {
    std::size_t axis = 0;
    double at = 0;
};
/// By rank. The first is not used.
using Cuts = std::vector<Cut>;

constexpr std::size_t middle(std::size_t first, std::size_t end) { return (first + end) / 2; }
inline double width(const PartitionBox& box, std::size_t axis) {
    return box.max[axis] - box.min[axis];
}
/// The lower side of a cut, and the upper.
std::array<PartitionBox, 2> halves(const PartitionBox& box, Cut cut);
std::string spell(const Coordinates& point, std::size_t dimensions);

/// What never changes about a partition's space.
struct Space {
    /// Refuses options that make no sense.
    Space(const PartitionOptions& options, std::size_t axes);

    [[nodiscard]] bool is_finite(const Coordinates& point) const;
    /// The same place, within the bounds on each axis that wraps.
    [[nodiscard]] Coordinates wrapped(Coordinates point) const;
    /// How far apart two boxes are along an axis, by the shorter way; 0 if they overlap.
    [[nodiscard]] double gap(const PartitionBox& a, const PartitionBox& b, std::size_t axis) const;
    [[nodiscard]] bool within_reach(const PartitionBox& a, const PartitionBox& b) const;
    [[nodiscard]] Cuts even_cuts(std::size_t ranks) const;

    std::size_t dimensions;
    PartitionBox bounds;
    std::array<bool, 3> wrap;
    double halo;
    /// A little more than the halo, as a search rounds in its own way.
    double reach;
};

class Regions {
public:
    Regions(const Space& whole, Cuts cuts, int rank);

    [[nodiscard]] const Cuts& cuts() const { return cuts_; }
    [[nodiscard]] const PartitionBox& box(int rank) const {
        return boxes_[static_cast<std::size_t>(rank)];
    }
    /// The least width of any region along an axis on which it has a neighbour.
    [[nodiscard]] double narrowest() const;
    [[nodiscard]] int owner(const Coordinates& point) const;
    /// The other ranks within reach of this one, in order.
    [[nodiscard]] const std::vector<int>& neighbours() const { return neighbours_; }
    /// Replaces the list with those of them that are within reach of a point.
    void list_viewers(Coordinates point, std::vector<int>& ranks) const;
    /// A point strictly inside this box is this rank's, finite, and out of every other's reach.
    [[nodiscard]] PartitionBox interior() const;
    /// The neighbour that is next on the way to a rank.
    [[nodiscard]] int toward(int rank) const;

private:
    void divide(const PartitionBox& box, std::size_t first, std::size_t end);

    Space space_;
    Cuts cuts_;
    int rank_;
    std::vector<PartitionBox> boxes_;
    std::vector<int> neighbours_;
};

}  // namespace weft::detail::mpi
