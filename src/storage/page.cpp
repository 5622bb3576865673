#include <weft/detail/storage/page.hpp>

#include <algorithm>

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

namespace {

std::size_t page_bytes(std::uint32_t capacity) {
    return sizeof(Page) - (page_slots - capacity) * sizeof(Entity);
}

std::uint32_t count_holders(const Block& block) {
    std::uint32_t holders = 0;
    for (const std::uint32_t w : SetBits{block.occupied}) holders += count_bits(block.words[w]);
    return holders;
}

}  // namespace

void Block::report_change(std::uint32_t w, Word gained) noexcept {
    SlotTable& table = column->storage->slot_table;
    Page& home = *table.pages[page];
    table.mark_untidy(home);
    flags &= ~std::uint32_t{tidy};
    if ((flags & minor) == 0 || gained == 0) return;
    home.in_minor[w] |= gained;
    if (home.main_blocks < Page::main_limit || count_holders(*this) >= Page::main_holders)
        home.promote(*this);
}

Page* Page::create(Heap& heap, std::uint32_t number) {
    const std::uint32_t capacity = number == 0 ? first_page_slots : page_slots;
    auto* page =
        ::new (heap.allocate(page_bytes(capacity), alignof(Page))) Page{heap, number, capacity};
    for (std::uint32_t offset = 0; offset < capacity; ++offset)
        ::new (page->handles + offset) Entity;
    return page;
}

void Page::destroy(Page* page) noexcept {
    Heap& heap = page->blocks.heap();
    const std::uint32_t capacity = page->capacity;
    heap.deallocate(page->born, sizeof *born * capacity, alignof(std::uint64_t));
    heap.deallocate(page->rare_ids, sizeof *rare_ids * capacity, alignof(std::uint32_t));
    heap.deallocate(page->members, sizeof *members * capacity, alignof(std::uint32_t));
    page->~Page();
    heap.deallocate(page, page_bytes(capacity), alignof(Page));
}

void Page::swap_places(std::uint32_t a, std::uint32_t b) noexcept {
    std::swap(blocks[a], blocks[b]);
    blocks[a]->position = a;
    blocks[b]->position = b;
}

void Page::list(Block& block) noexcept {
    block.page = number;
    block.position = static_cast<std::uint32_t>(blocks.size());
    block.flags = Block::minor;
    blocks.push_reserved(&block);
    if (main_blocks < main_limit) promote(block);
}

void Page::promote(Block& block) noexcept {
    block.flags &= ~std::uint32_t{Block::minor};
    swap_places(block.position, main_blocks++);
    if (main_blocks == blocks.size()) std::fill_n(in_minor, page_words, 0);
}

void Page::unlist(Block& block) noexcept {
    if (block.position < main_blocks) swap_places(block.position, --main_blocks);
    swap_places(block.position, static_cast<std::uint32_t>(blocks.size() - 1));
    blocks.pop_back();
    block.page = none;
    block.flags = 0;
}

}  // namespace weft::detail
