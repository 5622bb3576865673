// Searches of a Grid. Where the runs that a search covers are in the promised order already, it
// copies from them. Otherwise it lists the places of the items, and sorts those.

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#include "base/hash_prefetch.hpp"
#include "index/grid.hpp"

namespace weft::detail {
namespace {

template <class Real, std::size_t D> class GridSearch final : public Grid<Real, D> {
    using Base = Grid<Real, D>;
    using Base::heads, Base::items, Base::lattice, Base::links, Base::starts;
    using Item = typename Base::Item;

public:
    using Base::Base;
    void destroy() noexcept override { this->storage.heap.destroy(this); }

    void within(const double* centre, double radius, EntityList& out) const override {
        if (!(radius >= 0)) return;
        const Ball ball{centre, narrow(radius)};
        list(ball, out);
    }

    void in_box(const double* low, const double* high, EntityList& out) const override {
        Box box;
        for (std::size_t d = 0; d < D; ++d) {
            box.low[d] = narrow(low[d]);
            box.high[d] = narrow(high[d]);
        }
        list(box, out);
    }

    // The radius doubles until enough lie within it, or the search covers every bucket anyway.
    void nearest(const double* centre, std::size_t count, double radius,
                 EntityList& out) const override {
        if (!(radius >= 0) || count == 0) return;
        const Real limit = narrow(radius);
        Ball ball{centre, std::min(limit, 1 / lattice.scale)};
        for (;;) {
            const Cells cells = cells_of(ball.bounds());
            if (cells.covers_all) ball = {centre, limit};
            out.end_at(out.begin());
            list_places(cells, ball, out);
            if (out.size() >= count || ball.radius >= limit) break;
            ball = {centre, std::min(limit, ball.radius * 2)};
        }
        Entity* const end = out.begin() + std::min(count, out.size());
        std::partial_sort(out.begin(), end, out.end(), [&](Entity a, Entity b) {
            const Real first = ball.distance_squared(item_of(a));
            const Real second = ball.distance_squared(item_of(b));
            return first != second ? first < second : item_of(a).entity < item_of(b).entity;
        });
        out.end_at(end);
        for (Entity& place : out) place = item_of(place).entity;
    }

private:
    static constexpr Real infinity = std::numeric_limits<Real>::infinity();

    /// Whether a Ball can test four items at once.
    static constexpr bool has_lanes = std::is_same_v<Real, float> && D == 2;

    static Real narrow(double number) {
        constexpr double most = std::numeric_limits<Real>::max();
        return number > most ? infinity : number < -most ? -infinity : static_cast<Real>(number);
    }

    struct Box {
        [[nodiscard]] const Box& bounds() const { return *this; }
        WEFT_INLINE bool operator()(const Item& item) const {
            bool inside = true;
            for (std::size_t d = 0; d < D; ++d) {
                inside &= item.at[d] >= low[d];
                inside &= item.at[d] <= high[d];
            }
            return inside;
        }
        Real low[D];
        Real high[D];
    };

    struct Ball {
        Ball(const double* point, Real reach) : radius(reach), limit(reach * reach) {
            for (std::size_t d = 0; d < D; ++d) centre[d] = narrow(point[d]);
        }
        /// A little wide, so that the test alone decides, however it rounds.
        [[nodiscard]] Box bounds() const {
            const Real reach = radius * Real{1.0001F} + Real{1e-18F};
            Box box;
            for (std::size_t d = 0; d < D; ++d) {
                box.low[d] = limit != infinity ? centre[d] - reach : -infinity;
                box.high[d] = limit != infinity ? centre[d] + reach : infinity;
            }
            return box;
        }
        [[nodiscard]] WEFT_INLINE Real distance_squared(const Item& item) const {
            Real sum = (item.at[0] - centre[0]) * (item.at[0] - centre[0]);
            for (std::size_t d = 1; d < D; ++d)
                sum += (item.at[d] - centre[d]) * (item.at[d] - centre[d]);
            return sum;
        }
        WEFT_INLINE bool operator()(const Item& item) const {
#if defined(__SSE2__)
            // The same arithmetic as for a run, so that both round alike.
            if constexpr (has_lanes) return (test_four(&item, 0) & 1U) != 0;
#endif
            return distance_squared(item) <= limit;
        }
#if defined(__SSE2__)
        /// A bit for each of four items that is inside.
        [[nodiscard]] WEFT_INLINE std::uint32_t test_four(const Item* item,
                                                          std::size_t step) const {
            // NOLINTBEGIN(portability-simd-intrinsics)
            const __m128 low = _mm_movelh_ps(load(item[0]), load(item[step]));
            const __m128 high = _mm_movelh_ps(load(item[2 * step]), load(item[3 * step]));
            const __m128 x = _mm_sub_ps(_mm_shuffle_ps(low, high, 0x88), _mm_set1_ps(centre[0]));
            const __m128 y = _mm_sub_ps(_mm_shuffle_ps(low, high, 0xDD), _mm_set1_ps(centre[1]));
            const __m128 sum = _mm_add_ps(_mm_mul_ps(x, x), _mm_mul_ps(y, y));
            return static_cast<std::uint32_t>(
                _mm_movemask_ps(_mm_cmple_ps(sum, _mm_set1_ps(limit))));
            // NOLINTEND(portability-simd-intrinsics)
        }
        static __m128 load(const Item& item) {
            return _mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(item.at)));
        }
#endif
        Real centre[D];
        Real radius;
        Real limit;
    };

