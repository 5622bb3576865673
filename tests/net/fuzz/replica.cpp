// Gives a replica packets that have the right checksum, and may have anything else.

#include <weft/io.hpp>

#include "../recording.hpp"
#include "support/require.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace net_test;
    using weft::test::require;
    weft::World world = client_world();
    world.spawn(Health{90, true});
    weft::Replica replica{world,
                          {.interpolated = ids<Position, Cargo>(world),
                           .match_by = ids<Health>(world),
                           .max_entities = 50,
                           .max_entity_bytes = 4096,
                           .max_memory = 1 << 18}};
    Packet ack;
    for (Packet& packet : parted(std::as_bytes(std::span{data, size}))) {
        reseal(packet);
        const std::uint64_t before = weft::checksum(world);
        const std::size_t known = replica.size();
        const weft::Result result = replica.read(packet);
        require(result || (weft::checksum(world) == before && replica.size() == known),
                "a refusal changed something");
        require(replica.size() <= 50 && replica.bytes() < 4 << 20, "it is past its limits");
        replica.write_ack(ack);
    }
    world.validate();
    world.query<const weft::Replicated>().each(
        [&](weft::Entity entity, const weft::Replicated& /*mark*/) {
            require(replica.to_local(replica.to_server(entity)) == entity, "two handles disagree");
            require(replica.interpolate<Position>(entity, 1.5).has_value() ==
                        replica.latest<Position>(entity).has_value(),
                    "a value is half there");
        });
    replica.reconcile();
    replica.clear();
    require(replica.size() == 0 && world.size() <= 1, "clear() left something");
    return 0;
}
