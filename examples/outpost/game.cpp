#include "game.hpp"

#include <weft/io.hpp>

#include "results.hpp"
#include "streaming.hpp"

namespace outpost {
namespace {

// Files and packets name these, so the world must know them before any is read.
template <class... Ts> void declare(weft::World& world) { (world.component<Ts>(), ...); }

void declare_types(weft::World& world) {
    declare<Position, Body, Legs, Stride, Health, Weapon, Sight, Miner, Ore, Cost, Keep, Scatter,
            Player, Treasury, Computer, Defeated, Squad, VisibleTo, Chunk, Loaded, Stored, Order,
            weft::InstanceOf>(world);
    world.component<Sprite>().shared();
    world.component<AlliedWith>().symmetric();
    world.component<OwnedBy>().exclusive();
    world.component<InSquad>().exclusive();
    world.component<Attacking>().exclusive();
    world.component<Mining>().exclusive();
}

std::string report(const char* what, const weft::Result& result) {
    return result ? std::string{"Reloaded "} + what : result.message();
}

}  // namespace

Game::Game() { declare_types(world); }

Game::Game(const Files& files) : Game() {
    insist(units_.emplace(world, files.data / "units.json").reload());
    insist(rules_.load(files.rules.string()));
    add_streaming(schedule);
    screens.on_enter(Screen::battle, [this, level = files.data / "level.json"] {
        const weft::Entity battle = world.spawn(weft::Name{"battle"}, weft::Scoped{Screen::battle});
        insist(weft::merge_json(world, level, {.parent = battle}));
        paces.request(Pace::running);
    });
}

std::string Game::reload_changed_files() {
    if (!units_) return {};
    if (units_->changed()) return report("the units", units_->reload());
    if (rules_.changed()) return report("the rules", rules_.reload());
    return {};
}

weft::Result Game::load(const std::filesystem::path& save) {
    weft::Result loaded = weft::load(world, save);
    return loaded && units_ ? units_->reload() : loaded;
}

weft::Entity free_seat(const weft::World& world) {
    const weft::Entity battle = world.lookup("battle");
    if (!battle) return {};
    for (const weft::Entity player : world.children(battle)) {
        if (world.has<Computer, Treasury>(player)) return player;
    }
    return {};
}

}  // namespace outpost
