#include <weft/detail/storage/weak_world.hpp>

#include <mutex>

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

WeakWorld::WeakWorld(Storage* storage, void* object, Dispose dispose, Kind kind) noexcept
    : storage_(storage), object_(object), dispose_(dispose), kind_(kind) {
    if (storage_ != nullptr) link();
}

void WeakWorld::link() noexcept {
    const std::lock_guard guard{storage_->readers_lock};
    previous_ = nullptr;
    next_ = std::exchange(storage_->weak_worlds, this);
    if (next_ != nullptr) next_->previous_ = this;
}

void WeakWorld::unlink() noexcept {
    const std::lock_guard guard{storage_->readers_lock};
    (previous_ != nullptr ? previous_->next_ : storage_->weak_worlds) = next_;
    if (next_ != nullptr) next_->previous_ = previous_;
}

void WeakWorld::take(WeakWorld& other) noexcept {
    if (other.storage_ == nullptr) return;
    other.unlink();
    storage_ = std::exchange(other.storage_, nullptr);
    object_ = std::exchange(other.object_, nullptr);
    dispose_ = other.dispose_;
    kind_ = other.kind_;
    link();
}

void WeakWorld::cut() noexcept {
    if (storage_ == nullptr) return;
    unlink();
    Storage& storage = *std::exchange(storage_, nullptr);
    // Last, as the object may be what holds this WeakWorld.
    void* object = std::exchange(object_, nullptr);
    if (object != nullptr && dispose_ != nullptr) dispose_(storage, object);
}

}  // namespace weft::detail
