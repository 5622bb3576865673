// cpp-httplib binds the port, parses, routes and writes replies. Its own loop bounds neither the
// time that a request takes to arrive nor the connections that wait, so this file accepts each
// connection and hands it to the library as a stream that has limits.
//
// The functions of the library's Stream differ between its versions. They are matched here by form.

#include "inspector/server.hpp"

// Compiled in from its single header, the library gets a name that no host's copy has.
#ifndef WEFT_HTTPLIB_LIBRARY
#define httplib weft_private_httplib
#endif
#include <httplib.h>

#include <csignal>
#include <system_error>

#include "inspector/assets.hpp"
#include "inspector/guards.hpp"
#include "inspector/httplib_clash.hpp"
#include "inspector/sockets.hpp"

namespace weft::detail::inspector {
namespace {

constexpr const char* loopback = "127.0.0.1";
/// Each has a thread. A browser opens six at most.
constexpr std::size_t max_connections = 16;
constexpr std::chrono::seconds transfer_time{2};

class BoundedStream final : public httplib::Stream {
public:
    BoundedStream(ClientSocket& client, socket_t socket) : client_(client), socket_(socket) {
        client_.allow(transfer_time);
    }

    /// Call after the head. Some versions would wait for the body of a request that was refused.
    void expect_body(bool wanted) { allowance_ = wanted ? max_body_bytes : 0; }

    ssize_t read(char* to, std::size_t size) override {
        if (allowance_ == 0) return -1;
        if (unread_.empty()) {
            const std::ptrdiff_t count = client_.receive(buffer_, sizeof buffer_);
            if (count <= 0) return count;
            unread_ = {buffer_, static_cast<std::size_t>(count)};
        }
        const std::size_t count = unread_.copy(to, std::min(size, allowance_));
        unread_.remove_prefix(count);
        allowance_ -= count;
        return static_cast<ssize_t>(count);
    }
    ssize_t write(const char* from, std::size_t size) override {
        // The head and the body each come in one piece, and a scene may be large.
        client_.allow(transfer_time + std::chrono::seconds{size >> 20U});
        return client_.send(from, size) ? static_cast<ssize_t>(size) : -1;
    }
    [[nodiscard]] socket_t socket() const override { return socket_; }
    void get_remote_ip_and_port(std::string&, int&) const override {}

    // NOLINTBEGIN(modernize-use-override): each is virtual in some versions only
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif
    void get_local_ip_and_port(std::string&, int&) const {}
    [[nodiscard]] bool is_readable() const { return true; }
    [[nodiscard]] bool is_writable() const { return true; }
    [[nodiscard]] bool wait_readable() const { return true; }
    [[nodiscard]] bool wait_writable() const { return true; }
    [[nodiscard]] time_t duration() const { return 0; }
#ifdef __clang__
#pragma clang diagnostic pop
#endif
    // NOLINTEND(modernize-use-override)

private:
    ClientSocket& client_;
    socket_t socket_;
    std::size_t allowance_ = max_head_bytes;
    char buffer_[4096];
    std::string_view unread_;
};

// The library's default is SO_REUSEPORT, under which two programs would share a port in silence.
void claim_port_alone(socket_t socket) {
#ifdef _WIN32
    const int option = SO_EXCLUSIVEADDRUSE;
#else
    const int option = SO_REUSEADDR;
#endif
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&on), sizeof on);
}

std::optional<std::string> header(const httplib::Request& request, const char* name) {
    std::optional<std::string> joined;
    for (auto [at, end] = request.headers.equal_range(name); at != end; ++at) {
        joined = joined ? *joined + ", " + at->second : at->second;
    }
    return joined;
}

void send_reply(httplib::Response& response, const Reply& reply) {
    response.status = reply.status;
    response.set_content(reply.body,
                         reply.status == 200 ? "application/json" : "text/plain; charset=utf-8");
}

void send_asset(httplib::Response& response, std::string_view name) {
    for (const Asset& asset : assets()) {
        if (asset.name != (name.empty() ? "index.html" : name)) continue;
        const std::string type = name.ends_with(".js")    ? "text/javascript"
                                 : name.ends_with(".css") ? "text/css"
                                                          : "text/html";
        response.status = 200;
        return response.set_content(std::string{asset.content}, type + "; charset=utf-8");
    }
    send_reply(response, {404, "The inspector has no such file."});
}

}  // namespace

class Server::Http final : public httplib::Server {
public:
    explicit Http(RequestQueue& queue) : queue_(queue) {
        set_socket_options(claim_port_alone);
        set_tcp_nodelay(true);
        set_default_headers({
            {"Cache-Control", "no-store"},
            {"Content-Security-Policy",
             "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
             "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
             "require-trusted-types-for 'script'"},
            {"Cross-Origin-Resource-Policy", "same-origin"},
            {"Referrer-Policy", "same-origin"},
            {"X-Content-Type-Options", "nosniff"},
        });
        set_pre_routing_handler(
            [this](const httplib::Request& request, httplib::Response& response) {
                return answer_from_head(request, response) ? HandlerResponse::Handled
                                                           : HandlerResponse::Unhandled;
            });
        Post("/[0-9a-f]+/api/([a-z]+)",
             [this](const httplib::Request& request, httplib::Response& response) {
                 send_reply(response, queue_.submit({request.matches[1], request.body}));
             });
    }

