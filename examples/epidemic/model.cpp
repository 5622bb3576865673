#include "model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace epidemic {
namespace {

constexpr float first_infectious = 0.005F;
constexpr float infection_chance = 0.07F;
constexpr float fatality = 0.02F;
/// Births and other deaths, for each agent and step.
constexpr float turnover = 0.0005F;
constexpr float turn_chance = 0.1F;
constexpr float top_speed = 0.5F;
/// How long each stage lasts. The first has no end of its own.
constexpr std::uint8_t stage_steps[] = {0, 3, 10, 90};

std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32U;
}

enum class Purpose : std::uint8_t { start, meet, live, walk };

// Numbers that follow from who draws them and when, and not from what others have drawn.
class Dice {
public:
    Dice(const Study& study, Purpose purpose, std::uint64_t who)
        : state_(scramble(scramble(study.seed) + study.history.size() * 4 +
                          static_cast<std::uint64_t>(purpose)) ^
                 who) {}

    std::uint64_t bits() { return state_ = scramble(state_ + 0x9E3779B97F4A7C15U); }
    /// From 0 up to 1.
    float fraction() { return static_cast<float>(bits() >> 40U) * 0x1p-24F; }
    Velocity velocity() {
        return {(fraction() * 2 - 1) * top_speed, (fraction() * 2 - 1) * top_speed};
    }

private:
    std::uint64_t state_;
};

Health entering(Stage stage) { return {stage, stage_steps[static_cast<std::size_t>(stage)]}; }

void live(weft::Entity entity, const Agent& agent, const Position& at, Health& health,
          weft::Res<const Study> study, weft::Commands& commands) {
    Dice dice{*study, Purpose::live, agent.id};
    const float fate = dice.fraction();
    if (fate < turnover) return commands.destroy(entity);
    if (fate < 2 * turnover) {
        const Agent child{dice.bits()};
        commands.spawn(child, at, dice.velocity(), entering(Stage::susceptible));
    }
    if (health.stage == Stage::susceptible || --health.steps_left != 0) return;
    if (health.stage == Stage::infectious && dice.fraction() < fatality)
        return commands.destroy(entity);
    health = entering(static_cast<Stage>((static_cast<unsigned>(health.stage) + 1) % 4));
}

void bounce(float& place, float& speed, float side) {
    place += speed;
    if (place >= 0 && place <= side) return;
    place = place < 0 ? -place : 2 * side - place;
    speed = -speed;
}

}  // namespace

std::uint32_t side_for(std::uint64_t agents) {
    return std::max(16U,
                    static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<double>(agents)))));
}

// Agent n starts somewhere in cell n, so a rank need only look at the cells that it touches.
void populate(weft::World& world, const Land& land, std::uint32_t side) {
    const Study& study = world.resource<Study>();
    const auto box = land.box();
    const auto first_cell = [](double low) {
        return static_cast<std::uint64_t>(std::max(low - 1, 0.0));
    };
    const auto end_cell = [&](double high) {
        return std::min<std::uint64_t>(static_cast<std::uint64_t>(high) + 1, side);
    };
    for (auto row = first_cell(box.min[1]); row < end_cell(box.max[1]); ++row) {
        for (auto column = first_cell(box.min[0]); column < end_cell(box.max[0]); ++column) {
            const Agent agent{row * side + column};
            Dice dice{study, Purpose::start, agent.id};
            const Position at{static_cast<float>(column) + dice.fraction(),
                              static_cast<float>(row) + dice.fraction()};
            if (agent.id >= study.first_agents || land.rank_at({at.x, at.y}) != land.rank())
                continue;
            const bool is_ill = agent.id == 0 || dice.fraction() < first_infectious;
            world.spawn(agent, at, dice.velocity(),
                        entering(is_ill ? Stage::infectious : Stage::susceptible));
        }
    }
}

void add_systems(weft::Schedule& schedule, Land& land, std::uint32_t side) {
    // It comes first, while a ghost still equals the agent that it copies. It changes no neighbour,
    // even one of this rank's: each is told by an event, in the next step.
    schedule.each(weft::phase::gameplay, "meet",
                  [&land](const Agent& agent, const Position& at, const Health& own,
                          const Space& space, weft::Lookup<const Health> health,
                          weft::Lookup<const Agent> agents, weft::Res<const Study> study) {
                      if (own.stage != Stage::infectious) return;
                      space.within({at.x, at.y}, contact_radius, [&](weft::Entity other) {
                          if (health.get(other).stage != Stage::susceptible) return;
                          Dice dice{*study, Purpose::meet,
                                    scramble(agent.id) + agents.get(other).id};
                          if (dice.fraction() < infection_chance) land.send(other, Exposure{other});
                      });
                  });

    schedule.run(weft::phase::gameplay, "fall ill",
                 [](weft::Inbox<Exposure> exposures, weft::Lookup<Health> health) {
                     for (const Exposure& exposure : exposures) {
                         Health* own = health.find(exposure.agent);
                         if (own != nullptr && own->stage == Stage::susceptible)
                             *own = entering(Stage::exposed);
                     }
                 });

    schedule.each(weft::phase::gameplay, "live", live);

    schedule.each(
        weft::phase::gameplay, "walk",
        [edge = static_cast<float>(side)](const Agent& agent, Position& at, Velocity& velocity,
                                          weft::Res<const Study> study) {
            Dice dice{*study, Purpose::walk, agent.id};
            if (dice.fraction() < turn_chance) velocity = dice.velocity();
            bounce(at.x, velocity.x, edge);
            bounce(at.y, velocity.y, edge);
        });
}

Census take_census(const weft::World& world, const Land& land) {
    Census census{};
    world.query<const Health>().each(
        [&](const Health& health) { ++census[static_cast<std::size_t>(health.stage)]; });
    return land.sum(census);
}

std::uint64_t sum_states(const weft::World& world, const Land& land) {
    std::uint64_t sum = 0;
    world.query<const Agent, const Position, const Velocity, const Health>().each(
        [&](const Agent& agent, const Position& at, const Velocity& velocity,
            const Health& health) {
            std::uint64_t hash = scramble(agent.id) + std::bit_cast<std::uint16_t>(health);
            hash = scramble(hash) + std::bit_cast<std::uint64_t>(at);
            sum += scramble(scramble(hash) + std::bit_cast<std::uint64_t>(velocity));
        });
    return land.sum(sum);
}

}  // namespace epidemic
