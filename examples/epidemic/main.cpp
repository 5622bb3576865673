// Run it by itself, or with mpirun. docs/partitions.md says why the result is the same.

#include <chrono>
#include <cstdio>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#include "model.hpp"
#include "options.hpp"

namespace epidemic {
namespace {

/// Every rank meets these together.
struct Stop {
    std::string message;
};

void require_success(const weft::Result& result) {
    if (!result) throw Stop{result.message()};
}

/// What this process has used so far.
struct Costs {
    explicit Costs([[maybe_unused]] const Land& land) {
#ifdef EPIDEMIC_MPI
        bytes = static_cast<double>(land.stats().bytes_sent);
        messages = static_cast<double>(land.stats().messages_sent);
#endif
#ifdef __linux__
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        peak_megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
#endif
    }

    double milliseconds =
        std::chrono::duration<double, std::milli>{
            std::chrono::steady_clock::now().time_since_epoch()}
            .count();
    double bytes = 0;
    double messages = 0;
    double peak_megabytes = 0;
};

void print_costs(const Land& land, const Costs& start, std::size_t steps) {
    const Costs end{land};
    const auto each_step = [&](double Costs::* cost) {
        return land.greatest(end.*cost - start.*cost) / static_cast<double>(steps);
    };
    const double milliseconds = each_step(&Costs::milliseconds);
    const double bytes = each_step(&Costs::bytes);
    const double messages = each_step(&Costs::messages);
    const double megabytes = land.greatest(end.peak_megabytes);
    if (land.rank() != 0) return;
    std::printf(
        "at most, a rank took %.1f ms a step, sent %.0f bytes in %.1f messages a step, and "
        "held %.0f MB\n",
        milliseconds, bytes, messages, megabytes);
}

void begin(weft::World& world, Land& land, const Options& options) {
    world.set_resource(Study{options.agents, options.seed, {}});
    if (options.load.empty()) {
        populate(world, land, side_for(options.agents));
        land.exchange();
        world.resource_mut<Study>().history.push_back(take_census(world, land));
        return;
    }
    require_success(land.load(options.load));
    const Study* study = world.find_resource<Study>();
    if (study == nullptr || study->history.empty())
        throw Stop{options.load + " is another program's checkpoint."};
    if (study->first_agents != options.agents) {
        throw Stop{options.load + " began with other agents. Give --agents " +
                   std::to_string(study->first_agents) + "."};
    }
    if (study->history.size() - 1 > options.steps) {
        throw Stop{options.load + " is past that step. Give --steps " +
                   std::to_string(study->history.size() - 1) + " or more."};
    }
}

int run(const Options& options) {
    weft::World world;
    world.component<Velocity>();
    const std::uint32_t side = side_for(options.agents);
    Land land = make_land(world, side);
    const Space space{world, 2 * contact_radius};
    weft::Schedule schedule{world};
    add_systems(schedule, land, side);
    begin(world, land, options);

    const Costs start{land};
    const std::size_t first = world.resource<Study>().history.size();
    for (std::size_t step = first; step <= options.steps; ++step) {
        schedule.step(1);
        if (options.rebalance_every != 0 && step % options.rebalance_every == 0) {
            // An infectious agent searches for neighbours, which is most of the work.
            land.rebalance([&](weft::Entity agent) {
                return world.get<Health>(agent).stage == Stage::infectious ? 10.0 : 1.0;
            });
        } else {
            land.exchange();
        }
        world.resource_mut<Study>().history.push_back(take_census(world, land));
    }
    if (first <= options.steps) print_costs(land, start, options.steps + 1 - first);
    if (!options.save.empty()) require_success(land.save(options.save));

    const std::uint64_t sum = sum_states(world, land);
    if (land.rank() != 0) return 0;
    const std::vector<Census>& history = world.resource<Study>().history;
    const bool is_drawn = draw_curves(history, options.picture);
    if (!is_drawn) std::fprintf(stderr, "epidemic: cannot write %s\n", options.picture.c_str());
    for (std::size_t stage = 0; stage < stage_names.size(); ++stage)
        std::printf("%s: %s\n", stage_names[stage], std::to_string(history.back()[stage]).c_str());
    std::printf("result: %s\n", std::to_string(sum).c_str());
    return is_drawn ? 0 : 1;
}

}  // namespace
}  // namespace epidemic

int main(int count, char** arguments) {
    const epidemic::Processes processes{count, arguments};
    const bool speaks = processes.rank == 0;
    epidemic::Options options;
    if (const auto status = parse_options(count, arguments, speaks, options)) return *status;
    try {
        return epidemic::run(options);
    } catch (const epidemic::Stop& stop) {
        if (speaks) std::fprintf(stderr, "epidemic: %s\n", stop.message.c_str());
        return 1;
    }
}
