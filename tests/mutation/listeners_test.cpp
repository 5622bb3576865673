#include <memory>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

class Listeners : public KindTest {
protected:
    /// Logs the signal's name and the number that came with it.
    Connection record(Signal signal, const char* name) {
        return listen(signal, [this, name](Heard heard) {
            EXPECT_EQ(heard.target, id.target());
            const int number = number_in(heard.value);
            log.push_back(name + std::to_string(number));
        });
    }
    /// The log of these names, each with the number that a holder would have.
    [[nodiscard]] Log entries(std::initializer_list<std::pair<const char*, int>> list) const {
        Log expected;
        for (const auto& [name, number] : list)
            expected.push_back(name + std::to_string(stored(number)));
        return expected;
    }
    /// Listens to the first event only.
    void once(Signal signal, const std::function<void(Heard)>& action) {
        listen(signal, [action, done = std::make_shared<bool>()](Heard heard) {
            if (!std::exchange(*done, true)) action(heard);
        });
    }
    Log log;
};
WEFT_KIND_SUITE(Listeners);

TEST_P(Listeners, HearEveryWayOfAddingAndRemoving) {
    record(Signal::add, "add");
    record(Signal::remove, "remove");
    const Entity e = spawn(1);
    remove(e);
    add(e);
    add(e);
    world.clear(e);
    set(e, 2);
    world.destroy(e);
    EXPECT_EQ(
        log,
        entries({{"add", 1}, {"remove", 1}, {"add", 0}, {"remove", 0}, {"add", 2}, {"remove", 2}}));
}

TEST_P(Listeners, HearOfOverwritesAndModifiedOnly) {
    if (is_tag()) return;
    record(Signal::change, "change");
    const Entity e = world.spawn();
    set(e, 1);
    set(e, 2);
    access.increment_all(world, id);
    access.modified(world, e, id);
    EXPECT_EQ(log, (Log{"change2", "change3"}));
}

TEST_P(Listeners, SeeTheIdInPlaceAndWhetherItsEntityIsDying) {
    const auto look = [&](Heard heard) {
        log.emplace_back(!has(heard.entity)                    ? "absent"
                         : world.being_destroyed(heard.entity) ? "dying"
                                                               : "present");
    };
    listen(Signal::add, look);
    listen(Signal::remove, look);
    remove(spawn());
    world.destroy(spawn());
    EXPECT_EQ(log, (Log{"present", "present", "present", "dying"}));
}

TEST_P(Listeners, AreNotCalledAgainForARemovalUnderWay) {
    for (int sample = 0; sample < 12; ++sample) {
        const auto drop = [&](Entity e, int how) {
            if (how == 0) remove(e);
            if (how == 1) world.destroy(e);
            if (how == 2) world.clear(e);
            if (how == 3) world.remove_all(id);
        };
        const Entity e = spawn(5);
        const ScopedConnection first{listen(Signal::remove, [&](Heard heard) {
            drop(e, sample % 3);
            log.push_back("first" + std::to_string(number_in(heard.value)));
        })};
        const ScopedConnection second{record(Signal::remove, "second")};
        drop(e, sample / 3);
        EXPECT_EQ(std::exchange(log, {}), entries({{"first", 5}, {"second", 5}})) << sample;
        EXPECT_TRUE(!has(e) && world.alive(e) == (sample % 3 != 1 && sample / 3 != 1)) << sample;
        world.validate();
    }
}

TEST_P(Listeners, ThatDestroyTheSpawnedEntityMakeSpawnReturnADeadHandle) {
    once(Signal::add, [&](Heard heard) { world.destroy(heard.entity); });
    record(Signal::add, "add");
    record(Signal::remove, "remove");
    const Entity e = spawn(5);
    EXPECT_TRUE(e && !world.alive(e));
    std::sort(log.begin(), log.end());
    EXPECT_EQ(log, entries({{"add", 5}, {"remove", 5}}));
}

TEST_P(Listeners, GetTheirValueThoughAnEarlierOneReusedItsPlace) {
    for (const bool destroy : {false, true}) {
        restart({});
        once(Signal::add, [&](Heard heard) {
            destroy ? world.destroy(heard.entity) : remove(heard.entity);
            set(destroy ? spawn(6) : heard.entity, 6);
            world.remove_all(id);
        });
        record(Signal::add, "add");
        spawn(5);
        EXPECT_EQ(std::exchange(log, {}), entries({{"add", 6}, {"add", 5}}));
        EXPECT_EQ(Tracked::living(), 0);
        world.validate();
    }
}

TEST_P(Listeners, ThatThrowLetTheChangeAndTheOthersComplete) {
    const ScopedConnection add_thrower{listen(Signal::add, [](Heard) { throw Thrown{}; })};
    const ScopedConnection remove_thrower{listen(Signal::remove, [](Heard) { throw Thrown{}; })};
    record(Signal::add, "add");
    record(Signal::remove, "remove");
    const Entity e = world.spawn();
    EXPECT_TRUE(throws([&] { set(e, 1); }) && has(e));
    EXPECT_TRUE(throws([&] { remove(e); }) && !has(e));
    EXPECT_TRUE(throws([&] { spawn(2); }) && holders().count() == 1);
    EXPECT_TRUE(throws([&] { world.destroy(holders().first()); }) && population() == 1);
    EXPECT_EQ(log, entries({{"add", 1}, {"remove", 1}, {"add", 2}, {"remove", 2}}));
    world.compact();
}

