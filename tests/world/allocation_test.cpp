#include <cstdlib>
#include <new>

#include "support/fixtures.hpp"

namespace weft::test {
namespace {

using Allocation = WorldTest;

/// Calls of operator new that the world's allocator did not make.
std::size_t stray_allocations = 0;
const TestAllocator* watched_allocator = nullptr;

/// A frame that uses every kind of change, and leaves as many entities as it found.
class SteadyScene {
public:
    explicit SteadyScene(World& world) : world_(world) {
        world.component<Aims>().exclusive();
        world.component<Owning>().on_remove([this](Entity) { ++events; });
        watch_.on_enter([this](Entity) { ++events; });
        world.spawn_n(std::span{units_}, Position{}, Health{});
        world.add<ChildOf>(world.spawn(Velocity{}), prefab_);
        found_.reserve(units_.size());
    }

    void frame() {
        for (int i = 0; i < 40; ++i) {
            const Entity shot = world_.spawn(Position{}, Owning{}, Sparse{}, Split{}, Enemy{});
            world_.add<ChildOf>(world_.spawn(Position{}), shot);
            world_.set(unit(), shot, Owes{});
            world_.set(unit(), unit(), Aims{});
            world_.add(unit(), shot);
            world_.add<Frozen>(unit());
            world_.get_mut<Health>(unit()).hp++;
        }
        world_.spawn_n(page_size, Paged{}, Enemy{});
        world_.instantiate(prefab_, Enemy{});
        world_.query<Position>().without<Frozen>().each([](Position& p) { p.x += 1; });
        for (auto [e, health] : world_.query<const Health>().with<Frozen>())
            world_.remove<Frozen>(e);
        world_.query<Paged>().spans([](std::span<Paged> run) { run[0].value = 1; });
        ordered_.each([](Position& p, Parent<const Position> up) { p.y = up->y; });
        changed_.collect(found_);
        for (const Entity source : world_.sources<Aims>(unit())) world_.remove<Aims>(source, any);
        events += world_.query<>().with<Aims>(unit()).count();
        watch_.drain_entered([](Entity) {});
        world_.query<>().with<Enemy>().add_all<Frozen>();
        world_.query<>().with<Enemy>().destroy_all();
        watch_.drain_exited([](Entity) {});
    }

    std::size_t events = 0;

private:
    Entity unit() { return units_[next_++ * 7 % units_.size()]; }

    World& world_;
    std::array<Entity, 500> units_{};
    std::size_t next_ = 0;
    Entities found_;
    Entity prefab_ = world_.spawn(Prefab{}, Velocity{});
    Watch watch_ = world_.query<>().with<Sparse>().watch();
    Query<> changed_ = world_.query<>().changed<Health>();
    Query<Position, Parent<const Position>> ordered_ =
        world_.query<Position, Parent<const Position>>().parents_first();
};

TEST_F(Allocation, ComesFromTheAllocatorAloneAndStopsInASteadyFrame) {
    {
        SteadyScene scene{world};
        watched_allocator = &allocator;
        for (int frame = 0; frame < 30; ++frame) scene.frame();
        const std::size_t requests = allocator.requests();
        for (int frame = 0; frame < 60; ++frame) scene.frame();
        const std::size_t steady = allocator.requests() - requests;
        world.compact();
        watched_allocator = nullptr;
        EXPECT_EQ(steady, 0U);
        EXPECT_EQ(stray_allocations, 0U);
        EXPECT_GE(scene.events, 90U * 80);
        restart({});
    }
}

TEST_F(Allocation, IsNotNeededAfterReserve) {
    world.reserve<Position, Sparse, Split, Frozen>(5000);
    const std::size_t requests = allocator.requests();
    for (int i = 0; i < 5000; ++i) world.spawn(Position{}, Sparse{}, Split{}, Frozen{});
    EXPECT_EQ(allocator.requests(), requests);
}

TEST_F(Allocation, IsNotNeededForLinksAfterReserve) {
    const Entities e = spawn_bare(3000);
    world.set(e[0], e[1], Owes{});
    world.reserve<ChildOf>(e.size());
    std::size_t requests = allocator.requests();
    for (std::size_t i = 1; i < e.size(); ++i) world.add<ChildOf>(e[i], e[i / 2]);
    EXPECT_EQ(allocator.requests(), requests);

    const Entities others = spawn_bare(6 * page_size);
    world.reserve<ChildOf>(6);
    requests = allocator.requests();
    for (std::size_t i = 0; i < others.size(); i += page_size)
        world.add<ChildOf>(others[i], others[i + 1]);
    EXPECT_EQ(allocator.requests(), requests);

    world.reserve<Owes>(e.size());
    requests = allocator.requests();
    for (std::size_t i = 0; i < e.size(); ++i) world.set(e[i / 2 * 2], e[i], Owes{});
    EXPECT_EQ(allocator.requests(), requests);

    world.reserve<Position, Pair<Likes, Health>>(e.size());
    requests = allocator.requests();
    for (std::size_t i = 0; i < e.size(); ++i) world.spawn(Position{}, Pair<Likes, Health>{});
    EXPECT_EQ(allocator.requests(), requests);
}

TEST_F(Allocation, OfAnAbsurdAmountIsAnError) {
    const Entity prefab = world.spawn(Prefab{});
    EXPECT_ERROR(invalid_argument, world.reserve<Position>(~std::size_t{0}));
    EXPECT_ERROR(invalid_argument, world.spawn_n(~std::size_t{0}, Position{}));
    EXPECT_ERROR(invalid_argument, world.instantiate_n(~std::size_t{0}, prefab));
    EXPECT_EQ(world.size(), 1U);
}

using Rounds = WorldTest;

TEST_F(Rounds, OfRestoringAndCompactingTakeNoMoreMemory) {
    world.spawn_n(100, Name{"orc"});
    world.spawn_n(2 * page_size, Owning{}, SparseOwning{}, Split{});
    Snapshot snapshot;
    capture(world, snapshot);
    History history{world, 2};
    history.capture();
    std::size_t warm = 0;
    for (int round = 1; round <= 40; ++round) {
        round % 2 == 0 ? restore(world, snapshot) : history.rewind();
        world.compact();
        if (round == 10) warm = allocator.bytes();
    }
    EXPECT_LE(allocator.bytes(), warm);
}

}  // namespace
}  // namespace weft::test

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    const auto* allocator = weft::test::watched_allocator;
    if (allocator != nullptr && !allocator->busy()) ++weft::test::stray_allocations;
    return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc{};
}
// Inlined, these would look to GCC like free() of a block from new.
WEFT_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
WEFT_NOINLINE void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
