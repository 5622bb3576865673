#pragma once

#include <weft/detail/base/vector.hpp>
#include <weft/detail/storage/weak_world.hpp>
#include <weft/entity.hpp>

namespace weft::detail {

/// The result of a search. A long one borrows a buffer from its world, safely on any thread, so
/// that a steady frame allocates nothing.
class EntityList {
public:
    explicit EntityList(Storage& storage) : storage_(&storage) {}
    EntityList(EntityList&& other) noexcept { *this = std::move(other); }
    EntityList& operator=(EntityList&& other) noexcept;
    ~EntityList() = default;

    /// Zero once a borrowed buffer has gone with its world.
    [[nodiscard]] std::size_t size() const {
        return data_ == local_.entities || buffer_.object() != nullptr ? size_ : 0;
    }
    [[nodiscard]] Entity* begin() const { return data_; }
    [[nodiscard]] Entity* end() const { return data_ + size(); }

    /// Makes room for `more`, and returns the end, to write them at.
    WEFT_INLINE Entity* extend(std::size_t more) {
        if (WEFT_UNLIKELY(size_ + more > capacity_)) grow(size_ + more);
        return data_ + size_;
    }
    /// Takes in what was written after extend(), or cuts the list short.
    void end_at(const Entity* end) { size_ = static_cast<std::size_t>(end - data_); }
    void push_back(Entity entity) {
        *extend(1) = entity;
        ++size_;
    }

private:
    static constexpr std::size_t local_limit = 128;

    void grow(std::size_t wanted);

    Storage* storage_ = nullptr;
    Entity* data_ = local_.entities;
    std::size_t size_ = 0;
    std::size_t capacity_ = local_limit;
    WeakWorld buffer_;
    union Local {
        Local() {}  // NOLINT(modernize-use-equals-default): leaves the entities unwritten
        Entity entities[local_limit];
    } local_;
};

}  // namespace weft::detail
