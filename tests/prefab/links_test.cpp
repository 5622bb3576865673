#include <memory>

#include "prefab/units.hpp"
#include "support/allocator.hpp"

namespace weft::test::units {
namespace {

using Linked = PrefabTest;

struct Bytes {
    int a;
    int b;
};
struct Label {
    std::string text;
    bool operator==(const Label&) const = default;
};
struct Script {
    std::string text;
};
struct NoEquality {};
// Its operator== is declared, and does not compile.
struct Bag : std::vector<NoEquality> {};
struct Lanes {
    float a, b;
};
WEFT_FIELDS(Lanes, a, b);

}  // namespace
}  // namespace weft::test::units

template <>
inline constexpr weft::Layout weft::layout_of<weft::test::units::Lanes> = weft::Layout::fields;

namespace weft::test::units {
namespace {

TEST_F(Linked, AnInstanceHoldsCopiesAndKnowsItsPrefab) {
    world.set(kind, Aim{axe, 5});
    const Entity orc = instantiate_linked(world, kind, Place{3, 4});
    const Entity its_axe = world.lookup("axe", orc);
    EXPECT_EQ(world.target<InstanceOf>(orc), kind);
    EXPECT_EQ(world.target<InstanceOf>(its_axe), axe);
    EXPECT_EQ(world.target<PartOfInstance>(its_axe), orc);
    EXPECT_EQ(world.get<Aim>(orc).at, its_axe);
    EXPECT_EQ(world.get<Name>(orc).value, "orc");
    EXPECT_EQ(matches(world.query<const Place>()), sorted({orc, its_axe}));
    EXPECT_EQ(spelt_overrides(world, orc), (Log{"changed Place.x", "changed Place.y"}));
    EXPECT_EQ(world.size(), 4U);
}

TEST_F(Linked, UsingLinksMovesNoComponentsId) {
    World other = make_world();
    instantiate_linked(world, kind);
    EXPECT_EQ(world.component<Bytes>().id(), other.component<Bytes>().id());
}

TEST_F(Linked, PropagateMergesFieldByField) {
    const Entity orc = instantiate_linked(world, kind);
    const Entity plain = instantiate_linked(world, kind);
    world.get_mut<Stats>(orc).armour = 9;
    world.get_mut<Stats>(orc).resists.fire = 1;
    world.set(kind, Stats{2, 3, {0.5F, 0.25F}, "the Bold"});
    propagate(world, kind);
    const Stats& stats = world.get<Stats>(orc);
    EXPECT_EQ(std::tuple(stats.speed, stats.armour, stats.resists.fire, stats.resists.frost),
              std::tuple(2, 9, 1.F, 0.25F));
    EXPECT_EQ(stats.title, "the Bold");
    EXPECT_EQ(world.get<Stats>(plain).armour, 3);
    EXPECT_EQ(spelt_overrides(world, plain), Log{});
}

TEST_F(Linked, InstancesMadeBetweenChangesAllFollow) {
    Entities orcs;
    for (int speed = 2; speed < 5; ++speed) {
        orcs.push_back(instantiate_linked(world, kind));
        world.get_mut<Stats>(kind).speed = speed;
    }
    propagate(world, kind);
    for (const Entity orc : orcs) EXPECT_EQ(world.get<Stats>(orc).speed, 4);
}

TEST_F(Linked, ListenersHearOnlyOfRealChanges) {
    const Entity follows = instantiate_linked(world, kind);
    instantiate_linked(world, kind, Stats{.speed = 7});
    world.get_mut<Stats>(kind).speed = 2;
    Entities heard;
    world.component<Stats>().on_change([&](Entity entity) { heard.push_back(entity); });
    world.component<Place>().on_change([&](Entity entity) { heard.push_back(entity); });
    propagate(world, kind);
    propagate(world, kind);
    EXPECT_EQ(heard, Entities{follows});
}

TEST_F(Linked, ComponentsComeAndGoUnlessOverridden) {
    const Entity plain = instantiate_linked(world, kind);
    const Entity moved = instantiate_linked(world, kind, Place{1, 1}, Aim{{}, 9});
    world.remove<Stats>(moved);
    world.remove<Place>(kind);
    world.set(kind, Aim{axe, 3});
    world.add<Angry>(kind);
    world.get_mut<Stats>(kind).speed = 5;
    propagate(world, kind);
    EXPECT_FALSE(world.has<Place>(plain));
    EXPECT_EQ(world.get<Aim>(plain).at, world.lookup("axe", plain));
    EXPECT_TRUE((world.has<Place, Angry>(moved)));
    EXPECT_FALSE(world.has<Stats>(moved));
    EXPECT_EQ(world.get<Aim>(moved).range, 9);
}

TEST_F(Linked, PairsFollowAndAChosenTargetStays) {
    const Entity king = world.spawn();
    const Entity queen = world.spawn();
    const Entity rebel = world.spawn();
    world.add<Serves>(kind, king);
    world.set(kind, king, Owes{1, 1});
    const Entity loyal = instantiate_linked(world, kind);
    const Entity turncoat = instantiate_linked(world, kind);
    world.add<Serves>(turncoat, rebel);
    world.get_mut<Owes>(turncoat, king).gold = 50;
    world.add<Serves>(kind, queen);
    world.set(kind, king, Owes{2, 2});
    world.set(axe, kind, Owes{3, 3});
    propagate(world, kind);
    EXPECT_EQ(world.target<Serves>(loyal), queen);
    EXPECT_EQ(world.target<Serves>(turncoat), rebel);
    EXPECT_EQ(world.get<Owes>(turncoat, king).gold, 50);
    EXPECT_EQ(world.get<Owes>(turncoat, king).days, 2);
    EXPECT_EQ(world.get<Owes>(world.lookup("axe", loyal), loyal).gold, 3);
}

TEST_F(Linked, ChildrenComeGoAndMove) {
    const Entity gem = add_child(world, axe, "gem");
    world.set(kind, Aim{axe});
    const Entity orc = instantiate_linked(world, kind);
    const Entity old_axe = world.lookup("axe", orc);
    const Entity its_gem = world.lookup("axe/gem", orc);
    const Entity blood = add_child(world, old_axe, "blood");
    const Entity bow = add_child(world, kind, "bow", Aim{kind});
    add_child(world, bow, "string");
    world.add<ChildOf>(gem, bow);
    world.set(kind, Aim{bow});
    world.destroy(axe);
    propagate(world, kind);
    EXPECT_FALSE(world.alive(old_axe));
    EXPECT_EQ(world.lookup("bow/gem", orc), its_gem);
    EXPECT_TRUE(world.lookup("bow/string", orc));
    EXPECT_EQ(world.get<Aim>(orc).at, world.lookup("bow", orc));
    EXPECT_EQ(world.get<Aim>(world.lookup("bow", orc)).at, orc);
    EXPECT_EQ(world.parent(blood), orc);
    EXPECT_EQ(spelt_overrides(world, orc), Log{"child added blood"});
}

TEST_F(Linked, ADestroyedPartStaysGone) {
    const Entity orc = instantiate_linked(world, kind);
    world.destroy(world.lookup("axe", orc));
    add_child(world, axe, "gem");
    add_child(world, kind, "hat");
    propagate(world, kind);
    EXPECT_EQ(world.descendants(orc).size(), 1U);
    EXPECT_EQ(spelt_overrides(world, orc), Log{"child removed axe"});
}

TEST_F(Linked, ChangesPassThroughVariantsAndNestedPrefabs) {
    const Entity boss = make_variant(world, kind, Stats{.armour = 20});
    const Entity camp = world.spawn(Prefab{});
    world.add<ChildOf>(instantiate_linked(world, boss, Name{"chief"}), camp);
    world.add<ChildOf>(instantiate_linked(world, kind, Name{"guard"}), camp);
    const Entity site = instantiate_linked(world, camp);
    EXPECT_EQ(world.query<const Stats>().count(), 2U);
    EXPECT_EQ(world.find_prefab("orc"), kind);

    world.set(kind, Stats{.speed = 4, .armour = 3});
    add_child(world, axe, "gem");
    propagate(world, kind);
    const Stats& chief = world.get<Stats>(world.lookup("chief", site));
    EXPECT_EQ(std::pair(chief.speed, chief.armour), std::pair(4, 20));
    EXPECT_EQ(world.get<Stats>(world.lookup("guard", site)).armour, 3);
    EXPECT_TRUE(world.lookup("chief/axe/gem", site));
    EXPECT_EQ(find_inherited<Mesh>(world, world.lookup("chief", site))->file, "orc.obj");
}

TEST_F(Linked, PropagatingAPartReachesTheInstancesOfItsPrefab) {
    const Entity orc = instantiate_linked(world, kind);
    propagate(world, add_child(world, axe, "gem"));
    EXPECT_TRUE(world.lookup("axe/gem", orc));
}

TEST_F(Linked, APrefabThatContainsItselfIsAnError) {
    const Entity orc = instantiate_linked(world, kind);
    const Entity inner = instantiate_linked(world, make_variant(world, kind));
    world.add<ChildOf>(inner, axe);
    world.get_mut<Stats>(kind).speed = 2;
    const std::size_t size = world.size();
    expect_mentions(EXPECT_ERROR(cycle, propagate(world, kind)), {"contains itself"});
    EXPECT_ERROR(cycle, instantiate_linked(world, kind));
    EXPECT_EQ(world.size(), size);
    EXPECT_EQ(world.get<Stats>(orc).speed, 1);
    unlink_instance(world, inner);
    propagate(world, kind);
    EXPECT_EQ(world.get<Stats>(orc).speed, 2);
}

TEST_F(Linked, TypesWithoutFieldsMergeValueByValue) {
    world.set(kind, Bytes{1, 1});
    world.set(kind, Label{"a"});
    world.set(kind, Lanes{1, 1});
    world.spawn(Bag{});
    const Entity plain = instantiate_linked(world, kind);
    const Entity own = instantiate_linked(world, kind, Bytes{1, 5}, Label{"mine"}, Lanes{1, 5});
    for (const int step : {2, 3}) {
        world.set(kind, Bytes{step, step});
        world.set(kind, Label{std::to_string(step)});
        world.set(kind, Lanes{static_cast<float>(step), 0});
        propagate(world, kind);
        EXPECT_EQ(world.get<Bytes>(plain).a, step);
        EXPECT_EQ(world.get<Label>(plain).text, std::to_string(step));
    }
    EXPECT_EQ(world.get<Bytes>(own).a, 1);
    EXPECT_EQ(world.get<Label>(own).text, "mine");
    EXPECT_EQ(std::pair(world.read<Lanes>(own).a, world.read<Lanes>(own).b), std::pair(3.F, 5.F));
    world.remove<Label>(kind);
    propagate(world, kind);
    EXPECT_EQ(matches(world.query<const Label>()), Entities{own});
}

TEST_F(Linked, AValueThatCannotBeComparedIsAnErrorUnlessShared) {
    world.set(kind, Script{"a"});
    const Entity orc = instantiate_linked(world, kind);
    expect_mentions(EXPECT_ERROR(unsupported, propagate(world, kind)), {"Script", "operator=="});
    world.component<Script>().shared();
    propagate(world, kind);
    EXPECT_EQ(find_inherited<Script>(world, orc)->text, "a");
}

TEST_F(Linked, InheritedGivesTheOwnValueOrTheNearestPrefabs) {
    const Entity orc = instantiate_linked(world, kind);
    const Entity own = instantiate_linked(world, kind, Mesh{"own.obj"});
    const Entity boss = instantiate_linked(world, make_variant(world, kind));
    const Entity rock = world.spawn(Mesh{"rock.obj"}, Stats{});
    world.spawn(Stats{});
    EXPECT_FALSE(world.has<Mesh>(orc));
    std::vector<std::tuple<Entity, Entity, std::string>> seen;
    world.query<Inherited<const Mesh>, const Stats>().each(
        [&](Entity entity, Inherited<const Mesh> mesh, const Stats&) {
            seen.emplace_back(entity, mesh.entity(), mesh->file);
        });
    std::sort(seen.begin(), seen.end());
    EXPECT_EQ(seen, (decltype(seen){{orc, kind, "orc.obj"},
                                    {own, own, "own.obj"},
                                    {boss, kind, "orc.obj"},
                                    {rock, rock, "rock.obj"}}));
    int without = 0;
    std::as_const(world).query<const Stats, Inherited<const Mesh>*>().each(
        [&](const Stats&, Inherited<const Mesh>* mesh) { without += mesh == nullptr ? 1 : 0; });
    EXPECT_EQ(without, 1);

    Watch watch = world.query<Inherited<const Mesh>>().watch();
    world.remove<Mesh>(kind);
    EXPECT_EQ(watch.size(), 2U);
}

TEST_F(Linked, SystemsTakeInheritedAndCommandsMakeInstances) {
    Schedule schedule{world};
    Log files;
    schedule.each(phase::gameplay, "draw",
                  [&](Inherited<const Mesh> mesh, const Stats&) { files.push_back(mesh->file); });
    Commands commands{world};
    commands.add<Angry>(commands.instantiate_linked(kind, Place{7, 7}));
    commands.apply();
    schedule.step(1);
    EXPECT_EQ(files, Log{"orc.obj"});
    const Entity orc = world.query<>().with<InstanceOf>(kind).with<Angry>().first();
    EXPECT_EQ(world.get<Place>(orc).x, 7);
}

TEST_F(Linked, SharingRefusesWhatCannotBeShared) {
    EXPECT_ERROR(invalid_id, world.component<Name>().shared());
    EXPECT_ERROR(invalid_id, world.component(kind).shared());
    EXPECT_ERROR(unsupported, world.component<std::unique_ptr<int>>().shared());
    EXPECT_ERROR(unsupported, world.component<Lanes>().shared());
}

TEST_F(Linked, ADyingPrefabLeavesItsInstancesTheirValues) {
    world.set(axe, Mesh{"axe.obj"});
    const Entity orc = instantiate_linked(world, kind);
    const Entity boss = make_variant(world, kind);
    const Entity chief = instantiate_linked(world, boss);
    world.destroy(kind);
    EXPECT_EQ(world.get<Mesh>(orc).file, "orc.obj");
    EXPECT_EQ(world.get<Mesh>(world.lookup("axe", orc)).file, "axe.obj");
    EXPECT_EQ(world.ids(orc).size(), 4U);
    EXPECT_EQ(world.ids(world.lookup("axe", orc)).size(), 4U);
    EXPECT_EQ(inherited_from(world, chief, world.component<Mesh>().id()), boss);
    EXPECT_ERROR(absent, overrides(world, orc));
    world.clear();
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Linked, APlainCopyOfAVariantHasNoLinkAndAllItsValues) {
    const Entity copy = world.instantiate(make_variant(world, kind));
    EXPECT_EQ(world.ids(copy).size(), 3U);
    EXPECT_EQ(world.get<Mesh>(copy).file, "orc.obj");
    EXPECT_FALSE(world.has<InstanceOf>(world.lookup("axe", copy)));
}

TEST_F(Linked, APairAddedByHandLinksAnEntityThatThenGainsWhatItLacks) {
    const Entity entity = world.spawn(Place{5, 0});
    world.add<InstanceOf>(entity, kind);
    propagate(world, kind);
    EXPECT_EQ(world.get<Stats>(entity).armour, 2);
    EXPECT_TRUE(world.lookup("axe", entity));
    EXPECT_EQ(spelt_overrides(world, entity), Log{"changed Place.x"});
}

TEST_F(Linked, ListenersMayThrowAndDestroyAndTheRestIsDone) {
    Entities orcs(4);
    instantiate_linked_n(world, orcs, kind);
    world.get_mut<Stats>(kind).speed = 2;
    add_child(world, kind, "hat", Angry{});
    world.component<Angry>().on_add([](Entity) { throw Thrown{}; });
    world.component<Stats>().on_change([&](Entity entity) {
        if (entity == orcs[0]) world.destroy(orcs[1]);
        if (entity == orcs[2]) world.destroy(entity);
        throw Thrown{};
    });
    EXPECT_TRUE(throws([&] { propagate(world, kind); }));
    for (const Entity orc : {orcs[0], orcs[3]}) {
        EXPECT_EQ(world.get<Stats>(orc).speed, 2);
        EXPECT_EQ(world.children(orc).size(), 2U);
        EXPECT_EQ(spelt_overrides(world, orc), Log{});
    }
}

TEST(LinkedMemory, AFailedSpawnHasNoEffectAndAFailedPropagateCanBeFinished) {
    for (std::size_t granted = 0;; ++granted) {
        TestAllocator allocator;
        World world = make_world({.allocator = &allocator});
        const Entity kind = world.spawn(Prefab{}, Stats{});
        const Entity axe = add_child(world, kind, "axe", Place{});
        const Entity orc = instantiate_linked(world, kind, Stats{.armour = 9});
        world.destroy(axe);
        world.set(kind, Aim{add_child(world, kind, "bow", Angry{})});
        world.get_mut<Stats>(kind).speed = 2;
        allocator.fail_after(granted);
        try {
            propagate(world, kind);
            make_variant(world, kind, Owes{});
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
        world.validate();
        propagate(world, kind);
        EXPECT_EQ(world.get<Aim>(orc).at, world.lookup("bow", orc));
        EXPECT_EQ(spelt_overrides(world, orc), Log{"changed Stats.armour"});
        EXPECT_EQ(world.size(), allocator.refusals() == 0 ? 6U : 4U);
        if (allocator.refusals() == 0) break;
    }
}

}  // namespace
}  // namespace weft::test::units
