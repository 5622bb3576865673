#include <memory>

#include "checks.hpp"

template <> struct weft::Codec<std::unique_ptr<int>> {
    static int encode(const std::unique_ptr<int>& box) { return box ? *box : 0; }
    static bool decode(int value, std::unique_ptr<int>& box) {
        box = std::make_unique<int>(value);
        return true;
    }
};

namespace sample {
namespace {

struct MoveOnly {
    std::unique_ptr<int> box;
};
WEFT_FIELDS(MoveOnly, box);

struct alignas(256) Aligned {
    explicit Aligned(int given) : value(given) {}
    int value;
};
WEFT_FIELDS(Aligned, value);

TEST(Save, KeepsEverythingAndSavesAgainToTheSameBytes) {
    const World original = full();
    for (const int compression : {0, 1, 19}) {
        World loaded = blank(true);
        churn(loaded, 5, 100);
        const weft::Result result = weft::load(loaded, saved(original, compression));
        ASSERT_TRUE(succeeds(result));
        EXPECT_THAT(result.notes(), IsEmpty());
        EXPECT_TRUE(alike(original, loaded));
        EXPECT_EQ(saved(loaded), saved(original));
        EXPECT_EQ(listed(loaded.children(Entity{0, 1})), listed(original.children(Entity{0, 1})));
        EXPECT_TRUE(loaded.info(Entity{7, 1}).exclusive);
    }
}

TEST(Save, ALoadedWorldHasTheSameFuture) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        World original = blank();
        churn(original, seed, seed == 0 ? 20'000 : 600);
        if (seed == 1) original.compact();
        if (seed == 2) original.set_id_range(40, 100'000);
        World loaded = blank(true);
        ASSERT_TRUE(succeeds(weft::load(loaded, saved(original))));
        for (World* world : {&original, &loaded}) {
            churn(*world, seed + 100, 1500);
            world->compact(50);
        }
        EXPECT_TRUE(alike(original, loaded)) << seed;
        EXPECT_TRUE(order_of(original) == order_of(loaded)) << seed;
    }
}

TEST(Save, NoLiveOrDeadHandleIsIssuedAgainAfterALoad) {
    const weft::WorldOptions options{.max_generation = 3};
    World original{options};
    for (int i = 0; i < 5; ++i) original.destroy(original.spawn());
    original.spawn_at(Entity{1, 1});
    original.spawn_at(Entity{3, 1});
    World binary{options};
    World text{options};
    ASSERT_TRUE(succeeds(weft::load(binary, saved(original))));
    ASSERT_TRUE(succeeds(weft::load_json(text, bytes_of(scene_of(original)))));
    for (World* world : {&original, &binary, &text}) {
        world->destroy(Entity{1, 1});
        EXPECT_EQ(world->spawn(), (Entity{1, 3}));
        EXPECT_EQ(world->spawn(), (Entity{2, 1}));
        EXPECT_EQ(world->spawn(), (Entity{4, 1}));
        world->validate();
    }
    World stricter{weft::WorldOptions{.max_generation = 2}};
    EXPECT_THAT(weft::load(stricter, saved(original)).message(), HasSubstr("max_generation"));
}

TEST(Save, StoredQueriesSystemsAndListenersKeepWorking) {
    World world = blank(true);
    world.set_resource(Sprite{8});
    auto healthy = world.query<const Health>();
    weft::Schedule schedule{world};
    schedule.each(weft::phase::gameplay, "heal", [](Health& health) { ++health.hp; });
    schedule.step(1);
    int adds = 0;
    int restores = 0;
    world.component<Health>().on_add([&](Entity) { ++adds; });
    weft::on_restore(world, [&] { ++restores; });

    ASSERT_TRUE(succeeds(weft::load(world, saved(full()))));
    EXPECT_EQ(healthy.count(), 1U);
    EXPECT_EQ(std::pair(adds, restores), std::pair(0, 1));
    EXPECT_EQ(world.resource<Sprite>().texture, 8);
    schedule.step(1);
    EXPECT_EQ(world.get<Health>(world.lookup("ship")).hp, 81);
    world.spawn(Health{});
    EXPECT_EQ(healthy.count(), 2U);
    EXPECT_EQ(adds, 1);
}

TEST(Save, ANamedChangeFilterResumesAndAnotherStartsAfresh) {
    World original = blank();
    original.spawn_n(5, Health{});
    auto reader = original.query<const Health>().changed<Health>().named("hurt");
    reader.each([](const Health&) {});
    original.set(Entity{3, 1}, Health{1});

    World loaded = blank(true);
    auto same = loaded.query<const Health>().changed<Health>().named("hurt");
    auto other = loaded.query<const Health>().changed<Health>();
    ASSERT_TRUE(succeeds(weft::load(loaded, saved(original))));
    EXPECT_EQ(same.count(), 1U);
    EXPECT_TRUE(same.contains(Entity{3, 1}));
    EXPECT_EQ(other.count(), 5U);
}

TEST(Save, ANamedChangeFilterResumesThoughMadeAfterTheLoad) {
    World original = blank();
    original.spawn_n(5, Health{});
    auto changed = original.query<>().changed<Health>().named("hurt");
    auto removed = original.query<>().removed<Health>().named("healed");
    auto unused = original.query<>().added<Health>().named("gone in the next version");
    changed.each([](Entity) {});
    original.set(Entity{3, 1}, Health{1});
    original.remove<Health>(Entity{4, 1});

    World loaded = blank(true);
    for (int i = 0; i < 2; ++i) ASSERT_TRUE(succeeds(weft::load(loaded, saved(original))));
    loaded.set(Entity{1, 1}, Health{2});
    loaded.destroy(Entity{0, 1});
    loaded.compact();
    std::vector<Entity> seen;
    loaded.query<>().changed<Health>().named("hurt").with<Health>().collect(seen);
    EXPECT_THAT(seen, testing::UnorderedElementsAre(Entity{1, 1}, Entity{3, 1}));
    loaded.query<>().named("healed").removed<Health>().collect(seen);
    EXPECT_THAT(seen, testing::ElementsAre(Entity{4, 1}));
    EXPECT_EQ(loaded.query<>().changed<Health>().named("hurt").count(), 3U) << "it is resumed once";
    EXPECT_THAT(text_of(saved(loaded)), testing::Not(HasSubstr("gone in the next version")));
}

TEST(Save, LoadsValuesThatCannotBeCopiedOrDefaulted) {
    World world;
    const Entity entity = world.spawn(MoveOnly{std::make_unique<int>(4)}, Aligned{6});
    const Buffer bytes = saved(world);
    ASSERT_TRUE(succeeds(weft::load(world, bytes)));
    std::vector<Entity> added;
    ASSERT_TRUE(succeeds(weft::merge(world, bytes, {.added = &added})));
    for (const Entity holder : {entity, added.at(0)}) {
        EXPECT_EQ(*world.get<MoveOnly>(holder).box, 4);
        EXPECT_EQ(world.get<Aligned>(holder).value, 6);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(world.find<Aligned>(holder)) % 256, 0U);
    }
}

TEST(Save, InTheMiddleOfACascadeKeepsWhatCanStillBeRead) {
    World world = full();
    int saves = 0;
    const auto save_and_load = [&](Entity) {
        World binary = blank();
        World scene = blank();
        ASSERT_TRUE(succeeds(weft::load(binary, saved(world))));
        ASSERT_TRUE(succeeds(weft::load_json(scene, bytes_of(scene_of(world)))));
        EXPECT_TRUE(alike(binary, scene));
        EXPECT_EQ(weft::checksum(binary), weft::checksum(world));
        ++saves;
    };
    const weft::ScopedConnection unlinked =
        world.component<weft::ChildOf>().on_remove(save_and_load);
    const weft::ScopedConnection dying = world.component<Health>().on_remove([&](Entity entity) {
        world.query<>().destroy_all();
        save_and_load(entity);
    });
    world.query<>().destroy_all();
    EXPECT_GT(saves, 1);
}

TEST(Save, LoadingInsideALoopIsAnError) {
    World world = full();
    const Buffer bytes = saved(world);
    EXPECT_THROW(world.query<>().each([&](Entity) { (void)weft::load(world, bytes); }),
                 weft::Error);
    EXPECT_TRUE(alike(world, full()));
}

TEST(Save, ADeepChainSurvivesBothFormats) {
    World original;
    Entity parent = original.spawn(weft::Prefab{});
    for (int i = 0; i < 5000; ++i) {
        const Entity child = original.spawn();
        original.add<weft::ChildOf>(child, std::exchange(parent, child));
    }
    World loaded;
    ASSERT_TRUE(succeeds(weft::load(loaded, saved(original))));
    EXPECT_TRUE(alike(original, loaded));
    ASSERT_TRUE(succeeds(weft::load_json(loaded, bytes_of(scene_of(original)))));
    EXPECT_TRUE(alike(original, loaded));
}

TEST(MergeFile, RedirectsReferencesAndNullsThoseLeftBehind) {
    World part = blank();
    const Entity gone = part.spawn();
    const Entity ship = part.spawn(weft::Name{"wreck"}, Owner{gone});
    part.add<weft::ChildOf>(part.spawn(weft::Name{"mast"}, Spark{1, ship}), ship);
    part.set_resource(Score{99, ship});
    part.destroy(gone);

    for (const bool json : {false, true}) {
        World world = full(true);
        ASSERT_TRUE(world.alive(gone)) << "a stranger must hold the handle";
        const std::size_t before = world.size();
        std::vector<Entity> added;
        const weft::Result result =
            json ? weft::merge_json(world, bytes_of(scene_of(part)), {.added = &added})
                 : weft::merge(world, saved(part), {.added = &added});
        ASSERT_TRUE(succeeds(result));
        const Entity wreck = world.lookup("wreck");
        const Entity mast = world.lookup("wreck/mast");
        EXPECT_THAT(added, testing::UnorderedElementsAre(wreck, mast));
        EXPECT_EQ(world.size(), before + 2);
        EXPECT_EQ(world.get<Owner>(wreck).who, Entity{});
        EXPECT_EQ(world.read<Spark>(mast).source, wreck);
        EXPECT_EQ(world.resource<Score>().hits, 12);
        EXPECT_THAT(result.notes(), Contains(HasSubstr("'Score' was left out")));
        world.validate();
    }
}

// It was saved after a step of 0.75 s, one event, and a change to one of three entities.
TEST(Golden, WhatWasPendingInVersionOneStillResumes) {
    World world = blank(true);
    weft::Schedule schedule{world};
    std::vector<Entity> changed;
    std::vector<int> coins;
    schedule.fixed_step(weft::phase::physics, {.delta = 1});
    schedule
        .each(weft::phase::input, "watch",
              [&](Entity entity, const Health&) { changed.push_back(entity); })
        .changed<Health>();
    schedule.run(weft::phase::physics, "collect", [&](weft::Inbox<Owes> debts) {
        for (const Owes& debt : debts) coins.push_back(debt.coins);
    });
    ASSERT_TRUE(succeeds(weft::load(world, test_file("golden/v1-pending.weft"))));
    schedule.step(0.25F);
    EXPECT_THAT(changed, testing::ElementsAre(Entity{1, 1}));
    EXPECT_THAT(coins, testing::ElementsAre(7));
}

TEST(Golden, FilesOfVersionOneStillLoad) {
    const World expected = full();
    EXPECT_EQ(weft::checksum(expected), 0x68071048323BBCA6U);
    for (const char* name : {"golden/v1.weft", "golden/v1-compressed.weft"}) {
        World world = blank(true);
        ASSERT_TRUE(succeeds(weft::load(world, test_file(name))));
        EXPECT_TRUE(alike(world, expected));
        EXPECT_EQ(text_of(saved(world)), contents_of(test_file("golden/v1.weft")));
    }
    World world = blank(true);
    ASSERT_TRUE(succeeds(weft::load_json(world, test_file("golden/v1.json"))));
    EXPECT_TRUE(alike(world, expected));
    EXPECT_EQ(scene_of(expected), contents_of(test_file("golden/v1.json")));

    World advanced = full();
    advance(advanced);
    ASSERT_TRUE(
        succeeds(weft::apply_delta(world, bytes_of(contents_of(test_file("golden/v1.delta"))))));
    EXPECT_TRUE(alike(world, advanced));
}

}  // namespace
}  // namespace sample
