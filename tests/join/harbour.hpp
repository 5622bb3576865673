#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <weft/join.hpp>
#include <weft/weft.hpp>

namespace join_test {

using weft::Entity;
using weft::Join;
using weft::Match;
using weft::World;

struct Ship {};
WEFT_FIELDS(Ship);
struct Blockaded {};
WEFT_FIELDS(Blockaded);
struct DockedAt {};
WEFT_FIELDS(DockedAt);
struct OwnedBy {};
WEFT_FIELDS(OwnedBy);
struct AlliedWith {};
WEFT_FIELDS(AlliedWith);
struct Cargo {
    int tons;
};
WEFT_FIELDS(Cargo, tons);
struct Owes {
    int amount;
};
WEFT_FIELDS(Owes, amount);

using Row = std::vector<Entity>;
using Rows = std::vector<Row>;

template <class AnyWorld> Join parsed(AnyWorld& world, const std::string& text) {
    Join join{world};
    const weft::Result result = parse_query(text, join);
    EXPECT_TRUE(result) << text << "\n" << result.message();
    return join;
}

/// The solutions in the order visited.
inline Rows visited(const Join& join) {
    Rows rows;
    for (const Match& match : join)
        rows.emplace_back(match.entities().begin(), match.entities().end());
    return rows;
}

/// Some variables of each solution, sorted.
inline Rows solutions(const Join& join, const std::vector<std::string>& variables) {
    Rows rows;
    join.each([&](const Match& match) {
        Row& row = rows.emplace_back();
        for (const std::string& variable : variables) row.push_back(match[variable]);
    });
    std::sort(rows.begin(), rows.end());
    return rows;
}

inline const std::string docked_with_allies =
    "Ship, (DockedAt, $port), (OwnedBy, $me), OwnedBy($port, $them), AlliedWith($me, $them), "
    "!Blockaded($port)";

/// Owner i is allied with the next two. Port i and ship i belong to owner i, modulo their numbers.
struct Harbour {
    explicit Harbour(std::size_t ship_count, std::size_t port_count = 7,
                     std::size_t owner_count = 5, const weft::WorldOptions& options = {})
        : world(options) {
        (void)world.component<Blockaded>();
        (void)world.component<Owes>();
        for (std::size_t i = 0; i < owner_count; ++i)
            owners.push_back(world.spawn(weft::Name{"owner" + std::to_string(i)}));
        for (std::size_t i = 0; i < 2 * owner_count; ++i)
            world.add<AlliedWith>(owners[i / 2], owners[(i / 2 + 1 + i % 2) % owner_count]);
        for (std::size_t i = 0; i < port_count; ++i) {
            ports.push_back(world.spawn(Cargo{0}));
            world.add<OwnedBy>(ports[i], owners[i % owner_count]);
        }
        for (std::size_t i = 0; i < ship_count; ++i) {
            ships.push_back(world.spawn(Ship{}, Cargo{static_cast<int>(i)}));
            world.add<DockedAt>(ships[i], ports[i % port_count]);
            world.add<OwnedBy>(ships[i], owners[i % owner_count]);
        }
    }

    /// The ships and ports of `docked_with_allies`, by nested loops.
    [[nodiscard]] Rows by_hand() const {
        Rows rows;
        world.query<>().with<Ship>().each([&](Entity ship) {
            for (const Entity port : world.targets<DockedAt>(ship)) {
                if (world.has<Blockaded>(port) || world.has<weft::Disabled>(port)) continue;
                for (const Entity me : world.targets<OwnedBy>(ship)) {
                    if (world.has<AlliedWith>(me, world.target<OwnedBy>(port)))
                        rows.push_back({ship, port});
                }
            }
        });
        std::sort(rows.begin(), rows.end());
        return rows;
    }

    World world;
    Row owners, ports, ships;
};

}  // namespace join_test
