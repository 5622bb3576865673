#include "mutation/relocation.hpp"

#include <algorithm>
#include <optional>

#include "mutation/spawn_scope.hpp"
#include "storage/tracker.hpp"
#include "storage/values.hpp"

namespace weft::detail {

namespace {

bool is_movable(const Column& column) {
    return column.type->relocate != nullptr || !column.is_paged();
}

// What `added` and `changed` filters have pending counts only for the ids that a slot holds.
void follow_in_filters(const Column& column, Slot from, Slot to) {
    if ((column.hooks & Hook::filtered) == 0) return;
    for (Reader* reader : column.observers->readers) {
        if (reader->test == Test::removed) continue;
        reader->pending.move(from, to);
        reader->taken.move(from, to);
    }
}

void move_bit(Word* source, Slot from, Word* destination, Slot to) {
    clear_bit(source, offset_of(from));
    set_bit(destination, offset_of(to));
}

WEFT_INLINE void move_handle(State& state, Page& source, Slot from, Page& destination,
                             Slot to) noexcept {
    const Entity entity = destination.handles[offset_of(to)] =
        std::exchange(source.handles[offset_of(from)], {});
    state.entities.write(entity.index(), {entity.generation(), to});
    move_bit(source.live, from, destination.live, to);
    note_birth(state, destination, offset_of(to));
    state.changed();
}

// One entity's move. It opens and pins the blocks that the values will need, so that moving cannot
// fail.
class Relocation : Pinned {
public:
    WEFT_INLINE Relocation(State& state, Slot from)
        : state_(state), columns_(state.column_lists, state.heap), home_(page_of(from)) {
        state.for_each_column(from, [&](Column& column) {
            columns_->push_back(&column);
            hooks_ |= column.hooks;
        });
    }
    WEFT_INLINE ~Relocation() {
        for (std::size_t p = 0; p < page_count_; ++p) {
            const std::size_t count = p + 1 == page_count_ ? last_pinned_ : columns_->size();
            for (Column* column : std::span{columns_->data(), count}) {
                if (column->rare) continue;
                Block& block = *column->block(pages_[p]);
                --block.pins;
                column->close_block(block);
            }
        }
        for (Column* column : *columns_) {
            if (Block* left = column->block(home_)) column->close_block(*left);
        }
    }

    /// Whether moving runs user code or touches links.
    [[nodiscard]] bool is_general() const { return (hooks_ & Hook::general) != 0; }
    [[nodiscard]] bool is_possible() const {
        return !is_general() || std::all_of(columns_->begin(), columns_->end(),
                                            [](auto* column) { return is_movable(*column); });
    }

    WEFT_INLINE void prepare(Slot to) {
        pages_[page_count_++] = page_of(to);
        last_pinned_ = 0;
        for (Column* column : *columns_) {
            if (column->rare) {
                state_.rare_ids.prepare(state_.page(to));
            } else {
                ++column->open_block(page_of(to)).pins;
            }
            ++last_pinned_;
        }
    }

    WEFT_INLINE void move(Slot from, Slot to) noexcept {
        for (Column* column : *columns_) column->move(from, to);
        if (WEFT_UNLIKELY((hooks_ & (Hook::general | Hook::filtered)) != 0)) follow(from, to);

        Page& source = state_.page(from);
        Page& destination = state_.page(to);
        move_handle(state_, source, from, destination, to);
        if (WEFT_UNLIKELY(test_bit(source.in_prefab, offset_of(from))))
            move_bit(source.in_prefab, from, destination.in_prefab, to);
        if (WEFT_UNLIKELY(test_bit(source.remembered, offset_of(from)))) {
            clear_bit(source.remembered, offset_of(from));
            for (SlotSet* set : state_.slot_sets) {
                if (set->is_remembered()) set->move(from, to);
            }
        }
        state_.slot_table.touch(source);
        state_.slot_table.touch(destination);
    }

private:
    void follow(Slot from, Slot to) noexcept {
        for (Column* column : *columns_) {
            if (column->owner != nullptr) follow_move(state_, *column, from, to);
            mark_trackers(*column, from);
            mark_trackers(*column, to);
            if (column->role != Role::outgoing) {
                follow_in_filters(*column, from, to);
            } else if (!column->owner->has(to)) {
                follow_in_filters(*column->owner, from, to);
            }
        }
    }

