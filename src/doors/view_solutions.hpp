#pragma once

// Some of a join's solutions, for callers that cannot wait for all of them.

#include <weft/join.hpp>

#include "doors/view.hpp"

namespace weft::detail {

struct Solution {
    /// One for each variable.
    std::vector<Entity> entities;
    /// The holder and the id of each term that gives a value. The holder is null if a variable is.
    std::vector<std::pair<Entity, Id>> values;
};

struct SolutionList {
    std::vector<Solution> solutions;
    /// The terms that give values, as a text would have them.
    std::vector<std::string> value_terms;
    /// Whether some term is about `$this`.
    bool names_this = false;
    /// How many solutions there are; at least, if the search `gave_up`.
    std::size_t total = 0;
    bool gave_up = false;
};

/// Lists the solutions after the first `skipped`, up to `most`. Finding them, and then counting the
/// rest, each look at no more than `effort` partial solutions.
SolutionList list_solutions(const Join& join, std::size_t skipped, std::size_t most,
                            std::uint64_t effort);

}  // namespace weft::detail
