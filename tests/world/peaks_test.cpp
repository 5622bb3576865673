// What a full compact() gives back after a peak, and what it must keep.

#include <algorithm>
#include <random>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

constexpr std::size_t peak = 60'000;
/// A small world, with some pages of survivors.
constexpr std::size_t little = 400'000;

using Peaks = WorldTest;
using KindPeaks = KindTest;
WEFT_KIND_SUITE(KindPeaks);

TEST_P(KindPeaks, LeaveLittleBehindWhereverTheSurvivorsLay) {
    const Entities all = spawn_numbered(peak / 2);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % 300 != 299) world.destroy(all[i]);
    }
    Snapshot snapshot;
    capture(world, snapshot);
    for (int round = 0; round < 2; ++round) {
        world.compact();
        world.validate();
        EXPECT_LT(world.stats().bytes, little / 2);
        EXPECT_EQ(holders().count(), 100U);
        for (std::size_t i = 0; i < all.size(); ++i) {
            ASSERT_EQ(world.alive(all[i]), i % 300 == 299);
            if (i % 300 != 299) continue;
            ASSERT_EQ(read(all[i]), stored(static_cast<int>(i)));
        }
        restore(world, snapshot);
    }
}

TEST_F(Peaks, OfLinksTagsWatchesAndFiltersLeaveLittleBehind) {
    const auto changed = world.query<>().changed<Health>();
    Watch watch = world.query<>().with<Health>().watch();
    const Entities all = spawn_bare(peak / 3);
    for (std::size_t i = 1; i < all.size(); ++i) {
        world.set(all[i], Health{1});
        world.add<ChildOf>(all[i - 1], all.back());
        world.add(all[i], all[i - 1]);
        for (const Entity liked : {all.back(), all[i]}) world.set(all[i], liked, make<Owes>(7));
    }
    world.query<>().parents_first().each([](Entity) {});
    watch.drain_entered([](Entity) {});
    const Entity late = define_number(world, "Late", Layout::paged);
    for (std::size_t i = 0; i + 10 < all.size(); ++i) world.destroy(all[i]);
    watch.drain_exited([](Entity) {});
    world.compact();
    EXPECT_LT(world.stats().bytes, little / 2);
    EXPECT_TRUE(world.alive(late));
    EXPECT_EQ(changed.count(), 10U);
    EXPECT_EQ(world.query<>().with<ChildOf>(all.back()).count(), 9U);
    EXPECT_EQ(world.get<Owes>(all[all.size() - 2], all.back()).value, 7);
    EXPECT_EQ(world.get<Owes>(all[all.size() - 2], all[all.size() - 2]).value, 7);
}

TEST_F(Peaks, OfCommandsAndEventsLeaveOnlyWhatWasReserved) {
    Schedule schedule{world};
    std::size_t burst = peak;
    schedule.run(phase::input, "send", [&](Outbox<Position> out, Commands& commands) {
        for (std::size_t i = 0; i < burst; ++i) out.send({});
        for (std::size_t i = 0; burst == peak && i < burst; ++i) commands.destroy(Entity{});
    });
    schedule.run(phase::render, "read", [](Inbox<Position>) {});
    reserve_events<Position>(world, 1000);
    schedule.step(1);
    world.compact();
    EXPECT_LT(world.stats().bytes, little / 4);
    burst = 1000;
    const std::size_t requests = allocator.requests();
    schedule.step(1);
    EXPECT_EQ(allocator.requests(), requests);
}

TEST_F(Peaks, ComeBackOnlyAsFarAsEntitiesDo) {
    const Entities dead = spawn_bare(peak);
    world.query<>().destroy_all();
    world.compact();
    const Entities few = spawn_bare(500);
    EXPECT_LT(world.stats().bytes, little / 4);
    EXPECT_EQ(few[0], Entity(dead.back().index(), 2));
    try {
        world.set(dead[7], Health{});
        ADD_FAILURE();
    } catch (const Error& error) {
        expect_mentions(error.what(), {"was destroyed"});
    }
    world.reserve<Health>(peak);
    const std::size_t requests = allocator.requests();
    world.spawn_n(peak, Health{});
    EXPECT_EQ(allocator.requests(), requests);
    EXPECT_TRUE(detail::Internals::storage(world).entities.far_records.empty());
}

TEST_F(Peaks, KeepTheOrderOfEntitiesAndLeaveThoseThatCannotMove) {
    struct Rooted {
        explicit Rooted(int given) : number(given) {}
        Rooted(Rooted&&) = delete;
        int number;
    };
    world.spawn_n(peak, Position{});
    const Entity rooted = world.spawn_in(world.pool("roots"));
    world.emplace<Rooted>(rooted, 7);
    const Rooted* address = world.find<Rooted>(rooted);
    for (int i = 0; i < 1500; ++i) world.spawn_in(world.pool("late"), Health{i});
    world.query<>().with<Position>().destroy_all();
    EXPECT_EQ(world.compact(), 1500U);
    EXPECT_EQ(world.compact(), 0U);
    EXPECT_EQ(world.find<Rooted>(rooted), address);
    int next = 0;
    world.query<const Health>().each([&](Health health) { ASSERT_EQ(health.hp, next++); });
}

