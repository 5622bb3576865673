#include "harness/searches.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "common.hpp"

namespace bench {
namespace {

void index_find(Run& run) {
    KeyPlan plan;
    Array<NetId> ids(searched_count);
    std::unordered_map<std::uint32_t, std::uint32_t> by_id;
    by_id.reserve(2 * searched_count);
    for (std::uint32_t i = 0; i < searched_count; ++i) {
        ids[i] = {plan.key(i)};
        by_id.emplace(plan.key(i), i);
    }
    std::int64_t seen = 0;
    const auto step = [&] {
        for (std::size_t n = 0; n < plan.changed.size(); ++n) {
            // The node is used again, so nothing is allocated.
            auto node = by_id.extract(ids[plan.changed[n]].value);
            node.key() = ids[plan.changed[n]].value = plan.new_keys[n];
            by_id.insert(std::move(node));
        }
        std::int64_t sum = 0;
        for (const std::uint32_t key : plan.sought) sum += by_id.find(key)->second;
        seen = sum;
    };
    run.time({.prepare = [&] { plan.next(); }, .step = step, .check = [&] { return seen; }});
}

/// It knows the bounds, and that a cell is as wide as the radius.
class FlatGrid {
public:
    void rebuild(const Array<Spot>& spots) {
        std::ranges::fill(starts_, 0);
        for (std::size_t i = 0; i < spots.size(); ++i)
            cells_[i] = static_cast<std::uint32_t>(cell(spots[i].y) * width + cell(spots[i].x));
        for (const std::uint32_t at : cells_) ++starts_[at + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t& at : cells_) at = starts_[at + 1]++;
        for (std::uint32_t i = 0; i < spots.size(); ++i) items_[cells_[i]] = {spots[i], i};
    }

    /// Lists what lies within the radius, without a branch, and then visits that.
    template <class Visit> void within(Spot centre, Visit visit) {
        constexpr float radius = SpacePlan::radius;
        const int left = std::max(cell(centre.x) - 1, 0);
        const int right = std::min(cell(centre.x) + 2, width);
        const int bottom = std::min(cell(centre.y) + 2, width);
        std::uint32_t* next = found_.data();
        for (int row = std::max(cell(centre.y) - 1, 0); row < bottom; ++row) {
            const std::uint32_t* starts = starts_.data() + std::ptrdiff_t{row} * width;
            const Item* const end = items_.data() + starts[right];
            for (const Item* item = items_.data() + starts[left]; item != end; ++item) {
                const float dx = item->at.x - centre.x;
                const float dy = item->at.y - centre.y;
                *next = item->id;
                next += dx * dx + dy * dy <= radius * radius ? 1 : 0;
            }
        }
        for (const std::uint32_t* id = found_.data(); id != next; ++id) visit(*id);
    }

private:
    struct Item {
        Spot at;
        std::uint32_t id;
    };
    static constexpr int width = static_cast<int>(SpacePlan::side / SpacePlan::radius);
    static int cell(float coordinate) { return static_cast<int>(coordinate / SpacePlan::radius); }

    Array<std::uint32_t> starts_ = Array<std::uint32_t>(width * width + 2);
    Array<std::uint32_t> cells_ = Array<std::uint32_t>(searched_count);
    Array<Item> items_ = Array<Item>(searched_count);
    Array<std::uint32_t> found_ = Array<std::uint32_t>(searched_count + 1);
};

void spatial(Run& run) {
    SpacePlan plan;
    Array<Spot> spots;
    Array<Drift> drifts;
    for (std::size_t i = 0; i < searched_count; ++i) {
        spots.push_back(plan.spot());
        drifts.push_back(plan.drift());
    }
    const std::vector<Spot> centres = plan.centres();
    FlatGrid grid;
    std::int64_t seen = 0;
    const auto step = [&] {
        for (std::size_t i = 0; i < spots.size(); ++i) SpacePlan::move(spots[i], drifts[i]);
        grid.rebuild(spots);
        std::int64_t sum = 0;
        for (const Spot centre : centres) grid.within(centre, [&](std::uint32_t id) { sum += id; });
        seen = sum;
    };
    run.time({.step = step, .check = [&] { return seen; }});
}

const Rows search_rows{{
    {"index_find", "arrays", index_find},
    {"spatial", "arrays", spatial},
}};

}  // namespace
}  // namespace bench
