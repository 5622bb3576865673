#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Modules = WorldTest;

const Module motion{"motion", [](World& world) {
                        world.component<Position>();
                        world.component<Velocity>();
                    }};
const Module combat{"combat", [](World& world) {
                        world.apply(motion);
                        world.component<Aims>().exclusive();
                        world.component<Health>().on_add([&world](Entity) { world.spawn(); });
                    }};

TEST_F(Modules, GiveTheSameIdsInEveryWorld) {
    World other;
    other.spawn(Frozen{}, Paged{});
    other.apply(motion);
    other.apply(combat);
    world.apply(combat);
    EXPECT_EQ(id_of<Velocity>(world), id_of<Velocity>(other));
    EXPECT_EQ(id_of<Aims>(world), id_of<Aims>(other));
    EXPECT_TRUE(other.info(other.component<Aims>().id()).exclusive);
}

TEST_F(Modules, ApplyOnce) {
    world.apply(combat);
    world.apply(combat);
    world.spawn(Health{});
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(Modules, RefuseATypeThatIsAlreadyKnown) {
    world.component<Velocity>();
    try {
        world.apply(motion);
        ADD_FAILURE();
    } catch (const Error& error) {
        expect_mentions(error.what(), {"motion", "Velocity"});
    }
}

TEST_F(Modules, SayWhatToWriteIfATypeIsUsedBeforeItsDeclaration) {
    const Module hasty{"hasty", [](World& own) {
                           own.spawn(Position{});
                           own.component<Position>();
                       }};
    try {
        world.apply(hasty);
        ADD_FAILURE();
    } catch (const Error& error) {
        expect_mentions(error.what(), {"hasty", "Position", "component<T>() before a spawn"});
    }
}

// Each instance has a function of its own, as each file that includes a module's header has.
template <int> Module from_header() {
    return {"shared", [](World& world) { world.spawn(); }};
}

TEST_F(Modules, TellCopiesOfOneFromTwoWithOneName) {
    world.apply(from_header<0>());
    world.apply(from_header<1>());
    world.apply({"shared", from_header<0>().declare});
    EXPECT_EQ(world.size(), 1U);
    const Module namesake{"shared", [](World& own) { own.component<Health>(); }};

    try {
        world.apply(namesake);
        ADD_FAILURE();
    } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::name_conflict);
        expect_mentions(error.what(), {"shared", "modules.cpp:", "Rename"});
    }
}

}  // namespace
}  // namespace weft::test
