#pragma once

// Little-endian numbers, LEB128 counts and length-prefixed text.

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include <weft/entity.hpp>

#include "io/refusal.hpp"

namespace weft::detail::io {

using Bytes = std::span<const std::byte>;

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline Bytes as_bytes(std::string_view text) { return std::as_bytes(std::span{text}); }

/// Copies a number between the machine's byte order and the file's.
inline void copy_number(void* to, const void* from, std::size_t size) {
    std::memcpy(to, from, size);
    if constexpr (std::endian::native == std::endian::big) {
        std::reverse(static_cast<char*>(to), static_cast<char*>(to) + size);
    }
}

class ByteWriter {
public:
    [[nodiscard]] Bytes bytes() const { return {data_.data(), size_}; }
    [[nodiscard]] std::size_t size() const { return size_; }
    void clear() { size_ = 0; }
    /// Keeps the first `size` bytes.
    void truncate(std::size_t size) { size_ = size; }
    std::vector<std::byte> take() && {
        data_.resize(size_);
        return std::move(data_);
    }

    /// Appends `size` bytes for the caller to fill.
    std::byte* extend(std::size_t size) {
        if (size > data_.size() - size_)
            data_.resize(std::max(size_ + size, size_ + size_ / 2 + 64));
        size_ += size;
        return data_.data() + (size_ - size);
    }
    void raw(Bytes bytes) {
        if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
    }
    template <class T> void fixed(T number) { copy_number(extend(sizeof(T)), &number, sizeof(T)); }
    void byte(std::uint8_t value) { fixed(value); }
    void count(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) byte(static_cast<std::uint8_t>(value | 0x80U));
        byte(static_cast<std::uint8_t>(value));
    }
    void text(std::string_view value) {
        count(value.size());
        raw(as_bytes(value));
    }
    void entity(Entity value) {
        count(value.index());
        count(value.generation());
    }

private:
    std::vector<std::byte> data_;
    std::size_t size_ = 0;
};

/// Refuses to read past its end.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    [[nodiscard]] Bytes rest() const { return rest_; }
    void expect_end() const {
        if (!rest_.empty()) malformed("there are bytes after its end");
    }

    Bytes raw(std::uint64_t size) {
        if (size > rest_.size()) malformed("it ends too soon");
        const Bytes taken = rest_.first(static_cast<std::size_t>(size));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    template <class T> T fixed() {
        T number;
        copy_number(&number, raw(sizeof(T)).data(), sizeof(T));
        return number;
    }
    std::uint8_t byte() { return fixed<std::uint8_t>(); }
    bool flag() { return below(2) != 0; }
    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t part = byte();
            if (shift == 63 && part > 1) malformed("a number is too large");
            value |= (part & 0x7FU) << shift;
            if (part < 0x80) return value;
        }
    }
    /// A number less than `end`, which is at most 2^32.
    std::uint32_t below(std::uint64_t end) {
        const std::uint64_t value = number();
        if (value >= end) malformed("a number is out of range");
        return static_cast<std::uint32_t>(value);
    }
    std::uint32_t u32() { return below(std::uint64_t{1} << 32U); }
    /// The length of a list. Every item takes a byte at least, which bounds it.
    std::size_t count() {
        const std::uint64_t value = number();
        if (value > rest_.size()) malformed("a list is longer than the data");
        return static_cast<std::size_t>(value);
    }
    std::string_view text() { return as_text(raw(number())); }
    Entity entity() {
        const std::uint32_t index = u32();
        return {index, u32()};
    }

private:
    Bytes rest_;
};

}  // namespace weft::detail::io
