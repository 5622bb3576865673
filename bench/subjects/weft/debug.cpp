// Compiled at -O0.
#include "access.hpp"

namespace bench {
namespace {

void move_all(Run& run) {
    World world{run};
    for (std::size_t i = 0; i < run.entities(); ++i) world.spawn(position(i), velocity(i));
    const auto moving = world.query<Position, const Velocity>();
    run.time({.operations = run.entities(),
              .step = [&] { moving.each(advance); },
              .check = [&] { return total<Position>(world); }});
}

const Rows debug_rows{{
    {"debug_each", "weft", move_all},
    {"debug_get", "weft", get_random},
    {"debug_add_remove", "weft", add_remove<Block<10>>},
}};

}  // namespace
}  // namespace bench
