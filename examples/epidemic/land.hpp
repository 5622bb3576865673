#pragma once

// The part of the square that this process simulates. All that differs without MPI is here.

#include <weft/index.hpp>

#include "components.hpp"

#ifdef EPIDEMIC_MPI
#include <weft/mpi.hpp>
#endif

namespace epidemic {

using Space = weft::SpatialIndex<&Position::x, &Position::y>;

/// How near two agents must be to meet.
inline constexpr float contact_radius = 1;

#ifdef EPIDEMIC_MPI

struct Processes {
    Processes(int& count, char**& arguments) {
        MPI_Init(&count, &arguments);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    }
    Processes(const Processes&) = delete;
    Processes& operator=(const Processes&) = delete;
    ~Processes() { MPI_Finalize(); }

    int rank = 0;
};

using Land = weft::Partition<&Position::x, &Position::y>;

inline Land make_land(weft::World& world, double side) {
    return {world,
            MPI_COMM_WORLD,
            {.max = {side, side},
             .halo = contact_radius,
             .ghost_components = {world.component<Agent>().id(), world.component<Health>().id()}}};
}

#else

struct Processes {
    Processes(int& /*count*/, char**& /*arguments*/) {}

    int rank = 0;
};

/// The calls of weft::Partition that the model makes, for one process that has everything.
class Land {
public:
    struct Box {
        std::array<double, 2> min, max;
    };

    Land(weft::World& world, double side) : world_(world), side_(side) {}

    [[nodiscard]] Box box() const { return {{0, 0}, {side_, side_}}; }
    [[nodiscard]] static int rank() { return 0; }
    [[nodiscard]] static int rank_at(Position /*point*/) { return 0; }
    template <class T> [[nodiscard]] static T sum(T numbers) { return numbers; }
    template <class T> [[nodiscard]] static T greatest(T number) { return number; }

    void send(weft::Entity /*agent*/, Exposure event) { events_.push_back(event); }
    void exchange() {
        for (const Exposure& event : events_) weft::send(world_, event);
        events_.clear();
    }
    template <class Weight> void rebalance(Weight /*weight*/) { exchange(); }
    static weft::Result save(const std::string& /*folder*/) { return no_checkpoints(); }
    static weft::Result load(const std::string& /*folder*/) { return no_checkpoints(); }

private:
    static weft::Result no_checkpoints() {
        return weft::Result::failure("Checkpoints need weft::mpi. Install MPI, and build again.");
    }

    weft::World& world_;
    double side_;
    std::vector<Exposure> events_;
};

inline Land make_land(weft::World& world, double side) { return {world, side}; }

#endif

}  // namespace epidemic
