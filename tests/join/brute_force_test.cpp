#include "brute_force.hpp"

namespace join_test {
namespace {

Row row_of(const RandomJoin& random, const Match& match) {
    Row row;
    for (std::size_t n = 0; n < 4; ++n)
        row.push_back(random.named[n] ? match[variable_names[n]] : Entity{});
    return row;
}

Rows rows_of(const RandomJoin& random, const Join& join) {
    Rows rows;
    join.each([&](const Match& match) { rows.push_back(row_of(random, match)); });
    return rows;
}

void expect_solutions(const RandomJoin& random, const Join& join, const Rows& expected) {
    Rows rows = rows_of(random, join);
    std::sort(rows.begin(), rows.end());
    EXPECT_EQ(rows, expected) << join.explain();
    EXPECT_EQ(join.count(), expected.size());
    EXPECT_EQ(join.empty(), expected.empty());
}

TEST(JoinAgainstBruteForce, GivesEachSolutionOnceInAnyOrderOfTerms) {
    int fruitful = 0;
    for (unsigned seed = 1; seed <= 150 && !HasFailure(); ++seed) {
        Dice dice{seed};
        Scene scene{dice};
        const BruteForce solver{scene};
        for (int round = 0; round < 20 && !HasFailure(); ++round) {
            const RandomJoin random{dice, scene};
            const std::string text = random.text();
            SCOPED_TRACE("seed " + std::to_string(seed) + ": " + text);
            Rows expected = solver.solve(random);
            fruitful += expected.empty() ? 0 : 1;
            expect_solutions(random, parsed(std::as_const(scene.world), random.text()), expected);
            Join join = parsed(scene.world, text);
            expect_solutions(random, join, expected);

            for (std::size_t n = 0; n < 4; ++n) {
                if (!random.named[n] || dice.one_in(2)) continue;
                const Entity fixed = expected.empty() || dice.one_in(5) ? dice.among(scene.all)
                                                                        : dice.among(expected)[n];
                join = join.bind(variable_names[n], fixed);
                std::erase_if(expected, [&](const Row& row) { return row[n] != fixed; });
                expect_solutions(random, join, expected);
            }
        }
    }
    EXPECT_GT(fruitful, 750);
}

TEST(JoinAgainstBruteForce, VisitsExactlyThoseThatStillHoldWhileTheCallbackChangesTheWorld) {
    std::size_t skipped = 0;
    for (unsigned seed = 1; seed <= 1200 && !HasFailure(); ++seed) {
        Dice dice{seed};
        Scene scene{dice};
        const RandomJoin random{dice, scene};
        const std::string text = random.text();
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + text);
        const Join join = parsed(scene.world, text);
        const Rows found = rows_of(random, join);
        auto next = found.begin();
        const auto pass_over_stale = [&] {
            const BruteForce solver{scene};
            for (; next != found.end() && !solver.is_solution(random, *next); ++next) ++skipped;
        };
        for (const Match& match : join) {
            pass_over_stale();
            ASSERT_NE(next, found.end());
            ASSERT_EQ(row_of(random, match), *next++);
            for (int n = dice.below(4); n > 0; --n) scene.change_something(dice);
        }
        pass_over_stale();
        EXPECT_EQ(next, found.end());
        scene.world.validate();
    }
    EXPECT_GT(skipped, 300U);
}

}  // namespace
}  // namespace join_test
