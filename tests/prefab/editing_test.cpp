#include "prefab/units.hpp"

namespace weft::test::units {
namespace {

// An instance with one override of each kind, and another with none.
class Editing : public PrefabTest {
protected:
    void SetUp() override {
        world.set(kind, Aim{axe});
        world.add<Serves>(kind, world.spawn());
        orc = instantiate_linked(world, kind, Angry{});
        other = instantiate_linked(world, kind);
        world.get_mut<Stats>(orc).armour = 9;
        world.get_mut<Stats>(orc).resists = {1, 1};
        world.remove<Place>(orc);
        world.add<Serves>(orc, rebel);
        world.destroy(world.lookup("axe", orc));
        hat = add_child(world, orc, "hat", Aim{orc}, Mesh{"hat.obj"});
    }

    Entity rebel = world.spawn();
    Entity orc;
    Entity other;
    Entity hat;
    const Log all{"added Angry",
                  "changed Stats.armour",
                  "changed Stats.resists.fire",
                  "changed Stats.resists.frost",
                  "changed Serves",
                  "removed Place",
                  "child added hat",
                  "child removed axe"};
};

TEST_F(Editing, OverridesAreListedByKindAndField) {
    EXPECT_EQ(spelt_overrides(world, orc), all);
    EXPECT_EQ(spelt_overrides(world, other), Log{});
    EXPECT_ERROR(absent, overrides(world, hat));
}

TEST_F(Editing, RevertTakesAFieldAComponentOrARelation) {
    revert<Stats>(world, orc, "resists");
    EXPECT_EQ(world.get<Stats>(orc).resists.frost, 0);
    EXPECT_EQ(world.get<Stats>(orc).armour, 9);
    expect_mentions(EXPECT_ERROR(invalid_argument, revert<Stats>(world, orc, "armor")), {"armour"});
    world.get_mut<Stats>(kind).armour = 3;
    revert<Stats>(world, orc);
    EXPECT_EQ(world.get<Stats>(orc).armour, 3);
    revert<Place>(world, orc);
    revert<Angry>(world, orc);
    revert(world, orc, pair(world.component<Serves>().id(), any));
    world.set(orc, Mesh{"own.obj"});
    revert<Mesh>(world, orc);
    EXPECT_EQ(spelt_overrides(world, orc), (Log{"child added hat", "child removed axe"}));
}

TEST_F(Editing, RevertingOneOverrideLeavesTheOthers) {
    Log left = all;
    while (!left.empty()) {
        const Override last = overrides(world, orc).back();
        revert(world, last);
        revert(world, last);
        left.pop_back();
        EXPECT_EQ(spelt_overrides(world, orc), left);
    }
    EXPECT_EQ(world.get<Aim>(orc).at, world.lookup("axe", orc));
}

TEST_F(Editing, RevertingAllRescuesAPartFromAnAddedChild) {
    revert(world, orc);
    EXPECT_EQ(spelt_overrides(world, orc), Log{});
    EXPECT_FALSE(world.alive(hat));
    const Entity its_axe = world.lookup("axe", other);
    world.add<ChildOf>(its_axe, add_child(world, other, "belt"));
    revert(world, other);
    EXPECT_EQ(listed(world.children(other)), Entities{its_axe});
}

TEST_F(Editing, ApplyingAnOverrideGivesItToTheOtherInstances) {
    Log left = all;
    while (!left.empty()) {
        const Override first = overrides(world, orc).front();
        apply_override(world, first);
        EXPECT_ERROR(absent, apply_override(world, first));
        left.erase(left.begin());
        EXPECT_EQ(spelt_overrides(world, orc), left);
    }
    EXPECT_EQ(world.get<Stats>(other).armour, 9);
    EXPECT_EQ(world.target<Serves>(other), rebel);
    EXPECT_FALSE(world.has<Place>(other) || world.lookup("axe", other));
    const Entity its_hat = world.lookup("hat", other);
    EXPECT_EQ(world.get<Aim>(its_hat).at, other);
    EXPECT_EQ(find_inherited<Mesh>(world, its_hat)->file, "hat.obj");
    EXPECT_EQ(listed(world.children(orc)), Entities{hat});
    EXPECT_EQ(spelt_overrides(world, other), Log{});
}

TEST_F(Editing, ApplyingALinkedChildNestsItsPrefab) {
    const Entity lamp = world.spawn(Prefab{}, Name{"lamp"});
    const Entity wick = add_child(world, lamp, "wick", Place{});
    world.add<ChildOf>(instantiate_linked(world, lamp), other);
    apply_override(world, overrides(world, other).at(0));
    world.get_mut<Place>(wick).x = 4;
    propagate(world, lamp);
    for (const Entity instance : {orc, other})
        EXPECT_EQ(world.get<Place>(world.lookup("lamp/wick", instance)).x, 4);

    world.add<ChildOf>(instantiate_linked(world, kind), other);
    const std::size_t size = world.size();
    EXPECT_ERROR(cycle, apply_override(world, overrides(world, other).at(0)));
    EXPECT_EQ(world.size(), size);
}

TEST_F(Editing, AnUnlinkedInstanceKeepsAllAndFollowsNothing) {
    EXPECT_ERROR(absent, unlink_instance(world, world.lookup("axe", other)));
    unlink_instance(world, other);
    world.get_mut<Place>(axe).x = 8;
    propagate(world, kind);
    EXPECT_EQ(world.get<Place>(world.lookup("axe", other)).x, 1);
    EXPECT_EQ(world.get<Mesh>(other).file, "orc.obj");
    EXPECT_EQ(matches(world.query<>().with<InstanceOf>()), Entities{orc});
}

}  // namespace
}  // namespace weft::test::units
