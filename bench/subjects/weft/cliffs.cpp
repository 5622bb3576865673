// Each workload here runs twice: with a feature that it should not have to pay for, and, as
// `weft_plain`, without it.
#include <weft/snapshot.hpp>

#include "common.hpp"

namespace bench {
namespace {

enum class Feature { off, on };

std::vector<weft::Id> define_blocks(weft::World& world, std::size_t count) {
    std::vector<weft::Id> ids;
    for (std::size_t type = 0; type < count; ++type) {
        ids.emplace_back(define_block(world, "Other" + std::to_string(type), weft::Layout::paged));
    }
    return ids;
}

/// A world with 100 types that nothing holds, and perhaps a watch and a filter on each.
struct Observed : World {
    Observed(const Run& run, Feature observers) : World(run) {
        for (const weft::Id id : define_blocks(*this, 100)) {
            if (observers == Feature::off) continue;
            watches.push_back(query<>().with(id).watch());
            filters.push_back(query<>().removed(id));
            filters.back().each([](weft::Entity) {});
        }
    }

    std::vector<weft::Watch> watches;
    std::vector<weft::Query<>> filters;
};

template <Feature Observers> void spawn_observed(Run& run) {
    std::optional<Observed> world;
    const auto step = [&, n = run.entities()] {
        for (std::size_t i = 0; i < n; ++i) {
            world->spawn(block<0>(i), block<1>(i), block<2>(i), block<3>(i));
        }
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { world.emplace(run, Observers); },
              .step = step,
              .check = [&] { return total_four(*world); }});
}

template <Feature Observers> void spawn_bulk_observed(Run& run) {
    std::optional<Observed> world;
    const auto step = [&] {
        world->spawn_n(run.entities(), block<0>(1), block<1>(1), block<2>(1), block<3>(1));
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { world.emplace(run, Observers); },
              .step = step,
              .check = [&] { return total_four(*world); }});
}

// Spawns `count` entities in `fresh_world()`, off the clock, and times their destruction.
void time_destroy(Run& run, std::size_t count, const std::function<weft::World&()>& fresh_world) {
    weft::World* world = nullptr;
    Entities entities;
    std::int64_t before = 0;
    const auto prepare = [&] {
        world = &fresh_world();
        entities = spawn_four(*world, count);
        before = total_four(*world);
    };
    const auto step = [&] {
        for (const weft::Entity e : entities) world->destroy(e);
    };
    const auto check = [&] { return before - total_four(*world); };
    run.time({.operations = count, .prepare = prepare, .step = step, .check = check});
}

template <Feature Observers> void destroy_observed(Run& run) {
    std::optional<Observed> world;
    time_destroy(run, run.entities(),
                 [&]() -> weft::World& { return world.emplace(run, Observers); });
}

template <Feature Neighbour> void destroy_many_types(Run& run) {
    World world{run};
    // The longest run of a large kind is a whole page. Each sample fills and empties the gap in it.
    spawn_four(world, 4 * small_count);
    Entities page;
    world.query<>().with<Block<0>>().spans([&](std::span<const weft::Entity> neighbours) {
        if (neighbours.size() > page.size()) page.assign(neighbours.begin(), neighbours.end());
    });
    const weft::Entity holder = Neighbour == Feature::on ? page.back() : world.spawn(position(0));
    for (const weft::Id id : define_blocks(world, 2000)) world.add(holder, id);
    for (std::size_t i = 0; i < small_count; ++i) world.destroy(page.at(i));
    time_destroy(run, small_count, [&]() -> weft::World& { return world; });
}

void compact_idle(Run& run) {
    constexpr int tag_count = 16;
    World world{run};
    const Indexes masks = tag_masks(million, tag_count);
    for (std::size_t i = 0; i < million; ++i) {
        const weft::Entity e = world.spawn(position(i), velocity(i));
        for_each_index<tag_count>([&](auto tag) {
            if ((masks[i] >> tag() & 1U) != 0) world.add<Tag<tag()>>(e);
        });
    }
    world.compact();
    std::size_t moved = 0;
    run.time({.step = [&] { moved += world.compact(1000); },
              .check = [&] { return static_cast<std::int64_t>(moved); }});
}

void one_pass(Run& run) { time_one_pass(run, million); }

struct Families {
    Families(weft::World& world, std::size_t count) : parents(count / children_per_parent) {
        for (std::size_t i = 0; i < parents.size(); ++i) {
            parents[i] = world.spawn(position(i));
            for (std::size_t k = 0; k < children_per_parent; ++k) {
                children.push_back(world.spawn(position(i + k + 1)));
                world.add<weft::ChildOf>(children.back(), parents[i]);
            }
        }
    }
    weft::Entity any_child() { return children[random(children.size())]; }
    weft::Entity any_parent() { return parents[random(parents.size())]; }

    Entities parents;
    Entities children;
    Random random;
};

template <Feature Link> void history_link(Run& run) {
    constexpr int frames = 8;
    World world{run};
    Families families{world, million};
    weft::History history{world, frames};
    for (int i = 0; i < frames; ++i) history.capture();
    weft::Entity child;
    const auto change = [&] {
        if (Link == Feature::on) {
            world.add<weft::ChildOf>(child, families.any_parent());
        } else {
            ++world.get_mut<Position>(child).x;
        }
    };
    const auto prepare = [&] {
        child = families.any_child();
        change();
    };
    // Changes the child again first, so that the digest is of what the ring holds.
    const auto check = [&] {
        change();
        history.rewind();
        return digest(world.get<Position>(child), world.get<Position>(world.parent(child)));
    };
    run.time({.prepare = prepare, .step = [&] { history.capture(); }, .check = check});
}

template <std::size_t Children> void parents_first_relink(Run& run) {
    constexpr std::size_t matches = 10;
    World world{run};
    Families families{world, Children};
    for (std::size_t i = 0; i < matches; ++i) {
        world.set(families.children[i * Children / matches], offset(i));
    }
    using Up = weft::Parent<const Position>;
    const auto placed = world.query<Position, const Offset, Up>().parents_first();
    const auto relink = [&] {
        const weft::Entity child = families.any_child();
        world.add<weft::ChildOf>(child, families.any_parent());
    };
    const auto step = [&] {
        placed.each([](Position& p, const Offset& local, Up up) { p = *up + local; });
    };
    run.time({.prepare = relink, .step = step, .check = [&] { return total<Position>(world); }});
}

const Rows cliffs_rows{{
    {"spawn_observed", "weft", spawn_observed<Feature::on>},
    {"spawn_observed", "weft_plain", spawn_observed<Feature::off>},
    {"spawn_bulk_observed", "weft", spawn_bulk_observed<Feature::on>},
    {"spawn_bulk_observed", "weft_plain", spawn_bulk_observed<Feature::off>},
    {"destroy_observed", "weft", destroy_observed<Feature::on>},
    {"destroy_observed", "weft_plain", destroy_observed<Feature::off>},
    {"destroy_many_types", "weft", destroy_many_types<Feature::on>},
    {"destroy_many_types", "weft_plain", destroy_many_types<Feature::off>},
    {"compact_idle", "weft", compact_idle},
    {"compact_idle", "weft_plain", one_pass},
    {"history_link", "weft", history_link<Feature::on>},
    {"history_link", "weft_plain", history_link<Feature::off>},
    {"parents_first_relink", "weft", parents_first_relink<million>},
    {"parents_first_relink", "weft_plain", parents_first_relink<small_count>},
}};

}  // namespace
}  // namespace bench
