// Any list of enumerators is refused, or gives names that read back as their values.

#include <cstdlib>

#include <weft/reflect.hpp>
#include <weft/world.hpp>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    weft::World world;
    weft::Entity id;
    try {
        id = world.define({.name = "Unit",
                           .fields = {{.name = "mode",
                                       .type = static_cast<weft::FieldType>(size % 9),
                                       .enumerators = std::string(data, data + size)}}});
    } catch (const weft::Error&) {
        return 0;
    }
    const weft::Entity unit = world.spawn();
    world.add(unit, id);
    const weft::ValueRef mode =
        weft::ValueRef{weft::type_of(world, id), world.get_mut_raw(unit, id)}["mode"];
    for (std::size_t i = 0; i < mode.type().enumerator_count(); ++i) {
        const weft::EnumeratorView item = mode.type().enumerator(i);
        if (!mode.set(std::string{item.name}) || !mode.set(mode.to_string()) ||
            mode.integer() != item.value) {
            std::abort();
        }
    }
    return 0;
}
