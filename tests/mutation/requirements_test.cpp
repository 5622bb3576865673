#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct Sprite {
    int frame;
};

class Requirements : public WorldTest {
protected:
    void SetUp() override {
        // So that the inline paths have been taken before.
        for (int i = 0; i < 40; ++i) world.spawn(Sprite{});
        world.query<>().destroy_all();
        world.component<Sprite>().require<Owning>().require<Frozen>();
        world.component<Owning>().require<Split>().require<Sprite>();
    }
    [[nodiscard]] bool is_whole(Entity e) const {
        return world.has<Sprite, Owning, Frozen, Split>(e);
    }
};

TEST_F(Requirements, ComeWithEveryWayOfAdding) {
    const Id sprite = id_of<Sprite>(world);
    const Sprite value{1};
    const Entities bare = spawn_bare(7);
    world.add<Sprite>(bare[0]);
    world.set(bare[1], value);
    world.emplace<Sprite>(bare[2], 1);
    world.ensure<Sprite>(bare[3]);
    world.set_raw(bare[4], sprite, &value);
    Commands commands{world};
    commands.add<Sprite>(bare[5]);
    commands.spawn(value);
    commands.apply();
    world.query<>().set_all(value);
    world.spawn(value);
    world.spawn_n(100, value);
    world.spawn_ids({&sprite, 1});
    world.spawn_in(world.pool("pool"), value);
    world.spawn_at(Entity{500, 1}, value);
    world.instantiate(world.spawn(Prefab{}), value);
    world.add<Sprite>(world.spawn());
    EXPECT_EQ(world.query<>().count(), 114U);
    world.query<>().each([&](Entity e) { EXPECT_TRUE(is_whole(e)) << e; });
}

TEST_F(Requirements, LeaveGivenValuesAndLaterRemovalsAlone) {
    const Entity e = world.spawn(Sprite{}, make<Owning>(5));
    const Entity other = world.spawn(make<Split>(6));
    world.add<Sprite>(other);
    EXPECT_EQ(world.get<Owning>(e).value + world.read<Split>(other).value, 11);

    world.remove<Frozen>(e);
    world.set(e, Sprite{2});
    const Entity instance = world.instantiate(e);
    EXPECT_FALSE(world.has<Frozen>(e) || world.has<Frozen>(instance));
    const Entity linked = world.spawn();
    world.add<Sprite>(linked, e);
    EXPECT_EQ(world.ids(linked).size(), 1U);
}

TEST_F(Requirements, AreAllInPlaceBeforeAnyoneHears) {
    int heard = 0;
    const auto hear = [&](Entity e) { heard += is_whole(e) ? 1 : 100; };
    world.component<Sprite>().on_add(hear);
    world.component<Split>().on_add(hear);
    Watch partial = world.query<>().with<Split>().without<Sprite>().watch();
    partial.on_enter([&](Entity) { heard += 100; });
    const auto added = world.query<>().added<Frozen>();
    const Entity e = world.spawn();
    world.add<Sprite>(e);
    EXPECT_EQ(heard, 2);
    EXPECT_EQ(matches(added), Entities{e});
}

TEST_F(Requirements, AreAddedAllOrNotAtAll) {
    struct Touchy {
        explicit Touchy(int /*unused*/) { throw Thrown{}; }
        int number = 0;
    };
    world.component<Touchy>().require<Sprite>().require<SparseOwning>();
    int heard = 0;
    const ScopedConnection adds = world.component<Owning>().on_add([&](Entity) { ++heard; });
    const ScopedConnection removals = world.component<Owning>().on_remove([&](Entity) { ++heard; });
    const Entity e = world.spawn();
    EXPECT_TRUE(throws([&] { world.emplace<Touchy>(e, 1); }));
    for (std::size_t granted = 0; !world.has<Sprite>(e); ++granted) {
        EXPECT_TRUE(heard == 0 && world.ids(e).empty() && Tracked::living() == 0);
        allocator.fail_after(granted);
        try {
            world.add<Sprite>(e);
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
        world.validate();
    }
    EXPECT_TRUE(is_whole(e) && heard == 1);
}

TEST_F(Requirements, PlaceEntitiesWithTheirKindAndNeedNoMemoryOnceReserved) {
    world.reserve<Sprite>(300);
    const std::size_t requests = allocator.requests();
    for (int i = 0; i < 300; ++i) world.spawn(Sprite{});
    EXPECT_EQ(allocator.requests(), requests);
    world.spawn_n(300, Sprite{}, Owning{}, Split{});
    EXPECT_EQ(world.query<Sprite>().stats().runs, 1U);
}

TEST_F(Requirements, PassToACloneAndOutlastARestore) {
    Snapshot before;
    capture(world, before);
    world.component<Health>().require<Enemy>();
    restore(world, before);
    World copy = clone(world);
    EXPECT_TRUE(world.has<Enemy>(world.spawn(Health{})) && copy.has<Enemy>(copy.spawn(Health{})));
}

TEST_F(Requirements, AreBetweenLivingComponents) {
    struct Needy {
        explicit Needy(int given) : number(given) {}
        int number;
    };
    const Entity tag = world.spawn();
    const Component<Health> health = world.component<Health>();
    expect_mentions(EXPECT_ERROR(invalid_id, health.require(tag)), {"on_add"});
    EXPECT_ERROR(invalid_id, world.component(tag).require<Health>());
    EXPECT_ERROR(invalid_id, health.require<ChildOf>());
    EXPECT_ERROR(dead_entity, health.require(Entity{}));
    EXPECT_ERROR(unsupported, health.require(world.component<Needy>().id()));

    const Entity number = define_number(world, "Number", Layout::sparse);
    health.require(number);
    EXPECT_TRUE(world.has(world.spawn(Health{}), number));
    world.destroy(number);
    EXPECT_EQ(world.ids(world.spawn(Health{})).size(), 1U);
}

}  // namespace
}  // namespace weft::test
