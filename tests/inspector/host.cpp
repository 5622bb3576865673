// The worlds of the browser tests: a million entities or, given any argument, a small one with a
// history. It prints the inspector's address, and runs until its standard input ends.

#include <atomic>
#include <cstdio>
#include <optional>
#include <thread>

#include <weft/inspector.hpp>
#include <weft/prefab.hpp>
#include <weft/weft.hpp>

struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);
struct Velocity {
    float x, y;
};
WEFT_FIELDS(Velocity, x, y);
struct Health {
    std::uint8_t hp;
    bool shielded;
};
WEFT_FIELDS(Health, hp, shielded);
struct Follows {
    float distance;
};
WEFT_FIELDS(Follows, distance);
struct Score {
    std::uint64_t frames;
};
WEFT_FIELDS(Score, frames);
struct Wrecked {};
WEFT_FIELDS(Wrecked);
enum class Stance : std::uint8_t { calm = 0, alert = 1, angry = 2 };
WEFT_ENUM(Stance, calm, alert, angry);
struct Orders {
    Stance stance{};
    weft::Entity leader{};
    std::vector<int> stops{};
    std::string log{};
};
WEFT_FIELDS(Orders, stance, leader, stops, log);
struct Spark {};
WEFT_FIELDS(Spark);

namespace {

void populate_small(weft::World& world, weft::Schedule& schedule) {
    using weft::Name;
    const weft::Entity kind = world.spawn(Name{"drone"}, weft::Prefab{}, Health{30, false});
    const weft::Entity ship = world.spawn(Name{"ship"}, Position{0, 0}, Velocity{60, 0});
    for (const char* name : {"red", "blue"}) {
        const weft::Entity team = world.spawn(Name{name});
        const weft::Entity drone = weft::instantiate_linked(world, kind);
        world.add<weft::ChildOf>(drone, team);
        world.set(drone, ship, Follows{5});
    }
    world.spawn(Name{"pilot"}, Orders{.leader = ship,
                                      .stops = std::vector<int>(100),
                                      .log = std::string(2000, '-') + "the end"});
    world.component<Wrecked>();
    world.set_resource(Score{});
    // One spark is replaced in each frame, so a list of them never stands still.
    world.spawn_n(20, Spark{});
    schedule.run(weft::phase::gameplay, "sparks", [turn = 0U](weft::World& in) mutable {
        std::vector<weft::Entity> sparks;
        in.query<>().with<Spark>().each([&](weft::Entity spark) { sparks.push_back(spark); });
        in.destroy(sparks[turn++ % sparks.size()]);
        in.spawn(Spark{});
    });
}

void populate(weft::World& world) {
    using weft::Name;
    const weft::Entity fleet = world.spawn(Name{"fleet"});
    const weft::Entity ship = world.spawn(Name{"ship"}, Position{10, 20}, Health{100, true});
    world.add<weft::ChildOf>(ship, fleet);
    for (const char* name : {"turret", "engine"}) {
        world.add<weft::ChildOf>(world.spawn(Name{name}, Health{40, false}), ship);
    }
    for (int i = 1; i <= 60; ++i) {
        const auto place = static_cast<float>(i);
        const weft::Entity escort = world.spawn(Name{"escort " + std::to_string(i)},
                                                Position{place, 0}, Velocity{1, place / 4});
        world.add<weft::ChildOf>(escort, fleet);
        world.set(escort, ship, Follows{place});
    }
    const char* const markup = "<img src=x onerror=\"document.title='broken'\"><b>bold</b>";
    const weft::Entity marked_up = world.spawn(Name{markup}, Position{});
    world.add(marked_up, marked_up);
    world.set(marked_up, marked_up, Follows{});

    world.spawn_n(100'000, Name{"asteroid"}, Position{});
    world.spawn(Name{"the last asteroid"}, Position{});
    std::vector<weft::Entity> dust(1'000'000 - world.size());
    world.spawn_n(dust, Position{});
    for (std::size_t i = 0; i < 100'000; i += 2) world.add<Velocity>(dust[i]);
    world.component<Wrecked>();
    world.set_resource(Score{});
}

}  // namespace

int main(int count, char** /*arguments*/) {
    weft::World world;
    weft::Schedule schedule{world};
    std::optional<weft::History> history;
    if (count > 1) {
        populate_small(world, schedule);
        history.emplace(world, 30);
    } else {
        populate(world);
    }
    schedule.each(weft::phase::physics, "move", [](Position& p, const Velocity& v, weft::Time t) {
        p.x += v.x * t.delta;
        p.y += v.y * t.delta;
    });
    schedule.each(weft::phase::gameplay, "wreck",
                  [](weft::Entity entity, const Health& health, weft::Commands& commands) {
                      if (health.hp == 0) commands.add<Wrecked>(entity);
                  });
    schedule.run(weft::phase::gameplay, "<i>count</i>",
                 [](weft::Res<Score> score) { ++score->frames; });

    weft::Inspector inspector{world, schedule, {.history = history ? &*history : nullptr}};
    std::atomic<bool> running = true;
    std::thread watcher{[&] {
        while (std::getchar() != EOF) {
        }
        running = false;
    }};
    while (running) {
        if (inspector.serve()) {
            schedule.step(1.0F / 60);
            if (history) history->capture();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    watcher.join();
}
