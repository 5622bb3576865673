#include <memory>

#include "game.hpp"

namespace game {
namespace {

TEST(Unloading, KeepsDescribedValuesAsDataThatAWorldCanUse) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(3)};
    weft::History history{game.world, 4, {.verify = true}};
    game.add_units(1100);
    history.capture();
    game.step();
    ASSERT_TRUE(succeeds(plugin.unload()));
    EXPECT_FALSE(plugin.loaded());
    EXPECT_TRUE(game.schedule.systems().empty());
    game.expect_units();

    game.world.destroy(game.units[7]);
    game.world.compact();
    history.capture();
    history.rewind(1);
    const weft::World copy = weft::clone(game.world);
    EXPECT_EQ(copy.describe(game.units[7]), game.world.describe(game.units[7]));
    EXPECT_EQ(game.world.stats().entities, 1100U);
    // The plugin was the first to use this type of the host's.
    EXPECT_EQ(game.world.get<Label>(game.units[0]).text, "unit");
    game.world.set(game.units[0], Position{});

    ASSERT_TRUE(succeeds(plugin.load(rules(2))));
    game.step();
    EXPECT_EQ(game.seen().hits, 3);
    game.expect_units();
}

TEST(Unloading, SaysWhichValuesItDestroyed) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    weft::History history{game.world, 4, {.verify = true}};
    const weft::Entity odd = game.add_odd_one();
    const weft::Watch watch =
        game.world.query<>().with(game.world.find_component("game::Cache")).watch();
    history.capture();
    history.capture();
    const weft::Result result = plugin.unload();
    EXPECT_THAT(result.notes(),
                testing::UnorderedElementsAre(HasSubstr("game::Cache were destroyed"),
                                              HasSubstr("game::Quote were destroyed"),
                                              HasSubstr("game::Plain has no WEFT_FIELDS")));
    for (const bool rewound : {false, true}) {
        if (rewound) history.rewind(1);
        EXPECT_THAT(game.world.describe(odd),
                    Not(testing::AnyOf(HasSubstr("Cache"), HasSubstr("Quote"))));
        EXPECT_EQ(watch.size(), 0U);
        game.world.validate();
    }
    ASSERT_TRUE(succeeds(plugin.load(rules(2))));
    EXPECT_EQ(
        *static_cast<const int*>(game.world.get_raw(odd, game.world.find_component("game::Plain"))),
        9);
    game.add_odd_one();
    EXPECT_EQ(watch.size(), 1U);
}

TEST(Unloading, ReachesAClone) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(2)};
    game.add_units(5);
    weft::World copy = weft::clone(game.world);
    const std::string before = copy.describe(game.units[3]);
    ASSERT_TRUE(succeeds(plugin.load(rules(4))));
    copy.compact();
    EXPECT_EQ(copy.describe(game.units[3]), before);
}

TEST(Unloading, KeepsALibraryInMemoryThatAHostsValuePointsInto) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    const weft::Entity greeter = game.orders().greeter = game.world.spawn();
    game.step();
    EXPECT_THAT(plugin.load(rules(2)).notes(), Contains(HasSubstr("game::Greeter may point into")));
    EXPECT_EQ(game.world.get<Greeter>(greeter).greet(), 1);

    game.orders().owner = greeter;
    game.step();
    EXPECT_THAT(plugin.load(rules(3)).notes(), Contains(HasSubstr("game::Owner may point into")));
    EXPECT_EQ(*game.world.get<Owner>(greeter).number, 2);
    game.world.destroy(greeter);
}

TEST(Unloading, MayComeAfterTheWorldAndBeforeItsSnapshot) {
    weft::Snapshot snapshot;
    {
        auto game = std::make_unique<Game>();
        weft::Plugin plugin{game->world, game->schedule, rules(2)};
        game->add_units(5);
        weft::capture(game->world, snapshot);
        game.reset();
        EXPECT_ERROR(invalid_argument, plugin.reload());
    }
    weft::World later;
    weft::restore(later, snapshot);
    EXPECT_THAT(later.describe(later.query<const Position>().first()), HasSubstr("on the heap"));
}

}  // namespace
}  // namespace game
