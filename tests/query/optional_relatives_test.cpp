#include <map>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using OptionalRelatives = WorldTest;

TEST_F(OptionalRelatives, AParentIsNullUnlessItHasTheValue) {
    const Entity root = world.spawn(Health{1}, make<Sparse>(2), Frozen{});
    const Entity child = spawn_child(root);
    const Entity grandchild = spawn_child(child);
    world.spawn_n(page_size, Position{});
    const auto query = std::as_const(world)
                           .query<Parent<const Health>*, const Parent<const Sparse>*,
                                  Parent<const Frozen>*, Parent<const Velocity>*>();
    std::map<Entity, int> sums;
    query.each([&](Entity e, const Parent<const Health>* health, const Parent<const Sparse>* sparse,
                   auto frozen, auto unknown) {
        EXPECT_EQ(unknown, nullptr);
        sums[e] = (health != nullptr ? (*health)->hp : 0) +
                  (sparse != nullptr ? (*sparse)->value : 0) +
                  (frozen != nullptr && frozen->entity() == root ? 4 : 0);
    });
    EXPECT_TRUE(sums.size() == world.size() && query.count() == world.size());
    EXPECT_TRUE(sums[root] == 0 && sums[child] == 7 && sums[grandchild] == 0);
}

TEST_F(OptionalRelatives, PropagateFromTheRootsInOneLoop) {
    const Entity leaf = world.spawn(Health{1});
    const Entity middle = world.spawn(Health{10});
    world.add<ChildOf>(leaf, middle);
    world.add<ChildOf>(middle, world.spawn(Health{100}));
    for (auto [e, health, parent] : world.query<Health, Parent<const Health>*>().parents_first())
        health.hp += parent != nullptr ? (*parent)->hp : 1000;
    EXPECT_EQ(world.get<Health>(leaf).hp, 1111);
}

TEST_F(OptionalRelatives, ATargetIsWrittenOnlyWhereItIs) {
    const Entities all = spawn_bare(3);
    world.set(all[0], all[2], make<Owes>(1));
    const auto changed = world.query<>().changed<Owes>();
    matches(changed);
    Entities targets;
    world.query<Target<Owes>*, Target<Likes>*>().each(
        [&](Entity e, Target<Owes>* debt, Target<Likes>* liked) {
            targets.push_back(debt != nullptr    ? debt->entity()
                              : liked != nullptr ? liked->entity()
                                                 : Entity{});
            if (debt != nullptr) **debt = make<Owes>(5);
            if (e == all[0]) world.add<Likes>(all[2], all[1]);
        });
    EXPECT_EQ(targets, (Entities{all[2], Entity{}, all[1]}));
    EXPECT_EQ(world.get<Owes>(all[0], all[2]).value, 5);
    EXPECT_EQ(matches(changed), Entities{all[0]});
}

TEST_F(OptionalRelatives, AreParametersOfASystem) {
    spawn_child(world.spawn(Health{3}));
    Schedule schedule{world};
    int total = 0;
    schedule.each(
        phase::gameplay, "sum", [&](Parent<const Health>* parent, const Target<ChildOf>* link) {
            total += (parent != nullptr ? (*parent)->hp : 10) + (link != nullptr ? 100 : 0);
        });
    schedule.step(1);
    EXPECT_EQ(total, 113);
}

}  // namespace
}  // namespace weft::test
