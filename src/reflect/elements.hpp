#pragma once

#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {

inline bool is_list(ShapeKind kind) {
    return kind == ShapeKind::array || kind == ShapeKind::vector;
}

/// The elements of an array or a vector.
class Elements {
public:
    Elements(const Shape& list, const void* value)
        : first_(list.vector != nullptr ? list.vector->data(value) : value),
          size_(list.vector != nullptr ? list.vector->size(value) : list.count),
          stride_(list.element->size) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Writable if the list is.
    void* operator[](std::size_t i) const {
        return const_cast<void*>(byte_offset(first_, i * stride_));
    }

private:
    const void* first_;
    std::size_t size_;
    std::size_t stride_;
};

/// Calls `visit(const Shape&, const void*)` for each element of a list, or each field of a record.
template <class Visit> void for_each_part(const Shape& shape, const void* value, Visit visit) {
    for (std::size_t i = 0; i < shape.field_count; ++i)
        visit(*shape.fields[i].shape, byte_offset(value, shape.fields[i].offset));
    if (!is_list(shape.kind)) return;
    const Elements elements{shape, value};
    for (std::size_t i = 0; i < elements.size(); ++i) visit(*shape.element, elements[i]);
}

}  // namespace weft::detail
