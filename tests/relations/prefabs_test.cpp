#include <memory>

#include <weft/snapshot.hpp>

#include "mutation/state.hpp"
#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Prefabs = WorldTest;

struct Aim {
    Entity inside, outside;
};
WEFT_FIELDS(Aim, inside, outside);

TEST_F(Prefabs, HideTheirDescendantsForAsLongAsTheyAreBelow) {
    const Entity root = world.spawn();
    const Entity child = spawn_child(root);
    const Entity leaf = spawn_child(child);
    Watch visible = world.query<>().watch();
    world.add<Prefab>(root);
    EXPECT_TRUE(world.query<>().empty() && visible.size() == 0);
    EXPECT_EQ(world.ids(leaf).size(), 1U);
    world.remove<ChildOf>(child, root);
    EXPECT_EQ(matches(world.query<>()), (Entities{child, leaf}));
    world.add<ChildOf>(child, root);
    world.add<Prefab>(child);
    world.remove<Prefab>(root);
    EXPECT_EQ(matches(world.query<>()), Entities{root});
    world.remove_all<Prefab>();
    EXPECT_TRUE(world.query<>().count() == 3 && visible.size() == 3);
}

TEST_F(Prefabs, AreCopiedWithOverrides) {
    const Entity tag = world.spawn();
    const Entity prefab =
        world.spawn(Prefab{}, Health{100}, Enemy{}, make<Split>(1), make<SparseOwning>(2));
    world.add(prefab, tag);
    const Entity boss = world.instantiate(prefab, Health{900}, Frozen{});
    EXPECT_TRUE(
        (world.has<Enemy, Frozen>(boss) && world.has(boss, tag) && !world.has<Prefab>(boss)));
    EXPECT_TRUE(world.get<Health>(boss).hp == 900 && world.get<Health>(prefab).hp == 100);
    EXPECT_TRUE(world.read<Split>(boss).negated == -1 && world.get<SparseOwning>(boss).value == 2);
    world.destroy(prefab);
    EXPECT_EQ(matches(world.query<Health>()), Entities{boss});
    EXPECT_ERROR(dead_entity, world.instantiate(prefab));
}

TEST_F(Prefabs, RedirectWhatPointsInsideTheTree) {
    const Entity outside = world.spawn();
    const Entity prefab = world.spawn(Prefab{}, Name{"ship"});
    const Entity gun = spawn_child(prefab);
    const Entity radar = spawn_child(prefab);
    spawn_child(radar);
    world.set(gun, Name{"gun"});
    world.set(gun, Aim{radar, outside});
    world.set(gun, radar, make<Owes>(5));
    world.add<Likes>(gun, outside);
    world.add<Likes>(gun, prefab);

    const Entity ship = world.instantiate(prefab);
    const Entities parts = listed(world.children(ship));
    ASSERT_EQ(parts.size(), 2U);
    EXPECT_EQ(world.lookup("gun", ship), parts[0]);
    EXPECT_TRUE(world.get<Aim>(parts[0]).inside == parts[1] &&
                world.get<Aim>(parts[0]).outside == outside);
    EXPECT_EQ(world.get<Owes>(parts[0], parts[1]).value, 5);
    EXPECT_EQ(listed(world.targets<Likes>(parts[0])), (Entities{outside, ship}));
    EXPECT_EQ(world.get<Aim>(gun).inside, radar);
    EXPECT_EQ(world.query<>().count(), 5U);
}

TEST_F(Prefabs, ArePlacedSideBySide) {
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    world.set(spawn_child(prefab), Position{});
    Entities made(500);
    world.instantiate_n(std::span{made}, prefab, Health{2});
    world.instantiate_n(12, prefab);
    EXPECT_EQ(world.query<Position>().count(), 512U);
    EXPECT_EQ(world.get<Health>(made.back()).hp, 2);
    EXPECT_LE(world.query<Health>().stats().runs, 16U + 1);
}

TEST_F(Prefabs, AreWholeBeforeAnyListenerHearsOfThem) {
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    world.set(spawn_child(prefab), Aim{prefab, {}});
    Log log;
    world.component<Health>().on_add([&](Entity e, const Health& health) {
        log.push_back(std::to_string(health.hp) + " " +
                      std::to_string(listed(world.children(e)).size()));
    });
    world.component<Aim>().on_add(
        [&](Entity e, const Aim& aim) { EXPECT_EQ(aim.inside, world.parent(e)); });
    world.instantiate(prefab, Health{2});
    EXPECT_EQ(log, Log{"2 1"});
}

