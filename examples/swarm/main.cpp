// The swarm demo. docs/swarm.md says how to use it, and in what order to read it.

#include <cinttypes>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <thread>

#include <weft/inspector.hpp>
#include <weft/io.hpp>
#include <weft/tbb.hpp>

#include "app/memory.hpp"
#include "app/options.hpp"
#include "app/player.hpp"
#include "app/png.hpp"
#include "app/window.hpp"
#include "game.hpp"

namespace swarm {
namespace {

void require(const weft::Result& result) {
    for (const std::string& note : result.notes())
        std::fprintf(stderr, "swarm: %s\n", note.c_str());
    if (!result) throw std::runtime_error{result.message()};
}

void play(Game& game, Window* window, const Options& options) {
    Player player{game, !options.save.empty()   ? options.save
                        : !options.load.empty() ? options.load
                                                : "swarm.weft"};
    std::optional<weft::Inspector> inspector;
    if (options.inspect) {
        inspector.emplace(game.world(), game.schedule(),
                          weft::InspectorOptions{.history = &game.keyframes().history()});
    }
    MemoryWatch memory;
    for (std::uint64_t frame = 0; !options.frames || frame < *options.frames;) {
        Controls controls = window != nullptr ? window->poll() : Controls{};
        if (controls.quit) break;
        controls.hold = inspector && !inspector->serve();
        if (controls.hold && window == nullptr) {
            std::this_thread::sleep_for(std::chrono::milliseconds{5});
            continue;
        }
        if (!controls.hold) ++frame;
        memory.begin_frame();
        player.frame(controls);
        memory.end_frame();
        if (window != nullptr) window->present(game.image());
    }
    player.timings().print();
    memory.print();
}

void replay(Game& game, std::uint32_t frames) {
    const std::uint64_t end = game.frame_number();
    while (end - game.frame_number() < frames && game.keyframes().rewind()) {
    }
    std::printf("replayed: %" PRIu64 " frames\n", end - game.frame_number());
    while (game.frame_number() < end) game.frame({}, true);
}

void run(Options options) {
    auto executor = options.threads == 0 ? weft::TbbExecutor{} : weft::TbbExecutor{options.threads};
    Game game{executor};
    require(options.load.empty() ? game.start({options.scene, options.entities, options.seed})
                                 : game.load(options.load));
    game.frame({.zoom = options.zoom}, false);

    std::string reason;
    const auto window = options.headless ? nullptr : Window::open(reason);
    if (!window) {
        if (!options.headless) std::printf("Running headless: %s.\n", reason.c_str());
        if (!options.frames && !options.inspect) options.frames = Options::default_headless_frames;
        if (options.png.empty()) options.png = "swarm.png";
    }

    const auto bodies = game.world().query<>().with<Body>();
    std::printf("bodies: %zu, agents: %zu, entities: %zu, threads: %zu\n",
                bodies.without<Agent>().count(), bodies.with<Agent>().count(), game.world().size(),
                executor.concurrency());
    play(game, window.get(), options);
    if (options.replay > 0) replay(game, options.replay);

    // The save comes first: it is the one thing that a failure here could lose.
    if (!options.save.empty()) {
        require(weft::save(game.world(), options.save));
        std::printf("saved: %s\n", options.save.c_str());
    }
    if (!options.png.empty()) {
        write_png(game.image(), options.png);
        std::printf("picture: %s\n", options.png.c_str());
    }
    std::printf("checksum: %016" PRIx64 "\n", weft::checksum(game.world()));
}

}  // namespace
}  // namespace swarm

int main(int count, char** arguments) {
    try {
        swarm::Options options;
        if (const auto status = swarm::parse_options(count, arguments, options)) return *status;
        swarm::run(options);
        return 0;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "swarm: %s\n", error.what());
        return 1;
    }
}
