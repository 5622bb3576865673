#pragma once

#include "prefab/instance.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

/// The root of the linked instance that the call's entity is, or is a part of. Otherwise an error.
Entity require_instance(const Call& call);

/// The position in a base of the id that stands for a key of the instance, or `none`. Under an
/// exclusive relation it may be the pair with another target.
std::uint32_t find_counterpart(const LinkedInstance& instance, const Base& base, const Key& key);

/// The overrides of one node of a bound instance; or of all, for `none`.
std::vector<Override> list_overrides(const LinkedInstance& instance, std::uint32_t node);

}  // namespace weft::detail