TEST_F(Prefabs, MayBeDestroyedByAListenerOfTheirInstances) {
    const Entity prefab = world.spawn(Prefab{}, Owning{});
    world.add<Owning>(spawn_child(prefab));
    world.component<Owning>().on_add([&](Entity) { world.destroy(prefab); });
    EXPECT_EQ(listed(world.children(world.instantiate(prefab))).size(), 1U);
    EXPECT_EQ(Tracked::living(), 2);
}

TEST_F(Prefabs, WithAValueThatCannotBeCopiedAreRefusedWhole) {
    struct Unique {
        std::unique_ptr<int> number;
    };
    const Entity prefab = world.spawn(Prefab{}, Owning{});
    world.add<Unique>(spawn_child(prefab));
    expect_mentions(EXPECT_ERROR(unsupported, world.instantiate(prefab)), {"Unique"});
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(Prefabs, DoNotPayForALargerOneThatCameBefore) {
    const Entity large = world.spawn(Prefab{});
    for (int i = 0; i < 1000; ++i) spawn_child(large);
    const Entity small = world.spawn(Prefab{});
    const auto entries_to_clear = [&] {
        detail::State& state = detail::state_of(detail::Internals::storage(world));
        return detail::Borrowed<detail::HashMap> { state.maps, state.heap } -> entries().size();
    };
    world.destroy(world.instantiate(large));
    EXPECT_GE(entries_to_clear(), 1000U);
    world.destroy(world.instantiate(small));
    EXPECT_LE(entries_to_clear(), 8U);
    world.destroy(world.instantiate(large));

    // The memory is kept all the same.
    const std::size_t requests = allocator.requests();
    for (const Entity prefab : {small, large}) world.destroy(world.instantiate(prefab));
    EXPECT_EQ(allocator.requests(), requests);
}

TEST_F(Prefabs, OfPlainValuesAreSeenByFiltersWatchesAndHistory) {
    const Entity prefab = world.spawn(Prefab{}, Health{1}, Enemy{});
    world.set(spawn_child(prefab), Health{2});
    const auto added = world.query<const Health>().added<Health>();
    const Watch enemies = world.query<>().with<Enemy>().watch();
    const Watch children = world.query<>().with<ChildOf>(any).watch();
    History history{world, 2};
    history.capture();

    const Entity root = world.instantiate(prefab);
    const Entity child = *world.children(root).begin();
    EXPECT_EQ(matches(added), (Entities{root, child}));
    EXPECT_TRUE(enemies.contains(root) && children.contains(child));
    history.capture();
    world.destroy(root);
    history.rewind();
    EXPECT_TRUE(world.has<Enemy>(root) && world.get<Health>(child).hp == 2);
    EXPECT_EQ(world.parent(child), root);
}

TEST_F(Prefabs, AreCopiedAsPrefabsIfAnOverrideSaysSo) {
    const Entity prefab = world.spawn(Prefab{});
    spawn_child(spawn_child(prefab));
    world.instantiate(prefab, Prefab{});
    EXPECT_TRUE(world.size() == 6 && world.query<>().empty());
}

TEST_F(Prefabs, MayBeDeep) {
    const Entity prefab = world.spawn(Prefab{});
    Entity e = prefab;
    for (int depth = 0; depth < 30'000; ++depth) e = spawn_child(e);
    world.instantiate(prefab);
    EXPECT_EQ(world.query<>().count(), 30'001U);
}

TEST_F(Prefabs, RedirectEntitiesInPairValuesAndInTheFieldsLayout) {
    const Entity outsider = world.spawn();
    const Entity root = world.spawn(Prefab{});
    const Entity part = spawn_child(root);
    const Entity lanes = world.define(
        {.name = "Lanes", .layout = Layout::fields, .fields = {{"who", FieldType::entity}}});
    world.set_raw(root, lanes, &part);
    world.set(root, part, Aim{root, {}});
    world.set(root, outsider, Aim{part, {}});

    const Entity copy = world.instantiate(root);
    const Entity copied_part = *world.children(copy).begin();
    Entity who;
    world.read_raw(copy, lanes, &who);
    EXPECT_EQ(who, copied_part);
    EXPECT_EQ(world.get<Aim>(copy, copied_part).inside, copy);
    EXPECT_EQ(world.get<Aim>(copy, outsider).inside, copied_part);
}

}  // namespace
}  // namespace weft::test
