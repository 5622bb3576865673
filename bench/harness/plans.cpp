#include "harness/plans.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace bench {
namespace {

Indexes ascending(std::size_t n) {
    Indexes result(n);
    std::iota(result.begin(), result.end(), 0U);
    return result;
}

// Moves a random choice to the front. std::shuffle would differ between standard libraries.
void shuffle_front(Indexes& items, std::size_t count, Random& random) {
    for (std::size_t i = 0; i < count; ++i) {
        std::swap(items[i], items[i + random(items.size() - i)]);
    }
}

}  // namespace

void Random::fill(Indexes& out, std::size_t n) {
    for (std::uint32_t& element : out) element = (*this)(n);
}

Indexes Random::distinct(std::size_t count, std::size_t n) {
    Indexes result;
    while (result.size() < count) {
        const std::uint32_t next = (*this)(n);
        if (std::find(result.begin(), result.end(), next) == result.end()) result.push_back(next);
    }
    return result;
}

Indexes shuffled(std::size_t n) {
    Random random;
    Indexes result = ascending(n);
    shuffle_front(result, n, random);
    return result;
}

std::vector<bool> random_half(std::size_t n) {
    std::vector<bool> result;
    for (const std::uint32_t rank : shuffled(n)) result.push_back(rank < n / 2);
    return result;
}

Indexes tag_masks(std::size_t n, int bits) {
    Indexes result(n);
    Random{}.fill(result, std::size_t{1} << bits);
    return result;
}

void Turnover::draw() {
    changes_.resize(moving_.size() / 200);
    for (Change& change : changes_) {
        change.entity = random_(moving_.size());
        change.gains = !moving_[change.entity];
        moving_[change.entity] = change.gains;
    }
}

std::size_t populate_kinds(std::size_t n, std::size_t rounds,
                           const std::function<void(std::size_t, int)>& spawn,
                           const std::function<void(std::size_t)>& destroy) {
    std::vector<int> kinds(n);
    for (std::size_t i = 0; i < n; ++i) {
        kinds[i] = static_cast<int>(i % kind_count);
        spawn(i, kinds[i]);
    }
    Random random;
    Indexes numbers = ascending(n);
    const std::size_t replaced = n / 20;
    for (std::size_t round = 0; round < rounds; ++round) {
        shuffle_front(numbers, replaced, random);
        for (std::size_t i = 0; i < replaced; ++i) destroy(numbers[i]);
        for (std::size_t i = 0; i < replaced; ++i) {
            kinds[numbers[i]] = static_cast<int>(random(kind_count));
            spawn(numbers[i], kinds[numbers[i]]);
        }
    }
    return static_cast<std::size_t>(std::count_if(kinds.begin(), kinds.end(), moves));
}

Forest::Forest(std::size_t n, std::size_t root_count, std::uint32_t deepest)
    : roots(root_count), parent(n), depth(n) {
    Random random;
    for (std::size_t i = roots; i < n; ++i) {
        parent[i] = random(i);
        while (depth[parent[i]] == deepest) parent[i] = random(i);
        depth[i] = depth[parent[i]] + 1;
    }
}

std::uint32_t churn(std::uint32_t value) {
    for (int i = 0; i < 54; ++i) value = (value ^ (value >> 15)) * 0x2C1B3C6DU;
    return value;
}

}  // namespace bench
