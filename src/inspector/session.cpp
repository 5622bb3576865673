#include "inspector/session.hpp"

#include <algorithm>

#include "doors/builder_live.hpp"
#include "inspector/actions.hpp"

namespace weft::detail::inspector {
namespace {

template <class Subject> struct Route {
    std::string_view name;
    void (*run)(Subject& subject, Json request, Writer& out);
};

constexpr Route<const World> world_readers[] = {
    {"tree", list_tree},   {"search", search_names}, {"query", run_query},    {"types", list_types},
    {"value", show_value}, {"graph", show_graph},    {"memory", show_memory},
};

constexpr Route<Journal> world_editors[] = {
    {"edit", edit_field},
    {"spawn", spawn_entity},
    {"instantiate", instantiate_prefab},
    {"duplicate", duplicate_entity},
    {"destroy", destroy_entity},
    {"rename", rename_entity},
    {"reparent", reparent_entity},
    {"add", add_id},
    {"remove", remove_id},
    {"revert", revert_override},
    {"apply", apply_to_prefab},
    {"propagate", propagate_prefab},
    {"undo", [](Journal& journal, Json /*request*/, Writer& out) { journal.undo(out); }},
    {"redo", [](Journal& journal, Json /*request*/, Writer& out) { journal.redo(out); }},
};

template <class Routes> auto find_route(const Routes& routes, std::string_view action) {
    const auto* found =
        std::ranges::find_if(routes, [&](const auto& route) { return route.name == action; });
    return found != std::end(routes) ? found->run : nullptr;
}

}  // namespace

Session::Session(World& world, Schedule* schedule, const InspectorOptions& options)
    : world_(world),
      allow_edits_(options.allow_edits),
      frames_(schedule),
      journal_(world),
      past_(world, options.history) {}

void Session::begin(SteadyClock::time_point now) {
    frames_.begin(now);
    scenes_.tidy();
}

bool Session::decide() {
    const bool steps = frames_.decide();
    if (steps) past_.forget();
    return steps;
}

std::uint64_t Session::clock() const {
    return static_cast<std::uint64_t>((SteadyClock::now() - started_) /
                                      std::chrono::milliseconds{1});
}

const World& Session::world_for(Json request) {
    if (!request.find("frame")) return world_;
    // Each capture would otherwise cost the running program a new copy.
    if (!frames_.paused()) refuse("Pause the program to look at an earlier frame.");
    return past_.world_in(request);
}

void Session::write_status(Writer& out) {
    out.number("entities", world_.size()).number("clock", clock()).flag("editable", allow_edits_);
    journal_.write_status(out);
    past_.write_status(out);
    frames_.write_status(out);
}

bool Session::look(std::string_view action, Json request, Writer& out) {
    if (const auto read = find_route(world_readers, action)) {
        read(world_for(request), request, out);
    } else if (action == "entity") {
        const World& world = world_for(request);
        show_entity(world, request.find("frame") ? past_.world_before(request) : nullptr, request,
                    out);
    } else if (action == "changes") {
        world_for(request);
        past_.list_changes(request, out);
    } else if (action == "plot") {
        past_.plot(request, out);
    } else if (action == "status" || action == "control") {
        if (action == "control") frames_.control(request);
        write_status(out);
    } else if (action == "systems") {
        frames_.write_systems(out);
    } else if (action == "threads") {
        frames_.write_threads(out);
    } else {
        return false;
    }
    return true;
}

bool Session::change(std::string_view action, Json request, Writer& out) {
    const auto edit = find_route(world_editors, action);
    if (edit == nullptr && action != "enable" && action != "rewind") return false;
    if (!allow_edits_)
        refuse("This inspector only looks. To edit, start it with `.allow_edits = true`.");
    if (action == "enable") {
        frames_.enable(request);
    } else if (action == "rewind") {
        const bool resumes = flag_member(request, "resume");
        past_.rewind(request);
        frames_.set_paused(!resumes);
        write_status(out);
    } else {
        if (request.find("frame")) refuse("An earlier frame cannot be edited. Rewind to it first.");
        edit(journal_, request, out);
    }
    return true;
}

Reply Session::dispatch(std::string_view action, Json request) {
    // The system queues a request while the process is stopped, so its age shows only by this.
    if (request.find("by") && member(request, "by", JsonKind::natural).integer().bits < clock()) {
        return {503,
                "The program was stopped or busy until it was too late for that, so nothing was "
                "done. Try again."};
    }
    if (action == "scene") return scenes_.write(world_for(request), request);
    Writer out;
    if (!look(action, request, out) && !change(action, request, out))
        return {404, "The inspector has no such action."};
    return {200, out.finish()};
}

// An edit runs the program's listeners, codecs and copy constructors. What they throw goes to
// the person who made the edit, not into the frame.
Reply Session::answer(const Request& request) {
    try {
        const ErrorsToCaller caught{world_};
        const LoadOptions options;
        io::Reading reading{options, Unknown::refuse};
        const io::JsonDocument body{std::as_bytes(std::span{request.body}), reading};
        body.root().expect(JsonKind::object, "an object");
        return dispatch(request.action, body.root());
    } catch (const io::Refusal& refusal) {
        return {400, (refusal.message.starts_with(':') ? "request" : "") + refusal.message};
    } catch (const std::exception& error) {
        return {500, std::string{"The program threw an exception: "} + error.what()};
    } catch (...) {
        return {500, "The program threw an exception."};
    }
}

}  // namespace weft::detail::inspector
