#include "mutation/selection.hpp"
#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using RemoveAll = WorldTest;

TEST_F(RemoveAll, WithATargetLooksOnlyAtThatTargetsSources) {
    const Entities targets = spawn_bare(100);
    for (const Entity target : targets) {
        for (int i = 0; i < 3; ++i) spawn_child(target);
        world.add<Likes>(world.spawn(Disabled{}), target);
    }
    const auto selected = [&](Id id) {
        detail::State& state = detail::state_of(detail::Internals::storage(world));
        detail::SlotSet marks{state};
        mark_holders(state, resolve(state, detail::key_of(id)), marks);
        return marks.count();
    };
    const Entity child_of = world.component<ChildOf>().id();
    EXPECT_EQ(selected(pair(child_of, targets[0])), 3U);
    EXPECT_EQ(selected(pair(any, targets[0])), 4U);
    EXPECT_EQ(selected(pair(child_of, any)), 300U);

    world.remove_all<ChildOf>(targets[0]);
    world.remove_all(pair(any, targets[1]));
    EXPECT_EQ(selected(pair(any, any)), 400U - 3 - 4);
    world.destroy(targets[2]);
    EXPECT_EQ(selected(pair(any, targets[2])), 0U);
}

class Batch : public KindTest {
protected:
    /// Builds the same scene twice, with and without listeners, and expects the batch call to leave
    /// the world and the events that the loop does.
    void expect_same(Callback<Query<>&> batch, Callback<Entity> one) {
        for (const bool listening : {false, true}) {
            const Log batched = outcome(listening, batch);
            const Log looped = outcome(listening, [&](Query<>& query) {
                Entities order;
                query.collect(order);
                for (const Entity e : order) {
                    if (world.alive(e)) one(e);
                }
            });
            const auto [left, right] =
                std::mismatch(batched.begin(), batched.end(), looped.begin(), looped.end());
            ASSERT_EQ(batched.size(), looped.size());
            ASSERT_TRUE(left == batched.end()) << *left << " is not " << *right;
        }
    }

private:
    Log outcome(bool listening, Callback<Query<>&> change) {
        restart({});
        Random random;
        Log log;
        const Entities all = spawn_bare(listening ? 100 : 500);
        for (std::size_t i = 0; i < all.size(); ++i) {
            // Whole words of matches and of holders come first, then mixed ones.
            if (i < 200 || random.below(2) == 0) world.add<Enemy>(all[i]);
            if (i / 70 == 1 || (i >= 200 || listening ? random.below(2) == 0 : false))
                set(all[i], 3);
            if (i % 97 == 96) world.add<Disabled>(all[i]);
        }
        std::vector<ScopedConnection> connections;
        for (const Signal signal : {Signal::add, Signal::change, Signal::remove}) {
            if (!listening || (signal == Signal::change && is_tag())) continue;
            connections.emplace_back(listen(signal, [&, signal](Heard heard) {
                log.push_back(std::to_string(static_cast<int>(signal)) + " " +
                              to_string(heard.entity));
                const Entity next = all[(heard.entity.index() + 3) % all.size()];
                if (log.size() % 7 == 0) world.destroy(next);
                if (log.size() % 5 == 0) world.remove<Enemy>(next);
                if (log.size() % 11 == 0) world.spawn(Enemy{});
            }));
        }
        Query<> enemies = world.query<>().with<Enemy>();
        change(enemies);
        world.validate();
        for (const Entity e : all)
            log.push_back(!world.alive(e) ? "dead" : has(e) ? std::to_string(read(e)) : "absent");
        for (const Entity e : spawn_bare(5)) log.push_back(to_string(e));
        return log;
    }
};
WEFT_KIND_SUITE(Batch);

TEST_P(Batch, AddsAsALoopDoes) {
    expect_same([&](Query<>& query) { query.add_all(id); }, [&](Entity e) { add(e); });
}

