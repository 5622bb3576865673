#pragma once

// One entity's encoded values, side by side in one block. A publisher and a replica each keep
// these: the first to see what has changed and copy it into packets, the second to know the
// server's state whatever its world holds.

#include "io/bytes.hpp"
#include "net/containers.hpp"

namespace weft::detail::net {

using io::ByteReader;
using io::Bytes;
using io::ByteWriter;

/// Twice a type's position in the catalogue for its own value, and one more for all of its pairs.
using ValueKey = std::uint16_t;
constexpr ValueKey own_key(std::size_t type) { return static_cast<ValueKey>(2 * type); }
constexpr ValueKey pairs_key(std::size_t type) { return static_cast<ValueKey>(2 * type + 1); }
constexpr bool is_pairs(ValueKey key) { return key % 2 != 0; }

/// Its bytes follow it.
struct Encoded {
    /// When it last changed: a publisher's count of ticks, or the number that a replica was told.
    std::uint64_t tick;
    std::uint32_t size;
    ValueKey key;
    /// The entity had it, and has it no longer.
    bool absent;
    /// On a replica: the world has yet to be given it.
    bool pending;

    static constexpr std::size_t room_for(std::size_t size) {
        return sizeof(Encoded) + round_up(size, alignof(Encoded));
    }
    [[nodiscard]] Bytes bytes() const {
        return {reinterpret_cast<const std::byte*>(this + 1), size};
    }
    [[nodiscard]] WEFT_INLINE bool holds(Bytes other) const;
};

/// Most values are a few bytes, for which the calls of memcmp and memcpy cost more than the work.
WEFT_INLINE bool same_short_bytes(const std::byte* a, const std::byte* b, std::size_t size) {
    if (size - 4 > 4) return size == 0 || std::memcmp(a, b, size) == 0;
    return std::memcmp(a, b, 4) == 0 && std::memcmp(a + size - 4, b + size - 4, 4) == 0;
}
WEFT_INLINE std::byte* copy_short_bytes(std::byte* to, Bytes from) {
    const std::size_t size = from.size();
    if (size - 4 <= 4) {
        std::memcpy(to, from.data(), 4);
        std::memcpy(to + size - 4, from.data() + size - 4, 4);
    } else if (size != 0) {
        std::memcpy(to, from.data(), size);
    }
    return to + size;
}

WEFT_INLINE bool Encoded::holds(Bytes other) const {
    return !absent && size == other.size() && same_short_bytes(bytes().data(), other.data(), size);
}

/// A plain handle to a block of a ValueStore.
struct Values {
    struct Iterator {
        std::byte* at;
        Encoded& operator*() const { return *reinterpret_cast<Encoded*>(at); }
        void operator++() { at += Encoded::room_for((**this).size); }
        bool operator==(const Iterator&) const = default;
    };
    [[nodiscard]] Iterator begin() const { return {data}; }
    [[nodiscard]] Iterator end() const { return {data + size}; }
    /// Null if the entity has never had it.
    [[nodiscard]] WEFT_INLINE Encoded* find(ValueKey key) const {
        for (Encoded& value : *this) {
            if (value.key == key) return &value;
        }
        return nullptr;
    }
    /// Null unless the entity has it now.
    [[nodiscard]] const Encoded* find_present(ValueKey key) const {
        const Encoded* value = find(key);
        return value != nullptr && !value->absent ? value : nullptr;
    }

    /// Starts to load the first and the last of them.
    WEFT_INLINE void prefetch() const {
        detail::prefetch(data);
        if (size != 0) detail::prefetch(data + size - 1);
    }

    std::byte* data = nullptr;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
};

class ValueStore : Pinned {
public:
    /// The most that one entity's values may take.
    static constexpr std::size_t most_bytes = std::size_t{1} << 30U;

    /// Inserts or overwrites, and leaves `tick` and `pending` to the caller. `old` is what find()
    /// gave. The entity's other values may move. If it throws, nothing has changed.
    WEFT_INLINE Encoded& put(Values& values, Encoded* old, ValueKey key, Bytes bytes) {
        Encoded& value =
            old != nullptr && old->size == bytes.size() ? *old : resize(values, old, bytes.size());
        value.key = key;
        value.absent = false;
        copy_short_bytes(reinterpret_cast<std::byte*>(&value + 1), bytes);
        return value;
    }
    /// Makes a value absent. It never allocates.
    Encoded& remove(Values& values, Encoded& old) {
        Encoded& value = resize(values, &old, 0);
        value.absent = true;
        return value;
    }
    void release(Values& values) noexcept;
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    /// Sizes rise by this step up to `most_stepped`, and then double.
    static constexpr std::size_t step = 8;
    static constexpr std::size_t most_stepped = 256;

    static std::size_t size_class(std::size_t capacity);
    Encoded& resize(Values& values, Encoded* old, std::size_t size);
    std::byte* allocate(std::size_t capacity);

    /// Each free block starts with the address of the next.
    std::byte* free_[most_stepped / step + 32] = {};
    std::vector<Table<std::byte>> chunks_;
    std::span<std::byte> unused_;
    std::size_t bytes_ = 0;
};

}  // namespace weft::detail::net
