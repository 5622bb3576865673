// Every value changes between two captures or restores, so that neither can skip a page.
#include <weft/snapshot.hpp>

#include "common.hpp"

namespace bench {
namespace {

void change_all(weft::World& world) {
    for_each_index<4>([&](auto n) {
        using T = Block<n()>;
        world.query<T>().each([](T& value) { ++value.a; });
    });
}

void capture(Run& run) {
    World world{run};
    spawn_four(world, run.entities());
    weft::Snapshot snapshot;
    const auto check = [&] {
        change_all(world);
        weft::restore(world, snapshot);
        return total_four(world);
    };
    run.time({.operations = run.entities(),
              .prepare = [&] { change_all(world); },
              .step = [&] { weft::capture(world, snapshot); },
              .check = check});
}

void restore(Run& run) {
    World world{run};
    spawn_four(world, run.entities());
    weft::Snapshot snapshot;
    weft::capture(world, snapshot);
    run.time({.operations = run.entities(),
              .prepare = [&] { change_all(world); },
              .step = [&] { weft::restore(world, snapshot); },
              .check = [&] { return total_four(world); }});
}

void history(Run& run) {
    constexpr int frames = 8;
    World world{run};
    const Entities entities = spawn_four(world, run.entities());
    weft::History history{world, frames};
    for (int i = 0; i < frames; ++i) history.capture();
    Random random;
    const auto change_some = [&] {
        const std::size_t first = random(entities.size() - history_changes + 1);
        for_each_index<4>([&](auto n) {
            for (std::size_t i = 0; i < history_changes; ++i) {
                ++world.get_mut<Block<n()>>(entities[first + i]).a;
            }
        });
    };
    // Overwrites every value first, so that the sum is of what the ring holds.
    const auto check = [&] {
        change_all(world);
        history.rewind();
        return total_four(world);
    };
    run.time({.operations = entities.size(),
              .prepare = change_some,
              .step = [&] { history.capture(); },
              .check = check});
}

const Rows snapshot_rows{{
    {"capture", "weft", capture},
    {"restore", "weft", restore},
    {"history", "weft", history},
}};

}  // namespace
}  // namespace bench
