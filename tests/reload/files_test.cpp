#include <weft/io.hpp>

#include "game.hpp"

namespace game {
namespace {

TEST(PluginFiles, AWorldSavedWhileUnloadedOpensWithThePlugin) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(2)};
    game.add_units(40);
    const weft::Entity odd = game.add_odd_one();
    for (const char* name : {"game::Cache", "game::Quote", "game::Plain"})
        game.world.component(game.world.find_component(name)).transient();
    const std::uint64_t sum = weft::checksum(game.world);
    ASSERT_TRUE(succeeds(plugin.unload()));
    EXPECT_EQ(weft::checksum(game.world), sum);
    std::vector<std::byte> saved;
    ASSERT_TRUE(succeeds(weft::save(game.world, saved)));
    ASSERT_TRUE(succeeds(weft::load(game.world, saved)));

    ASSERT_TRUE(succeeds(plugin.reload()));
    EXPECT_EQ(weft::checksum(game.world), sum);
    game.world.destroy(odd);
    ASSERT_TRUE(succeeds(weft::load(game.world, saved)));
    EXPECT_EQ(weft::checksum(game.world), sum);

    // A reload and a load make the same of the same values.
    ASSERT_TRUE(succeeds(plugin.load(rules(3))));
    const std::uint64_t migrated = weft::checksum(game.world);
    ASSERT_TRUE(succeeds(weft::load(game.world, saved)));
    EXPECT_EQ(weft::checksum(game.world), migrated);
    game.expect_units();
}

TEST(PluginFiles, AHostThatExportsItsSymbolsStillRefusesAnotherLayout) {
    Game game;
    game.world.spawn(Position{});
    weft::Plugin plugin{game.world, game.schedule};
    EXPECT_THAT(plugin.load(library("odd_shared")).message(), HasSubstr("game::Position differs"));
}

}  // namespace
}  // namespace game
