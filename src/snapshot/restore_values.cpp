// Restores the holders and values of columns, and resources.

#include <cstring>

#include "snapshot/restoration.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

void summarise(Block& block) {
    block.occupied = 0;
    for (std::uint32_t w = 0; w < page_words; ++w) {
        if (block.words[w] != 0) block.occupied |= 1U << w;
    }
    for (const std::uint32_t w : SetBits{block.occupied}) {
        if (block.flags == 0) return;
        block.report_change(w, block.words[w]);
    }
}

void load_plain_block(Block& block, const Chunk* chunk) {
    if (chunk == nullptr) {
        std::fill_n(block.words, page_words, 0);
        return;
    }
    std::memcpy(block.words, chunk->words(), sizeof block.words);
    std::byte* values = block.column->values(block);
    for_each_extent(*block.column->type, block.words, [&](std::size_t start, std::size_t length) {
        std::memcpy(values + start, chunk->block_values() + start, length);
    });
}

void erase_page(Column& column, std::uint32_t page) {
    for (Slot slot = column.next_holder(page * page_slots); slot != none && page_of(slot) == page;
         slot = column.next_holder(slot)) {
        column.erase(slot);
    }
}

}  // namespace

void Restoration::pin(Column& column, std::uint32_t page) {
    plan_.pinned_blocks.reserve(plan_.pinned_blocks.size() + 1);
    ++column.open_block(page).pins;
    plan_.pinned_blocks.push_reserved({&column, page});
}

Block& Restoration::stage_block(Column& column) {
    plan_.blocks.reserve(plan_.blocks.size() + 1);
    plan_.blocks.push_reserved(&column.borrow_block());
    return *plan_.blocks.back();
}

void* Restoration::stage_cell(Column& home, void* from) {
    plan_.made.reserve(plan_.made.size() + 1);
    void* cell = home.pool.take(state_.heap, *home.type);
    Finally undo{[&] { home.pool.give_back(cell); }};
    transfer_value(*home.type, cell, from);
    undo.dismiss();
    plan_.made.push_reserved({&home, cell});
    return cell;
}

void Restoration::plan_step(Column& column, std::uint32_t page, const Chunk* chunk) {
    const TypeInfo& type = *column.type;
    plan_.steps.push_back(
        {&column, page, chunk, keeps_blocks(column) ? plan_.blocks.size() : plan_.made.size()});
    if (column.rare) {
        state_.rare_ids.prepare(*state_.slot_table.pages[page]);
    } else {
        pin(column, page);
    }
    if (column.is_sparse()) {
        for_each_holder(column, page,
                        [&](Slot slot) { plan_.lost.push_back({&column, column.value(slot)}); });
        for (std::size_t i = 0; chunk != nullptr && i < chunk->count; ++i)
            stage_cell(column, chunk->list_value(type, i));
    } else if (!type.trivial) {
        Block& block = stage_block(column);
        if (chunk == nullptr) return;
        transfer_page_values(type, block.words, column.values(block), chunk->words(),
                             chunk->block_values());
        if (renumbers_types_ && column.id == Registry::prefab_base_id) renumber_types(block);
    }
}

void Restoration::renumber_types(Block& staged) {
    const auto map = [](void* context, Entity entity) {
        const auto& self = *static_cast<const Restoration*>(context);
        const bool is_known = is_component_id(entity) && self.frame_.find(entity) != nullptr;
        return is_known ? self.column_for(entity).id : entity;
    };
    const TypeInfo& type = *staged.column->type;
    for_each_offset(staged.words, [&](std::uint32_t offset) {
        map_entities(*type.shape, staged.column->values(staged) + offset * type.size, map, this);
    });
}