TEST_F(Peaks, LoseNothingToAFailedAllocation) {
    Entities kept;
    const Entities all = spawn_bare(20'000);
    for (int i = 0; i < 10'000; ++i) world.set(all[std::size_t(i)], all.back(), make<Owes>(i));
    for (int i = 0; i < 80; ++i) {
        kept.push_back(i % 2 == 0 ? world.spawn(make<Paged>(i)) : world.spawn());
        world.set(kept.back(), kept.front(), make<Owes>(i));
    }
    for (const Entity entity : all) world.destroy(entity);
    for (std::size_t granted = 0, refusals = 1; allocator.refusals() != refusals; ++granted) {
        refusals = allocator.refusals();
        allocator.fail_after(granted);
        try {
            world.compact();
            world.destroy(world.spawn());
            break;
        } catch (const Error& error) {
            ASSERT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        allocator.recover();
        world.validate();
    }
    EXPECT_LT(world.stats().bytes, little / 2);
    for (int i = 0; i < 80; ++i) EXPECT_EQ(world.get<Owes>(kept[std::size_t(i)], kept[0]).value, i);
}

/// Makes the same calls on a world that is compacted and rewound, and on one that never is.
class Twins {
public:
    explicit Twins(unsigned seed)
        : random_(seed),
          options_{.max_generation = seed % 3 == 0 ? 5U : 1000U},
          base_(seed % 4 == 0 ? 1U << 30U : 0) {
        set_range(0);
    }

    void run() {
        for (int round = 0; round < 50 && !testing::Test::HasFailure(); ++round) {
            change();
            if (below(2) == 0) packed_.compact();
            packings += detail::Internals::storage(packed_).entities.is_packed() ? 1 : 0;
            if (below(3) == 0) rewind();
            if (below(8) == 0) packed_.validate();
        }
    }
    int packings = 0;

private:
    std::size_t below(std::size_t end) { return random_() % end; }

    void set_range(std::uint32_t first) {
        for (World* world : {&plain_, &packed_})
            world->set_id_range(base_ + first, base_ + 1'000'000);
    }

    void spawn(std::size_t count) {
        Entities made(count);
        Entities expected(count);
        plain_.spawn_n(expected);
        if (count < 100) {
            for (Entity& entity : made) entity = packed_.spawn();
        } else {
            packed_.spawn_n(made);
        }
        ASSERT_EQ(made, expected);
        living_.insert(living_.end(), made.begin(), made.end());
    }

    void thin_out() {
        if (below(2) == 0) std::shuffle(living_.begin(), living_.end(), random_);
        if (below(2) == 0) std::ranges::reverse(living_);
        for (const std::size_t left = below(60); living_.size() > left; living_.pop_back()) {
            ASSERT_TRUE(plain_.destroy(living_.back()) && packed_.destroy(living_.back()));
            if (below(50) == 0) dead_.push_back(living_.back());
        }
    }

    void choose_handle() {
        const Entity handle{base_ + static_cast<std::uint32_t>(below(12'000)), 4};
        const auto record = detail::Internals::storage(plain_).entities.record(handle.index());
        if (record.slot < detail::slot_limit || record.generation > 3) return;
        living_.push_back(plain_.spawn_at(packed_.spawn_at(handle)));
    }

    void change() {
        switch (below(12)) {
            case 0: spawn(5000 + below(2000)); [[fallthrough]];
            case 1:
            case 2: thin_out(); break;
            case 3: choose_handle(); break;
            case 4: packed_.reserve<>(below(400)); break;
            case 5: spawn(below(1000)); break;
            case 6:
                if (const auto first = static_cast<std::uint32_t>(below(200)); first < 40)
                    set_range(first);
                break;
            default: spawn(below(40));
        }
        for (const Entity entity : living_) ASSERT_TRUE(packed_.alive(entity));
        for (const Entity entity : dead_) ASSERT_FALSE(packed_.alive(entity));
    }

    // Goes on alone, across a compaction, and comes back.
    void rewind() {
        const std::uint64_t then = history_.capture();
        for (auto left = 1 + below(3); left != 0; --left) {
            packed_.spawn_n(below(4) == 0 ? 6000 : below(100));
            if (below(2) == 0) packed_.query<>().destroy_all();
            if (below(2) == 0) packed_.compact();
            if (below(4) != 0) history_.capture();
        }
        history_.rewind(static_cast<std::size_t>(history_.frame() - then));
    }

    std::minstd_rand random_;
    WorldOptions options_;
    /// High indexes have no place in the dense table, even at the peak.
    std::uint32_t base_;
    World plain_{options_};
    World packed_{options_};
    History history_{packed_, 6};

    Entities living_;
    Entities dead_;
};

TEST(PackedHandles, AreThoseOfAWorldThatWasNeverCompacted) {
    int packings = 0;
    for (unsigned seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        Twins twins{seed};
        twins.run();
        packings += twins.packings;
    }
    EXPECT_GT(packings, 50);
}

}  // namespace
}  // namespace weft::test
