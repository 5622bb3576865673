#pragma once

#include <weft/detail/base/config.hpp>
#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {

/// A default value of a C++ type, on the heap.
class ScratchValue : Pinned {
public:
    explicit ScratchValue(const Shape& shape) {
        StandInList::bind(&list_, shape);
        Finally undo{[&] { StandInList::destroy(&list_); }};
        reset();
        undo.dismiss();
    }
    ~ScratchValue() { StandInList::destroy(&list_); }

    [[nodiscard]] void* get() const { return list_.first; }
    /// Makes it a default value again.
    void reset() {
        StandInList::resize(&list_, 0);
        StandInList::resize(&list_, 1);
    }

private:
    StandInList list_;
};

}  // namespace weft::detail
