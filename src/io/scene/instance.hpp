#pragma once

#include <set>

#include "doors/builder_prefabs.hpp"
#include "io/loader.hpp"

namespace weft::detail::io {

/// One instance of a scene.
struct InstanceCopy {
    std::vector<CopiedNode> nodes;
    /// The positions of those that have copies, in the order to fill them.
    std::vector<std::size_t> order{};
    /// Whether it is to be linked, and so goes without the shared components.
    bool linked = false;
    /// The ids that copies are not to get.
    std::set<std::pair<Slot, Id>> removed{};
};

/// Gives each copy what its original holds, as World::instantiate() does. The root's Name is not
/// copied; nor are Prefab, ChildOf and links to other prefabs.
void copy_prefab(Loader& loader, const InstanceCopy& instance);

}  // namespace weft::detail::io
