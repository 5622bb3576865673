#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <hwy/cache_control.h>

#include "vec2.hpp"

namespace swarm {

/// A uniform grid of items, rebuilt every frame by two counting sorts. Points outside it go to the
/// nearest cell.
///
/// Cells are numbered row after row, and a band is a stretch of cells some rows long. Items come in
/// batches. The first sort orders each batch by band, and the second ranks each band's items by
/// cell. Both work within the cache, and in parallel. One sort straight into cells would do
/// neither.
///
/// To build it: clear(), add_batch() for each batch, fill() each batch, allot(), sort() each band.
template <class Item> class Grid {
public:
    Grid() : Grid({1, 1}, 1) {}
    Grid(Vec2 size, float cell)
        : locator_{1 / cell, static_cast<int>(size.x / cell) + 1,
                   static_cast<int>(size.y / cell) + 1},
          band_shift_(static_cast<std::uint32_t>(std::bit_width(8 * stride()))),
          band_starts_((static_cast<std::uint32_t>(locator_.rows + 1) * stride() >> band_shift_) +
                       2),
          cell_starts_(bands() << band_shift_) {}

    /// Takes the memory for this many items and batches.
    void reserve(std::size_t items, std::size_t batches) {
        batch_starts_.reserve(batches + 1);
        if (slices_.size() < batches * (bands() + 1)) slices_.resize(batches * (bands() + 1));
        if (items_.size() >= items) return;
        items_.resize(items);
        for (auto* list : {&cells_, &slots_, &places_, &ranked_}) list->resize(items);
    }
    void clear() { batch_starts_.resize(1); }
    /// Returns the batch's number.
    std::size_t add_batch(std::size_t count) {
        batch_starts_.push_back(batch_starts_.back() + static_cast<std::uint32_t>(count));
        reserve(size(), batches());
        return batches() - 1;
    }

    /// Puts `item_at(i)` in the cell of `point_at(i)`, for each i of a batch. Different batches may
    /// be filled at the same time.
    template <class PointAt, class ItemAt>
    void fill(std::size_t batch, PointAt point_at, ItemAt item_at) {
        const std::uint32_t first = batch_starts_[batch];
        const std::uint32_t count = batch_starts_[batch + 1] - first;
        // No rank is needed yet, so that array can hold the cells in the order that the items came.
        const std::span<std::uint32_t> cells{ranked_.data() + first, count};
        const std::span<std::uint32_t> slots{slots_.data() + first, count};
        const std::span<std::uint32_t> slices{&slices_[batch * (bands() + 1)], bands() + 1};
        // Copies, as the compiler must assume that a store of an integer could change a member.
        const std::uint32_t shift = band_shift_;
        const Locator locate = locator_;

        fetch(batch);
        for (std::size_t i = 0; i < count; ++i) cells[i] = locate(point_at(i));
        // An item's place in its slice is noted as it is counted. A loop that took a place and
        // wrote there at once would have to finish each item before it began the next.
        std::ranges::fill(slices, 0);
        for (std::size_t i = 0; i < count; ++i) slots[i] = slices[cells[i] >> shift]++;
        std::exclusive_scan(slices.begin(), slices.end(), slices.begin(), first);
        for (std::size_t i = 0; i < count; ++i) slots[i] += slices[cells[i] >> shift];
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t slot = slots[i];
            cells_[slot] = cells[i];
            items_[slot] = item_at(i);
        }
    }

    /// Gives each band its ranks.
    void allot() {
        std::ranges::fill(band_starts_, 0);
        // An item is before a band if it is before that band's slice of its own batch.
        for (std::size_t batch = 0; batch < batches(); ++batch) {
            const std::uint32_t* slices = &slices_[batch * (bands() + 1)];
            for (std::size_t band = 0; band <= bands(); ++band)
                band_starts_[band] += slices[band] - slices[0];
        }
    }

