// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what is tested

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

#define EXPECT_MOVED(...) \
    expect_mentions(EXPECT_ERROR(invalid_argument, __VA_ARGS__), {"moved from"})

using MovedFrom = WorldTest;

// The results are used, as a compiler may drop a read whose result is not.
template <class T> void expect_refusals(World& world, Entity e) {
    EXPECT_MOVED(world.spawn(T{}));
    EXPECT_MOVED(world.spawn_n(2, T{}));
    EXPECT_MOVED(world.add<T>(e));
    EXPECT_MOVED(world.set(e, T{}));
    EXPECT_MOVED(world.emplace<T>(e));
    EXPECT_MOVED(world.remove<T>(e));
    EXPECT_MOVED(world.has<T>(e));
    EXPECT_MOVED(world.query<const T*>());
    EXPECT_MOVED(world.component<T>());
    if constexpr (!std::is_empty_v<T>) {
        EXPECT_MOVED(world.get<T>(e));
        EXPECT_MOVED(world.get_mut<T>(e));
        EXPECT_MOVED(world.find<T>(e));
        EXPECT_MOVED(world.find_mut<T>(e));
        EXPECT_MOVED(world.read<T>(e));
        EXPECT_MOVED(world.ensure<T>(e));
    }
}

TEST_F(MovedFrom, AWorldRefusesEveryCallUntilItIsAssignedTo) {
    const Entity e = world.spawn(Health{1}, Sparse{}, Name{"e"});
    const Entity disabled = world.component<Disabled>().id();
    World other = std::move(world);
    expect_refusals<Health>(world, e);
    expect_refusals<Sparse>(world, e);
    expect_refusals<Name>(world, e);
    expect_refusals<Disabled>(world, e);
    EXPECT_MOVED(world.spawn());
    EXPECT_MOVED(world.spawn_at(e));
    EXPECT_MOVED(world.destroy(e));
    EXPECT_MOVED(world.alive(e));
    EXPECT_MOVED(world.size());
    EXPECT_MOVED(world.clear());
    EXPECT_MOVED(world.add<ChildOf>(e, e));
    EXPECT_MOVED(world.remove<ChildOf>(e, e));
    EXPECT_MOVED(world.parent(e));
    EXPECT_MOVED(world.lookup("e"));
    for (const Entity subject : {e, disabled}) {
        EXPECT_MOVED(world.add(subject, disabled));
        EXPECT_MOVED(world.set_raw(subject, disabled, nullptr));
        EXPECT_MOVED(world.remove(subject, disabled));
        EXPECT_MOVED(world.get_raw(subject, disabled));
    }
    EXPECT_MOVED(world.pool("bullets"));
    EXPECT_MOVED(world.set_resource(Health{}));
    EXPECT_MOVED(world.has_resource<Health>());
    EXPECT_MOVED(world.compact());
    EXPECT_MOVED(clone(world));
    EXPECT_MOVED(Schedule{world});
    EXPECT_MOVED(Commands{world});

    World third = std::move(world);
    EXPECT_MOVED(third.size());
    world = std::move(other);
    EXPECT_MOVED(other.size());
    EXPECT_EQ(world.get<Health>(e).hp, 1);
}

TEST_F(MovedFrom, AQueryThatLostItsTermsDoesNotMatchEverything) {
    const Entity e = world.spawn();
    Query<> query = world.query<>().changed<Health>();
    const Query<> taken = std::move(query);
    EXPECT_MOVED(query.destroy_all());
    EXPECT_MOVED(query.count());
    EXPECT_MOVED(query.contains(e));
    EXPECT_MOVED(query.each([](Entity) {}));
    EXPECT_MOVED(query.without<Frozen>());
    EXPECT_MOVED(query.named("lost"));
    query = taken;
    EXPECT_TRUE(query.empty() && world.alive(e));
}

}  // namespace
}  // namespace weft::test

// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
