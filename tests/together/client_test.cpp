// What a client can do with linked instances that a replica has brought.

#include <gtest/gtest.h>
#include <weft/net.hpp>

#include "together/game.hpp"

namespace together {
namespace {

class Client : public testing::Test {
protected:
    static weft::World make_world(bool reversed) {
        weft::World world;
        declare_types(world, reversed);
        world.component<weft::InstanceOf>();
        return world;
    }
    void exchange() {
        Bytes packet;
        do {
            publisher.tick();
            while (feed.write(packet)) ASSERT_TRUE(replica.read(packet));
            ASSERT_TRUE(!replica.write_ack(packet) || feed.read_ack(packet));
        } while (!feed.settled());
        client.validate();
    }

    weft::World server = make_world(false);
    weft::World client = make_world(true);
    weft::Publisher publisher{
        server,
        {.components = {server.component<Stats>().id(), server.component<Mesh>().id(),
                        server.component<weft::ChildOf>().id(),
                        server.component<weft::InstanceOf>().id()}}};
    weft::Feed feed = publisher.add_feed();
    weft::Replica replica{client};
    Entity kind = server.spawn(weft::Prefab{}, Stats{2}, Mesh{"orc"});
};

TEST_F(Client, APrefabThatLeavesTheInterestLeavesNoStaleValues) {
    const Entity orc = instantiate_linked(server, kind);
    exchange();
    const Entity copy = replica.to_local(orc);
    feed.set_interest(Entities{orc});
    exchange();
    server.set(kind, Mesh{"troll"});
    feed.set_interest(Entities{orc, kind});
    exchange();
    EXPECT_EQ(client.target<weft::InstanceOf>(copy), replica.to_local(kind));
    EXPECT_EQ(weft::find_inherited<Mesh>(client, copy)->file, "troll");
}

TEST_F(Client, ItsOwnInstancesFollowAPrefabWithoutDisturbingTheServers) {
    server.add<weft::ChildOf>(server.spawn(Stats{}), kind);
    const Entity orc = instantiate_linked(server, kind, Stats{9});
    exchange();
    const Entity preview = instantiate_linked(client, replica.to_local(kind), weft::Local{});
    server.set(kind, Stats{3});
    exchange();
    const std::size_t size = client.size();
    propagate(client, replica.to_local(kind));
    EXPECT_EQ(client.get<Stats>(preview).speed, 3);
    EXPECT_EQ(client.get<Stats>(replica.to_local(orc)).speed, 9);
    EXPECT_EQ(client.size(), size);
    EXPECT_FALSE(client.has<weft::Replicated>(preview));
    EXPECT_TRUE(overrides(client, preview).empty());
    exchange();
    replica.reconcile();
    EXPECT_TRUE(client.alive(preview));
}

}  // namespace
}  // namespace together
