#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Subtrees = WorldTest;

TEST_F(Subtrees, UpGivesTheNearestAncestorsValueRightAfterReparenting) {
    const Entity fleet = world.spawn(Health{1});
    const Entity ship = spawn_child(fleet);
    const Entity turret = spawn_child(ship);
    const auto inherited = [&](Entity wanted) {
        int hp = 0;
        for (const auto [entity, up] : world.query<Up<const Health>>()) {
            if (entity == wanted) hp = world.get<Health>(up.entity()).hp == up->hp ? up->hp : -1;
        }
        return hp;
    };
    world.set(turret, Health{3});
    EXPECT_TRUE(inherited(turret) == 1 && inherited(fleet) == 0);
    world.add<ChildOf>(ship, world.spawn(Health{4}));
    EXPECT_EQ(inherited(turret), 4);
    world.set(ship, Health{2});
    EXPECT_EQ(inherited(turret), 2);
}

TEST_F(Subtrees, UpCanBeOptionalAndReadTagsAndSparseValues) {
    const Entity root = world.spawn(Frozen{}, make<Sparse>(7));
    const Entity leaf = spawn_child(spawn_child(root));
    int visits = 0;
    std::as_const(world)
        .query<Up<const Frozen>*, const Up<const Sparse>*, Up<const Health, Likes>*>()
        .each([&](Entity entity, Up<const Frozen>* frozen, const Up<const Sparse>* sparse,
                  auto* unknown) {
            ++visits;
            EXPECT_EQ(unknown, nullptr);
            ASSERT_EQ(frozen == nullptr, entity == root);
            if (entity != leaf) return;
            EXPECT_TRUE(frozen->entity() == root && (*sparse)->value == 7);
        });
    EXPECT_EQ(visits, 3);
}

TEST_F(Subtrees, UpTakesTheFewestStepsAndThenTheOrderOfLinking) {
    const Entities e = spawn_bare(3);
    world.add<Likes>(e[1], world.spawn(Health{1}));
    world.add<Likes>(e[0], e[1]);
    world.add<Likes>(e[0], world.spawn(Health{2}));
    world.add<Likes>(e[0], world.spawn(Health{3}));
    world.add<Likes>(e[2], e[2]);
    std::vector<int> seen;
    world.query<Up<const Health, Likes>>().each([&](auto up) { seen.push_back(up->hp); });
    EXPECT_EQ(seen, (std::vector{2, 1}));
}

TEST_F(Subtrees, AWatchOfUpHearsOfAnExitWhileTheValueCanBeRead) {
    const Entity root = world.spawn();
    const Entity leaf = spawn_child(spawn_child(root));
    Watch watch = world.query<Up<const Health>>().watch();
    int exits = 0;
    watch.on_exit([&](Entity) { exits += world.get<Health>(root).hp; });
    world.set(root, Health{1});
    EXPECT_TRUE(watch.contains(leaf));
    world.remove<Health>(root);
    EXPECT_TRUE(exits == 2 && watch.size() == 0);
}

TEST_F(Subtrees, BelowMatchesDescendantsOnly) {
    const Entity ship = world.spawn(Health{});
    const Entity turret = spawn_child(ship);
    const Entity barrel = spawn_child(turret);
    world.set(barrel, Health{});
    const auto parts = world.query<const Health>().below(ship);
    EXPECT_EQ(matches(parts), Entities{barrel});
    EXPECT_EQ(matches(world.query<>().below(ship).below(turret)), Entities{barrel});
    world.remove<ChildOf>(turret);
    EXPECT_TRUE(parts.empty());
    world.destroy(ship);
    EXPECT_TRUE(parts.empty());
    EXPECT_ERROR(invalid_id, world.query<>().below(any));
    EXPECT_ERROR(invalid_id, world.query<>().below({}));
}

TEST_F(Subtrees, ASystemThatReadsUpIsNotSplitIfItWritesTheSame) {
    const Entity root = world.spawn(Health{5});
    const Entity leaf = spawn_child(spawn_child(root));
    world.set(leaf, Health{0});
    world.set(spawn_child(world.spawn(Health{9})), Health{0});
    Schedule schedule{world};
    const System inherit = schedule
                               .each(phase::gameplay, "inherit",
                                     [](Health& own, Up<const Health> up) { own.hp = up->hp; })
                               .below(root);
    schedule.step(0);
    int total = 0;
    world.query<const Health>().each([&](const Health& health) { total += health.hp; });
    EXPECT_EQ(total, 19);
    EXPECT_ERROR(schedule, (inherit.parallel(), schedule.step(0)));
}

