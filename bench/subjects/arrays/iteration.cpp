#include "common.hpp"

namespace bench {
namespace {

void advance_all(Position* __restrict positions, const Velocity* __restrict velocities,
                 std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) advance(positions[i], velocities[i]);
}

void time_move(Run& run, const std::vector<bool>& matches) {
    Array<Position> positions;
    Array<Velocity> velocities;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (!matches[i]) continue;
        positions.push_back(position(i));
        velocities.push_back(velocity(i));
    }
    run.time({.operations = positions.size(),
              .step = [&] { advance_all(positions.data(), velocities.data(), positions.size()); },
              .check = [&] { return total(positions); }});
}

template <std::size_t N> void move_exactly(Run& run) { time_move(run, std::vector<bool>(N, true)); }

void move_all(Run& run) { time_move(run, std::vector<bool>(run.entities(), true)); }

void move_half(Run& run) { time_move(run, random_half(run.entities())); }

template <std::size_t Rounds> void move_kinds(Run& run) {
    std::vector<bool> matches(run.entities());
    populate_kinds(
        run.entities(), Rounds, [&](std::size_t i, int kind) { matches[i] = moves(kind); },
        [&](std::size_t i) { matches[i] = false; });
    time_move(run, matches);
}

// The moving entities come first in the arrays. One that starts or stops swaps to the boundary.
void move_churning(Run& run) {
    const std::size_t n = run.entities();
    Array<Position> positions(n);
    Array<Velocity> velocities(n);
    Indexes row_of(n);
    Indexes entity_at(n);
    std::uint32_t moving = 0;
    const auto swap_rows = [&](std::uint32_t a, std::uint32_t b) {
        std::swap(positions[a], positions[b]);
        std::swap(velocities[a], velocities[b]);
        std::swap(row_of[entity_at[a]], row_of[entity_at[b]]);
        std::swap(entity_at[a], entity_at[b]);
    };
    const auto start = [&](std::uint32_t i) {
        velocities[row_of[i]] = velocity(i);
        swap_rows(row_of[i], moving++);
    };
    const std::vector<bool> half = random_half(n);
    for (std::uint32_t i = 0; i < n; ++i) {
        row_of[i] = entity_at[i] = i;
        positions[i] = position(i);
        if (half[i]) start(i);
    }
    Turnover turnover{n};
    const auto step = [&] {
        for (const auto [i, gains] : turnover.changes()) {
            if (gains) {
                start(i);
            } else {
                swap_rows(row_of[i], --moving);
            }
        }
        advance_all(positions.data(), velocities.data(), moving);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (std::size_t row = 0; row < moving; ++row) sum += digest(positions[row]);
        return sum;
    };
    run.time(
        {.operations = n / 2, .prepare = [&] { turnover.draw(); }, .step = step, .check = check});
}

void transforms(Run& run) {
    const std::size_t n = run.entities();
    const Forest forest{n};
    Array<Position> positions;
    Array<Offset> offsets;
    for (std::size_t i = 0; i < n; ++i) {
        positions.push_back(position(i));
        offsets.push_back(offset(i));
    }
    const auto propagate = [&] {
        for (std::size_t i = forest.roots; i < n; ++i) {
            positions[i] = positions[forest.parent[i]] + offsets[i];
        }
    };
    run.time({.operations = n - forest.roots, .step = propagate, .check = [&] {
                  return total(positions);
              }});
}

void changed_sparse(Run& run) {
    Array<Position> positions;
    for (std::size_t i = 0; i < million; ++i) positions.push_back(position(i));
    Array<std::uint32_t> stamps(million);
    std::uint32_t tick = 0;
    Random random;
    Indexes picks(rare_count);
    std::int64_t seen = 0;
    const auto step = [&] {
        const std::uint32_t now = ++tick;
        for (const std::uint32_t i : picks) {
            positions[i] = position(i + 1);
            stamps[i] = now;
        }
        std::int64_t sum = 0;
        for (std::size_t i = 0; i < million; ++i) {
            if (stamps[i] == now) sum += digest(positions[i]);
        }
        seen = sum;
    };
    const auto pick = [&] { random.fill(picks, million); };
    const auto check = [&] { return seen; };
    run.time({.operations = rare_count, .prepare = pick, .step = step, .check = check});
}

const Rows iteration_rows{{
    {"move_10k", "arrays", move_exactly<10'000>},
    {"move_100k", "arrays", move_all},
    {"move_1m", "arrays", move_exactly<million>},
    {"move_range_for", "arrays", move_all},
    {"move_kinds", "arrays", move_kinds<0>},
    {"move_mixed", "arrays", move_half},
    {"move_compacted", "arrays", move_half},
    {"move_aged", "arrays", move_kinds<aging_rounds>},
    {"move_combinations", "arrays", move_all},
    {"transforms", "arrays", transforms},
    {"changed_sparse", "arrays", changed_sparse},
    {"move_piecewise", "arrays", move_kinds<0>},
    {"move_churning", "arrays", move_churning},
}};

}  // namespace
}  // namespace bench
