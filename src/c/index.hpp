#pragma once

#include "c/world.hpp"
#include "doors/view_index.hpp"

struct weft_index {
    weft::detail::WeakView world;
    weft::detail::FieldIndex index;
};

namespace weft::c {

inline const detail::FieldIndex& index_of(const weft_index* index) {
    view_of(required(index, "index")->world);
    return index->index;
}

}  // namespace weft::c
