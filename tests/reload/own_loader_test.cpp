#ifndef _WIN32

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "game.hpp"

namespace game {
namespace {

struct Opened {
    explicit Opened(const std::string& path)
        : handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {}
    ~Opened() { dlclose(handle); }
    [[nodiscard]] const weft::PluginModule& module() const {
        return *static_cast<const weft::PluginModule*>(dlsym(handle, weft::plugin_symbol));
    }
    void* handle;
};

TEST(OwnLoader, GetsTheSameFromTwoCalls) {
    Game game;
    weft::History history{game.world, 4};
    weft::Commands commands{game.world};
    const int mapped = mapped_libraries();
    for (const int build : {1, 3, 1, 3}) {
        const Opened opened{rules(build)};
        ASSERT_TRUE(succeeds(weft::attach_plugin(game.world, game.schedule, opened.module())));
        if (game.units.empty()) game.add_units(90);
        if (history.size() > 1) history.rewind(1);
        game.orders().buffer = &commands;
        game.step();
        history.capture();
        EXPECT_EQ(game.seen().build, build);
        EXPECT_EQ(game.seen().hits, 3 * (game.seen().ticks - 1));
        EXPECT_EQ(game.seen().positions_changed, 90);
        game.expect_units();
        ASSERT_TRUE(succeeds(weft::detach_plugin(game.world, opened.module())));
    }
    EXPECT_EQ(mapped_libraries(), mapped);
    commands.apply();
    EXPECT_EQ(game.holders("Mail").size(), 4U);
}

TEST(OwnLoader, IsToldOfALibraryThatNeverLeftMemory) {
    Game game;
    const Opened opened{rules(1)};
    ASSERT_TRUE(succeeds(weft::attach_plugin(game.world, game.schedule, opened.module())));
    ASSERT_TRUE(succeeds(weft::detach_plugin(game.world, opened.module())));
    EXPECT_THAT(weft::attach_plugin(game.world, game.schedule, opened.module()).notes(),
                Contains(HasSubstr("the same code")));
}

TEST(OwnLoader, MayCloseALibraryWithoutACall) {
    Game game;
    weft::History history{game.world, 4};
    weft::Commands commands{game.world};
    const int mapped = mapped_libraries();
    {
        const Opened opened{rules(3)};
        ASSERT_TRUE(succeeds(weft::attach_plugin(game.world, game.schedule, opened.module())));
        game.add_units(90);
        game.add_odd_one();
        history.capture();
        game.orders().buffer = &commands;
        game.step();
    }
    EXPECT_EQ(mapped_libraries(), mapped);
    commands.apply();
    EXPECT_EQ(game.holders("Mail").size(), 1U);
    history.rewind(0);
    game.step();
    game.world.spawn(Position{});
    game.world.add(game.units[0], game.world.find_component("Loot"));
    game.world.compact();
    game.expect_units();

    const weft::Plugin plugin{game.world, game.schedule, rules(2)};
    game.step();
    game.expect_units();
}

void exit_with_a_library_open() {
    // It is older than the library's variables, and so is destroyed after them.
    static struct Host {
        ~Host() {
            std::fprintf(stderr, "has heal: %d\n", game.schedule.has_system("heal") ? 1 : 0);
        }
        Game game;
    } host;
    static const Opened* const opened = new Opened{rules(1)};
    if (weft::attach_plugin(host.game.world, host.game.schedule, opened->module()))
        host.game.add_odd_one();
    std::exit(0);
}

TEST(OwnLoader, TheEndOfTheProcessIsNoUnloading) {
    EXPECT_EXIT(exit_with_a_library_open(), testing::ExitedWithCode(0), "^has heal: 1");
}

}  // namespace
}  // namespace game

#endif
