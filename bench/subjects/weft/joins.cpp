#include <weft/join.hpp>

#include "common.hpp"
#include "harness/harbours.hpp"

namespace bench {
namespace {

struct Ship {};
struct Blockaded {};
struct DockedAt {};
struct OwnedBy {};
struct AlliedWith {};

void join(Run& run) {
    const Harbours plan{run.entities()};
    World world{run};
    world.component<DockedAt>().exclusive();
    world.component<OwnedBy>().exclusive();
    Entities owners(Harbours::owner_count);
    Entities ports(Harbours::port_count);
    Entities ships(run.entities());
    for (Entities* kind : {&owners, &ports, &ships}) {
        for (weft::Entity& entity : *kind) entity = world.spawn();
    }
    for (std::size_t i = 0; i < owners.size(); ++i) {
        for (const std::uint32_t ally : plan.allies[i])
            world.add<AlliedWith>(owners[i], owners[ally]);
    }
    for (std::size_t i = 0; i < ports.size(); ++i)
        world.add<OwnedBy>(ports[i], owners[plan.owner_of_port[i]]);
    for (const std::uint32_t port : plan.blockaded) world.add<Blockaded>(ports[port]);
    for (std::size_t i = 0; i < ships.size(); ++i) {
        world.add<Ship>(ships[i]);
        world.add<DockedAt>(ships[i], ports[plan.port_of_ship[i]]);
        world.add<OwnedBy>(ships[i], owners[plan.owner_of_ship[i]]);
    }

    const weft::Join docked = weft::Join{world}
                                  .with<Ship>()
                                  .with<DockedAt>("this", "port")
                                  .with<OwnedBy>("this", "me")
                                  .with<OwnedBy>("port", "them")
                                  .with<AlliedWith>("me", "them")
                                  .without<Blockaded>("port");
    const std::size_t port = docked.variable("port");
    std::int64_t total = 0;
    const auto step = [&, first_ship = ships[0].index(), first_port = ports[0].index()] {
        std::int64_t sum = 0;
        docked.each([&](const weft::Match& match) {
            sum += Harbours::digest(match.entity().index() - first_ship,
                                    match[port].index() - first_port);
        });
        total = sum;
    };
    run.time({.operations = ships.size(), .step = step, .check = [&] { return total; }});
}

const Rows joins_rows{{{"join", "weft", join}}};

}  // namespace
}  // namespace bench