    /// The cells that a box overlaps, cut so that no bucket comes twice.
    struct Cells {
        std::int32_t first[3]{};
        std::int32_t count[3]{1, 1, 1};
        /// Whether some axis was cut; and whether all were.
        bool laps = false;
        bool covers_all = true;
    };

    [[nodiscard]] WEFT_INLINE Cells cells_of(const Box& box) const {
        Cells cells;
        for (std::size_t d = 0; d < D; ++d) {
            cells.first[d] = lattice.cell_of(box.low[d]);
            const std::int32_t wanted = lattice.cell_of(box.high[d]) - cells.first[d] + 1;
            const auto width = static_cast<std::int32_t>(lattice.masks[d] + 1);
            cells.count[d] = std::min(wanted, width);
            cells.laps |= wanted > width;
            cells.covers_all &= wanted >= width;
        }
        return cells;
    }

    /// Calls `visit(first, end)` for each run of buckets, in the order of the cells.
    template <class Visit> WEFT_INLINE void for_each_run(const Cells& cells, Visit visit) const {
        if (cells.count[0] <= 0) return;
        const std::uint32_t width = lattice.masks[0] + 1;
        const std::uint32_t begin = lattice.part(0, cells.first[0]);
        const std::uint32_t end = begin + static_cast<std::uint32_t>(cells.count[0]);
        for (std::int32_t z = 0; z < cells.count[2]; ++z) {
            const std::uint32_t layer = D == 3 ? lattice.part(D - 1, cells.first[2] + z) : 0;
            for (std::int32_t y = 0; y < cells.count[1]; ++y) {
                const std::uint32_t row = layer | lattice.part(1, cells.first[1] + y);
                visit(row + begin, row + std::min(end, width));
                if (WEFT_UNLIKELY(end > width)) visit(row, row + end - width);
            }
        }
    }

    /// Calls `visit(place)` for each of the later items in those cells.
    template <class Visit> void for_each_later(const Cells& cells, Visit visit) const {
        if (links.empty()) return;
        const std::size_t sorted = items.size() - links.size();
        for_each_run(cells, [&](std::uint32_t bucket, std::uint32_t end) {
            for (; bucket < end; ++bucket) {
                for (auto place = heads[bucket]; place != none; place = links[place - sorted])
                    visit(place);
            }
        });
    }

    /// Until it is sorted, a list holds each item's place in the guise of a handle.
    [[nodiscard]] const Item& item_of(Entity place) const { return items[place.index()]; }

    template <class Shape>
    void list_places(const Cells& cells, const Shape& shape, EntityList& out) const {
        const auto consider = [&](std::uint32_t place) {
            if (shape(items[place])) out.push_back({place, 0});
        };
        for_each_run(cells, [&](std::uint32_t bucket, std::uint32_t end) {
            for (std::uint32_t place = starts[bucket]; place < starts[end]; ++place)
                consider(place);
        });
        for_each_later(cells, consider);
    }

    template <class Shape>
    WEFT_INLINE static Entity* keep_by_fours(const Shape& shape, const Item* item, const Item* last,
                                             Entity* next) {
        // For each set of four bits, how many are set among the first one, two, three and four.
        static constexpr std::uint8_t kept[16][4] = {
            {0, 0, 0, 0}, {1, 1, 1, 1}, {0, 1, 1, 1}, {1, 2, 2, 2}, {0, 0, 1, 1}, {1, 1, 2, 2},
            {0, 1, 2, 2}, {1, 2, 3, 3}, {0, 0, 0, 1}, {1, 1, 1, 2}, {0, 1, 1, 2}, {1, 2, 2, 3},
            {0, 0, 1, 2}, {1, 1, 2, 3}, {0, 1, 2, 3}, {1, 2, 3, 4}};
        for (; item < last; item += 4) {
            const std::uint32_t in_run = (1U << std::min<std::ptrdiff_t>(last - item, 4)) - 1;
            const std::uint8_t* places = kept[shape.test_four(item, 1) & in_run];
            next[0] = item[0].entity;
            for (std::size_t i = 1; i < 4; ++i) next[places[i - 1]] = item[i].entity;
            next += places[3];
        }
        return next;
    }

