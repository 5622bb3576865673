// Operations that only look, through the calls that the comparison after each step does not use.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

template <class Range> bool gives(const Range& range, const Entities& expected) {
    return range.size() == expected.size() && range.empty() == expected.empty() &&
           std::equal(expected.begin(), expected.end(), range.begin());
}

/// Depth first, each parent before its children.
Entities subtree(const Reference& reference, Entity root) {
    Entities found;
    for (Entities waiting{root}; !waiting.empty();) {
        const Entity next = waiting.back();
        waiting.pop_back();
        if (next != root) found.push_back(next);
        const Entities children = reference.sources(next, reference.child_of);
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    return found;
}

}  // namespace

void view_family(Driver& d) {
    const Entity entity = d.pick_entity();
    d.log("family of " + to_string(entity));
    const World& world = d.world;
    Entities above;
    std::string path = to_string(entity);
    for (Entity up = d.reference.parent(entity); up; up = d.reference.parent(up)) {
        above.push_back(up);
        path.insert(0, to_string(up) + "/");
    }
    d.check(gives(world.ancestors(entity), above), "ancestors() is wrong", entity);
    d.check(gives(world.descendants(entity), subtree(d.reference, entity)),
            "descendants() is wrong", entity);
    d.check(gives(world.children(entity), d.reference.sources(entity, d.reference.child_of)),
            "children() is wrong", entity);
    if (!d.reference.alive(entity)) return;
    d.check(world.path(entity) == path, "path() is wrong", entity);
    d.check(world.describe(entity).find(to_string(entity)) != std::string::npos,
            "describe() does not name its entity", entity);
}

void view_spans(Driver& d) {
    using namespace test;
    Filter filter = d.pick_filter();
    d.log("spans " + d.name(filter));
    const World& world = d.world;
    std::set<Entity> seen;
    const auto agree = [&](auto values, std::size_t i, const auto* found) {
        return (values.empty() ? nullptr : &values[i]) == found;
    };
    const auto query =
        Driver::narrow(world.query<const Paged*, const Owning*, const Sparse*>(), filter);
    query.spans([&](std::span<const Entity> run, std::span<const Paged> paged,
                    std::span<const Owning> owning, std::span<const Sparse> sparse) {
        for (std::size_t i = 0; i < run.size(); ++i) {
            d.check(seen.insert(run[i]).second && agree(paged, i, world.find<Paged>(run[i])) &&
                        agree(owning, i, world.find<Owning>(run[i])) &&
                        agree(sparse, i, world.find<Sparse>(run[i])),
                    "spans() gave the wrong values", run[i]);
        }
    });
    d.check(seen == d.reference.matches(filter), "spans() has the wrong matches");
    d.check(query.stats().matches == seen.size(), "a query's stats() is wrong");
}

void view_stats(Driver& d) {
    d.log("stats");
    const WorldStats stats = d.world.stats();
    d.check(stats.entities == d.reference.entities.size(), "stats() has the wrong size");
    for (const ComponentStats& component : stats.components) {
        std::set<Entity> holders;
        const auto uses = d.reference.uses.find(component.id);
        if (uses != d.reference.uses.end()) {
            for (const auto& [holder, id] : uses->second) {
                if (head(id) == component.id) holders.insert(holder);
            }
        }
        d.check(component.count == holders.size(), "stats() has a wrong count", {}, component.id);
    }
}

}  // namespace weft::model
