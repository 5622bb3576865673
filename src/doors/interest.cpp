#include <weft/detail/doors/interest.hpp>

#include <algorithm>

#include "index/core.hpp"

namespace weft::detail {

Region::Region(const IndexHandle& index, const double* point, const double* high, double radius)
    : index_(index), radius_(radius), is_box_(high != nullptr) {
    std::copy_n(point, 3, low_);
    if (is_box_) std::copy_n(high, 3, high_);
}

bool Region::is_same(const Region& other) const {
    return &index_.core() == &other.index_.core() && is_box_ == other.is_box_ &&
           radius_ == other.radius_ && std::ranges::equal(low_, other.low_) &&
           std::ranges::equal(high_, other.high_);
}

bool Region::search(std::vector<Entity>& inside) {
    IndexCore& core = index_.core();
    core.refresh();
    if (searched_ && catch_ups_ == core.tracker.clearings) return false;
    EntityList found{core.storage};
    is_box_ ? space_in_box(core, low_, high_, found) : space_within(core, low_, radius_, found);
    inside.assign(found.begin(), found.end());
    searched_ = true;
    catch_ups_ = core.tracker.clearings;
    return true;
}

}  // namespace weft::detail
