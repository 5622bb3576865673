// All boxes of one depth are cut together. The ranks add up histograms of the weight along each
// box's axis, and look closer at the bin where the cut must lie. Weights are made whole numbers, so
// every rank gets the very same sums, and from them the same cuts.

#include "mpi/bisection.hpp"

#include <cmath>
#include <limits>

namespace weft::detail::mpi {
namespace {

constexpr std::size_t bin_count = 256;
constexpr int closer_looks = 3;

/// A box, the ranks that are to share it, and this rank's points in it.
struct Share {
    PartitionBox box;
    std::size_t first;
    std::size_t end;
    std::span<WeightedPoint> points;

    std::size_t axis = 0;
    /// Where the cut may lie, for the halo's sake; and where the weight says that it does.
    std::array<double, 2> allowed{};
    std::array<double, 2> window{};
    /// The weight that belongs below the cut, and whether the window's own does.
    double wanted = 0;
    bool takes_window = false;

    [[nodiscard]] std::size_t split() const { return middle(first, end); }
    [[nodiscard]] double lower_part() const {
        return static_cast<double>(split() - first) / static_cast<double>(end - first);
    }
};

class Bisection {
public:
    Bisection(Team& team, const Space& space, const Cuts& old)
        : team_(team), space_(space), old_(old), cuts_(old.size()) {}

    Cuts run(std::span<WeightedPoint> points) {
        std::vector<Share> shares{{space_.bounds, 0, cuts_.size(), points}};
        for (;;) {
            std::erase_if(shares, [](const Share& share) { return share.end - share.first < 2; });
            if (shares.empty()) return cuts_;
            if (!choose_axes(shares)) return {};
            for (int look = 0; look < closer_looks; ++look) narrow(shares, look == 0);
            shares = cut(shares);
        }
    }

private:
    // The width that so many ranks need along an axis, if every later cut halves their number.
    [[nodiscard]] double needed(const PartitionBox& box, std::size_t axis,
                                std::size_t ranks) const {
        const double least = std::max(space_.halo, width(space_.bounds, axis) * 1e-9) * 1.000001;
        std::size_t rows = std::bit_ceil(ranks);
        for (std::size_t d = 0; d < space_.dimensions; ++d) {
            if (d == axis) continue;
            for (double room = width(box, d); rows > 1 && room >= 2 * least; room /= 2) rows /= 2;
        }
        return least * static_cast<double>(rows);
    }

    bool choose_axes(std::vector<Share>& shares) {
        // For each share and axis, the highest coordinate and the negative of the lowest.
        std::vector<double> ends(shares.size() * 6, std::numeric_limits<double>::lowest());
        for (std::size_t i = 0; i < shares.size(); ++i) {
            for (const WeightedPoint& point : shares[i].points) {
                for (std::size_t d = 0; d < space_.dimensions; ++d) {
                    ends[i * 6 + d] = std::max(ends[i * 6 + d], point.at[d]);
                    ends[i * 6 + 3 + d] = std::max(ends[i * 6 + 3 + d], -point.at[d]);
                }
            }
        }
        team_.combine(Fold::greatest, std::span{ends});
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const PartitionBox spread{{-ends[i * 6 + 3], -ends[i * 6 + 4], -ends[i * 6 + 5]},
                                      {ends[i * 6], ends[i * 6 + 1], ends[i * 6 + 2]}};
            if (!choose_axis(shares[i], spread.min[0] <= spread.max[0] ? spread : shares[i].box))
                return false;
        }
        return true;
    }

    bool choose_axis(Share& share, const PartitionBox& spread) const {
        double best = -1;
        for (std::size_t d = 0; d < space_.dimensions; ++d) {
            const double low = share.box.min[d] + needed(share.box, d, share.split() - share.first);
            const double high = share.box.max[d] - needed(share.box, d, share.end - share.split());
            const double merit = width(spread, d) * (d == old_[share.split()].axis ? 1.5 : 1);
            if (low > high || merit <= best) continue;
            best = merit;
            share.axis = d;
            share.allowed = {low, high};
            share.window = {spread.min[d], spread.max[d]};
        }
        return best >= 0;
    }

    void narrow(std::vector<Share>& shares, bool is_first) {
        // The weight below each window comes before its bins, and that above it after them.
        constexpr std::size_t stride = bin_count + 2;
        std::vector<std::uint64_t> bins(shares.size() * stride);
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const auto [low, high] = shares[i].window;
            const double scale = bin_count / std::max(high - low, 1e-300);
            for (const WeightedPoint& point : shares[i].points) {
                const double bin = (point.at[shares[i].axis] - low) * scale + 1;
                bins[i * stride + static_cast<std::size_t>(std::clamp(bin, 0.0, stride - 1.0))] +=
                    static_cast<std::uint64_t>(point.weight);
            }
        }
        team_.combine(Fold::sum, std::span{bins});
        for (std::size_t i = 0; i < shares.size(); ++i)
            narrow_one(shares[i], std::span{bins}.subspan(i * stride, stride), is_first);
    }

    static void narrow_one(Share& share, std::span<const std::uint64_t> bins, bool is_first) {
        if (is_first) {
            for (const std::uint64_t weight : bins) share.wanted += static_cast<double>(weight);
            share.wanted *= share.lower_part();
        }
        const auto [low, high] = share.window;
        if (share.wanted == 0) {
            const double even =
                share.box.min[share.axis] + width(share.box, share.axis) * share.lower_part();
            share.window = {even, even};
            return;
        }
        auto passed = static_cast<double>(bins[0]);
        std::size_t bin = 1;
        for (; bin < bin_count && passed + static_cast<double>(bins[bin]) < share.wanted; ++bin)
            passed += static_cast<double>(bins[bin]);
        const double step = (high - low) / bin_count;
        share.window = {low + step * static_cast<double>(bin - 1),
                        low + step * static_cast<double>(bin)};
        share.takes_window = share.wanted - passed > static_cast<double>(bins[bin]) / 2;
    }

    std::vector<Share> cut(const std::vector<Share>& shares) {
        std::vector<Share> next;
        for (const Share& share : shares) {
            const Cut made{share.axis, std::clamp(share.window[share.takes_window ? 1 : 0],
                                                  share.allowed[0], share.allowed[1])};
            cuts_[share.split()] = made;
            const auto upper = std::ranges::partition(
                share.points,
                [&](const WeightedPoint& point) { return point.at[made.axis] < made.at; });
            const auto [low, high] = halves(share.box, made);
            next.push_back({low, share.first, share.split(),
                            share.points.first(share.points.size() - upper.size())});
            next.push_back({high, share.split(), share.end, share.points.last(upper.size())});
        }
        return next;
    }

    Team& team_;
    const Space& space_;
    const Cuts& old_;
    Cuts cuts_;
};

}  // namespace

Cuts bisect(Team& team, const Space& space, const Cuts& old, std::vector<WeightedPoint> points) {
    double heaviest = 0;
    for (const WeightedPoint& point : points) heaviest = std::max(heaviest, point.weight);
    heaviest = team.combined(Fold::greatest, heaviest);
    if (heaviest == 0) return {};
    for (WeightedPoint& point : points) {
        // Fewer than 2^32 entities can exist, so no sum overflows.
        point.weight = point.weight / heaviest * 0x1p31;
        for (std::size_t d = 0; d < space.dimensions; ++d)
            point.at[d] = std::clamp(point.at[d], space.bounds.min[d], space.bounds.max[d]);
    }
    return Bisection{team, space, old}.run(points);
}

}  // namespace weft::detail::mpi
