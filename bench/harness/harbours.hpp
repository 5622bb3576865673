// The world of the `join` row.
#pragma once

#include "harness/plans.hpp"

namespace bench {

/// Each ship has a random owner and port, and each port a random owner.
struct Harbours {
    static constexpr std::size_t owner_count = 20;
    static constexpr std::size_t port_count = 1000;
    static constexpr std::size_t allies_each = 5;

    explicit Harbours(std::size_t ships)
        : owner_of_port(port_count), owner_of_ship(ships), port_of_ship(ships) {
        Random random;
        random.fill(owner_of_port, owner_count);
        random.fill(owner_of_ship, owner_count);
        random.fill(port_of_ship, port_count);
        for (Indexes& of_one : allies) of_one = random.distinct(allies_each, owner_count);
        blockaded = random.distinct(port_count / 20, port_count);
    }

    /// What a solution adds to the check, from the numbers of its ship and its port.
    static std::int64_t digest(std::uint64_t ship, std::uint64_t port) {
        return static_cast<std::int64_t>(ship ^ port);
    }

    Indexes owner_of_port;
    Indexes owner_of_ship;
    Indexes port_of_ship;
    Indexes allies[owner_count];
    Indexes blockaded;
};

}  // namespace bench
