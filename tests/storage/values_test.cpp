#include <memory>
#include <string>
#include <tuple>
#include <variant>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Values = WorldTest;

struct MoveOnly {
    std::unique_ptr<int> number;
};

template <Layout> struct Immovable {
    explicit Immovable(int initial) : number(initial) {}
    Immovable(const Immovable&) = delete;
    Immovable& operator=(const Immovable&) = delete;
    int number;
    Tracked tracked;
};

template <std::size_t alignment, Layout> struct alignas(alignment) Aligned {
    int number;
};

/// Throws from the constructor that finds the fuse at zero.
template <Layout> struct Fragile {
    static inline int fuse = -1;
    Fragile() { burn(); }
    Fragile(const Fragile&) { burn(); }
    Fragile& operator=(const Fragile&) = default;
    static void burn() {
        if (fuse-- == 0) throw Thrown{};
    }
    Tracked tracked;
};

}  // namespace
}  // namespace weft::test

template <weft::Layout layout>
inline constexpr weft::Layout weft::layout_of<weft::test::Immovable<layout>> = layout;
template <std::size_t alignment, weft::Layout layout>
inline constexpr weft::Layout weft::layout_of<weft::test::Aligned<alignment, layout>> = layout;
template <weft::Layout layout>
inline constexpr weft::Layout weft::layout_of<weft::test::Fragile<layout>> = layout;

