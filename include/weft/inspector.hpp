#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace weft {

class History;
class Schedule;
class World;

/// How an Inspector starts.
struct InspectorOptions {
    /// The port on 127.0.0.1; 0 lets the system choose a free one.
    std::uint16_t port = 0;
    /// Whether to print Inspector::url() to standard error.
    bool print_url = true;
    /// Whether the page may change the world, rewind it and switch systems off. Clear it in a
    /// lockstep game, whose other players would not get the change. The page can still pause.
    bool allow_edits = true;
    /// If given, the page has a timeline of its frames. It must be the world's, and stay where it
    /// is for the inspector's life. The program goes on calling capture().
    History* history = nullptr;
};

/// A web page, for this machine only, that shows a running world and edits it.
///
/// Threads of its own talk to browsers, but the world and the schedule are touched only inside
/// serve(). Both must outlive the inspector and stay where they are.
class Inspector {
public:
    /// Starts to listen. An error, reported as the world's are, if the port cannot be had, if the
    /// history is another world's, or if the program's own cpp-httplib has replaced a shared one
    /// that Weft was built with.
    explicit Inspector(World& world, const InspectorOptions& options = {});
    /// The same, and also shows the systems and their times. The schedule must be the world's.
    Inspector(World& world, Schedule& schedule, const InspectorOptions& options = {});
    /// Turns away the requests that are waiting, and frees the port. It waits for no client, but
    /// does for a scene that is being written.
    ~Inspector();
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;

    /// Answers waiting requests, and returns whether to step: false while the page has paused the
    /// program. Call it once a frame, paused or not, while no other thread uses the world.
    ///
    /// It never waits for a client, starts no further request after 2 ms, and allocates nothing
    /// when there is none. An error inside a loop or a listener.
    bool serve();

    /// The page's address. It holds this run's token, so whoever has it can edit the world.
    [[nodiscard]] const std::string& url() const;
    /// The port that it listens on.
    [[nodiscard]] std::uint16_t port() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace weft
