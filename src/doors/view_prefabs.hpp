#pragma once

// Linked prefabs, for files.

#include <memory>

#include "doors/view.hpp"

namespace weft::detail {

/// Whether it is one of the builtins that make up a link.
inline bool is_link(ColumnView column) { return Registry::is_link_id(column.id()); }
bool is_shared(ColumnView column);
/// The shared components that an entity has only through its prefabs, as those hold them.
std::vector<IdView> inherited_ids(WorldView world, Slot slot);
/// Makes those builtins known to the world, if this is the name of one. No other id changes.
void meet_link_type(WorldView world, std::string_view name);

/// One entity of a prefab's tree, depth first, and its copy in an instance.
struct CopiedNode {
    Slot original;
    /// `none` if the instance has removed it.
    Slot copy;
    /// The position of the original's parent; `none` for the root.
    std::uint32_t parent;
};

/// Finds the instances whose links follow from their prefabs, so that a file need not hold them.
class InstanceOutlines : Pinned {
public:
    explicit InstanceOutlines(WorldView world);
    ~InstanceOutlines();

    /// Empty unless the slot is the root of a linked instance that has heard all from its prefab,
    /// has each part under the parent that the prefab has it under, and can be read after it.
    std::vector<CopiedNode> of(Slot root);

private:
    struct Known;
    WorldView world_;
    std::unique_ptr<Known> known_;
};

}  // namespace weft::detail
