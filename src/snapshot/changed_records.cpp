#include "snapshot/changed_records.hpp"

namespace weft::detail {

ChangedRecords::ChangedRecords(const Storage& storage, const Baseline& baseline,
                               Vector<Word>& chunks) noexcept
    : table_(storage.entities), chunks_(chunks) {
    const Frame* before = baseline.frame;
    known_ = baseline.covers(table_.stamp) && before->entities.dense_size == table_.dense.size() &&
             before->entities.packed_left.count == table_.packed.left.count &&
             before->entities.irregular_changes == table_.irregular_changes;
    if (!known_) return;
    chunks_.clear();
    chunks_.resize(words_for(table_.dense.size()));
    PieceFinder old_pages{(*before)[before->pages]};
    for (const Page* page : storage.slot_table.pages) {
        if (baseline.covers(page->stamp)) continue;
        // A page may have been given back, and have come again as a local one.
        const Piece* old = old_pages.find(page->number);
        if (!page->local || old != nullptr) compare(*page, old);
    }
    walk_free_list(*before);
}

void ChangedRecords::note(std::uint32_t index) {
    if (index < table_.dense.size()) set_bit(chunks_.data(), index / records_per_chunk);
}

// Finds the entities that were born, moved or destroyed, unless both the first and the last.
void ChangedRecords::compare(const Page& page, const Piece* old) {
    const auto* saved =
        old != nullptr ? reinterpret_cast<const SavedPage*>(old->chunk->data()) : nullptr;
    for (std::uint32_t offset = 0; offset < page.capacity; ++offset) {
        const Entity then = saved != nullptr ? saved->handles[offset] : Entity{};
        const Entity now = page.handles[offset];
        if (then == now) continue;
        if (then) note(then.index());
        if (now) note(now.index());
    }
}

// Finds those. The list is a stack and each use of an index raises its generation, so nothing has
// happened at or below an entry whose record is as it was.
void ChangedRecords::walk_free_list(const Frame& before) {
    for (free_kept_ = table_.free_count; free_kept_ != 0; --free_kept_) {
        const std::uint32_t index = table_.spare[free_kept_ - 1];
        if (index < table_.dense.size() &&
            before.record(index).pack() == table_.dense[index].pack())
            return;
        note(index);
    }
}

}  // namespace weft::detail
