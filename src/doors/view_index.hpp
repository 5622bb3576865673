#pragma once

// The indexes of <weft/index.hpp>, for a component and fields that are named at run time.

#include <span>
#include <string_view>

#include <weft/detail/doors/interest.hpp>

#include "doors/view.hpp"

namespace weft::detail {

/// Reads one field as an ordered index does.
KeyReader ordering_by_field(Storage& storage, Entity component, const char* field);

/// A key is the address of a value of the field's type or, for a string, of its text and a zero. A
/// point has a double for each field. A search that does not suit the kind is an error.
class FieldIndex {
public:
    enum class Kind : std::uint8_t { hash, order, space };

    /// A field may lie inside another, as in "at.x". With a `cell` of 0 the index chooses one.
    FieldIndex(World& world, Entity component, Kind kind, std::span<const char* const> fields,
               double cell);

    [[nodiscard]] Entity find(const void* key) const;
    [[nodiscard]] EntityList all(const void* key) const;
    /// Either bound may be null.
    [[nodiscard]] EntityList range(const void* low, const void* high) const;
    [[nodiscard]] EntityList within(const double* centre, double radius) const;
    [[nodiscard]] EntityList in_box(const double* low, const double* high) const;
    [[nodiscard]] EntityList nearest(const double* centre, std::size_t count, double radius) const;
    /// What within() would search or, if `high` is given, in_box().
    [[nodiscard]] Region region(const double* point, const double* high, double radius) const;

private:
    [[nodiscard]] IndexCore& core(Kind needed) const;

    Kind kind_;
    IndexHandle handle_;
};

}  // namespace weft::detail
