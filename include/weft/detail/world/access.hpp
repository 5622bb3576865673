#pragma once

// The inline paths. Each handles the common case of a call, and otherwise falls back on the general
// path, which also finds every mistake. A dead handle's slot lies in no page, so it needs no test
// of its own.

#include <weft/detail/mutation/changes.hpp>
#include <weft/detail/query/fetch.hpp>
#include <weft/detail/query/lookups.hpp>
#include <weft/detail/storage/lanes.hpp>

namespace weft::detail {

/// Where an entity's value of a dense type is, or would be.
struct Spot {
    /// Null if the entity is dead, or no one in its page holds the type.
    Block* block;
    std::size_t offset;

    WEFT_INLINE Spot(const Storage& storage, Directory::View blocks, Entity entity) {
        const Slot slot = storage.entities.locate(entity);
        block = blocks.block(page_of(slot));
        offset = offset_of(slot);
    }
    /// For a change, which no other thread may be reading beside.
    WEFT_INLINE Spot(Column& column, Slot slot)
        : block(column.block_to_change(page_of(slot))), offset(offset_of(slot)) {}
    [[nodiscard]] WEFT_INLINE bool held() const {
        return WEFT_LIKELY(block != nullptr) && (word() >> (offset % 64) & 1U) != 0;
    }
    [[nodiscard]] WEFT_INLINE Word& word() const { return block->words[offset / 64]; }
};

template <class T> WEFT_INLINE bool has_component(const Storage& storage, Entity entity) {
    if constexpr (is_dense<T>) {
        const Directory& blocks = storage.peek<T>();
        if (Spot{storage, blocks.view(), entity}.held()) return true;
        if (WEFT_LIKELY(&blocks != &storage.no_blocks)) return false;
    }
    return has_id(storage, entity, key_for<T>);
}

template <class T> constexpr void check_reference() {
    static_assert(!is_tag<T>, "weft: a tag has no value. Use has<T>().");
    static_assert(!is_split<T>,
                  "weft: the fields layout holds no whole objects to refer to. Use read<T>(), "
                  "set() or spans().");
}

template <class T> WEFT_INLINE ValueOf<T>* find_component(const Storage& storage, Entity entity) {
    check_reference<T>();
    if constexpr (is_paged<T>) {
        const Directory& blocks = storage.peek<T>();
        const Spot spot{storage, blocks.view(), entity};
        if (WEFT_LIKELY(spot.held())) return values_of<T>(spot.block) + spot.offset;
        if (WEFT_LIKELY(&blocks != &storage.no_blocks)) return nullptr;
    }
    return static_cast<ValueOf<T>*>(find_value(storage, entity, key_for<T>));
}

template <class Value>
WEFT_INLINE Value& required(Value* value, const Storage& storage, const char* operation,
                            Entity entity, const Key& key) {
    if (WEFT_UNLIKELY(value == nullptr)) fail_missing(storage, operation, entity, key);
    return *value;
}

/// As find_component(), where absence is a mistake and so need not be quick.
template <class T>
WEFT_INLINE ValueOf<T>& get_component(const Storage& storage, const char* operation,
                                      Entity entity) {
    check_reference<T>();
    if constexpr (is_paged<T>) {
        const Spot spot{storage, storage.peek<T>().view(), entity};
        if (WEFT_LIKELY(spot.held())) return values_of<T>(spot.block)[spot.offset];
    }
    return required(static_cast<ValueOf<T>*>(find_value(storage, entity, key_for<T>)), storage,
                    operation, entity, key_for<T>);
}

template <class T> WEFT_INLINE ValueOf<T>* find_for_writing(Storage& storage, Entity entity) {
    check_reference<T>();
    if constexpr (is_paged<T>) {
        if (const Column* column = storage.glance<T>()) {
            const Spot spot{storage, column->view(), entity};
            if (WEFT_UNLIKELY(!spot.held())) return nullptr;
            if (WEFT_UNLIKELY((column->hooks & Hook::written) != 0))
                note_write(*spot.block, spot.offset);
            return values_of<T>(spot.block) + spot.offset;
        }
    }
    auto* value = static_cast<ValueOf<T>*>(find_value(storage, entity, key_for<T>));
    const Column* column = nullptr;
    if constexpr (!is_pair<T>) column = storage.glance<T>();
    if (value != nullptr && (column == nullptr || (column->hooks & Hook::written) != 0))
        note_write(storage, entity, key_for<T>);
    return value;
}

template <class T> WEFT_INLINE ValueOf<T> read_component(const Storage& storage, Entity entity) {
    if constexpr (is_split<T>) {
        const Spot spot{storage, storage.peek<T>().view(), entity};
        if (WEFT_LIKELY(spot.held())) return load_lanes<T>(spot.block, spot.offset);
        T value{};
        read_value(storage, "read", entity, key_for<T>, &value);
        return value;
    } else {
        return get_component<T>(storage, "read", entity);
    }
}

/// Sets the bit and stores the value, if that is all there is to do.
template <class T>
WEFT_INLINE bool add_quickly(Storage& storage, Entity entity, const T& value, bool overwrite) {
    Column* column = storage.glance<T>();
    if (WEFT_UNLIKELY(column == nullptr)) return false;
    const Slot slot = storage.entities.locate(entity);
    if (WEFT_UNLIKELY((column->hooks | storage.busy) != 0) &&
        !note_put(storage, *column, slot, overwrite))
        return false;
    const Spot spot{*column, slot};
    if (WEFT_UNLIKELY(spot.block == nullptr)) return false;
    const Word before = spot.word();
    const Word after = before | bit_of(spot.offset);
    if (WEFT_LIKELY(after != before)) {
        spot.word() = after;
        storage.changed_only(slot);
        if (WEFT_UNLIKELY(before == 0)) spot.block->occupied |= 1U << (spot.offset / 64);
    } else if (!overwrite) {
        return false;
    }
    store_value(spot.block, spot.offset, value);
    return true;
}

template <class T> WEFT_INLINE bool add_component(Storage& storage, Entity entity) {
    static_assert(is_tag<T> || std::is_default_constructible_v<ValueOf<T>>,
                  "weft: add<T>() needs a default constructor. Use set() or emplace().");
    // Making a value that then goes unused must have no effect.
    if constexpr (is_simple<T> && std::is_trivially_default_constructible_v<T>) {
        if (WEFT_LIKELY(add_quickly<T>(storage, entity, T(), false))) return true;
    }
    return put(storage, "add", entity, key_for<T>, Put::add, {});
}

template <class Given>
WEFT_INLINE void set_component(Storage& storage, Entity entity, Given&& value) {
    using T = std::remove_cvref_t<Given>;
    if constexpr (is_simple<T>) {
        if (WEFT_LIKELY(add_quickly<T>(storage, entity, value, true))) return;
        // A copy, so that the caller's value can stay in registers.
        if constexpr (is_trivial_value<T> && sizeof(T) <= 64) {
            T copy = value;
            put(storage, "set", entity, key_for<T>, Put::set, source_of(copy));
            return;
        }
    }
    put(storage, "set", entity, key_for<T>, Put::set, source_of(static_cast<Given&&>(value)));
}

/// A function that constructs a T in the memory given. The arguments must outlive it.
template <class T, class... Args> auto builder(Args&&... args) {
    return [&](void* memory) {
        if constexpr (std::is_aggregate_v<T>) {
            ::new (memory) T{static_cast<Args&&>(args)...};
        } else if constexpr (std::is_constructible_v<T, Args...>) {
            ::new (memory) T(static_cast<Args&&>(args)...);
        } else {
            static_assert(never<T>,
                          "weft: emplace<T>() was given arguments that no constructor of T takes.");
        }
    };
}

template <class T, class... Args>
void emplace_component(Storage& storage, Entity entity, Args&&... args) {
    auto build = builder<ValueOf<T>>(static_cast<Args&&>(args)...);
    put(storage, "emplace", entity, key_for<T>, Put::emplace, source_from(build));
}

template <class T> WEFT_INLINE bool remove_component(Storage& storage, Entity entity) {
    if constexpr (is_simple<T>) {
        Column* column = storage.glance<T>();
        const Slot slot = storage.entities.locate(entity);
        if (WEFT_LIKELY(column != nullptr) && (WEFT_LIKELY((column->hooks | storage.busy) == 0) ||
                                               note_removal(storage, *column, slot))) {
            const Spot spot{*column, slot};
            if (WEFT_LIKELY(spot.held())) {
                const Word rest = spot.word() ^= bit_of(spot.offset);
                storage.changed_only(slot);
                if (WEFT_UNLIKELY(rest == 0)) {
                    spot.block->occupied &= ~(1U << (spot.offset / 64));
                    column->close_block(*spot.block);
                }
                return true;
            }
            if (!storage.options.strict) return false;
        }
    }
    return remove(storage, entity, key_for<T>);
}

}  // namespace weft::detail
