#include "app/options.hpp"

#include <limits>

#include <CLI/CLI.hpp>

#include "../../support/whole_number.hpp"

namespace swarm {

using examples::whole_number;

std::optional<int> parse_options(int count, const char* const* arguments, Options& options) {
    CLI::App app{"Bodies collide and teams of agents fight, simulated with Weft.", "swarm"};
    const auto number = [&](const char* name, auto& value, std::uint64_t least, std::uint64_t most,
                            const char* help) {
        return app.add_option(name, value, help)
            ->type_name("N")
            ->transform(whole_number(least, most));
    };
    const auto file = [&](const char* name, std::string& path, const char* help) {
        const auto named = [](const std::string& text) -> std::string {
            return text.empty() ? "the file's name is empty" : "";
        };
        return app.add_option(name, path, help)->type_name("FILE")->check(named);
    };

    app.add_flag("--headless", options.headless, "Draw off screen, as fast as possible");
    app.add_flag("--inspect", options.inspect, "Serve the web inspector, and run until stopped");
    number("--frames", options.frames, 0, 1'000'000'000, "Stop after N frames (headless: 600)");
    auto* entities = number("--entities", options.entities, 0, 10'000'000,
                            "How many bodies (100000); agents and area scale with them");
    auto* seed = number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "The seed of everything random (1)");
    number("--threads", options.threads, 1, 256, "How many threads (one a core)");
    number("--replay", options.replay, 1, 1'000'000,
           "At the end, rewind at least N frames and simulate them again");
    app.add_option("--zoom", options.zoom, "Pixels to a unit (0.8); 0 shows the whole arena")
        ->type_name("X")
        ->check([](const std::string& text) {
            double zoom = 0;
            // Written so that NaN fails, which CLI::Range lets through.
            const bool valid = CLI::detail::lexical_cast(text, zoom) && zoom >= 0 && zoom <= 8;
            return valid ? std::string{} : "'" + text + "' is not a number from 0 to 8";
        });
    auto* scene = file("--scene", options.scene, "Start from this JSON scene");
    file("--load", options.load, "Carry on from this save")->excludes(entities, seed, scene);
    file("--save", options.save, "Save here at the end, and on F5");
    file("--png", options.png, "Write the last frame here (headless: swarm.png)");
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return std::nullopt;
}

}  // namespace swarm
