#include "checks.hpp"

namespace sample {
namespace {

struct Treaty {
    int years = 0;
};
WEFT_FIELDS(Treaty, years);

World with_treaties() {
    World world;
    world.component<Treaty>().symmetric();
    return world;
}

weft::Result load_text(World& world, std::string_view text) {
    return weft::load_json(world, std::as_bytes(std::span{text}));
}

TEST(RelationFiles, KeepTheTraitsOfAnEntityInTheSecondVersionOnly) {
    World world;
    const Entity near = world.component(world.spawn()).exclusive().id();
    EXPECT_EQ(saved(world)[4], std::byte{1});
    const Entity road = world.component(world.spawn()).transitive().symmetric().id();
    const Entity a = world.spawn();
    const Entity b = world.spawn();
    world.add(near, weft::pair(road, a));
    world.add(a, weft::pair(road, b));
    EXPECT_EQ(saved(world)[4], std::byte{2});

    World from_save;
    World from_scene;
    ASSERT_TRUE(succeeds(weft::load(from_save, saved(world))));
    ASSERT_TRUE(succeeds(load_text(from_scene, scene_of(world))));
    for (World* copy : {&from_save, &from_scene}) {
        EXPECT_TRUE(alike(world, *copy));
        EXPECT_TRUE(copy->has(b, weft::pair(road, near)));
        copy->remove(b, weft::pair(road, a));
        EXPECT_FALSE(copy->has(a, weft::pair(road, b)));
    }
}

TEST(RelationFiles, CompleteAPairThatIsGivenOneWay) {
    World older;
    const Entity a = older.spawn();
    const Entity b = older.spawn();
    older.set(a, b, Treaty{5});
    World world = with_treaties();
    ASSERT_TRUE(succeeds(weft::load(world, saved(older))));
    EXPECT_EQ(world.get<Treaty>(b, a).years, 5);
    ASSERT_TRUE(
        succeeds(weft::merge_json(world, std::as_bytes(std::span<const char>{scene_of(older)}))));
    EXPECT_EQ(world.query<>().with<Treaty>(weft::any).count(), 4U);
}

TEST(RelationFiles, RefuseTwoPartnersUnderAnExclusiveSymmetricRelation) {
    World older;
    const Entity courted = older.spawn();
    older.add<Treaty>(older.spawn(), courted);
    older.add<Treaty>(older.spawn(), courted);
    World world = with_treaties();
    world.component<Treaty>().exclusive();
    EXPECT_THAT(weft::load(world, saved(older)).message(), HasSubstr("two partners"));
    EXPECT_THAT(load_text(world, scene_of(older)).message(), HasSubstr("two partners"));
    EXPECT_EQ(world.size(), 0U);
}

TEST(RelationFiles, DeltasCarryEachDirectionAndTheOrderOfSiblings) {
    World server = with_treaties();
    World replica = with_treaties();
    for (World* world : {&server, &replica}) world->component<Treaty>().transitive();
    weft::Snapshot base;
    const auto send = [&] {
        Buffer delta;
        EXPECT_TRUE(succeeds(weft::make_delta(server, base, delta)));
        weft::capture(server, base);
        EXPECT_TRUE(succeeds(weft::apply_delta(replica, delta)));
        return alike(server, replica);
    };
    std::vector<Entity> e(4);
    server.spawn_n(std::span{e});
    for (std::size_t i = 1; i < e.size(); ++i) {
        server.set(e[i], e[i - 1], Treaty{1});
        server.add<weft::ChildOf>(e[i], e[0]);
    }
    ASSERT_TRUE(send());
    server.get_mut<Treaty>(e[0], e[1]).years = 2;
    server.set(e[3], e[0], Treaty{3});
    server.remove<Treaty>(e[1], e[2]);
    weft::move_child(server, e[3], e[2]);
    weft::set_enabled(server, e[0], false);
    ASSERT_TRUE(send());
    EXPECT_EQ(listed(replica.children(e[0])), (std::vector{e[1], e[3], e[2]}));

    World loaded;
    loaded.component<Treaty>();
    ASSERT_TRUE(succeeds(load_text(loaded, scene_of(server))));
    EXPECT_EQ(listed(loaded.children(e[0])), listed(server.children(e[0])));
    weft::set_enabled(loaded, e[0], true);
    EXPECT_EQ(loaded.query<>().count(), 4U);
}

}  // namespace
}  // namespace sample
