#include "mutation/local_pages.hpp"

#include <algorithm>

#include "storage/locals.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

// Exchanges the numbers of a local page in use and a free page.
class Renumbering {
public:
    Renumbering(State& state, std::uint32_t from, std::uint32_t to)
        : state_(state), page_(*state.slot_table.pages[from]), from_(from), to_(to) {}

    void run() {
        for (const Block* block : page_.blocks) block->column->cover(to_);
        exchange();
    }

private:
    [[nodiscard]] Slot moved(Slot slot) const { return to_ * page_slots + offset_of(slot); }
    [[nodiscard]] Slot earlier(Slot slot) const { return from_ * page_slots + offset_of(slot); }

    template <class Visit> void for_each_holder(const Column& column, Visit visit) const {
        for (Slot slot = column.next_holder(to_ * page_slots); page_of(slot) == to_;
             slot = column.next_holder(slot + 1))
            visit(slot);
    }

    void exchange() noexcept {
        SlotTable& table = state_.slot_table;
        std::swap(table.pages[from_], table.pages[to_]);
        for (const std::uint32_t number : {from_, to_}) {
            Page& page = *table.pages[number];
            page.number = number;
            page.stamp = table.stamp;
            page.tidy = true;
            table.mark_untidy(page);
        }
        relist_pages(state_);
        for (std::uint32_t offset = 0; offset < page_slots; ++offset) {
            if (const Entity entity = page_.handles[offset])
                state_.entities.write(entity.index(), {entity.generation(), moved(offset)});
        }
        move_column(*state_.registry.marker);
        for (Column* column : state_.registry.columns) {
            move_column(*column);
            if (column->outgoing != nullptr) move_links(*column);
        }
        for (SlotSet* set : state_.slot_sets) {
            set->forget_page(to_);
            for (std::uint32_t w = 0; w < page_words; ++w)
                set->set_word(to_, w, set->words(from_)[w]);
            set->forget_page(from_);
        }
        mark_page(state_, from_);
        mark_page(state_, to_);
        state_.changed();
    }

    void move_column(Column& column) noexcept {
        if (column.next_page(from_) != from_) return;
        if (column.rare) {
            for (Column::RareEntry& entry : column.few) {
                if (page_of(entry.slot) == from_) entry.slot = moved(entry.slot);
            }
            std::sort(column.few.begin(), column.few.end(),
                      [](const auto& a, const auto& b) { return a.slot < b.slot; });
        } else {
            Block* block = std::exchange(column.directory[from_ - column.first_page], nullptr);
            column.directory[to_ - column.first_page] = block;
            block->page = to_;
            clear_bit(column.pages.data(), from_);
            set_bit(column.pages.data(), to_);
        }
        if (!column.is_sparse()) return;
        for_each_holder(column, [&](Slot slot) {
            void* cell = column.value(earlier(slot));
            column.cells.erase(earlier(slot));
            column.cells.put_pointer(slot, cell);
        });
    }

    // One side at a time, so that each edge's other end is where its index has it.
    void move_links(Column& relation) noexcept {
        for (Column* index : {relation.outgoing, relation.incoming}) {
            move_column(*index);
            for_each_holder(*index,
                            [&](Slot slot) { follow_move(state_, *index, earlier(slot), slot); });
        }
    }

    State& state_;
    Page& page_;
    std::uint32_t from_;
    std::uint32_t to_;
};

}  // namespace

void raise_local_pages(State& state, std::uint32_t first, std::uint32_t end) {
    SlotTable& table = state.slot_table;
    std::size_t moving = 0;
    std::size_t places = 0;
    for (const Page* page : local_pages(state)) {
        moving += page->number >= first && page->group != nullptr ? 1U : 0U;
        places += page->number >= end ? 1U : 0U;
    }
    for (; places < moving; ++places) table.add_page(true);
    // From the top, so that each finds its place free.
    const Vector<Page*>& pages = state.entities.locals->pages;
    for (std::size_t from = pages.size(), to = from; moving != 0;) {
        if (pages[--from]->group == nullptr) continue;
        if (--to != from) Renumbering{state, pages[from]->number, pages[to]->number}.run();
        --moving;
    }
}

void lower_local_pages(State& state, std::size_t least_gain) {
    const Vector<Page*>& pages = state.slot_table.pages;
    auto start = static_cast<std::uint32_t>(pages.size());
    std::size_t gain = 0;
    for (bool below_one = false; pages[start - 1]->local || pages[start - 1]->group == nullptr;) {
        const bool used = pages[--start]->group != nullptr;
        gain += below_one && !used ? 1U : 0U;
        below_one |= used;
    }
    if (gain < least_gain) return;
    // Free pages after the last in use have no bearing on behaviour, wherever they lie.
    for (std::uint32_t from = start, to = start; from < pages.size(); ++from) {
        if (pages[from]->group == nullptr) continue;
        if (from != to) Renumbering{state, from, to}.run();
        ++to;
    }
}

}  // namespace weft::detail
