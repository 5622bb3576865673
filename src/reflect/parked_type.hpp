#pragma once

// A parked type stands in for one whose library has been unloaded. It has the name and the fields,
// and no pointer into the library, so its values can still be copied, saved and looked at.

#include <weft/detail/reflect/type_info.hpp>

#include "reflect/containers.hpp"

namespace weft::detail {

enum class Parking : std::uint8_t {
    /// With its fields, if it is described; otherwise as plain bytes.
    values,
    /// With a placeholder for each value.
    holders,
};

/// Equal types give one result, which is never freed: snapshots, and the worlds that they are
/// restored into, may refer to it at any later time. Safe on any thread.
const TypeInfo& park_type(const TypeInfo& type, Parking parking);

/// Whether a name can mean different types in different translation units.
bool is_local_name(std::string_view name);
/// Whether both have the same members at the same offsets.
bool same_layout(const TypeInfo& a, const TypeInfo& b);
/// Whether both are nothing but bytes, of which each means the same in one as in the other.
bool same_bytes(const TypeInfo& a, const TypeInfo& b);
/// Whether a value has room for a pointer that its description leaves out.
bool may_hide_pointers(const Shape& shape);

inline bool is_choice(const Shape& shape) {
    const ContainerKind kind = container_kind(shape);
    return kind == ContainerKind::optional || kind == ContainerKind::variant;
}
inline const Shape& innermost_stand_in(const Shape& shape) {
    return shape.kind == ShapeKind::codec ? innermost_stand_in(*shape.element) : shape;
}

}  // namespace weft::detail
