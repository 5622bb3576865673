#include <stdexcept>

#include "schedule/common.hpp"

namespace schedule_test {

struct Split {
    float x, y;
};
WEFT_FIELDS(Split, x, y);

}  // namespace schedule_test

template <> inline constexpr weft::Layout weft::layout_of<schedule_test::Split> = Layout::fields;

namespace schedule_test {
namespace {

struct Systems : testing::Test {
    World world;
    Schedule schedule{world};
};

void heal(Health& health) { ++health.hp; }

TEST_F(Systems, TakeComponentsAndServicesInAnyOrder) {
    const Entity plain = world.spawn(Position{0}, Velocity{2});
    const Entity healthy = world.spawn(Position{0}, Velocity{3}, Health{10});
    const Entity frozen = world.spawn(Position{0}, Velocity{4}, Frozen{});
    world.set_resource(Score{0});
    std::vector<Entity> seen;
    const weft::System move =
        schedule
            .each(phase::physics, "move",
                  [&](Time time, Position& p, Res<Score> score, Velocity v, Entity e,
                      const Health* h) {
                      p.x += v.x * static_cast<int>(time.delta) + (h != nullptr ? h->hp : 0);
                      ++score->points;
                      seen.push_back(e);
                  })
            .without<Frozen>();
    schedule.each(phase::gameplay, "heal", heal);
    schedule.step(2);

    EXPECT_EQ(world.get<Position>(plain).x, 4);
    EXPECT_EQ(world.get<Position>(healthy).x, 16);
    EXPECT_EQ(world.get<Position>(frozen).x, 0);
    EXPECT_EQ(world.get<Health>(healthy).hp, 11);
    EXPECT_EQ(world.resource<Score>().points, 2);
    EXPECT_THAT(seen, testing::UnorderedElementsAre(plain, healthy));
    EXPECT_EQ(move.info().entities, 2U);
}

TEST_F(Systems, VisitAndCountWhatTheirQueryDoesAtAnyDensity) {
    std::minstd_rand random{1};
    for (const unsigned one_in : {1U, 2U, 7U, 90U}) {
        for (int i = 0; i < 1500; ++i) {
            const Entity e = world.spawn(Position{i});
            if (random() % one_in != 0) world.add<Frozen>(e);
        }
    }
    std::vector<std::pair<Entity, int>> expected;
    std::vector<std::pair<Entity, int>> plain;
    std::vector<std::pair<Entity, int>> mixed;
    world.query<const Position>().without<Frozen>().each(
        [&](Entity e, Position at) { expected.emplace_back(e, at.x); });
    schedule
        .each(phase::input, "plain",
              [&](Time, Position at, Entity e) { plain.emplace_back(e, at.x); })
        .without<Frozen>();
    schedule
        .each(phase::input, "mixed",
              [&](const Health*, Entity e, Position& at) { mixed.emplace_back(e, at.x); })
        .without<Frozen>();
    schedule.step(1);
    EXPECT_EQ(plain, expected);
    EXPECT_EQ(mixed, expected);
    for (const weft::SystemInfo& system : schedule.systems())
        EXPECT_EQ(system.entities, expected.size());
}

TEST_F(Systems, TakePairsAndVisitParentsFirst) {
    const Entity leaf = world.spawn(Position{0});
    const Entity middle = world.spawn(Position{0});
    const Entity root = world.spawn(Position{5});
    world.add<weft::ChildOf>(leaf, middle);
    world.add<weft::ChildOf>(middle, root);
    world.set(leaf, root, Owes{7});
    world.set(root, weft::Pair<Likes, Health>{{1}});
    schedule
        .each(phase::physics, "follow",
              [](Position& p, weft::Parent<const Position> up) { p.x = up->x + 1; })
        .parents_first();
    schedule
        .each(phase::gameplay, "interest",
              [&](const weft::Target<Owes>& debt) { debt->coins += debt.entity() == root ? 1 : 9; })
        .with<weft::ChildOf>(middle);
    schedule.each<weft::Pair<Likes, Health>>(phase::gameplay, "pair", heal);
    schedule.step(1);

    EXPECT_EQ(world.get<Position>(leaf).x, 7);
    EXPECT_EQ(world.get<Owes>(leaf, root).coins, 8);
    EXPECT_EQ((world.get<weft::Pair<Likes, Health>>(root).hp), 2);
}

TEST_F(Systems, TakeAnOptionalParent) {
    const Entity root = world.spawn(Position{5});
    const Entity child = world.spawn(Position{0});
    world.add<weft::ChildOf>(child, root);
    schedule
        .each(phase::physics, "follow",
              [](Position& p, const weft::Parent<const Position>* up) {
                  p.x += up != nullptr ? (*up)->x : 1;
              })
        .parents_first();
    schedule.step(1);
    EXPECT_EQ(world.get<Position>(child).x, 6);
}

TEST_F(Systems, RunOverSpansFieldsAndRawSpans) {
    world.spawn_n(3000, Split{1, 2}, Velocity{3});
    const Entity velocity = world.component<Velocity>().id();
    schedule.spans(phase::physics, "fields",
                   [](weft::FieldSpans<Split> split, std::span<const Entity> entities, Time time,
                      std::span<const Velocity> v) {
                       for (std::size_t i = 0; i < entities.size(); ++i)
                           split.y[i] += static_cast<float>(v[i].x) * time.delta;
                   });
    schedule.spans_raw(
        phase::gameplay, "raw", world.query<>().writes(velocity), [](const weft::RawSpan& run) {
            for (Velocity& v : std::span{static_cast<Velocity*>(run.values(0)), run.size()})
                v.x = 9;
        });
    schedule.step(2);

    int right = 0;
    world.query<const Split, const Velocity>().each(
        [&](Split split, const Velocity& v) { right += split.y == 8 && v.x == 9 ? 1 : 0; });
    EXPECT_EQ(right, 3000);
    EXPECT_EQ(schedule.system("fields").info().entities, 3000U);
    EXPECT_EQ(schedule.system("raw").info().entities, 3000U);

    World other;
    EXPECT_THAT(error_of(ErrorCode::invalid_argument,
                         [&] { schedule.spans_raw(phase::input, "far", other.query<>(), [] {}); }),
                HasSubstr("another world"));
}

TEST_F(Systems, SeeEachChangeOnceButNotTheirOwn) {
    const Entity a = world.spawn(Position{0});
    const Entity b = world.spawn(Position{0}, Health{1});
    std::vector<Entity> seen;
    std::vector<Entity> lost;
    schedule.each(phase::physics, "own", [&](Entity e, Position& p) { ++p.x, seen.push_back(e); })
        .changed<Position>();
    schedule
        .run(phase::render, "whole",
             [&](const weft::Query<const Position>& /*all*/, const weft::Query<>& gone) {
                 gone.each([&](Entity e) { lost.push_back(e); });
             })
        .query(1)
        .removed<Health>();
    schedule.step(1);
    seen.clear();
    world.set(a, Position{5});
    world.remove<Health>(b);
    schedule.step(1);
    schedule.step(1);

    EXPECT_THAT(seen, ElementsAre(a));
    EXPECT_THAT(lost, ElementsAre(b));
    EXPECT_EQ(schedule.system("whole").info().entities, 2U);
}

TEST_F(Systems, CannotWidenAQueryParameter) {
    world.spawn(Position{0});
    const weft::System copier = schedule.run(phase::input, "copier", [](weft::Query<Position> all) {
        EXPECT_EQ(all.without<Frozen>().count(), 1U);
        error_of(ErrorCode::unsupported, [&] { return all.changed<Health>(); });
        error_of(ErrorCode::unsupported, [&] { all.set_all(Health{1}); });
    });
    EXPECT_THAT(error_of(ErrorCode::schedule, [&] { copier.changed<Position>(); }),
                HasSubstr("by value"));
    error_of(ErrorCode::schedule, [&] { return copier.query(1); });
    schedule
        .run(phase::input, "filtered",
             [](const weft::Query<Position>& moved) {
                 error_of(ErrorCode::unsupported, [&] { return moved.without<Frozen>(); });
             })
        .changed<Position>();
    schedule.step(1);
}

TEST_F(Systems, WritesThroughALookupCountAsChanges) {
    const Entity e = world.spawn(Health{5});
    const auto hurt = world.query<>().changed<Health>();
    hurt.each([](Entity) {});
    schedule.run(phase::input, "read", [&](Lookup<const Health> health) {
        EXPECT_EQ(health.get(e).hp, 5);
        EXPECT_EQ(health.find(Entity{}), nullptr);
    });
    schedule.step(1);
    EXPECT_EQ(hurt.count(), 0U);
    schedule.run(phase::input, "write", [&](Lookup<Health> health) { health.find(e)->hp = 1; });
    schedule.step(1);
    EXPECT_EQ(hurt.count(), 1U);
}

TEST_F(Systems, CannotChangeStructureUnlessExclusive) {
    schedule.run(phase::input, "exclusive", [](World& w) { w.spawn(Position{0}); });
    schedule.each(phase::physics, "sneaky", [&](Entity e, const Position&) { world.destroy(e); });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }), HasSubstr("sneaky"));
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Systems, AMissingResourceIsNamed) {
    schedule.run(phase::input, "scorer", [](Res<Score>) {});
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }),
                AllOf(HasSubstr("scorer"), HasSubstr("Score"), HasSubstr("set_resource")));
}

