#pragma once

// Typed access to the values in a block. Under the `fields` layout each field has an array, its
// lane, that starts at 1,024 times the field's offset in the whole type.

#include <cstring>
#include <utility>

#include <weft/detail/reflect/type_info.hpp>
#include <weft/detail/storage/page.hpp>

namespace weft::detail {

WEFT_INLINE std::byte* lane_element(std::byte* values, const ShapeField& field,
                                    std::size_t offset) {
    return values + field.offset * page_slots + offset * field.shape->size;
}

/// Assigns each field of a constructed value from its lane.
void gather_fields(const Block& block, std::uint32_t offset, void* to);

template <class T>
inline constexpr bool in_lanes = layout_of<T> == Layout::fields && !std::is_empty_v<T>;

// One memcpy of a constant size for each field, which compiles to plain loads and stores.
template <class T, bool Storing, std::size_t... I>
WEFT_INLINE void copy_lanes(Block* block, std::size_t offset, std::byte* whole,
                            std::index_sequence<I...> /*fields*/) {
    constexpr const ShapeField* fields = shape_of<T>()->fields;
    auto* values = reinterpret_cast<std::byte*>(values_of<T>(block));
    if constexpr (Storing) {
        (std::memcpy(lane_element(values, fields[I], offset), whole + fields[I].offset,
                     fields[I].shape->size),
         ...);
    } else {
        (std::memcpy(whole + fields[I].offset, lane_element(values, fields[I], offset),
                     fields[I].shape->size),
         ...);
    }
}

/// Puts together a value of the `fields` layout.
template <class T> WEFT_INLINE T load_lanes(Block* block, std::size_t offset) {
    T value{};
    if constexpr (is_trivial_value<T>) {
        copy_lanes<T, false>(block, offset, reinterpret_cast<std::byte*>(&value),
                             std::make_index_sequence<field_count<T>>{});
    } else {
        gather_fields(*block, static_cast<std::uint32_t>(offset), &value);
    }
    return value;
}

/// Writes a trivial value, whether or not one was there.
template <class T> WEFT_INLINE void store_value(Block* block, std::size_t offset, const T& value) {
    if constexpr (in_lanes<T>) {
        copy_lanes<T, true>(block, offset, reinterpret_cast<std::byte*>(const_cast<T*>(&value)),
                            std::make_index_sequence<field_count<T>>{});
    } else if constexpr (!std::is_empty_v<T>) {
        ::new (static_cast<void*>(values_of<T>(block) + offset)) T(value);
    }
}

}  // namespace weft::detail
