#pragma once

// Points in a uniform grid that wraps round, so that it needs no bounds. Far cells share a bucket,
// and a search tells them apart by testing each point.
//
// The items lie in one array, by bucket and then by handle, so a row of cells is one run. An entity
// that leaves its bucket leaves a dead item, and gets a new one at the end of the array, in a list
// that hangs from the new bucket. When those grow many, or much has moved, all is sorted again.

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/prefetch.hpp"
#include "index/core.hpp"
#include "storage/slot_array.hpp"

namespace weft::detail {

/// The searches of a Grid, whatever its numbers and dimensions.
class SpaceIndex : public IndexCore {
public:
    using IndexCore::IndexCore;
    virtual void within(const double* centre, double radius, EntityList& out) const = 0;
    virtual void in_box(const double* low, const double* high, EntityList& out) const = 0;
    virtual void nearest(const double* centre, std::size_t count, double radius,
                         EntityList& out) const = 0;
};

/// Maps positions to cells, and cells to buckets.
template <class Real, std::size_t D> struct Lattice {
    /// Cells beyond this one count as it.
    static constexpr Real last_cell = 1U << 29U;

    /// It never falls as the coordinate rises. NaN gives some cell.
    [[nodiscard]] WEFT_INLINE std::int32_t cell_of(Real coordinate) const {
        // Clamped as an integer, since a compiler would branch on floats and then not vectorise.
        using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
        constexpr Bits magnitude = ~Bits{0} >> 1U;
        const auto bits = std::bit_cast<Bits>(coordinate * scale);
        const auto scaled = std::bit_cast<Real>(
            (bits & ~magnitude) | std::min<Bits>(bits & magnitude, std::bit_cast<Bits>(last_cell)));
        const auto whole = static_cast<std::int32_t>(scaled);
        return whole - (scaled < static_cast<Real>(whole) ? 1 : 0);
    }
    /// What a cell's place along one axis adds to the number of its bucket.
    [[nodiscard]] WEFT_INLINE std::uint32_t part(std::size_t axis, std::int32_t cell) const {
        return (static_cast<std::uint32_t>(cell) & masks[axis]) << shifts[axis];
    }
    [[nodiscard]] WEFT_INLINE std::uint32_t bucket_of(const Real* point,
                                                      std::size_t stride = 1) const {
        std::uint32_t bucket = 0;
        for (std::size_t d = 0; d < D; ++d) bucket |= part(d, cell_of(point[d * stride]));
        return bucket;
    }
    [[nodiscard]] std::size_t buckets() const {
        return (std::size_t{masks[D - 1]} + 1) << shifts[D - 1];
    }

    Real scale = 1;
    std::uint32_t masks[D]{};
    std::uint32_t shifts[D]{};
};

template <class Real, std::size_t D> class Grid : public SpaceIndex {
public:
    Grid(Storage& world, Column& of, const KeyReader& key_reader)
        : SpaceIndex(world, &of, key_reader),
          items(world.heap),
          starts(world.heap),
          heads(world.heap),
          links(world.heap),
          places_(world.heap, none),
          staged_(world.heap),
          by_index_(world.heap) {}
    [[nodiscard]] std::size_t size() const override { return size_; }

protected:
    struct Item {
        /// The first is NaN in a dead item.
        Real at[D];
        Entity entity;
    };

    Lattice<Real, D> lattice;
    Vector<Item> items;
    /// The first item of each bucket, and then the number of those that are sorted.
    Vector<std::uint32_t> starts;
    /// The later items: the newest of each bucket, and for each the one before. `heads` means
    /// nothing while there are none.
    Vector<std::uint32_t> heads;
    Vector<std::uint32_t> links;

private:
    struct Staged {
        Item item;
        Slot slot;
        std::uint32_t bucket;
    };
    using Points = Real[D * 64];

    void update(bool afresh) override;
    void move(Slot slot, const Item* now);
    void rebuild();
    void choose_lattice();
    bool count_buckets();
    void place_by_slot(Slot* slots = nullptr);
    void place_by_handle();
    void place_and_sort_buckets();

    /// Reads some slots of a word, and returns those of them that are somewhere.
    Word read(Slot first, Word bits, Points& points) const {
        reader.gather(reader, *column, first, bits, points);
        std::uint32_t nowhere = 0;
        for (const Real coordinate : points) nowhere |= std::isnan(coordinate) ? 1U : 0U;
        for (std::size_t i = 0; nowhere != 0 && i < D * 64; ++i) {
            if (!std::isnan(points[i])) continue;
            bits &= ~bit_of(i);
            points[i] = 0;
        }
        return bits;
    }
    [[nodiscard]] static Item item_at(const Points& points, std::size_t bit, Entity entity) {
        Item item{{}, entity};
        for (std::size_t d = 0; d < D; ++d) item.at[d] = points[d * 64 + bit];
        return item;
    }
    /// Calls `visit(Slot first, Word members)` for each word that has some.
    template <class Visit> void for_each_word(Visit visit) const {
        for (auto page = column->next_page(0); page != none; page = column->next_page(page + 1)) {
            Word words[page_words];
            page_members(page, words);
            for (std::uint32_t w = 0; w < page_words; ++w) {
                if (words[w] != 0) visit(page * page_slots + w * 64, words[w]);
            }
        }
    }

    /// Each slot's item, or `none`. Between the two halves of a rebuild, its bucket.
    SlotArray<std::uint32_t> places_;
    /// For a rebuild where the order of slots is not that of handles.
    Vector<Staged> staged_;
    Vector<std::uint32_t> by_index_;
    std::size_t size_ = 0;
    std::size_t dead_ = 0;
};

template <class Real, std::size_t D> void Grid<Real, D>::update(bool afresh) {
    if (afresh) {
        [](auto&... lists) { (lists.release(), ...); }(items, starts, heads, links, places_,
                                                       staged_, by_index_);
    }
    std::size_t marked = 0;
    tracker.for_each_marked(
        [&](auto /*page*/, auto /*w*/, Word bits) { marked += count_bits(bits); });
    const bool rebuilds = afresh || marked > size_ / 4 + 8;
    Points points{};
    tracker.for_each_marked([&](std::uint32_t page, std::uint32_t w, Word bits) {
        const Slot first = page * page_slots + w * 64;
        Word present = bits & members(page, w);
        if (!rebuilds) {
            present = read(first, present, points);
            for (const std::uint32_t bit : SetBits{present}) {
                const Item now = item_at(points, bit, storage.handle(first + bit));
                move(first + bit, &now);
            }
        }
        for (const std::uint32_t bit : SetBits{bits & ~present}) move(first + bit, nullptr);
    });
    if (rebuilds || links.size() + dead_ > size_ / 16 + 8) rebuild();
}

template <class Real, std::size_t D> void Grid<Real, D>::move(Slot slot, const Item* now) {
    const std::uint32_t bucket = now != nullptr ? lattice.bucket_of(now->at) : none;
    if (const std::uint32_t place = places_.get(slot); place != none) {
        Item& item = items[place];
        if (now != nullptr && item.entity == now->entity && lattice.bucket_of(item.at) == bucket) {
            item = *now;
            return;
        }
        item.at[0] = std::numeric_limits<Real>::quiet_NaN();
        places_[slot] = none;
        --size_;
        ++dead_;
    }
    if (now == nullptr) return;
    if (links.empty()) {
        heads.clear();
        heads.resize(lattice.buckets(), none);
    }
    const auto place = static_cast<std::uint32_t>(items.size());
    items.push_back(*now);
    links.push_back(std::exchange(heads[bucket], place));
    places_.open(page_of(slot))[offset_of(slot)] = place;
    ++size_;
}

// A counting sort. Each count is kept two places on, which leaves `starts` right once the places
// have been handed out.
template <class Real, std::size_t D> void Grid<Real, D>::rebuild() {
    choose_lattice();
    links.clear();
    dead_ = 0;
    starts.clear();
    starts.resize(lattice.buckets() + 2);
    const bool in_order = count_buckets();
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) start = total += start;
    size_ = total;
    items.clear();
    // With room for a few more, so that a population that wavers allocates nothing.
    if (size_ > items.capacity()) items.reserve(size_ + size_ / 2);
    items.resize_for_overwrite(size_);
    if (in_order) {
        place_by_slot();
    } else {
        place_by_handle();
    }
}

