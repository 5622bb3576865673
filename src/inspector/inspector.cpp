#include <weft/inspector.hpp>

#include <cstdio>

#include "inspector/server.hpp"
#include "inspector/session.hpp"

namespace weft {

struct Inspector::Parts {
    Parts(World& inspected, Schedule* schedule, const InspectorOptions& options)
        : world(inspected), session(inspected, schedule, options) {
        if (options.history != nullptr && !detail::HistoryView{*options.history}.is_of(world)) {
            detail::WorldView{world}.fail(
                ErrorCode::invalid_argument,
                "The inspector was given a History that is not of its world. Give it one that is.");
        }
        if (const Result started = server.start(options.port); !started) {
            detail::WorldView{world}.fail(ErrorCode::invalid_argument, started.message());
        }
        url = server.url();
        if (options.print_url) std::fprintf(stderr, "Weft inspector: %s\n", url.c_str());
    }

    World& world;
    detail::inspector::Session session;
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
    parts_->session.begin(start);
    while (Request* request = parts_->queue.take()) {
        // Even if memory runs out, the thread that waits for this request must be released.
        Reply reply{500, {}};
        const detail::Finally release{[&] { parts_->queue.finish(*request, std::move(reply)); }};
        reply = parts_->session.answer(*request);
        if (SteadyClock::now() - start >= std::chrono::milliseconds{2}) break;
    }
    return parts_->session.decide();
}

const std::string& Inspector::url() const { return parts_->url; }

std::uint16_t Inspector::port() const { return parts_->server.port(); }

}  // namespace weft
