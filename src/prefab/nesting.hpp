#pragma once

// Which prefabs are built from which: through variants, and through instances in their trees.

#include "prefab/base.hpp"

namespace weft::detail {

/// A depth-first walk from prefabs to those that they are built from.
class NestingWalk : Pinned {
public:
    explicit NestingWalk(const State& state) : state_(state), links_(state), marks_(state.heap) {}
    virtual ~NestingWalk() = default;

    /// Appends to `finished` each prefab not met before, after those that it is built from. Returns
    /// one that contains itself, if it meets one, and is then of no further use.
    [[nodiscard]] Entity from(Entity start);
    /// The same, where such a prefab is an error.
    void require_from(Entity start, const char* operation);

    std::vector<Entity> finished;

protected:
    /// Appends the prefabs of the instances in a prefab's tree.
    virtual void list_sources(Entity prefab, std::vector<Entity>& sources);

private:
    const State& state_;
    const LinkColumns links_;
    HashMap marks_;
};

/// The prefabs among `wanted`, each after those that it is or contains an instance of. An error if
/// one of them, or of those, contains itself.
std::vector<Entity> order_prefabs(const State& state, const char* operation,
                                  std::span<const Entity> wanted);
/// Whether the tree of `top` has an instance of `prefab` or of a tree around it, directly or
/// through other prefabs.
bool depends_on(const State& state, const char* operation, Entity top, Entity prefab);

}  // namespace weft::detail
