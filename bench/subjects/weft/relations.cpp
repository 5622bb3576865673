#include "common.hpp"

namespace bench {
namespace {

struct Targeting {};
struct LocatedIn {};

void build_families(weft::World& world, Entities& parents) {
    for (std::size_t i = 0; i < parents.size(); ++i) {
        parents[i] = world.spawn(position(i));
        for (std::size_t k = 0; k < children_per_parent; ++k) {
            world.add<weft::ChildOf>(world.spawn(position(i + k + 1)), parents[i]);
        }
    }
}

std::int64_t total_families(weft::World& world) {
    std::int64_t sum = 0;
    world.query<const Position>().each([&](weft::Entity e, const Position& p) {
        const weft::Entity parent = world.parent(e);
        sum += parent ? digest(p, world.get<Position>(parent)) : digest(p);
    });
    return sum;
}

void hierarchy_build(Run& run) {
    Entities parents(run.entities() / children_per_parent);
    std::optional<World> world;
    run.time({.operations = parents.size() * (1 + children_per_parent),
              .prepare = [&] { world.emplace(run); },
              .step = [&] { build_families(*world, parents); },
              .check = [&] { return total_families(*world); }});
}

void hierarchy_destroy(Run& run) {
    Entities parents(run.entities() / children_per_parent);
    std::optional<World> world;
    std::int64_t before = 0;
    const auto prepare = [&] {
        build_families(world.emplace(run), parents);
        before = total_families(*world);
    };
    const auto step = [&] {
        for (const weft::Entity parent : parents) world->destroy(parent);
    };
    run.time({.operations = parents.size() * (1 + children_per_parent),
              .prepare = prepare,
              .step = step,
              .check = [&] { return before - total_families(*world); }});
}

void retarget(Run& run) {
    World world{run};
    world.component<Targeting>().exclusive();
    Entities targets(target_count);
    Entities sources(run.entities());
    for (std::size_t i = 0; i < targets.size(); ++i) targets[i] = world.spawn(position(i));
    for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = world.spawn(position(i));
    Random random;
    Indexes picks(sources.size());
    const auto step = [&] {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            world.add<Targeting>(sources[i], targets[picks[i]]);
        }
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const weft::Entity e : sources) {
            sum += digest(world.get<Position>(e), world.get<Position>(world.target<Targeting>(e)));
        }
        return sum;
    };
    const auto pick = [&] { random.fill(picks, target_count); };
    run.time({.operations = sources.size(), .prepare = pick, .step = step, .check = check});
}

void transforms(Run& run) {
    const Forest forest{run.entities()};
    World world{run};
    Entities entities;
    for (std::size_t i = 0; i < run.entities(); ++i) {
        entities.push_back(world.spawn(position(i), offset(i)));
        if (i >= forest.roots) world.add<weft::ChildOf>(entities[i], entities[forest.parent[i]]);
    }
    using Up = weft::Parent<const Position>;
    auto children = world.query<Position, const Offset, Up>().parents_first();
    const auto step = [&] {
        children.each([](Position& p, const Offset& local, Up up) { p = *up + local; });
    };
    const auto check = [&] { return total<Position>(world); };
    run.time({.operations = run.entities() - forest.roots, .step = step, .check = check});
}

void transitive(Run& run) {
    const Forest forest = regions(run.entities());
    World world{run};
    world.component<LocatedIn>().transitive();
    Entities entities;
    std::vector<weft::Query<const Position>> contents;
    for (std::size_t i = 0; i < run.entities(); ++i) {
        entities.push_back(world.spawn(position(i)));
        if (i < forest.roots) {
            contents.push_back(world.query<const Position>().with<LocatedIn>(entities[i]));
        } else {
            world.add<LocatedIn>(entities[i], entities[forest.parent[i]]);
        }
    }
    std::int64_t sum = 0;
    const auto step = [&] {
        sum = 0;
        for (std::size_t i = 0; i < contents.size(); ++i) {
            std::int64_t inside = 0;
            contents[i].each([&](const Position& p) { inside += static_cast<std::int64_t>(p.x); });
            sum += inside * static_cast<std::int64_t>(i + 1);
        }
    };
    run.time(
        {.operations = run.entities() - forest.roots, .step = step, .check = [&] { return sum; }});
}

const Rows relations_rows{{
    {"hierarchy_build", "weft", hierarchy_build},
    {"hierarchy_destroy", "weft", hierarchy_destroy},
    {"retarget", "weft", retarget},
    {"transforms", "weft", transforms},
    {"transitive", "weft", transitive},
}};

}  // namespace
}  // namespace bench
