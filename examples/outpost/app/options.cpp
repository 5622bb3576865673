#include "app/options.hpp"

#include <CLI/CLI.hpp>

#include "../../support/whole_number.hpp"

namespace outpost {

std::optional<int> parse_options(int count, const char* const* arguments, Options& options) {
    using examples::whole_number;
    CLI::App app{"A small strategy game, made with Weft.", "outpost"};
    app.add_flag("--headless", options.headless, "Open no window");
    app.add_flag("--inspect", options.inspect, "Serve the web inspector, and run until stopped");
    app.add_option("--frames", options.frames, "Stop after N frames (headless and alone: 600)")
        ->type_name("N")
        ->transform(whole_number(0, 1'000'000'000));
    app.add_option("--script", options.script, "Play these inputs")->type_name("FILE");
    app.add_option("--data", options.data, "Where units.json and level.json are")
        ->type_name("FOLDER");
    app.add_option("--rules", options.rules, "The library of the rules")->type_name("FILE");
    app.add_option("--save", options.save, "What Save and Load use (outpost.weft)")
        ->type_name("FILE");
    app.add_option("--png", options.png, "Write the last frame here")->type_name("FILE");

    auto* serve =
        app.add_option("--serve", options.serve, "Run a battle for clients; 0 takes any free port")
            ->type_name("PORT")
            ->transform(whole_number(0, 65535))
            ->excludes("--script", "--png", "--inspect");
    app.add_option("--join", options.join, "Play in a server's battle")
        ->type_name("PORT")
        ->transform(whole_number(1, 65535))
        ->excludes(serve)
        ->excludes("--inspect");
    app.add_option("--host", options.host, "The address to listen on, or to join (127.0.0.1)")
        ->type_name("NAME");
    app.add_option("--loss", options.loss_percent, "Drop this share of the datagrams that arrive")
        ->type_name("PERCENT")
        ->transform(whole_number(0, 90));
    app.add_option("--delay", options.delay_milliseconds, "Hold back each packet that arrives")
        ->type_name("MS")
        ->transform(whole_number(0, 2000));
    app.add_option("--report", options.report, "At the end, list here what each client sees")
        ->type_name("FILE");
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return std::nullopt;
}

}  // namespace outpost
