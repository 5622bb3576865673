#include "net/packet.hpp"

#include <xxhash.h>

namespace weft::detail::net {
namespace {

/// The first byte is this plus the format's version.
constexpr unsigned packet_mark = 0xB0;
constexpr unsigned packet_version = 1;
constexpr unsigned flag_bit = 4;

}  // namespace

std::uint64_t hash_bytes(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::byte* begin_packet(std::vector<std::byte>& packet, std::size_t size, const PacketHead& head) {
    packet.resize(size);
    packet[0] = static_cast<std::byte>(packet_mark + packet_version);
    packet[1] =
        static_cast<std::byte>(static_cast<unsigned>(head.kind) | (head.flag ? flag_bit : 0));
    std::byte* at = put_count(&packet[2], head.stream);
    io::copy_number(at, &head.sequence, sizeof head.sequence);
    return at + sizeof head.sequence;
}

void end_packet(std::vector<std::byte>& packet, std::byte* body_end) {
    const Bytes covered{packet.data(), body_end};
    const auto checksum = static_cast<std::uint32_t>(hash_bytes(covered));
    io::copy_number(body_end, &checksum, checksum_bytes);
    packet.resize(covered.size() + checksum_bytes);
}

ByteReader open_packet(Bytes packet, PacketHead& head) {
    const unsigned first = packet.empty() ? 0 : static_cast<unsigned>(packet[0]);
    if (packet.size() <= checksum_bytes || packet.size() > max_packet_bytes ||
        (first & 0xF0U) != packet_mark) {
        io::refuse("it is not one of Weft's. Pass on each packet whole, with nothing added.");
    }
    if (first != packet_mark + packet_version) {
        io::refuse("it has version " + std::to_string(first - packet_mark) +
                   " of the format, and this program reads version " +
                   std::to_string(packet_version) + ". Use the same release on both sides.");
    }
    const Bytes covered = packet.first(packet.size() - checksum_bytes);
    if (ByteReader{packet.last(checksum_bytes)}.fixed<std::uint32_t>() !=
        static_cast<std::uint32_t>(hash_bytes(covered))) {
        io::refuse("its checksum is wrong, so it was damaged or cut short. Drop it.");
    }
    ByteReader in{covered.subspan(1)};
    const unsigned kind = in.byte();
    if ((kind & ~flag_bit) > static_cast<unsigned>(PacketKind::ack))
        breach("it is of no known kind");
    head.kind = static_cast<PacketKind>(kind & ~flag_bit);
    head.flag = (kind & flag_bit) != 0;
    head.stream = in.u32();
    head.sequence = in.fixed<std::uint32_t>();
    return in;
}

void breach(std::string_view problem) {
    io::refuse("the data is malformed: " + std::string{problem} + ". Drop it.");
}

}  // namespace weft::detail::net