TEST(SystemFailure, NamesTheSystemNestsTheCauseAndLeavesTheWorldValid) {
    for (const std::size_t threads : {1U, 3U}) {
        World world;
        ShufflingExecutor executor{1, threads};
        Schedule schedule{world, executor};
        world.spawn_n(4000, Position{0});
        const auto alive = std::make_shared<int>();
        bool broken = true;
        schedule
            .each(phase::physics, "fragile",
                  [&](Entity e, Position&, Commands& commands) {
                      commands.set(e, Token{alive});
                      if (broken && e.index() == 2500) throw std::range_error{"too far"};
                  })
            .changed<Position>()
            .parallel();
        try {
            schedule.step(1);
            ADD_FAILURE();
        } catch (const weft::Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::system_failed);
            EXPECT_THAT(error.what(), AllOf(HasSubstr("\"fragile\""), HasSubstr("too far")));
            EXPECT_THROW(std::rethrow_if_nested(error), std::range_error);
        }
        EXPECT_EQ(alive.use_count(), 1);
        world.validate();
        world.compact();
        broken = false;
        schedule.step(1);
        EXPECT_TRUE(world.has<Token>(Entity{2500, 1}));
    }
}

TEST_F(Systems, CanBeAddedSwitchedAndRemovedByAnExclusiveSystem) {
    std::string log;
    schedule.run(phase::input, "once", [&](World&) {
        schedule.system("once").remove();
        schedule.system("later").enable(false);
        schedule.run(phase::render, "new", [&] { log += "new "; }).after("later");
        error_of(ErrorCode::locked, [&] { schedule.system("later").after("new"); });
        error_of(ErrorCode::locked, [&] { schedule.step(1); });
        EXPECT_EQ(schedule.systems().size(), 2U);
        log += "once ";
    });
    const weft::System later =
        schedule.run(phase::input, "later", [&] { log += "later "; }).after("once");
    schedule.step(1);
    EXPECT_EQ(log, "once ");
    later.enable();
    schedule.step(1);
    EXPECT_EQ(log, "once later new ");

    schedule.run(phase::input, "meddler", [&] { later.remove(); });
    error_of(ErrorCode::system_failed, [&] { schedule.step(1); });
    later.remove();
    error_of(ErrorCode::schedule, [&] { later.enable(); });
    EXPECT_FALSE(schedule.has_system("later"));
}

