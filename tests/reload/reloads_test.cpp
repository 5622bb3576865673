#include "game.hpp"

namespace game {
namespace {

void expect_letter_arrives(Game& game, weft::Commands& commands, int hp) {
    ASSERT_EQ(commands.size(), 8U);
    commands.apply();
    const std::vector<weft::Entity> letters = game.holders("Mail");
    ASSERT_EQ(letters.size(), 1U);
    EXPECT_EQ(game.hp(letters[0], "Mail"), hp);
    EXPECT_EQ(game.hp(letters[0], "Bag"), hp + 1);
    EXPECT_EQ(game.hp(letters[0], "Owes"), hp + 2);
    EXPECT_EQ(game.hp(letters[0], "Lanes"), hp + 3);
    EXPECT_THAT(game.world.get<Label>(letters[0]).text, HasSubstr("a letter"));
    EXPECT_THAT(game.world.describe(letters[0]), Not(HasSubstr("Wants")));
    game.world.destroy(letters[0]);
    const std::vector<weft::Entity> hits = game.holders("Hit");
    ASSERT_EQ(hits.size(), 2U);
    for (const weft::Entity hit : hits) {
        EXPECT_EQ(game.hp(hit, "Hit"), hp + 4);
        game.world.destroy(hit);
    }
}

TEST(Reloads, KeepEveryValueThroughAHundredChangesOfLayout) {
    Game game;
    const BuildOutput output;
    output.build(rules(1));
    weft::Plugin plugin{game.world, game.schedule, output.path};
    weft::History history{game.world, 6, {.verify = true}};
    weft::Commands commands{game.world};
    game.add_units(200);
    weft::Snapshot first;
    weft::capture(game.world, first);
#ifndef _WIN32
    const int mapped = mapped_libraries();
#endif

    for (int round = 1; round <= 100; ++round) {
        SCOPED_TRACE(round);
        history.capture();
        const int recorded_at = game.seen().ticks;
        game.orders().buffer = &commands;
        game.step();
        history.capture();

        const int build = round % 4 + 1;
        output.build(rules(build));
        ASSERT_TRUE(succeeds(plugin.reload()));
        if (round % 5 == 0) history.rewind(3);
        expect_letter_arrives(game, commands, recorded_at);
        game.step();
        if (round % 7 == 0) game.world.compact();

        const Seen seen = game.seen();
        ASSERT_EQ(seen.build, build);
        ASSERT_EQ(seen.tally, seen.ticks);
        ASSERT_EQ(seen.hits, 3 * (seen.ticks - 1));
        ASSERT_EQ(seen.positions_changed, 200);
        ASSERT_EQ(seen.watched, 200);
        ASSERT_EQ(seen.indexed, 1);
        ASSERT_NO_FATAL_FAILURE(game.expect_units(round % 25 == 0 ? 1 : 37));
    }
#ifndef _WIN32
    EXPECT_EQ(mapped_libraries(), mapped);
#endif
    weft::restore(game.world, first);
    EXPECT_EQ(game.seen().ticks, 1);
    game.expect_units();
}

TEST(Reloads, SayWhatTheyConverted) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    game.add_units(2);
    EXPECT_THAT(plugin.load(rules(2)).notes(),
                Contains("Stats.title is new, and has its default."));
    EXPECT_THAT(plugin.load(rules(3)).notes(),
                Contains("Stats.hp was i16 and is now i64; it was converted."));
    EXPECT_THAT(game.world.describe(game.units[0]), HasSubstr("on the heap\", speed: 1.5"));
    EXPECT_THAT(plugin.load(rules(4)).notes(),
                Contains("Stats no longer has the field \"speed\"."));
}

TEST(Reloads, MatchEnumsAndContainersAsALoadDoes) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    const weft::Entity odd = game.add_odd_one();
    const auto rich = [&] {
        const std::string text = game.world.describe(odd);
        const std::size_t at = text.find("Rich");
        std::string line = text.substr(at, text.find('\n', at) - at);
        // The alternative that is a number is widened, and named by its type.
        const std::size_t wide = line.find("i64");
        return wide != std::string::npos ? line.replace(wide, 3, "i16") : line;
    };
    const std::string before = rich();
    EXPECT_THAT(before, HasSubstr("calm"));
    ASSERT_TRUE(succeeds(plugin.load(rules(2))));
    EXPECT_EQ(rich(), before);
    EXPECT_THAT(game.world.describe(odd), HasSubstr("depth: 7"));
    EXPECT_THAT(game.world.describe(odd), HasSubstr("number: 8"));
    ASSERT_TRUE(succeeds(plugin.unload()));
    ASSERT_TRUE(succeeds(plugin.load(rules(3))));
    EXPECT_EQ(rich(), before);
    EXPECT_EQ(game.holders("Mark").size(), 1U);
    game.world.compact();
    game.world.validate();
}

