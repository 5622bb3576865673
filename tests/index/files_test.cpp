#include <weft/io.hpp>

#include "index/audit.hpp"

namespace weft::test {
namespace {

TEST(IndexFiles, FollowsLoadsMergesAndDeltas) {
    Random random;
    World server;
    Entities entities = scatter(server, random, 1200);
    for (std::size_t i = 0; i < 40; ++i) server.set(entities[i], Name{"n" + std::to_string(i)});
    World client;
    scatter(client, random, 3000);
    for (int i = 0; i < 40; ++i) client.spawn(Name{"old"});
    const Audit audit{client};
    ASSERT_TRUE(audit.is_right());
    ASSERT_TRUE(client.lookup("old"));

    std::vector<std::byte> bytes;
    ASSERT_TRUE(save(server, bytes));
    ASSERT_TRUE(load(client, bytes));
    EXPECT_TRUE(audit.is_right());
    EXPECT_EQ(client.lookup("old"), Entity{});
    EXPECT_EQ(client.lookup("n7"), entities[7]);

    Snapshot base;
    capture(server, base);
    server.set(entities[3], Position{77, 0});
    server.set(entities[7], Name{"seven"});
    server.add<ChildOf>(entities[8], entities[7]);
    server.destroy(entities[4]);
    server.add<Disabled>(entities[5]);
    server.spawn(Position{78, 0});
    std::vector<std::byte> delta;
    ASSERT_TRUE(make_delta(server, base, delta));
    ASSERT_TRUE(apply_delta(client, delta));
    EXPECT_EQ(audit.by_x.find(77), entities[3]);
    EXPECT_EQ(client.lookup("seven/n8"), entities[8]);
    EXPECT_TRUE(audit.is_right());

    ASSERT_TRUE(merge(client, bytes));
    EXPECT_EQ(audit.by_x.size(), 2 * entities.size() - 1);
    EXPECT_TRUE(client.lookup("n7"));
    EXPECT_TRUE(audit.is_right());

    std::vector<std::byte> scene;
    ASSERT_TRUE(save_json(server, scene));
    ASSERT_TRUE(load_json(client, scene));
    EXPECT_TRUE(client.lookup("seven/n8"));
    EXPECT_TRUE(audit.is_right());
}

}  // namespace
}  // namespace weft::test
