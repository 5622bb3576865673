#include <weft/detail/query/entity_list.hpp>

#include <algorithm>
#include <mutex>

#include "query/matcher.hpp"

namespace weft::detail {

EntityList& EntityList::operator=(EntityList&& other) noexcept {
    if (this == &other) return *this;
    storage_ = other.storage_;
    size_ = other.size();
    if (other.buffer_.object() != nullptr) {
        data_ = other.data_;
        capacity_ = other.capacity_;
    } else {
        data_ = local_.entities;
        capacity_ = local_limit;
        std::copy_n(other.data_, size_, data_);
    }
    buffer_ = std::move(other.buffer_);
    other.data_ = other.local_.entities;
    other.size_ = 0;
    other.capacity_ = local_limit;
    return *this;
}

void EntityList::grow(std::size_t wanted) {
    using Buffer = Vector<Entity>;
    if (buffer_.object() == nullptr) {
        std::unique_lock guard{storage_->readers_lock};
        Buffer& taken = matcher_of(*storage_).results.take(storage_->heap);
        guard.unlock();
        buffer_ = WeakWorld{storage_, &taken, [](Storage& world, void* object) noexcept {
                                const std::lock_guard again{world.readers_lock};
                                matcher_of(world).results.give_back(*static_cast<Buffer*>(object));
                            }};
    }
    Buffer& buffer = *static_cast<Buffer*>(buffer_.object());
    const bool is_local = data_ == local_.entities;
    buffer.resize_for_overwrite(is_local ? 0 : size_);
    buffer.reserve(wanted);
    if (is_local) std::copy_n(data_, size_, buffer.data());
    data_ = buffer.data();
    capacity_ = buffer.capacity();
}

}  // namespace weft::detail