// `extra` is the room to leave for holders added after the frame's.
void Restoration::plan_holders(Column& column, Range saved, std::size_t extra) {
    // Local entities keep their ids. Their pairs are linked anew.
    const auto next_page = [&](std::uint32_t page) {
        return column.is_id() ? next_simulated_page(column, page) : column.next_page(page);
    };
    if (!keeps_blocks(column)) {
        std::size_t total = extra + (column.is_id() ? count_local_holders(column) : 0);
        for (const Piece& piece : frame_[saved]) total += piece.chunk->count;
        if (column.rare && total > Column::rare_limit) column.promote();
        if (column.is_sparse()) column.cells.reserve(total);
        if (column.rare) {
            column.few.reserve(total);
            rare_holders_ += total;
            state_.rare_ids.reserve(rare_holders_);
        }
    }
    std::uint32_t held = next_page(0);
    const auto empty_pages_before = [&](std::uint32_t end) {
        for (; held < end; held = next_page(held + 1)) plan_step(column, held, nullptr);
    };
    for (const Piece& piece : frame_[saved]) {
        empty_pages_before(piece.key);
        if (held == piece.key) {
            held = next_page(held + 1);
            if (baseline_.has(piece) && baseline_.covers(column, piece.key)) continue;
        }
        plan_step(column, piece.key, piece.chunk);
    }
    empty_pages_before(none);
    if (column.is_sparse()) column.pool.reserve(state_.heap, *column.type, extra);
}

void Restoration::commit_holders() noexcept {
    // All the erasing comes first, so that no list outgrows the room made for it.
    for (const RestorePlan::Step& step : plan_.steps) {
        if (!keeps_blocks(*step.column)) erase_page(*step.column, step.page);
    }
    for (const RestorePlan::Step& step : plan_.steps) {
        Column& column = *step.column;
        mark_page(column, step.page);
        if (keeps_blocks(column)) {
            if (column.type->trivial) {
                load_plain_block(*column.block(step.page), step.chunk);
            } else {
                Block*& staged = plan_.blocks[step.staged];
                staged = &column.exchange_block(step.page, *staged);
            }
            summarise(*column.block(step.page));
            column.touch(step.page);
        } else if (step.chunk != nullptr) {
            std::size_t cell = step.staged;
            for (const Slot slot : step.chunk->keys(*column.type))
                column.insert(slot, column.is_sparse() ? plan_.made[cell++].value : nullptr);
        }
    }
}

// A resource keeps its address where its type allows, which also saves an allocation.
void Restoration::plan_resources() {
    for (const Piece& piece : frame_[frame_.resources]) {
        Column& column = column_for({piece.key, 1});
        const TypeInfo& type = *column.type;
        plan_.resources.push_back({&column, piece.chunk, nullptr, nullptr, nullptr});
        RestorePlan::Resource& resource = plan_.resources.back();
        if (column.resource != nullptr && type.trivial) continue;
        if (column.resource != nullptr && type.relocate != nullptr) {
            resource.transit = column.pool.take(state_.heap, type);
            resource.copy = stage_cell(column, piece.chunk->data());
            plan_.lost.push_back({&column, resource.copy});
            continue;
        }
        const std::size_t size = std::max<std::size_t>(type.size, 1);
        void* memory = state_.heap.allocate(size, type.alignment);
        Finally undo{[&] { state_.heap.deallocate(memory, size, type.alignment); }};
        transfer_value(type, memory, piece.chunk->data());
        undo.dismiss();
        resource.allocated = memory;
    }
    Vector<Column*>& listed = state_.registry.resources;
    plan_.resources.reserve(plan_.resources.size() + listed.size());
    listed.reserve(plan_.resources.size() + listed.size());
}

void Restoration::commit_resources() noexcept {
    Vector<Column*>& listed = state_.registry.resources;
    for (const RestorePlan::Resource& resource : plan_.resources) listed.remove(resource.column);
    // Newest first, which is the order of their destruction.
    for (std::size_t i = listed.size(); i-- > 0;) {
        if (is_transient(*listed[i])) continue;
        plan_.resources.push_reserved({listed[i], nullptr, nullptr, nullptr, nullptr});
        listed.erase(i);
    }
    for (RestorePlan::Resource& resource : plan_.resources) {
        Column& column = *resource.column;
        const TypeInfo& type = *column.type;
        if (resource.chunk != nullptr) listed.push_reserved(&column);
        if (resource.chunk == nullptr || resource.allocated != nullptr) {
            std::swap(column.resource, resource.allocated);
        } else if (resource.copy != nullptr) {
            type.relocate(type, resource.transit, column.resource);
            type.relocate(type, column.resource, resource.copy);
            type.relocate(type, resource.copy, resource.transit);
        } else {
            std::memcpy(column.resource, resource.chunk->data(), type.size);
        }
    }
}

}  // namespace weft::detail
