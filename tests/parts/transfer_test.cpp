#include <memory>

#include "parts/support.hpp"
#include "support/allocator.hpp"
#include "support/expect.hpp"

namespace sample {
namespace {

/// It can only be moved, and has no default.
struct Cargo {
    Cargo(int weight, Entity from) : load(std::make_unique<int>(weight)), sender(from) {}
    std::unique_ptr<int> load;
    Entity sender;
};
WEFT_FIELDS(Cargo, WEFT_SKIP(load), sender);

struct Transfer : testing::Test {
    weft::HandleMap go() { return weft::transfer(from.query<>().with<Frozen>(), to); }

    weft::test::TestAllocator allocator;
    World from = blank();
    World to{{.allocator = &allocator}};
    Entity port = from.spawn(Name{"port"});
    Entity ship = child_of(from, port, Frozen{}, Cargo{5, port}, Sprite{3}, Boss{"Captain"});
    Entity boat = child_of(from, ship, weft::Disabled{}, Cargo{6, ship}, Spark{1, ship});
};

TEST_F(Transfer, MovesTheMatchesWithTheirDescendantsAndAllThatTheyHold) {
    const Entity mast = child_of(from, ship, Frozen{});
    from.set(mast, boat, Cargo{7, mast});
    to.spawn_n(10, Health{});
    const int* load = from.get<Cargo>(ship).load.get();
    const weft::HandleMap moved = go();
    from.validate();
    to.validate();
    EXPECT_EQ(moved.size(), 3U);
    EXPECT_EQ(from.size(), 1U);
    EXPECT_EQ(to.get<Cargo>(moved[ship]).load.get(), load);
    EXPECT_EQ(to.get<Cargo>(moved[ship]).sender, Entity{});
    EXPECT_EQ(to.get<Cargo>(moved[boat]).sender, moved[ship]);
    EXPECT_EQ(to.get<Cargo>(moved[mast], moved[boat]).sender, moved[mast]);
    EXPECT_EQ(to.read<Spark>(moved[boat]).source, moved[ship]);
    EXPECT_EQ(to.get<Sprite>(moved[ship]).texture, 3);
    EXPECT_EQ(to.parent(moved[ship]), Entity{});
    EXPECT_EQ(listed(to.children(moved[ship])), (std::vector{moved[boat], moved[mast]}));
}

TEST_F(Transfer, ChangesNeitherWorldWhenMemoryRunsOut) {
    from.set(boat, ship, Cargo{7, boat});
    from.component<Likes>().symmetric();
    from.add<Likes>(ship, boat);
    const std::uint64_t before = weft::checksum(from);
    std::size_t granted = 0;
    for (; to.size() == 0; ++granted) {
        ASSERT_EQ(weft::checksum(from), before);
        ASSERT_TRUE(from.get<Cargo>(ship).load && from.get<Cargo>(boat, ship).load);
        allocator.fail_after(granted);
        try {
            go();
        } catch (const std::exception&) {
            EXPECT_EQ(to.size(), 0U);
        }
        allocator.recover();
        to.validate();
    }
    EXPECT_GT(granted, 10U);
    EXPECT_EQ(from.size(), 1U);
}

/// Its codec throws on request, which is after the values before it have been redirected.
struct Brittle {
    std::unique_ptr<int> unused;
    Entity who;
    static inline bool breaks = false;
};
struct Crate {
    Brittle content;
};

}  // namespace
}  // namespace sample

template <> struct weft::Codec<sample::Brittle> {
    static Entity encode(const sample::Brittle& brittle) {
        if (sample::Brittle::breaks) throw weft::test::Thrown{};
        return brittle.who;
    }
    static bool decode(Entity who, sample::Brittle& brittle) {
        brittle.who = who;
        return true;
    }
};
template <> inline constexpr bool weft::copyable<sample::Crate> = false;

namespace sample {
namespace {

WEFT_FIELDS(Crate, content);

TEST_F(Transfer, PutsMovedValuesBackAsTheyWereWhenOneThrows) {
    to.spawn_n(10, Health{});
    from.set(boat, ship, Crate{{nullptr, ship}});
    Brittle::breaks = true;
    EXPECT_TRUE(weft::test::throws([&] { go(); }));
    Brittle::breaks = false;
    EXPECT_EQ(to.size(), 10U);
    EXPECT_EQ(from.get<Cargo>(ship).sender, port);
    EXPECT_EQ(from.get<Cargo>(boat).sender, ship);
    EXPECT_EQ(*from.get<Cargo>(boat).load, 6);
}

TEST_F(Transfer, IsCompletedAndHeardInBothWorldsWhenAListenerThrows) {
    weft::test::Log log;
    const weft::ScopedConnection arrival =
        to.component<Boss>().on_add([&](Entity, const Boss& boss) {
            log.push_back("+" + boss.title);
            throw weft::test::Thrown{};
        });
    const weft::ScopedConnection departure = from.component<Boss>().on_remove(
        [&](Entity, const Boss& boss) { log.push_back("-" + boss.title); });
    EXPECT_TRUE(weft::test::throws([&] { go(); }));
    EXPECT_EQ(log, (weft::test::Log{"+Captain", "-Captain"}));
    EXPECT_EQ(from.size(), 1U);
    EXPECT_EQ(to.size(), 2U);
}

TEST_F(Transfer, RewindsInEachWorld) {
    from.component<Cargo>().transient();
    weft::History source{from, 2};
    weft::History target{to, 2};
    source.capture();
    target.capture();
    const std::uint64_t before = weft::checksum(from);
    const Entity first = go()[ship];
    source.rewind();
    target.rewind();
    EXPECT_EQ(weft::checksum(from), before);
    EXPECT_EQ(to.size(), 0U);
    EXPECT_EQ(go()[ship], first);
}

TEST_F(Transfer, RefusesWhatItCannotDo) {
    EXPECT_ERROR(invalid_argument, weft::transfer(from.query<>(), from));
    EXPECT_THROW(weft::transfer(std::as_const(from).query<>(), to), weft::Error);
    struct Rooted {
        Rooted() = default;
        Rooted(Rooted&&) = delete;
        int value = 0;
    };
    from.emplace<Rooted>(boat);
    EXPECT_THAT(EXPECT_ERROR(unsupported, go()), HasSubstr("neither copied nor moved"));
    EXPECT_EQ(from.size(), 3U);
    EXPECT_EQ(*from.get<Cargo>(ship).load, 5);
}

}  // namespace
}  // namespace sample
