#include <memory>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Steps = std::vector<std::pair<int, int>>;

class Replacing : public KindTest {
protected:
    Connection record(Steps& into) {
        return world.component(id.is_pair() ? id.relation() : id.entity())
            .on_replace([this, &into](Entity, Entity target, const void* before, const void* now) {
                EXPECT_EQ(target, id.target());
                into.emplace_back(number_in(before), number_in(now));
            });
    }
    Steps steps;
};
WEFT_KIND_SUITE(Replacing);

TEST_P(Replacing, IsHeardForEachSetOfAValueThatWasThere) {
    Connection connection = record(steps);
    const Entity e = spawn(1);
    set(e, 2);
    Query<> all = holders();
    set_all(world, all, id, 3);
    access.modified(world, e, id);
    connection.disconnect();
    set(e, 4);
    EXPECT_EQ(steps, is_tag() ? Steps{} : (Steps{{1, 2}, {2, 3}}));
}

TEST_P(Replacing, HasNoEffectWhenMemoryRunsOut) {
    if (is_tag()) return;
    const Entity e = spawn(1);
    record(steps);
    const Query<> changed = world.query<>().changed(id);
    matches(changed);
    for (std::size_t granted = 0; steps.empty(); ++granted) {
        EXPECT_TRUE(read(e) == 1 && changed.empty());
        allocator.fail_after(granted);
        try {
            set(e, 2);
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
    }
    EXPECT_TRUE(read(e) == 2 && changed.contains(e));
}

using Replacements = WorldTest;

TEST_F(Replacements, AddUpWhenAnEarlierListenerSetsAgain) {
    int total = 10;
    Log log;
    const Component<Health> health = world.component<Health>();
    health.on_change([&](Entity) { log.emplace_back("change"); });
    health.on_replace([&](Entity e, const Health&, const Health& now) {
        if (now.hp < 0) world.set(e, Health{0});
    });
    health.on_replace([&](Entity, const Health& before, const Health& now) {
        total += now.hp - before.hp;
        log.emplace_back("replace");
    });
    world.set(world.spawn(Health{10}), Health{-5});
    EXPECT_EQ(total, 0);
    EXPECT_EQ(log, (Log{"replace", "change", "replace", "change"}));
}

TEST_F(Replacements, IncludeACommandsUpdate) {
    const Entity e = world.spawn(make<Owning>(1));
    Steps steps;
    world.component<Owning>().on_replace([&](Entity, const Owning& before, const Owning& now) {
        steps.emplace_back(before.value, now.value);
    });
    Commands commands{world};
    commands.update<Owning>(e, [](Owning& held) { held.value += 2; });
    commands.update<Owning>(e, [](Owning&) { throw Thrown{}; });
    EXPECT_TRUE(throws([&] { commands.apply(); }));
    EXPECT_EQ(steps, (Steps{{1, 3}}));
    EXPECT_EQ(world.get<Owning>(e).value, 3);
}

TEST_F(Replacements, MoveAValueThatCannotBeCopied) {
    struct Unique {
        std::unique_ptr<int> number;
        Tracked tracked{};
    };
    const Entity e = world.spawn(Unique{std::make_unique<int>(1)});
    const Unique* place = world.find<Unique>(e);
    Steps steps;
    world.component<Unique>().on_replace([&](Entity self, const Unique& before, const Unique& now) {
        if (*now.number == 3) world.destroy(self);
        steps.emplace_back(*before.number, *now.number);
    });
    world.set(e, Unique{std::make_unique<int>(2)});
    EXPECT_TRUE(world.find<Unique>(e) == place && *place->number == 2);
    world.set(e, Unique{std::make_unique<int>(3)});
    EXPECT_EQ(steps, (Steps{{1, 2}, {2, 3}}));
}

TEST_F(Replacements, CompleteBeforeAListenersExceptionPropagates) {
    const Entity e = world.spawn(make<Owning>(1));
    bool changed = false;
    world.component<Owning>().on_replace(
        [](Entity, const Owning&, const Owning&) { throw Thrown{}; });
    world.component<Owning>().on_change([&](Entity) { changed = true; });
    EXPECT_TRUE(throws([&] { world.set(e, make<Owning>(2)); }));
    EXPECT_TRUE(changed && world.get<Owning>(e).value == 2);
}

}  // namespace
}  // namespace weft::test
