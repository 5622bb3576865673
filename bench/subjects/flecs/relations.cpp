#include "common.hpp"

namespace bench {
namespace {

using enum Storage;

struct Targeting {};
struct LocatedIn {};

template <Storage How> struct Families {
    explicit Families(Entities& out) : parents(out) {}

    void build() {
        const Kind<Position> root{world};
        for (std::size_t i = 0; i < parents.size(); ++i) {
            parents[i] = root.spawn(position(i));
            add_children(parents[i], i);
        }
    }
    void add_children(ecs_entity_t parent, std::size_t i) const {
        std::array<Position, children_per_parent> values{};
        for (std::size_t k = 0; k < values.size(); ++k) values[k] = position(i + k + 1);
        if constexpr (How == tuned) {
            for (const Position& p : values) {
                positions.set(ecs_new_w_parent(world, parent, nullptr), p);
            }
        } else {
            std::array<void*, 2> data{values.data(), nullptr};
            ecs_bulk_desc_t bulk{};
            bulk.count = children_per_parent;
            bulk.ids[0] = positions.id();
            bulk.ids[1] = ecs_pair(EcsChildOf, parent);
            bulk.data = data.data();
            ecs_bulk_init(world, &bulk);
        }
    }
    [[nodiscard]] std::int64_t check() const {
        std::int64_t sum = 0;
        world.each([&](flecs::entity e, const Position& p) {
            const ecs_entity_t parent = ecs_get_parent(world, e);
            sum += parent == 0 ? digest(p) : digest(p, positions.get(parent));
        });
        return sum;
    }

    Entities& parents;
    flecs::world world;
    Column<Position> positions{world};
};

template <Storage How> void hierarchy_build(Run& run) {
    Entities parents(run.entities() / children_per_parent);
    std::optional<Families<How>> families;
    run.time({.operations = parents.size() * (1 + children_per_parent),
              .prepare = [&] { families.emplace(parents); },
              .step = [&] { families->build(); },
              .check = [&] { return families->check(); }});
}

template <Storage How> void hierarchy_destroy(Run& run) {
    Entities parents(run.entities() / children_per_parent);
    std::optional<Families<How>> families;
    std::int64_t before = 0;
    const auto prepare = [&] {
        families.emplace(parents).build();
        before = families->check();
    };
    const auto step = [&] {
        for (const ecs_entity_t parent : parents) ecs_delete(families->world, parent);
    };
    run.time({.operations = parents.size() * (1 + children_per_parent),
              .prepare = prepare,
              .step = step,
              .check = [&] { return before - families->check(); }});
}

template <Storage How> void retarget(Run& run) {
    const flecs::world world;
    const ecs_entity_t relation =
        unfragmented_if(How, world.component<Targeting>().add(flecs::Exclusive));
    const Column<Position> positions{world};
    const Kind<Position> kind{world};
    Entities targets(target_count);
    Entities sources(run.entities());
    for (std::size_t i = 0; i < targets.size(); ++i) targets[i] = kind.spawn(position(i));
    for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = kind.spawn(position(i));
    Random random;
    Indexes picks(sources.size());
    const auto step = [&] {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            ecs_add_pair(world, sources[i], relation, targets[picks[i]]);
        }
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const ecs_entity_t e : sources) {
            sum += digest(positions.get(e), positions.get(ecs_get_target(world, e, relation, 0)));
        }
        return sum;
    };
    const auto pick = [&] { random.fill(picks, target_count); };
    run.time({.operations = sources.size(), .prepare = pick, .step = step, .check = check});
}

void plant(const flecs::world& world, Storage storage, const Forest& forest) {
    const Kind<Position, Offset> node{world};
    Entities entities;
    for (std::size_t i = 0; i < forest.parent.size(); ++i) {
        entities.push_back(node.spawn(position(i), offset(i)));
        if (i >= forest.roots) adopt(world, storage, entities[i], entities[forest.parent[i]]);
    }
}

