// Restores handles, pages and groups.

#include <cstring>

#include "snapshot/changed_records.hpp"
#include "snapshot/restoration.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

void load_page(Page& page, const SavedPage& saved) {
    std::memcpy(page.live, saved.live, sizeof page.live);
    std::memcpy(page.taken, saved.taken, sizeof page.taken);
    std::memcpy(page.in_prefab, saved.in_prefab, sizeof page.in_prefab);
    std::memcpy(page.handles, saved.handles, page.capacity * sizeof(Entity));
    page.count = 0;
    for (const Word bits : page.taken) page.count += count_bits(bits);
}

void clear_page(Page& page) {
    for (Word* words : {page.live, page.taken, page.in_prefab}) std::fill_n(words, page_words, 0);
    std::fill_n(page.handles, page.capacity, Entity{});
    page.count = 0;
}

}  // namespace

void Restoration::load_map(HashMap& map, const SavedMap& saved) const {
    const auto entries_of = [](const Piece& piece) {
        return std::span{reinterpret_cast<const HashMap::Entry*>(piece.chunk->data()),
                         piece.chunk->count / sizeof(HashMap::Entry)};
    };
    map.reserve(saved.size);
    std::size_t room = 0;
    for (const Piece& piece : frame_[saved.pieces]) room += entries_of(piece).size();
    // In a table of the same size each entry belongs where it lay, and need not be hashed again.
    if (room == map.entries().size()) {
        HashMap::Entry* next = map.overwrite(saved.size);
        for (const Piece& piece : frame_[saved.pieces])
            next = std::copy_n(entries_of(piece).data(), entries_of(piece).size(), next);
        return;
    }
    map.clear();
    for (const Piece& piece : frame_[saved.pieces]) {
        for (const HashMap::Entry& entry : entries_of(piece)) {
            if (entry.key != HashMap::vacant) map.put(entry.key, entry.value);
        }
    }
}

Slot Restoration::saved_slot(Entity entity) const {
    if (entity.is_local()) return state_.entities.find(entity);
    Record record;
    if (entity.index() < frame_.entities.dense_size) {
        record = frame_.record(entity.index());
    } else if (const std::uint64_t* bits = plan_.far_records.find(entity.index())) {
        record = Record::unpack(*bits);
    }
    return record.generation == entity.generation() && record.slot < slot_limit ? record.slot
                                                                                : none;
}

void Restoration::plan_entities() {
    EntityTable& table = state_.entities;
    const SavedEntities& saved = frame_.entities;
    if (saved.max_generation != table.max_generation) {
        state_.fail(ErrorCode::invalid_argument,
                    std::string{operation_} +
                        "() was given the state of a world with another max_generation, whose "
                        "handles retire differently. Make both with the same WorldOptions.");
    }
    table.dense.reserve(saved.dense_size);
    const std::size_t spare_size = saved.spare_size + table.local_capacity;
    if (table.spare.size() < spare_size) table.spare.resize_for_overwrite(spare_size);
    table.far_records.reserve(saved.far_records.size);
    table.ceilings.reserve(saved.ceilings.size);
    table.packed.bytes.reserve(saved.packed_bytes);
    load_map(plan_.far_records, saved.far_records);
    if (baseline_.frame != nullptr)
        plan_.changed_records.reserve(
            ChangedRecords::words_for(baseline_.frame->entities.dense_size));
}

