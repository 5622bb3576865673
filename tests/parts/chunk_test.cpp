// Saved parts, and the references that lead out of them.

#include "parts/support.hpp"
#include "support/allocator.hpp"

namespace sample {
namespace {

/// A unit below an unnamed root, which names `target` in a field and in a pair.
struct Chunk : EitherFormat {
    void aim_at(Entity target) {
        world.set(unit, Owner{target});
        world.add<Likes>(unit, target);
    }
    /// Whom the unit names once it is back.
    Entity target_after(World& into, const Buffer& bytes) {
        const Entity back = reload(into, bytes)[unit];
        EXPECT_EQ(into.target<Likes>(back), into.get<Owner>(back).who);
        return into.get<Owner>(back).who;
    }

    Entity root = world.spawn();
    Entity unit = child_of(world, root, Health{7, 1});
};

TEST_P(Chunk, HoldsTheMatchesAloneAndComesBackUnderItsRoot) {
    struct Unsaved {
        int value;
    };
    const Entity outsider = world.spawn(Unsaved{1}, Position{});
    world.set_resource(Score{});
    const Entity late = world.spawn_in(world.pool("bosses"), Boss{"Admiral"}, Spark{2, unit});
    const Entity second = child_of(world, root, Sprite{3});
    world.add<ChildOf>(late, root);
    const Entity inner = child_of(world, unit, Sundry{.entities = {late, root, weft::any}});
    world.component(second).exclusive();
    world.add(inner, weft::pair(second, outsider));
    world.add(inner, outsider);
    world.set(inner, late, Owes{4});
    world.set(inner, weft::Pair<Likes, Position>{{3, 4}});

    const weft::HandleMap made = reload(world, unload(root));
    EXPECT_THAT(result.notes(), IsEmpty());
    EXPECT_EQ(made.size(), 4U);
    EXPECT_EQ(world.size(), 6U);
    EXPECT_EQ(listed(world.children(root)), (std::vector{made[unit], made[second], made[late]}));
    EXPECT_EQ(world.parent(made[inner]), made[unit]);
    EXPECT_EQ(world.get<Sundry>(made[inner]).entities, (std::vector{made[late], root, weft::any}));
    EXPECT_EQ(world.read<Spark>(made[late]).source, made[unit]);
    EXPECT_EQ(world.get<Boss>(made[late]).title, "Admiral");
    EXPECT_EQ(world.get<Owes>(made[inner], made[late]).coins, 4);
    EXPECT_EQ((world.get<weft::Pair<Likes, Position>>(made[inner]).y), 4);
    EXPECT_TRUE(world.has(made[inner], outsider));
    EXPECT_FALSE(world.has<Sprite>(made[second]));
    world.add(made[inner], weft::pair(made[second], root));
    EXPECT_FALSE(world.has(made[inner], weft::pair(made[second], outsider)));
}

TEST_P(Chunk, FindsATargetThatStayedAliveHoweverItChanged) {
    const Entity target = world.spawn(Name{"hero"}, Health{});
    aim_at(target);
    const Buffer bytes = unload(root);
    world.clear(target);
    world.spawn(Name{"hero"});
    world.compact();
    EXPECT_EQ(target_after(world, bytes), target);
}

TEST_P(Chunk, FindsAReplacedTargetByItsPath) {
    const Entity base = world.spawn(Name{"base"});
    aim_at(child_of(world, base, Name{"hero"}));
    const Buffer bytes = unload(root);
    world.destroy(base);
    const Entity heir = child_of(world, world.spawn(Name{"base"}), Name{"hero"});
    EXPECT_EQ(target_after(world, bytes), heir);
    child_of(world, world.parent(heir), Name{"hero"});
    EXPECT_EQ(target_after(world, bytes), Entity{});
    EXPECT_THAT(result.notes(), Contains(HasSubstr("'base/hero' are now null or left out")));
}

TEST_P(Chunk, TakesNoNamesakeForADeadTarget) {
    for (int i = 0; i < 40; ++i) world.spawn(Name{std::to_string(i)});
    const Entity target = world.spawn(Name{"orc"});
    world.spawn(Name{"orc"});
    aim_at(target);
    const Buffer bytes = unload(root);
    world.destroy(target);
    EXPECT_EQ(target_after(world, bytes), Entity{});
}

TEST_P(Chunk, TellsAPrefabFromItsInstances) {
    const Entity kind = world.spawn(Name{"orc"}, weft::Prefab{});
    world.instantiate(kind);
    aim_at(kind);
    const Buffer bytes = unload(root);
    World other = blank();
    other.spawn(Name{"orc"});
    EXPECT_EQ(target_after(other, bytes), Entity{});
    const Entity same_kind = other.spawn(Name{"orc"}, weft::Prefab{});
    EXPECT_EQ(target_after(other, bytes), same_kind);
}

TEST_P(Chunk, TakesNoHeirOfAnIndexForADeadTarget) {
    const Entity target = world.spawn();
    aim_at(target);
    const Buffer bytes = unload(root);
    world.destroy(target);
    ASSERT_EQ(world.spawn().index(), target.index());
    EXPECT_EQ(target_after(world, bytes), Entity{});
}

TEST_P(Chunk, TakesNoEntityOfAnotherWorldForItsTarget) {
    World other = weft::clone(world);
    const Entity target = world.spawn(Health{1, 1});
    ASSERT_EQ(other.spawn(Health{2, 2}), target);
    aim_at(target);
    const Buffer bytes = unload(root);
    EXPECT_EQ(target_after(other, bytes), Entity{});
    EXPECT_EQ(listed(other.children(root)), std::vector{unit});

    // Not even if that world has saved the same part.
    other.set(unit, Owner{target});
    other.add<Likes>(unit, target);
    part_of(other.query<>().below(root));
    EXPECT_EQ(target_after(other, bytes), Entity{});
}

TEST_P(Chunk, TakesNoEntityBornAfterARewindForItsTarget) {
    weft::History history{world, 4};
    history.capture();
    const Entity target = world.spawn();
    aim_at(target);
    const Buffer bytes = unload(root);
    history.rewind();
    ASSERT_EQ(world.spawn(), target);
    history.capture();
    history.rewind();
    const Entity back = reload(world, bytes)[unit];
    EXPECT_EQ(world.get<Owner>(back).who, Entity{});
    // The root was there all along.
    EXPECT_EQ(world.parent(back), root);
}

TEST_P(Chunk, TakesNoEntityOfAnotherBranchForItsTarget) {
    weft::Snapshot fork;
    weft::Snapshot branch;
    weft::capture(world, fork);
    weft::History history{world, 4};
    const Entity stranger = world.spawn();
    weft::capture(world, branch);
    history.capture();
    for (const bool by_history : {false, true}) {
        weft::restore(world, fork);
        ASSERT_EQ(world.spawn(), stranger);
        aim_at(stranger);
        const Buffer bytes = unload(root);
        by_history ? history.rewind() : weft::restore(world, branch);
        EXPECT_EQ(target_after(world, bytes), Entity{});
    }
}

TEST_P(Chunk, IsWrittenAlikeByAReplayThatMispredicted) {
    const Entity target = world.spawn(Position{});
    aim_at(target);
    World peer = weft::clone(world);
    weft::History history{world, 4};
    history.capture();
    unload(root);
    history.rewind();
    for (World* each : {&world, &peer}) each->set(target, Position{1, 1});
    const std::uint64_t before = weft::checksum(world);
    EXPECT_EQ(part_of(world.query<>().below(root)), part_of(peer.query<>().below(root)));
    EXPECT_EQ(weft::checksum(world), before);
    EXPECT_EQ(saved(world), saved(peer));
}

TEST_P(Chunk, FindsItsTargetsInEveryCopyOfTheWorld) {
    const Entity target = world.spawn();
    aim_at(target);
    const Buffer bytes = unload(root);
    World copies[] = {weft::clone(world), blank(true), blank(true), blank()};
    ASSERT_TRUE(succeeds(result = weft::load(copies[1], saved(world))));
    EXPECT_THAT(result.notes(), IsEmpty());
    ASSERT_TRUE(succeeds(weft::load_json(copies[2], bytes_of(scene_of(world)))));
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    weft::restore(copies[3], snapshot);
    for (World& copy : copies) {
        EXPECT_TRUE(alike(copy, world));
        EXPECT_EQ(target_after(copy, bytes), target);
    }
}

TEST_P(Chunk, ForgetsItsTargetsWhenAnotherGameIsLoaded) {
    const Entity target = world.spawn();
    const Buffer other_game = saved(world);
    aim_at(target);
    const Buffer bytes = unload(root);
    ASSERT_TRUE(succeeds(result = weft::load(world, other_game)));
    EXPECT_THAT(result.notes(), IsEmpty());
    EXPECT_EQ(target_after(world, bytes), Entity{});
}

TEST_P(Chunk, GoesUnderTheGivenParentOnceItsRootHasDied) {
    const Entity second = child_of(world, root);
    weft::move_child(world, second, unit);
    const Buffer bytes = unload(root);
    world.destroy(root);
    const Entity new_root = world.spawn();
    EXPECT_EQ(world.parent(reload(world, bytes)[unit]), Entity{});
    const weft::HandleMap made = reload(world, bytes, new_root);
    EXPECT_EQ(listed(world.children(new_root)), (std::vector{made[second], made[unit]}));
}

TEST_P(Chunk, LoadsAsAWorldOfItsOwn) {
    aim_at(world.spawn(Name{"hero"}));
    const Entity inner = child_of(world, unit, Owner{unit});
    const Buffer bytes = part_of(world.query<>().below(root));
    ASSERT_TRUE(
        succeeds(result = GetParam() ? weft::load_json(world, bytes) : weft::load(world, bytes)));
    world.validate();
    EXPECT_THAT(result.notes(), Contains(HasSubstr("a load brings only the part")));
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(world.get<Owner>(inner).who, unit);
    EXPECT_EQ(world.get<Owner>(unit).who, Entity{});
}

TEST_P(Chunk, SaysThatItPassedOverHiddenDescendants) {
    child_of(world, root, weft::Disabled{});
    Buffer bytes;
    EXPECT_THAT(write(world.query<>().below(root), bytes).notes(),
                Contains(HasSubstr("passed over 1 hidden")));
    EXPECT_THAT(write(world.query<const weft::Disabled*>().below(root), bytes).notes(), IsEmpty());
    EXPECT_EQ(reload(world, bytes).size(), 2U);
}

TEST_P(Chunk, IsWrittenAndMergedAsIfThereWereNoLocalEntities) {
    world.set(root, Name{"root"});
    world.set(root, Owner{});
    world.set(unit, Owner{});
    World plain = weft::clone(world);
    const Entity camera = child_of(world, root, weft::Local{}, Owner{unit});
    world.spawn(weft::Local{}, Name{"root"});
    world.set(root, Owner{camera});
    aim_at(camera);
    const Buffer bytes = unload(root);
    EXPECT_EQ(bytes, part_of(plain.query<>().below(root)));
    world.destroy(root);
    const Entity heir = world.spawn(Name{"root"});
    EXPECT_EQ(world.parent(reload(world, bytes)[unit]), heir);
}

TEST_P(Chunk, NeedsPathsInAConstWorld) {
    const auto query = std::as_const(world).query<>().below(root);
    Buffer bytes;
    EXPECT_THAT(write(query, bytes).message(), HasSubstr("has no path of its own"));
    world.set(root, Name{"root"});
    EXPECT_EQ(world.parent(reload(world, part_of(query))[unit]), root);
}

TEST_P(Chunk, IsAnchoredByAnExclusiveSystemAlone) {
    weft::Schedule schedule{world};
    Buffer bytes;
    schedule.run(weft::phase::render, "beside others",
                 [&](weft::Query<const Health> units) { result = write(units, bytes); });
    schedule.run(weft::phase::render, "alone", [&](World& /*all*/) { bytes = unload(root); });
    schedule.step(1);
    EXPECT_THAT(result.message(), HasSubstr("exclusive system"));
    EXPECT_EQ(world.parent(reload(world, bytes)[unit]), root);
}

TEST_P(Chunk, LeavesNoTraceOfASaveThatFails) {
    const Buffer before = saved(world);
    const std::filesystem::path path = test_file("no/such/folder");
    const auto query = world.query<>().below(root);
    EXPECT_FALSE(GetParam() ? weft::save_json(query, path) : weft::save(query, path));
    EXPECT_EQ(saved(world), before);
}

TEST_P(Chunk, AddsNothingWhenMemoryRunsOut) {
    weft::test::TestAllocator allocator;
    World tight = blank(false, {.allocator = &allocator});
    const Entity top = tight.spawn();
    const Entity held =
        child_of(tight, top, Owner{top}, Boss{"a title too long to lie in a string"});
    tight.add(held, top);
    const Buffer bytes = part_of(tight.query<>().below(top));
    const std::uint64_t before = weft::checksum(tight);
    for (std::size_t granted = 0;; ++granted) {
        allocator.fail_after(granted, weft::test::TestAllocator::Failure::throws);
        try {
            result = GetParam() ? weft::merge_json(tight, bytes) : weft::merge(tight, bytes);
        } catch (const std::exception&) {
            result = weft::Result::failure("thrown");
        }
        allocator.recover();
        tight.validate();
        if (result) break;
        ASSERT_EQ(weft::checksum(tight), before);
    }
    EXPECT_EQ(listed(tight.children(top)).size(), 2U);
}

/// The ship's children in full(), with a reference to each kind of outsider.
auto golden_part(World& world) {
    const Entity ship = world.lookup("ship");
    world.add<Likes>(world.lookup("ship/turret"), world.find_prefab("drone"));
    world.set(world.lookup("ship/turret"), Entity{2'000'000'000, 9}, Owes{2});
    return world.query<const weft::Disabled*>().below(ship);
}

TEST_P(Chunk, KeepsToTheGoldenFiles) {
    World source = full();
    const Buffer bytes = part_of(golden_part(source));
    const char* part = GetParam() ? "golden/v2-part.json" : "golden/v2-part.weft";
    const char* whole = GetParam() ? "golden/v2-anchors.json" : "golden/v2-anchors.weft";
    EXPECT_EQ(text_of(bytes), contents_of(test_file(part)));
    EXPECT_EQ(GetParam() ? scene_of(source) : text_of(saved(source)),
              contents_of(test_file(whole)));
    ASSERT_TRUE(succeeds(GetParam() ? weft::load_json(world, test_file(whole))
                                    : weft::load(world, test_file(whole))));
    const Entity turret = world.lookup("ship/turret");
    const Entity copy = reload(world, bytes)[turret];
    EXPECT_THAT(result.notes(), IsEmpty());
    EXPECT_EQ(world.ids(copy), world.ids(turret));
}

INSTANTIATE_TEST_SUITE_P(Each, Chunk, testing::Bool(), format_name);

}  // namespace
}  // namespace sample
