// Saves the entity table. Stamping each record would slow down every spawn, so which of them have
// changed is worked out here, in time that follows the changes.

#include "snapshot/recorder.hpp"

namespace weft::detail {
namespace {

class ChangedRecords {
public:
    explicit ChangedRecords(const Recorder& out)
        : table_(out.state.entities), chunks_(out.archive.changed_records) {
        const Frame* before = out.previous;
        known_ = out.baseline.covers(table_.stamp) &&
                 before->entities.dense_size == table_.dense.size() &&
                 before->entities.irregular_changes == table_.irregular_changes;
        chunks_.clear();
        chunks_.resize(table_.dense.size() / records_per_chunk / 64 + 1);
        if (!known_) return;
        PieceFinder old_pages{(*before)[before->pages]};
        for (const Page* page : out.state.slot_table.pages) {
            if (!out.baseline.covers(page->stamp)) compare(*page, old_pages.find(page->number));
        }
        walk_free_list(*before);
    }

    [[nodiscard]] bool keeps_records(std::uint32_t chunk) const {
        return known_ && !test_bit(chunks_.data(), chunk);
    }
    [[nodiscard]] bool keeps_free_list(std::uint32_t chunk) const {
        return (chunk + 1) * (Chunk::span_bytes / sizeof(std::uint32_t)) <= free_kept_;
    }

private:
    void note(std::uint32_t index) {
        if (index < table_.dense.size()) set_bit(chunks_.data(), index / records_per_chunk);
    }

    // Finds the entities that were born, moved or destroyed, unless both the first and the last.
    void compare(const Page& page, const Piece* old) {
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

    // Finds those. The list is a stack and each use of an index raises its generation, so nothing
    // has happened at or below an entry whose record is as it was.
    void walk_free_list(const Frame& before) {
        for (free_kept_ = table_.free_count; free_kept_ != 0; --free_kept_) {
            const std::uint32_t index = table_.spare[free_kept_ - 1];
            if (index < table_.dense.size() &&
                before.record(index).pack() == table_.dense[index].pack())
                return;
            note(index);
        }
    }

    const EntityTable& table_;
    Vector<Word>& chunks_;
    bool known_;
    /// The free list is as it was up to here.
    std::size_t free_kept_ = 0;
};

}  // namespace

void save_entities(Recorder& out) {
    const EntityTable& table = out.state.entities;
    const SavedEntities old = out.previous != nullptr ? out.previous->entities : SavedEntities{};
    const bool same = out.baseline.covers_entities(out.state);
    const ChangedRecords changes{out};
    out.frame.entities = {
        .dense = out.add_array(old.dense, table.dense.data(), table.dense.size() * sizeof(Record),
                               [&](std::uint32_t chunk) { return changes.keeps_records(chunk); }),
        .free = out.add_array(
            old.free, table.spare.data(), table.free_count * sizeof(std::uint32_t),
            [&](std::uint32_t chunk) { return same || changes.keeps_free_list(chunk); }),
        .far_records = out.add_map(old.far_records, table.far_records, same),
        .ceilings = out.add_map(old.ceilings, table.ceilings, same),
        .dense_size = table.dense.size(),
        .spare_size = table.spare.size(),
        .free_count = table.free_count,
        .alive = table.alive,
        .known = table.known,
        .range_first = table.range_first,
        .range_end = table.range_end,
        .next = table.next,
        .max_generation = table.max_generation,
        .irregular_changes = table.irregular_changes};
}

}  // namespace weft::detail
