#include "options.hpp"

#include <CLI/CLI.hpp>

#include "../support/whole_number.hpp"

namespace epidemic {

std::optional<int> parse_options(int count, const char* const* arguments, bool speaks,
                                 Options& options) {
    using examples::whole_number;
    CLI::App app{"An epidemic among walking agents, on any number of MPI ranks.", "epidemic"};
    app.add_option("--agents", options.agents, "How many there are at first (100000)")
        ->type_name("N")
        ->transform(whole_number(1, 2'000'000'000));
    app.add_option("--steps", options.steps, "Stop after step N (200)")
        ->type_name("N")
        ->transform(whole_number(0, 1'000'000));
    app.add_option("--seed", options.seed, "Choose another history (1)")
        ->type_name("N")
        ->transform(whole_number(0, UINT64_MAX));
    app.add_option("--rebalance", options.rebalance_every, "Move the borders every N steps")
        ->type_name("N")
        ->transform(whole_number(1, 1'000'000));
    app.add_option("--picture", options.picture, "Draw the curves here, as SVG (epidemic.svg)")
        ->type_name("FILE");
    app.add_option("--save", options.save, "Write a checkpoint at the end")->type_name("FOLDER");
    app.add_option("--load", options.load, "Go on from a checkpoint with the same --agents")
        ->type_name("FOLDER")
        ->excludes("--seed");
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        if (speaks) app.exit(error);
        return error.get_exit_code() == 0 ? 0 : 2;
    }
    return std::nullopt;
}

}  // namespace epidemic