void Restoration::commit_entities() noexcept {
    EntityTable& table = state_.entities;
    const SavedEntities& saved = frame_.entities;
    const bool untouched = baseline_.covers_entities(state_);
    if (untouched && baseline_.frame == &frame_) return;
    const ChangedRecords changes{state_, baseline_, plan_.changed_records};
    const auto load = [&](void* to, Range pieces, auto keeps) {
        for (const Piece& piece : frame_[pieces]) {
            if ((untouched || (changes.*keeps)(piece.key)) && baseline_.has(piece)) continue;
            std::memcpy(byte_offset(to, piece.key * Chunk::span_bytes), piece.chunk->data(),
                        piece.chunk->count);
        }
    };
    table.dense.resize_for_overwrite(saved.dense_size);
    load(table.dense.data(), saved.dense, &ChangedRecords::keeps_records);
    load(table.spare.data(), saved.free, &ChangedRecords::keeps_free_list);
    table.packed.bytes.resize_for_overwrite(saved.packed_bytes);
    load(table.packed.bytes.data(), saved.packed, &ChangedRecords::keeps_packed_list);
    table.packed.left = saved.packed_left;
    table.packing = saved.packing;
    load_map(table.far_records, saved.far_records);
    load_map(table.ceilings, saved.ceilings);
    table.free_count = saved.free_count;
    table.alive = saved.alive;
    table.known = saved.known;
    table.range_first = saved.range_first;
    table.range_end = saved.range_end;
    table.next = saved.next;
    table.stamp = state_.slot_table.stamp;
}

void Restoration::plan_pages() {
    SlotTable& slot_table = state_.slot_table;
    while (slot_table.pages.size() < frame_.page_groups.size()) slot_table.add_page();
    // This may give a number to another page.
    plan_local_pages();
    for (const Piece& piece : frame_[frame_.members]) {
        Page& page = *slot_table.pages[piece.key];
        page.provide(page.members, 0U);
    }
}

void Restoration::commit_pages() noexcept {
    SlotTable& slot_table = state_.slot_table;
    for (Group* group : slot_table.groups) {
        if (group->is_local()) continue;
        group->open.clear();
        group->owns_pages = group->kind != Group::Kind::data;
        group->shared_members = group->page_count = 0;
        group->sorted_by = 0;
    }
    for (std::size_t i = 0; i < frame_.groups.size(); ++i) {
        plan_.groups[i]->owns_pages = frame_.groups[i].owns_pages;
        plan_.groups[i]->shared_members = frame_.groups[i].shared_members;
    }
    slot_table.owning_groups = frame_.owning_groups;
    slot_table.forget_guesses();
    state_.newborn = {state_.options.fixed_placement ? Entity{} : frame_.newborn};
    state_.newborn.in_run = frame_.newborn_in_run;

    // From the last page down, which is the order of the lists.
    slot_table.free_pages.clear();
    auto pieces = frame_[frame_.pages];
    for (std::size_t number = slot_table.pages.size(); number-- > 0;) {
        Page& page = *slot_table.pages[number];
        const bool was_local = page.local;
        if (number < frame_.page_groups.size())
            page.local = frame_.page_groups[number] == local_page;
        if (was_local && page.local) continue;
        page.first_open = 0;
        slot_table.mark_untidy(page);
        if (pieces.empty() || pieces.back().key != number) {
            slot_table.free_pages.push_reserved(&page);
            if (std::exchange(page.group, nullptr) == nullptr) continue;
            clear_page(page);
            mark_page(state_, page.number);
            page.stamp = slot_table.stamp;
            continue;
        }
        if (!baseline_.covers(page.stamp) || !baseline_.has(pieces.back())) {
            load_page(page, *reinterpret_cast<const SavedPage*>(pieces.back().chunk->data()));
            mark_page(state_, page.number);
            page.stamp = slot_table.stamp;
        }
        pieces = pieces.first(pieces.size() - 1);
        page.group = plan_.groups[frame_.page_groups[number]];
        ++page.group->page_count;
        page.group->untidy = true;
        if (page.count != page.capacity) page.group->open.push_reserved(&page);
    }
    if (state_.entities.locals != nullptr) relist_pages(state_);

    for (const Piece& piece : frame_[frame_.members]) {
        Page& page = *slot_table.pages[piece.key];
        const auto* saved = reinterpret_cast<const std::uint32_t*>(piece.chunk->data());
        for_each_offset(page.taken, [&](std::uint32_t offset) {
            page.members[offset] = plan_.groups[saved[offset]]->number;
        });
    }
}

}  // namespace weft::detail
