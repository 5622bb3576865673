#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Reports = WorldTest;

TEST_F(Reports, OfErrorsNameTheOperationEntityComponentAndRemedy) {
    const Entity dead = world.spawn();
    world.destroy(dead);
    const Entity e = world.spawn(Position{});
    expect_mentions(EXPECT_ERROR(dead_entity, world.get<Health>(dead)),
                    {"get", "Health", "0v1", "0v2", "find"});
    expect_mentions(EXPECT_ERROR(dead_entity, world.set(dead, Health{})),
                    {"set", "Health", "0v1", "alive"});
    expect_mentions(EXPECT_ERROR(absent, world.get_mut<Health>(e)),
                    {"get_mut", "Health", "0v2", "find"});
    expect_mentions(EXPECT_ERROR(present, world.emplace<Position>(e)),
                    {"emplace", "Position", "0v2", "set"});
    expect_mentions(EXPECT_ERROR(dead_entity, world.add<Likes>(e, dead)),
                    {"add", "Likes", "0v1", "0v2"});
    expect_mentions(EXPECT_ERROR(dead_entity, world.add<Frozen>(Entity{})),
                    {"add", "Frozen", "null"});
}

TEST_F(Reports, OfErrorsReachTheHandlerBeforeTheThrow) {
    static std::string heard;
    WorldOptions options;
    options.on_error = [](const Error& error) { heard = error.what(); };
    restart(options);
    const std::string thrown = EXPECT_ERROR(dead_entity, world.clear(Entity{}));
    EXPECT_EQ(heard, thrown);
}

TEST_F(Reports, OfValidateShowEachKindOfDamage) {
    const Entity e = world.spawn(Health{});
    spawn_child(e);
    detail::Storage& storage = detail::Internals::storage(world);
    const detail::Slot slot = storage.entities.find(e);
    detail::Page& page = storage.page(slot);
    detail::Block& block =
        *storage.registry.find(id_of<Health>(world).entity())->block(page.number);
    const auto flip = [&](auto& bits, unsigned mask) {
        bits ^= mask;
        EXPECT_ERROR(corrupt, world.validate());
        bits ^= mask;
    };
    flip(block.occupied, 1);
    flip(block.words[0], 4);
    flip(page.live[0], 4);
    flip(page.in_prefab[0], 1);
    flip(page.count, 2);
    flip(storage.entities.alive, 1);
    flip(storage.entities.dense[e.index()].generation, 2);
}

TEST_F(Reports, DescribeAnEntity) {
    const Entity bob = world.spawn(Name{"bob"});
    const Entity e =
        world.spawn(Name{"alice"}, Position{1.5F, 2}, make<Split>(42), Frozen{}, Owning{});
    world.add<Likes>(e, bob);
    expect_mentions(world.describe(e), {"1v1", "alice", "Position", "1.5", "Split", "-42", "Frozen",
                                        "Owning", "Likes"});
    world.destroy(e);
    expect_mentions(world.describe(e), {"1v1"});
}

TEST_F(Reports, CountMemoryAndOccupancy) {
    world.spawn_n(4 * page_size, Position{});
    world.spawn(Sparse{});
    const WorldStats stats = world.stats();
    EXPECT_EQ(stats.entities, 4 * page_size + 1);
    EXPECT_TRUE(stats.bytes <= allocator.bytes() && stats.bytes > allocator.bytes() / 2);
    const auto position =
        std::find_if(stats.components.begin(), stats.components.end(),
                     [&](const auto& row) { return row.id == world.component<Position>().id(); });
    ASSERT_TRUE(position != stats.components.end());
    EXPECT_TRUE(position->count == 4 * page_size && position->pages >= 4 && position->pages <= 5);
    EXPECT_TRUE(position->bytes >= 4 * page_size * sizeof(Position) && position->occupancy >= 0.79);
}

}  // namespace
}  // namespace weft::test
