#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "inspector/request_queue.hpp"

namespace weft::detail::inspector {

/// An accepted socket that waits only until a deadline, or until the server stops. A time limit for
/// each read would let a client hold a thread for ever by sending a byte at a time.
class ClientSocket {
public:
    ClientSocket(std::uintptr_t socket, const std::atomic<bool>& stopping);
    ~ClientSocket();
    ClientSocket(const ClientSocket&) = delete;
    ClientSocket& operator=(const ClientSocket&) = delete;

    /// Sets the deadline for all that follows.
    void allow(SteadyClock::duration time) { deadline_ = SteadyClock::now() + time; }
    /// Reads some bytes. Gives 0 at their end, and -1 after a failure or the deadline.
    std::ptrdiff_t receive(char* to, std::size_t size);
    /// Writes all the bytes, or returns false.
    bool send(const char* from, std::size_t size);
    /// Ends the reply, and briefly discards input: closing with unread input could lose the reply.
    void finish();

private:
    bool wait_for(short event);

    std::uintptr_t socket_;
    const std::atomic<bool>& stopping_;
    SteadyClock::time_point deadline_;
};

/// A socket that is bound and listening, from which connections are taken.
class ListeningSocket {
public:
    explicit ListeningSocket(std::uintptr_t socket);
    ~ListeningSocket();
    ListeningSocket(const ListeningSocket&) = delete;
    ListeningSocket& operator=(const ListeningSocket&) = delete;

    /// The next connection, for a ClientSocket to own, or nothing after a short wait.
    [[nodiscard]] std::optional<std::uintptr_t> accept() const;
    /// Ends that wait at once, on systems that can.
    void interrupt() const;

private:
    std::uintptr_t socket_;
};

}  // namespace weft::detail::inspector
