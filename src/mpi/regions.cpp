#include "mpi/regions.hpp"

#include <cmath>
#include <limits>

#include "base/reals.hpp"

namespace weft::detail::mpi {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

void cut_evenly(const PartitionBox& box, std::size_t dimensions, std::size_t first, std::size_t end,
                Cuts& cuts) {
    if (end - first < 2) return;
    std::size_t axis = 0;
    for (std::size_t d = 1; d < dimensions; ++d) {
        if (width(box, d) >= width(box, axis)) axis = d;
    }
    const std::size_t split = middle(first, end);
    const double share = static_cast<double>(split - first) / static_cast<double>(end - first);
    cuts[split] = {axis, box.min[axis] + width(box, axis) * share};
    const auto [low, high] = halves(box, cuts[split]);
    cut_evenly(low, dimensions, first, split, cuts);
    cut_evenly(high, dimensions, split, end, cuts);
}

}  // namespace

std::array<PartitionBox, 2> halves(const PartitionBox& box, Cut cut) {
    std::array<PartitionBox, 2> sides{box, box};
    sides[0].max[cut.axis] = sides[1].min[cut.axis] = cut.at;
    return sides;
}

std::string spell(const Coordinates& point, std::size_t dimensions) {
    std::string text;
    for (std::size_t d = 0; d < dimensions; ++d)
        text += (d == 0 ? "(" : ", ") + real_text(point[d]);
    return text + ")";
}

Space::Space(const PartitionOptions& options, std::size_t axes)
    : dimensions(axes),
      bounds{options.min, options.max},
      wrap(options.wrap),
      halo(options.halo),
      reach(halo * 1.0001) {
    if (!(halo >= 0) || !std::isfinite(halo)) {
        mistake(ErrorCode::invalid_argument,
                "the halo is " + real_text(halo) +
                    ". Make it the furthest that an entity looks: finite, and 0 or more.");
    }
    if (axes == 2 && (bounds.min[2] != 0 || bounds.max[2] != 0 || wrap[2])) {
        mistake(ErrorCode::invalid_argument,
                "the options have three axes, and the Partition two. Name a third member.");
    }
    double rounding = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
        if (!(width(bounds, d) > 0) || !std::isfinite(width(bounds, d))) {
            mistake(ErrorCode::invalid_argument,
                    "the space runs from " + spell(bounds.min, axes) + " to " +
                        spell(bounds.max, axes) +
                        ". Make min and max finite, with min the lower on each axis.");
        }
        if (!wrap[d]) continue;
        if (2 * halo >= width(bounds, d)) {
            mistake(ErrorCode::invalid_argument,
                    "the halo of " + real_text(halo) +
                        " reaches half way round an axis that wraps. Make it smaller.");
        }
        const double furthest = std::abs(bounds.min[d]) + std::abs(bounds.max[d]);
        rounding = std::max(rounding, 2 * furthest * std::numeric_limits<float>::epsilon());
    }
    reach += std::min(rounding, halo);
}

bool Space::is_finite(const Coordinates& point) const {
    return std::isfinite(point[0]) && std::isfinite(point[1]) &&
           (dimensions == 2 || std::isfinite(point[2]));
}

Coordinates Space::wrapped(Coordinates point) const {
    for (std::size_t d = 0; d < dimensions; ++d) {
        if (!wrap[d] || (point[d] >= bounds.min[d] && point[d] < bounds.max[d])) continue;
        const double offset = std::fmod(point[d] - bounds.min[d], width(bounds, d));
        point[d] = bounds.min[d] + (offset < 0 ? offset + width(bounds, d) : offset);
        if (!(point[d] < bounds.max[d])) point[d] = bounds.min[d];
    }
    return point;
}

double Space::gap(const PartitionBox& a, const PartitionBox& b, std::size_t axis) const {
    const double direct = std::max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
    const double extent = std::max(a.max[axis], b.max[axis]) - std::min(a.min[axis], b.min[axis]);
    return std::max(0.0, wrap[axis] ? std::min(direct, width(bounds, axis) - extent) : direct);
}

bool Space::within_reach(const PartitionBox& a, const PartitionBox& b) const {
    for (std::size_t d = 0; d < dimensions; ++d) {
        if (gap(a, b, d) > reach) return false;
    }
    return true;
}

Cuts Space::even_cuts(std::size_t ranks) const {
    Cuts cuts(ranks);
    cut_evenly(bounds, dimensions, 0, ranks, cuts);
    return cuts;
}

Regions::Regions(const Space& whole, Cuts cuts, int rank)
    : space_(whole), cuts_(std::move(cuts)), rank_(rank) {
    divide(space_.bounds, 0, cuts_.size());
    for (int other = 0; other < static_cast<int>(boxes_.size()); ++other) {
        if (other != rank && space_.within_reach(box(rank), box(other)))
            neighbours_.push_back(other);
    }
}

void Regions::divide(const PartitionBox& box, std::size_t first, std::size_t end) {
    if (end - first == 1) return boxes_.push_back(box);
    const auto [low, high] = halves(box, cuts_[middle(first, end)]);
    divide(low, first, middle(first, end));
    divide(high, middle(first, end), end);
}

double Regions::narrowest() const {
    double least = largest;
    for (const PartitionBox& box : boxes_) {
        for (std::size_t d = 0; d < space_.dimensions; ++d) {
            if (width(box, d) != width(space_.bounds, d)) least = std::min(least, width(box, d));
        }
    }
    return least;
}

int Regions::owner(const Coordinates& point) const {
    std::size_t first = 0;
    for (std::size_t end = cuts_.size(); end - first > 1;) {
        const std::size_t split = middle(first, end);
        (point[cuts_[split].axis] < cuts_[split].at ? end : first) = split;
    }
    return static_cast<int>(first);
}

void Regions::list_viewers(Coordinates point, std::vector<int>& ranks) const {
    // The outer regions go on for ever.
    for (std::size_t d = 0; d < space_.dimensions; ++d)
        point[d] = std::clamp(point[d], space_.bounds.min[d], space_.bounds.max[d]);
    ranks.clear();
    for (const int other : neighbours_) {
        if (space_.within_reach({point, point}, box(other))) ranks.push_back(other);
    }
}

PartitionBox Regions::interior() const {
    PartitionBox inner{{-largest, -largest, -largest}, {largest, largest, largest}};
    const PartitionBox& own = box(rank_);
    for (std::size_t d = 0; d < space_.dimensions; ++d) {
        const double margin = width(own, d) != width(space_.bounds, d) ? space_.reach : 0;
        if (space_.wrap[d] || own.min[d] != space_.bounds.min[d])
            inner.min[d] = own.min[d] + margin;
        if (space_.wrap[d] || own.max[d] != space_.bounds.max[d])
            inner.max[d] = own.max[d] - margin;
    }
    return inner;
}

// A step from a box toward a point outside it enters a box that is nearer to the point, so the way
// always ends. Should rounding hide that step, the message goes straight there.
int Regions::toward(int rank) const {
    if (std::ranges::binary_search(neighbours_, rank)) return rank;
    Coordinates goal;
    for (std::size_t d = 0; d < space_.dimensions; ++d)
        goal[d] = box(rank).min[d] + width(box(rank), d) / 2;
    const auto distance = [&](int from) {
        double sum = 0;
        for (std::size_t d = 0; d < space_.dimensions; ++d)
            sum += space_.gap(box(from), {goal, goal}, d);
        return sum;
    };
    const auto best = std::ranges::min_element(neighbours_, {}, distance);
    return best != neighbours_.end() && distance(*best) < distance(rank_) ? *best : rank;
}

}  // namespace weft::detail::mpi
