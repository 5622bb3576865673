#pragma once

#include <utility>

#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// The payload of Commands::set_raw(). It owns the value, which lies in the same arena.
struct RawValue {
    RawValue(Id of, const TypeInfo* value_type, void* copy)
        : id(of), type(value_type), value(copy) {}
    RawValue(RawValue&& other) noexcept
        : id(other.id), type(other.type), value(std::exchange(other.value, nullptr)) {}
    RawValue& operator=(RawValue&&) = delete;
    ~RawValue() {
        if (value != nullptr && type->destroy != nullptr) type->destroy(*type, value);
    }
    Id id;
    const TypeInfo* type;
    void* value;
};

}  // namespace weft::detail
