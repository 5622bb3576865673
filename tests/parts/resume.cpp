// parts_resume start: streams two chunks out, to a file and into a component, and saves the game.
// parts_resume continue: loads that game, and streams them in again.

#include <cstdio>
#include <string_view>

#include <weft/io.hpp>

namespace {

struct Region {
    std::vector<std::byte> packed;
};
WEFT_FIELDS(Region, packed);
struct Hunts {
    weft::Entity prey;
};
WEFT_FIELDS(Hunts, prey);
struct Prey {};
WEFT_FIELDS(Prey);

bool start(weft::World& world) {
    const weft::Entity prey = world.spawn(Prey{});
    for (const bool to_file : {true, false}) {
        const weft::Entity region = world.spawn(Region{});
        world.add<weft::ChildOf>(world.spawn(Hunts{prey}), region);
        const auto chunk = world.query<>().below(region);
        if (!(to_file ? weft::save_json(chunk, "chunk.json")
                      : weft::save(chunk, world.get_mut<Region>(region).packed, {3})))
            return false;
        chunk.destroy_all();
    }
    return static_cast<bool>(weft::save(world, "game.weft"));
}

bool resume(weft::World& world) {
    world.component<Hunts>();
    world.component<Region>();
    world.component<Prey>();
    bool sound = static_cast<bool>(weft::load(world, "game.weft"));
    const weft::Entity prey = world.query<>().with<Prey>().first();
    world.query<const Region>().each([&](weft::Entity region, const Region& stored) {
        std::vector<weft::Entity> added;
        const weft::Result merged = stored.packed.empty()
                                        ? weft::merge_json(world, "chunk.json", {.added = &added})
                                        : weft::merge(world, stored.packed, {.added = &added});
        sound = sound && merged && added.size() == 1 && world.parent(added[0]) == region &&
                world.get<Hunts>(added[0]).prey == prey;
    });
    return sound && world.size() == 5;
}

}  // namespace

int main(int argc, char** argv) {
    weft::World world;
    if (argc == 2 && (std::string_view{argv[1]} == "start" ? start(world) : resume(world)))
        return 0;
    std::puts("The chunks did not keep their references.");
    return 1;
}
