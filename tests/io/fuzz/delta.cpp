#include "harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    weft::World world = sample::full();
    zoo::declare(world);
    const std::uint64_t before = weft::checksum(world);
    sample::check_outcome(
        world, before, weft::apply_delta(world, sample::resealed(data, size), sample::fuzz_limits));
    return 0;
}
