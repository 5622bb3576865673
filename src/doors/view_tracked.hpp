#pragma once

// Following a world as it changes: which slots of a column must be read again, and the reading.

#include "base/prefetch.hpp"
#include "doors/view.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {

/// Hears of each slot that gains, loses or has a write to a component or one of its pairs, and of
/// each such holder that dies or moves. It must go before its world.
class TrackedColumn : Pinned {
public:
    TrackedColumn(World& world, ColumnView column)
        : tracker_(Internals::storage(world)),
          column_(*tracker_.storage.registry.find(column.id())) {
        tracker_.follow(column_);
    }

    /// Whether the marks may leave something out, so that every holder must be read again. That is
    /// so at first, and after a restore if the column has pairs.
    [[nodiscard]] bool has_lost_track(bool restored) {
        if (column_.outgoing == nullptr) return tracker_.lost;
        if (!tracker_.follows(column_.outgoing)) {
            tracker_.lose_track();
            tracker_.follow(*column_.outgoing);
        }
        return tracker_.lost || restored;
    }
    [[nodiscard]] bool has_had_pairs() const { return column_.outgoing != nullptr; }
    /// Replaces the list's contents with the marked slots, in order, and forgets the marks. With
    /// `holders_too` it adds every holder and every source of a pair.
    void take(std::vector<Slot>& slots, bool holders_too) {
        slots.clear();
        if (tracker_.stale == 0 && !holders_too) return;
        if (holders_too) tracker_.dirty().merge(column_);
        if (holders_too && column_.outgoing != nullptr) tracker_.dirty().merge(*column_.outgoing);
        tracker_.for_each_marked([&](std::uint32_t page, std::uint32_t w, Word bits) {
            for (const std::uint32_t bit : SetBits{bits})
                slots.push_back(page * page_slots + w * 64 + bit);
        });
        tracker_.clear();
        tracker_.lost = false;
        tracker_.stale = 0;
    }

private:
    Tracker tracker_;
    Column& column_;
};

/// One past the highest slot.
inline std::size_t slot_end(WorldView world) {
    return state_of(world).slot_table.pages.size() * page_slots;
}
/// As WorldView::handle(), for any slot below slot_end(). It is quickest for a holder
/// of the column.
WEFT_INLINE Entity living_handle(WorldView world, ColumnView column, Slot slot) {
    const Page& page = state_of(world).page(slot);
    if (!column.has(slot) && !test_bit(page.live, offset_of(slot))) return {};
    return page.handles[offset_of(slot)];
}
/// Starts to load a slot's bit and value of a column, and waits for neither. The first page is
/// short, so these pass it over.
WEFT_INLINE void prefetch_value(WorldView world, ColumnView of, Slot slot) {
    const Column* column = state_of(world).registry.find_plain(of.id());
    if (column == nullptr || column->stride == 0) return;
    const Block* block = column->block(page_of(slot));
    if (block == nullptr) return;
    prefetch(&block->words[offset_of(slot) / 64]);
    if (page_of(slot) != 0)
        prefetch(column->values(*block) + std::size_t{offset_of(slot)} * column->stride);
}
/// The same for a slot's handle, and for a handle's slot.
WEFT_INLINE void prefetch_handle(WorldView world, Slot slot) {
    if (page_of(slot) != 0) prefetch(&state_of(world).page(slot).handles[offset_of(slot)]);
}
WEFT_INLINE void prefetch_slot(WorldView world, Entity entity) {
    const auto& records = state_of(world).entities.dense;
    if (entity.index() < records.size()) prefetch(&records[entity.index()]);
}
/// Whether the slot lies below a prefab.
inline bool lies_in_prefab(WorldView world, Slot slot) {
    return is_in_prefab(state_of(world), slot);
}
inline ColumnView disabled_column(WorldView world) {
    return ColumnView{state_of(world).registry.disabled};
}
/// Null if the world has not met the type.
inline ColumnView column_of_type(WorldView world, const TypeInfo& type) {
    return ColumnView{state_of(world).registry.find(type)};
}
/// Calls `visit(const IdView&)` for each of a source's pairs, in the order linked.
template <class Visit>
void for_each_link_from(WorldView world, ColumnView relation, Slot source, Visit visit) {
    if (!relation.has_links()) return;
    const State& state = state_of(world);
    for_each_edge(state, *state.registry.find(relation.id()), Side::source, source, [&](EdgeId id) {
        visit(world.link(relation, source, state.edges[id].target()));
    });
}

}  // namespace weft::detail
