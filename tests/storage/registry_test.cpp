#include <utility>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Registry = WorldTest;

template <int> struct Numbered {
    int number;
};

TEST_F(Registry, DescribesItsComponents) {
    const Entity sparse = world.component<Sparse>().id();
    const ComponentInfo info = world.info(sparse);
    EXPECT_TRUE(info.id == sparse && info.size == sizeof(Sparse) &&
                info.alignment == alignof(Sparse));
    EXPECT_TRUE(info.layout == Layout::sparse && !info.exclusive && !info.transient);
    EXPECT_EQ(world.find_component(info.name), sparse);
    EXPECT_EQ(world.find_component("Unknown"), Entity{});
    const Entities all = world.components();
    EXPECT_EQ(std::count(all.begin(), all.end(), sparse), 1);
    EXPECT_TRUE(world.info(world.component<Owning>().transient().id()).transient);
    EXPECT_TRUE(world.is_tag(id_of<Frozen>(world)) && world.is_tag(world.spawn()));
    EXPECT_TRUE(world.alive(sparse) && !world.is_tag(sparse));
}

TEST_F(Registry, LaysOutRunTimeFieldsAsAStruct) {
    struct Mirror {
        std::uint8_t small;
        double wide;
        bool flag;
        Entity other;
        std::int16_t last;
    };
    const Entity id = world.define({.name = "Mixed",
                                    .fields = {{"small", FieldType::u8},
                                               {"wide", FieldType::f64},
                                               {"flag", FieldType::boolean},
                                               {"other", FieldType::entity},
                                               {"last", FieldType::i16}}});
    EXPECT_EQ(world.info(id).size, sizeof(Mirror));
    const Entity e = world.spawn();
    const Mirror value{1, 2.5, true, e, -4};
    world.set_raw(e, id, &value);
    expect_mentions(world.describe(e), {"Mixed", "wide", "2.5", "true", "-4"});
}

TEST_F(Registry, OwnsTheStringsOfRunTimeComponents) {
    const Entity id = world.define({.name = "Label", .fields = {{"text", FieldType::string}}});
    const std::string text(200, 'x');
    const Entities all = spawn_bare(60);
    for (std::size_t i = 0; i < all.size(); i += 2) world.set_raw(all[i], id, &text);
    world.add(all[1], id);
    world.compact();
    std::string copy;
    world.read_raw(all[58], id, &copy);
    EXPECT_EQ(copy, text);
    world.read_raw(all[1], id, &copy);
    EXPECT_EQ(copy, "");
}

TEST_F(Registry, RefusesARepeatedName) {
    define_number(world, "Heat", Layout::paged);
    EXPECT_ERROR(name_conflict, define_number(world, "Heat", Layout::sparse));
    const std::string taken{world.info(world.component<Health>().id()).name};
    EXPECT_ERROR(name_conflict, define_number(world, taken.c_str(), Layout::paged));
    EXPECT_THROW(
        world.define({.name = "Twice", .fields = {{"x", FieldType::i8}, {"x", FieldType::i8}}}),
        Error);
    EXPECT_EQ(world.find_component("Twice"), Entity{});
}

namespace rival {
struct Health {
    int other;
};
WEFT_FIELDS(Health, other);
}  // namespace rival

TEST_F(Registry, RefusesTwoTypesWithOneSavedName) {
    const Entity e = world.spawn(Health{1});
    EXPECT_ERROR(name_conflict, world.set(e, rival::Health{2}));
    EXPECT_FALSE(world.has<rival::Health>(e));
}

TEST_F(Registry, KeepsLocalTypesOfOneNameApart) {
    const Entity e = world.spawn();
    {
        struct Local {
            int number;
        };
        world.set(e, Local{1});
    }
    struct Local {
        int number;
    };
    EXPECT_FALSE(world.has<Local>(e));
    world.set(e, Local{2});
    EXPECT_EQ(world.ids(e).size(), 2U);
}

TEST_F(Registry, RefusesIdsThatAreNullOrDead) {
    const Entity e = world.spawn();
    const Entity dead = world.spawn();
    world.destroy(dead);
    for (const Id id : {Id{}, Id{dead}, Id{any}, pair(dead, e), pair(e, dead), pair(e, Entity{})}) {
        EXPECT_THROW(world.add(e, id), Error) << id;
        EXPECT_THROW(world.spawn_ids(std::array{id_of<Owning>(world), id}), Error) << id;
        EXPECT_FALSE(world.has(e, id)) << id;
    }
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Registry, ForgetsARunTimeComponentThatIsDestroyed) {
    const Entity id = define_number(world, "Heat", Layout::paged);
    const Entity e = untyped().spawn(world, id, 3);
    EXPECT_TRUE(world.destroy(id));
    EXPECT_TRUE(world.ids(e).empty() && !world.find_component("Heat"));
    const Entity again = define_number(world, "Heat", Layout::sparse);
    EXPECT_TRUE(again != id && !world.has(e, again) && !world.alive(id));
    EXPECT_EQ(untyped().read(world, untyped().spawn(world, again, 4), again), 4);
}

TEST_F(Registry, Holds10000ComponentTypes) {
    const Entities holders = spawn_bare(100);
    const Entity collector = world.spawn();
    Entities types;
    for (int i = 0; i < 10'000; ++i) {
        const Layout layout = i % 10 == 0 ? Layout::paged : Layout::sparse;
        types.push_back(define_number(world, ("Type" + std::to_string(i)).c_str(), layout));
        untyped().set(world, holders[types.size() % 100], types.back(), i);
        untyped().set(world, collector, types.back(), -i);
    }
    world.set(collector, Numbered<0>{5});
    EXPECT_EQ(world.ids(collector).size(), 10'001U);
    EXPECT_EQ(world.find_component("Type9999"), types.back());
    EXPECT_EQ(untyped().read(world, holders[0], types.back()), 9999);

    Query<> all_of = world.query<>();
    for (std::size_t i = 0; i < 300; ++i) all_of = all_of.with(types[i]);
    EXPECT_EQ(matches(all_of), Entities{collector});
    world.destroy(collector);
    EXPECT_EQ(matches(world.query<>().with(types.back())), Entities{holders[0]});
}

TEST_F(Registry, GivesEachOf10000EntitiesATagOfItsOwnInLittleMemory) {
    const Entities tags = spawn_bare(10'000);
    const Entities holders = spawn_bare(10'000);
    const std::size_t bytes = allocator.bytes();
    for (std::size_t i = 0; i < tags.size(); ++i) world.add(holders[i], tags[i]);
    EXPECT_LT(allocator.bytes() - bytes, 10'000U * 1000);
    EXPECT_EQ(matches(world.query<>().with(tags[777])), Entities{holders[777]});
    for (std::size_t i = 0; i < tags.size(); ++i) world.destroy(i % 2 == 0 ? tags[i] : holders[i]);
    EXPECT_TRUE(world.ids(holders[0]).empty());
}

}  // namespace
}  // namespace weft::test