    template <class Shape> WEFT_INLINE void list(const Shape shape, EntityList& out) const {
        const Cells cells = cells_of(shape.bounds());
        bool needs_sorting = cells.laps || this->cell == IndexHandle::any_cell;
        for_each_later(cells, [&](std::uint32_t place) { needs_sorting |= shape(items[place]); });
        if (WEFT_UNLIKELY(needs_sorting)) return list_and_sort(cells, shape, out);
        // Rows lie far apart, and each would wait in turn for its first items. This is no lambda,
        // as GCC drops the call of a function that only prefetches.
        constexpr std::size_t step = 64 / sizeof(Item);
        const std::uint32_t corner =
            lattice.part(0, cells.first[0]) | (D == 3 ? lattice.part(D - 1, cells.first[2]) : 0);
        for (std::int32_t y = 0; y < 3; ++y) {
            const std::size_t first = starts[corner | lattice.part(1, cells.first[1] + y)];
            if (first + 6 * step > items.size()) break;
            for (std::size_t line = 0; line < 6; ++line) prefetch(&items[first + line * step]);
        }
        for_each_run(cells, [&](std::uint32_t bucket, std::uint32_t end) {
            const Item* item = items.data() + starts[bucket];
            const Item* const last = items.data() + starts[end];
            Entity* next = out.extend(static_cast<std::size_t>(last - item) + 3);
#if defined(__SSE2__)
            if constexpr (has_lanes && std::is_same_v<Shape, Ball>) {
                // The last four may reach past the run, but not past the array.
                if (WEFT_LIKELY(items.end() - last >= 3))
                    return out.end_at(keep_by_fours(shape, item, last, next));
            }
#endif
            // Every item is written and only a match is kept, as a branch would be a guess.
            for (; item != last; ++item) {
                *next = item->entity;
                next += shape(*item) ? 1 : 0;
            }
            out.end_at(next);
        });
    }

    template <class Shape>
    WEFT_NOINLINE void list_and_sort(const Cells cells, const Shape shape, EntityList& out) const {
        list_places(cells, shape, out);
        const std::size_t axes = this->cell == IndexHandle::any_cell ? 0 : D;
        std::sort(out.begin(), out.end(), [&](Entity a, Entity b) {
            for (std::size_t d = axes; d-- > 0;) {
                const std::int32_t first = lattice.cell_of(item_of(a).at[d]);
                const std::int32_t second = lattice.cell_of(item_of(b).at[d]);
                if (first != second) return first < second;
            }
            return item_of(a).entity < item_of(b).entity;
        });
        for (Entity& place : out) place = item_of(place).entity;
    }
};

template <class Real>
IndexCore& make_grid(Storage& storage, Column& column, const IndexSpec& spec) {
    if (spec.dimensions == 2)
        return *storage.heap.make<GridSearch<Real, 2>>(storage, column, spec.reader);
    return *storage.heap.make<GridSearch<Real, 3>>(storage, column, spec.reader);
}

WEFT_INLINE const SpaceIndex& current_space(IndexCore& core) {
    core.refresh();
    return static_cast<SpaceIndex&>(core);
}

// The caller is about to look up what was found. Neighbours' far records lie nowhere near each
// other, so each would wait for memory in turn.
WEFT_INLINE void prefetch_far_records(const EntityTable& table, EntityList& found) {
    if (WEFT_LIKELY(table.far_records.size() < 4096)) return;
    for (const Entity entity : std::span{found.begin(), std::min<std::size_t>(found.size(), 32)}) {
        if (entity.index() >= table.dense.size()) prefetch_entry(table.far_records, entity.index());
    }
}

}  // namespace

IndexCore& make_space_index(Storage& storage, Column& column, const IndexSpec& spec) {
    return spec.wide ? make_grid<double>(storage, column, spec)
                     : make_grid<float>(storage, column, spec);
}

void space_within(IndexCore& core, const double* centre, double radius, EntityList& out) {
    current_space(core).within(centre, radius, out);
    prefetch_far_records(core.storage.entities, out);
}

void space_in_box(IndexCore& core, const double* low, const double* high, EntityList& out) {
    current_space(core).in_box(low, high, out);
    prefetch_far_records(core.storage.entities, out);
}

void space_nearest(IndexCore& core, const double* centre, std::size_t count, double radius,
                   EntityList& out) {
    current_space(core).nearest(centre, count, radius, out);
}

}  // namespace weft::detail
