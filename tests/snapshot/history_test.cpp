#include <functional>
#include <random>

#include "snapshot/support.hpp"

namespace snapshot_test {
namespace {

TEST(History, KeepsTheLatestFramesAndDropsThoseAfterARewind) {
    World world;
    const Entity entity = world.spawn(Health{});
    History history{world, 3};
    error_of(ErrorCode::absent, [&] { return history.frame(); });
    error_of(ErrorCode::invalid_argument, [&] { history.rewind(); });
    int signals = 0;
    on_restore(world, [&] { ++signals; });
    for (int frame = 0; frame < 6; ++frame) {
        world.set(entity, Health{frame});
        EXPECT_EQ(history.capture(), static_cast<std::uint64_t>(frame));
    }
    EXPECT_EQ(history.size(), 3U);
    EXPECT_THAT(error_of(ErrorCode::invalid_argument, [&] { history.rewind(3); }),
                HasSubstr("3 held"));
    world.destroy(entity);
    history.rewind();
    EXPECT_EQ(world.get<Health>(entity).hp, 5);
    history.rewind(2);
    EXPECT_EQ(world.get<Health>(entity).hp, 3);
    EXPECT_EQ(history.size(), 1U);
    EXPECT_EQ(history.frame(), 3U);
    EXPECT_EQ(history.capture(), 4U);
    EXPECT_EQ(signals, 2);
    world.query<>().each([&](Entity) { error_of(ErrorCode::locked, [&] { history.capture(); }); });
    error_of(ErrorCode::invalid_argument, [&] { return History{world, 0}; });
}

TEST(History, RewindsOnlyTheRecordsThatChanged) {
    World world;
    Entities made(20'000);
    world.spawn_n(std::span{made}, Health{});
    for (std::size_t i = 0; i < 9000; ++i) world.destroy(made[i]);
    History history{world, 4};
    history.capture();
    const Entity born = world.spawn(Health{});
    history.capture();
    world.destroy(made.back());

    // What a rewind does not copy keeps these marks.
    weft::detail::EntityTable& table = weft::detail::Internals::storage(world).entities;
    const std::uint32_t far_off = made[14'000].index();
    ++table.dense[far_off].generation;
    ++table.spare[0];
    history.rewind(1);
    EXPECT_EQ(--table.dense[far_off].generation, made[14'000].generation());
    EXPECT_EQ(--table.spare[0], made[0].index());

    world.validate();
    EXPECT_TRUE(world.alive(made.back()) && !world.alive(born));
    EXPECT_EQ(world.spawn(Health{}), born);
}

TEST(History, RewindsALargeEntityTableExactly) {
    World world;
    Entities made(12'000);
    world.spawn_n(std::span{made}, Health{});
    for (std::size_t i = 0; i < 9000; ++i) world.destroy(made[i]);
    const weft::detail::EntityTable& table = weft::detail::Internals::storage(world).entities;
    const auto contents = [&] {
        std::vector<std::uint64_t> all{table.spare.begin(), table.spare.begin() + table.free_count};
        for (const weft::detail::Record record : table.dense) all.push_back(record.pack());
        return all;
    };
    History history{world, 100};
    history.capture();
    std::vector<std::vector<std::uint64_t>> frames{contents()};
    std::mt19937 random{1};
    for (int round = 0; round < 100; ++round) {
        // A burst reaches deep into the free list, and some of it is gone again by the capture.
        Entities burst(random() % 8 == 0 ? random() % 6000 : random() % 3);
        world.spawn_n(std::span{burst}, Health{});
        for (const Entity entity : burst) {
            if (random() % 8 != 0) world.destroy(entity);
        }
        world.destroy(made[9000 + random() % 3000]);
        if (random() % 4 == 0) world.compact(20);
        if (random() % 2 == 0) {
            history.capture();
            frames.push_back(contents());
            continue;
        }
        const std::size_t steps = random() % std::min<std::size_t>(frames.size(), 3);
        history.rewind(steps);
        frames.resize(frames.size() - steps);
        ASSERT_TRUE(contents() == frames.back()) << "round " << round;
    }
    world.validate();
}

TEST(History, RewindsHashedPairsAndHandlesWhetherOrNotTheirTablesHaveGrown) {
    for (const int later : {1, 1000}) {
        World world;
        world.set_id_range(1U << 24U, 1U << 25U);
        const Entity relation = world.spawn();
        const Entity source = world.spawn();
        const auto link = [&](int count) {
            for (int i = 0; i < count; ++i) world.add(source, pair(relation, world.spawn()));
        };
        link(100);
        History history{world, 2};
        history.capture();
        const Entity target = world.target(source, relation, 50);
        world.destroy(target);
        link(later);
        history.rewind();
        world.validate();
        EXPECT_TRUE(world.has(source, pair(relation, target)));
        EXPECT_EQ(world.ids(source).size(), 100U);
    }
}

TEST(History, CopiesOnlyThePagesThatChanged) {
    World world;
    Entities made(20 * 1024);
    world.spawn_n(std::span{made}, Counted{});
    History history{world, 8};
    history.capture();
    const std::size_t one_frame = history.bytes();
    for (int frame = 1; frame < 7; ++frame) {
        world.get_mut<Counted>(made[5]).value = frame;
        history.capture();
        EXPECT_EQ(Counted::alive, (40 + frame) * 1024);
    }
    EXPECT_LT(history.bytes(), one_frame * 5 / 4);
    Counted::copies_left = 1024;
    history.rewind(4);
    EXPECT_EQ(std::exchange(Counted::copies_left, -1), 0);
    EXPECT_EQ(world.get<Counted>(made[5]).value, 2);
}

TEST(History, SeesEveryWayToWrite) {
    World world;
    const Entities made = populate(world, 70);
    const Entity e = made[60];
    const Entity health = world.component<Health>().id();
    const Entity plain = world.spawn(Health{}, Frozen{});
    world.spawn(Health{}, Frozen{});
    const Entity leaf = world.spawn();
    world.add<weft::ChildOf>(leaf, made[0]);
    world.component<Targets>().exclusive();
    world.add<Targets>(e, made[0]);
    world.set(e, weft::Pair<Likes, Health>{{1}});
    const Health value{-7};
    const std::function<void()> writes[] = {
        [&] { world.set(e, value); },
        [&] { world.set(leaf, value); },
        [&] { world.set_raw(e, health, &value); },
        [&] { world.get_mut<Health>(e) = value; },
        [&] { *static_cast<Health*>(world.get_mut_raw(e, health)) = value; },
        [&] { world.find_mut<Rare>(e)->counted.value = -1; },
        [&] { world.set(e, Split{-1, "other"}); },
        [&] { world.get_mut<Owes>(e, made[0]).counted.value = -1; },
        [&] { world.get_mut<weft::Pair<Likes, Health>>(e) = value; },
        [&] { world.add<Frozen>(made[61]); },
        [&] { world.remove<Health>(e); },
        [&] { world.remove<Frozen>(e); },
        [&] { world.remove(e, made[2]); },
        [&] { world.add<Targets>(e, made[1]); },
        [&] { world.remove<Likes>(e, made[1]); },
        [&] { world.add<weft::ChildOf>(leaf, made[1]); },
        [&] { world.add<weft::Prefab>(made[1]); },
        [&] { world.spawn(); },
        [&] { world.spawn(Health{}, Frozen{}); },
        [&] { world.spawn_n(100, Health{}, Frozen{}); },
        [&] { world.instantiate(made[20]); },
        [&] { world.destroy(plain); },
        [&] { world.destroy(leaf); },
        [&] { world.destroy(made[2]); },
        [&] { world.compact(); },
        [&] { world.query<Health>().each([&](Health& h) { h = value; }); },
        [&] { world.query<Health*>().each([&](Health* h) { h != nullptr ? ++h->hp : 0; }); },
        [&] { world.query<Health>().parents_first().each([&](Health& h) { h = value; }); },
        [&] { world.query<Health>().spans([&](std::span<Health> run) { run[0] = value; }); },
        [&] { world.query<Split>().spans([&](weft::FieldSpans<Split> run) { --run.number[0]; }); },
        [&] {
            world.query<weft::Target<Owes>>().each(
                [](weft::Target<Owes> t) { ++t->counted.value; });
        },
        [&] {
            for (auto [entity, h] : world.query<Health>()) {
                h = value;
                break;
            }
        },
        [&] { world.query<>().set_all(value); },
        [&] { world.query<>().add_all<Frozen>(); },
        [&] { world.remove_all<Frozen>(); },
        [&] { world.query<>().with<Frozen>().without<Counted>().destroy_all(); },
        [&] { world.resource_mut<Health>() = value; },
    };
    History history{world, 3};
    history.capture();
    const std::string before = contents(world);
    for (const auto& write : writes) {
        SCOPED_TRACE(&write - writes);
        write();
        const std::string after = contents(world);
        ASSERT_NE(after, before);
        history.capture();
        world.query<>().destroy_all();
        history.rewind();
        ASSERT_EQ(contents(world), after);
        history.rewind(1);
        write();
        history.rewind();
        ASSERT_EQ(contents(world), before);
    }
}

TEST(History, SeesTheFreeListReorderedByAnIdRange) {
    World world;
    const Entities made{world.spawn(), world.spawn(), world.spawn()};
    world.destroy(made[0]);
    world.destroy(made[1]);
    History history{world, 2};
    history.capture();
    world.set_id_range(0, 100);
    history.capture();
    EXPECT_EQ(world.spawn().index(), 0U);
    history.rewind();
    EXPECT_EQ(world.spawn().index(), 0U);
    history.rewind(1);
    EXPECT_EQ(world.spawn().index(), 1U);
}

TEST(History, VerifyingNamesAValueWrittenThroughAKeptReference) {
    World world;
    const Entities made = populate(world, 6);
    const Entity e = made[4];
    int* split = nullptr;
    world.query<Split>().spans([&](weft::FieldSpans<Split> run) { split = run.number.data(); });
    const std::pair<int*, std::string> kept[] = {
        {&world.get_mut<Health>(e).hp, "Health of entity 4v1"},
        {&world.get_mut<Counted>(e).value, "Counted of entity 4v1"},
        {&world.get_mut<Rare>(e).counted.value, "Rare of entity 4v1"},
        {&world.get_mut<Owes>(e, made[0]).counted.value, "Owes of entity 4v1"},
        {split, "Split of entity 3v1"}};
    History history{world, 4, {.verify = true}};
    for (const auto& [value, named] : kept) {
        history.capture();
        ++*value;
        EXPECT_THAT(error_of(ErrorCode::corrupt, [&] { history.capture(); }), HasSubstr(named));
        error_of(ErrorCode::corrupt, [&] { history.rewind(); });
        --*value;
    }
    ++*kept[0].first;
    world.modified<Health>(e);
    EXPECT_EQ(history.capture(), 5U);
}

TEST(History, AllocatesNothingOnceFull) {
    Budget budget;
    World world{{.allocator = &budget}};
    const Entities made = populate(world, 1200);
    History history{world, 4};
    const auto frame = [&] {
        world.query<Health, Counted>().each([](Health& h, Counted& c) { c.value = ++h.hp; });
        world.destroy(world.spawn(Health{}, Counted{}));
        world.add<weft::ChildOf>(made.back(), made[history.size()]);
        history.capture();
    };
    for (int i = 0; i < 4; ++i) frame();
    std::size_t warm = budget.requests;
    for (int i = 0; i < 10; ++i) frame();
    EXPECT_EQ(budget.requests, warm);
    for (int round = 0; round < 5; ++round) {
        if (round == 2) warm = budget.requests;
        history.rewind(3);
        for (int i = 0; i < 3; ++i) frame();
    }
    EXPECT_EQ(budget.requests, warm);
}

TEST(History, AllocatesNothingWhileItFillsAndGrowsWithinItsReserve) {
    Budget budget;
    World world{{.allocator = &budget}};
    populate(world, 1200);
    // Gives the requests made by captures, as the world grows and is then put back.
    const auto play = [&](History& history) {
        const std::string before = contents(world);
        std::size_t requests = 0;
        for (std::size_t frame = 0; frame < history.capacity(); ++frame) {
            const std::size_t earlier = budget.requests;
            history.capture();
            requests += budget.requests - earlier;
            world.spawn_n(500, Health{}, Counted{});
        }
        history.rewind(history.size() - 1);
        EXPECT_EQ(contents(world), before);
        return requests;
    };
    History trial{world, 6};
    EXPECT_GT(play(trial), 0U);

    const std::size_t wanted = trial.bytes() * 9 / 8;
    History history{world, 6};
    budget.left = 1;
    error_of(ErrorCode::out_of_memory, [&] { history.reserve(wanted); });
    history.reserve(wanted / 2);
    history.reserve(wanted);
    const std::size_t held = history.bytes();
    EXPECT_GE(held, wanted);
    EXPECT_LT(held, wanted + 1024);
    history.reserve(1);
    EXPECT_EQ(play(history), 0U);
    EXPECT_EQ(history.bytes(), held);

    History outgrown{world, 6};
    outgrown.reserve(wanted / 4);
    EXPECT_GT(play(outgrown), 0U);
    const std::size_t without_it = budget.held - outgrown.bytes();
    static_cast<void>(History{std::move(outgrown)});
    EXPECT_EQ(budget.held, without_it);
}

TEST(History, MayOutliveItsWorld) {
    auto world = std::make_unique<World>();
    populate(*world, 5);
    History first{*world, 2};
    first.capture();
    History history = std::move(first);
    EXPECT_EQ(history.size(), 1U);
    world.reset();
    EXPECT_EQ(Counted::alive, 0);
    EXPECT_EQ(history.size() + history.capacity() + history.bytes(), 0U);
    error_of(ErrorCode::invalid_argument, [&] { history.capture(); });
    error_of(ErrorCode::invalid_argument, [&] { history.reserve(1); });
}

}  // namespace
}  // namespace snapshot_test
