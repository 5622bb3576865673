#pragma once

#include "plugin/type_change.hpp"

namespace weft::detail {

/// The unread events of one type in one timeline, as events of another type.
class QueueChange : Pinned {
public:
    QueueChange(Timeline& timeline, const TypeChange& change);
    ~QueueChange();

    /// False after a refusal.
    [[nodiscard]] bool fill();
    /// Trades queues with the timeline. Its readers keep their places.
    void exchange() noexcept;

private:
    Timeline& timeline_;
    const TypeChange& change_;
    std::size_t at_ = 0;
    /// Null if the timeline has no such queue, or if its events stay as they are.
    EventQueue* queue_ = nullptr;
};

}  // namespace weft::detail
