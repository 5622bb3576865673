#pragma once

#include <weft/join.hpp>

#include "c/world.hpp"

struct weft_join {
    weft::detail::WeakView world;
    weft::Join join;
};

struct weft_match {
    const weft::Match& match;
};

namespace weft::c {

inline const Join& join_of(const weft_join* join) {
    view_of(required(join, "join")->world);
    return join->join;
}

}  // namespace weft::c
