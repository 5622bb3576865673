#include "together/game.hpp"

#include <algorithm>
#include <stdexcept>

#include <gtest/gtest.h>

namespace together {
namespace {

using weft::ChildOf;
using weft::InstanceOf;

void succeed(const weft::Result& result) {
    if (!result) throw std::runtime_error{std::string{result.message()}};
}

weft::WorldOptions options_with(weft::Allocator* allocator) {
    weft::WorldOptions options;
    options.allocator = allocator;
    return options;
}

bool is_within(const weft::World& world, Entity entity, Entity top) {
    while (entity && entity != top) entity = world.parent(entity);
    return entity == top;
}

bool is_in_prefab(const weft::World& world, Entity entity) {
    while (entity && !world.has<weft::Prefab>(entity)) entity = world.parent(entity);
    return static_cast<bool>(entity);
}

std::string prefab_file(int version) {
    const std::string gear = version % 2 == 0 ? "hat" : "boots";
    return R"({"weft": 2, "entities": [
      {"name": "axe", "prefab": true, "components": {"Stats": {}, "Mesh": {"file": "axe"}}},
      {"name": "orc", "prefab": true,
       "components": {"Stats": {"mode": "patrol", "speed": )" +
           std::to_string(version) + R"(}, "Mesh": {"file": "orc"},
                      "Orders": {"posts": {"chase": "orc/weapon"}}},
       "children": [{"name": "weapon", "instance_of": "axe", "link": true},
                    {"name": ")" +
           gear + R"(", "components": {"Orders": {"leader": "orc"}}}]},
      {"name": "boss", "prefab": true, "instance_of": "orc", "link": true,
       "components": {"Stats": {"armour": 20}, "Angry": {}}}]})";
}

}  // namespace

Entities all_of(const weft::Query<>& query) {
    Entities all;
    query.collect(all);
    std::sort(all.begin(), all.end());
    return all;
}

Entities everything(weft::World& world) {
    Entities all;
    world.query<const weft::Disabled*, const weft::Prefab*>().collect(all);
    std::sort(all.begin(), all.end());
    return all;
}

void declare_types(weft::World& world, bool reversed) {
    if (reversed) {
        world.component<Widget>();
        world.component<Owes>();
        world.component<Orders>();
    }
    world.component<Stats>();
    world.component<Mesh>().shared();
    world.component<Orders>();
    world.component<Chunk>();
    world.component<Angry>();
    world.component<Owes>();
    world.component<Watches>();
}

Game::Game(bool reversed, weft::Allocator* allocator)
    : world([&] {
          weft::World made{options_with(allocator)};
          declare_types(made, reversed);
          return made;
      }()) {
    screens_.on_enter(Screen::night,
                      [](weft::World& all) { all.spawn(weft::Scoped{Screen::night}, Stats{}); });
    schedule_
        .run(weft::phase::gameplay, "tire",
             [](weft::World& all) {
                 all.query<Stats>().with<Angry>().without<weft::Local>().each(
                     [](Stats& stats) { stats.speed = (stats.speed + 1) % 5; });
             })
        .every(0.75F)
        .in_state(Screen::day);
    weft::listen<Hit>(world.query<>().with<Stats>(),
                      [this](Entity at, Hit&) { ++world.get_mut<Stats>(at).armour; });
}

void Game::start() {
    reload(0);
    for (int i = 0; i < 3; ++i) {
        const Entity chunk = world.spawn(Chunk{});
        for (const Entity kind : prefabs()) {
            if (!world.parent(kind)) world.add<ChildOf>(instantiate_linked(world, kind), chunk);
        }
    }
}

Entities Game::units() {
    Entities all = everything(world);
    std::erase_if(all, [&](Entity entity) {
        return entity.is_local() || is_in_prefab(world, entity) || world.has<Chunk>(entity);
    });
    return all;
}

Entities Game::prefabs() {
    Entities all = everything(world);
    std::erase_if(all,
                  [&](Entity entity) { return entity.is_local() || !is_in_prefab(world, entity); });
    return all;
}

