#include <weft/relations.hpp>

#include "mutation/subtrees.hpp"

namespace weft {

void set_enabled(World& world, Entity entity, bool enabled) {
    detail::enable_subtree(detail::Internals::storage(world), entity, enabled);
}

void move_child(World& world, Entity child, Entity before) {
    detail::move_before(detail::Internals::storage(world), child, before);
}

}  // namespace weft
