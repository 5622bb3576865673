#include <weft/index.hpp>

struct Cell {
    int row, column;
};
struct Place {
    Cell cell;
    float x;
};

void misuse([[maybe_unused]] weft::World& world) {
#if defined(GENERIC_KEY)
    (void)weft::sorted(world.query<const Place>(), [](const auto& place) { return place.x; });
#elif defined(UNHASHABLE)
    (void)weft::Index<&Place::cell>{world}.find({});
#elif defined(MIXED_AXES)
    const weft::SpatialIndex<&Place::x, &Cell::row> space{world, 1};
#endif
}
