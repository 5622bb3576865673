#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Cascades : public WorldTest {
protected:
    Cascades() {
        world.component<DockedAt>().on_target_destroyed(Cleanup::destroy);
        world.component<Owning>().on_remove([this](Entity e) { deaths.push_back(e); });
    }
    Entities spawn_mortal(std::size_t count) {
        Entities entities(count);
        world.spawn_n(std::span{entities}, Owning{});
        return entities;
    }
    Entities deaths;
};

TEST_F(Cascades, TakeTheMiddleGenerationOffTheTopsList) {
    const Entity top = world.spawn();
    const Entities children{spawn_child(top), spawn_child(top), spawn_child(top)};
    const Entity bottom = spawn_child(children[1]);
    world.destroy(children[1]);
    EXPECT_EQ(listed(world.children(top)), (Entities{children[0], children[2]}));
    EXPECT_FALSE(world.alive(bottom));
}

TEST_F(Cascades, LeaveSurvivorsTheirPairsToTheLiving) {
    const Entities e = spawn_mortal(4);
    world.add<DockedAt>(e[1], e[0]);
    world.add<DockedAt>(e[1], e[3]);
    world.add<Likes>(e[1], e[0]);
    for (const std::size_t i : {0U, 1U, 3U}) world.add<Owes>(e[2], e[i]);
    world.destroy(e[0]);
    EXPECT_EQ(deaths, (Entities{e[1], e[0]}));
    EXPECT_EQ(listed(world.targets<Owes>(e[2])), Entities{e[3]});
    EXPECT_TRUE(listed(world.sources<DockedAt>(e[3])).empty());
}

TEST_F(Cascades, KillEachMemberOfACycleOnce) {
    for (int round = 0; round < 6; ++round) {
        const Entities e = spawn_mortal(120);
        const std::size_t ring = 1 + static_cast<std::size_t>(round) % 3;
        for (std::size_t i = 0; i < e.size(); ++i)
            world.add<DockedAt>(e[i], e[i / ring * ring + (i + 1) % ring]);
        if (round < 3) {
            world.query<>().destroy_all();
        } else {
            for (std::size_t i = 0; i < e.size(); i += ring) world.destroy(e[i]);
        }
        ASSERT_EQ(sorted(std::exchange(deaths, {})), sorted(e));
        world.validate();
    }
}

TEST_F(Cascades, KillDependantsFirstAlsoWherePathsJoin) {
    Random random;
    const Entities e = random.shuffled(spawn_mortal(200));
    std::vector<std::pair<Entity, Entity>> needs;
    for (std::size_t i = 1; i < e.size(); ++i) {
        needs.emplace_back(e[i], e[random.below(i)]);
        world.add<ChildOf>(e[i], needs.back().second);
        needs.emplace_back(e[i], e[random.below(i)]);
        world.add<DockedAt>(e[i], needs.back().second);
    }
    world.destroy(e[0]);
    ASSERT_EQ(deaths.size(), e.size());
    for (const auto& [dependant, needed] : needs) {
        ASSERT_TRUE(std::find(deaths.begin(), deaths.end(), dependant) <
                    std::find(deaths.begin(), deaths.end(), needed));
    }
}

TEST_F(Cascades, ShowAChildsListenersAWholeParent) {
    const Entity parent = world.spawn(Health{7}, Frozen{});
    world.add<Enemy>(spawn_child(parent));
    int hp = 0;
    world.component<Enemy>().on_remove([&](Entity child) {
        if (world.parent(child) == parent && world.has<Frozen>(parent))
            hp = world.get<Health>(parent).hp;
    });
    world.destroy(parent);
    EXPECT_EQ(hp, 7);
}

