// Two builds of a plugin. Each system writes a letter into the story: a small one in the first
// build, and a capital in the second.

#include "story.hpp"

namespace game {

#if BUILD == 1
enum class Weather { dry, wet };
WEFT_ENUM(Weather, dry, wet);
struct Gait {
    int speed = 1;
    int armour = 1;
};
WEFT_FIELDS(Gait, speed, armour);
#else
enum class Weather { wet, foggy, dry };
WEFT_ENUM(Weather, wet, foggy, dry);
struct Gait {
    int armour = 1;
    std::string style = "plain";
    int speed = 1;
};
WEFT_FIELDS(Gait, armour, style, speed);
#endif

namespace {

constexpr char letter(char small) { return BUILD == 1 ? small : static_cast<char>(small - 32); }

auto tell(char small) {
    return [small](weft::Res<Story> story) { story->told += letter(small); };
}

void add_orcs(weft::World& world) {
    const weft::Entity kind = world.spawn(weft::Prefab{}, weft::Name{"orc"}, Gait{});
    const weft::Entity orc = weft::instantiate_linked(world, kind, weft::Name{"grub"});
    world.get_mut<Gait>(orc).armour = 9;
    // Values on a local entity and on its pairs are migrated too.
    const weft::Entity camera = world.spawn(weft::Local{}, weft::Name{"camera"}, Gait{});
    world.set(camera, orc, Gait{});
}

void direct(weft::World& world) {
    Story& story = world.resource_mut<Story>();
    if (story.snapshot != nullptr) weft::capture(world, *std::exchange(story.snapshot, nullptr));
    if (story.speed == 0) return;
    const weft::Entity kind = world.find_prefab("orc");
    world.get_mut<Gait>(kind).speed = story.speed;
    world.get_mut<Gait>(kind).armour = std::exchange(story.speed, 0);
    weft::propagate(world, kind);
}

weft::Result add_story(weft::World& world, weft::Schedule& schedule) {
    if (!world.find_prefab("orc")) add_orcs(world);
    const weft::States<Weather> weather{schedule, Weather::wet};
    weft::States<Screen>{world}.on_enter(
        Screen::playing, [](weft::World& w) { w.resource_mut<Story>().told += letter('e'); });
    weft::listen<Click>(world, world.lookup("button"),
                        [&world](weft::Entity /*at*/, Click& /*click*/) {
                            world.resource_mut<Story>().told += letter('c');
                        });

    const weft::Phase phase = weft::phase::gameplay;
    schedule.run(weft::phase::input, "direct", direct);
    schedule.run(phase, "opening", tell('o')).once();
    schedule.run(phase, "third", tell('t')).every_ticks(3).in_state(Weather::wet);
    schedule.run(phase, "news", tell('n')).run_if(weft::resource_changed<Label>());
    const weft::SystemGroup pair =
        schedule.group("pair").every_ticks(2).run_if([] { return true; });
    schedule.run(phase, "second", tell('s')).in_group(pair);
    // Together, the two would be a cycle.
    if (BUILD == 1) pair.before("host");
    if (BUILD == 2) pair.after("host");
    schedule.system("chores").changed<Gait>();
    return world.resource<Story>().fails ? weft::Result::failure("no") : weft::Result{};
}

}  // namespace
}  // namespace game

WEFT_PLUGIN(game::add_story);
