// Times linked prefabs, for docs/prefabs.md.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include <weft/io.hpp>
#include <weft/prefab.hpp>

namespace {

struct Stats {
    int speed = 1;
    int armour = 0;
    float reach = 1;
};
WEFT_FIELDS(Stats, speed, armour, reach);
struct Position {
    float x = 0;
    float y = 0;
};
WEFT_FIELDS(Position, x, y);
struct Mesh {
    int number = 1;
};
WEFT_FIELDS(Mesh, number);

/// Prints the least time of some runs, in nanoseconds for each of `count`.
template <class Work> void report(const char* what, std::size_t count, int runs, Work work) {
    std::chrono::duration<double, std::nano> least = std::chrono::hours{1};
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
    std::printf("%-52s %10.1f ns\n", what, least.count() / static_cast<double>(count));
}

weft::Entity make_kind(weft::World& world) {
    world.component<Mesh>().shared();
    return world.spawn(weft::Prefab{}, Stats{}, Position{}, Mesh{});
}

void change(weft::World& world, weft::Entity kind) {
    ++world.get_mut<Stats>(kind).speed;
    weft::propagate(world, kind);
}

bool time_many(bool linked) {
    constexpr std::size_t count = 100'000;
    weft::World world;
    const weft::Entity kind = make_kind(world);
    report(linked ? "instantiate_linked" : "instantiate", count, 1, [&] {
        for (std::size_t i = 0; i < count; ++i)
            linked ? weft::instantiate_linked(world, kind) : world.instantiate(kind);
    });
    std::vector<std::byte> bytes;
    if (!weft::save(world, bytes)) return false;
    std::printf("  bytes each: %zu in memory, %zu in a save\n", world.stats().bytes / count,
                bytes.size() / count);
    weft::Snapshot snapshot;
    report("  capture", count, 3, [&] { weft::capture(world, snapshot); });
    std::uint64_t sum = 0;
    report("  checksum", count, 1, [&] { sum += weft::checksum(world); });
    report("  a pass over Inherited<const Mesh>", count, 3, [&] {
        world.query<weft::Inherited<const Mesh>, Position>().each(
            [](weft::Inherited<const Mesh> mesh, Position& p) {
                p.x += static_cast<float>(mesh->number);
            });
    });
    if (!linked) return sum != 0;
    report("  propagate, nothing changed", count, 3, [&] { weft::propagate(world, kind); });
    report("  propagate, one field", count, 3, [&] { change(world, kind); });
    report("  propagate, one child added", count, 1, [&] {
        world.add<weft::ChildOf>(world.spawn(Position{}), kind);
        weft::propagate(world, kind);
    });
    return sum != 0;
}

bool time_few(std::size_t others) {
    weft::World world;
    const weft::Entity kind = make_kind(world);
    const weft::Entity common = make_kind(world);
    weft::instantiate_linked_n(world, 10, kind);
    std::printf("among %zu instances of another prefab\n", others);
    report("  instantiate_linked_n", others, 1,
           [&] { weft::instantiate_linked_n(world, others, common); });
    report("  propagate to 10 instances, in all", 1, 100, [&] { change(world, kind); });

    const weft::Entity chunk = world.spawn();
    for (int i = 0; i < 1000; ++i)
        world.add<weft::ChildOf>(weft::instantiate_linked(world, kind), chunk);
    std::vector<std::byte> bytes;
    bool done = static_cast<bool>(weft::save(world.query<>().below(chunk), bytes));
    ++world.get_mut<Stats>(kind).speed;
    report("  merge 1,000 whose prefab has changed", 1000, 5,
           [&] { done = done && weft::merge(world, bytes); });
    return done;
}

}  // namespace

int main() {
    return time_many(false) && time_many(true) && time_few(10'000) && time_few(1'000'000) ? 0 : 1;
}