TEST_F(Systems, CompactWithinTheBudget) {
    std::vector<Entity> entities(4000);
    for (Entity& e : entities) e = world.spawn();
    for (std::size_t i = 0; i < entities.size(); i += 2) world.set(entities[i], Position{});
    const auto placed = world.query<const Position>();
    schedule.step(1);
    EXPECT_EQ(placed.stats().runs, 2000U);
    schedule.compact_each_step(100);
    schedule.step(1);
    EXPECT_GE(placed.stats().runs, 1800U);
    for (int i = 0; i < 100; ++i) schedule.step(1);
    EXPECT_LT(placed.stats().runs, 10U);
}

TEST(ScheduleLifetime, EitherItOrItsWorldMayGoFirst) {
    const auto alive = std::make_shared<int>();
    auto world = std::make_unique<World>();
    Schedule schedule{*world};
    Commands commands{*world};
    commands.spawn(Token{alive});
    schedule.each(phase::input, "a", [alive](Position&, Commands&, Inbox<Hit>) {})
        .changed<Position>();
    schedule.step(1);
    {
        const World moved = std::move(*world);
        EXPECT_THAT(error_of(ErrorCode::invalid_argument, [&] { schedule.step(1); }),
                    HasSubstr("moved"));
    }
    EXPECT_EQ(alive.use_count(), 1);
    error_of(ErrorCode::invalid_argument, [&] { schedule.step(1); });
    error_of(ErrorCode::invalid_argument, [&] { commands.apply(); });
}

TEST_F(Systems, TakeTermsByIdAsQueriesDo) {
    const Entity tag = world.spawn();
    const Entity health = world.component<Health>().id();
    const Entity tagged = world.spawn(Health{});
    world.add(tagged, tag);
    const Entity plain = world.spawn(Health{});
    std::string log;
    const auto counting = [&](const char* name) {
        return schedule.each(phase::gameplay, name, [&log, name](Entity) { log += name; });
    };
    counting("w").with(tag);
    counting("o").with(health).without(tag);
    counting("y").any_of({tag, world.component<Frozen>().id()});
    counting("a").added(health);
    counting("c").changed(health);
    counting("r").removed(health);
    schedule.step(1);
    EXPECT_EQ(std::exchange(log, {}), "woyaacc");
    world.set(tagged, Health{1});
    world.remove<Health>(plain);
    schedule.step(1);
    EXPECT_EQ(log, "wycr");
}

TEST_F(Systems, CannotMakeAScheduleUnlessExclusiveAndAreNamedWhateverTheyThrow) {
    schedule.run(phase::input, "nested", [this](Time) { const Schedule inner{world}; });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }),
                HasSubstr("in an exclusive system"));
    schedule.system("nested").remove();
    schedule.run(phase::input, "odd", [](Time) { throw 7; });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }),
                AllOf(HasSubstr("odd"), HasSubstr("not a std::exception")));
}

}  // namespace
}  // namespace schedule_test
