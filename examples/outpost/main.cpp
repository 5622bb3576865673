#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <thread>

#include <weft/value_files.hpp>

#include "app/display.hpp"
#include "app/inspection.hpp"
#include "app/options.hpp"
#include "net/client.hpp"
#include "net/server.hpp"
#include "results.hpp"

namespace outpost {
namespace {

using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t interrupted = 0;

/// Calls `frame(number)` until it returns false, the limit is reached or a signal comes.
void run_frames(std::optional<std::uint64_t> limit, bool in_real_time, auto frame) {
    Clock::time_point due = Clock::now();
    for (std::uint64_t number = 0; number != limit && interrupted == 0 && frame(number); ++number) {
        // A late frame is not made up for: the game slows down instead.
        due = std::max(due + std::chrono::microseconds{16'667}, Clock::now());
        if (in_real_time) std::this_thread::sleep_until(due);
    }
}

/// Runs the game for a person, a script or both. `before_step` ends it by returning false.
void play(const Options& options, Game& game, View& view, auto before_step) {
    Script script;
    if (!options.script.empty()) insist(weft::load_value_json(script, options.script));
    const Painter painter{view};
    std::optional<Window> window;
    if (!options.headless) window.emplace();

    std::optional<Inspection> inspection;
    if (options.inspect) inspection.emplace(game);

    const bool in_real_time = window || options.join || inspection;
    std::uint64_t scripted_frames = 0;
    run_frames(in_real_time ? options.frames : options.frames.value_or(600), in_real_time,
               [&](std::uint64_t /*number*/) {
                   if (!before_step()) return false;
                   const bool steps = !inspection || inspection->serve();
                   // A client's script starts once it has a seat.
                   if (steps && (!options.join || view.player())) {
                       for (const Input& input : script.inputs) {
                           if (input.frame == scripted_frames) view.take(input);
                       }
                       ++scripted_frames;
                   }
                   if (window) window->poll(view);
                   if (steps) game.schedule.step(frame_seconds);
                   if (steps && inspection) inspection->record();
                   if (window) window->show(painter);
                   return !view.wants_to_quit();
               });
    if (!options.png.empty()) write_picture(painter, options.png);
}

void write_report(const Options& options, auto write) {
    if (options.report.empty()) return;
    std::ofstream out{options.report};
    write(out);
    if (!out.flush()) throw std::runtime_error{"cannot write " + options.report};
}

LinkOptions link_options(const Options& options, std::uint16_t port) {
    return {options.host, port, options.loss_percent / 100.0,
            std::chrono::milliseconds{options.delay_milliseconds}};
}

void play_alone(const Options& options) {
    Game game{{options.data, options.rules}};
    View view{game, View::Role::alone, options.save,
              [&](Order order) { weft::send(game.world, std::move(order)); }};
    play(options, game, view, [&] {
        if (std::string news = game.reload_changed_files(); !news.empty()) {
            std::cerr << news << '\n';
            view.say(std::move(news));
        }
        return true;
    });
    std::cout << "checksum: " << std::hex << weft::checksum(game.world) << '\n';
}

void serve(const Options& options, std::uint16_t port) {
    Game game{{options.data, options.rules}};
    Server server{game, link_options(options, port)};
    game.screens.request(Screen::battle);
    std::cout << "serving on port " << server.link().port() << '\n' << std::flush;
    run_frames(options.frames, true, [&](std::uint64_t /*number*/) {
        if (const std::string news = game.reload_changed_files(); !news.empty())
            std::cerr << news << '\n';
        game.schedule.step(frame_seconds);
        server.exchange();
        return true;
    });
    // The battle now stands still, while the clients catch up.
    interrupted = 0;
    run_frames(1200, true, [&](std::uint64_t /*number*/) {
        server.exchange();
        return !server.settled();
    });
    write_report(options, [&](std::ostream& out) { server.report(out); });
    server.link().close();
}

void join(const Options& options, std::uint16_t port) {
    Game game;
    Client client{game, link_options(options, port)};
    View view{game, View::Role::remote, {}, [&](const Order& order) { client.send(order); }};
    game.screens.request(Screen::battle);
    play(options, game, view, [&] { return client.exchange(); });
    if (const weft::Entity me = view.player())
        write_report(options, [&](std::ostream& out) { client.report(out, me); });
    client.link().close();
}

}  // namespace
}  // namespace outpost

int main(int count, char** arguments) try {
    outpost::Options options;
    if (const std::optional<int> status = parse_options(count, arguments, options)) return *status;
    for (const int number : {SIGINT, SIGTERM})
        static_cast<void>(std::signal(number, [](int /*number*/) { outpost::interrupted = 1; }));

    if (options.serve) {
        outpost::serve(options, *options.serve);
    } else if (options.join) {
        outpost::join(options, *options.join);
    } else {
        outpost::play_alone(options);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "outpost: " << error.what() << '\n';
    return 1;
}
