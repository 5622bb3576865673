#pragma once

// How many ways each term of a join has, by itself. Only what a snapshot or a save keeps goes into
// these figures, as the plan decides the order of the solutions.

#include "join/facts.hpp"

namespace weft::detail {

struct FactSize {
    /// Its holders or pairs; or those that have its constant at one end.
    double count = 0;
    /// How many different entities they have in each place.
    double distinct[3] = {1, 1, 1};
    /// Whether nothing holds its id. It may have a column all the same, or none.
    bool unused = false;
};

/// Fills in a size for each term, and returns the number of entities. Local ones count only if a
/// term requires Local. The time is bounded, but for a bit of each page and the terms' local pairs.
double measure_facts(const Facts& facts, FactSize* sizes);

}  // namespace weft::detail
