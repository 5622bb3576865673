// A host that is built with -ffast-math, and so flushes small numbers to zero, and that sets a
// locale whose decimal point takes two bytes. Its argument names that locale.

#include <bit>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "sample.hpp"

namespace {

struct Reals {
    float singles[6];
    double doubles[6];
};
WEFT_FIELDS(Reals, singles, doubles);

int fail(const std::string& problem) {
    std::puts(problem.c_str());
    return 1;
}

}  // namespace

// Without optimisation, the linker takes these copies for the whole program.
bool (*const volatile hosts_tests[])(double) = {std::isnan, std::isinf, std::isfinite};

int main(int argc, char** argv) {
    if (argc > 1 && std::setlocale(LC_ALL, argv[1]) == nullptr) return fail("No such locale.");
    // Both infinities, a NaN, -0, the least number above 0, and 1.5.
    constexpr std::uint32_t singles[] = {0x7F800000, 0xFF800000, 0x7FC00001,
                                         0x80000000, 1,          0x3FC00000};
    constexpr std::uint64_t doubles[] = {
        0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000001, 0x8000000000000000, 1,
        0x3FF8000000000000};
    weft::World world;
    const weft::Entity entity = world.spawn(Reals{});
    std::memcpy(world.get_mut<Reals>(entity).singles, singles, sizeof singles);
    std::memcpy(world.get_mut<Reals>(entity).doubles, doubles, sizeof doubles);

    sample::Buffer scene;
    if (const weft::Result saved = weft::save_json(world, scene); !saved)
        return fail(saved.message());
    if (const weft::Result loaded = weft::load_json(world, scene); !loaded)
        return fail(loaded.message());
    const Reals& reals = world.get<Reals>(entity);
    if (std::bit_cast<std::array<std::uint32_t, 6>>(reals.singles) != std::to_array(singles) ||
        std::bit_cast<std::array<std::uint64_t, 6>>(reals.doubles) != std::to_array(doubles)) {
        return fail("The values changed:\n" + sample::text_of(scene) + world.describe(entity));
    }
    if (weft::load_json(world, sample::bytes_of("[1e999]")).message().find("out of range") ==
        std::string::npos)
        return fail("An overflow went unnoticed.");
    if (argc > 1 && std::strlen(std::localeconv()->decimal_point) != 2)
        return fail("The host's locale is gone.");
    return 0;
}
