#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <weft/component_spec.hpp>
#include <weft/entity.hpp>

namespace weft {

/// What a world knows about an id.
struct ComponentInfo {
    Entity id;                      ///< The entity that stands for it.
    std::string name;               ///< As described, or else as compiled; empty for an entity.
    std::size_t size = 0;           ///< Of a value, in bytes; 0 for a tag.
    std::size_t alignment = 1;      ///< Of a value.
    Layout layout = Layout::paged;  ///< How its values are stored.
    bool exclusive = false;         ///< Whether, as a relation, it allows one target.
    bool transient = false;         ///< Whether snapshots and files leave it out.
    bool transitive = false;        ///< Whether, as a relation, it holds through chains.
    bool symmetric = false;         ///< Whether, as a relation, it links both ways.
};

/// What one id costs.
struct ComponentStats {
    Entity id;              ///< The entity that stands for it.
    std::string name;       ///< As in ComponentInfo.
    std::size_t count = 0;  ///< The entities that hold it, alone or as a relation.
    std::size_t pages = 0;  ///< The pages that they are spread over.
    std::size_t bytes = 0;  ///< Its memory, with what is kept for reuse.
    double occupancy = 0;   ///< The share of those pages' slots that hold it, from 0 to 1.
};

/// What a world costs.
struct WorldStats {
    std::size_t entities = 0;                ///< As World::size().
    std::size_t pages = 0;                   ///< The pages, of 1,024 slots, that have entities.
    std::size_t bytes = 0;                   ///< All that it holds of its allocator.
    std::vector<ComponentStats> components;  ///< Each component, tag and relation, by id.
};

/// How densely a query's matches lie. Many short runs mean that World::compact() would help.
struct QueryStats {
    std::size_t matches = 0;  ///< As Query::count().
    std::size_t runs = 0;     ///< The stretches of neighbouring matches within pages.
    std::size_t pages = 0;    ///< The pages that have a match.
};

}  // namespace weft
