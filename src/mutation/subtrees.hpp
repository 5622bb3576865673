#pragma once

#include <weft/detail/query/lookups.hpp>

namespace weft::detail {

/// As weft::set_enabled().
void enable_subtree(Storage& storage, Entity root, bool enabled);
/// As weft::move_child().
void move_before(Storage& storage, Entity child, Entity before);

}  // namespace weft::detail
