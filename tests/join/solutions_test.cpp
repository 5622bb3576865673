#include <optional>

#include "harbour.hpp"
#include "support/allocator.hpp"
#include "support/expect.hpp"

struct Heading {
    float x, y;
};
WEFT_FIELDS(Heading, x, y);
template <> inline constexpr weft::Layout weft::layout_of<Heading> = weft::Layout::fields;

namespace join_test {
namespace {

using weft::test::expect_mentions;

TEST(Join, AgreesWithNestedLoopsOverManyPages) {
    Harbour harbour{5000, 300};
    World& world = harbour.world;
    const Join join = parsed(world, docked_with_allies);
    const auto check = [&] {
        EXPECT_EQ(solutions(join, {"this", "port"}), harbour.by_hand()) << join.explain();
        EXPECT_EQ(join.count(), harbour.by_hand().size());
    };
    weft::test::Random random;
    const auto some = [&](const Row& of) { return of[random.below(of.size())]; };
    for (const Entity ship : harbour.ships) {
        world.remove<DockedAt>(ship, weft::any);
        if (random.below(10) != 0) world.add<DockedAt>(ship, some(harbour.ports));
    }
    EXPECT_GT(join.count(), 1000U);
    check();
    for (int i = 0; i < 40; ++i) {
        world.add<Blockaded>(some(harbour.ports));
        world.add<weft::Disabled>(some(harbour.ports));
        world.add<weft::Disabled>(some(harbour.ships));
    }
    check();
    for (int i = 0; i < 2000; ++i) {
        world.add<DockedAt>(some(harbour.ships), some(harbour.ports));
        world.add<OwnedBy>(some(harbour.ships), some(harbour.owners));
    }
    check();
    world.compact();
    check();
    for (std::size_t i = 1; i < 5; ++i) world.remove<AlliedWith>(harbour.owners[i], weft::any);
    check();
}

TEST(Join, CountsProductsThatSpanManyBatches) {
    const Harbour harbour{700};
    EXPECT_EQ(parsed(harbour.world, "Ship($a), Ship($b), $a != $b").count(), 700U * 699);
    EXPECT_EQ(parsed(harbour.world, "DockedAt($a, $p), DockedAt($b, $p)").count(), 7U * 100 * 100);
    EXPECT_EQ(parsed(harbour.world, "Ship($a), $r($a, $b)").count(), 1400U);
    EXPECT_EQ(parsed(harbour.world, "Cargo, ?DockedAt($ship, $this)").count(), 1400U);
    EXPECT_FALSE(parsed(harbour.world, "Ship($a), Ship($b), Ship($c), Ship($d), Ship($e)").empty());
}

TEST(Join, WithoutTermsMatchesWhatAQueryDoes) {
    Harbour harbour{3};
    harbour.world.add<weft::Disabled>(harbour.ships[0]);
    EXPECT_EQ(Join{harbour.world}.count(), harbour.world.query<>().count());
    EXPECT_EQ(Join{harbour.world}.without<Ship>().count(), 12U);
}

TEST(JoinBuilder, SpellsWhatATextDoes) {
    Harbour harbour{100};
    World& world = harbour.world;
    world.add<Blockaded>(harbour.ports[2]);
    const Join built = Join{world}
                           .with<Ship>()
                           .with<DockedAt>("this", "port")
                           .with<OwnedBy>({}, "$me")
                           .with(world.component<OwnedBy>().id(), "port", std::string{"them"})
                           .with<AlliedWith>("me", "them")
                           .without<Blockaded>("port");
    EXPECT_EQ(solutions(built, {"this", "port"}), harbour.by_hand());
    EXPECT_EQ(built.variables(), (std::vector<std::string>{"this", "port", "me", "them"}));

    const Join other = Join{world}
                           .with("how", "a", harbour.owners[1])
                           .any_of<Ship, Blockaded>("a")
                           .optional<DockedAt>("a", "b")
                           .different("b", harbour.ports[0])
                           .without<Owes>("a", weft::any);
    const Join text = parsed(
        world,
        "$how($a, owner1), Ship($a) || Blockaded($a), ?DockedAt($a, $b), !Owes($a, *), $b != " +
            to_string(harbour.ports[0]));
    EXPECT_EQ(other.count(), 17U);
    EXPECT_EQ(visited(other), visited(text));
}

TEST(JoinBuilder, RefusesTermsThatMakeNoSense) {
    World world;
    const Join join{world};
    EXPECT_ERROR(invalid_id, join.with<Ship>(Entity{}));
    EXPECT_ERROR(invalid_id, join.with(weft::any));
    EXPECT_ERROR(invalid_id, join.with({}));
    EXPECT_ERROR(invalid_id, join.with<weft::Pair<Owes, Ship>>("a", "b"));
    EXPECT_ERROR(invalid_id, join.reads<Owes>("a", weft::any));
    EXPECT_ERROR(invalid_id, join.reads("id"));
    EXPECT_ERROR(invalid_id, join.different("a", weft::any));
    EXPECT_ERROR(invalid_argument, join.with<Ship>("$"));
    EXPECT_ERROR(locked, Join{std::as_const(world)}.writes<Cargo>());
    expect_mentions(EXPECT_ERROR(invalid_argument, join.without<Ship>("x").count()), {"'$x'"});
    expect_mentions(EXPECT_ERROR(invalid_argument, join.with<Ship>("port").bind("prot", {})),
                    {"'port'"});

    Join wide = join;
    for (std::size_t n = 1; n < Join::max_variables; ++n) wide = wide.with<Ship>(std::to_string(n));
    expect_mentions(EXPECT_ERROR(invalid_argument, wide.with<Ship>("more")), {"32 variables"});
    for (std::size_t n = Join::max_variables; n <= Join::max_terms; ++n)
        wide = wide.without<Cargo>();
    expect_mentions(EXPECT_ERROR(invalid_argument, wide.with<Ship>()), {"64 terms"});
    world.spawn(Ship{});
    EXPECT_EQ(wide.count(), 1U);
}

TEST(JoinValues, ComeInTheOrderOfTheirTerms) {
    Harbour harbour{14};
    World& world = harbour.world;
    world.set(harbour.ships[7], harbour.ports[0], Owes{100});
    world.set(harbour.ports[0], Heading{1, 2});
    const Join unload = Join{world}
                            .reads<Cargo>()
                            .with<DockedAt>("this", "port")
                            .writes<Cargo>("port")
                            .reads_optional<Owes>("this", "port");
    unload.each([&](Entity ship, Cargo load, const Match& match, Cargo& store, const Owes* debt) {
        EXPECT_EQ(ship, match.entity());
        EXPECT_EQ(match[unload.variable("port")], world.target<DockedAt>(ship));
        EXPECT_EQ(match.value(2), debt);
        store.tons += load.tons + (debt != nullptr ? debt->amount : 0);
    });
    EXPECT_EQ(world.get<Cargo>(harbour.ports[0]).tons, 107);
    EXPECT_EQ(world.get<Cargo>(harbour.ports[6]).tons, 19);

    float sum = 0;
    parsed(world, "(DockedAt, $p), Heading($p)").each([&](const Heading& to) { sum += to.y; });
    EXPECT_EQ(sum, 4);

    using Holds = weft::Pair<OwnedBy, Cargo>;
    world.set(harbour.ships[0], Holds{{5}});
    Join{world}.reads<Holds>("x").each(
        [&](const Cargo& held) { sum += static_cast<float>(held.tons); });
    EXPECT_EQ(sum, 9);
}

TEST(JoinValues, CountAsChangedOnlyWhereTakenForWriting) {
    Harbour harbour{2};
    World& world = harbour.world;
    const auto changed = world.query<>().changed<Cargo>();
    weft::test::matches(changed);
    weft::History history{world, 2};
    history.capture();
    const Join join = parsed(world, "Cargo, (DockedAt, $port), mut Cargo($port)");
    join.each([](const Cargo&, const Cargo&) {});
    EXPECT_TRUE(changed.empty());
    join.each([](const Cargo&, Cargo& store) { store.tons = 9; });
    EXPECT_EQ(weft::test::matches(changed), (Row{harbour.ports[0], harbour.ports[1]}));
    history.rewind(0);
    EXPECT_EQ(world.get<Cargo>(harbour.ports[1]).tons, 0);
}

TEST(JoinValues, ThatDoNotFitTheCallbackAreAnErrorBeforeAnyCall) {
    Harbour harbour{2};
    const Join join = parsed(harbour.world, "Cargo, ?mut (Owes, $to)");
    const auto refusal = [&](auto callback) {
        return EXPECT_ERROR(invalid_argument, join.each(callback));
    };
    expect_mentions(refusal([](const Cargo&) { FAIL(); }), {"takes 1", "gives 2"});
    expect_mentions(refusal([](const Owes&, Owes*) { FAIL(); }), {"Cargo($this)", "another type"});
    expect_mentions(refusal([](Cargo&, Owes*) { FAIL(); }), {"only be read"});
    expect_mentions(refusal([](Cargo, Owes&) { FAIL(); }), {"Owes($this, $to)", "pointer"});
    expect_mentions(refusal([](const Match& match) { (void)match.value_mut(0); }), {"only reads"});
    expect_mentions(refusal([](const Match& match) { (void)match.value(2); }), {"gives 2"});
    expect_mentions(refusal([](const Match& match) { (void)match[2]; }), {"has 2"});
    expect_mentions(refusal([](const Match& match) { (void)match["too"]; }), {"'to'"});
}

TEST(JoinOnAConstWorld, RegistersNothingAndSeesTypesThatComeLater) {
    World world;
    const std::size_t known = world.components().size();
    const Join join =
        Join{std::as_const(world)}.reads<Cargo>("x").without<weft::Pair<Owes, Ship>>("x");
    int sum = 0;
    const auto add_up = [&](const Cargo& cargo) { sum += cargo.tons; };
    join.each(add_up);
    EXPECT_ERROR(invalid_argument, join.each([](const Owes&) {}));
    EXPECT_EQ(world.components().size(), known);
    world.spawn(Cargo{1});
    world.spawn(Cargo{2}, weft::Pair<Owes, Ship>{});
    join.each(add_up);
    EXPECT_EQ(sum, 1);
}

TEST(JoinCallback, MayRunTheJoinAgainSpawnAndDropTheJoin) {
    Harbour harbour{3};
    World& world = harbour.world;
    std::optional<Join> join = parsed(world, "Ship, Cargo");
    std::size_t visits = 0;
    join->each([&](const Cargo& cargo) {
        EXPECT_EQ(cargo.tons, static_cast<int>(visits++));
        EXPECT_ERROR(locked, world.compact());
        world.spawn(Ship{}, Cargo{});
        if (!join) return;
        EXPECT_EQ(visited(*join).size(), 4U);
        join.reset();
    });
    EXPECT_EQ(visits, 3U);
    world.compact();
}

TEST(Join, GivesTheSameOrderAfterARestoreAndInAClone) {
    Harbour harbour{300};
    const std::string text = "$how($a, $b), OwnedBy($a, owner2)";
    const Join join = parsed(harbour.world, text);
    const Rows before = visited(join);
    weft::Snapshot snapshot;
    weft::capture(harbour.world, snapshot);
    World copy = weft::clone(harbour.world);
    EXPECT_EQ(visited(parsed(copy, text)), before);
    harbour.world.destroy(harbour.ports[0]);
    harbour.world.compact();
    EXPECT_LT(join.count(), before.size());
    weft::restore(harbour.world, snapshot);
    EXPECT_EQ(visited(join), before);
}

TEST(Join, OutlivesItsWorldSafely) {
    std::optional<World> world{std::in_place};
    Join join = Join{*world}.with<Ship>();
    const Join taken = std::move(join);
    EXPECT_ERROR(invalid_argument, join.count());  // NOLINT(bugprone-use-after-move)
    std::optional<World> moved{std::move(*world)};
    moved->spawn(Ship{});
    EXPECT_EQ(taken.count(), 1U);
    moved.reset();
    expect_mentions(EXPECT_ERROR(invalid_argument, taken.count()), {"world was destroyed"});
}

TEST(Join, FailsBeforeAnyVisitWhenMemoryRunsOutAndNeedsNoneOnceWarm) {
    weft::test::TestAllocator allocator;
    Harbour harbour{600, 7, 5, {.allocator = &allocator}};
    const std::size_t expected = harbour.by_hand().size();
    for (std::size_t granted = 0;; ++granted) {
        std::size_t visits = 0;
        allocator.fail_after(granted);
        try {
            const Join join = parsed(harbour.world, docked_with_allies + ", $how($me, *)");
            const auto run = [&] {
                join.each([&](const Match&) { ++visits; });
                return join.bind("me", harbour.owners[0]).count();
            };
            const std::size_t bound = run();
            allocator.fail_after(0);
            EXPECT_EQ(run(), bound);
            EXPECT_EQ(visits, 2 * expected);
            break;
        } catch (const weft::Error& error) {
            ASSERT_EQ(error.code(), weft::ErrorCode::out_of_memory);
            ASSERT_EQ(visits, 0U);
        }
    }
    allocator.recover();
    harbour.world.compact();
}

}  // namespace
}  // namespace join_test
