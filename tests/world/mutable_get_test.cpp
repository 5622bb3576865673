// The one file that leaves WEFT_CONST_GET undefined, in a program whose other files define it.
#undef WEFT_CONST_GET

#include <gtest/gtest.h>
#include <weft/weft.hpp>

#include "support/components.hpp"

namespace weft::test {

static_assert(std::is_same_v<decltype(std::declval<World&>().get<Health>({})), Health&>);
static_assert(
    std::is_same_v<decltype(std::declval<World&>().get<const Health>({})), const Health&>);
static_assert(
    std::is_same_v<decltype(std::declval<const World&>().get<Health>({})), const Health&>);
static_assert(std::is_same_v<decltype(std::declval<World&>().get<Health, Paged>({})),
                             std::tuple<const Health&, const Paged&>>);

void write_through_get(World& world, Entity entity, int hp);
void write_through_get(World& world, Entity entity, int hp) { world.get<Health>(entity).hp = hp; }

TEST(MutableGet, RenamesForLookups) {
    World world;
    for (int i = 0; i < 100; ++i) world.spawn(Name{"other"});
    const Entity entity = world.spawn(Name{"before"});
    EXPECT_EQ(world.lookup("before"), entity);
    world.get<Name>(entity).value = "after";
    EXPECT_EQ(world.lookup("after"), entity);
}

}  // namespace weft::test
