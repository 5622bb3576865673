#include <cstdint>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "driver/run.hpp"

namespace weft::model {
namespace {

using Program = std::vector<std::uint64_t>;

/// Programs shrink by losing steps; a smaller number would just be another step.
rc::Gen<Program> programs() {
    const auto step =
        rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
    return rc::gen::scale(1.5, rc::gen::container<Program>(step));
}

// RC_PARAMS="max_success=100000" makes a longer run.
TEST(Model, TheWorldAgreesWithANaiveOne) {
    EXPECT_TRUE(rc::check([] {
        const Report report = run(*programs());
        if (!report.fault.empty()) RC_FAIL(report.trace + report.fault);
    }));
}

TEST(Model, TheSameCallsGiveTheSameHandlesAndOrder) {
    EXPECT_TRUE(rc::check([] {
        const Program program = *rc::gen::scale(0.3, programs());
        if (run(program).trace != run(program).trace) RC_FAIL("Two runs of one program differed.");
    }));
}

}  // namespace
}  // namespace weft::model