TEST_F(Subtrees, EnablingLeavesHiddenWhatWasHiddenByItself) {
    restart_strict();
    const Entity ship = world.spawn();
    const Entity turret = spawn_child(ship);
    const Entity barrel = spawn_child(turret);
    const Entity engine = spawn_child(ship);
    const auto shown = world.query<>();
    set_enabled(world, turret, false);
    set_enabled(world, ship, false);
    set_enabled(world, ship, false);
    EXPECT_EQ(matches(shown), Entities{});
    set_enabled(world, ship, true);
    EXPECT_EQ(matches(shown), (Entities{ship, engine}));

    set_enabled(world, ship, false);
    set_enabled(world, turret, true);
    set_enabled(world, engine, false);
    EXPECT_EQ(matches(shown), Entities{});
    const Entity copy = world.instantiate(ship);
    set_enabled(world, ship, true);
    EXPECT_EQ(matches(shown), (Entities{ship, turret, barrel}));
    EXPECT_EQ(world.ids(barrel).size(), 1U);
    set_enabled(world, copy, true);
    EXPECT_EQ(shown.count(), 6U);
    EXPECT_ERROR(dead_entity, set_enabled(world, Entity{}, true));
}

TEST_F(Subtrees, DisablingHasNoEffectIfMemoryRunsOutAndFinishesIfAListenerThrows) {
    const Entity root = world.spawn();
    for (std::size_t i = 0; i < 2 * page_size; ++i) spawn_child(root);
    for (std::size_t granted = 0; !world.has<Disabled>(root); granted += 2) {
        allocator.fail_after(granted);
        try {
            set_enabled(world, root, false);
        } catch (const Error&) {
            allocator.recover();
            ASSERT_EQ(world.query<>().without<Disabled>(any).count(), world.size());
        }
    }
    allocator.recover();
    set_enabled(world, root, true);
    world.component<Disabled>().on_add([](Entity) { throw Thrown{}; });
    EXPECT_TRUE(throws([&] { set_enabled(world, root, false); }));
    EXPECT_TRUE(world.query<>().empty());
}

TEST_F(Subtrees, MoveChildReordersSiblingsAndIsRewound) {
    const Entity parent = world.spawn();
    const Entities c{spawn_child(parent), spawn_child(parent), spawn_child(parent),
                     spawn_child(parent)};
    const auto order = [&] {
        world.validate();
        return listed(world.children(parent));
    };
    const auto moved = world.query<>().changed<ChildOf>();
    EXPECT_EQ(matches(moved), c);
    History history{world, 2};
    history.capture();
    move_child(world, c[3], c[0]);
    EXPECT_EQ(order(), (Entities{c[3], c[0], c[1], c[2]}));
    EXPECT_EQ(matches(moved), Entities{c[3]});
    move_child(world, c[0], c[2]);
    move_child(world, c[3], {});
    move_child(world, c[1], c[1]);
    EXPECT_EQ(order(), (Entities{c[1], c[0], c[2], c[3]}));
    history.rewind(0);
    EXPECT_EQ(order(), c);

    EXPECT_ERROR(absent, move_child(world, parent, {}));
    EXPECT_ERROR(invalid_argument, move_child(world, c[0], parent));
    EXPECT_ERROR(invalid_argument, move_child(world, c[0], spawn_child(c[1])));
}

TEST_F(Subtrees, AListenerMayMoveTheChildThatItHearsOf) {
    const Entity parent = world.spawn();
    const Entity first = spawn_child(parent);
    int removals = 0;
    world.component<ChildOf>().on_add([&](Entity child) { move_child(world, child, first); });
    Connection leaving = world.component<ChildOf>().on_remove([&](Entity child) {
        ++removals;
        move_child(world, child, {});
        EXPECT_FALSE(world.remove<ChildOf>(child));
    });
    const Entity second = spawn_child(parent);
    EXPECT_EQ(listed(world.children(parent)), (Entities{second, first}));
    world.remove<ChildOf>(second);
    EXPECT_EQ(removals, 1);
    leaving.disconnect();
}

}  // namespace
}  // namespace weft::test
