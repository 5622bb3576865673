// Merges saves, parts and scenes into a world whose entities they can name.

#include "harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // It has the anchors that the golden parts ask for.
    static const weft::World anchored = [] {
        weft::World made = sample::blank();
        zoo::declare(made);
        sample::require(static_cast<bool>(weft::load(made, WEFT_GOLDEN "/v2-anchors.weft")),
                        "a golden file loads");
        const weft::Entity wed = made.spawn(weft::Name{"wed"});
        made.component(wed).exclusive().symmetric();
        made.add(made.lookup("ship"), weft::pair(wed, made.lookup("ship/turret")));
        return made;
    }();
    weft::World world = weft::clone(anchored);
    const std::uint64_t before = weft::checksum(world);
    const weft::MergeOptions options{
        .load = {.limits = sample::fuzz_limits},
        .parent = size % 2 == 0 ? world.lookup("ship") : weft::Entity{}};
    const weft::Result result =
        size != 0 && data[0] == 'W'
            ? weft::merge(world, sample::resealed(data, size), options)
            : weft::merge_json(world, std::as_bytes(std::span{data, size}), options);
    sample::check_outcome(world, before, result);
    if (!result) return 0;

    const auto part = world.query<>().with<weft::ChildOf>();
    sample::Buffer binary;
    sample::Buffer scene;
    sample::require(weft::save(part, binary) && weft::save_json(part, scene), "a part is saved");
    weft::World twin = weft::clone(world);
    sample::require(weft::merge(world, binary) && weft::merge_json(twin, scene), "a part merges");
    sample::require(world.size() == twin.size(), "both formats hold the same part");
    world.validate();
    twin.validate();
    return 0;
}
