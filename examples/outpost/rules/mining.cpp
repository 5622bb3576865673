#include <algorithm>

#include "rules/rules.hpp"

namespace outpost {
namespace {

constexpr float pick_reach = 34;

void find_ore(weft::Entity self, const Position& at, const Miner& miner, const Space& space,
              const weft::World& world, weft::Commands& commands) {
    const weft::Entity ore = nearest_that(
        world, space, at, miner.notice, [&](weft::Entity other) { return world.has<Ore>(other); });
    if (ore) commands.add<Mining>(self, ore);
}

void approach(const Position& at, const Position& vein, const Legs& legs, Stride& stride,
              weft::Time time) {
    if (distance(at, vein) > pick_reach - 4)
        stride = stride_towards(at, vein, legs.speed * time.delta);
}

void dig(const weft::Match& job, const Position& at, const Position& vein, const Miner& miner,
         Ore& ore, Treasury& treasury, weft::Commands& commands) {
    if (distance(at, vein) > pick_reach) return;
    const int dug = std::min(miner.yield, ore.gold);
    ore.gold -= dug;
    treasury.gold += dug;
    if (ore.gold == 0) commands.destroy(job["ore"]);
}

}  // namespace

void add_mining(const Rules& rules) {
    weft::Schedule& schedule = rules.schedule;
    const weft::Join jobs = weft::Join{rules.world}
                                .with<Mining>("this", "ore")
                                .reads<Position>()
                                .reads<Position>("ore");
    const weft::Join paid_jobs = jobs.with<OwnedBy>("this", "owner")
                                     .reads<Miner>()
                                     .writes<Ore>("ore")
                                     .writes<Treasury>("owner");
    rules.group
        .add(schedule.each(weft::phase::pre_physics, "approach ore",
                           jobs.reads<Legs>().writes<Stride>(), approach))
        .add(schedule.each(weft::phase::gameplay, "find ore", find_ore)
                 .without<Mining, InSquad>()
                 .every(0.5F))
        .add(schedule.each(weft::phase::gameplay, "dig", paid_jobs, dig).every(1));
}

}  // namespace outpost
