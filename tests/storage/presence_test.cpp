#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using AnyId = KindTest;
WEFT_KIND_SUITE(AnyId);

TEST_P(AnyId, IsAddedSetAndRemoved) {
    const Entity e = world.spawn();
    EXPECT_FALSE(has(e) || remove(e));
    EXPECT_TRUE(add(e) && has(e));
    EXPECT_EQ(read(e), 0);
    set(e, 5);
    EXPECT_FALSE(add(e));
    EXPECT_EQ(read(e), stored(5));
    EXPECT_EQ(world.ids(e), std::vector<Id>{id});
    EXPECT_TRUE(remove(e) && !has(e) && world.alive(e));
    add(e);
    EXPECT_EQ(read(e), 0);
}

TEST_P(AnyId, IsDroppedByClear) {
    const Entity e = spawn();
    world.set(e, Health{1});
    world.clear(e);
    EXPECT_TRUE(world.alive(e) && world.ids(e).empty() && !has(e));
    EXPECT_EQ(Tracked::living(), 0);
}

TEST_P(AnyId, IsNotInheritedWithAnIndexOrSlot) {
    for (const Entity e : spawn_numbered(40)) world.destroy(e);
    for (const Entity e : spawn_bare(2 * page_size)) ASSERT_TRUE(world.ids(e).empty() && !has(e));
    EXPECT_TRUE(holders().empty());
}

TEST_P(AnyId, IsNotReachedThroughAStaleOrNullHandle) {
    const Entity stale = spawn(1);
    world.destroy(stale);
    const Entity newcomer = spawn(2);
    ASSERT_EQ(newcomer.index(), stale.index());
    for (const Entity e : {stale, Entity{}}) {
        EXPECT_ERROR(dead_entity, add(e));
        EXPECT_ERROR(dead_entity, set(e, 3));
        EXPECT_ERROR(dead_entity, world.clear(e));
        EXPECT_FALSE(has(e) || remove(e) || world.destroy(e));
        if (!is_tag()) EXPECT_ERROR(dead_entity, read(e));
        if (!has_addresses(world, id)) continue;
        EXPECT_ERROR(dead_entity, access.write(world, e, id, 3));
        EXPECT_TRUE(find(e) == nullptr);
    }
    EXPECT_TRUE(has(newcomer));
    EXPECT_EQ(read(newcomer), stored(2));
}

TEST_P(AnyId, HasNoValueWhereItIsAbsentOrATag) {
    const Entity e = world.spawn();
    spawn();
    if (is_tag()) {
        const Paged value{};
        EXPECT_ERROR(invalid_id, world.set_raw(e, id, &value));
    } else {
        EXPECT_ERROR(absent, read(e));
        EXPECT_ERROR(absent, access.modified(world, e, id));
    }
    if (has_addresses(world, id)) {
        EXPECT_ERROR(absent, access.write(world, e, id, 1));
        EXPECT_TRUE(find(e) == nullptr);
    }
    EXPECT_FALSE(has(e));
}

// A rare id is stored differently from one with more than 256 holders.
TEST_P(AnyId, KeepsItsHoldersWhileBecomingCommonAndRareAgain) {
    Random random;
    const Entities order = random.shuffled(spawn_bare(5 * page_size));
    const auto expect_holders = [&](std::size_t count) {
        const Entities expected(order.data(), order.data() + count);
        ASSERT_EQ(matches(holders()), sorted(expected));
        for (std::size_t i = 0; i < count; ++i)
            ASSERT_EQ(read(order[i]), stored(static_cast<int>(i)));
        ASSERT_FALSE(has(order[count]));
        world.validate();
    };
    std::size_t count = 0;
    for (const std::size_t goal : {1U, 255U, 256U, 257U, 700U, 257U, 256U, 3U, 0U, 300U}) {
        for (; count < goal; ++count) set(order[count], static_cast<int>(count));
        while (count > goal) remove(order[--count]);
        expect_holders(count);
    }
}

TEST_P(AnyId, KeepsItsAddressWhileOthersComeAndGo) {
    if (!has_addresses(world, id)) return;
    const Entity e = spawn(7);
    const void* address = find(e);
    const Entities others = spawn_numbered(3 * page_size);
    world.add<Enemy>(e);
    world.set(e, Health{1});
    if (id.is_pair() && !world.info(id.relation()).exclusive) {
        for (const Entity other : others) world.add(e, pair(id.relation(), other));
    }
    for (const Entity other : others) world.destroy(other);
    set(e, 8);
    EXPECT_EQ(find(e), address);
    EXPECT_EQ(number_in(address), 8);
}

TEST_P(AnyId, CanBeSetFromAValueInTheWorld) {
    if (!has_addresses(world, id)) return;
    const Entity source = spawn(7);
    world.set_raw(source, id, find(source));
    for (const Entity e : spawn_bare(page_size + 1)) {
        world.set_raw(e, id, find(source));
        ASSERT_EQ(read(e), 7);
    }
}

TEST_P(AnyId, IsGivenToEveryEntityOfABatchSpawn) {
    for (const std::size_t count : {0U, 1U, 15U, 16U, 17U, 2100U}) {
        Entities made(count);
        access.spawn_n(world, made, id, 4);
        ASSERT_EQ(matches(holders()), sorted(made));
        for (const Entity e : made) ASSERT_EQ(read(e), stored(4));
        world.validate();
        for (const Entity e : made) world.destroy(e);
    }
    EXPECT_EQ(population(), 0U);
}

TEST_P(AnyId, SurvivesCompaction) {
    Random random;
    const Entities all = random.shuffled(spawn_bare(3 * page_size));
    Entities kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % 3 != 0) set(all[i], static_cast<int>(all[i].index()));
        if (i % 5 == 0) world.set(all[i], Health{1});
        if (i % 3 == 1) kept.push_back(all[i]);
        if (i % 3 == 2) world.destroy(all[i]);
    }
    EXPECT_LE(world.compact(100), 100U);
    world.validate();
    world.compact();
    EXPECT_EQ(matches(holders()), sorted(kept));
    for (const Entity e : kept) ASSERT_EQ(read(e), stored(static_cast<int>(e.index())));
}

TEST_P(AnyId, IsCheckedMoreCloselyInAStrictWorld) {
    restart_strict();
    const Entity holder = spawn(3);
    const Entity bare = world.spawn();
    const Entity dead = spawn();
    world.destroy(dead);
    EXPECT_ERROR(present, add(holder));
    EXPECT_ERROR(absent, remove(bare));
    EXPECT_ERROR(dead_entity, remove(dead));
    EXPECT_ERROR(dead_entity, world.destroy(dead));
    EXPECT_FALSE(world.alive(dead) || has(dead) || world.parent(dead) || world.target<Likes>(dead));
    EXPECT_EQ(read(holder), stored(3));
    set(holder, 4);
    EXPECT_TRUE(add(bare) && remove(bare));
}

}  // namespace
}  // namespace weft::test
