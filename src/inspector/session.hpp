#pragma once

#include <weft/inspector.hpp>

#include "inspector/frames.hpp"
#include "inspector/journal.hpp"
#include "inspector/past.hpp"
#include "inspector/scenes.hpp"

namespace weft::detail::inspector {

/// All that the inspector keeps on the program's thread. It sends each request to its action.
class Session {
public:
    /// The schedule may be null.
    Session(World& world, Schedule* schedule, const InspectorOptions& options);

    /// Once a frame, before any request is answered.
    void begin(SteadyClock::time_point now);
    Reply answer(const Request& request);
    /// After them: whether the program is to step.
    bool decide();

private:
    Reply dispatch(std::string_view action, Json request);
    /// These return false for an action that is not theirs.
    bool look(std::string_view action, Json request, Writer& out);
    bool change(std::string_view action, Json request, Writer& out);
    /// The world, or its copy in the request's `frame`.
    const World& world_for(Json request);
    void write_status(Writer& out);
    /// Milliseconds since the start, which go on while the process is stopped.
    [[nodiscard]] std::uint64_t clock() const;

    World& world_;
    bool allow_edits_;
    SteadyClock::time_point started_ = SteadyClock::now();
    Frames frames_;
    Journal journal_;
    Past past_;
    Scenes scenes_;
};

}  // namespace weft::detail::inspector
