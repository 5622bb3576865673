#include <new>
#include <optional>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

/// Makes calls against an allocator that refuses each of their requests in turn.
class Exhaustion : public WorldTest {
protected:
    /// Expects each refusal to leave the world as it was, and the call to succeed in the end.
    void all_or_nothing(Callback<> call) { retry(call, true); }
    /// For batches, which keep what they finished.
    void stays_valid(Callback<> call) { retry(call, false); }

    /// Expects the call to succeed with no memory at all.
    void needs_no_memory(Callback<> call) {
        allocator.fail_after(0);
        call();
        allocator.recover();
        world.validate();
    }

    void play_scene();

    /// What the listeners and the watch have heard.
    int events = 0;
    /// Whether each retry is granted one request, so that memory which a failed attempt has kept
    /// hides no later request; otherwise one more than the last.
    bool one_at_a_time = true;

private:
    std::string state() {
        std::string text = std::to_string(events) + " " + std::to_string(Tracked::living());
        for (const Query<>& query : {world.query<>(), world.query<>().with<Prefab>()}) {
            for (const Entity e : matches(query))
                text += to_string(e) + std::to_string(world.ids(e).size());
        }
        return text + " " + std::to_string(world.size());
    }

    void retry(Callback<> call, bool atomic) {
        const std::string before = state();
        for (std::size_t attempt = 0; attempt < 2000; ++attempt) {
            const std::size_t granted = one_at_a_time && attempt < 40
                                            ? std::min<std::size_t>(attempt, 1)
                                            : attempt - (one_at_a_time ? 40 : 0);
            allocator.fail_after(granted, attempt % 2 == 0 ? TestAllocator::Failure::returns_null
                                                           : TestAllocator::Failure::throws);
            try {
                call();
                allocator.recover();
                return;
            } catch (const Error& error) {
                ASSERT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
            } catch (const std::bad_alloc&) {
                ASSERT_EQ(attempt % 2, 1U);
            }
            allocator.recover();
            world.validate();
            ASSERT_TRUE(!atomic || state() == before) << "after " << granted << " requests";
        }
        FAIL() << "The call never succeeded.";
    }
};

