// Weft's headers follow macros that have the names of plain words. The standard headers and
// GoogleTest come first, so that only Weft meets them.

#include <bits/stdc++.h>

#include <gtest/gtest.h>

// Each is defined so that any use of it is an error.
// clang-format off
// <windows.h>
#define far @
#define near @
#define small @
#define hyper @
#define pascal @
#define cdecl @
#define interface @
#define min(...) @
#define max(...) @
#define IN @
#define OUT @
#define OPTIONAL @
#define CONST @
#define DELETE @
#define ERROR @
#define GetObject @
#define Yield(...) @
// Qt
#define signals @
#define slots @
#define emit @
#define foreach @
#define forever @
// X11
#define Above @
#define Always @
#define Below @
#define Bool @
#define Complex @
#define Convex @
#define Expose @
#define False @
#define None @
#define Opposite @
#define Status @
#define Success @
#define True @
#define Unsorted @
#define index(...) @
// Unix
#define linux @
#define unix @
#define major(...) @
#define minor(...) @
// Apple and Unreal Engine
#define nil @
#define Nil @
#define check(...) @
#define ensure(...) @
#define require(...) @
#define verify(...) @
// clang-format on

#include <weft/io.hpp>

#include "every_header.hpp"

#if !defined(check) || !defined(ensure) || !defined(index) || !defined(require) || \
    !defined(verify) || !defined(emit)
#error "Weft must leave the host's macros as it found them."
#endif

namespace {

struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);

TEST(Macros, AProgramThatHasThemCanUseWeft) {
    weft::World world;
    const weft::Entity ship = world.spawn_in(world.pool("ships"), Position{1, 2});
    weft::Schedule schedule{world};
    schedule.each(weft::phase::physics, "move", [](Position& p) { p.x += 1; });
    (schedule.check)();
    schedule.step(1);
    EXPECT_EQ(world.get<Position>(ship).x, 2);
    EXPECT_EQ((ship.index)(), 0U);
}

TEST(Macros, AProgramWithQtsEmitTriggersEvents) {
    weft::World world;
    const weft::Entity ship = world.spawn();
    float moved = 0;
    weft::listen<Position>(world, ship, [&](weft::Entity, Position& by) { moved += by.x; });
    weft::trigger(world, ship, Position{1, 0});
    weft::Commands commands{world};
    commands.trigger(ship, Position{2, 0});
    commands.apply();
    EXPECT_EQ(moved, 3);
}

}  // namespace
