// parts_scale ENTITIES...: prints the time to stream a chunk of 1,000 in worlds of those sizes.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>

#include <weft/io.hpp>

namespace {

struct Position {
    float x, y, z;
};
WEFT_FIELDS(Position, x, y, z);
struct Health {
    int hp;
};
WEFT_FIELDS(Health, hp);
struct Owner {
    weft::Entity who;
};
WEFT_FIELDS(Owner, who);

constexpr std::size_t chunk_size = 1000;
constexpr std::size_t rounds = 31;

/// Named chunks, in which every tenth entity has a name and every tenth an owner outside.
std::vector<weft::Entity> populate(weft::World& world, std::size_t count) {
    std::vector<weft::Entity> lords(100);
    world.spawn_n(lords, Health{1});
    std::vector<weft::Entity> roots;
    weft::Entity last;
    for (std::size_t i = 0; i < count; ++i) {
        if (i % chunk_size == 0) roots.push_back(world.spawn(weft::Name{"c" + std::to_string(i)}));
        last = world.spawn(Position{static_cast<float>(i) / 7, 1, 0}, Health{100},
                           Owner{i % 10 == 0 ? lords[i / 10 % lords.size()] : last});
        if (i % 10 == 5) world.set(last, weft::Name{std::to_string(i)});
        world.add<weft::ChildOf>(last, roots.back());
    }
    return roots;
}

void measure(std::size_t count) {
    weft::World world;
    weft::World other;
    const std::vector<weft::Entity> roots = populate(world, count);
    populate(other, count);
    std::map<std::string, std::vector<double>> times;
    const auto time = [&](const char* name, auto call) {
        const auto start = std::chrono::steady_clock::now();
        if (!call()) std::abort();
        times[name].push_back(
            std::chrono::duration<double, std::micro>{std::chrono::steady_clock::now() - start}
                .count());
    };
    std::vector<std::byte> bytes;
    for (std::size_t round = 0; round < rounds; ++round) {
        const weft::Entity root = roots[round * 37 % roots.size()];
        const auto chunk = world.query<>().below(root);
        time("save", [&] { return weft::save(chunk, bytes); });
        time("destroy_all", [&] {
            chunk.destroy_all();
            return true;
        });
        time("merge", [&] { return weft::merge(world, bytes); });
        time("save_json", [&] { return weft::save_json(chunk, bytes); });
        chunk.destroy_all();
        time("merge_json", [&] { return weft::merge_json(world, bytes); });
        time("transfer", [&] { return weft::transfer(chunk, other).size() == chunk_size; });
        if (!weft::merge_json(world, bytes)) std::abort();
    }
    for (auto& [name, list] : times) {
        const double first = list[0];
        std::ranges::sort(list);
        std::printf("%8zu  %-12s median %6.0f us, first %6.0f us\n", count, name.c_str(),
                    list[rounds / 2], first);
    }
}

}  // namespace

int main(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) measure(std::strtoull(argv[i], nullptr, 10));
}
