#pragma once

// The inline paths. Each handles the common case of a call, and otherwise falls back on the general
// path, which also finds every mistake. A dead handle's slot lies in no page, so it needs no test
// of its own.

#include <weft/detail/mutation/changes.hpp>
#include <weft/detail/query/fetch.hpp>
#include <weft/detail/query/lookups.hpp>
#include <weft/detail/storage/lanes.hpp>
#include <weft/detail/world/arguments.hpp>

namespace weft::detail {

/// Whether this build takes the inline paths for a type that they suit.
template <bool Suits> inline constexpr bool goes_inline = Suits && WEFT_OPTIMISED != 0;

/// Whether a T can be made on the stack and then copied to its place.
template <class T>
inline constexpr bool is_cheap =
    is_simple<T> && sizeof(T) <= 256 && copyable<T> && is_trivial_value<T>;

struct ToChange {};

/// Where an entity's value of a dense type is, or would be.
struct Spot {
    /// Null if the entity is dead, or no one in its page holds the type.
    Block* block;
    Slot slot;

    WEFT_INLINE Spot(const Storage& storage, const Column& column, Entity entity) {
        const std::uint64_t wide = storage.entities.locate_wide(entity);
        block = column.view().block(wide / page_slots);
        slot = static_cast<Slot>(wide);
    }
    /// For a change, which no other thread may be reading beside.
    WEFT_INLINE Spot(Storage& storage, Column& column, Entity entity, ToChange /*tag*/) {
        const std::uint64_t wide = storage.entities.locate_wide(entity);
        block = column.block_to_change(wide / page_slots);
        slot = static_cast<Slot>(wide);
    }

