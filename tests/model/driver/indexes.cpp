#include "indexes.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include <weft/index.hpp>

#include "support/components.hpp"

namespace weft::model {
namespace {

template <class T> int residue_of(const T& value) { return value.value % 5; }
template <class T> int column_in_space(const T& value) { return value.value % 23; }
template <class T> int row_in_space(const T& value) { return value.negated % 17; }

template <class T> class IndexesOf {
public:
    explicit IndexesOf(World& world)
        : world_(world),
          by_residue_(world),
          in_order_(world),
          space_(world, 4),
          grouped_(sorted(world.query<>().without<test::Frozen>(), residue_of<T>)
                       .template grouped_by<test::Likes>()) {}

    const char* audit() {
        rows_.clear();
        world_.query<const T>().each([&](Entity entity, const T& value) {
            rows_.push_back({entity, value.value % 5, value.value % 23, value.negated % 17});
        });
        const int key = ++turn_ % 5;
        const List same =
            scan([&](const Row& row) { return row.residue == key; }, [](const Row&) { return 0; });
        if (!equal(by_residue_.all(key), same) || by_residue_.size() != rows_.size() ||
            by_residue_.find(key) != (same.empty() ? Entity{} : same[0]))
            return "an Index is wrong";
        if (!equal(
                in_order_.range(key - 3, key + 1),
                scan([&](const Row& row) { return row.residue >= key - 3 && row.residue <= key; },
                     [](const Row& row) { return row.residue; })))
            return "an OrderedIndex is wrong";
        if (!space_is_right(turn_ % 23, -turn_ % 17)) return "a SpatialIndex is wrong";
        List visited;
        grouped_.collect(visited);
        const List expected =
            scan([&](const Row& row) { return !world_.has<test::Frozen>(row.entity); },
                 [&](const Row& row) {
                     return std::pair{world_.target<test::Likes>(row.entity), row.residue};
                 });
        return visited == expected ? nullptr : "a sorted query is wrong";
    }

private:
    using List = std::vector<Entity>;
    struct Row {
        Entity entity;
        int residue, x, y;
    };

    bool space_is_right(int x, int y) {
        const auto distance = [&](const Row& row) {
            return (row.x - x) * (row.x - x) + (row.y - y) * (row.y - y);
        };
        List nearest = scan([](const Row&) { return true; }, distance);
        nearest.resize(std::min<std::size_t>(nearest.size(), 3));
        return equal(space_.nearest({x, y}, 3), nearest) &&
               equal(space_.within({x, y}, 9),
                     scan([&](const Row& row) { return distance(row) <= 81; },
                          [](const Row& row) { return std::pair{row.y >> 2, row.x >> 2}; }));
    }

    /// The entities that pass, by rank and then by handle.
    template <class Passes, class Rank> List scan(Passes passes, Rank rank) const {
        std::vector<std::tuple<std::pair<std::int64_t, std::int64_t>, Entity>> ranked;
        for (const Row& row : rows_) {
            if (passes(row)) ranked.emplace_back(widen(rank(row)), row.entity);
        }
        std::sort(ranked.begin(), ranked.end());
        List list;
        for (const auto& entry : ranked) list.push_back(std::get<Entity>(entry));
        return list;
    }
    static std::pair<std::int64_t, std::int64_t> widen(int rank) { return {rank, 0}; }
    static std::pair<std::int64_t, std::int64_t> widen(std::pair<int, int> rank) { return rank; }
    static std::pair<std::int64_t, std::int64_t> widen(std::pair<Entity, int> rank) {
        return {rank.first ? std::int64_t{rank.first.index()} : -1, rank.second};
    }
    static bool equal(const Found& found, const List& expected) {
        return std::equal(found.begin(), found.end(), expected.begin(), expected.end());
    }

    World& world_;
    Index<residue_of<T>> by_residue_;
    OrderedIndex<residue_of<T>> in_order_;
    SpatialIndex<column_in_space<T>, row_in_space<T>> space_;
    Sorted<> grouped_;
    std::vector<Row> rows_;
    int turn_ = 0;
};

}  // namespace

struct Indexes::All {
    explicit All(World& world) : paged(world), owning(world), sparse(world), split(world) {}
    IndexesOf<test::Paged> paged;
    IndexesOf<test::Owning> owning;
    IndexesOf<test::Sparse> sparse;
    IndexesOf<test::Split> split;
    std::size_t turn = 0;
};

Indexes::Indexes(World& world) : all_(std::make_unique<All>(world)) {}
Indexes::~Indexes() = default;

const char* Indexes::audit() {
    switch (all_->turn++ % 4) {
        case 0: return all_->paged.audit();
        case 1: return all_->owning.audit();
        case 2: return all_->sparse.audit();
        default: return all_->split.audit();
    }
}

}  // namespace weft::model