TEST_P(Batch, SetsAsALoopDoes) {
    expect_same([&](Query<>& query) { set_all(world, query, id, 8); },
                [&](Entity e) { set(e, 8); });
}

TEST_P(Batch, RemovesAsALoopDoes) {
    expect_same([&](Query<>& query) { query.remove_all(id); }, [&](Entity e) { remove(e); });
}

TEST_P(Batch, DestroysAsALoopDoes) {
    expect_same([&](Query<>& query) { query.destroy_all(); }, [&](Entity e) { world.destroy(e); });
}

TEST_P(Batch, MayChangeTheIdThatItsQueryMatches) {
    world.spawn_n(page_size + 300, Enemy{});
    world.query<>().with<Enemy>().without(id).add_all(id);
    EXPECT_EQ(holders().count(), page_size + 300);
    holders().remove_all(id);
    EXPECT_TRUE(holders().empty());
}

TEST_P(Batch, OfTheWorldReachesHiddenHoldersToo) {
    const Entities e = spawn_numbered(3);
    world.add<Disabled>(e[0]);
    world.add<Prefab>(e[1]);
    world.remove_all(id);
    EXPECT_FALSE(has(e[0]) || has(e[1]) || has(e[2]));
}

using TypedBatch = WorldTest;

TEST_F(TypedBatch, AddsSetsAndRemoves) {
    const Entity first = world.spawn(Enemy{}, make<Owning>(5));
    const Entity second = world.spawn(Enemy{});
    auto enemies = world.query<>().with<Enemy>();
    enemies.add_all<Frozen>();
    enemies.add_all<Health>();
    enemies.set_all(world.get<Owning>(first));
    enemies.set_all(make<Split>(6));
    EXPECT_TRUE(world.has<Frozen>(second) && world.get<Health>(second).hp == 0);
    EXPECT_TRUE(world.get<Owning>(second).value == 5 && world.read<Split>(second).value == 6);
    enemies.remove_all<Frozen>();
    world.remove_all<Owning>();
    EXPECT_EQ(world.ids(first).size(), 3U);
}

TEST_F(TypedBatch, SparesAComponentThatTookThePlaceOfAMatch) {
    for (const bool destroying : {false, true}) {
        restart({});
        const Entity first = world.spawn_in(world.pool("first"), Enemy{});
        const Entity second = world.spawn_in(world.pool("second"), Enemy{});
        Entity number;
        const auto free_the_page = [&](Entity entity) {
            if (entity == first && world.destroy(second))
                number = define_number(world, "Number", Layout::paged);
        };
        const ScopedConnection removals = world.component<Enemy>().on_remove(free_the_page);
        world.component<Frozen>().on_add(free_the_page);
        const Query<> enemies = world.query<>().with<Enemy>();
        destroying ? enemies.destroy_all() : enemies.add_all<Frozen>();
        EXPECT_TRUE(world.alive(number) && !world.has<Frozen>(number));
    }
}

TEST_F(TypedBatch, KeepsItsValueWhenAListenerRemovesTheOriginal) {
    const Entity source = world.spawn(make<Owning>(5));
    Entities made(3);
    world.spawn_n(std::span{made}, Enemy{});
    world.component<Owning>().on_add([&](Entity) { world.destroy(source); });
    world.query<>().with<Enemy>().set_all(world.get<Owning>(source));
    EXPECT_EQ(world.get<Owning>(made[2]).value, 5);
}

TEST_F(TypedBatch, KeepsTheOrderOfParentsFirst) {
    const Entities e = spawn_bare(4);
    for (std::size_t i = 1; i < e.size(); ++i) world.add<ChildOf>(e[i - 1], e[i]);
    Entities heard;
    world.component<Frozen>().on_add([&](Entity entity) {
        heard.push_back(entity);
        if (entity == e[2]) world.destroy(e[0]);
    });
    world.query<>().parents_first().add_all<Frozen>();
    EXPECT_EQ(heard, (Entities{e[3], e[2], e[1]}));
}

}  // namespace
}  // namespace weft::test
