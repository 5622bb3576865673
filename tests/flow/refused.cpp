#include <weft/weft.hpp>

enum class Screen { menu };
enum class Weather { rain };
struct Click {};

void misuse([[maybe_unused]] weft::World& world, [[maybe_unused]] weft::Schedule& schedule) {
#if defined(TWO_ENUMS)
    schedule.run(weft::phase::input, "a", [] {}).in_state(Screen::menu, Weather::rain);
#elif defined(STATE_CALLBACK)
    weft::States<Screen>{schedule, Screen::menu}.on_enter(Screen::menu, [](weft::Entity) {});
#elif defined(LISTENER_PARAMETERS)
    weft::listen<Click>(world, world.spawn(), [](Click&) {});
#elif defined(LISTENER_RESULT)
    weft::listen<Click>(world, world.spawn(), [](weft::Entity, Click&) { return true; });
#endif
}
