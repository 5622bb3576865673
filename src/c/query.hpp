#pragma once

#include "c/world.hpp"
#include "doors/view_matches.hpp"

namespace weft::c {

/// Shared, so that a query can be destroyed during a pass over it.
using SharedQuery = std::shared_ptr<const Query<>>;

SharedQuery query_of(const weft_query* query);

}  // namespace weft::c

struct weft_query {
    weft::detail::WeakView world;
    weft::c::SharedQuery query;
};
