#pragma once

#include <cstdint>
#include <utility>

#include <weft/detail/storage/weak_world.hpp>

namespace weft {

/// A handle to a listener. Dropping it leaves the listener connected, and it may outlive its world.
class Connection {
public:
    /// Connected to nothing.
    Connection() = default;
    /// For the library's own use.
    Connection(detail::Storage& storage, std::uint64_t serial) noexcept
        : world_(&storage), serial_(serial) {}
    /// Copies refer to the same listener.
    Connection(const Connection& other) noexcept
        : world_(other.world_.storage()), serial_(other.serial_) {}
    /// Refers to the other's listener, and leaves its own connected.
    Connection& operator=(const Connection& other) noexcept {
        if (this == &other) return *this;
        world_ = detail::WeakWorld{other.world_.storage()};
        serial_ = other.serial_;
        return *this;
    }
    ~Connection() = default;

    /// Whether the listener will still be called.
    [[nodiscard]] bool connected() const;
    /// Removes the listener, if it is still there. Safe at any time, in the listener itself too.
    void disconnect() noexcept;

private:
    detail::WeakWorld world_;
    std::uint64_t serial_ = 0;
};

/// Disconnects a listener when it is destroyed or assigned to.
class ScopedConnection {
public:
    /// Connected to nothing.
    ScopedConnection() = default;
    /// Takes charge of a listener.
    ScopedConnection(const Connection& connection) noexcept
        : connection_(connection) {}  // NOLINT(google-explicit-constructor)
    /// Takes over the other's listener.
    ScopedConnection(ScopedConnection&& other) noexcept : connection_(other.release()) {}
    /// Disconnects its own listener and takes over the other's.
    ScopedConnection& operator=(ScopedConnection&& other) noexcept {
        const Connection taken = other.release();
        std::exchange(connection_, taken).disconnect();
        return *this;
    }
    ~ScopedConnection() { disconnect(); }

    /// As Connection::connected().
    [[nodiscard]] bool connected() const { return connection_.connected(); }
    /// As Connection::disconnect().
    void disconnect() noexcept { connection_.disconnect(); }
    /// Gives up the listener and leaves it connected.
    Connection release() noexcept { return std::exchange(connection_, Connection{}); }

private:
    Connection connection_;
};

}  // namespace weft