    /// Ranks a band's items by cell, and within a cell as they came. Different bands may be sorted
    /// at the same time.
    void sort(std::size_t band) {
        const std::span<std::uint32_t> starts =
            std::span{cell_starts_}.subspan(band << band_shift_, std::size_t{1} << band_shift_);
        const auto each_slice = [&](auto visit) {
            for (std::size_t batch = 0; batch < batches(); ++batch) {
                const std::uint32_t* slice = &slices_[batch * (bands() + 1) + band];
                visit(slice[0], slice[1]);
            }
        };
        std::ranges::fill(starts, 0);
        std::uint32_t* place = places_.data() + band_starts_[band];
        each_slice([&](std::uint32_t slot, std::uint32_t end) {
            fetch_slots(slot, end);
            for (; slot < end; ++slot) *place++ = cell_starts_[cells_[slot]]++;
        });
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), band_starts_[band]);
        place = places_.data() + band_starts_[band];
        each_slice([&](std::uint32_t slot, std::uint32_t end) {
            for (; slot < end; ++slot) ranked_[cell_starts_[cells_[slot]] + *place++] = slot;
        });
    }

    [[nodiscard]] std::size_t size() const { return batch_starts_.back(); }
    [[nodiscard]] std::size_t batches() const { return batch_starts_.size() - 1; }
    [[nodiscard]] std::size_t bands() const { return band_starts_.size() - 1; }
    /// How far a cell's number is from that of the one below. An empty cell ends each row and an
    /// empty row ends the grid, so looking at a neighbour needs no bounds check.
    [[nodiscard]] std::uint32_t stride() const {
        return static_cast<std::uint32_t>(locator_.columns) + 1;
    }

    /// Asks for a batch's items to be brought into the cache.
    void fetch(std::size_t batch) const {
        fetch_slots(batch_starts_[batch], batch_starts_[batch + 1]);
    }
    /// The ith item of a batch.
    [[nodiscard]] const Item& placed(std::size_t batch, std::size_t i) const {
        return items_[slots_[batch_starts_[batch] + i]];
    }
    [[nodiscard]] Item& ranked(std::uint32_t rank) { return items_[ranked_[rank]]; }
    [[nodiscard]] const Item& ranked(std::uint32_t rank) const { return items_[ranked_[rank]]; }
    [[nodiscard]] std::uint32_t cell_of(std::uint32_t rank) const { return cells_[ranked_[rank]]; }
    /// The rank of each cell's first item.
    [[nodiscard]] std::span<const std::uint32_t> cell_starts() const { return cell_starts_; }
    /// The rank of a band's first item. The band may be one past the last.
    [[nodiscard]] std::uint32_t band_start(std::size_t band) const { return band_starts_[band]; }

    /// Visits the rank of every item within `reach` of a point, and of some a little further.
    template <class Visit> void each_near(Vec2 point, float reach, Visit visit) const {
        const Locator locate = locator_;
        const std::uint32_t width = locate({point.x + reach, 0}) - locate({point.x - reach, 0}) + 1;
        const std::uint32_t last = locate({point.x - reach, point.y + reach});
        for (auto cell = locate(point - Vec2{reach, reach}); cell <= last; cell += stride()) {
            const std::uint32_t end = cell_starts_[cell + width];
            for (std::uint32_t rank = cell_starts_[cell]; rank < end; ++rank) visit(rank);
        }
    }

private:
    struct Locator {
        float scale;
        int columns;
        int rows;
        std::uint32_t operator()(Vec2 point) const {
            return static_cast<std::uint32_t>(whole(point.y * scale, 0, rows - 1) * (columns + 1) +
                                              whole(point.x * scale, 0, columns - 1));
        }
    };
    // Items are about to be used in no order, so they are asked for in order first.
    void fetch_slots(std::uint32_t first, std::uint32_t end) const {
        const auto bytes = std::as_bytes(std::span{items_}.subspan(first, end - first));
        for (std::size_t i = 0; i < bytes.size(); i += 64) hwy::Prefetch(&bytes[i]);
    }

    Locator locator_;
    std::uint32_t band_shift_;
    std::vector<std::uint32_t> band_starts_;
    std::vector<std::uint32_t> cell_starts_;
    // A slot is a place in items_ and cells_. Each batch has a stretch of slots, and within that a
    // slice for each band.
    std::vector<std::uint32_t> batch_starts_{0};
    std::vector<std::uint32_t> slices_;
    std::vector<Item> items_;
    std::vector<std::uint32_t> cells_;
    // The slots, in the order that the items came and in order of rank.
    std::vector<std::uint32_t> slots_;
    std::vector<std::uint32_t> ranked_;
    // For sort(): how many items came before each one in its cell.
    std::vector<std::uint32_t> places_;
};

}  // namespace swarm
