#include "rules/rules.hpp"

#include <weft/plugin.hpp>

namespace {

void set_up(weft::World& world, weft::Schedule& schedule) {
    using namespace outpost;
    const Rules rules{world, schedule,
                      schedule.group("rules").in_state(Screen::battle).in_state(Pace::running)};
    add_orders(rules);
    add_movement(rules);
    add_combat(rules);
    add_mining(rules);
    add_vision(rules);
    add_computer(rules);
}

}  // namespace

WEFT_PLUGIN(set_up);
