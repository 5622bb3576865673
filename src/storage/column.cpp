#include <weft/detail/storage/column.hpp>

#include <algorithm>

#include <weft/detail/storage/storage.hpp>

#include "base/atomic.hpp"
#include "storage/slabs.hpp"
#include "storage/values.hpp"

namespace weft::detail {

Column::Column(Storage& world, const TypeInfo& value_type, Layout value_layout, Role column_role,
               bool starts_rare)
    : Directory(world.heap),
      recent(const_cast<Block*>(world.registry.home->no_block)),
      type(&value_type),
      values_start(static_cast<std::uint32_t>(values_offset(value_type.alignment))),
      stride(value_layout == Layout::paged ? static_cast<std::uint32_t>(value_type.size) : 0),
      layout(value_layout),
      role(column_role),
      rare(starts_rare),
      storage(&world),
      pages(world.heap),
      few(world.heap),
      cells(world.heap),
      later_edges(world.heap) {
    if (rare || !type->trivial || !is_id()) hooks = Hook::general;
    refresh_hooks();
}

Column::~Column() {
    Heap& heap = storage->heap;
    free_slabs(*this);
    pool.release(heap, *type);
    heap.destroy(observers);
    heap.destroy(outgoing);
    heap.destroy(incoming);
}

std::size_t Column::rare_position(Slot slot) const {
    const auto* at = std::partition_point(
        few.begin(), few.end(), [&](const RareEntry& entry) { return entry.slot < slot; });
    return static_cast<std::size_t>(at - few.begin());
}

const Column::RareEntry* Column::find_rare(Slot slot) const {
    const std::size_t at = rare_position(slot);
    return at < few.size() && few[at].slot == slot ? &few[at] : nullptr;
}

Word Column::word(std::uint32_t page, std::uint32_t w) const {
    if (!rare) {
        const Block* found = block(page);
        return found != nullptr ? found->words[w] : 0;
    }
    const Slot first = page * page_slots + w * 64;
    Word bits = 0;
    for (auto at = rare_position(first); at < few.size() && few[at].slot - first < 64; ++at) {
        bits |= bit_of(few[at].slot);
    }
    return bits;
}

std::uint32_t Column::next_page(std::uint32_t page) const {
    if (!rare) return next_bit(pages.data(), pages.size(), page);
    const std::size_t at = rare_position(page * page_slots);
    return at < few.size() ? page_of(few[at].slot) : none;
}

Slot Column::next_holder(Slot slot) const {
    if (rare) {
        const std::size_t at = rare_position(slot);
        return at < few.size() ? few[at].slot : none;
    }
    for (auto page = next_page(page_of(slot)); page != none; page = next_page(page + 1)) {
        const std::uint32_t from = page == page_of(slot) ? offset_of(slot) : 0;
        const std::uint32_t offset = next_bit(block(page)->words, page_words, from);
        if (offset != none) return page * page_slots + offset;
    }
    return none;
}

std::size_t Column::count() const {
    std::size_t total = few.size();
    for (const Block* used : directory) {
        if (used == nullptr) continue;
        for (const Word bits : used->words) total += count_bits(bits);
    }
    return total;
}

std::size_t Column::bytes() const {
    return sizeof *this + slab_bytes(*this) + directory.bytes() + pages.bytes() + few.bytes() +
           cells.bytes() + later_edges.bytes() + pool.bytes();
}

void Column::cover(std::uint32_t page) {
    if (page / 64 >= pages.size()) pages.resize(page / 64 + 1);
    if (directory.empty()) first_page = page;
    if (page >= first_page) {
        if (page - first_page >= directory.size()) directory.resize(page - first_page + 1);
        return;
    }
    // Doubles downward too, or filling pages from the top would take quadratic time.
    const std::size_t size = directory.size();
    const auto added = static_cast<std::uint32_t>(
        std::min<std::size_t>(first_page, std::max<std::size_t>(first_page - page, size)));
    directory.resize(size + added);
    std::rotate(directory.begin(), directory.begin() + size, directory.end());
    first_page -= added;
}

void Column::prepare_block(std::uint32_t page, std::size_t room) {
    if (block(page) != nullptr) return;
    cover(page);
    if (spare == nullptr && (page != 0 || !provide_short_block(*this))) add_slab(*this);
    Vector<Block*>& listed = storage->slot_table.pages[page]->blocks;
    listed.reserve(listed.size() + room);
}

Block& Column::add_block(std::uint32_t page) {
    prepare_block(page, 1);
    Block& opened = page == 0 && std::exchange(short_block_free, false)
                        ? *short_block
                        : *std::exchange(spare, spare->next_spare);
    Page& home = *storage->slot_table.pages[page];
    home.list(opened);
    storage->slot_table.mark_untidy(home);
    opened.stamp = storage->slot_table.stamp;
    directory[page - first_page] = &opened;
    set_bit(pages.data(), page);
    ++block_count;
    return opened;
}

void Column::remove_block(Block& block) noexcept {
    directory[block.page - first_page] = nullptr;
    clear_bit(pages.data(), block.page);
    --block_count;
    storage->slot_table.pages[block.page]->unlist(block);
    recycle(block);
}

void Column::recycle(Block& block) noexcept {
    if (&block == short_block) {
        short_block_free = true;
    } else {
        block.next_spare = std::exchange(spare, &block);
    }
}

Block& Column::borrow_block() {
    if (spare == nullptr) add_slab(*this);
    return *std::exchange(spare, spare->next_spare);
}

void Column::return_block(Block& block) noexcept {
    std::fill_n(block.words, page_words, 0);
    block.occupied = 0;
    recycle(block);
}

Block& Column::exchange_block(std::uint32_t page, Block& fresh) noexcept {
    Block& old = *std::exchange(directory[page - first_page], &fresh);
    recent = &fresh;
    fresh.page = std::exchange(old.page, none);
    fresh.flags = std::exchange(old.flags, 0);
    fresh.position = old.position;
    fresh.pins = std::exchange(old.pins, 0);
    storage->slot_table.pages[page]->blocks[old.position] = &fresh;
    return old;
}

void Column::promote() {
    Finally undo{[this] {
        for (const RareEntry& entry : few) {
            if (Block* opened = block(page_of(entry.slot))) close_block(*opened);
        }
    }};
    for (const RareEntry& entry : few) open_block(page_of(entry.slot));
    undo.dismiss();
    for (const RareEntry& entry : few) {
        block(page_of(entry.slot))->set(offset_of(entry.slot));
        storage->rare_ids.unlink(storage->page(entry.slot), offset_of(entry.slot), entry.holding);
    }
    few.clear();
    rare = false;
}

void Column::reserve(std::size_t holders) {
    if (is_sparse()) {
        cells.reserve(cells.size() + holders);
        pool.reserve(storage->heap, *type, holders);
    }
    const std::size_t page_count = storage->slot_table.pages.size();
    if (page_count == 0) return;
    if (rare) promote();
    cover(0);
    cover(static_cast<std::uint32_t>(page_count - 1));
    // Blocks without values are cheap enough to keep one for every page.
    const std::size_t anywhere = page_count - block_count;
    const std::size_t wanted = is_paged() ? std::min(anywhere, holders / page_slots + 2) : anywhere;
    std::size_t have = 0;
    for (const Block* idle = spare; idle != nullptr; idle = idle->next_spare) ++have;
    while (have < wanted) have += add_slab(*this, wanted - have);
}

void Column::make_room(Slot slot, std::size_t room) {
    if (is_sparse()) cells.reserve(cells.size() + 1);
    if (rare && few.size() == rare_limit) promote();
    if (!rare) return prepare_block(page_of(slot), room);
    few.reserve(few.size() + 1);
    storage->rare_ids.prepare(storage->page(slot), room);
}

void Column::insert(Slot slot, void* cell) {
    make_room(slot, 1);
    if (is_sparse()) cells.put_pointer(slot, cell);
    if (rare) {
        const auto holding = storage->rare_ids.link(storage->page(slot), offset_of(slot), *this);
        few.insert(rare_position(slot), {slot, holding});
    } else {
        open_block(page_of(slot)).set(offset_of(slot));
    }
    touch(page_of(slot));
    storage->changed();
}

void Column::erase(Slot slot) noexcept {
    touch(page_of(slot));
    storage->changed();
    if (is_sparse()) cells.erase(slot);
    if (rare) {
        const std::size_t at = rare_position(slot);
        storage->rare_ids.unlink(storage->page(slot), offset_of(slot), few[at].holding);
        few.erase(at);
    } else {
        Block& home = *block(page_of(slot));
        home.clear(offset_of(slot));
        close_block(home);
    }
}

void Column::move(Slot from, Slot to) noexcept {
    if (rare || is_sparse()) {
        // Erasing first frees the node and the entry that the insertion needs.
        void* cell = value(from);
        erase(from);
        return insert(to, cell);
    }
    Block& source = *block(page_of(from));
    Block& destination = *block(page_of(to));
    if (WEFT_LIKELY(type->trivial && layout == Layout::paged)) {
        copy_value(values(destination) + offset_of(to) * type->size,
                   values(source) + offset_of(from) * type->size, type->size);
    } else {
        relocate_in_blocks(source, offset_of(from), destination, offset_of(to));
    }
    destination.set(offset_of(to));
    source.clear(offset_of(from));
    touch(source, storage->slot_table.stamp);
    touch(destination, storage->slot_table.stamp);
}

Observers& Column::open_observers() {
    if (observers == nullptr) observers = storage->heap.make<Observers>(storage->heap);
    return *observers;
}

void Column::refresh_hooks() {
    hooks &= Hook::general | Hook::local;
    if (storage->stamping != 0) hooks |= Hook::stamped;
    for (Column* index : {outgoing, incoming}) {
        if (index != nullptr) index->refresh_hooks();
    }
    if (observers == nullptr) return;
    if (!observers->signal(Event::add).empty()) hooks |= Hook::on_add;
    if (!observers->signal(Event::change).empty()) hooks |= Hook::on_change;
    if (!observers->signal(Event::remove).empty()) hooks |= Hook::on_remove;
    if (!observers->signal(Event::replace).empty()) hooks |= Hook::on_change;
    if (!observers->required.empty()) hooks |= Hook::on_add;
    if (!observers->watches.empty()) hooks |= Hook::watched;
    if (!observers->readers.empty()) hooks |= Hook::filtered;
    if (!observers->trackers.empty()) hooks |= Hook::filtered | Hook::tracked;
}

void Column::touch(std::uint32_t page) {
    if ((hooks & Hook::stamped) == 0) return;
    // Parallel writers share the column, but never a page. Most stamps are already there, and a
    // store would take the line from the other writers.
    const std::uint64_t now = storage->slot_table.stamp;
    if (atomic_read(stamp) != now) atomic_write(stamp, now);
    Block* found = block(page);
    if (found != nullptr && found->stamp != now) found->stamp = now;
}

}  // namespace weft::detail
