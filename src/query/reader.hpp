#pragma once

#include <weft/detail/query/spec.hpp>

#include "storage/slot_set.hpp"

namespace weft::detail {

struct Matcher;

/// What one change filter of one query has yet to see.
struct Reader : Pinned {
    /// Starts from where `term.reader` is, if there is one; otherwise afresh.
    Reader(Matcher& world, const Term& term, std::string_view reader_name);
    ~Reader();

    /// Unless it reports removals, sees every holder as added.
    void mark_holders(bool locals_too);
    /// Under a new name, it carries on from a parked reader that is alike, if there is one.
    void set_name(std::string_view text);
    /// Whether it cares about the plain id (a null `pair_target`) or about this pair.
    [[nodiscard]] bool hears(Entity pair_target) const {
        return !target || (pair_target && (target == any || target == pair_target));
    }

    void begin_pass() noexcept;
    /// What an abandoned pass did not reach stays pending.
    void end_pass(bool completed) noexcept;

    Matcher& matcher;
    Column* column;
    Test test;
    /// Null to hear of the plain id and all its pairs; otherwise a target, or `any`.
    Entity target;
    /// While set, writes to values are the pass's own.
    bool passing = false;
    /// Whether it is outside the simulation, and hears of what a restore changes.
    bool local = false;
    /// Unique in the world.
    std::uint64_t serial;
    /// For `added` and `changed`, a bit counts only while the slot holds the id.
    SlotSet pending;
    /// What the pass under way has still to visit. Empty between passes.
    SlotSet taken;
    Vector<char> name;

private:
    void replace_parked() noexcept;
};

/// The record step of every change: tells a column's change filters and the history rings about
/// some slots of one word. `target` is null unless the event is about a pair.
void record_event(Column& column, Event event, std::uint32_t page, std::uint32_t w, Word bits,
                  Entity target);

inline void record_event(Column& column, Event event, Slot slot, Entity target = {}) {
    if ((column.hooks & Hook::written) == 0) return;
    record_event(column, event, page_of(slot), offset_of(slot) / 64, bit_of(slot), target);
}

/// The same, for a block in hand. Not for parallel writers.
WEFT_INLINE void record_event(Block& block, Event event, std::uint32_t w, Word bits) {
    Column& column = *block.column;
    if ((column.hooks & Hook::filtered) != 0)
        return record_event(column, event, block.page, w, bits, {});
    column.touch(block, column.storage->slot_table.stamp);
}

}  // namespace weft::detail