TEST_P(Listeners, CannotAddToOrLinkToADyingEntity) {
    for (const bool strict : {false, true}) {
        strict ? restart_strict() : restart({});
        const Entity e = world.spawn(Enemy{});
        const Entity other = world.spawn();
        const auto refused = [&](Callback<> call) {
            if (strict) EXPECT_ERROR(being_destroyed, call());
            if (!strict) call();
        };
        world.component<Enemy>().on_remove([&](Entity) {
            refused([&] { add(e); });
            refused([&] { set(e, 1); });
            refused([&] { world.add(other, e); });
            refused([&] { world.add<ChildOf>(other, e); });
            refused([&] { world.add(other, pair(e, other)); });
            log.emplace_back(has(e) || !world.ids(other).empty() ? "added" : "refused");
        });
        world.destroy(e);
        world.validate();
    }
    EXPECT_EQ(log, (Log{"refused", "refused"}));
}

using Listening = WorldTest;

TEST_F(Listening, SeesAllOfASpawnedOrDyingEntitysValues) {
    int whole = 0;
    const auto look = [&](Entity e) {
        whole +=
            world.get<Health>(e).hp + world.get<Owning>(e).value + world.read<Split>(e).value == 7
                ? 1
                : 0;
    };
    for (const Id id : {id_of<Health>(world), id_of<Owning>(world), id_of<Split>(world)}) {
        world.component(id.entity()).on_add(look);
        world.component(id.entity()).on_remove(look);
    }
    world.destroy(world.spawn(Health{1}, make<Owning>(2), make<Split>(4)));
    EXPECT_EQ(whole, 6);
}

TEST_F(Listening, IsBalancedWhenTheFirstListenerOfASpawnDestroysIt) {
    Log log;
    for (const Id id : {id_of<Paged>(world), id_of<Owning>(world)}) {
        untyped().listen(world, id, Signal::add, [&](Heard heard) {
            world.destroy(heard.entity);
            log.push_back("add" + std::to_string(number_in(heard.value)));
        });
        untyped().listen(world, id, Signal::remove, [&](Heard heard) {
            log.push_back("remove" + std::to_string(number_in(heard.value)));
        });
    }
    world.spawn(make<Paged>(1), make<Owning>(2));
    std::sort(log.begin(), log.end());
    EXPECT_EQ(log, (Log{"add1", "add2", "remove1", "remove2"}));
}

TEST_F(Listening, MayUseNewTypesDuringADestroy) {
    const Entity other = world.spawn();
    world.component<Health>().on_remove([&](Entity, const Health& health) {
        for (int i = 0; i < 200; ++i) {
            world.add(other,
                      define_number(world, ("N" + std::to_string(i)).c_str(), Layout::sparse));
        }
        world.set(other, Position{});
        world.spawn_n(2 * page_size, Velocity{});
        EXPECT_EQ(health.hp, 3);
    });
    world.destroy(world.spawn(Health{3}, Owning{}));
    EXPECT_EQ(world.ids(other).size(), 201U);
}

TEST_F(Listening, RunsInOrderWhileListenersComeAndGo) {
    std::string log;
    auto frozen = world.component<Frozen>();
    Connection first;
    Connection third;
    first = frozen.on_add([&, name = std::string(50, 'a')](Entity) {
        first.disconnect();
        third.disconnect();
        for (int i = 0; i < 40; ++i) frozen.on_add([](Entity) {});
        frozen.on_add([&](Entity) { log += 'd'; });
        log += name[0];
    });
    frozen.on_add([&](Entity) { log += 'b'; });
    third = frozen.on_add([&](Entity) { log += 'c'; });
    world.spawn(Frozen{});
    world.spawn(Frozen{});
    EXPECT_EQ(log, "abbd");
    EXPECT_FALSE(first.connected());
}

TEST_F(Listening, EndsWithAScopedConnectionUnlessReleased) {
    int calls = 0;
    const auto count = [&calls, tracked = Tracked{}](Entity) { ++calls; };
    Connection released;
    {
        ScopedConnection dropped{world.component<Frozen>().on_add(count)};
        ScopedConnection kept{world.component<Frozen>().on_add(count)};
        dropped = ScopedConnection{world.component<Frozen>().on_add(count)};
        released = kept.release();
    }
    world.spawn(Frozen{});
    EXPECT_TRUE(calls == 1 && released.connected());
    released.disconnect();
    released.disconnect();
    EXPECT_EQ(Tracked::living(), 1);
}

using LastHolder = WorldTest;

TEST_F(LastHolder, IsGoneFromQueriesWhileAListenerStillHasItsValue) {
    std::size_t count = 1;
    world.component<Health>().on_add([&](Entity e, const Health&) {
        world.remove<Health>(e);
        count = world.query<const Health>().count();
    });
    world.spawn(Health{});
    EXPECT_EQ(count, 0U);
}

}  // namespace
}  // namespace weft::test
