#pragma once

#include <memory>

#include <weft/connection.hpp>

#include "c/boundary.hpp"

struct weft_connection {
    weft::ScopedConnection scoped;
};

namespace weft::c {

/// Gives the optional `out` the Connection that `make()` returns. The handle is made first, so that
/// a failure leaves no listener connected.
template <class Make> void hand_out(weft_connection** out, Make make) {
    auto handle = out != nullptr ? std::make_unique<weft_connection>() : nullptr;
    const Connection connection = make();
    if (out == nullptr) return;
    handle->scoped = connection;
    *out = handle.release();
}

}  // namespace weft::c
