#include <weft/snapshot.hpp>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct Initialised {
    int value = 7;
};
/// Knows its own address, and can be neither copied nor moved.
struct Anchored {
    Anchored() = default;
    Anchored(const Anchored&) = delete;
    Anchored& operator=(const Anchored&) = delete;
    const Anchored* self = this;
};

class Newborn : public WorldTest {
protected:
    /// Builds ships and rocks in turn, each from an empty spawn.
    template <class Build> void build_two_kinds(Build build_ship) {
        for (std::size_t i = 0; i < 4 * page_size; ++i) {
            build_ship(world.spawn());
            const Entity rock = world.spawn();
            world.set(rock, Position{});
            world.set(rock, Health{});
        }
    }
    void build_two_kinds() {
        build_two_kinds([&](Entity e) {
            world.set(e, Position{});
            world.set(e, Velocity{});
        });
    }
    /// Leaves a newborn with a Position, which a Health would move to other pages.
    Entity half_built() {
        build_two_kinds();
        world.spawn_n(page_size, Position{});
        const Entity e = world.spawn();
        world.set(e, Position{1, 2});
        return e;
    }
    std::size_t runs_of_ships() { return world.query<>().with<Position, Velocity>().stats().runs; }

    // The first page is shared, and a few entities are born before their kind has pages.
    static constexpr std::size_t few_runs = 64;
};

TEST_F(Newborn, LandsBesideItsKindWhateverTheSpelling) {
    build_two_kinds();
    EXPECT_LE(runs_of_ships(), few_runs);

    restart({});
    build_two_kinds([&](Entity e) {
        world.emplace<Velocity>(e, 1.F, 2.F);
        world.add<Initialised>(e);
        world.add<Frozen>(e);
        world.add<Position>(e);
    });
    EXPECT_LE(runs_of_ships(), few_runs);
    world.query<const Initialised>().each([](const Initialised& it) { ASSERT_EQ(it.value, 7); });

    restart({});
    const Position zero{};
    build_two_kinds([&](Entity e) {
        world.set_raw(e, world.component<Position>().id(), &zero);
        world.set(e, Name{"a name that is too long to lie within its string"});
        world.add(e, world.component<Velocity>().id());
    });
    EXPECT_LE(runs_of_ships(), few_runs);
}

TEST_F(Newborn, KeepsItsPairsTagsAndPendingChangesWhenItMoves) {
    const Entity parent = world.spawn();
    auto added = world.query<>().added<Position>();
    build_two_kinds([&](Entity e) {
        world.add<ChildOf>(e, parent);
        world.set(e, make<Sparse>(static_cast<int>(e.index())));
        world.set(e, Position{});
        world.set(e, Velocity{});
    });
    EXPECT_LE(runs_of_ships(), few_runs);
    EXPECT_EQ(added.count(), 8 * page_size);
    EXPECT_EQ(listed(world.children(parent)).size(), 4 * page_size);
    for (const Entity child : world.children(parent))
        ASSERT_EQ(world.read<Sparse>(child).value, static_cast<int>(child.index()));
}

TEST_F(Newborn, StaysOnceAReferenceToItExists) {
    using Take = const void* (*)(World&, Entity);
    for (const Take take : std::initializer_list<Take>{
             [](World& w, Entity e) -> const void* { return &w.get<Position>(e); },
             [](World& w, Entity e) -> const void* { return &w.get_mut<Position>(e); },
             [](World& w, Entity e) -> const void* { return std::as_const(w).find<Position>(e); },
             [](World& w, Entity e) -> const void* { return w.find_mut<Position>(e); },
             [](World& w, Entity e) -> const void* { return &w.ensure<Position>(e); },
             [](World& w, Entity e) { return w.get_raw(e, w.component<Position>().id()); },
             [](World& w, Entity e) { return w.find_raw(e, w.component<Position>().id()); },
             [](World& w, Entity e) {
                 const void* found = nullptr;
                 w.query<const Position>().each([&](Entity at, const Position& p) {
                     if (at == e) found = &p;
                 });
                 return found;
             },
             [](World& w, Entity e) {
                 const void* heard = nullptr;
                 Connection listening = w.component<Position>().on_change(
                     [&](Entity, const Position& p) { heard = &p; });
                 w.modified<Position>(e);
                 listening.disconnect();
                 return heard;
             }}) {
        restart({});
        const Entity e = half_built();
        const void* before = take(world, e);
        world.set(e, Health{3});
        EXPECT_EQ(world.find<Position>(e), before);
        EXPECT_EQ(world.read<Position>(e).y, 2);
    }
}