    ~Http() override {
        stopping_ = true;
        queue_.close();
        if (acceptor_.joinable()) {
            listener_->interrupt();
            acceptor_.join();
        }
        if (workers_) workers_->shutdown();
    }

    Result start(std::uint16_t wanted) {
        errno = 0;
        const int bound = wanted == 0                      ? bind_to_any_port(loopback)
                          : bind_to_port(loopback, wanted) ? wanted
                                                           : -1;
        if (bound < 0) {
            const int error = errno;
            return Result::failure(
                "The inspector cannot listen on 127.0.0.1:" + std::to_string(wanted) +
                (error != 0 ? " (" + std::generic_category().message(error) + ")" : "") +
                ". Stop the program that has the port, or choose another; 0 picks a free one.");
        }
        port = static_cast<std::uint16_t>(bound);
        listener_.emplace(static_cast<std::uintptr_t>(svr_sock_.exchange(INVALID_SOCKET)));
        workers_.emplace(max_connections);
        acceptor_ = std::thread{[this] {
            while (!stopping_) {
                if (const auto socket = listener_->accept()) admit(static_cast<socket_t>(*socket));
            }
        }};
        return {};
    }

    const std::string prefix = make_secret_prefix();
    std::uint16_t port = 0;

private:
    std::optional<Reply> objection(const httplib::Request& request) const {
        const Head head{
            request.method,
            request.path,
            header(request, "Host"),
            header(request, "Origin"),
            header(request, "Content-Type"),
            header(request, "Content-Length"),
            request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")};
        return objection_to(head, port, prefix);
    }

    bool answer_from_head(const httplib::Request& request, httplib::Response& response) const {
        if (const std::optional<Reply> refusal = objection(request)) {
            send_reply(response, *refusal);
            return true;
        }
        if (request.method == "GET") send_asset(response, request.path.substr(prefix.size()));
        return request.method == "GET";
    }

    void admit(socket_t socket) noexcept {
        if (connections_ >= max_connections) {
            constexpr std::string_view busy =
                "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 29\r\n"
                "\r\nToo many connections are open";
            ClientSocket{static_cast<std::uintptr_t>(socket), stopping_}.send(busy.data(),
                                                                              busy.size());
            return;
        }
        ++connections_;
        try {
            workers_->enqueue([this, socket] {
                converse(socket);
                --connections_;
            });
        } catch (const std::bad_alloc&) {
            const ClientSocket dropped{static_cast<std::uintptr_t>(socket), stopping_};
            --connections_;
        }
    }

    // One request to a connection, so that the unread body of a refused one is never parsed.
    void converse(socket_t socket) noexcept {
        ClientSocket client{static_cast<std::uintptr_t>(socket), stopping_};
        try {
            BoundedStream stream{client, socket};
            process(*this, stream, [&](httplib::Request& request) {
                stream.expect_body(request.method == "POST" && !objection(request));
                // Ranges and compression would only cost the program time.
                request.ranges.clear();
                request.headers.erase("Accept-Encoding");
            });
            client.finish();
        } catch (const std::exception&) {
            // Memory ran out. Dropping the connection tells the client, and spares the program.
        }
    }

    template <class Self>
    static void process(Self& self, httplib::Stream& stream,
                        const std::function<void(httplib::Request&)>& after_head) {
        bool closed = false;
        if constexpr (requires { self.process_request(stream, true, closed, after_head); }) {
            self.process_request(stream, true, closed, after_head);
        } else {
            self.process_request(stream, loopback, 0, loopback, self.port, true, closed,
                                 after_head);
        }
    }

    RequestQueue& queue_;
    std::atomic<bool> stopping_ = false;

    std::atomic<std::size_t> connections_ = 0;
    std::optional<ListeningSocket> listener_;
    std::optional<httplib::ThreadPool> workers_;
    std::thread acceptor_;
};

Server::Server(RequestQueue& queue) : queue_(queue) {}

Server::~Server() = default;

Result Server::start(std::uint16_t port) {
    if (Result usable = check_for_httplib_clash(); !usable) return usable;
#ifdef MSG_NOSIGNAL
    // The library ignores SIGPIPE for the whole program, which ClientSocket has no need of.
    struct sigaction before{};
    sigaction(SIGPIPE, nullptr, &before);
    http_ = std::make_unique<Http>(queue_);
    sigaction(SIGPIPE, &before, nullptr);
#else
    http_ = std::make_unique<Http>(queue_);
#endif
    return http_->start(port);
}

std::uint16_t Server::port() const { return http_->port; }

std::string Server::url() const {
    return "http://" + std::string{loopback} + ":" + std::to_string(port()) + http_->prefix;
}

}  // namespace weft::detail::inspector
