#include "common.hpp"
#include "harness/game.hpp"

namespace bench::game {
namespace {

struct Targeting {};

class Frame {
public:
    explicit Frame(const Run& run) : world_(run) {
        for (weft::Entity& unit : units_) {
            unit =
                world_.spawn(draw_position(random_), Velocity{0, 0}, Health{100}, Unit{}, Idle{});
            for (int i = 0; i < children_per_unit; ++i) {
                world_.add<weft::ChildOf>(world_.spawn(Position{0, 0}, Offset{1, 1}), unit);
            }
        }
    }

    void play() {
        for (int i = 0; i < shots_per_frame; ++i) {
            const Shot shot = draw_shot(random_);
            world_.spawn(shot.position, shot.velocity, shot.lifetime,
                         Owner<weft::Entity>{units_[shot.owner]}, Projectile{});
        }
        moving_.each(advance);
        children_.each([](Position& p, const Offset& offset, Up up) { p = *up + offset; });
        land_hits();
        wounded_.each(hurt);
        world_.remove_all<Damaged>();
        change_states();
        chasers_.each(chase);
        idlers_.each(rest);
    }

    std::int64_t check() { return total<Health, Position>(world_); }

private:
    using Up = weft::Parent<const Position>;

    void land_hits() {
        int hits = 0;
        projectiles_.each([&](weft::Entity e, Lifetime& lifetime) {
            if (!fly(lifetime, hits)) world_.destroy(e);
        });
        for (int i = 0; i < hits; ++i) world_.add<Damaged>(units_[random_(unit_count)]);
    }

    void change_states() {
        for (int i = 0; i < state_changes_per_frame; ++i) {
            const weft::Entity unit = units_[random_(unit_count)];
            if (world_.remove<Idle>(unit)) {
                world_.add<Chasing>(unit);
            } else if (world_.remove<Chasing>(unit)) {
                world_.add<Attacking>(unit);
            } else {
                world_.remove<Attacking>(unit);
                world_.add<Idle>(unit);
            }
        }
    }

    World world_;
    weft::Query<Position, const Velocity> moving_ = world_.query<Position, const Velocity>();
    weft::Query<Position, const Offset, Up> children_ = world_.query<Position, const Offset, Up>();
    weft::Query<Lifetime> projectiles_ = world_.query<Lifetime>().with<Projectile>();
    weft::Query<Health> wounded_ = world_.query<Health>().with<Damaged>();
    weft::Query<Velocity> chasers_ = world_.query<Velocity>().with<Chasing>();
    weft::Query<Velocity> idlers_ = world_.query<Velocity>().with<Idle>();
    Entities units_ = Entities(unit_count);
    Random random_{frame_seed};
};

void frame(Run& run) {
    Frame scene{run};
    run.time_frames([&] { scene.play(); }, [&] { return scene.check(); });
}

void leak(Run& run) {
    weft::World world;
    world.component<Targeting>().exclusive();
    Entities enemies(leak_enemies);
    Entities units(leak_units);
    for (weft::Entity& enemy : enemies) enemy = world.spawn(Health{100});
    for (weft::Entity& unit : units) unit = world.spawn(Health{100}, Idle{});
    const auto replace = [&](std::size_t enemy) {
        world.destroy(enemies[enemy]);
        enemies[enemy] = world.spawn(Health{100});
    };
    weigh_leak(run, replace, [&](std::size_t unit, std::size_t enemy) {
        const weft::Entity e = units[unit];
        world.add<Targeting>(e, enemies[enemy]);
        if (world.remove<Idle>(e)) {
            world.add<Chasing>(e);
        } else {
            world.remove<Chasing>(e);
            world.add<Idle>(e);
        }
    });
}

const Rows scenes_rows{{
    {"frame", "weft", frame},
    {"leak", "weft", leak},
}};

}  // namespace
}  // namespace bench::game
