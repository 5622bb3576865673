#pragma once

#include <atomic>
#include <memory>

#include "inspector/messages.hpp"
#include "inspector/request_queue.hpp"

namespace weft::detail::inspector {

/// Writes scenes for the page to download. Spelling out a large world takes many frames' time, so
/// the program's thread only copies it, and the thread that waits for the reply writes the copy.
/// It must outlive the server's threads.
class Scenes {
public:
    /// The scene of the world, or of the tree of the request's `entity`.
    Reply write(const World& world, Json request);
    /// Destroys a copy that has been written, so that its values' destructors run on this thread.
    void tidy() noexcept {
        if (copy_ && copy_->written) copy_.reset();
    }

private:
    struct Copy {
        World world;
        /// The tag of the entities to write; null for the whole world.
        Entity chosen{};
        std::atomic<bool> written = false;

        [[nodiscard]] Reply write();
    };
    std::unique_ptr<Copy> copy_;
};

}  // namespace weft::detail::inspector
