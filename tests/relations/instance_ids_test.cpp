// Entities of a prefab that serve as its tags and relations.

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

struct Orders {
    Entity from;
};
WEFT_FIELDS(Orders, from);

class InstanceIds : public WorldTest {
protected:
    void SetUp() override {
        world.component(crew).exclusive();
        world.add(kind, crew);
        world.add(kind, base);
        world.add(kind, pair(crew, base));
        const Orders orders{kind};
        world.set_raw(gunner, pair(crew, id_of<Orders>(world).entity()), &orders);
    }
    void expect_own_ids(Entity ship) {
        const Entities parts = listed(world.children(ship));
        ASSERT_EQ(parts.size(), 2U);
        EXPECT_EQ(world.ids(ship), (std::vector<Id>{base, parts[0], pair(parts[0], base)}));
        EXPECT_TRUE(world.info(parts[0]).exclusive);
        const void* orders = world.get_raw(parts[1], pair(parts[0], id_of<Orders>(world).entity()));
        EXPECT_EQ(static_cast<const Orders*>(orders)->from, ship);
    }

    Entity base = world.spawn();
    Entity kind = world.spawn(Prefab{});
    Entity crew = spawn_child(kind);
    Entity gunner = spawn_child(kind);
};

TEST_F(InstanceIds, AreTheInstancesOwnCopies) {
    Entities ships(3);
    world.instantiate_n(std::span{ships}, kind);
    world.destroy(kind);
    for (const Entity ship : ships) expect_own_ids(ship);
}

TEST_F(InstanceIds, LeaveNothingBehindWhenMemoryRunsOut) {
    Entity ship;
    for (std::size_t granted = 0; !ship; ++granted) {
        allocator.fail_after(granted);
        try {
            ship = world.instantiate(kind);
        } catch (const Error&) {
            EXPECT_EQ(world.size(), 4U);
        }
        allocator.recover();
        world.validate();
    }
    EXPECT_EQ(ship, (Entity{4, 1}));
    expect_own_ids(ship);
}

}  // namespace
}  // namespace weft::test