// A recursion this deep would not fit in any platform's default stack.
TEST_F(Cascades, DestroyAChain1000000DeepWithoutMemory) {
    const Entities chain = spawn_bare(1'000'000);
    for (std::size_t i = 1; i < chain.size(); ++i) world.add<ChildOf>(chain[i], chain[i - 1]);
    allocator.fail_after(0);
    world.destroy(chain[0]);
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Cascades, DestroyLongChainsAndWideFansOfMixedLinks) {
    const Entities e = spawn_mortal(60'000);
    for (std::size_t i = 1; i < e.size(); ++i) {
        const Entity needed = e[i < 30'000 ? i - 1 : 0];
        if (i % 3 == 0) world.add<ChildOf>(e[i], needed);
        if (i % 3 == 1) world.add<DockedAt>(e[i], needed);
        if (i % 3 == 2)
            world.add(e[i], world.component(needed).on_destroyed(Cleanup::destroy).id());
    }
    world.destroy(e[0]);
    EXPECT_EQ(deaths.size(), e.size());
}

TEST_F(Cascades, StripOrDestroyTheHoldersOfADestroyedId) {
    for (int sample = 0; sample < 6; ++sample) {
        const bool fatal = sample % 2 == 1;
        const Entity used =
            sample < 4 ? world.spawn() : define_number(world, "Number", Layout::paged);
        const Id id = sample / 2 == 1 ? pair(used, world.spawn()) : Id{used};
        if (fatal) world.component(used).on_destroyed(Cleanup::destroy);
        const Entities holders = spawn_mortal(300);
        for (const Entity e : holders) world.add(e, id);
        world.add(used, id);
        std::size_t heard = 0;
        world.component(used).on_remove([&](Entity) { ++heard; });

        world.destroy(used);
        EXPECT_EQ(heard, 301U) << sample;
        EXPECT_EQ(std::exchange(deaths, {}).size(), fatal ? 300U : 0U) << sample;
        EXPECT_TRUE(fatal || world.ids(holders[0]).size() == 1) << sample;
        world.validate();
    }
}

TEST_F(Cascades, LeaveNoTraitOrListenerOnAReusedIndex) {
    const Entities e = spawn_mortal(3);
    const Entity old = world.spawn();
    world.component(old)
        .exclusive()
        .on_target_destroyed(Cleanup::destroy)
        .on_destroyed(Cleanup::destroy);
    world.component(old).on_add([](Entity) { ADD_FAILURE(); });
    world.destroy(old);

    const Entity reborn = world.spawn();
    world.add(e[0], pair(reborn, e[1]));
    world.add(e[0], pair(reborn, e[2]));
    EXPECT_EQ(listed(world.targets(e[0], reborn)).size(), 2U);
    world.destroy(e[1]);
    world.destroy(reborn);
    EXPECT_TRUE(world.alive(e[0]));
}

TEST_F(Cascades, DestroyPairValuesWhoseTypeIsTheDestroyedTarget) {
    const Entity label = world.define({.name = "Label", .fields = {{"text", FieldType::string}}});
    const Entity e = world.spawn();
    const std::string text(100, 'x');
    world.set_raw(e, pair(world.component<Likes>().id(), label), &text);
    world.destroy(label);
    EXPECT_TRUE(world.ids(e).empty());
}

TEST_F(Cascades, NeverDestroyBuiltinsOrTypes) {
    const Entity type = world.component<Health>().id();
    EXPECT_THROW(world.destroy(type), Error);
    EXPECT_THROW(world.destroy(world.component<ChildOf>().id()), Error);
    const Entity owner = world.spawn();
    world.add<DockedAt>(type, owner);
    world.destroy(owner);
    EXPECT_TRUE(world.alive(type) && !world.has<DockedAt>(type, any));
}

TEST_F(Cascades, LetAListenerDestroyAnAncestorOrASibling) {
    const Entities e = spawn_mortal(4);
    world.add<ChildOf>(e[1], e[0]);
    world.add<ChildOf>(e[2], e[1]);
    world.add<ChildOf>(e[3], e[1]);
    const ScopedConnection listener{world.component<Owning>().on_remove([&](Entity) {
        world.destroy(e[3]);
        world.destroy(e[0]);
    })};
    world.destroy(e[1]);
    EXPECT_EQ(sorted(deaths), e);
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Cascades, CompleteWhenListenersThrow) {
    const Entities e = spawn_mortal(5);
    for (std::size_t i = 1; i < e.size(); ++i) world.add<ChildOf>(e[i], e[(i - 1) / 2]);
    const ScopedConnection listener{
        world.component<ChildOf>().on_remove([](Entity) { throw Thrown{}; })};
    EXPECT_TRUE(throws([&] { world.destroy(e[0]); }));
    EXPECT_EQ(sorted(deaths), e);
}

TEST_F(Cascades, FollowTheOrderOfLinksAmongManyRelations) {
    const Entity target = spawn_mortal(1)[0];
    const Entities relations = spawn_bare(12);
    Entities sources = spawn_mortal(relations.size());
    for (const Entity relation : relations)
        world.component(relation).on_target_destroyed(Cleanup::destroy);
    for (std::size_t i = 0; i < sources.size(); ++i)
        world.add(sources[i], pair(relations[i * 5 % relations.size()], target));
    const Entity bystander = world.spawn();
    world.add<Likes>(bystander, target);
    world.destroy(target);
    sources.push_back(target);
    EXPECT_EQ(deaths, sources);
    EXPECT_TRUE(world.alive(bystander));
}

}  // namespace
}  // namespace weft::test
