#pragma once

// What lookup() searches. Names repeat, among siblings too, so it takes two tables to reach the
// lowest handle in one step: by the whole path, and by parent and name for a path below a root.
// Both hold hashes, and so give candidates that the caller must check.

#include <string_view>

#include "query/code_table.hpp"
#include "relations/graph.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {

class NameIndex : Pinned {
public:
    explicit NameIndex(Graph& graph);

    /// `above` is that of the parent's path, or 0. The low bit of the result is clear.
    static std::uint64_t path_code(std::uint64_t above, std::string_view name);
    /// `parent` may be null.
    static std::uint64_t step_code(Entity parent, std::string_view name);

    void refresh();

    Tracker tracker;
    /// Each entity with a Name, by step_code().
    CodeTable by_step;
    /// Each entity that has a Name, as do all above it, by path_code(); plus 1 in a prefab.
    CodeTable by_path;

private:
    void update_step(Slot slot);
    void update_paths(Slot root);
    bool update_path(Slot slot);

    Graph& graph_;
};

}  // namespace weft::detail
