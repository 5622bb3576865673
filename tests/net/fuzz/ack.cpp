// Gives a feed acknowledgements that have the right checksum, and may have anything else. They may
// spoil that client's view, but never what the feed may send or hold.

#include "../recording.hpp"
#include "support/require.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace net_test;
    using weft::test::require;
    Session session;
    int step = 0;
    session.step(step++);
    for (Packet& ack : parted(std::as_bytes(std::span{data, size}))) {
        reseal(ack);
        const weft::FeedStats before = session.feed.stats();
        const weft::Result result = session.feed.read_ack(ack);
        const weft::FeedStats after = session.feed.stats();
        require(after.memory == before.memory && after.entities == before.entities,
                "an acknowledgement took memory");
        require(
            result || (after.waiting == before.waiting && after.round_trip == before.round_trip),
            "a refusal changed something");
        for (const Packet& packet : session.step(step++))
            require(packet.size() <= 300, "a packet is too large");
        require(step < Session::steps || !session.feed.contains(session.dust),
                "it sends what is outside the interest");
    }
    return 0;
}
