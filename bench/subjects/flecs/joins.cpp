

#include "common.hpp"
#include "harness/harbours.hpp"

namespace bench {
namespace {

// flecs takes terms in the order written. This was the fastest of ten orders. A cache made it no
// faster, and DontFragment on either relation made it slower.
constexpr const char* docked_text =
    "(DockedAt, $port), (OwnedBy, $me), OwnedBy($port, $them), AlliedWith($me, $them), "
    "!Blockaded($port), Ship";

void join(Run& run) {
    const Harbours plan{run.entities()};
    const flecs::world world;
    const flecs::entity ship = world.entity("Ship");
    const flecs::entity blockaded = world.entity("Blockaded");
    const flecs::entity docked_at = world.entity("DockedAt").add(flecs::Exclusive);
    const flecs::entity owned_by = world.entity("OwnedBy").add(flecs::Exclusive);
    const flecs::entity allied_with = world.entity("AlliedWith");
    Entities owners(Harbours::owner_count);
    Entities ports(Harbours::port_count);
    Entities ships(run.entities());
    for (Entities* kind : {&owners, &ports, &ships}) {
        for (ecs_entity_t& entity : *kind) entity = ecs_new(world);
    }
    for (std::size_t i = 0; i < owners.size(); ++i) {
        for (const std::uint32_t ally : plan.allies[i])
            ecs_add_pair(world, owners[i], allied_with, owners[ally]);
    }
    for (std::size_t i = 0; i < ports.size(); ++i)
        ecs_add_pair(world, ports[i], owned_by, owners[plan.owner_of_port[i]]);
    for (const std::uint32_t port : plan.blockaded) ecs_add_id(world, ports[port], blockaded);
    for (std::size_t i = 0; i < ships.size(); ++i) {
        ecs_add_id(world, ships[i], ship);
        ecs_add_pair(world, ships[i], docked_at, ports[plan.port_of_ship[i]]);
        ecs_add_pair(world, ships[i], owned_by, owners[plan.owner_of_ship[i]]);
    }
    world.shrink();

    const auto docked = world.query_builder().expr(docked_text).build();
    const int port = docked.find_var("port");
    std::int64_t total = 0;
    const auto step = [&, first_ship = ships[0], first_port = ports[0]] {
        std::int64_t sum = 0;
        ecs_iter_t it = ecs_query_iter(world, docked.c_ptr());
        while (ecs_query_next(&it)) {
            const ecs_entity_t at = ecs_iter_get_var(&it, port) - first_port;
            for (int row = 0; row < it.count; ++row)
                sum += Harbours::digest(it.entities[row] - first_ship, at);
        }
        total = sum;
    };
    run.time({.operations = ships.size(), .step = step, .check = [&] { return total; }});
}

const Rows joins_rows{{{"join", "flecs", join}}};

}  // namespace
}  // namespace bench
