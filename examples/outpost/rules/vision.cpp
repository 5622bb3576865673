#include "rules/rules.hpp"

namespace outpost {

void add_vision(const Rules& rules) {
    const weft::Join watchers =
        weft::Join{rules.world}.with<OwnedBy>("this", "owner").reads<Position>().reads<Sight>();
    const weft::Join sightings = weft::Join{rules.world}.reads<VisibleTo>("this", "player");

    // A pair that is renewed stays, so a client does not see its entity leave and come back.
    const auto look = [=](weft::World& world, const Space& space, weft::Time time) {
        const VisibleTo now{time.tick};
        watchers.each([&](const weft::Match& watcher, const Position& at, const Sight& sight) {
            const weft::Entity owner = watcher["owner"];
            space.within({at.x, at.y}, sight.range, [&](weft::Entity seen) {
                world.set(seen, owner, now);
                for (const weft::Entity ally : world.targets<AlliedWith>(owner))
                    world.set(seen, ally, now);
            });
        });
        sightings.each([&](const weft::Match& seen, const VisibleTo& last) {
            if (last.look != now.look) world.remove<VisibleTo>(seen.entity(), seen["player"]);
        });
    };
    rules.group.add(rules.schedule.run(weft::phase::animation, "look", look).every_ticks(6));
}

}  // namespace outpost