// The shape affects speed alone, so a sample is enough to go by.
template <class Real, std::size_t D> void Grid<Real, D>::choose_lattice() {
    constexpr std::size_t most_samples = 256;
    std::size_t count = 0;
    for_each_word([&](Slot /*first*/, Word bits) { count += count_bits(bits); });
    const std::size_t step = count / most_samples + 1;
    Real samples[D][most_samples];
    std::size_t taken = 0;
    std::size_t skip = 0;
    Points points{};
    for_each_word([&](Slot first, Word bits) {
        if (skip >= count_bits(bits)) {
            skip -= count_bits(bits);
            return;
        }
        Word wanted = 0;
        for (const std::uint32_t bit : SetBits{bits}) {
            if (skip == 0) wanted |= bit_of(bit);
            skip = (skip == 0 ? step : skip) - 1;
        }
        for (const std::uint32_t bit : SetBits{read(first, wanted, points)}) {
            for (std::size_t d = 0; d < D; ++d) samples[d][taken] = points[d * 64 + bit];
            ++taken;
        }
    });

    // Without the outliers.
    double extents[D]{};
    for (std::size_t d = 0; d < D && taken != 0; ++d) {
        Real* const low = samples[d] + taken / 32;
        Real* const high = samples[d] + (taken - 1 - taken / 32);
        std::nth_element(samples[d], low, samples[d] + taken);
        const double least = *low;
        std::nth_element(low, high, samples[d] + taken);
        const double extent = *high - least;
        extents[d] = extent > 0 ? std::min(extent, 1e30) : 0;
    }
    double width = cell;
    if (width == IndexHandle::any_cell) {
        const auto cells_of = [&](double of) {
            double cells = 1;
            for (const double extent : extents) cells *= std::max(1.0, extent / of);
            return cells;
        };
        width = *std::max_element(extents, extents + D);
        if (width < 1e-20) width = 1;
        for (int i = 0; i < 32 && cells_of(width) * 8 < static_cast<double>(count); ++i) width /= 2;
    }
    lattice.scale = static_cast<Real>(std::clamp(1 / width, 1e-35, 1e35));

    std::uint32_t bits[D];
    std::uint32_t total = 0;
    for (std::size_t d = 0; d < D; ++d) {
        const double cells = std::min(extents[d] * lattice.scale + 3, 1e9);
        total += bits[d] = highest_bit(static_cast<Word>(cells)) + 1;
    }
    const std::uint32_t most = std::min(highest_bit(count + 32) + 2, 30U);
    for (; total > most; --total) --*std::max_element(bits, bits + D);
    for (std::uint32_t d = 0, shift = 0; d < D; shift += bits[d++]) {
        lattice.masks[d] = (1U << bits[d]) - 1;
        lattice.shifts[d] = shift;
    }
}

