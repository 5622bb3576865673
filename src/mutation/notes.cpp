// The notes that a change leaves for change filters and history rings, where the change itself is
// made by an inline path or through a reference.

#include <weft/detail/mutation/changes.hpp>

#include "query/reader.hpp"

namespace weft::detail {

void note_write(Storage& storage, Entity entity, const Key& given) {
    const Key key = resolve(storage, given);
    record_event(*key.column, Event::change, storage.entities.find(entity), key.target);
}

void note_write(const Block& block, std::size_t offset) {
    record_event(*block.column, Event::change, block.page, static_cast<std::uint32_t>(offset / 64),
                 bit_of(offset), {});
}

bool note_put(Storage& storage, Column& column, Slot slot, bool overwrite) {
    Block* block = column.block(page_of(slot));
    if (block == nullptr || storage.busy != 0) return false;
    if (!block->has(offset_of(slot)))
        return column.stamp_if_quiet(*block, storage.slot_table.stamp);
    if (!overwrite || (column.hooks & ~std::uint32_t{Hook::written}) != 0) return false;
    if (!column.stamp_if_quiet(*block, storage.slot_table.stamp))
        note_write(*block, offset_of(slot));
    return true;
}

bool note_removal(Storage& storage, Column& column, Slot slot) {
    Block* block = column.block(page_of(slot));
    return block != nullptr && storage.busy == 0 && block->has(offset_of(slot)) &&
           column.stamp_if_quiet(*block, storage.slot_table.stamp);
}

}  // namespace weft::detail
