#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/value_set.hpp"

#include <set>

#include <weft/detail/query/lookups.hpp>

#include "storage/slabs.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

Layout stored_layout(const TypeInfo& type) { return type.size == 0 ? Layout::paged : type.layout; }

std::size_t resource_bytes(const TypeInfo& type) { return std::max<std::size_t>(type.size, 1); }

void free_resource(Column& column) noexcept {
    void* value = std::exchange(column.resource, nullptr);
    if (value == nullptr) return;
    destroy_whole_value(*column.type, value);
    column.storage->heap.deallocate(value, resource_bytes(*column.type), column.type->alignment);
}

void summarise_words(Block& block) {
    block.occupied = 0;
    for (std::uint32_t w = 0; w < page_words; ++w)
        block.occupied |= std::uint32_t{block.words[w] != 0} << w;
}

void*& value_of_edge(const State& state, EdgeId edge) {
    return state.edges.values[edge / EdgePool::chunk_size][edge % EdgePool::chunk_size];
}

void own_idle_blocks(Column& column) {
    for (Block* block = column.spare; block != nullptr; block = block->next_spare)
        block->column = &column;
    if (column.short_block != nullptr) column.short_block->column = &column;
}

}  // namespace

ValueSet::ValueSet(Column& column, const TypeInfo& type)
    : state_(state_of(*column.storage)),
      column_(column),
      store_(state_, type, stored_layout(type), Role::type, false) {}

ValueSet::~ValueSet() {
    const TypeInfo& type = *store_.type;
    for (const auto& [page, block] : blocks_) {
        if (block != nullptr) destroy_page_values(type, block->words, store_.values(*block));
    }
    for (const Cell& cell : cells_) destroy_whole_value(type, cell.value);
    free_resource(store_);
}

bool ValueSet::fill_pages(const TypeChange& change) {
    std::size_t left = column_.block_count;
    for (auto page = column_.next_page(0); page != none; page = column_.next_page(page + 1)) {
        Block*& block = blocks_[page];
        if (store_.spare == nullptr) add_slab(store_, left);
        --left;
        block = &store_.borrow_block();
        const Block& old = *column_.block(page);
        if (!change.make_page(block->words, store_.values(*block), old.words, column_.values(old)))
            return false;
        summarise_words(*block);
    }
    return true;
}

bool ValueSet::add_cell(const TypeChange& change, Cell cell) {
    const void* old = std::exchange(cell.value, store_.pool.take(state_.heap, *store_.type));
    cells_.push_back(cell);
    Finally undo{[&] { cells_.pop_back(); }};
    if (!change.make(cell.value, old)) return false;
    undo.dismiss();
    return true;
}

bool ValueSet::fill(const TypeChange& change) {
    bool fine = column_.is_sparse() || fill_pages(change);
    for (Slot slot = column_.is_sparse() ? column_.next_holder(0) : none; fine && slot != none;
         slot = column_.next_holder(slot + 1))
        fine = add_cell(change, {nullptr, slot, 0, column_.value(slot)});
    for_each_valued_pair(state_, column_, [&](Column& relation, EdgeId edge) {
        fine = fine && add_cell(change, {&relation, edge, state_.edges[edge].serial,
                                         state_.edges.value(edge)});
    });
    if (!fine || column_.resource == nullptr) return fine;

    const TypeInfo& type = *store_.type;
    void* memory = state_.heap.allocate(resource_bytes(type), type.alignment);
    Finally undo{[&] { state_.heap.deallocate(memory, resource_bytes(type), type.alignment); }};
    if (!change.make(memory, column_.resource)) return false;
    undo.dismiss();
    store_.resource = memory;
    return true;
}

