#pragma once

// Where commands and events wait: records of any size and alignment, which never move, linked in
// the order written.

#include <cstddef>
#include <cstdint>

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

struct ArenaBlock;

/// What all the records of one type of payload share.
struct RecordKind {
    /// Null if there is nothing to do.
    void (*destroy)(void* payload) noexcept;
    /// From the start of the record.
    std::size_t offset;
};

struct ArenaRecord {
    [[nodiscard]] void* payload() { return reinterpret_cast<std::byte*>(this) + kind->offset; }
    void destroy_payload() noexcept {
        if (kind->destroy != nullptr) kind->destroy(payload());
    }

    ArenaRecord* next;
    const RecordKind* kind;
};

constexpr std::size_t payload_offset(std::size_t head_size, std::size_t alignment) {
    return (head_size + alignment - 1) / alignment * alignment;
}

template <class T> constexpr auto destroyer() {
    using Destroy = void (*)(void*) noexcept;
    if constexpr (std::is_trivially_destructible_v<T>) {
        return Destroy{};
    } else {
        return Destroy{[](void* object) noexcept { static_cast<T*>(object)->~T(); }};
    }
}

template <class Head, class T>
inline constexpr RecordKind record_kind{destroyer<T>(), payload_offset(sizeof(Head), alignof(T))};

/// For one thread at a time. Different arenas of one world may be used at once.
class Arena : Pinned {
public:
    explicit Arena(Storage& world) : storage(world) {}
    ~Arena() { discard(); }

    /// Memory that lasts until discard().
    WEFT_ALWAYS_INLINE void* allocate(std::size_t size, std::size_t alignment) {
        if (WEFT_UNLIKELY(size + alignment > static_cast<std::size_t>(end_ - free_)))
            grow(size + alignment);
        std::byte* memory =
            free_ + ((0 - reinterpret_cast<std::uintptr_t>(free_)) & (alignment - 1));
        free_ = memory + size;
        return memory;
    }

    /// Appends a copy of the head, whose kind must suit a T, and makes that in place from the
    /// arguments. If that throws, nothing is appended.
    template <class T, class Head, class... Args>
    WEFT_ALWAYS_INLINE Head& append(const Head& head, Args&&... args) {
        constexpr std::size_t offset = record_kind<Head, T>.offset;
        auto* memory = static_cast<std::byte*>(
            allocate(offset + sizeof(T), alignof(T) > alignof(Head) ? alignof(T) : alignof(Head)));
        auto* record = ::new (memory) Head(head);
        ::new (memory + offset) T(static_cast<Args&&>(args)...);
        (first_ != nullptr ? last_->next : first_) = record;
        last_ = record;
        ++size_;
        return *record;
    }

    /// Unlinks the oldest record, or gives null. The caller destroys its payload.
    ArenaRecord* take() noexcept {
        ArenaRecord* record = first_;
        if (record == nullptr) return nullptr;
        first_ = record->next;
        --size_;
        return record;
    }
    /// Destroys the payloads, and gives the memory back to the world.
    void discard() noexcept;

    [[nodiscard]] ArenaRecord* first() const { return first_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] bool has_memory() const { return blocks_ != nullptr; }

    Storage& storage;

private:
    void grow(std::size_t wanted);

    std::byte* free_ = nullptr;
    std::byte* end_ = nullptr;
    ArenaBlock* blocks_ = nullptr;
    ArenaRecord* first_ = nullptr;
    ArenaRecord* last_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
