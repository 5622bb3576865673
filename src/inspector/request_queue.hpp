#pragma once

// The only thing that the server's threads share with the program's thread. The lock is never held
// while a socket or the world is in use, so neither side can stall the other.

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace weft::detail::inspector {

using SteadyClock = std::chrono::steady_clock;

struct Reply {
    int status = 200;
    /// JSON after a success; otherwise a message for people.
    std::string body;
    /// If set, it makes the real reply, on the thread that waits. It must not touch the world.
    std::function<Reply()> later{};
};

struct Request {
    std::string action;
    std::string body;
    std::optional<Reply> reply{};
    SteadyClock::time_point received = SteadyClock::now();
};

class RequestQueue {
public:
    static constexpr std::size_t max_waiting = 8;
    static constexpr std::chrono::seconds patience{2};

    /// Waits for the reply. A request that is given up on is never carried out.
    Reply submit(Request request);

    /// The oldest request that is still wanted, or null. The caller must finish() it.
    Request* take();
    void finish(Request& request, Reply reply);
    /// Turns away the waiting requests, and all later ones.
    void close();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Request*> waiting_;
    bool closed_ = false;
};

}  // namespace weft::detail::inspector