TEST(Reloads, FollowAliasesAndMigrations) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    game.add_units(4);
    const weft::Entity stats = game.world.find_component("Stats");
    ASSERT_TRUE(succeeds(plugin.load(library("odd_renamed"))));
    EXPECT_EQ(game.world.find_component("Vitals"), stats);
    EXPECT_FALSE(game.world.find_component("Stats"));
    weft::test::expect_mentions(game.world.describe(game.units[3]), {"health: 4", "5 coins"});
}

TEST(Reloads, ReplaceListenersAndKeepTheOrderOfSystems) {
    Game game;
    game.schedule.run(weft::phase::gameplay, "before", [] {});
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    game.schedule.run(weft::phase::gameplay, "after", [] {});
    game.schedule.run(weft::phase::gameplay, "first of all", [] {}).before("heal");
    const auto order = [&] {
        std::vector<std::string> names;
        for (const weft::SystemInfo& system : game.schedule.systems())
            names.emplace_back(system.name);
        return names;
    };
    const std::vector<std::string> before = order();
    const std::size_t types = game.world.components().size();
    for (const int build : {2, 3, 3}) ASSERT_TRUE(succeeds(plugin.load(rules(build))));
    EXPECT_EQ(order(), before);
    EXPECT_EQ(game.world.components().size(), types);
    game.world.spawn(Position{});
    EXPECT_EQ(game.seen().positions_added, 1);
}

TEST(Reloads, MigrateARawCommandOfTheHost) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(2)};
    game.add_units(3);
    const weft::Entity stats = game.world.find_component("Stats");
    weft::Commands commands{game.world};
    commands.set_raw(game.units[0], stats, game.world.get_raw(game.units[2], stats));
    for (const int build : {3, 4}) ASSERT_TRUE(succeeds(plugin.load(rules(build))));
    commands.apply();
    EXPECT_EQ(game.hp(game.units[0], "Stats"), 3);
}

TEST(Reloads, FirstApplyABufferThatHasACallbackOfTheLibrary) {
    Game game;
    weft::Plugin plugin{game.world, game.schedule, rules(1)};
    weft::Commands commands{game.world};
    game.orders() = {.buffer = &commands, .callback = true};
    game.step();
    EXPECT_THAT(plugin.load(rules(2)).notes(), Contains(HasSubstr("was applied first")));
    EXPECT_TRUE(commands.empty());
    EXPECT_EQ(game.seen().callbacks, 1);
    EXPECT_EQ(game.holders("Mail").size(), 1U);
}

TEST(Reloads, KnowWhenTheFileHasChanged) {
    Game game;
    const BuildOutput output;
    weft::Plugin plugin{game.world, game.schedule};
    EXPECT_FALSE(plugin.load(output.path));
    EXPECT_FALSE(plugin.loaded() || plugin.changed());
    output.build(rules(1));
    EXPECT_TRUE(plugin.changed());
    ASSERT_TRUE(succeeds(plugin.reload()));
    EXPECT_FALSE(plugin.changed());
    std::filesystem::resize_file(output.path, 100);
    EXPECT_TRUE(plugin.changed());
    EXPECT_FALSE(plugin.reload());
    EXPECT_FALSE(plugin.changed());
    output.build(rules(2));
    EXPECT_TRUE(plugin.changed());
}

}  // namespace
}  // namespace game
