// Features that meet too rarely in the random game, or whose result it cannot judge.

#include <gtest/gtest.h>
#include <weft/net.hpp>

#include "support/allocator.hpp"
#include "together/game.hpp"

namespace together {
namespace {

using weft::ChildOf;
using weft::InstanceOf;
using weft::Local;

class Pairs : public testing::Test {
protected:
    Pairs() { declare_types(world, false); }
    void TearDown() override { world.validate(); }

    Entity child_of(Entity parent, Entity child) {
        world.add<ChildOf>(child, parent);
        return child;
    }
    void reload(int speed) {
        const std::string text =
            R"({"entities": [{"name": "orc", "prefab": true, "children": [{"name": "axe"}],
                "components": {"Mesh": {"file": "orc"}, "Stats": {"speed": )" +
            std::to_string(speed) + "}}}]}";
        ASSERT_TRUE(weft::reload_prefabs(world, std::as_bytes(std::span{text})));
    }
    Entity orc_kind() { return all_of(world.query<>().with<weft::Prefab>().with<Stats>()).at(0); }

    weft::World world;
};

TEST_F(Pairs, ATransferTakesLocalChildrenAlongAsLocalOnes) {
    const Entity ship = world.spawn(Angry{});
    const Entity label = child_of(ship, world.spawn(Local{}, Widget{std::make_unique<int>(7)}));
    const Entity camera = world.spawn(Local{});
    world.add<Watches>(camera, ship);
    world.add<Watches>(ship, label);
    weft::World away;
    const weft::HandleMap moved = transfer(world.query<>().with<Angry>(), away);
    away.validate();
    EXPECT_TRUE(moved[label].is_local());
    EXPECT_EQ(*away.get<Widget>(moved[label]).texture, 7);
    EXPECT_EQ(away.parent(moved[label]), moved[ship]);
    EXPECT_EQ(away.target<Watches>(moved[ship]), moved[label]);
    EXPECT_EQ(everything(world), Entities{camera});
}

TEST_F(Pairs, ACopyThatHasItsPrefabWithItGoesOnSharing) {
    const Entity top = world.spawn();
    const Entity kind = world.spawn(weft::Prefab{}, Mesh{"orc"});
    Entities orcs;
    for (int i = 0; i < 3; ++i) orcs.push_back(child_of(top, instantiate_linked(world, kind)));
    child_of(orcs[0], kind);
    weft::World away;
    const weft::HandleMap made = merge(away, world.query<const weft::Prefab*>().below(top));
    for (const Entity orc : orcs) {
        EXPECT_EQ(away.target<InstanceOf>(made[orc]), made[kind]);
        EXPECT_FALSE(away.has<Mesh>(made[orc]));
    }
}

TEST_F(Pairs, PrefabsReloadAfterARewindAndAfterALoad) {
    reload(2);
    const Entity orc = instantiate_linked(world, orc_kind());
    const Entity preview = instantiate_linked(world, orc_kind(), Local{});
    world.get_mut<Stats>(orc).armour = 9;
    weft::History history{world, 2};
    history.capture();
    reload(3);
    history.rewind();
    EXPECT_EQ(world.get<Stats>(orc).speed, 2);
    reload(4);
    for (const Entity entity : {orc, preview}) EXPECT_EQ(world.get<Stats>(entity).speed, 4);

    Bytes bytes;
    ASSERT_TRUE(save(world, bytes));
    ASSERT_TRUE(load(world, bytes));
    reload(5);
    EXPECT_TRUE((world.get<Stats>(orc) == Stats{5, 9}));
    EXPECT_EQ(world.size(), 6U);
    // The load has cut the local instance's link.
    EXPECT_FALSE(world.target<InstanceOf>(preview));
    EXPECT_NE(weft::find_inherited<Mesh>(world, preview), nullptr);
}

TEST_F(Pairs, ALocalInstanceOutlivesAPrefabThatARewindTakesAway) {
    weft::History history{world, 2};
    history.capture();
    reload(2);
    const Entity preview = instantiate_linked(world, orc_kind(), Local{});
    history.rewind();
    EXPECT_FALSE(world.target<InstanceOf>(preview));
    EXPECT_NE(weft::find_inherited<Mesh>(world, preview), nullptr);
}

TEST_F(Pairs, ARewindThatFailsLeavesALocalInstanceLinked) {
    weft::test::TestAllocator allocator;
    bool rewound = false;
    for (std::size_t granted = 0; !rewound; ++granted) {
        weft::World scarce{{.allocator = &allocator}};
        scarce.component<Mesh>().shared();
        weft::History history{scarce, 2};
        history.capture();
        const Entity kind = scarce.spawn(weft::Prefab{}, Mesh{std::string(40, 'm')});
        const Entity preview = instantiate_linked(scarce, kind, Local{});
        allocator.fail_after(granted);
        try {
            history.rewind();
            rewound = true;
        } catch (const weft::Error& error) {
            EXPECT_EQ(error.code(), weft::ErrorCode::out_of_memory);
        }
        allocator.recover();
        scarce.validate();
        EXPECT_EQ(scarce.target<InstanceOf>(preview) == kind, scarce.alive(kind));
        EXPECT_EQ(scarce.has<Mesh>(preview), rewound);
    }
}

TEST_F(Pairs, ALocalPreviewBelowItsPrefabIsNoLoop) {
    reload(2);
    const Entity preview = child_of(orc_kind(), instantiate_linked(world, orc_kind(), Local{}));
    const Entity orc = instantiate_linked(world, orc_kind());
    reload(3);
    for (const Entity entity : {orc, preview}) EXPECT_EQ(world.get<Stats>(entity).speed, 3);
}

TEST_F(Pairs, WhatIsLocalAndCannotBeCopiedStopsNoCopy) {
    const auto decorate = [&](Entity entity) {
        const Entity label = child_of(entity, world.spawn(Local{}, Widget{}));
        child_of(label, world.spawn(Local{}));
        world.set(entity, label, Widget{});
    };
    const Entity kind = world.spawn(weft::Prefab{});
    decorate(kind);
    child_of(kind, world.spawn(Angry{}));
    std::size_t before = world.size();
    world.instantiate(kind);
    const Entity orc = instantiate_linked(world, kind);
    propagate(world, kind);
    EXPECT_EQ(world.size(), before + 4);

    decorate(child_of(orc, world.spawn()));
    before = world.size();
    apply_override(world, overrides(world, orc).at(0));
    EXPECT_EQ(world.size(), before + 1);
}

TEST_F(Pairs, AChunkFindsItsPrefabAfterARewind) {
    const Entity kind = world.spawn(weft::Prefab{}, Stats{});
    const Entity root = world.spawn();
    const Entity orc = child_of(root, instantiate_linked(world, kind));
    weft::History history{world, 2};
    history.capture();
    Bytes bytes;
    ASSERT_TRUE(save(world.query<>().below(root), bytes));
    history.rewind();
    world.destroy(orc);
    world.set(kind, Stats{7});
    weft::HandleMap made;
    ASSERT_TRUE(merge(world, bytes, {.handles = &made}));
    EXPECT_EQ(world.target<InstanceOf>(made[orc]), kind);
    EXPECT_EQ(world.get<Stats>(made[orc]).speed, 7);
}

TEST_F(Pairs, AnInstanceThatLeavesItsPrefabBehindIsAPlainOne) {
    reload(2);
    const Entity orc = instantiate_linked(world, orc_kind(), Angry{});
    weft::World away;
    const weft::HandleMap moved = transfer(world.query<>().with<Angry>(), away);
    EXPECT_EQ(away.get<Mesh>(moved[orc]).file, "orc");
    EXPECT_FALSE(away.describe(moved[orc]).find("PrefabBase") != std::string::npos);
    EXPECT_EQ(away.query<>().with<weft::PartOfInstance>(moved[orc]).count(), 0U);
}

}  // namespace
}  // namespace together
