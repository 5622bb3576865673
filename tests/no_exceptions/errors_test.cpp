#include <csignal>
#include <cstdio>

#include <gtest/gtest.h>

#include "support/allocator.hpp"
#include "support/components.hpp"

namespace weft::test {
namespace {

static_assert(!WEFT_EXCEPTIONS);

TEST(WithoutExceptions, AWorldWorksAsUsual) {
    World world;
    int removals = 0;
    world.component<Owning>().on_remove([&](Entity) { ++removals; });
    const Watch watch = world.query<>().with<Owning>().watch();
    const Entity prefab = world.spawn(Prefab{}, Health{1});
    world.add<ChildOf>(world.spawn(Owning{}, Sparse{}, Split{}), prefab);
    world.instantiate_n(20, prefab);
    world.compact();
    EXPECT_EQ(watch.size(), 20U);
    world.query<const Health>().changed<Health>().each(
        [&](Entity e, const Health&) { world.destroy(e); });
    world.validate();
    EXPECT_EQ(removals, 20);
    world.destroy(prefab);
}

#if GTEST_HAS_DEATH_TEST

bool aborted(int status) {
#ifdef _WIN32
    return status != 0;
#else
    return testing::KilledBySignal{SIGABRT}(status);
#endif
}

TEST(WithoutExceptionsDeathTest, AnErrorIsPrintedAndAborts) {
    World world;
    const Entity e = world.spawn();
    EXPECT_EXIT((void)world.get<Health>(e), aborted, "weft: get.*Health.*0v1");
}

TEST(WithoutExceptionsDeathTest, AnErrorGoesToTheHandlerAndThenAborts) {
    WorldOptions options;
    options.on_error = [](const Error& error) {
        if (error.code() == ErrorCode::cycle) std::fprintf(stderr, "handled: %s\n", error.what());
    };
    World world{options};
    const Entity e = world.spawn();
    EXPECT_EXIT(world.add<ChildOf>(e, e), aborted, "handled: .*0v1");
}

TEST(WithoutExceptionsDeathTest, AFailedAllocationIsAnError) {
    TestAllocator empty;
    empty.fail_after(0);
    WorldOptions options;
    options.allocator = &empty;
    EXPECT_EXIT(World{options}.spawn(), aborted, "allocator could not supply");
}

#endif

}  // namespace
}  // namespace weft::test
