#pragma once

#include "schedule/common.hpp"

namespace schedule_test {

enum class Screen { menu, playing, paused };
using Screens = weft::States<Screen>;
using Log = std::vector<std::string>;

struct Flow : testing::Test {
    void steps(int count, float delta = 0.25F) {
        for (int i = 0; i < count; ++i) schedule.step(delta);
    }
    /// A system that adds its name to the log.
    weft::System logging(const char* name, weft::Phase in = phase::gameplay) {
        return schedule.run(in, name, [this, name] { log.emplace_back(name); });
    }
    auto says(const char* text) {
        return [this, text](World& /*world*/) { log.emplace_back(text); };
    }
    Log take() { return std::exchange(log, {}); }

    Log log;
    World world;
    Schedule schedule{world};
};

}  // namespace schedule_test
