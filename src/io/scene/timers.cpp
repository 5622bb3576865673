#include "io/scene/timers.hpp"

#include "base/reals.hpp"
#include "io/scene/keys.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {
namespace {

struct SceneTimer {
    std::string name;
    double seconds = 0;
    std::uint64_t turns = 0;
    bool fired = false;
};
WEFT_FIELDS(SceneTimer, name, seconds, turns, fired);

}  // namespace

std::vector<std::string> spell_timers(WorldView world) {
    std::vector<std::string> spelt;
    for (const PendingTime& time : pending_times(world)) {
        if (!time.name.ends_with(timer_suffix)) continue;
        const SceneTimer timer{
            std::string{time.name.substr(0, time.name.size() - timer_suffix.size())},
            time.accumulated, time.ticks, time.elapsed != 0};
        write_value(spelt.emplace_back(), *shape_of<SceneTimer>(), &timer, {});
    }
    return spelt;
}

void read_timers(Json root, Loader& loader) {
    for (const Json json : optional_member(root, "timers", JsonKind::array, "a list of timers")) {
        check_keys(json, "a timer", {"name", "seconds", "turns", "fired"});
        SceneTimer timer;
        ValueReader{loader.reading, {}}.read(json, *shape_of<SceneTimer>(), &timer);
        if (timer.name.empty()) json.reject("a timer needs the name of its system or its group.");
        if (!is_finite(timer.seconds) || timer.seconds < 0)
            json.reject("a timer's seconds must be finite, and 0 or more.");
        loader.add_time({timer.name + std::string{timer_suffix}, timer.seconds,
                         timer.fired ? 1.0 : 0.0, timer.turns});
        loader.account();
    }
}

}  // namespace weft::detail::io
