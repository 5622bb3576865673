#include <weft/mpi.hpp>

struct Position {
    float x, y;
};
struct Height {
    float z;
};

#if defined(TWO_COMPONENTS)
static_assert(sizeof(weft::Partition<&Position::x, &Height::z>) != 0);
#elif defined(UNDESCRIBED_EVENT)
void tell(weft::Partition<&Position::x, &Position::y>& region) { region.send({}, Height{1}); }
#endif
