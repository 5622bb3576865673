#pragma once

// Runs a plan. Rows go through the steps depth first, in batches that have an array for each
// variable, so that each step is a tight loop and the cache misses of neighbouring rows overlap. No
// user code runs during a search, and so slots stay as they are.

#include <algorithm>

#include "join/plan.hpp"

namespace weft::detail {

/// One run of a join, and the memory that it leaves for the next.
class JoinSearch : Pinned {
public:
    explicit JoinSearch(const JoinSpec& spec)
        : facts(spec),
          plan(spec.storage.heap),
          solutions(spec.storage.heap),
          arrays_(spec.storage.heap) {}

    /// Makes the plan. False if a fixed variable rules out every solution.
    bool start(const FixedVariables& fixed);
    /// Counts the solutions, and may stop once it has found `enough`.
    std::size_t count(const FixedVariables& fixed, std::size_t enough);
    /// Fills in `solutions`, and may stop once it has `enough`.
    void collect(const FixedVariables& fixed, std::size_t enough = ~std::size_t{0});
    /// Whether one of those is a solution still, after the world has changed.
    bool still_holds(const Entity* solution);

    Facts facts;
    JoinPlan plan;
    /// An entity for each variable of each.
    Vector<Entity> solutions;
    /// How many more rows and words a run may look at. It gives up at zero.
    std::uint64_t effort = ~std::uint64_t{0};

private:
    static constexpr std::uint32_t batch_rows = 256;
    struct Batch {
        const Ref* of[max_variables];
        std::uint32_t count;
    };
    class Output;

    void run(const FixedVariables& fixed, bool keeps, std::size_t enough);
    /// Returns whether the effort is used up.
    bool spend(std::uint64_t amount) { return (effort -= std::min(effort, amount)) == 0; }
    // Each of these gives a batch to the step of that number, and returns whether to stop.
    bool take(std::size_t step, const Batch& in);
    bool scan(std::size_t step, const Batch& in);
    bool test_bit(std::size_t step, const Batch& in);
    bool test_link(std::size_t step, const Batch& in);
    bool follow_only_link(std::size_t step, const Batch& in);
    bool follow_links(std::size_t step, const Batch& in, Side::Value side);
    bool row_by_row(std::size_t step, const Batch& in);
    bool finish(const Batch& in);

    FixedVariables fixed_;
    bool keeps_ = false;
    std::size_t enough_ = 0;
    std::size_t count_ = 0;
    /// For each step, an array for each variable and one more.
    Vector<Ref> arrays_;

    /// What `facts` were prepared for, and whether they allowed a solution.
    Version version_{};
    bool possible_ = false;
};

}  // namespace weft::detail
