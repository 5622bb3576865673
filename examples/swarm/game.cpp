// Lesson: putting it together. Everything that decides the future is a component or a resource, so
// snapshots and saves need no code of the game's own. What can be rebuilt is marked transient.

#include "game.hpp"

#include <weft/io.hpp>

#include "ai/sighting.hpp"
#include "draw/view.hpp"
#include "physics/contacts.hpp"
#include "systems.hpp"
#include "world/arena.hpp"
#include "world/check.hpp"
#include "world/default_scene.hpp"
#include "world/populate.hpp"
#include "world/terrain.hpp"

namespace swarm {
namespace {

using weft::Res;

template <class... Types> void add_transient_resources(weft::World& world) {
    (world.component<Types>().transient(), ...);
    (world.emplace_resource<Types>(), ...);
}

weft::Result check_as(const std::string& source, const weft::World& world) {
    const weft::Result checked = check_contents(world);
    return checked ? checked : weft::Result::failure(source + ": " + checked.message());
}

// Makes room for the busiest battle, so that no later frame has to allocate.
void reserve_for_battle(weft::World& world) {
    const std::size_t agents = world.query<>().with<Agent>().count();
    world.reserve<Position, Velocity, Sensor, Projectile, Lifetime, Sprite>(agents);
    world.reserve<Position, Shockwave, Lifetime, Sprite>(agents / 4);
    world.reserve<Targets>(agents);
    weft::reserve_events<Contact>(world, 2 * agents);

    // A batch is a run of a query. A death can split a run, until a recruit fills the hole.
    const std::size_t bodies = world.query<>().with<Body>().count();
    world.resource_mut<Colliders>().reserve(bodies, bodies / 512 + 64);
    world.resource_mut<Grid<Sighting>>().reserve(agents, agents / 512 + 64);

    View& view = world.resource_mut<View>();
    view.blasts.reserve(agents);
    for (Layer& layer : view.posed) layer.reserve(agents);
    view.shots.reserve(agents);
    world.resource_mut<Dust>().reserve(bodies / 2);
}

}  // namespace

Game::Game(weft::Executor& executor) : schedule_(world_, executor) {
    declare_components(world_);
    add_transient_resources<Terrain, Colliders, Grid<Sighting>, Camera, Dust, View>(world_);

    using namespace weft::phase;
    const auto advancing = [this] { return advancing_; };
    schedule_.run(input, "tick", [](Res<Clock> clock) { ++clock->frame; }).run_if(advancing);
    schedule_.run(input, "move camera", [this](Res<Camera> camera, Res<const Arena> arena) {
        camera->move(controls_.pan, controls_.zoom, controls_.zoom_anchor, arena->size);
    });

    add_physics(schedule_, executor);
    add_perception(schedule_);
    add_behaviour(schedule_);
    add_combat(schedule_);
    add_animation(schedule_);
    for (const weft::Phase phase : {pre_physics, physics, post_physics, gameplay, animation}) {
        schedule_.run_if(phase, advancing);
    }

    add_culling(schedule_);
    schedule_.run(render, "paint",
                  [this, &executor](Res<const Camera> camera, Res<const Dust> dust,
                                    Res<const View> view, Res<const Arena> arena) {
                      executor.for_each_index(Layer::strip_count, [&](std::size_t strip) {
                          paint(image_, strip, *camera, *dust, *view, arena->size);
                      });
                  });
}

weft::Result Game::start(const Setup& setup) {
    const std::string source = setup.scene.empty() ? "the built-in arena" : setup.scene;
    weft::Result result = setup.scene.empty()
                              ? weft::load_json(world_, std::as_bytes(std::span{default_scene}))
                              : weft::load_json(world_, setup.scene);
    if (!result) return result;
    if (weft::Result checked = check_as(source, world_); !checked) return checked;
    if (setup.bodies) {
        rescale(world_, *setup.bodies);
        const std::string scaled = source + " with " + std::to_string(*setup.bodies) + " bodies";
        if (weft::Result checked = check_as(scaled, world_); !checked) return checked;
    }
    world_.set_resource(Clock{});
    world_.set_resource(Random{setup.seed});
    world_.set_resource(survey(world_));
    populate(world_, world_.resource<Terrain>().map);
    place_attachments(world_);
    prepare();
    return result;
}

weft::Result Game::load(const std::string& path) {
    // A save can be sound and still not be a game, which shows only once it has been loaded.
    weft::Snapshot before;
    weft::capture(world_, before);
    weft::Result result = weft::load(world_, path);
    if (!result) return result;
    weft::Result checked = world_.has_resource<Clock>() && world_.has_resource<Random>()
                               ? check_as(path, world_)
                               : weft::Result::failure(path + ": it was not saved by this demo");
    if (!checked) {
        weft::restore(world_, before);
        return checked;
    }
    world_.set_resource(survey(world_));
    prepare();
    return result;
}

void Game::prepare() {
    const Arena& arena = world_.resource<Arena>();
    world_.set_resource(Colliders{arena.size, arena.cell});
    world_.set_resource(Grid<Sighting>{arena.size, Sighting::cell});
    if (!keyframes_) world_.resource_mut<Camera>().centre = arena.size * 0.5F;
    reserve_for_battle(world_);
    keyframes_.emplace(world_);
}

void Game::frame(const Controls& controls, bool advance) {
    controls_ = controls;
    advancing_ = advance;
    schedule_.step(advance ? 1.0F / 60 : 0);
}

std::uint64_t Game::frame_number() const { return world_.resource<Clock>().frame; }

}  // namespace swarm