void Game::reload(int version) {
    const std::string text = prefab_file(version);
    succeed(weft::reload_prefabs(world, std::as_bytes(std::span{text})));
}

void Game::edit(Dice& dice, Entity entity, const Entities& targets) {
    const Entity other = dice.among(targets);
    switch (dice.below(7)) {
        case 0: world.set(entity, Stats{dice.number(), 3, static_cast<Mode>(dice.below(3))}); break;
        case 1: world.set(entity, Orders{other, other, {{Mode::idle, dice.among(targets)}}}); break;
        case 2: world.set(entity, Mesh{std::string(dice.below(40), 'm')}); break;
        case 3:
            world.has<Angry>(entity) ? world.remove<Angry>(entity) : world.add<Angry>(entity);
            break;
        case 4: world.set(entity, other, Owes{dice.number()}); break;
        case 5: world.remove<Orders>(entity); break;
        default: world.remove<Mesh>(entity);
    }
}

void Game::change_prefab(Dice& dice) {
    const Entities all = prefabs();
    const Entity kind = dice.among(all);
    if (!kind || dice.below(4) == 0) return reload(dice.number());
    Entity root = kind;
    while (world.parent(root)) root = world.parent(root);
    switch (dice.below(8)) {
        case 0: make_variant(world, root, Stats{.armour = dice.number()}); break;
        case 1: world.add<ChildOf>(world.spawn(Stats{}), kind); break;
        case 2: world.destroy(kind); break;
        default: edit(dice, kind, all);
    }
    if (world.alive(root) && dice.below(3) != 0) propagate(world, root);
}

void Game::change_instance(Dice& dice) {
    Entities linked = units();
    std::erase_if(linked, [&](Entity entity) { return !world.target<InstanceOf>(entity); });
    const Entity instance = dice.among(linked);
    if (!instance || world.parent(world.target<InstanceOf>(instance))) return;
    switch (dice.below(4)) {
        case 0: unlink_instance(world, instance); break;
        case 1: revert(world, instance); break;
        default:
            for (const weft::Override& change : overrides(world, instance)) {
                if (change.kind != weft::Override::Kind::changed) continue;
                if (change.field == "armour") return apply_override(world, change);
            }
    }
}

void Game::stream(Dice& dice) {
    const Entity root = dice.among(all_of(world.query<>().with<Chunk>()));
    Chunk chunk = world.get<Chunk>(root);
    if (chunk.stored.empty()) {
        const auto below = world.query<const weft::Disabled*>().below(root);
        chunk.json = dice.below(3) == 0;
        succeed(chunk.json ? save_json(below, chunk.stored) : save(below, chunk.stored));
        world.set(root, chunk);
        below.destroy_all();
        return;
    }
    const weft::Result merged =
        chunk.json ? merge_json(world, chunk.stored) : merge(world, chunk.stored);
    // A scene is refused if its prefab is gone.
    if (!chunk.json || merged.message().find("instance_of") == std::string::npos) succeed(merged);
    world.set(root, Chunk{});
}

// Sends a chunk to another world and back.
void Game::travel(Dice& dice) {
    const Entity root = dice.among(all_of(world.query<>().with<Chunk>()));
    weft::World away;
    away.spawn(weft::Local{}, Widget{});
    transfer(world.query<const weft::Disabled*>().below(root), away);
    away.validate();
    const auto back = transfer(away.query<const weft::Disabled*>().without<weft::Local>(), world);
    away.validate();
    for (const auto& entry : back) {
        EXPECT_EQ(entry.copy.is_local(), entry.original.is_local());
        if (!world.parent(entry.copy)) world.add<ChildOf>(entry.copy, root);
    }
}