// Returns whether handles rise with slots.
template <class Real, std::size_t D> bool Grid<Real, D>::count_buckets() {
    const Lattice<Real, D> shape = lattice;
    std::uint32_t* const counts = starts.data() + 2;
    Points points{};
    Entity last;
    bool in_order = true;
    for_each_word([&](Slot first, Word bits) {
        std::uint32_t* const places = places_.open(page_of(first)) + offset_of(first);
        const Entity* const handles = storage.page(first).handles + offset_of(first);
        bits = read(first, bits, points);
        // All 64, since that vectorises.
        for (std::size_t bit = 0; bit < 64; ++bit) places[bit] = shape.bucket_of(points + bit, 64);
        for (const std::uint32_t bit : SetBits{~bits}) places[bit] = none;
        for (const std::uint32_t bit : SetBits{bits}) ++counts[places[bit]];
        if (bits != all_bits) {
            for (const std::uint32_t bit : SetBits{bits})
                in_order &= std::exchange(last, handles[bit]) < handles[bit];
            return;
        }
        std::uint64_t falls = last < handles[0] ? 0 : 1;
        for (std::size_t bit = 1; bit < 64; ++bit)
            falls |= handles[bit - 1].bits() < handles[bit].bits() ? 0U : 1U;
        last = handles[63];
        in_order &= falls == 0;
    });
    return in_order;
}

