#include "inspector/sockets.hpp"

#ifdef _WIN32
#include <winsock2.h>
#else
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#endif

#include <thread>

namespace weft::detail::inspector {
namespace {

#ifdef _WIN32
using Native = SOCKET;
using Length = int;
constexpr int sending_side = SD_SEND;
constexpr int both_sides = SD_BOTH;
constexpr Native no_socket = INVALID_SOCKET;
void keep_from_children(Native socket) {
    SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}
void never_block(Native socket) {
    u_long on = 1;
    ioctlsocket(socket, FIONBIO, &on);
}
void close_native(Native socket) { closesocket(socket); }
int poll_one(pollfd& entry, int milliseconds) { return WSAPoll(&entry, 1, milliseconds); }
bool may_retry() { return WSAGetLastError() == WSAEWOULDBLOCK; }
#else
using Native = int;
using Length = std::size_t;
constexpr int sending_side = SHUT_WR;
constexpr int both_sides = SHUT_RDWR;
constexpr Native no_socket = -1;
void keep_from_children(Native socket) { fcntl(socket, F_SETFD, FD_CLOEXEC); }
void never_block(Native socket) { fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK); }
void close_native(Native socket) { close(socket); }
int poll_one(pollfd& entry, int milliseconds) { return poll(&entry, 1, milliseconds); }
bool may_retry() { return errno == EAGAIN || errno == EINTR; }
#endif

#ifdef MSG_NOSIGNAL
constexpr int send_flags = MSG_NOSIGNAL;
#else
constexpr int send_flags = 0;
#endif

}  // namespace

ClientSocket::ClientSocket(std::uintptr_t socket, const std::atomic<bool>& stopping)
    : socket_(socket), stopping_(stopping) {
    never_block(static_cast<Native>(socket_));
}

ClientSocket::~ClientSocket() { close_native(static_cast<Native>(socket_)); }

bool ClientSocket::wait_for(short event) {
    pollfd entry{static_cast<Native>(socket_), event, 0};
    while (!stopping_ && SteadyClock::now() < deadline_) {
        if (poll_one(entry, 20) > 0) return true;
    }
    return false;
}

std::ptrdiff_t ClientSocket::receive(char* to, std::size_t size) {
    while (wait_for(POLLIN)) {
        const auto count = ::recv(static_cast<Native>(socket_), to, static_cast<Length>(size), 0);
        if (count >= 0 || !may_retry()) return count;
    }
    return -1;
}

bool ClientSocket::send(const char* from, std::size_t size) {
    for (std::size_t sent = 0; sent < size;) {
        const auto count = ::send(static_cast<Native>(socket_), from + sent,
                                  static_cast<Length>(size - sent), send_flags);
        if (count >= 0) {
            sent += static_cast<std::size_t>(count);
        } else if (!may_retry() || !wait_for(POLLOUT)) {
            return false;
        }
    }
    return true;
}

void ClientSocket::finish() {
    ::shutdown(static_cast<Native>(socket_), sending_side);
    allow(std::chrono::milliseconds{200});
    char discarded[4096];
    while (receive(discarded, sizeof discarded) > 0) {
    }
}

ListeningSocket::ListeningSocket(std::uintptr_t socket) : socket_(socket) {
    never_block(static_cast<Native>(socket_));
    // The backlog of cpp-httplib's older versions is less than a browser opens at once.
    ::listen(static_cast<Native>(socket_), 64);
}

ListeningSocket::~ListeningSocket() { close_native(static_cast<Native>(socket_)); }

std::optional<std::uintptr_t> ListeningSocket::accept() const {
    pollfd entry{static_cast<Native>(socket_), POLLIN, 0};
    if (poll_one(entry, 200) <= 0) return std::nullopt;
    const Native client = ::accept(entry.fd, nullptr, nullptr);
    if (client == no_socket) {
        // A program that is out of descriptors stays so for a while.
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
        return std::nullopt;
    }
    keep_from_children(client);
    return static_cast<std::uintptr_t>(client);
}

void ListeningSocket::interrupt() const { ::shutdown(static_cast<Native>(socket_), both_sides); }

}  // namespace weft::detail::inspector