namespace weft::test {
namespace {

TEST_F(Values, AreReadAndWrittenSinglyOrTogether) {
    const Entity e = world.spawn(Position{1, 2}, Health{3});
    world.emplace<Velocity>(e, 4.0F, 5.0F);
    world.get_mut<Health>(e).hp += 10;
    world.find_mut<Position>(e)->x = 6;
    const auto [position, velocity] = world.get<Position, Velocity>(e);
    EXPECT_TRUE(position.x == 6 && position.y == 2 && velocity.y == 5);
    EXPECT_EQ(&position, world.find<Position>(e));
    EXPECT_EQ(world.read<Health>(e).hp, 13);
    EXPECT_TRUE((world.has<Position, Health>(e) && !world.has<Position, Frozen>(e)));
    EXPECT_ERROR(present, world.emplace<Health>(e, 1));
    EXPECT_ERROR(absent, world.get<Position, Paged>(e));
    EXPECT_TRUE(world.find_mut<Paged>(e) == nullptr);
    world.destroy(e);
    EXPECT_ERROR(dead_entity, world.emplace<Health>(e, 1));
}

TEST_F(Values, MayBeMoveOnly) {
    const Entity e = world.spawn(MoveOnly{std::make_unique<int>(1)});
    world.set(e, MoveOnly{std::make_unique<int>(2)});
    world.compact();
    EXPECT_EQ(*world.get<MoveOnly>(e).number, 2);
    const MoveOnly other;
    EXPECT_ERROR(unsupported, world.set_raw(e, id_of<MoveOnly>(world), &other));
}

TEST_F(Values, AreCopiedFromLvaluesWithoutBeingMovedFrom) {
    std::string text(100, 'x');
    const Entity first = world.spawn(text);
    world.set(world.spawn(), text);
    world.set(first, text);
    world.spawn_n(3, std::string(100, 'x'));
    world.query<const std::string>().each([&](const std::string& s) { EXPECT_EQ(s, text); });
    EXPECT_EQ(text.size(), 100U);
}

template <Layout layout> void expect_immovable_values_stay(World& world) {
    using T = Immovable<layout>;
    Entities all(2 * page_size);
    world.spawn_n(std::span{all});
    const Entity e = all[1500];
    EXPECT_ERROR(unsupported, world.add(e, id_of<T>(world)));
    world.emplace<T>(e, 7);
    world.set(e, Health{1});
    const T* address = world.find<T>(e);
    for (std::size_t i = 0; i < 1400; ++i) world.destroy(all[i]);
    world.compact();
    EXPECT_TRUE(world.find<T>(e) == address && address->number == 7);
}

TEST_F(Values, MayBeImmovableAndLackADefaultConstructor) {
    expect_immovable_values_stay<Layout::paged>(world);
    expect_immovable_values_stay<Layout::sparse>(world);
}

TEST_F(Values, MayHideWhatCannotBeCopiedInAPairATupleOrAVariant) {
    using Owners = std::vector<std::unique_ptr<int>>;
    struct Plan {
        std::variant<int, Owners> steps;
    };
    static_assert(!copyable<std::pair<Owners, int>> && !copyable<std::tuple<int, Owners>>);
    struct Choice {
        std::variant<int, std::string> choice;
        std::optional<std::string> name;
    };
    static_assert(copyable<Choice>);
    static_assert(copyable<std::tuple<int&, std::variant<int, std::string>>>);
    EXPECT_ERROR(unsupported, world.instantiate(world.spawn(Prefab{}, Plan{Owners(2)})));
}

TEST_F(Values, ThatCannotBeOverwrittenCanStillBeSpawned) {
    struct Serial {
        const std::string text;
    };
    const Serial serial{"a text too long to lie within the string"};
    const Entity prefab = world.spawn(Prefab{}, serial);
    world.spawn_n(2, serial);
    world.instantiate(prefab);
    world.instantiate(prefab, Serial{serial.text});
    Commands commands{world};
    commands.spawn(serial);
    commands.apply();
    std::size_t alike = 0;
    world.query<const Serial>().each([&](const Serial& s) { alike += s.text == serial.text; });
    EXPECT_EQ(alike, 5U);
}

TEST_F(Values, AreAlignedInEveryPlace) {
    using Line = Aligned<64, Layout::paged>;
    using Wide = Aligned<256, Layout::paged>;
    using Rare = Aligned<256, Layout::sparse>;
    std::uintptr_t misalignment = 0;
    const auto inspect = [&](const void* value, std::size_t alignment) {
        misalignment |= reinterpret_cast<std::uintptr_t>(value) % alignment;
    };
    world.set_resource(Wide{});
    inspect(&world.resource<Wide>(), 256);
    const Entity target = world.spawn();
    const std::array<Id, 4> ids{id_of<Line>(world), id_of<Wide>(world), id_of<Rare>(world),
                                pair(world.component<Wide>().id(), target)};
    const Entities all = spawn_bare(300);
    for (int round = 0; round < 2; ++round) {
        for (const Entity e : all) {
            for (const Id id : ids) {
                world.add(e, id);
                inspect(world.get_raw(e, id), id == ids[0] ? 64 : 256);
            }
        }
        world.compact();
    }
    EXPECT_EQ(misalignment, 0U);
}

template <Layout layout> void expect_throwing_constructors_change_nothing(World& world) {
    using T = Fragile<layout>;
    const T value;
    const Entity e = world.spawn();
    const Id id = id_of<T>(world);
    const auto attempt = [&](Callback<> call) {
        const std::size_t size = world.size();
        const int living = Tracked::living();
        T::fuse = 0;
        EXPECT_TRUE(throws(call));
        EXPECT_TRUE(world.ids(e).empty() && world.size() == size && Tracked::living() == living);
        world.validate();
        call();
        EXPECT_GT(Tracked::living(), living);
        world.clear(e);
    };
    attempt([&] { world.emplace<T>(e); });
    attempt([&] { world.add<T>(e); });
    attempt([&] { world.set(e, value); });
    attempt([&] { world.add(e, id); });
    attempt([&] { world.set_raw(e, id, &value); });
    attempt([&] { world.set(e, e, value); });
    attempt([&] { world.spawn(Owning{}, value, SparseOwning{}); });
    attempt([&] { world.spawn_at(Entity{5000 + e.index(), 1}, value); });
    attempt([&] { world.spawn_ids(std::array{id_of<Owning>(world), id}); });
    attempt([&] { world.set_resource(value); });
}

TEST_F(Values, WhoseConstructorThrowsChangeNothing) {
    expect_throwing_constructors_change_nothing<Layout::paged>(world);
    expect_throwing_constructors_change_nothing<Layout::sparse>(world);
}

TEST_F(Values, WhoseConstructorThrowsDoNotUseUpAHandle) {
    using T = Fragile<Layout::paged>;
    const T value;
    T::fuse = 0;
    EXPECT_TRUE(throws([&] { world.spawn(value); }));
    EXPECT_EQ(world.spawn(), (Entity{0, 1}));
}

TEST_F(Values, WhoseConstructorThrowsLeaveTheOldTargetOfAnExclusiveRelation) {
    using T = Fragile<Layout::paged>;
    world.component<T>().exclusive();
    const Entities e = spawn_bare(3);
    world.add<T>(e[0], e[1]);
    T::fuse = 0;
    EXPECT_TRUE(throws([&] { world.add<T>(e[0], e[2]); }));
    EXPECT_EQ(world.target<T>(e[0]), e[1]);
}

TEST_F(Values, ABatchKeepsTheEntitiesThatItFinished) {
    using T = Fragile<Layout::paged>;
    const T value;
    T::fuse = 70;
    EXPECT_TRUE(throws([&] { world.spawn_n(100, Owning{}, value); }));
    // The first copy was the call's own argument.
    EXPECT_EQ(world.size(), 69U);
    EXPECT_EQ(Tracked::living(), 1 + 2 * 69);

    world.remove_all<T>();
    T::fuse = 66;
    EXPECT_TRUE(throws([&] { world.query<>().add_all<T>(); }));
    EXPECT_EQ(world.query<>().with<T>().count(), 66U);
}

TEST_F(Values, WhoseMoveMayThrowAreNotMovedByCompaction) {
    using T = Fragile<Layout::paged>;
    const Entities all = spawn_bare(100);
    for (std::size_t i = 0; i < all.size(); i += 2) world.add<T>(all[i]);
    T::fuse = 0;
    EXPECT_FALSE(throws([&] { world.compact(); }));
    T::fuse = -1;
    EXPECT_EQ(Tracked::living(), 50);
}

TEST_F(Values, MayBeHuge) {
    struct Huge {
        std::array<char, 20'000> bytes;
    };
    const Entity e = world.spawn();
    world.add<Huge>(e);
    EXPECT_EQ(world.get<Huge>(e).bytes.back(), 0);
}

TEST_F(Values, KeepTheirAddressThrough100000OtherEntities) {
    const Entity e = world.spawn(Health{7});
    const Health& health = world.get<Health>(e);
    Entities others(100'000);
    world.spawn_n(std::span{others}, Health{1});
    for (const Entity other : others) world.add<Frozen>(other);
    for (const Entity other : others) world.destroy(other);
    EXPECT_TRUE(&health == world.find<Health>(e) && health.hp == 7);
}

/// Runs an action from its constructor or its destructor.
struct Meddler {
    static inline const Callback<>* on_construct = nullptr;
    static inline const Callback<>* on_destroy = nullptr;
    Meddler() { run(on_construct); }
    ~Meddler() { run(on_destroy); }
    static void run(const Callback<>*& action) {
        if (action != nullptr) (*std::exchange(action, nullptr))();
    }
    Tracked tracked;
};

// Such a change may be carried out or refused, but must not damage the world.
TEST_F(Values, ThatChangeTheWorldFromAConstructorOrDestructorDoNoDamage) {
    for (int sample = 0; sample < 16; ++sample) {
        const Entity e = world.spawn(Owning{});
        const auto meddle = [&] {
            try {
                if (sample % 4 == 0) world.destroy(e);
                if (sample % 4 == 1) world.remove<Meddler>(e);
                if (sample % 4 == 2) world.add<Meddler>(e);
                if (sample % 4 == 3) world.spawn_n(page_size, Owning{});
            } catch (const Error& error) {
                EXPECT_NE(error.code(), ErrorCode::corrupt);
            }
        };
        const Callback<> action{meddle};
        (sample < 4 ? Meddler::on_construct : Meddler::on_destroy) = &action;
        world.emplace<Meddler>(e);
        if (sample / 4 == 1) world.remove<Meddler>(e);
        if (sample / 4 == 2) world.remove_all<Meddler>();
        world.destroy(e);
        world.validate();
        world.query<>().destroy_all();
        ASSERT_EQ(Tracked::living(), 0) << sample;
    }
}

}  // namespace
}  // namespace weft::test