void transforms_by_cascade(Run& run) {
    const Forest forest{run.entities()};
    const flecs::world world;
    plant(world, standard, forest);
    const auto children = world.query_builder<Position, const Offset, const Position>()
                              .term_at(2)
                              .parent()
                              .cascade()
                              .cached()
                              .build();
    const auto step = [&] {
        each_table(children, [](const ecs_iter_t& it) {
            auto* p = field<Position>(it, 0);
            const auto* local = field<Offset>(it, 1);
            const Position up = *field<Position>(it, 2);
            for (int row = 0; row < it.count; ++row) p[row] = up + local[row];
        });
    };
    const auto check = [&] { return total<Position>(world); };
    run.time({.operations = run.entities() - forest.roots, .step = step, .check = check});
}

void transforms_by_depth(Run& run) {
    const Forest forest{run.entities()};
    const flecs::world world;
    plant(world, tuned, forest);
    const Column<Position> positions{world};
    const auto children = world.query_builder<Position, const Offset, const flecs::Parent>()
                              .group_by(flecs::ParentDepth)
                              .query_flags(EcsQueryGroupByOrdered)
                              .cached()
                              .build();
    const auto step = [&] {
        each(children, [&](Position& p, const Offset& local, const flecs::Parent& parent) {
            p = positions.get(parent.value) + local;
        });
    };
    const auto check = [&] { return total<Position>(world); };
    run.time({.operations = run.entities() - forest.roots, .step = step, .check = check});
}

// A term of a transitive relation cannot be cached. The tuned subject asks the same with a search
// up a traversable one, which can.
template <Storage How> void transitive(Run& run) {
    const Forest forest = regions(run.entities());
    const flecs::world world;
    const flecs::entity located_in =
        world.component<LocatedIn>().add(How == tuned ? flecs::Traversable : flecs::Transitive);
    const Kind<Position> kind{world};
    Entities entities;
    for (std::size_t i = 0; i < run.entities(); ++i) {
        entities.push_back(kind.spawn(position(i)));
        if (i >= forest.roots)
            ecs_add_pair(world, entities[i], located_in, entities[forest.parent[i]]);
    }
    std::vector<flecs::query<>> contents;
    for (std::size_t i = 0; i < forest.roots; ++i) {
        // The region comes first, since flecs takes terms in the order written.
        auto builder = world.query_builder<>();
        builder.with(located_in, entities[i]);
        if constexpr (How == tuned) builder.self().up(located_in).cached();
        contents.push_back(builder.template with<const Position>().in().build());
    }
    std::int64_t sum = 0;
    const auto step = [&] {
        sum = 0;
        for (std::size_t i = 0; i < contents.size(); ++i) {
            std::int64_t inside = 0;
            each_table(contents[i], [&](const ecs_iter_t& it) {
                const Position* p = field<Position>(it, 1);
                for (int row = 0; row < it.count; ++row)
                    inside += static_cast<std::int64_t>(p[row].x);
            });
            sum += inside * static_cast<std::int64_t>(i + 1);
        }
    };
    run.time(
        {.operations = run.entities() - forest.roots, .step = step, .check = [&] { return sum; }});
}

const Rows relations_rows{{
    {"hierarchy_build", "flecs", hierarchy_build<standard>},
    {"hierarchy_build", "flecs_tuned", hierarchy_build<tuned>},
    {"hierarchy_destroy", "flecs", hierarchy_destroy<standard>},
    {"hierarchy_destroy", "flecs_tuned", hierarchy_destroy<tuned>},
    {"retarget", "flecs", retarget<standard>},
    {"retarget", "flecs_tuned", retarget<tuned>},
    {"transforms", "flecs", transforms_by_cascade},
    {"transforms", "flecs_tuned", transforms_by_depth},
    {"transitive", "flecs", transitive<standard>},
    {"transitive", "flecs_tuned", transitive<tuned>},
}};

}  // namespace
}  // namespace bench
