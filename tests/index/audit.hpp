#pragma once

#include <algorithm>
#include <map>

#include <weft/index.hpp>

#include "support/components.hpp"
#include "support/expect.hpp"

namespace weft::test {

/// One index of each kind on Position, whose coordinates the tests keep whole.
struct Audit {
    explicit Audit(World& of)
        : world(of),
          by_x(of),
          in_order(of),
          space(of, 4),
          sorted_by_x(weft::sorted(of.query<>(), &Position::x)) {}

    /// Whether all agree with a scan.
    [[nodiscard]] bool is_right() const {
        std::map<float, Entities> groups;
        Entities near;
        std::as_const(world).query<const Position>().each([&](Entity entity, const Position& at) {
            groups[at.x].push_back(entity);
            if (at.x * at.x + at.y * at.y <= 900) near.push_back(entity);
        });
        Entities ordered;
        bool right = true;
        for (auto& [x, group] : groups) {
            group = sorted(group);
            right &= by_x.find(x) == group[0] && listed(by_x.all(x)) == group;
            ordered.insert(ordered.end(), group.begin(), group.end());
        }
        Entities visited;
        sorted_by_x.collect(visited);
        return right && by_x.size() == ordered.size() && space.size() == ordered.size() &&
               listed(in_order.all()) == ordered && visited == ordered &&
               sorted(listed(space.within({0, 0}, 30))) == sorted(near);
    }

    World& world;
    Index<&Position::x> by_x;
    OrderedIndex<&Position::x> in_order;
    SpatialIndex<&Position::x, &Position::y> space;
    Sorted<> sorted_by_x;
};

inline Position somewhere(Random& random) {
    return {static_cast<float>(random.below(100)) - 50, static_cast<float>(random.below(100)) - 50};
}

inline Entities scatter(World& world, Random& random, std::size_t count) {
    Entities entities;
    while (entities.size() < count) entities.push_back(world.spawn(somewhere(random)));
    return entities;
}

}  // namespace weft::test
