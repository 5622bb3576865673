#include <array>
#include <stdexcept>

#include "schedule/common.hpp"

namespace schedule_test {
namespace {

struct Buffers : testing::Test {
    World world;
    Commands commands{world};
    std::shared_ptr<int> alive = std::make_shared<int>();
};

TEST_F(Buffers, APendingIsASubjectATargetAndThenAHandle) {
    const Entity old = world.spawn(Health{1}, Frozen{});
    const Entity prefab = world.spawn(weft::Prefab{}, Health{3}, Position{4});
    const weft::Pending ship = commands.spawn(Position{1}, Frozen{}, Likes{});
    const weft::Pending turret = commands.instantiate(prefab, Health{9});
    commands.add<weft::ChildOf>(turret, ship);
    commands.set(old, ship, Owes{2});
    commands.add<Likes>(old, turret);
    commands.remove<Likes>(old, weft::any);
    commands.remove<Frozen>(old);
    commands.add<Velocity>(ship);
    Entity real;
    commands.then(turret, [&](World& w, Entity e) { real = w.parent(e); });
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(commands.size(), 9U);
    commands.apply();

    EXPECT_TRUE(commands.empty());
    EXPECT_TRUE((world.has<Position, Velocity, Frozen>(real)));
    EXPECT_EQ(world.get<Owes>(old, real).coins, 2);
    EXPECT_FALSE(world.has<Likes>(old, weft::any) || world.has<Frozen>(old));
    EXPECT_EQ((world.query<const Health, const Position>().count()), 1U);
    EXPECT_EQ(commands.skipped(), 0U);
}

TEST_F(Buffers, AStaleOrForeignPendingIsAnError) {
    Commands other{world};
    const weft::Pending mine = commands.spawn();
    error_of(ErrorCode::invalid_argument, [&] { other.destroy(mine); });
    error_of(ErrorCode::invalid_argument, [&] { other.destroy(weft::Pending{}); });
    commands.apply();
    commands.spawn();
    error_of(ErrorCode::invalid_argument, [&] { commands.destroy(mine); });
    EXPECT_EQ(commands.size(), 1U);
}

TEST_F(Buffers, ASetAfterAnotherSystemsDestroyIsSkippedAndItsPayloadDestroyed) {
    const Entity e = world.spawn(Health{0});
    const Entity friend_of_e = world.spawn();
    Schedule schedule{world};
    schedule.run(phase::gameplay, "kill", [&](Commands& c) { c.destroy(e); });
    schedule.run(phase::gameplay, "give", [&](Commands& c) {
        c.set(e, Token{alive});
        c.add<Likes>(friend_of_e, e);
        c.add(friend_of_e, e);
        c.then(c.instantiate(e), [](World&, Entity) { ADD_FAILURE(); });
    });
    schedule.step(1);
    EXPECT_EQ(alive.use_count(), 1);
    EXPECT_EQ(schedule.system("give").info().skipped_commands, 5U);
    EXPECT_THAT(world.ids(friend_of_e), IsEmpty());
}

TEST_F(Buffers, MoveOnlyValuesAreDestroyedOnceAppliedOrNot) {
    const Entity e = world.spawn();
    const auto fill = [&](Commands& buffer) {
        for (int i = 0; i < 100; ++i) buffer.spawn(Token{alive}, Position{i});
        buffer.set(e, Token{alive});
        buffer.run([token = Token{alive}](World&) {});
        EXPECT_EQ(alive.use_count(), 103);
    };
    fill(commands);
    commands.discard();
    EXPECT_EQ(alive.use_count(), 1);
    {
        Commands dropped{world};
        fill(dropped);
    }
    EXPECT_EQ(alive.use_count(), 1);
    fill(commands);
    commands.apply();
    EXPECT_EQ(alive.use_count(), 102);
}

TEST_F(Buffers, ThreeUpdatesOfAnAbsentComponentAddUp) {
    const Entity e = world.spawn();
    int changes = 0;
    world.component<Score>().on_change([&](Entity) { ++changes; });
    Schedule schedule{world};
    for (const char* name : {"a", "b", "c"}) {
        schedule.run(phase::gameplay, name,
                     [e](Commands& c) { c.update<Score>(e, [](Score& s) { s.points += 10; }); });
    }
    schedule.step(1);
    EXPECT_EQ(world.get<Score>(e).points, 30);
    EXPECT_EQ(changes, 2);
}

struct alignas(256) Wide {
    Wide() { check(); }
    Wide(const Wide& other) : bytes(other.bytes) { check(); }
    Wide& operator=(const Wide&) = default;
    ~Wide() { check(); }
    void check() const { EXPECT_EQ(reinterpret_cast<std::uintptr_t>(this) % 256, 0U); }
    std::array<char, 10'000> bytes{};
};

TEST_F(Buffers, KeepLargeOverAlignedValuesAligned) {
    Wide wide;
    wide.bytes.back() = 'z';
    const Entity e = world.spawn();
    for (int i = 0; i < 3; ++i) {
        commands.spawn(Position{i}, wide);
        commands.set(e, wide);
        commands.set_raw(e, world.component<Wide>().id(), &wide);
    }
    commands.apply();
    world.query<const Wide>().each([](const Wide& held) { EXPECT_EQ(held.bytes.back(), 'z'); });
    EXPECT_EQ(world.query<const Wide>().count(), 4U);
}

TEST_F(Buffers, TakeIdsAtRunTime) {
    const Entity e = world.spawn(Health{1});
    const Entity tag = world.spawn();
    const Entity name = world.component<weft::Name>().id();
    {
        const weft::Name copied{std::string(100, 'n')};
        commands.set_raw(e, name, &copied);
        error_of(ErrorCode::invalid_id, [&] { commands.set_raw(e, tag, &copied); });
        error_of(ErrorCode::invalid_argument, [&] { commands.set_raw(e, name, nullptr); });
    }
    commands.add(e, weft::pair(tag, e));
    commands.remove(e, world.component<Health>().id());
    commands.apply();
    EXPECT_THAT(world.ids(e), ElementsAre(weft::Id{name}, weft::pair(tag, e)));
    EXPECT_EQ(world.get<weft::Name>(e).value.size(), 100U);
}

TEST_F(Buffers, KeepTheCommandsAfterOneThatThrows) {
    commands.run([&](World&) {
        error_of(ErrorCode::locked, [&] { commands.apply(); });
        commands.spawn(Health{2});
        throw std::runtime_error{"no"};
    });
    commands.spawn(Health{1});
    EXPECT_THROW(commands.apply(), std::runtime_error);
    EXPECT_EQ(commands.size(), 2U);
    commands.apply();
    EXPECT_EQ(world.get<Health>(Entity{1, 1}).hp, 2);

    commands.spawn();
    world.query<Health>().spans(
        [&](std::span<Health>) { error_of(ErrorCode::locked, [&] { commands.apply(); }); });
    EXPECT_EQ(commands.size(), 1U);
}

TEST_F(Buffers, ApplyAtThePhasesEndOrBeforeAnExclusiveSystem) {
    Schedule schedule{world};
    std::vector<std::size_t> sizes;
    const auto spawns = [&](Commands& c, const World& w) {
        sizes.push_back(w.size());
        c.spawn();
        error_of(ErrorCode::locked, [&] { c.apply(); });
    };
    schedule.run(phase::input, "a", spawns);
    schedule.run(phase::input, "b", spawns);
    schedule.run(phase::input, "alone", [&](World& w, Commands& c) { spawns(c, w); });
    schedule.run(phase::input, "off", [](World&) {}).enable(false);
    schedule.run(phase::input, "c", spawns);
    schedule.run(phase::render, "d", spawns);
    schedule.step(1);
    EXPECT_THAT(sizes, ElementsAre(0U, 0U, 2U, 2U, 4U));
    EXPECT_EQ(world.size(), 5U);
}

TEST_F(Buffers, ApplyBeforeASystemThatFlushesWhichStillSharesItsWave) {
    ShufflingExecutor executor{1};
    Schedule schedule{world, executor};
    std::array<std::size_t, 4> sizes{};
    const auto add = [&](const char* name, std::size_t i) {
        return schedule.run(phase::input, name, [&sizes, i](Commands& c, const World& w) {
            sizes[i] = w.size();
            c.spawn();
        });
    };
    const weft::System flusher = add("sees", 2).after("fire").after("aim").flush_first();
    add("aim", 0);
    add("fire", 1);
    add("later", 3);
    flusher.run_if([](const World& w) { return w.size() != 0; });
    schedule.step(1);
    EXPECT_THAT(sizes, ElementsAre(0U, 0U, 2U, 2U));
    EXPECT_THAT(executor.batches, ElementsAre(2U, 2U));
    flusher.enable(false);
    schedule.step(1);
    EXPECT_EQ(sizes[3], 4U);
}

TEST_F(Buffers, LeaveNoNewEntityWithoutTheTargetThatItDiesWith) {
    world.component<Owes>().on_target_destroyed(weft::Cleanup::destroy);
    const Entity child_of = world.component<weft::ChildOf>().id();
    const Entity prefab = world.spawn(weft::Prefab{}, Frozen{});
    const Entity ship = world.spawn();
    const Owes debt{1};

    const weft::Pending turret = commands.spawn(Frozen{});
    commands.add<weft::ChildOf>(commands.spawn(Frozen{}), turret);
    commands.add<weft::ChildOf>(turret, ship);
    commands.add<weft::ChildOf>(commands.spawn(Frozen{}), turret);
    commands.then(turret, [](World&, Entity) { ADD_FAILURE(); });
    commands.add(commands.instantiate(prefab), weft::pair(child_of, ship));
    commands.set(commands.spawn_in(world.pool("debtors"), Frozen{}), ship, debt);
    commands.set_raw(commands.spawn(Frozen{}), weft::pair(world.component<Owes>().id(), ship),
                     &debt);
    commands.add<weft::ChildOf>(commands.spawn(Frozen{}), commands.instantiate(ship));
    world.destroy(ship);
    commands.apply();
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(commands.skipped(), 8U);
}

TEST_F(Buffers, LeaveNoNewChildOfADyingParent) {
    const Entity ship = world.spawn(Health{});
    world.component<Health>().on_remove([&](Entity dying) {
        commands.add<weft::ChildOf>(commands.spawn(), dying);
        commands.apply();
    });
    world.destroy(ship);
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Buffers, SpareAnEntityThatDoesNotDependOnTheDeadTarget) {
    const Entity old = world.spawn();
    const Entity ship = world.spawn();
    world.destroy(ship);
    commands.add<weft::ChildOf>(old, ship);
    commands.add<Likes>(commands.spawn(), ship);
    commands.remove<weft::ChildOf>(commands.spawn(), ship);
    commands.add<weft::ChildOf>(commands.spawn(), world.parent(old));
    commands.apply();
    EXPECT_EQ(world.size(), 4U);
    EXPECT_EQ(commands.skipped(), 4U);
}

struct Point {
    float x, y;
};
struct Anchored {
    Anchored(std::string given, std::unique_ptr<int> owned)
        : label(std::move(given)), number(std::move(owned)) {}
    Anchored(Anchored&&) = delete;
    std::string label;
    std::unique_ptr<int> number;
    const Anchored* self = this;
};

TEST_F(Buffers, TakeValuesAsPeopleWriteThem) {
    std::array<Entity, 6> e{};
    world.spawn_n(e);
    Point variable{1, 2};
    int i = 3;
    commands.set<Point>(e[0], variable);
    commands.set<Point>(e[1], {1, 2});
    commands.emplace<Point>(e[2], i - 2, i - 1);
    commands.add<Point>(e[3], {1, 2});
    commands.add<Point>(e[3], {9, 9});
    commands.add(e[4], variable);
    commands.add<Point>(e[5], variable);
    commands.set<Point>(e[0], e[1], variable);
    commands.set<Point>(e[0], e[2], {1, 2});
    variable = {};
    commands.apply();
    for (const Entity each : e) EXPECT_EQ(world.get<Point>(each).y, 2);
    EXPECT_FALSE(world.has<Point>(e[3], weft::any));
    EXPECT_EQ(world.get<Point>(e[0], e[1]).y + world.get<Point>(e[0], e[2]).y, 4);
}

TEST_F(Buffers, EmplaceFromArgumentsThatAreGoneByThen) {
    const Entity e = world.spawn();
    commands.emplace<weft::Name>(e, std::string(40, 'n').c_str());
    commands.emplace<Anchored>(e, std::string(40, 'a'), std::make_unique<int>(7));
    commands.emplace<Token>(e, alive);
    commands.emplace<Frozen>(e);
    commands.emplace<weft::Pair<Likes, Health>>(e, 4);
    commands.apply();
    EXPECT_EQ(world.get<weft::Name>(e).value, std::string(40, 'n'));
    const Anchored& anchored = world.get<Anchored>(e);
    EXPECT_TRUE(anchored.self == &anchored && anchored.label.size() == 40 && *anchored.number == 7);
    EXPECT_TRUE(world.has<Frozen>(e));
    EXPECT_EQ((world.get<weft::Pair<Likes, Health>>(e).hp), 4);

    commands.emplace<Token>(e, alive);
    error_of(ErrorCode::present, [&] { commands.apply(); });
    EXPECT_EQ(alive.use_count(), 2);
}

TEST_F(Buffers, SpawnBatchesAndInPools) {
    const weft::Pool pool = world.pool("shots");
    const Entity first = world.spawn_in(pool, Velocity{});
    world.spawn(Velocity{});
    commands.spawn_n(3000, Position{4}, weft::Name{std::string(40, 'n')});
    commands.spawn_n(0, Health{});
    commands.spawn_n(2);
    commands.then(commands.spawn_in(pool, Velocity{5}, Token{alive}), [&](World& w, Entity second) {
        EXPECT_EQ(w.find<Velocity>(second), w.find<Velocity>(first) + 1);
    });
    EXPECT_EQ(commands.size(), 5U);
    commands.apply();
    EXPECT_EQ(world.size(), 3005U);
    world.query<const Position, const weft::Name>().each([](Position at, const weft::Name& name) {
        ASSERT_TRUE(at.x == 4 && name.value.size() == 40);
    });
}

TEST_F(Buffers, AFailingCommandNamesItsSystem) {
    const Entity e = world.spawn();
    Schedule schedule{world};
    schedule.run(phase::input, "loop", [&](Commands& c) {
        c.add<weft::ChildOf>(e, e);
        c.set(e, Token{alive});
    });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { schedule.step(1); }),
                AllOf(HasSubstr("command"), HasSubstr("\"loop\""), HasSubstr("ChildOf")));
    EXPECT_EQ(alive.use_count(), 1);
    world.validate();
}

}  // namespace
}  // namespace schedule_test
