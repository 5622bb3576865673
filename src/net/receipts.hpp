#pragma once

// Which of the latest packets a replica has read. Their numbers are widened so that they never
// wrap, and are never 0.

#include <array>
#include <bitset>

#include "net/packet.hpp"

namespace weft::detail::net {

class Receipts {
public:
    /// The wide number that is nearest to the newest.
    [[nodiscard]] std::uint64_t widen(std::uint32_t sequence) const {
        if (newest_ == 0) return std::uint64_t{1} << 33U | sequence;
        const auto ahead =
            static_cast<std::int32_t>(sequence - static_cast<std::uint32_t>(newest_));
        return newest_ + static_cast<std::uint64_t>(std::int64_t{ahead});
    }
    [[nodiscard]] std::uint64_t newest() const { return newest_; }
    /// False if it has been read, or is too old to be acknowledged.
    [[nodiscard]] bool is_new(std::uint64_t sequence) const {
        return sequence > newest_ ||
               (newest_ - sequence < packet_window && !read_[sequence % packet_window]);
    }
    void add(std::uint64_t sequence) {
        if (sequence >= newest_ + packet_window) {
            read_.reset();
            newest_ = sequence;
        }
        while (newest_ < sequence) read_[++newest_ % packet_window] = false;
        read_[sequence % packet_window] = true;
        oldest_news_[0] = std::min(oldest_news_[0], sequence);
    }

    /// Writes a bit for each packet before the newest, and returns their end. Each packet is in the
    /// next few acknowledgements, as those are lost too.
    std::byte* write(std::byte* at) {
        const std::uint64_t oldest = std::min(std::ranges::min(oldest_news_), newest_ - 32);
        const std::uint64_t reach = std::min<std::uint64_t>(newest_ - oldest, packet_window - 1);
        const auto size = static_cast<std::size_t>(reach + 7) / 8;
        std::fill_n(at, size, std::byte{0});
        for (std::size_t bit = 0; bit < reach; ++bit) {
            if (read_[(newest_ - 1 - bit) % packet_window]) at[bit / 8] |= std::byte{1} << bit % 8;
        }
        if (oldest_news_[0] != all_bits) {
            std::shift_right(oldest_news_.begin(), oldest_news_.end(), 1);
            oldest_news_[0] = all_bits;
        }
        return at + size;
    }

private:
    std::uint64_t newest_ = 0;
    std::bitset<packet_window> read_;
    /// The oldest packet read since the last acknowledgement, and before each of those before it.
    std::array<std::uint64_t, 4> oldest_news_{all_bits, all_bits, all_bits, all_bits};
};

}  // namespace weft::detail::net
