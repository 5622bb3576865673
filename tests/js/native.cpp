// The C++ side of the tests that files and packets cross between the languages.
// bindings/js/test/army.ts has the same types, and builds the same world.
//
//   js_native write FOLDER    writes army.weft, army.json and N.packet, and prints the checksum
//   js_native read FILE       loads a save or a .json scene, and prints its checksum

#include <array>
#include <fstream>
#include <iostream>

#include <weft/io.hpp>
#include <weft/net.hpp>
#include <weft/weft.hpp>

struct Place {
    float x, y;
};
WEFT_FIELDS(Place, x, y);

enum class Mode { idle, chase, flee };  // NOLINT(performance-enum-size): as enumOf() has it
WEFT_ENUM(Mode, idle, chase, flee);

struct Unit {
    std::string title;
    Mode mode;
    weft::Entity foe;
    bool awake;
    std::uint64_t serial;
    std::array<std::int32_t, 3> ammo;
};
WEFT_FIELDS(Unit, title, mode, foe, awake, serial, ammo);

struct Owes {
    double gold;
};
WEFT_FIELDS(Owes, gold);

struct Elite {};
WEFT_FIELDS(Elite);

struct Score {
    std::int32_t points;
};
WEFT_FIELDS(Score, points);

namespace {

void raise_army(weft::World& world) {
    world.destroy(world.spawn());
    const weft::Entity chief = world.spawn(weft::Name{"chief"}, Elite{}, Place{0.1F, -2});
    for (int i = 0; i < 50; ++i) {
        const weft::Entity soldier =
            world.spawn(Place{static_cast<float>(i), static_cast<float>(i) / 4},
                        Unit{"örc " + std::to_string(i),
                             i % 2 != 0 ? Mode::flee : Mode::chase,
                             chief,
                             i % 3 == 0,
                             (std::uint64_t{1} << 63U) + static_cast<std::uint64_t>(i),
                             {i, -i, 7}});
        world.add<weft::ChildOf>(soldier, chief);
        world.set(soldier, chief, Owes{i * 1.5});
    }
    world.set_resource(Score{42});
}

void require(const weft::Result& result) {
    if (!result) throw std::runtime_error{std::string{result.message()}};
}

void write_packets(weft::World& world, const std::filesystem::path& folder) {
    weft::Publisher publisher{
        world, {.components = {world.component<Place>().id(), world.component<Owes>().id()}}};
    weft::Feed feed = publisher.add_feed({.packet_bytes = 65536});
    publisher.tick();
    std::vector<std::byte> packet;
    for (int n = 0; feed.write(packet); ++n) {
        std::ofstream{folder / (std::to_string(n) + ".packet"), std::ios::binary}.write(
            reinterpret_cast<const char*>(packet.data()),
            static_cast<std::streamsize>(packet.size()));
    }
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error{"Usage: js_native write FOLDER | read FILE"};
    const std::filesystem::path path = arguments[2];
    weft::World world;
    // In another order than JavaScript's, as files go by name.
    world.component<Score>();
    world.component<Elite>();
    world.component<Owes>();
    world.component<Unit>();
    world.component<Place>();
    if (std::string_view{arguments[1]} == "write") {
        raise_army(world);
        require(weft::save(world, path / "army.weft", {.compression = 3}));
        require(weft::save_json(world, path / "army.json"));
        write_packets(world, path);
    } else {
        require(path.extension() == ".json" ? weft::load_json(world, path)
                                            : weft::load(world, path));
    }
    std::cout << weft::checksum(world) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
