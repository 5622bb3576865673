#include "schedule/common.hpp"

namespace schedule_test {
namespace {

struct Events : testing::Test {
    Events() {
        schedule.run(phase::gameplay, "sender",
                     [](Outbox<Hit> out, Time time) { out.send({static_cast<int>(time.tick)}); });
    }
    weft::System reads(weft::Phase phase, const char* name, std::vector<int>& into) {
        return schedule.run(phase, name, [&into](Inbox<Hit> hits) {
            for (const Hit& hit : hits) into.push_back(hit.damage);
        });
    }
    void step(int count) {
        for (int i = 0; i < count; ++i) schedule.step(1);
    }
    World world;
    Schedule schedule{world};
    std::vector<int> early;
    std::vector<int> late;
};

TEST_F(Events, EachReaderGetsEachOnceInOrderWhateverItsRate) {
    std::vector<int> slow;
    reads(phase::input, "early", early);
    reads(phase::gameplay, "late", late);
    reads(phase::render, "slow", slow).run_if([](Time time) { return time.tick % 1000 == 999; });
    step(2000);
    std::vector<int> all(2000);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(late, all);
    EXPECT_EQ(slow, all);
    all.pop_back();
    EXPECT_EQ(early, all);
}

TEST_F(Events, ASystemMissesThoseFromBeforeItWasAddedOrWhileItIsOff) {
    const weft::System reader = reads(phase::input, "early", early);
    step(2);
    reads(phase::render, "late", late);
    reader.enable(false);
    step(2);
    weft::send(world, Hit{50});
    reader.enable();
    weft::send(world, Hit{60});
    step(2);
    EXPECT_THAT(early, ElementsAre(0, 60, 4));
    EXPECT_THAT(late, ElementsAre(2, 3, 50, 60, 4, 5));
}

TEST_F(Events, TheLimitReportsAReaderThatNeverRuns) {
    schedule.set_event_limit(3);
    reads(phase::input, "asleep", early).run_if([] { return false; });
    reads(phase::input, "off", early).enable(false);
    reads(phase::render, "late", late);
    step(3);
    EXPECT_THAT(error_of(ErrorCode::schedule, [&] { step(1); }),
                AllOf(HasSubstr("\"asleep\""), HasSubstr("Hit"), Not(HasSubstr("\"off\""))));
    step(1);
    EXPECT_THAT(late, ElementsAre(0, 1, 2, 3, 4));
}

TEST_F(Events, MoveOnlyOnesDieOnceAllHaveReadThem) {
    const auto alive = std::make_shared<int>();
    std::size_t tokens = 0;
    std::size_t signals = 0;
    schedule.run(phase::input, "reader", [&](Inbox<Token> in, Inbox<Frozen> empty) {
        tokens += in.size();
        for ([[maybe_unused]] const Frozen& signal : empty) ++signals;
    });
    const weft::System sender =
        schedule.run(phase::render, "tokens", [&](Outbox<Token> out, Outbox<Frozen> empty) {
            for (int i = 0; i < 50; ++i) out.send(Token{alive}), empty.send({});
        });
    step(3);
    EXPECT_EQ(alive.use_count(), 51);
    sender.remove();
    step(1);
    EXPECT_EQ(alive.use_count(), 1);
    EXPECT_EQ(tokens, 150U);
    EXPECT_EQ(signals, 150U);
}

TEST_F(Events, AnExclusiveSystemMaySendWhileItReads) {
    schedule.run(phase::render, "echo", [&](World& w, Inbox<Hit> hits) {
        for (const Hit& hit : hits) {
            for (int i = 0; hit.damage == 0 && i < 1000; ++i) weft::send(w, Hit{-1});
            late.push_back(hit.damage);
        }
    });
    step(2);
    EXPECT_EQ(late.size(), 1002U);
    EXPECT_EQ(late.front(), 0);
    EXPECT_EQ(late.back(), 1);

    schedule.run(phase::render, "sneaky", [&] { weft::send(world, Hit{1}); });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { step(1); }), HasSubstr("Outbox"));
}

TEST_F(Events, FindTheirReadersByNameAfterARestore) {
    std::vector<std::vector<int>> read(200);
    const auto add = [&](std::size_t i) {
        return reads(phase::input, std::to_string(i).c_str(), read[i]).run_if([i](Time time) {
            return time.tick == i % 4 || time.tick == 4;
        });
    };
    for (std::size_t i = 0; i < read.size(); ++i) add(i);
    step(4);
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    for (std::size_t i = 0; i < read.size(); i += 3) schedule.system(std::to_string(i)).remove();
    weft::restore(world, snapshot);
    for (std::size_t i = read.size(); i-- > 1;) {
        if (i % 3 == 0) add(i);
    }
    step(1);
    EXPECT_THAT(read[0], IsEmpty());
    for (std::size_t i = 1; i < read.size(); ++i) ASSERT_THAT(read[i], ElementsAre(0, 1, 2, 3));
}

TEST_F(Events, ReachAnotherScheduleOfTheSameWorld) {
    Schedule other{world};
    other.run(phase::input, "sender",
              [&](Inbox<Hit> hits) { late.push_back(static_cast<int>(hits.size())); });
    step(3);
    other.step(1);
    other.step(1);
    EXPECT_THAT(late, ElementsAre(3, 0));
}

}  // namespace
}  // namespace schedule_test
