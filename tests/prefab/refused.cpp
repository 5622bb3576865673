#include <weft/prefab.hpp>

struct Mesh {
    int number;
};

int main() {
    weft::World world;
#ifdef MUTABLE
    return static_cast<int>(world.query<weft::Inherited<Mesh>>().count());
#else
    return static_cast<int>(world.query<weft::Inherited<const Mesh>>().count());
#endif
}