    State& state_;
    Borrowed<Vector<Column*>> columns_;
    /// Those of all the columns.
    std::uint32_t hooks_ = 0;
    std::uint32_t home_;
    /// The pages prepared, and the number of columns that are pinned in the last.
    std::uint32_t pages_[2]{};
    std::size_t page_count_ = 0;
    std::size_t last_pinned_ = 0;
};

// The first step of move_to_group(): a move of bytes between blocks that are open, which no one is
// to hear of. Returns `none`, with nothing changed, if it is anything else.
WEFT_INLINE Slot move_plain(State& state, Slot from, Group& group, const Column* gained) {
    constexpr std::size_t most_blocks = 32;
    if (group.open.empty()) return none;
    Page& source = state.page(from);
    Page& destination = *group.open.back();
    const std::uint32_t offset = offset_of(from);
    const std::uint32_t w = offset / 64;
    const Word bit = bit_of(offset);
    if (((source.remembered[w] | source.in_prefab[w] | source.in_minor[w]) & bit) != 0 ||
        RareIdLists::first(source, offset) != none || source.main_blocks > most_blocks ||
        (state.loops != 0 && destination.born == nullptr) ||
        (gained != nullptr && gained->block(destination.number) == nullptr))
        return none;
    Block* olds[most_blocks];
    Block* news[most_blocks];
    std::size_t count = 0;
    WEFT_ROLLED
    for (Block* block : std::span{source.blocks.data(), source.main_blocks}) {
        if ((block->words[w] & bit) == 0) continue;
        const Column& column = *block->column;
        olds[count] = block;
        if ((news[count++] = column.block(destination.number)) == nullptr ||
            (column.hooks & (Hook::general | Hook::filtered)) != 0 ||
            column.layout != Layout::paged)
            return none;
    }

    const std::uint32_t place = SlotTable::lowest_free(destination);
    const Slot to = destination.number * page_slots + place;
    state.slot_table.occupy_own(destination, group, place / 64, bit_of(place), 1);
    WEFT_ROLLED
    for (std::size_t i = 0; i < count; ++i) {
        Column& column = *olds[i]->column;
        const std::size_t size = column.stride;
        copy_value(column.values(*news[i]) + place * size, column.values(*olds[i]) + offset * size,
                   size);
        news[i]->set(place);
        olds[i]->clear_word(w, bit);
        column.touch(*olds[i], state.slot_table.stamp);
        column.touch(*news[i], state.slot_table.stamp);
        column.close_block(*olds[i]);
    }
    move_handle(state, source, from, destination, to);
    state.slot_table.vacate(source, w, bit, 1);
    return to;
}

WEFT_NOINLINE Slot move_generally(State& state, Slot from, Group& group, Column* gained) {
    Relocation relocation{state, from};
    if (!relocation.is_possible()) return from;
    const Slot to = state.slot_table.take(group);
    Finally undo{[&] { state.slot_table.vacate(to); }};
    Page& page = state.page(to);
    if (state.loops != 0) page.provide(page.born, std::uint64_t{0});
    relocation.prepare(to);
    if (gained != nullptr && gained->block(page.number) == nullptr) gained->prepare(to);
    undo.dismiss();
    // Move constructors must not change the world.
    std::optional<StructureLock> lock;
    if (relocation.is_general()) lock.emplace(state);
    relocation.move(from, to);
    state.slot_table.vacate(from);
    return to;
}

}  // namespace

void find_movable(const Page& page, Word* movable) {
    for (std::uint32_t w = 0; w < page_words; ++w) movable[w] = page.live[w];
    for (const Block* block : page.blocks) {
        if (is_movable(*block->column)) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) movable[w] &= ~block->words[w];
    }
}

Slot move_to_group(State& state, Slot from, Group& group, Column* gained) {
    const Slot to = move_plain(state, from, group, gained);
    return WEFT_LIKELY(to != none) ? to : move_generally(state, from, group, gained);
}

void swap_slots(State& state, Slot a, Slot b) {
    const Slot spare = state.slot_table.take(state.slot_table.transit());
    const Finally free_spare{[&] { state.slot_table.vacate(spare); }};
    Relocation first{state, a};
    Relocation second{state, b};
    first.prepare(spare);
    first.prepare(b);
    second.prepare(a);
    first.move(a, spare);
    second.move(b, a);
    first.move(spare, b);
}

}  // namespace weft::detail
