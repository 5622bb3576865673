#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <weft/error.hpp>

#include "inspector/request_queue.hpp"

namespace weft::detail::inspector {

/// Serves the page, and passes the requests that its guards let in to a queue. It knows no world.
class Server {
public:
    explicit Server(RequestQueue& queue);
    /// Closes the queue, and joins every thread.
    ~Server();

    Result start(std::uint16_t port);
    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] std::string url() const;

private:
    class Http;
    RequestQueue& queue_;
    std::unique_ptr<Http> http_;
};

}  // namespace weft::detail::inspector
