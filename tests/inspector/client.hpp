#pragma once

// A client that sends exactly the bytes it is given, to an inspector that the test has started.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include <gmock/gmock.h>

#include <weft/inspector.hpp>
#include <weft/weft.hpp>

namespace inspector_test {

using testing::HasSubstr;
using testing::Not;

struct Response {
    /// 0 if the connection ended without a reply.
    int status = 0;
    std::string head;
    std::string body;
};

class Client {
public:
    explicit Client(const weft::Inspector& inspector) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(inspector.port());
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        EXPECT_EQ(connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    }
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client() { close(socket_); }

    bool send(std::string_view bytes) const {
        return ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
               static_cast<ssize_t>(bytes.size());
    }
    [[nodiscard]] bool has_reply() const {
        char byte = 0;
        return recv(socket_, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0 || errno != EAGAIN;
    }
    [[nodiscard]] Response receive() const {
        std::string all;
        char part[4096];
        for (ssize_t count = 0; (count = recv(socket_, part, sizeof part, 0)) > 0;) {
            all.append(part, static_cast<std::size_t>(count));
        }
        const std::size_t gap = all.find("\r\n\r\n");
        if (gap == std::string::npos) return {};
        return {std::stoi(all.substr(9, 3)), all.substr(0, gap), all.substr(gap + 4)};
    }

private:
    int socket_;
};

/// Lets JSON be written without backslashes.
inline std::string json(std::string text) {
    std::replace(text.begin(), text.end(), '`', '"');
    return text;
}
inline auto has_json(const std::string& text) { return HasSubstr(json(text)); }

class Inspected : public testing::Test {
protected:
    /// It has a history if `frames` is not 0.
    explicit Inspected(const weft::InspectorOptions& options = {},
                       const weft::WorldOptions& of_world = {}, std::size_t frames = 0)
        : world{of_world},
          history{frames != 0 ? std::make_unique<weft::History>(world, frames) : nullptr},
          inspector{
              world,
              schedule,
              {.print_url = false, .allow_edits = options.allow_edits, .history = history.get()}} {}
    [[nodiscard]] std::string host() const {
        return "127.0.0.1:" + std::to_string(inspector.port());
    }
    [[nodiscard]] std::string prefix() const {
        return inspector.url().substr(inspector.url().find('/', 7));
    }
    [[nodiscard]] std::string post(const std::string& action, const std::string& body) const {
        return "POST " + prefix() + "api/" + action + " HTTP/1.1\r\nHost: " + host() +
               "\r\nContent-Type: application/json\r\nContent-Length: " +
               std::to_string(body.size()) + "\r\n\r\n" + json(body);
    }

    /// Runs frames until the reply has come.
    Response exchange(const std::string& bytes) {
        const Client client{inspector};
        client.send(bytes);
        while (!client.has_reply()) frame();
        return client.receive();
    }
    Response ask(const std::string& action, const std::string& body = "{}") {
        return exchange(post(action, body));
    }
    void frame() {
        if (inspector.serve()) {
            schedule.step(0.01F);
            ++steps;
        }
        std::this_thread::sleep_for(std::chrono::microseconds{200});
    }

    weft::World world;
    weft::Schedule schedule{world};
    std::unique_ptr<weft::History> history;
    weft::Inspector inspector;
    int steps = 0;
};

}  // namespace inspector_test
