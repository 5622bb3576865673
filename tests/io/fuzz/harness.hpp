#pragma once

#include <cstdio>
#include <cstdlib>

#include <xxhash.h>

#include "../sample.hpp"
#include "../zoo.hpp"

namespace sample {

inline constexpr weft::Limits fuzz_limits{
    .max_bytes = 1 << 20, .max_entities = 5000, .max_memory = 16 << 20};

inline void require(bool condition, const char* promise) {
    if (condition) return;
    std::fprintf(stderr, "Broken: %s\n", promise);
    std::abort();
}

/// The input with a right size and hash, so that mutations of the golden files get past the
/// envelope.
inline Buffer resealed(const std::uint8_t* data, std::size_t size) {
    const auto input = std::as_bytes(std::span{data, size});
    Buffer bytes{input.begin(), input.end()};
    constexpr std::size_t header = 16;
    constexpr std::size_t hash = 8;
    if (size < header + hash) return bytes;
    const auto store = [&](std::size_t at, std::uint64_t number) {
        for (std::size_t i = 0; i < 8; ++i)
            bytes[at + i] = static_cast<std::byte>(number >> (8 * i));
    };
    if (bytes[7] == std::byte{0}) store(8, size - header - hash);
    store(size - hash, XXH3_64bits(bytes.data(), size - hash));
    return bytes;
}

/// A refusal must change nothing. A success must give a sound world, which both formats then keep.
inline void check_outcome(weft::World& world, std::uint64_t before, const weft::Result& result) {
    world.validate();
    const std::uint64_t after = weft::checksum(world);
    if (!result)
        return require(after == before && !result.message().empty(), "a refusal changes nothing");
    Buffer bytes;
    require(weft::save(world, bytes) && weft::load(world, bytes), "a save loads");
    require(weft::checksum(world) == after, "a save keeps the world");
    require(weft::save_json(world, bytes) && weft::load_json(world, bytes), "a scene loads");
    require(weft::checksum(world) == after, "a scene keeps the world");
}

}  // namespace sample
