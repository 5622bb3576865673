// EnTT has no relationships: a link is a component that holds a handle.
#include "common.hpp"
#include "harness/game.hpp"

namespace bench::game {
namespace {

struct ChildOf {
    entt::entity parent;
};
struct Targeting {
    entt::entity enemy;
};

template <Access How> class Frame {
public:
    Frame() {
        for (entt::entity& unit : units_) {
            unit = spawn(registry_, draw_position(random_), Velocity{0, 0}, Health{100});
            registry_.emplace<Unit>(unit);
            idle_.emplace(unit);
            for (int i = 0; i < children_per_unit; ++i) {
                spawn(registry_, Position{0, 0}, Offset{1, 1}, ChildOf{unit});
            }
        }
    }

    void play() {
        fire();
        select<How, Position, const Velocity>(registry_).each(advance);
        children().each([&](const Offset& offset, const ChildOf& link, Position& p) {
            p = positions_.get(link.parent) + offset;
        });
        land_hits();
        registry_.view<Health, const Damaged>().each(hurt);
        damaged_.clear();
        change_states();
        with_state<Chasing>().each(chase);
        with_state<Idle>().each(rest);
    }

    std::int64_t check() { return total<Health, Position>(registry_); }

private:
    auto children() {
        if constexpr (grouped<How>) {
            return registry_.group<const Offset, const ChildOf>(entt::get<Position>);
        } else {
            return registry_.view<const Offset, const ChildOf, Position>();
        }
    }

    template <class State> auto with_state() {
        if constexpr (grouped<How>) {
            return registry_.group<State>(entt::get<Velocity>);
        } else {
            return registry_.view<State, Velocity>();
        }
    }

    void fire() {
        auto& velocities = registry_.storage<Velocity>();
        auto& lifetimes = registry_.storage<Lifetime>();
        auto& owners = registry_.storage<Owner<entt::entity>>();
        auto& projectiles = registry_.storage<Projectile>();
        for (int i = 0; i < shots_per_frame; ++i) {
            const Shot shot = draw_shot(random_);
            const entt::entity e = registry_.create();
            positions_.emplace(e, shot.position);
            velocities.emplace(e, shot.velocity);
            lifetimes.emplace(e, shot.lifetime);
            owners.emplace(e, units_[shot.owner]);
            projectiles.emplace(e);
        }
    }

    void land_hits() {
        int hits = 0;
        select<How, Lifetime, const Projectile>(registry_).each(
            [&](entt::entity e, Lifetime& lifetime) {
                if (!fly(lifetime, hits)) registry_.destroy(e);
            });
        for (int i = 0; i < hits; ++i) {
            const entt::entity unit = units_[random_(unit_count)];
            if (!damaged_.contains(unit)) damaged_.emplace(unit);
        }
    }

    void change_states() {
        for (int i = 0; i < state_changes_per_frame; ++i) {
            const entt::entity unit = units_[random_(unit_count)];
            if (idle_.remove(unit)) {
                chasing_.emplace(unit);
            } else if (chasing_.remove(unit)) {
                attacking_.emplace(unit);
            } else {
                attacking_.erase(unit);
                idle_.emplace(unit);
            }
        }
    }

    entt::registry registry_;
    entt::storage_for_t<Position>& positions_ = registry_.storage<Position>();
    entt::storage_for_t<Idle>& idle_ = registry_.storage<Idle>();
    entt::storage_for_t<Chasing>& chasing_ = registry_.storage<Chasing>();
    entt::storage_for_t<Attacking>& attacking_ = registry_.storage<Attacking>();
    entt::storage_for_t<Damaged>& damaged_ = registry_.storage<Damaged>();
    Entities units_ = Entities(unit_count);
    Random random_{frame_seed};
};

template <Access How> void frame(Run& run) {
    Frame<How> scene;
    run.time_frames([&] { scene.play(); }, [&] { return scene.check(); });
}

void leak(Run& run) {
    entt::registry registry;
    Entities enemies(leak_enemies);
    Entities units(leak_units);
    for (entt::entity& enemy : enemies) enemy = spawn(registry, Health{100});
    for (entt::entity& unit : units) {
        unit = spawn(registry, Health{100});
        registry.emplace<Idle>(unit);
    }
    const auto replace = [&](std::size_t enemy) {
        registry.destroy(enemies[enemy]);
        enemies[enemy] = spawn(registry, Health{100});
    };
    weigh_leak(run, replace, [&](std::size_t unit, std::size_t enemy) {
        const entt::entity e = units[unit];
        registry.emplace_or_replace<Targeting>(e, enemies[enemy]);
        if (registry.remove<Idle>(e) != 0) {
            registry.emplace<Chasing>(e);
        } else {
            registry.erase<Chasing>(e);
            registry.emplace<Idle>(e);
        }
    });
}

const EnttRows scenes_rows{{
    {"frame", "entt_view", frame<Access::view>},
    {"frame", "entt_group", frame<Access::group>},
    {"leak", "entt_view", leak},
}};

}  // namespace
}  // namespace bench::game
