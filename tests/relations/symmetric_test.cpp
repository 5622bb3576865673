#include <memory>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct AlliedWith {};

class Symmetric : public WorldTest {
protected:
    Symmetric() { world.component<AlliedWith>().symmetric(); }

    template <class R> Entities partners(Entity entity) {
        const Entities targets = listed(world.targets<R>(entity));
        EXPECT_EQ(sorted(targets), sorted(listed(world.sources<R>(entity))));
        return targets;
    }
};

TEST_F(Symmetric, LinksAndUnlinksBothWays) {
    const Entities e = spawn_bare(4);
    EXPECT_TRUE(world.add<AlliedWith>(e[0], e[1]) && !world.add<AlliedWith>(e[1], e[0]));
    world.add<AlliedWith>(e[0], e[0]);
    world.query<>().add_all<AlliedWith>(e[2]);
    EXPECT_EQ(partners<AlliedWith>(e[0]), (Entities{e[1], e[0], e[2]}));
    EXPECT_TRUE(world.remove<AlliedWith>(e[1], e[0]) && !world.has<AlliedWith>(e[0], e[1]));
    world.clear(e[0]);
    world.destroy(e[3]);
    EXPECT_EQ(partners<AlliedWith>(e[2]), (Entities{e[1], e[2]}));
    world.remove_all<AlliedWith>(e[1]);
    EXPECT_EQ(partners<AlliedWith>(e[1]), Entities{});
}

TEST_F(Symmetric, ListenersHearOfEachDirectionWhileBothAreThere) {
    const Entities e = spawn_bare(2);
    Entities heard;
    const auto note = [&](Entity source, Entity target) {
        EXPECT_TRUE(world.has<AlliedWith>(source, target) && world.has<AlliedWith>(target, source));
        heard.push_back(source);
    };
    world.component<AlliedWith>().on_add(note);
    world.component<AlliedWith>().on_remove(note);
    const auto bereft = world.query<>().removed<AlliedWith>();
    world.add<AlliedWith>(e[1], e[0]);
    world.remove<AlliedWith>(e[0], e[1]);
    EXPECT_EQ(heard, (Entities{e[1], e[0], e[0], e[1]}));
    EXPECT_EQ(matches(bereft), e);
    world.add<AlliedWith>(e[0], e[1]);
    world.destroy(e[0]);
    EXPECT_EQ(heard.size(), 8U);
}

TEST_F(Symmetric, SetWritesBothCopiesOfAValue) {
    world.component<Owes>().symmetric();
    const Entities e = spawn_bare(2);
    world.set(e[0], e[1], make<Owes>(1));
    EXPECT_EQ(world.get<Owes>(e[1], e[0]).value, 1);
    world.set(e[1], e[0], make<Owes>(2));
    world.get_mut<Owes>(e[1], e[0]).value = 3;
    EXPECT_EQ(world.get<Owes>(e[0], e[1]).value, 2);
}

TEST_F(Symmetric, AnExclusiveLinkPartsBothEndsFromTheirPartners) {
    world.component<AlliedWith>().exclusive();
    const Entities e = spawn_bare(4);
    world.add<AlliedWith>(e[0], e[1]);
    world.add<AlliedWith>(e[2], e[3]);
    Watch paired = world.query<>().with<AlliedWith>(any).watch();
    Entities left;
    paired.on_exit([&](Entity entity) { left.push_back(entity); });
    world.add<AlliedWith>(e[0], e[2]);
    EXPECT_EQ(partners<AlliedWith>(e[2]), Entities{e[0]});
    EXPECT_EQ(left, (Entities{e[1], e[3]}));

    const Id taken = pair(world.component<AlliedWith>().id(), e[0]);
    expect_mentions(EXPECT_ERROR(invalid_argument, world.spawn_ids({&taken, 1})), {"partner"});
    EXPECT_EQ(world.size(), 4U);
}

TEST_F(Symmetric, SpawnsAndInstancesLinkBack) {
    const Entity host = world.spawn();
    const Watch allied = world.query<>().with<AlliedWith>(any).watch();
    const Id id = pair(world.component<AlliedWith>().id(), host);
    const Entity first = world.spawn_ids({&id, 1});
    EXPECT_TRUE(allied.contains(host));
    world.add<AlliedWith>(spawn_child(first), first);
    const Entity second = world.instantiate(first);
    EXPECT_EQ(partners<AlliedWith>(host), (Entities{first, second}));
    EXPECT_EQ(partners<AlliedWith>(second), (Entities{host, listed(world.children(second))[0]}));
}

TEST_F(Symmetric, AMergeCompletesPairsFromAWorldWithoutTheTrait) {
    World other;
    const Entity a = other.spawn();
    const Entity b = other.spawn();
    other.add<AlliedWith>(a, b);
    const HandleMap copies = merge(world, other);
    EXPECT_EQ(partners<AlliedWith>(copies[b]), Entities{copies[a]});
}

TEST_F(Symmetric, PartnersDieTogetherUnderCleanup) {
    world.component<AlliedWith>().on_target_destroyed(Cleanup::destroy);
    const Entities e = spawn_bare(4);
    world.add<AlliedWith>(e[0], e[1]);
    world.add<AlliedWith>(e[1], e[2]);
    world.destroy(e[0]);
    EXPECT_EQ(matches(world.query<>()), Entities{e[3]});
}

TEST_F(Symmetric, RefusesWhatItCannotMirror) {
    struct Unique {
        std::unique_ptr<int> value;
    };
    const Entities e = spawn_bare(2);
    world.add<Likes>(e[0], e[1]);
    expect_mentions(EXPECT_ERROR(invalid_argument, world.component<Likes>().symmetric()),
                    {to_string(e[0]), to_string(e[1])});
    world.add<Likes>(e[1], e[0]);
    EXPECT_TRUE(world.info(world.component<Likes>().symmetric().id()).symmetric);
    EXPECT_ERROR(unsupported, world.component<Unique>().symmetric());
    EXPECT_ERROR(invalid_id, world.add<Pair<AlliedWith, Health>>(e[0]));
    EXPECT_ERROR(invalid_id, world.spawn(Pair<AlliedWith, Health>{}));
}

TEST_F(Symmetric, AFailedAllocationLeavesTheOldPartners) {
    for (std::size_t granted = 0;; ++granted) {
        restart({});
        world.component<Aims>().symmetric().exclusive();
        const Entities e = spawn_bare(3 * page_size);
        world.set(e.front(), e[1], make<Aims>(1));
        allocator.fail_after(granted);
        const std::size_t refusals = allocator.refusals();
        try {
            world.set(e.back(), e.front(), make<Aims>(2));
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
        world.validate();
        const bool failed = allocator.refusals() != refusals;
        ASSERT_EQ(partners<Aims>(e.front()), Entities{failed ? e[1] : e.back()}) << granted;
        if (!failed) break;
    }
}

}  // namespace
}  // namespace weft::test