// The other ways to make entities from those that there are.
void Game::copy(Dice& dice, Entity kind, Entity unit) {
    const unsigned way = dice.below(5);
    if (way == 0) world.instantiate(kind);
    if (way == 1) world.instantiate(unit);
    if (way == 2) merge(world, world.query<>().below(unit).without<weft::Local>());
    if (way < 3) return;
    reload(dice.number());
    const std::string scene = R"({"weft": 2, "entities": [{"instance_of": "boss", "link": )" +
                              std::string{way == 3 ? "true" : "false"} + "}]}";
    succeed(merge_json(world, std::as_bytes(std::span{scene})));
}

void Game::act(unsigned seed) {
    Dice dice{seed};
    const Entities all = units();
    const Entity unit = dice.among(all);
    const Entity other = dice.among(all);
    const Entity chunk = dice.among(all_of(world.query<>().with<Chunk>()));
    Entity kind = dice.among(prefabs());
    while (kind && world.parent(kind)) kind = world.parent(kind);
    switch (unit ? dice.below(22) : 0) {
        case 0:
        case 1:
            if (!kind) return reload(0);
            if (all.size() < 50) world.add<ChildOf>(instantiate_linked(world, kind), chunk);
            break;
        case 2:
            if (kind && all.size() < 50) instantiate_linked_n(world, 2, kind, Angry{});
            break;
        case 3: world.destroy(unit); break;
        case 4:
            if (!is_within(world, other, unit)) world.add<ChildOf>(unit, other);
            break;
        case 5:
        case 6:
        case 7: change_prefab(dice); break;
        case 8: change_instance(dice); break;
        case 9:
        case 10: stream(dice); break;
        case 11: travel(dice); break;
        case 12: screens_.request(static_cast<Screen>(dice.below(2))); break;
        case 13: screens_.scope(unit, static_cast<Screen>(dice.below(2))); break;
        case 14: weft::emit(world, unit, Hit{}); break;
        case 15: dice.below(2) == 0 ? world.compact() : world.compact(5); break;
        case 16:
            world.has<weft::Disabled>(unit) ? world.remove<weft::Disabled>(unit)
                                            : world.add<weft::Disabled>(unit);
            break;
        case 17:
        case 18:
            if (kind && all.size() < 50) copy(dice, kind, unit);
            break;
        default: edit(dice, unit, all);
    }
}

void Game::play(unsigned seed) {
    for (unsigned move = 0; move < 3; ++move) act(seed * 3 + move);
    schedule_.step(0.25F);
}

void Game::decorate(unsigned seed) {
    Dice dice{seed};
    Entities locals = everything(world);
    std::erase_if(locals, [](Entity entity) { return !entity.is_local(); });
    if (locals.size() > 12) world.destroy(dice.among(locals));
    const Entity kind = dice.among(prefabs());
    const Entity local =
        kind && dice.below(3) == 0
            ? instantiate_linked(world, kind, weft::Local{})
            : world.spawn(weft::Local{}, Widget{std::make_unique<int>()}, Stats{dice.number()});
    const Entity unit = dice.among(dice.below(4) == 0 ? prefabs() : units());
    if (!unit) return;
    switch (dice.below(7)) {
        case 0: world.add<Watches>(local, unit); break;
        case 1: world.add<Watches>(unit, local); break;
        case 2: world.set(local, unit, Owes{1}); break;
        case 3: screens_.scope(local, screens_.current()); break;
        case 4: world.set(local, Orders{unit, local, {}}); break;
        default: world.add<ChildOf>(local, unit);
    }
}

void Game::inspect() {
    world.validate();
    changed_.each([&](Entity entity, const Stats& stats) { drawn_[entity] = stats; });
    std::size_t holders = 0;
    world.query<const Stats>().each([&](Entity entity, const Stats& stats) {
        ++holders;
        EXPECT_TRUE(drawn_[entity] == stats) << "A local filter missed " << world.describe(entity);
        const weft::Found found = by_armour_.range(stats.armour, stats.armour + 1);
        EXPECT_NE(std::find(found.begin(), found.end(), entity), found.end());
    });
    EXPECT_EQ(by_armour_.all().size(), holders);
}

}  // namespace together
