#pragma once

// What the host and its plugins both know.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <weft/plugin.hpp>
#include <weft/weft.hpp>

namespace game {

#ifdef OTHER_POSITION
struct Position {
    float y, x;
};
WEFT_FIELDS(Position, y, x);
#else
struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);
#endif

/// The plugin is the first to use it.
struct Label {
    std::string text;
};
WEFT_FIELDS(Label, text);

struct Greeter {
    std::function<int()> greet;
};

struct Owner {
    std::shared_ptr<int> number;
};

enum class Failure { never, by_exception, by_result, by_cycle };

/// What the host asks of the plugin's next step or next load.
struct Orders {
    int units = 0;
    /// To be given values of the types that are hard to keep.
    weft::Entity odd_one{};
    weft::Entity greeter{};
    weft::Entity owner{};
    weft::Commands* buffer = nullptr;
    bool callback = false;
    int set_hp = 0;
    Failure failure = Failure::never;
};

/// What the plugin has seen.
struct Seen {
    int build = 0;
    int ticks = 0;
    std::int64_t tally = 0;
    std::int64_t hits = 0;
    int positions_added = 0;
    int positions_changed = 0;
    int watched = 0;
    int indexed = 0;
    int labels_added = 0;
    int callbacks = 0;
};
WEFT_FIELDS(Seen, build, ticks, tally, hits, positions_added, positions_changed, watched, indexed,
            labels_added, callbacks);

}  // namespace game