void Exhaustion::play_scene() {
    const auto hear = [this](Entity) { ++events; };
    std::optional<Watch> watch;
    std::optional<Query<>> changed;
    Entity a;
    Entity b;
    Entity number;
    all_or_nothing([&] { a = world.spawn(); });
    all_or_nothing([&] { b = world.spawn(Owning{}, SparseOwning{}, Split{}, Enemy{}); });
    all_or_nothing([&] { world.spawn_at(Entity{2'000'000'000, 3}, Owning{}); });
    all_or_nothing([&] { world.spawn_in(world.pool("a pool with a long name"), Owning{}); });
    all_or_nothing([&] { world.set_resource(Owning{}); });
    all_or_nothing(
        [&] { number = define_number(world, "A number with a long name", Layout::fields); });
    all_or_nothing([&] { watch = world.query<>().with<Owning>().without<Likes>(any).watch(); });
    all_or_nothing([&] { watch->on_enter(hear); });
    all_or_nothing([&] { watch->on_exit(hear); });
    all_or_nothing([&] { changed = world.query<>().changed<Owning>().removed<Frozen>(); });
    all_or_nothing([&] { changed->each([](Entity) {}); });
    all_or_nothing([&] { world.component<Aims>().exclusive().on_remove(hear); });
    all_or_nothing([&] { world.component<Owning>().on_remove(hear); });
    all_or_nothing([&] { world.component<DockedAt>().on_target_destroyed(Cleanup::destroy); });
    for (const Kind& kind : kinds) {
        if (std::string{kind.name}.starts_with("Defined")) continue;
        Id id = kind.make(world);
        all_or_nothing([&] { kind.access().set(world, a, id, 1); });
        all_or_nothing([&] { kind.access().set(world, b, id, 2); });
        all_or_nothing([&] { kind.access().spawn(world, id, 3); });
        all_or_nothing([&] { kind.access().remove(world, a, id); });
    }
    all_or_nothing([&] { world.add(a, number); });
    all_or_nothing([&] { world.set(b, a, Aims{}); });
    all_or_nothing([&] { world.add<DockedAt>(b, a); });
    all_or_nothing([&] { world.component<Owes>().exclusive(); });

    Entity prefab;
    all_or_nothing([&] { prefab = world.spawn(Prefab{}, Owning{}, Name{"kind"}); });
    all_or_nothing([&] { world.add<ChildOf>(b, prefab); });
    all_or_nothing([&] { world.instantiate(prefab, Health{}); });
    stays_valid([&] { world.instantiate_n(5, prefab); });
    stays_valid([&] { world.reserve<Velocity>(page_size); });
    stays_valid([&] { world.spawn_n(300, Owning{}, Frozen{}); });
    stays_valid([&] { world.query<>().add_all(a); });
    stays_valid([&] { world.query<>().set_all(SparseOwning{}); });
    stays_valid([&] { world.query<>().add_all<Likes>(a); });
    stays_valid([&] { world.remove_all<Frozen>(); });
    all_or_nothing([&] { world.query<>().parents_first().each([](Entity) {}); });
    all_or_nothing([&] { listed(world.descendants(prefab)); });
    all_or_nothing([&] { world.compact(); });
    all_or_nothing([&] { world.set_id_range(5000, 6000); });

    needs_no_memory([&] { world.destroy(a); });
    EXPECT_FALSE(world.alive(b));
    needs_no_memory([&] { world.destroy(number); });
    needs_no_memory([&] { world.destroy(prefab); });
    Query<> everything = world.query<>();
    needs_no_memory([&] { everything.destroy_all(); });
    EXPECT_EQ(world.size(), 0U);
    EXPECT_GT(allocator.refusals(), 100U);
}

TEST_F(Exhaustion, AtEachRequestInTurnLeavesTheWorldValid) { play_scene(); }

TEST_F(Exhaustion, LaterInEachCallLeavesTheWorldValid) {
    one_at_a_time = false;
    play_scene();
}

// The lists that a relation's two indexes share fill up at some point in each of these series.
TEST_F(Exhaustion, NeverLeavesAPairHalfLinked) {
    const Entities e = spawn_bare(2);
    for (int i = 0; i < 40; ++i) {
        const std::string name = "Relation" + std::to_string(i);
        const Entity relation =
            i < 20 ? define_number(world, name.c_str(), Layout::paged) : world.spawn();
        if (i % 3 == 0) world.add(e[0], relation);
        all_or_nothing([&] { world.add(e[0], pair(relation, e[1])); });
    }
}

// Taking the old pair out frees an edge, and may close its blocks. The new one then takes another
// edge and other blocks than it would have before.
TEST_F(Exhaustion, NeverLosesThePairThatAnotherWasToReplace) {
    for (int round = 0; round < 80; ++round) {
        SCOPED_TRACE(round);
        restart({});
        const Entities all = spawn_bare(page_size + 2);
        const Entities e{all[0], all[page_size], all[page_size + 1]};
        const Entity relation = round % 2 == 0 ? world.component<Likes>().id() : world.spawn();
        world.component(relation).exclusive();
        world.add(e[0], pair(relation, e[1]));
        if (round / 2 % 2 == 0) world.add(e[2], pair(relation, e[1]));
        for (int i = 0; i < round / 4; ++i)
            world.add(e[0], world.define({.name = "Tag" + std::to_string(i)}));
        all_or_nothing([&] { world.add(e[0], pair(relation, e[2])); });

        if (round < 4) {
            for (std::size_t i = 0; i < 600; ++i) world.add<DockedAt>(all[i], e[1]);
        }
        const Id valued = pair(relation, world.component<Owning>().id());
        all_or_nothing([&] { world.add(e[0], valued); });
        EXPECT_EQ(listed(world.targets(e[0], relation)), Entities{valued.target()});
    }
}

/// A world whose error handler counts, with entities whose matching depends on each other.
class ShortOfMemory : public Exhaustion {
protected:
    ShortOfMemory() {
        errors = 0;
        WorldOptions options;
        options.on_error = [](const Error&) { ++errors; };
        restart(options);
        ring = spawn_bare(page_size + 100);
        for (std::size_t i = 0; i < ring.size(); ++i)
            world.add<Likes>(ring[(i + 1) % ring.size()], ring[i]);
    }
    ~ShortOfMemory() override { EXPECT_EQ(errors, 0); }

    /// Each member stops matching once the one before it has died.
    Query<> members() { return world.query<>().with<Likes>(any); }

    Entities ring;
    static inline int errors = 0;
};

TEST_F(ShortOfMemory, DestroyAllWorksInAnotherBatch) {
    world.spawn(Enemy{});
    world.component<Enemy>().on_remove([&](Entity) { members().destroy_all(); });
    needs_no_memory([&] { world.query<>().with<Enemy>().remove_all<Enemy>(); });
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(ShortOfMemory, DestroyAllWorksInAnotherAndSparesWhatWasSpawnedMeanwhile) {
    Entities enemies(3);
    world.spawn_n(std::span{enemies}, Enemy{});
    Entity newcomer;
    const ScopedConnection removals = world.component<Enemy>().on_remove([&](Entity enemy) {
        if (enemy != enemies[0]) return;
        world.destroy(enemies[1]);
        newcomer = world.spawn(Enemy{});
        allocator.fail_after(0);
        members().destroy_all();
        EXPECT_TRUE(members().empty());
    });
    world.query<>().with<Enemy>().destroy_all();
    allocator.recover();
    EXPECT_EQ(matches(world.query<>()), Entities{newcomer});
}

TEST_F(ShortOfMemory, DestroyAllWorksParentsFirstAndKeepsItsChanges) {
    world.add<ChildOf>(ring[0], ring[5]);
    const Query<> query = members().added<Likes>().parents_first();
    needs_no_memory([&] { query.destroy_all(); });
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(ShortOfMemory, DestroyAllFinishesBeforeItPassesOnAListenersException) {
    world.component<Likes>().on_remove([](Entity) { throw Thrown{}; });
    needs_no_memory([&] { EXPECT_TRUE(throws([&] { members().parents_first().destroy_all(); })); });
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Exhaustion, LosesNoChangeThatABatchWasToConsume) {
    world.spawn_n(2 * page_size + 1, Health{});
    const Query<> query = world.query<>().added<Health>().parents_first();
    stays_valid([&] { query.remove_all<Health>(); });
    EXPECT_TRUE(world.query<Health>().empty());
}

TEST_F(Exhaustion, DuringConstructionOrTeardownLeaksNothing) {
    TestAllocator own;
    WorldOptions options;
    options.allocator = &own;
    bool built = false;
    for (std::size_t granted = 0; !built; ++granted) {
        own.fail_after(granted);
        try {
            World attempt{options};
            attempt.component<Owning>().on_remove([this](Entity) { ++events; });
            attempt.add<ChildOf>(attempt.spawn(Owning{}), attempt.spawn(Owning{}));
            built = true;
        } catch (const Error& error) {
            ASSERT_EQ(error.code(), ErrorCode::out_of_memory);
        }
        ASSERT_EQ(own.bytes(), 0U);
    }
    EXPECT_GE(events, 2);
}

}  // namespace
}  // namespace weft::test
