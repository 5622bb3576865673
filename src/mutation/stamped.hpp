#pragma once

// A history ring hooks every column. These stand at the door of the general path, which commands
// take, and do as the inline ones would where stamping is all that a change needs.

#include <cstring>

#include <weft/detail/mutation/changes.hpp>

namespace weft::detail {

/// The block in which an entity has, or would have, a type that no one but a ring looks at.
WEFT_INLINE Block* stamped_block(const Storage& storage, Slot slot, const Key& key) {
    if (key.pair || key.type == nullptr) return nullptr;
    const auto* column = static_cast<const Column*>(storage.types.find(key.type->key));
    return column != nullptr && column->hooks == Hook::stamped ? column->block(page_of(slot))
                                                               : nullptr;
}

enum class Stamped : std::uint8_t { declined, added, overwritten };

WEFT_INLINE Stamped put_stamped(Storage& storage, Entity entity, const Key& key, Put mode,
                                const Source& source) {
    const Slot slot = storage.entities.locate(entity);
    Block* block = stamped_block(storage, slot, key);
    if (block == nullptr || storage.busy != 0) return Stamped::declined;
    Column& column = *block->column;
    const std::uint32_t offset = offset_of(slot);
    const bool held = block->has(offset);
    if (held && mode != Put::set) return Stamped::declined;
    if (const std::size_t size = column.type->size) {
        // Any other source runs a constructor, which is user code.
        if (source.from == nullptr || source.construct != nullptr ||
            column.layout != Layout::paged || column.type->copy == nullptr) {
            return Stamped::declined;
        }
        std::memmove(column.values(*block) + offset * size, source.from, size);
    }
    column.stamp_if_quiet(*block, storage.slot_table.stamp);
    if (held) return Stamped::overwritten;
    block->set(offset);
    storage.changed_only(slot);
    return Stamped::added;
}

/// Returns whether it removed the id.
WEFT_INLINE bool remove_stamped(Storage& storage, Entity entity, const Key& key) {
    const Slot slot = storage.entities.locate(entity);
    Block* block = stamped_block(storage, slot, key);
    if (block == nullptr || storage.busy != 0 || !block->has(offset_of(slot))) return false;
    block->column->stamp_if_quiet(*block, storage.slot_table.stamp);
    block->clear(offset_of(slot));
    storage.changed_only(slot);
    if (block->occupied == 0) block->column->close_block(*block);
    return true;
}

}  // namespace weft::detail