void ValueSet::drop_unheld() noexcept {
    for (auto at = blocks_.begin(); at != blocks_.end();) {
        Block& block = *at->second;
        const Word* held = column_.words(at->first);
        Word gone[page_words];
        for (std::uint32_t w = 0; w < page_words; ++w) {
            gone[w] = block.words[w] & ~held[w];
            block.words[w] &= held[w];
        }
        destroy_page_values(*store_.type, gone, store_.values(block));
        summarise_words(block);
        if (block.occupied == 0) store_.return_block(block);
        at = block.occupied == 0 ? blocks_.erase(at) : std::next(at);
    }
    std::erase_if(cells_, [&](const Cell& cell) {
        if (cell.relation != nullptr ? state_.edges.is_current(cell.key, cell.serial)
                                     : column_.has(cell.key))
            return false;
        destroy_whole_value(*store_.type, cell.value);
        store_.pool.give_back(cell.value);
        return true;
    });
    if (column_.resource == nullptr) free_resource(store_);
}

void ValueSet::remove_unvalued(FirstException& thrown) {
    std::set<std::pair<const Column*, std::uint32_t>> valued;
    for (const Cell& cell : cells_) valued.emplace(cell.relation, cell.key);
    const auto has_value = [&](Slot slot) {
        const auto found = blocks_.find(page_of(slot));
        return found != blocks_.end() ? found->second->has(offset_of(slot))
                                      : valued.contains({nullptr, slot});
    };
    std::vector<std::pair<Entity, Id>> unvalued;
    for (Slot slot = column_.next_holder(0); slot != none; slot = column_.next_holder(slot + 1)) {
        if (!has_value(slot)) unvalued.emplace_back(state_.handle(slot), column_.id);
    }
    for_each_valued_pair(state_, column_, [&](const Column& relation, EdgeId id) {
        const Edge& edge = state_.edges[id];
        if (!valued.contains({&relation, id})) {
            unvalued.emplace_back(state_.handle(edge.source()),
                                  pair(relation.id, state_.handle(edge.target())));
        }
    });
    for (const auto& held : unvalued) {
        const Key key = key_of(held.second);
        // A listener may have removed it, and a strict world would mind.
        if (has_own_id(state_, held.first, key))
            thrown.run([&] { remove(state_, held.first, key); });
    }
    if (column_.resource != nullptr && store_.resource == nullptr) {
        state_.registry.resources.remove(&column_);
        free_resource(column_);
    }
}

void ValueSet::reconcile(FirstException& thrown) {
    // Listeners may undo some of it.
    for (Version seen{}; seen != state_.version;) {
        seen = state_.version;
        drop_unheld();
        remove_unvalued(thrown);
    }
}

// The blocks of a sparse column hold bits alone, and stay.
void ValueSet::exchange_memory() noexcept {
    std::swap(column_.type, store_.type);
    std::swap(column_.pool, store_.pool);
    std::swap(column_.resource, store_.resource);
    if (column_.is_sparse()) return;
    std::swap(column_.values_start, store_.values_start);
    std::swap(column_.stride, store_.stride);
    std::swap(column_.layout, store_.layout);
    std::swap(column_.slabs, store_.slabs);
    std::swap(column_.spare, store_.spare);
    std::swap(column_.short_block, store_.short_block);
    std::swap(column_.short_block_free, store_.short_block_free);
    own_idle_blocks(column_);
    own_idle_blocks(store_);
    if (column_.type->trivial != store_.type->trivial) {
        column_.hooks = (column_.hooks & ~std::uint32_t{Hook::general}) |
                        (column_.type->trivial ? 0U : std::uint32_t{Hook::general});
    }
}

void ValueSet::exchange() noexcept {
    column_.recent = const_cast<Block*>(state_.registry.home->no_block);
    for (auto& [page, block] : blocks_) {
        block->column = &column_;
        block = &column_.exchange_block(page, *block);
        block->column = &store_;
    }
    for (Cell& cell : cells_) {
        if (cell.relation != nullptr) {
            std::swap(cell.value, value_of_edge(state_, cell.key));
            cell.relation->stamp = state_.slot_table.stamp;
        } else {
            void* old = column_.value(cell.key);
            column_.cells.put_pointer(cell.key, std::exchange(cell.value, old));
        }
    }
    exchange_memory();
    for (auto page = column_.next_page(0); page != none; page = column_.next_page(page + 1)) {
        column_.touch(page);
        mark_page(column_, page);
    }
    state_.slot_table.forget_guesses();
    state_.changed();
}

}  // namespace weft::detail

#endif
