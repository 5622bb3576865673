#include <weft/io.hpp>

#include "harbour.hpp"

namespace join_test {
namespace {

TEST(JoinAfterALoad, GivesTheSameOrderThoughTheTypesHaveOtherIds) {
    Harbour harbour{3000, 40};
    for (std::size_t i = 0; i < 3000; i += 7)
        harbour.world.add<DockedAt>(harbour.ships[i], harbour.ports[i % 3]);
    std::vector<std::byte> bytes;
    const weft::Result saved = weft::save(harbour.world, bytes);
    ASSERT_TRUE(saved) << saved.message();

    World loaded;
    loaded.spawn(Cargo{}, Ship{}, DockedAt{}, OwnedBy{}, AlliedWith{}, Blockaded{}, Owes{});
    const Join early = parsed(loaded, docked_with_allies);
    const weft::Result result = weft::load(loaded, bytes);
    ASSERT_TRUE(result) << result.message();
    EXPECT_EQ(visited(early), visited(parsed(harbour.world, docked_with_allies)));
    for (const char* text : {"*($a, $b)", "*($a, owner1), *($a, $b)"})
        EXPECT_EQ(visited(parsed(loaded, text)), visited(parsed(harbour.world, text))) << text;
}

}  // namespace
}  // namespace join_test
