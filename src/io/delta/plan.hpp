#pragma once

// A delta that has been read and checked against a replica, and so can be applied without a
// refusal.

#include "io/type_list.hpp"

namespace weft::detail::io {

/// One id of one entity, or a resource, that comes, changes or goes.
struct Change {
    Entity entity;
    Id id;
    /// The value's type as saved and in the replica; null for a tag.
    SavedType* saved = nullptr;
    ColumnView home{};
    /// From the start of the value. It is decoded once to check it, and again to store it.
    Bytes value{};
};

struct DeltaPlan {
    std::vector<Entity> destroyed;
    std::vector<Entity> spawned;
    /// Plain ids, then pairs.
    std::vector<Change> removed;
    std::vector<Change> set;
    std::vector<ColumnView> removed_resources;
    std::vector<Change> set_resources;
};

DeltaPlan read_delta(Parser& parser);

}  // namespace weft::detail::io
