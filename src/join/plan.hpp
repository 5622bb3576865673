#pragma once

// Puts a join's clauses in order. The order affects the time and the order of the solutions, and
// never which they are.

#include "join/sizes.hpp"

namespace weft::detail {

struct JoinStep {
    enum class Method : std::uint8_t {
        /// Goes through the holders of a column, or every entity, a word at a time.
        scan,
        /// Tests a column's bit, for one variable. Straight after a scan of it, that does so.
        test_bit,
        /// Tests for one link between two known entities.
        test_link,
        /// Follows links from a known source, or back from a known target.
        follow,
        follow_back,
        /// Any other test, or search: a row at a time, through Facts.
        test,
        search,
    };
    const Clause* clause;
    Method method;
    /// The variables that have entities before it, and those that it finds.
    Variables known;
    Variables found;
    /// How many rows are expected after it.
    double rows;
};

struct JoinPlan {
    explicit JoinPlan(Heap& heap) : sizes(heap), steps(heap), trial(heap) {}
    /// The facts must be prepared.
    void make(const Facts& facts);

    /// For each term.
    Vector<FactSize> sizes;
    Vector<JoinStep> steps;
    Vector<JoinStep> trial;
};

}  // namespace weft::detail