    [[nodiscard]] WEFT_INLINE std::uint32_t offset() const { return offset_of(slot); }
    [[nodiscard]] WEFT_INLINE bool held() const {
        return WEFT_LIKELY(block != nullptr) && WEFT_LIKELY(has_bit());
    }
    [[nodiscard]] WEFT_INLINE bool has_bit() const {
        return (block->words[offset() / 64] >> (slot % 64) & 1U) != 0;
    }
    /// The one test that guards an inline change.
    [[nodiscard]] WEFT_INLINE bool is_unhooked(const Storage& storage, const Column* column) const {
        return WEFT_LIKELY(block != nullptr) &&
               WEFT_LIKELY((column->hooks | block->flags | storage.busy) == 0);
    }
};

template <class T> WEFT_ALWAYS_INLINE bool has_component(const Storage& storage, Entity entity) {
    if constexpr (goes_inline<is_dense<T>>) {
        if (const Column* column = storage.cached_column<T>())
            return Spot{storage, *column, entity}.held();
    }
    storage.require_contents();
    return has_id(storage, entity, key_for<T>);
}

// In a function, since Clang follows a failure in a class with an error for each use of the class.
template <class T> void require_referable() {
    static_assert(!is_tag<T>, "weft: a tag has no value. Use has<T>().");
    static_assert(!is_split<T>,
                  "weft: the fields layout holds no whole objects to refer to. Use read<T>(), "
                  "set() or spans().");
}
template <class T, void (*)() = require_referable<T>> struct Referable {
    using Pointer = ValueOf<T>*;
};

template <class T>
WEFT_ALWAYS_INLINE ValueOf<T>* find_component(const Storage& storage, Entity entity) {
    if constexpr (goes_inline<is_paged<T>>) {
        if (const Column* column = storage.cached_column<T>()) {
            const Spot spot{storage, *column, entity};
            if (WEFT_UNLIKELY(!spot.held())) return nullptr;
            if (WEFT_LIKELY(entity != storage.newborn.entity))
                return values_of<T>(spot.block) + spot.offset();
        } else {
            storage.require_contents();
        }
    } else {
        storage.require_contents();
    }
    return static_cast<typename Referable<T>::Pointer>(find_value(storage, entity, key_for<T>));
}

template <class Value>
WEFT_ALWAYS_INLINE Value& required(Value* value, const Storage& storage, const char* operation,
                                   Entity entity, const Key& key) {
    if (WEFT_UNLIKELY(value == nullptr)) fail_missing(storage, operation, entity, key);
    return *value;
}

/// As find_component(), where absence is a mistake and so need not be quick.
template <class T>
WEFT_ALWAYS_INLINE ValueOf<T>& get_component(const Storage& storage, Entity entity) {
    using Pointer = typename Referable<T>::Pointer;
    if constexpr (goes_inline<is_paged<T>>) {
        const Entity newborn = storage.newborn.entity;
        if (const Column* column = storage.cached_column<T>()) {
            const Spot spot{storage, *column, entity};
            if (WEFT_LIKELY(spot.held()) && WEFT_LIKELY(entity != newborn))
                return values_of<T>(spot.block)[spot.offset()];
        }
        // Through a pure function, so that the compiler keeps what it has loaded.
        return required(static_cast<Pointer>(find_value(storage, entity, key_for<T>)), storage,
                        "get", entity, key_for<T>);
    } else {
        return *static_cast<Pointer>(get_value(storage, entity, key_for<T>));
    }
}

template <class T>
WEFT_ALWAYS_INLINE ValueOf<T>* find_for_writing(Storage& storage, Entity entity) {
    if constexpr (goes_inline<is_paged<T>>) {
        const Column* column = storage.cached_column<T>();
        if (WEFT_LIKELY(column != nullptr && entity != storage.newborn.entity)) {
            const Spot spot{storage, *column, entity};
            if (WEFT_UNLIKELY(!spot.held())) return nullptr;
            if (WEFT_UNLIKELY((column->hooks & Hook::written) != 0))
                note_write(*spot.block, spot.offset());
            return values_of<T>(spot.block) + spot.offset();
        }
    }
    return static_cast<typename Referable<T>::Pointer>(find_to_write(storage, entity, key_for<T>));
}

template <class T> WEFT_INLINE ValueOf<T> read_component(const Storage& storage, Entity entity) {
    if constexpr (is_split<T>) {
        if (const Column* column = storage.cached_column<T>()) {
            const Spot spot{storage, *column, entity};
            if (WEFT_LIKELY(spot.held())) return load_lanes<T>(spot.block, spot.offset());
        }
        T value{};
        read_value(storage, "read", entity, key_for<T>, &value);
        return value;
    } else {
        if constexpr (goes_inline<is_paged<T>>) {
            if (const Column* column = storage.cached_column<T>()) {
                const Spot spot{storage, *column, entity};
                if (WEFT_LIKELY(spot.held())) return values_of<T>(spot.block)[spot.offset()];
            }
        }
        const void* value = find_to_copy(storage, entity, key_for<T>);
        return required(static_cast<typename Referable<T>::Pointer>(const_cast<void*>(value)),
                        storage, "read", entity, key_for<T>);
    }
}

/// Sets the bit and stores the value, if that is all there is to do.
template <class T>
WEFT_INLINE bool put_inline(Storage& storage, Entity entity, const T& value, bool overwrite) {
    Column* column = storage.cached_column<T>();
    if (WEFT_UNLIKELY(column == nullptr)) return false;
    const Spot spot{storage, *column, entity, {}};
    if (WEFT_UNLIKELY(!spot.is_unhooked(storage, column))) {
        // Overwriting changes no bit, so it is enough to record it.
        if (std::is_empty_v<T> || !overwrite ||
            (column->hooks & (Hook::on_change | Hook::general)) != 0 || !spot.held())
            return false;
        store_value(spot.block, spot.offset(), value);
        note_write(*spot.block, spot.offset());
        return true;
    }
    // Adding is the one to lay out straight: it is the longer, and the only one for emplace().
    if (WEFT_LIKELY(!spot.has_bit())) {
        if (!std::is_empty_v<T> && entity == storage.newborn.entity &&
            WEFT_UNLIKELY(column->keeps_newborn_in != storage.newborn.place))
            return false;
        spot.block->set_unflagged(spot.offset() / 64, bit_of(spot.slot));
        storage.changed_only(spot.slot);
    } else if (!overwrite) {
        return false;
    }
    store_value(spot.block, spot.offset(), value);
    return true;
}

/// Every spelling of a put of a cheap value ends here. Returns whether the id is new, unless the
/// mode is Put::set.
template <class T>
WEFT_ALWAYS_INLINE bool put_cheap(Storage& storage, const char* operation, Entity entity,
                                  const T& value, Put mode) {
    if constexpr (goes_inline<is_simple<T>>) {
        if (WEFT_LIKELY(put_inline<T>(storage, entity, value, mode == Put::set))) return true;
    }
    if constexpr (std::is_empty_v<T>) {
        return put(storage, operation, entity, key_for<T>, mode, {});
    } else {
        // A copy, so that the caller's value can stay in registers.
        T copy(value);
        return put(storage, operation, entity, key_for<T>, mode,
                   {nullptr, nullptr, __builtin_addressof(copy)});
    }
}

template <class T> WEFT_ALWAYS_INLINE bool add_component(Storage& storage, Entity entity) {
    static_assert(is_tag<T> || std::is_default_constructible_v<ValueOf<T>>,
                  "weft: add<T>() needs a default constructor. Use set() or emplace().");
    if constexpr (is_cheap<T> && std::is_default_constructible_v<T>) {
        // A constructor may have effects, so it runs only for a value that will be used.
        if (std::is_trivially_default_constructible_v<T> ||
            (!std::is_empty_v<T> &&
             WEFT_LIKELY(storage.busy == 0 && storage.entities.locate(entity) < slot_limit &&
                         !has_component<T>(storage, entity))))
            return put_cheap<T>(storage, "add", entity, T(), Put::add);
    }
    return put(storage, "add", entity, key_for<T>, Put::add, {});
}

template <class Given>
WEFT_ALWAYS_INLINE void set_component(Storage& storage, Entity entity, Given&& value) {
    using T = std::remove_cvref_t<Given>;
    if constexpr (is_cheap<T>) {
        put_cheap<T>(storage, "set", entity, value, Put::set);
    } else {
        if constexpr (goes_inline<is_simple<T>>) {
            if (WEFT_LIKELY(put_inline<T>(storage, entity, value, true))) return;
        }
        put(storage, "set", entity, key_for<T>, Put::set, source_of(static_cast<Given&&>(value)));
    }
}

/// Moves from the value, unless the entity has a T.
template <class T> WEFT_INLINE bool add_value(Storage& storage, Entity entity, T& value) {
    if constexpr (is_cheap<std::remove_cv_t<T>>) {
        return put_cheap<std::remove_cv_t<T>>(storage, "add", entity, value, Put::add);
    } else {
        return put(storage, "add", entity, key_for<T>, Put::add,
                   source_of<false>(static_cast<T&&>(value)));
    }
}

template <class T>
void add_default(Storage& storage, const char* operation, Entity entity, const Key& key) {
    static_assert(std::is_default_constructible_v<ValueOf<T>>,
                  "weft: ensure<T>() needs a default constructor. Use find_mut(), and set() if "
                  "that gives null.");
    put(storage, operation, entity, key, Put::add, {});
}

/// A function that constructs a T in the memory given. The arguments must outlive it.
template <class T, class... Args> auto builder(Args&&... args) {
    return [&](void* memory) { ::new (memory) T(construct<T>(static_cast<Args&&>(args)...)); };
}

template <class T, class... Args>
WEFT_ALWAYS_INLINE void emplace_component(Storage& storage, Entity entity, Args&&... args) {
    if constexpr (is_cheap<T>) {
        put_cheap<T>(storage, "emplace", entity, construct<T>(static_cast<Args&&>(args)...),
                     Put::emplace);
    } else {
        auto build = builder<ValueOf<T>>(static_cast<Args&&>(args)...);
        put(storage, "emplace", entity, key_for<T>, Put::emplace, source_from(build));
    }
}

template <class T> WEFT_ALWAYS_INLINE bool remove_component(Storage& storage, Entity entity) {
    if constexpr (goes_inline<is_simple<T>>) {
        if (Column* column = storage.cached_column<T>()) {
            const Spot spot{storage, *column, entity, {}};
            if (WEFT_UNLIKELY(!spot.held())) {
                if (!storage.options.strict) return false;
            } else if (WEFT_LIKELY(spot.is_unhooked(storage, column))) {
                const bool emptied =
                    spot.block->clear_unflagged(spot.offset() / 64, bit_of(spot.slot));
                storage.changed_only(spot.slot);
                if (WEFT_UNLIKELY(emptied)) column->close_block(*spot.block);
                return true;
            }
        }
    }
    return remove(storage, entity, key_for<T>);
}

}  // namespace weft::detail
