#pragma once

// Helpers for walking a value by its shape.

#include <functional>

#include <weft/detail/reflect/shape.hpp>

#include "io/refusal.hpp"
#include "reflect/elements.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail::io {

/// Translates handles between a world and a file.
using EntityMapper = std::function<Entity(Entity)>;

/// A codec is known to files by its stand-in alone.
const Shape& behind_codecs(const Shape& shape);
const ShapeField* find_field(const Shape& record, std::string_view name);
std::vector<std::string_view> field_names(const Shape& record);

/// Gives a vector `count` default elements, charging for them first. An array stays as it is.
Elements refill(const Shape& list, void* value, std::size_t count, Reading& reading);

/// A default value of a C++ type, on the heap.
class ScratchValue : Pinned {
public:
    explicit ScratchValue(const Shape& shape);
    ~ScratchValue();
    [[nodiscard]] void* get() const { return memory_; }

private:
    const Shape& shape_;
    void* memory_;
};

/// The bits of a float or a double, with one spelling for every NaN: processors differ in theirs.
std::uint64_t canonical_bits(ShapeKind kind, const void* value);

}  // namespace weft::detail::io
