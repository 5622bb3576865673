// Compiled at -O0.
#include "access.hpp"

namespace bench {
namespace {

using enum Storage;

void move_all(Run& run) {
    const flecs::world world;
    const Kind<Position, Velocity> mover{world};
    for (std::size_t i = 0; i < run.entities(); ++i) mover.spawn(position(i), velocity(i));
    const auto moving = cached<Position, const Velocity>(world);
    run.time({.operations = run.entities(),
              .step = [&] { moving.each(advance); },
              .check = [&] { return total<Position>(world); }});
}

const Rows debug_rows{{
    {"debug_each", "flecs", move_all},
    {"debug_get", "flecs", get_random<standard>},
    {"debug_get", "flecs_tuned", get_random<tuned>},
    {"debug_add_remove", "flecs", add_remove<standard, Block<10>>},
    {"debug_add_remove", "flecs_tuned", add_remove<tuned, Block<10>>},
}};

}  // namespace
}  // namespace bench
