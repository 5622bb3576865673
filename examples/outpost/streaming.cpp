#include "streaming.hpp"

#include <algorithm>
#include <random>

#include <weft/io.hpp>
#include <weft/states.hpp>

#include "results.hpp"

namespace outpost {
namespace {

constexpr float margin = 100;
constexpr float linger_seconds = 2;
constexpr float clearing_radius = 170;

constexpr int number_of(const Chunk& chunk) { return chunk.row * chunks_across + chunk.column; }
using Chunks = weft::Index<number_of>;

int cell_of(float coordinate) {
    return static_cast<int>(std::clamp(coordinate, 0.F, map_side - 1)) / chunk_side;
}

// On the first visit. What grows follows from the chunk's place alone.
void grow(weft::World& world, weft::Entity chunk) {
    const Chunk cell = world.get<Chunk>(chunk);
    std::seed_seq seed{cell.column, cell.row};
    std::minstd_rand random{seed};
    const auto draw = [&](int limit) {
        return static_cast<int>(random() % static_cast<unsigned>(limit));
    };
    const auto keeps = world.query<const Position>().with<Keep>();
    const auto kinds =
        weft::sorted(world.query<const Scatter>().with<weft::Prefab>(), &weft::Name::value);

    kinds.each([&](weft::Entity kind, const Scatter& scatter) {
        for (int count = (static_cast<int>(scatter.each_chunk * 100) + draw(100)) / 100; count > 0;
             --count) {
            const Position at{static_cast<float>(cell.column * chunk_side + draw(chunk_side)),
                              static_cast<float>(cell.row * chunk_side + draw(chunk_side))};
            // Beasts keep well away from where the players start.
            const float room = clearing_radius * (world.has<Weapon>(kind) ? 4.F : 1.F);
            bool clear = true;
            keeps.each([&](const Position& keep) { clear = clear && distance(keep, at) > room; });
            if (clear) world.add<weft::ChildOf>(weft::instantiate_linked(world, kind, at), chunk);
        }
    });
}

void want(weft::World& world, const Chunks& chunks, Chunk cell) {
    weft::Entity chunk = chunks.find(number_of(cell));
    if (!chunk) {
        chunk = world.spawn(cell, weft::Scoped{Screen::battle});
        grow(world, chunk);
    } else if (const Stored* stored = world.find<Stored>(chunk)) {
        insist(weft::merge(world, stored->save, {.parent = chunk}));
        world.remove<Stored>(chunk);
    }
    world.set(chunk, Loaded{});
}

void store(weft::World& world, weft::Entity chunk) {
    const auto contents = world.query<>().below(chunk);
    Stored stored;
    insist(weft::save(contents, stored.save, {.compression = 1}));
    contents.destroy_all();
    world.set(chunk, std::move(stored));
    world.remove<Loaded>(chunk);
}

void stream(weft::World& world, const Chunks& chunks, weft::Time time) {
    world.query<const Position, const Sight>().each([&](Position at, const Sight& sight) {
        const float reach = sight.range + margin;
        for (int row = cell_of(at.y - reach); row <= cell_of(at.y + reach); ++row) {
            for (int column = cell_of(at.x - reach); column <= cell_of(at.x + reach); ++column)
                want(world, chunks, {column, row});
        }
    });
    // A beast belongs to the chunk that it has wandered into.
    world.query<const Position, weft::Parent<const Loaded>>().with<Legs>().each(
        [&](weft::Entity beast, const Position& at, weft::Parent<const Loaded> home) {
            const weft::Entity here = chunks.find(number_of({cell_of(at.x), cell_of(at.y)}));
            if (here != home.entity() && world.has<Loaded>(here))
                world.add<weft::ChildOf>(beast, here);
        });
    world.query<Loaded>().each([&](weft::Entity chunk, Loaded& loaded) {
        loaded.unwanted_for += time.delta;
        if (loaded.unwanted_for > linger_seconds) store(world, chunk);
    });
}

}  // namespace

void add_streaming(weft::Schedule& schedule) {
    schedule.run(weft::phase::post_physics, "stream", stream)
        .in_state(Screen::battle)
        .in_state(Pace::running)
        .every_ticks(5);
}

}  // namespace outpost
