#include "mutation/relocation.hpp"

namespace weft::detail {
namespace {

using Columns = Borrowed<Vector<Column*>>;

// Opens and pins the blocks that an entity's values will need, so that moving it cannot fail.
class Landing : Pinned {
public:
    Landing(State& state, Slot from) : state_(state), columns_(state.column_lists, state.heap) {
        state.for_each_column(from, [&](Column& column) { columns_->push_back(&column); });
    }
    ~Landing() {
        for (std::size_t i = 0; i < pinned_; ++i) {
            Column& column = *(*columns_)[i % columns_->size()];
            if (column.rare) continue;
            Block& block = *column.block(pages_[i / columns_->size()]);
            --block.pins;
            column.close_block(block);
        }
    }

    void prepare(Slot to) {
        pages_[page_count_++] = page_of(to);
        for (Column* column : *columns_) {
            if (column->rare) {
                state_.rare_ids.prepare(state_.page(to));
            } else {
                ++column->open_block(page_of(to)).pins;
            }
            ++pinned_;
        }
    }

    void move(Slot from, Slot to) noexcept {
        for (Column* column : *columns_) column->move(from, to);
        for (Column* column : *columns_) {
            if (column->owner != nullptr) follow_move(state_, *column, from, to);
        }
        for (SlotSet* marks : state_.marks) marks->move(from, to);
        Page& source = state_.page(from);
        Page& destination = state_.page(to);
        const Entity entity = destination.handles[offset_of(to)] =
            std::exchange(source.handles[offset_of(from)], {});
        state_.entities.write(entity.index(), {entity.generation(), to});
        set_bit(destination.live, offset_of(to));
        clear_bit(source.live, offset_of(from));
        write_bit(destination.in_prefab, offset_of(to),
                  test_bit(source.in_prefab, offset_of(from)));
        clear_bit(source.in_prefab, offset_of(from));
        source.stamp = destination.stamp = state_.slot_table.stamp;
    }

private:
    State& state_;
    Columns columns_;
    std::uint32_t pages_[2]{};
    std::size_t page_count_ = 0;
    std::size_t pinned_ = 0;
};

}  // namespace

void find_movable(const Page& page, Word* movable) {
    for (std::uint32_t w = 0; w < page_words; ++w) movable[w] = page.live[w];
    for (const Block* block : page.blocks) {
        const Column& column = *block->column;
        if (!column.is_paged() || column.type->relocate != nullptr) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) movable[w] &= ~block->words[w];
    }
}

void move_to_group(State& state, Slot from, Group& group) {
    Landing landing{state, from};
    const Slot to = state.slot_table.take(group);
    Finally undo{[&] { state.slot_table.vacate(to); }};
    landing.prepare(to);
    undo.dismiss();
    landing.move(from, to);
    state.slot_table.vacate(from);
}

void swap_slots(State& state, Slot a, Slot b) {
    const Slot spare = state.slot_table.take(state.slot_table.transit());
    const Finally free_spare{[&] { state.slot_table.vacate(spare); }};
    Landing first{state, a};
    Landing second{state, b};
    first.prepare(spare);
    first.prepare(b);
    second.prepare(a);
    first.move(a, spare);
    second.move(b, a);
    first.move(spare, b);
}

}  // namespace weft::detail
