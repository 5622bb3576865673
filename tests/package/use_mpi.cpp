#include <weft/mpi.hpp>

struct Position {
    float x, y;
};
WEFT_FIELDS(Position, x, y);

int main() {
    MPI_Init(nullptr, nullptr);
    weft::World world;
    weft::Partition<&Position::x, &Position::y> region{world, MPI_COMM_WORLD, {.max = {9, 9}}};
    world.spawn(Position{1, 2});
    region.exchange();
    const bool is_whole = region.size() == 1;
    MPI_Finalize();
    return is_whole ? 0 : 1;
}
