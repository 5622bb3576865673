#include "flow/flow.hpp"

namespace schedule_test {
namespace {

using weft::Bubble;

struct Bubbling : Flow {
    Bubbling() {
        world.add<weft::ChildOf>(panel, window);
        world.add<weft::ChildOf>(button, panel);
    }
    weft::Connection hears(Entity entity, const char* name, Bubble result = Bubble::proceed) {
        return weft::listen<Hit>(world, entity, [this, name, result, held = token](Entity, Hit&) {
            log.emplace_back(name);
            return result;
        });
    }
    template <class Action> void does(Entity entity, Action action) {
        weft::listen<Hit>(world, entity, [action](Entity, Hit&) { action(); });
    }
    Log hit(Entity entity) {
        weft::emit(world, entity, Hit{});
        return take();
    }
    [[nodiscard]] long listeners() const { return token.use_count() - 1; }

    std::shared_ptr<int> token = std::make_shared<int>();
    Entity window = world.spawn();
    Entity panel = world.spawn();
    Entity button = world.spawn(Health{});
};

TEST_F(Bubbling, AnEventGoesUpUntilItIsStoppedAndSiblingListenersStillHearIt) {
    hears(window, "window");
    hears(button, "button");
    weft::listen<Score>(world, button, [&](Entity, Score&) { log.emplace_back("other type"); });
    EXPECT_THAT(hit(button), ElementsAre("button", "window"));
    EXPECT_THAT(hit(panel), ElementsAre("window"));
    hears(panel, "stop", Bubble::stop);
    hears(panel, "panel");
    EXPECT_EQ(weft::emit(world, button, Hit{}), Bubble::stop);
    EXPECT_THAT(take(), ElementsAre("button", "stop", "panel"));
    EXPECT_EQ(weft::emit(world, button, Frozen{}), Bubble::proceed);
}

TEST_F(Bubbling, ListenersShareTheEventAndLearnWhereItBegan) {
    for (const Entity entity : {panel, window}) {
        weft::listen<Hit>(world, entity, [&, entity](Entity at, Hit& hit, Entity origin) {
            EXPECT_TRUE(at == entity && origin == button);
            hit.damage /= 2;
        });
    }
    Hit hit{8};
    weft::emit(world, button, std::as_const(hit));
    EXPECT_EQ(hit.damage, 8);
    weft::emit(world, button, hit);
    EXPECT_EQ(hit.damage, 2);
}

TEST_F(Bubbling, TheLivingAncestorsHearAnEventWhoseListenerDestroysTheWay) {
    does(button, [&] { world.destroy(panel); });
    const weft::Connection dead = hears(button, "button");
    hears(panel, "panel");
    hears(window, "window");
    EXPECT_THAT(hit(button), ElementsAre("window"));
    EXPECT_FALSE(dead.connected());
}

TEST_F(Bubbling, ReparentingChangesTheWayOfTheNextEventOnly) {
    const Entity dialog = world.spawn();
    does(button, [&] { world.add<weft::ChildOf>(button, dialog); });
    hears(window, "window");
    hears(dialog, "dialog");
    EXPECT_THAT(hit(button), ElementsAre("window"));
    EXPECT_THAT(hit(button), ElementsAre("dialog"));
}

TEST_F(Bubbling, ListenersMayDisconnectConnectAndEmit) {
    weft::Connection self;
    weft::Connection next;
    self = weft::listen<Hit>(world, button, [&](Entity, Hit&) {
        self.disconnect();
        next.disconnect();
        for (int i = 0; i < 100; ++i) hears(world.spawn(), "elsewhere");
        hears(button, "new");
        weft::emit(world, panel, Hit{});
    });
    next = hears(button, "disconnected");
    hears(window, "window");
    EXPECT_THAT(hit(button), ElementsAre("window", "window"));
    EXPECT_THAT(hit(button), ElementsAre("new", "window"));
}

TEST_F(Bubbling, AnExceptionFollowsTheWholeWay) {
    does(button, [&] { world.compact(); });
    hears(window, "window");
    error_of(ErrorCode::locked, [&] { hit(button); });
    EXPECT_THAT(log, ElementsAre("window"));
}

TEST_F(Bubbling, ADyingEntityCanStillEmit) {
    const weft::ScopedConnection deaths = world.component<Health>().on_remove(
        [&](Entity entity) { weft::emit(world, entity, Hit{}); });
    hears(button, "button");
    hears(window, "window");
    world.destroy(window);
    EXPECT_THAT(log, ElementsAre("button", "window"));
}

TEST_F(Bubbling, AQuerysListenerServesEveryMatchAfterItsOwn) {
    weft::listen<Hit>(world.query<>().with<Health>(), [&](Entity at, const Hit&) {
        log.emplace_back(at == button ? "match" : "later match");
    });
    hears(button, "own");
    world.set(window, Health{});
    EXPECT_THAT(hit(button), ElementsAre("own", "match", "later match"));
}

TEST_F(Bubbling, CommandsEmitInTheirOrderAndSkipTheDead) {
    weft::listen<Token>(world, window, [&](Entity, Token&) { log.emplace_back("token"); });
    const weft::System system = schedule.run(phase::input, "click", [&](Commands& commands) {
        const weft::Pending fresh = commands.spawn();
        commands.emit(fresh, Token{token});
        commands.add<weft::ChildOf>(fresh, panel);
        commands.emit(fresh, Token{token});
        commands.destroy(button);
        commands.emit(button, Token{token});
    });
    steps(1);
    EXPECT_THAT(log, ElementsAre("token"));
    EXPECT_EQ(system.info().skipped_commands, 1U);
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Bubbling, MistakesSayWhatToWrite) {
    world.destroy(button);
    error_of(ErrorCode::dead_entity, [&] { hit(button); });
    error_of(ErrorCode::dead_entity, [&] { hears(button, ""); });
    schedule.run(phase::input, "shared", [&] { hit(panel); });
    EXPECT_THAT(error_of(ErrorCode::system_failed, [&] { steps(1); }), HasSubstr("commands.emit"));
}

TEST_F(Bubbling, TheListenersOfTheDeadAreDestroyedAndDoNotPileUp) {
    for (int i = 0; i < 2000; ++i) {
        const Entity bullet = world.spawn();
        EXPECT_THAT(hit(bullet), IsEmpty());
        hears(bullet, "bullet");
        world.destroy(bullet);
        ASSERT_LE(listeners(), 2);
    }
    steps(1);
    EXPECT_EQ(listeners(), 0);
}

TEST_F(Bubbling, ListenersComeBackWithTheirEntityWhileAFrameHoldsIt) {
    const Entity remote = world.spawn_at(Entity{3'000'000, 7});
    weft::History history{world, 3};
    history.capture();
    const weft::Connection connection = hears(button, "button");
    hears(remote, "remote");
    const auto destroy_and_wait = [&](int frames) {
        world.destroy(button);
        world.destroy(remote);
        for (int i = 0; i < frames; ++i) {
            history.capture();
            steps(1);
        }
    };
    destroy_and_wait(2);
    history.rewind();
    EXPECT_FALSE(connection.connected());
    history.rewind(2);
    world.compact();
    EXPECT_TRUE(connection.connected());
    EXPECT_THAT(hit(button), ElementsAre("button"));
    EXPECT_THAT(hit(remote), ElementsAre("remote"));
    destroy_and_wait(3);
    EXPECT_EQ(listeners(), 0);
}

TEST_F(Bubbling, AHandleThatAReplayIssuesAgainHasNoOldListeners) {
    weft::Snapshot before;
    weft::capture(world, before);
    const Entity first = world.spawn();
    hears(first, "first");
    weft::Snapshot after;
    weft::capture(world, after);
    weft::restore(world, before);
    weft::restore(world, after);
    EXPECT_THAT(hit(first), ElementsAre("first"));
    weft::restore(world, before);
    ASSERT_EQ(world.spawn(), first);
    EXPECT_THAT(hit(first), IsEmpty());
    hears(first, "second");
    EXPECT_THAT(hit(first), ElementsAre("second"));
    EXPECT_EQ(listeners(), 1);
}

TEST_F(Bubbling, AnotherWorldsSnapshotKeepsOnlyTheListenersOfHandlesThatStayAlive) {
    hears(window, "window");
    hears(button, "button");
    weft::Snapshot foreign;
    weft::capture(weft::clone(world), foreign);
    world.destroy(button);
    weft::restore(world, foreign);
    EXPECT_THAT(hit(button), ElementsAre("window"));
    world = World{};
    EXPECT_EQ(listeners(), 0);
}

}  // namespace
}  // namespace schedule_test
