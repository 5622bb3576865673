#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Mistakes = WorldTest;

TEST_F(Mistakes, InAskingForAValueNameTheRightCall) {
    const Entity e = world.spawn(Frozen{}, Split{}, Paged{});
    const Id frozen = id_of<Frozen>(world);
    const Id split = id_of<Split>(world);
    expect_mentions(EXPECT_ERROR(invalid_id, world.get_raw(e, frozen)), {"Frozen", "has()"});
    expect_mentions(EXPECT_ERROR(invalid_id, world.find_raw(e, pair(e, any))), {"wildcard"});
    expect_mentions(EXPECT_ERROR(unsupported, world.find_raw(e, split)), {"read_raw()"});
    expect_mentions(EXPECT_ERROR(invalid_argument, world.read_raw(e, split, nullptr)), {"null"});

    const Query<> query = world.query<>().reads(split).reads(id_of<Paged>(world));
    expect_mentions(
        EXPECT_ERROR(unsupported, query.each_raw([](Entity, std::span<void* const>) {})),
        {"spans_raw()"});
    int runs = 0;
    query.spans_raw([&](const RawSpan& run) {
        ++runs;
        expect_mentions(EXPECT_ERROR(unsupported, run.values(0)), {"field()"});
        expect_mentions(EXPECT_ERROR(invalid_argument, run.field(1, 0)), {"values()"});
        EXPECT_ERROR(invalid_argument, run.field(0, 2));
        EXPECT_ERROR(invalid_argument, run.values(2));
    });
    EXPECT_EQ(runs, 1);
}

TEST_F(Mistakes, InSpawningCreateNothing) {
    World other;
    EXPECT_ERROR(invalid_argument, world.spawn_in(Pool{}));
    EXPECT_ERROR(invalid_argument, world.spawn_in(other.pool("foreign"), Health{}));
    const std::array<const void*, 1> values{};
    EXPECT_ERROR(invalid_argument, world.spawn_ids({}, values));
    EXPECT_EQ(world.size() + other.size(), 0U);
}

struct Squatter {
    Squatter() = default;
    Squatter(const Squatter& other) : world(other.world) {
        if (world != nullptr) world->spawn();
    }
    Squatter& operator=(const Squatter&) = delete;
    ~Squatter() = default;
    World* world = nullptr;
};

TEST_F(Mistakes, AConstructorThatTakesTheChosenIndexKeepsIt) {
    Squatter squatter;
    squatter.world = &world;
    EXPECT_ERROR(index_in_use, world.spawn_at(Entity{0, 1}, squatter));
    EXPECT_TRUE(world.size() == 1 && world.ids(Entity{0, 1}).empty());
}

TEST_F(Mistakes, InChangingTheWorldsRulesChangeNothing) {
    const Entity parent = world.spawn(Health{1});
    const Entity child = spawn_child(parent);
    EXPECT_ERROR(invalid_id, world.component<ChildOf>().on_target_destroyed(Cleanup::remove));
    EXPECT_ERROR(invalid_id, world.component<ChildOf>().transient());
    expect_mentions(EXPECT_ERROR(invalid_id, world.remove(parent, any)), {"clear()"});
    EXPECT_ERROR(invalid_argument, world.apply(Module{"empty"}));
    EXPECT_ERROR(invalid_argument,
                 world.define({.name = "Blob", .layout = Layout::fields, .size = 4}));
    world.set_resource(Health{2});
    EXPECT_ERROR(present, world.emplace_resource<Health>(3));
    EXPECT_EQ(world.get<Health>(parent).hp + world.resource<Health>().hp, 3);
    world.destroy(parent);
    EXPECT_FALSE(world.alive(child));

    WorldOptions options;
    options.max_generation = 0;
    EXPECT_ERROR(invalid_argument, World{options});
}

}  // namespace
}  // namespace weft::test
