#pragma once

// What every packet has around its body. docs/packets.md describes the format.

#include "net/values.hpp"

namespace weft::detail::net {

enum class PacketKind : std::uint8_t { records, fragment, ack };
enum class RecordKind : std::uint8_t { like_last, update, whole, departure };

struct PacketHead {
    PacketKind kind = PacketKind::records;
    /// From a feed: the catalogue has been acknowledged. From a replica: it refuses the catalogue.
    bool flag = false;
    std::uint32_t stream = 0;
    /// The packet's own number; in an acknowledgement, the newest that was read.
    std::uint32_t sequence = 0;
};

inline constexpr std::size_t min_packet_bytes = 128;
inline constexpr std::size_t max_packet_bytes = 65536;
inline constexpr std::size_t checksum_bytes = 4;
/// The most that a packet of records spends on all else, and a fragment.
inline constexpr std::size_t records_overhead = 25;
inline constexpr std::size_t fragment_overhead = 44;
/// How many packets may be unacknowledged, and so how far back an acknowledgement reaches.
inline constexpr std::uint32_t packet_window = 1024;
/// How many things can be on their way in fragments. The first lane is the catalogue's.
inline constexpr std::size_t lane_count = 33;
/// Places are numbered modulo this.
inline constexpr std::uint32_t place_end = 1U << 30U;
inline constexpr std::size_t max_reason_bytes = 400;

/// Whether `a` comes after `b`, among numbers that wrap.
constexpr bool is_later(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::int32_t>(a - b) > 0;
}

constexpr std::size_t count_bytes(std::uint64_t value) {
    return value < 0x80 ? 1 : highest_bit(value) / 7 + 1;
}
/// As ByteWriter::count(), into room that is known to be there.
WEFT_INLINE std::byte* put_count(std::byte* at, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) *at++ = static_cast<std::byte>(value | 0x80U);
    *at = static_cast<std::byte>(value);
    return at + 1;
}

std::uint64_t hash_bytes(Bytes bytes);

/// Gives the packet this size, writes its head, and returns where its body starts.
std::byte* begin_packet(std::vector<std::byte>& packet, std::size_t size, const PacketHead& head);
/// Cuts the packet off after its body, and adds the checksum.
void end_packet(std::vector<std::byte>& packet, std::byte* body_end);
/// Checks a packet, and returns its body.
ByteReader open_packet(Bytes packet, PacketHead& head);
/// Refuses a packet that passed its checksum but breaks the format's rules.
[[noreturn]] void breach(std::string_view problem);

}  // namespace weft::detail::net
