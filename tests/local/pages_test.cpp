#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace local_pages {
namespace {

template <int N> struct Part {
    int value = N;
};

template <int... N> void spawn_every_combination(weft::World& world) {
    for (unsigned bits = 1; bits < 1U << sizeof...(N); ++bits) {
        std::vector<weft::Id> ids;
        (((bits >> N & 1U) != 0 ? ids.push_back(world.component<Part<N>>().id()) : void()), ...);
        world.spawn_ids(ids);
    }
}

TEST(LocalPages, MakeWayForAnotherWorldsSharedPages) {
    weft::World source;
    spawn_every_combination<0, 1, 2, 3, 4, 5, 6>(source);
    weft::Snapshot snapshot;
    weft::capture(source, snapshot);

    weft::World world;
    const weft::Entity camera = world.spawn(weft::Local{}, Part<0>{42});
    weft::restore(world, snapshot);
    world.validate();
    EXPECT_EQ(world.query<Part<6>>().count(), 64U);
    EXPECT_EQ(world.get<Part<0>>(camera).value, 42);
}

}  // namespace
}  // namespace local_pages
