// A program of its own, because it replaces operator new.

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include <weft/snapshot.hpp>

#include "schedule/common.hpp"
#ifdef WEFT_TEST_TBB
#include <weft/tbb.hpp>
#endif

namespace {
std::atomic<std::size_t> news{0};
}

void* operator new(std::size_t size) {
    ++news;
    if (void* memory = std::malloc(size + 1)) return memory;
    throw std::bad_alloc{};
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++news;
    return std::malloc(size + 1);
}
WEFT_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
WEFT_NOINLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace schedule_test {
namespace {

struct CountingAllocator final : weft::Allocator {
    void* allocate(std::size_t size, std::size_t alignment) override {
        if (++requests == fails_at) throw std::bad_alloc{};
        held += size;
        return ::operator new(size, std::align_val_t{alignment});
    }
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
        held -= size;
        ::operator delete(memory, std::align_val_t{alignment});
    }
    std::size_t requests = 0;
    std::size_t held = 0;
    std::size_t fails_at = 0;
};

struct Backwards final : weft::Executor {
    [[nodiscard]] std::size_t concurrency() const override { return 4; }
    void run(std::size_t count, Task task, void* context) override {
        while (count-- > 0) task(context, count);
    }
};

void add_game(World& world, Schedule& schedule) {
    world.set_resource(Score{});
    weft::reserve_events<Hit>(world, 100);
    world.spawn_n(3000, Position{}, Velocity{1});
    schedule.fixed_step(phase::physics, {.delta = 0.5F});
    schedule.each(phase::physics, "move", [](Position& p, const Velocity& v) { p.x += v.x; })
        .parallel();
    schedule
        .each(phase::gameplay, "fire",
              [](Entity e, const Position&, Commands& commands, Outbox<Hit> out, Time time) {
                  if ((e.index() + time.tick) % 10 != 0) return;
                  commands.add<weft::ChildOf>(commands.spawn(Health{1}), e);
                  out.send({1});
              })
        .changed<Position>()
        .parallel();
    schedule.each(phase::gameplay, "expire",
                  [](Entity e, const Health&, Commands& c) { c.destroy(e); });
    schedule
        .run(phase::input, "score",
             [](Inbox<Hit> hits, Res<Score> score, weft::Query<const Health> shots) {
                 score->points += static_cast<int>(hits.size() + shots.without<Frozen>().count());
             })
        .run_if([](Time time) { return time.tick % 3 == 0; });
    schedule.run(phase::render, "draw", [](World& w) { weft::send(w, Hit{}); });
}

void check_steady(weft::Executor& executor) {
    CountingAllocator allocator;
    World world{{.allocator = &allocator}};
    Schedule schedule{world, executor};
    add_game(world, schedule);
    for (int i = 0; i < 20; ++i) schedule.step(1);
    const std::size_t before = allocator.requests + news;
    for (int i = 0; i < 40; ++i) schedule.step(1);
    EXPECT_EQ(allocator.requests + news, before);
    EXPECT_GT(world.resource<Score>().points, 57 * 300);
}

TEST(ScheduleMemory, ASteadyStepAllocatesNothing) {
    weft::SerialExecutor serial;
    check_steady(serial);
    Backwards backwards;
    check_steady(backwards);
#ifdef WEFT_TEST_TBB
    weft::TbbExecutor threads{2};
    check_steady(threads);
#endif
}

struct Counted {
    explicit Counted(int& counter) : transfers(&counter) {}
    Counted(const Counted& other) : transfers(other.transfers) { ++*transfers; }
    Counted(Counted&& other) noexcept : transfers(other.transfers) { ++*transfers; }
    Counted& operator=(const Counted&) = default;
    ~Counted() = default;
    int* transfers;
};

TEST(ScheduleMemory, AValueGoesToItsBufferAndThenStraightToItsPlace) {
    World world{{.fixed_placement = true}};
    Commands commands{world};
    Schedule schedule{world};
    int transfers = 0;
    const Counted value{transfers};
    commands.spawn(value);
    commands.set(world.spawn(), value);
    commands.add(world.spawn(), value);
    commands.emplace<Counted>(world.spawn(), transfers);
    commands.apply();
    EXPECT_EQ(std::exchange(transfers, 0), 7);
    schedule.run(phase::input, "send", [&](Outbox<Counted> out) { out.send(value); });
    schedule.run(phase::input, "read", [](Inbox<Counted>) {});
    schedule.step(1);
    EXPECT_EQ(transfers, 2);
}

TEST(ScheduleMemory, SmallCommandsAreSmallAndLeaveTheBlocksOfLargeOnes) {
    CountingAllocator allocator;
    World world{{.allocator = &allocator}};
    Commands commands{world};
    const Entity entity = world.spawn(Position{});
    const auto record_large = [&] {
        commands.run([bulk = std::array<char, 20'000>{}](World&) { (void)bulk; });
    };
    record_large();
    commands.apply();
    const std::size_t held = allocator.held;
    for (int i = 0; i < 10'000; ++i) commands.set(entity, Position{i});
    EXPECT_LT(allocator.held - held, 10'000U * 42);
    const std::size_t requests = allocator.requests;
    record_large();
    EXPECT_EQ(allocator.requests, requests);
}

struct ReservedEvents : testing::Test {
    ReservedEvents() {
        schedule.run(phase::input, "send", [this](Outbox<Hit> out) {
            for (std::size_t i = 0; i < burst; ++i) out.send({1});
        });
        schedule.run(phase::render, "read", [this](Inbox<Hit> hits) { read = hits.size(); });
        schedule.step(1);
    }
    std::size_t requests_for(std::size_t events) {
        burst = events;
        const std::size_t before = allocator.requests;
        schedule.step(1);
        EXPECT_EQ(read, events);
        return allocator.requests - before;
    }
    CountingAllocator allocator;
    World world{{.allocator = &allocator}};
    Schedule schedule{world};
    std::size_t burst = 1;
    std::size_t read = 0;
};

TEST_F(ReservedEvents, APeakWithinTheRoomAllocatesNothing) {
    weft::reserve_events<Hit>(world, 5000);
    EXPECT_EQ(requests_for(5000), 0U);
    EXPECT_GT(requests_for(20'000), 0U);
}

TEST_F(ReservedEvents, TheRoomOutlastsRestoresAndDoesNotGrowWithThem) {
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    weft::reserve_events<Hit>(world, 5000);
    weft::restore(world, snapshot);
    EXPECT_EQ(requests_for(5000), 0U);
    weft::restore(world, snapshot);
    const std::size_t held = allocator.held;
    for (int i = 0; i < 4; ++i) weft::restore(world, snapshot);
    EXPECT_EQ(requests_for(5000), 0U);
    EXPECT_EQ(allocator.held, held);
}

TEST_F(ReservedEvents, ItIsRefusedBesideAnInboxAndForAnImpossibleCount) {
    EXPECT_THROW(weft::reserve_events<Hit>(world, SIZE_MAX / 2), weft::Error);
    EXPECT_EQ(requests_for(1), 0U);
    schedule.run(phase::gameplay, "grow",
                 [](World& same, Inbox<Hit>) { weft::reserve_events<Hit>(same, 5000); });
    EXPECT_THROW(schedule.step(1), weft::Error);
    world.validate();
}

TEST(ScheduleMemory, AnyFailedAllocationLeavesTheWorldValidAndLeaksNothing) {
    Backwards executor;
    for (std::size_t nth = 1;; ++nth) {
        CountingAllocator allocator;
        bool failed = false;
        {
            World world{{.allocator = &allocator}};
            allocator.fails_at = allocator.requests + nth;
            try {
                Schedule schedule{world, executor};
                add_game(world, schedule);
                try {
                    schedule.step(1);
                } catch (const std::exception&) {
                    failed = true;
                    schedule.step(1);
                }
            } catch (const std::bad_alloc&) {
                ASSERT_FALSE(std::exchange(failed, true)) << "A second step failed too.";
            }
            allocator.fails_at = 0;
            world.validate();
        }
        ASSERT_EQ(allocator.held, 0U) << "allocation " << nth;
        if (!failed) break;
    }
}

}  // namespace
}  // namespace schedule_test
