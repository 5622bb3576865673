// Lesson: relations. An agent's target is a pair, (Targets, enemy). When the enemy dies Weft
// removes the pair, so no system ever holds a stale target.

#include "ai/sighting.hpp"
#include "systems.hpp"
#include "world/arena.hpp"
#include "world/terrain.hpp"

namespace swarm {
namespace {

using weft::Res;

// Searching is dear, so each agent does it on one frame in eight.
bool looks_around(weft::Entity agent, const Clock& clock) {
    return (clock.frame + agent.index()) % 8 == 0;
}

void index_agents(const weft::Query<const Pose, const Agent>& agents, Res<Grid<Sighting>> grid) {
    grid->clear();
    agents.spans([&](std::span<const weft::Entity> entities, std::span<const Pose> poses,
                     std::span<const Agent> agent) {
        grid->fill(
            grid->add_batch(poses.size()), [&](std::size_t i) { return poses[i].at; },
            [&](std::size_t i) { return Sighting{poses[i].at, agent[i].team, entities[i]}; });
    });
    grid->allot();
    for (std::size_t band = 0; band < grid->bands(); ++band) grid->sort(band);
}

void track(weft::Entity self, Sight& sight, const Pose& pose, const Agent& agent,
           weft::Target<const Targets> target, weft::Lookup<const Pose> poses,
           Res<const Terrain> terrain, Res<const Clock> clock, weft::Commands& commands) {
    const Pose* enemy = poses.find(target.entity());
    const bool lost = enemy == nullptr ||
                      square(enemy->at - pose.at) > square(agent.sight * 1.2F) ||
                      (looks_around(self, *clock) && !terrain->map.clear_line(pose.at, enemy->at));
    if (lost) commands.remove<Targets>(self, target.entity());
    sight = lost ? Sight{} : Sight{true, enemy->at - pose.at};
}

void search(weft::Entity self, Sight& sight, const Pose& pose, const Agent& agent,
            Res<const Grid<Sighting>> grid, Res<const Terrain> terrain, Res<const Clock> clock,
            weft::Commands& commands) {
    sight = {};
    if (!looks_around(self, *clock)) return;
    const Sighting* nearest = nullptr;
    float least = square(agent.sight);
    grid->each_near(pose.at, agent.sight, [&](std::uint32_t rank) {
        const Sighting& other = grid->ranked(rank);
        const float distance = square(other.position - pose.at);
        if (other.team == agent.team || distance >= least) return;
        least = distance;
        nearest = &other;
    });
    if (nearest != nullptr && terrain->map.clear_line(pose.at, nearest->position)) {
        commands.add<Targets>(self, nearest->agent);
    }
}

}  // namespace

void add_perception(weft::Schedule& schedule) {
    using weft::phase::gameplay;
    schedule.run(gameplay, "index agents", index_agents);
    schedule.each(gameplay, "track", track).parallel();
    schedule.each(gameplay, "search", search).without<Targets>(weft::any).parallel();
}

}  // namespace swarm