TEST_F(Newborn, StillMovesAfterCallsThatOnlyCopy) {
    const Entity e = half_built();
    const std::size_t runs = world.query<>().with<Health>().stats().runs;
    EXPECT_TRUE(world.has<Position>(e));
    EXPECT_EQ(world.read<Position>(e).x, 1);
    world.set(e, Health{3});
    EXPECT_EQ(world.query<>().with<Health>().stats().runs, runs);
}

TEST_F(Newborn, NeverMovesAValueThatWasBuiltInPlace) {
    build_two_kinds([&](Entity e) {
        world.emplace<Anchored>(e);
        world.set(e, Position{});
        world.set(e, Velocity{});
    });
    world.query<const Anchored>().each([](const Anchored& it) { ASSERT_EQ(it.self, &it); });
}

TEST_F(Newborn, IsBornInPlaceAfterARunOfItsKind) {
    world.spawn_n(page_size, Health{});
    world.spawn_n(page_size, Position{});
    world.spawn_n(100, Position{}, Velocity{});
    // A reference keeps each where it was born, which is right only if the run was seen.
    for (int i = 0; i < 500; ++i) {
        const Entity e = world.spawn();
        world.ensure<Position>(e).x = 1;
        world.ensure<Velocity>(e).x = 1;
    }
    EXPECT_EQ(runs_of_ships(), 1U);
}

TEST_F(Newborn, LeavesOneStrayAtMostWhenARunEnds) {
    world.spawn_n(page_size, Position{});
    world.spawn_n(100, Position{}, Velocity{});
    for (int i = 0; i < 600; ++i) {
        const Entity e = world.spawn();
        world.set(e, Position{});
        if (i % 3 != 0) world.set(e, Velocity{});
    }
    EXPECT_EQ(runs_of_ships(), 2U);
}

TEST_F(Newborn, StaysWhereItWasBornUnderFixedPlacement) {
    WorldOptions options;
    options.fixed_placement = true;
    restart(options);
    build_two_kinds();
    EXPECT_EQ(runs_of_ships(), 4 * page_size);
}

TEST_F(Newborn, MovesAgainAfterARestore) {
    const Entity e = half_built();
    Snapshot snapshot;
    capture(world, snapshot);
    world.set(e, Health{});
    const Entities order = matches(world.query<>());
    restore(world, snapshot);
    world.set(e, Health{});
    EXPECT_EQ(matches(world.query<>()), order);
}

TEST_F(Newborn, IsUnchangedIfThereIsNoMemoryToMoveIt) {
    const Entity e = half_built();
    world.spawn_n(page_size, Position{}, Paged{});
    const Entity newest = world.spawn();
    world.set(newest, Position{3, 4});
    std::size_t granted = 0;
    for (;; ++granted) {
        allocator.fail_after(granted);
        bool failed = false;
        try {
            world.set(newest, Initialised{});
        } catch (const Error&) {
            failed = true;
        }
        allocator.recover();
        world.validate();
        EXPECT_EQ(world.read<Position>(newest).y, 4);
        EXPECT_EQ(world.has<Initialised>(newest), !failed);
        if (!failed) break;
    }
    EXPECT_GT(granted, 0U);
    EXPECT_EQ(world.read<Position>(e).y, 2);
}

}  // namespace
}  // namespace weft::test
