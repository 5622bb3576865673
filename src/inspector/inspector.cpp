#include <weft/inspector.hpp>

#include <cstdio>

#include "inspector/actions.hpp"
#include "inspector/frames.hpp"
#include "inspector/server.hpp"

namespace weft {
namespace detail::inspector {
namespace {

Reply dispatch(World& world, Frames& frames, std::string_view action, Json request) {
    Writer out;
    if (action == "status" || action == "control") {
        if (action == "control") frames.control(request);
        frames.write_status(out.number("entities", world.size()));
    } else if (action == "tree") {
        list_tree(world, request, out);
    } else if (action == "search") {
        search_names(world, request, out);
    } else if (action == "query") {
        run_query(world, request, out);
    } else if (action == "entity") {
        show_entity(world, request, out);
    } else if (action == "edit") {
        edit_field(world, request);
    } else if (action == "systems") {
        frames.write_systems(out);
    } else if (action == "enable") {
        frames.enable(request);
    } else if (action == "memory") {
        show_memory(world, out);
    } else {
        return {404, "The inspector has no such action."};
    }
    return {200, out.finish()};
}

// An edit runs the program's listeners, codecs and copy constructors. What they throw goes to
// the person who made the edit, not into the frame.
Reply answer(World& world, Frames& frames, bool allow_edits, const Request& request) {
    if (!allow_edits && (request.action == "edit" || request.action == "enable")) {
        return {400, "This inspector only looks. To edit, start it with `.allow_edits = true`."};
    }
    try {
        const LoadOptions options;
        io::Reading reading{options, Unknown::refuse};
        const io::JsonDocument body{std::as_bytes(std::span{request.body}), reading};
        body.root().expect(JsonKind::object, "an object");
        return dispatch(world, frames, request.action, body.root());
    } catch (const io::Refusal& refusal) {
        return {400, (refusal.message.starts_with(':') ? "request" : "") + refusal.message};
    } catch (const std::exception& error) {
        return {500, std::string{"The program threw an exception: "} + error.what()};
    } catch (...) {
        return {500, "The program threw an exception."};
    }
}

}  // namespace
}  // namespace detail::inspector

struct Inspector::Parts {
    Parts(World& inspected, Schedule* schedule, const InspectorOptions& options)
        : world(inspected), allow_edits(options.allow_edits), frames(schedule) {
        if (const Result started = server.start(options.port); !started) {
            detail::WorldView{world}.fail(ErrorCode::invalid_argument, started.message());
        }
        url = server.url();
        if (options.print_url) std::fprintf(stderr, "Weft inspector: %s\n", url.c_str());
    }

    World& world;
    bool allow_edits;
    detail::inspector::Frames frames;
    detail::inspector::RequestQueue queue;
    detail::inspector::Server server{queue};
    std::string url;
};

Inspector::Inspector(World& world, const InspectorOptions& options)
    : parts_(std::make_unique<Parts>(world, nullptr, options)) {}

Inspector::Inspector(World& world, Schedule& schedule, const InspectorOptions& options)
    : parts_(std::make_unique<Parts>(world, &schedule, options)) {}

Inspector::~Inspector() = default;

bool Inspector::serve() {
    using namespace detail::inspector;
    detail::WorldView{parts_->world}.require_idle("Inspector::serve");
    const SteadyClock::time_point start = SteadyClock::now();
    parts_->frames.begin(start);
    while (Request* request = parts_->queue.take()) {
        // Even if memory runs out, the thread that waits for this request must be released.
        Reply reply{500, {}};
        const detail::Finally release{[&] { parts_->queue.finish(*request, std::move(reply)); }};
        reply = answer(parts_->world, parts_->frames, parts_->allow_edits, *request);
        if (SteadyClock::now() - start >= std::chrono::milliseconds{2}) break;
    }
    return parts_->frames.decide();
}

const std::string& Inspector::url() const { return parts_->url; }

std::uint16_t Inspector::port() const { return parts_->server.port(); }

}  // namespace weft
