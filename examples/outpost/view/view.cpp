#include "view/view.hpp"

#include <algorithm>

#include <weft/bubbling.hpp>
#include <weft/io.hpp>

#include "view/panels.hpp"

namespace outpost {
namespace {

constexpr float notice_seconds = 4;
constexpr float pointer_reach = 12;

void throw_sparks(weft::World& world, Position at) {
    for (const Stride way : {Stride{50, -70}, Stride{-60, -40}, Stride{10, 60}})
        world.spawn(weft::Local{}, Spark{at.x, at.y, way.x, way.y, 0.25F});
}

void fly(weft::Entity self, Spark& spark, weft::Time time, weft::Commands& commands) {
    spark.x += spark.dx * time.delta;
    spark.y += spark.dy * time.delta;
    spark.seconds_left -= time.delta;
    if (spark.seconds_left <= 0) commands.destroy(self);
}

}  // namespace

View::View(Game& game, Role role, std::filesystem::path save_file, std::function<void(Order)> send)
    : game_(game),
      role_(role),
      save_file_(std::move(save_file)),
      send_(std::move(send)),
      viewer_(game.world.spawn(weft::Local{}, Camera{}, Notice{})) {
    weft::World& world = game.world;
    add_panels(world, viewer_, role == Role::alone);
    show_panels(world, game.screens.current(), game.paces.current());
    weft::listen<Click>(world.query<>().with<Button>(),
                        [this](weft::Entity button, Click& /*click*/) {
                            take({game_.world.get<Button>(button).act});
                        });
    weft::listen<Click>(world, viewer_,
                        [this](weft::Entity /*viewer*/, Click& click) { select(click.input); });
    add_systems();
}

void View::add_systems() {
    if (role_ == Role::alone) {
        game_.screens.on_enter(Screen::battle, [this](weft::World& world) {
            world.remove<Computer>(free_seat(world));
            lost_ = true;
        });
    }
    const auto hurt = game_.world.query<const Health, const Position>().changed<Health>().local();
    game_.schedule.run(
        weft::phase::pre_render, "view", [this, hurt](weft::World& world, weft::Time time) {
            show_panels(world, game_.screens.current(), game_.paces.current());
            if (lost_) lost_ = !go_home();
            world.get_mut<Notice>(viewer_).seconds_left -= time.delta;
            hurt.each([&](weft::Entity unit, const Health& health, const Position& at) {
                if (health.lost > 0 && can_see(unit)) throw_sparks(world, at);
            });
        });
    game_.schedule.each(weft::phase::pre_render, "sparks", fly);
}

weft::Entity View::player() const {
    // A server tells each client of its own treasury alone.
    return world().query<>().with<Treasury>().without<Computer>().first();
}

bool View::can_see(weft::Entity thing) const {
    if (role_ == Role::remote) return true;
    const weft::Entity me = player();
    return me && world().has<VisibleTo>(thing, me);
}

void View::say(std::string text) {
    game_.world.set(viewer_, Notice{std::move(text), notice_seconds});
}

void View::take(const Input& input) {
    weft::World& world = game_.world;
    switch (input.act) {
        case Act::click:
            weft::emit(world, widget_at(world, viewer_, input.x, input.y), Click{input});
            break;
        case Act::march: march(input); break;
        case Act::scroll: {
            Camera& camera = world.get_mut<Camera>(viewer_);
            camera = {std::clamp(camera.x + input.dx, 0.F, map_side - screen_width),
                      std::clamp(camera.y + input.dy, 0.F, map_side - screen_height)};
            break;
        }
        case Act::home: go_home(); break;
        case Act::select_army:
            world.remove<Selected>(viewer_, weft::any);
            if (const weft::Entity me = player()) {
                world.query<>().with<Weapon, Legs>().with<OwnedBy>(me).each(
                    [&](weft::Entity unit) { world.add<Selected>(viewer_, unit); });
            }
            break;
        case Act::train_worker: train("worker"); break;
        case Act::train_soldier: train("soldier"); break;
        case Act::train_archer: train("archer"); break;
        case Act::quit: quit_ = true; break;
        default:
            if (role_ == Role::alone) control_game(input.act);
    }
}

void View::control_game(Act act) {
    const bool in_battle = game_.screens.current() == Screen::battle;
    if (act == Act::start) game_.screens.request(Screen::battle);
    if (act == Act::menu) game_.screens.request(Screen::menu);
    if (act == Act::pause && in_battle)
        game_.paces.request(game_.paces.next() == Pace::paused ? Pace::running : Pace::paused);
    if (act == Act::save && in_battle) {
        const weft::Result saved = weft::save(game_.world, save_file_, {.compression = 3});
        say(saved ? "Saved" : saved.message());
    }
    if (act == Act::load) {
        const weft::Result loaded = game_.load(save_file_);
        say(loaded ? "Loaded" : loaded.message());
        if (loaded) lost_ = true;
    }
}

void View::select(const Input& drag) {
    weft::World& world = game_.world;
    const weft::Entity me = player();
    if (!me) return;
    const Position low = on_map(drag.x + std::min(drag.dx, 0.F), drag.y + std::min(drag.dy, 0.F));
    const Box area{low.x - pointer_reach, low.y - pointer_reach,
                   std::abs(drag.dx) + 2 * pointer_reach, std::abs(drag.dy) + 2 * pointer_reach};
    world.remove<Selected>(viewer_, weft::any);
    world.query<const Position>().with<Legs>().with<OwnedBy>(me).each(
        [&](weft::Entity unit, const Position& at) {
            if (area.holds(at.x, at.y)) world.add<Selected>(viewer_, unit);
        });
}

void View::march(const Input& input) {
    Order order{.player = player(), .goal = on_map(input.x, input.y)};
    for (const weft::Entity unit : world().targets<Selected>(viewer_)) order.units.push_back(unit);
    if (!order.units.empty()) send_(std::move(order));
}

void View::train(const char* kind) {
    const weft::Entity me = player();
    const Cost* cost = world().find<Cost>(world().find_prefab(kind));
    if (!me || cost == nullptr) return;
    if (cost->gold > world().get<Treasury>(me).gold) return say("Not enough gold");
    send_({.player = me, .verb = Order::Verb::train, .kind = kind});
}

bool View::go_home() {
    const weft::Entity me = player();
    if (!me) return false;
    const weft::Entity keep = world().query<>().with<Keep, Position>().with<OwnedBy>(me).first();
    if (!keep) return false;
    const Position at = world().get<Position>(keep);
    game_.world.set(viewer_, Camera{at.x - screen_width / 2.F, at.y - screen_height / 2.F});
    return true;
}

Position View::on_map(float x, float y) const {
    const Camera& camera = world().get<Camera>(viewer_);
    return {camera.x + x, camera.y + y};
}

}  // namespace outpost
