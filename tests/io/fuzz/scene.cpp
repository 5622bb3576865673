#include "harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    weft::World world = sample::blank();
    zoo::declare(world);
    world.spawn(sample::Health{});
    const std::uint64_t before = weft::checksum(world);
    sample::check_outcome(
        world, before,
        weft::load_json(world, std::as_bytes(std::span{data, size}),
                        {.unknown = size % 2 == 0 ? weft::Unknown::refuse : weft::Unknown::report,
                         .limits = sample::fuzz_limits}));
    return 0;
}