// If given, `slots` gets the slot of each item.
template <class Real, std::size_t D> void Grid<Real, D>::place_by_slot(Slot* slots) {
    std::uint32_t* const next = starts.data() + 1;
    Item* const sorted = items.data();
    Points points{};
    for_each_word([&](Slot first, Word bits) {
        std::uint32_t* const places = &places_[first];
        const Entity* const handles = storage.page(first).handles + offset_of(first);
        bits = read(first, bits, points);
        // Two loops, so that the cache misses of the second overlap.
        for (const std::uint32_t bit : SetBits{bits}) {
            places[bit] = next[places[bit]]++;
            prefetch(&sorted[places[bit]]);
        }
        for (const std::uint32_t bit : SetBits{bits})
            sorted[places[bit]] = item_at(points, bit, handles[bit]);
        if (slots == nullptr) return;
        for (const std::uint32_t bit : SetBits{bits}) slots[places[bit]] = first + bit;
    });
}

template <class Real, std::size_t D> void Grid<Real, D>::place_by_handle() {
    // Of the indexes in the simulation, and of the local ones, counted from their first.
    std::uint32_t ends[2] = {};
    for_each_word([&](Slot first, Word bits) {
        const Page& page = storage.page(first);
        const std::uint32_t base = page.local ? first_local_index : 0;
        std::uint32_t end = ends[page.local ? 1 : 0];
        for (const std::uint32_t bit : SetBits{bits})
            end = std::max(end, page.handles[offset_of(first) + bit].index() - base + 1);
        ends[page.local ? 1 : 0] = end;
    });
    const std::uint32_t end = ends[0] + ends[1];
    if (end / 4 > size_) return place_and_sort_buckets();

    staged_.clear();
    staged_.reserve(items.capacity());
    Points points{};
    for_each_word([&](Slot first, Word bits) {
        for (const std::uint32_t bit : SetBits{read(first, bits, points)}) {
            const Slot slot = first + bit;
            staged_.push_reserved(
                {item_at(points, bit, storage.handle(slot)), slot, places_[slot]});
        }
    });
    // No two living entities have one index, so that can say where each goes.
    by_index_.clear();
    if (end > by_index_.capacity()) by_index_.reserve(std::size_t{end} / 2 * 3);
    by_index_.resize(end, none);
    for (std::uint32_t i = 0; i < size_; ++i) {
        const Entity entity = staged_[i].item.entity;
        by_index_[entity.index() - (entity.is_local() ? first_local_index - ends[0] : 0)] = i;
    }
    std::size_t packed = 0;
    for (const std::uint32_t i : by_index_) {
        by_index_[packed] = i;
        packed += i != none ? 1 : 0;
    }
    for (std::size_t i = 0; i < packed; ++i) {
        const Staged& one = staged_[by_index_[i]];
        items[places_[one.slot] = starts[one.bucket + 1]++] = one.item;
    }
}

// For indexes that lie far apart. Buckets are short, so sorting each costs less than sorting all.
template <class Real, std::size_t D> void Grid<Real, D>::place_and_sort_buckets() {
    staged_.reserve(items.capacity());
    by_index_.clear();
    by_index_.reserve(items.capacity() + 1);
    by_index_.resize_for_overwrite(size_ + 1);
    Slot* const slots = by_index_.data();
    place_by_slot(slots);
    // With the first of each bucket marked, one flat loop finds the buckets that are out of order.
    constexpr Slot is_first = Slot{1} << 31U;
    static_assert(slot_limit <= is_first);
    slots[size_] = is_first;
    for (const std::uint32_t start : starts) slots[start] |= is_first;
    Item* const sorted = items.data();
    for (std::uint32_t place = 1; place < size_; ++place) {
        const Slot falls = sorted[place].entity.bits() < sorted[place - 1].entity.bits() ? 1 : 0;
        if (WEFT_LIKELY((falls & ~slots[place] >> 31U) == 0)) continue;
        while ((slots[place] & is_first) == 0) --place;
        staged_.clear();
        for (auto at = place; at == place || (slots[at] & is_first) == 0; ++at)
            staged_.push_reserved({sorted[at], slots[at] & ~is_first, 0});
        std::sort(staged_.begin(), staged_.end(),
                  [](const Staged& a, const Staged& b) { return a.item.entity < b.item.entity; });
        for (const Staged& one : staged_) sorted[places_[one.slot] = place++] = one.item;
    }
}

}  // namespace weft::detail
