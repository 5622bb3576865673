// Compiled at -O0.
#include "access.hpp"

namespace bench {
namespace {

template <Access How> void move_all(Run& run) {
    entt::registry registry;
    for (std::size_t i = 0; i < run.entities(); ++i) spawn(registry, position(i), velocity(i));
    const auto moving = select<How, Position, const Velocity>(registry);
    run.time({.operations = run.entities(),
              .step = [&] { moving.each(advance); },
              .check = [&] { return total<Position>(registry); }});
}

const EnttRows debug_rows{{
    {"debug_each", "entt_view", move_all<Access::view>},
    {"debug_each", "entt_group", move_all<Access::group>},
    {"debug_get", "entt_view", get_random},
    {"debug_add_remove", "entt_view", add_remove<Block<10>>},
}};

}  // namespace
}  // namespace bench
