#pragma once

// Sets of entities that a later layer keeps and asks about again: a query's matches, and a region
// of a spatial index. Both may outlive their world.

#include <vector>

#include <weft/index.hpp>

namespace weft::detail {

class WatchedQuery {
public:
    template <class... Terms>
    explicit WatchedQuery(const Query<Terms...>& query)
        : watch(query.watch().local()), spec_(Internals::spec(query)) {}

    [[nodiscard]] bool is_of(const World& world) const {
        return &spec_.storage() == &Internals::storage(world);
    }
    /// Replaces the list's contents with the matches.
    void collect(std::vector<Entity>& matches) const { query_collect(spec_, matches); }

    Watch watch;

private:
    QuerySpec spec_;
};

class Region {
public:
    /// A ball if `high` is null. A point has three numbers.
    Region(const IndexHandle& index, const double* point, const double* high, double radius);

    template <class Space, class Point>
    static Region ball(const Space& space, const Point& centre, double radius) {
        return {space.handle_, centre.at_, nullptr, radius};
    }
    template <class Space, class Point>
    static Region box(const Space& space, const Point& low, const Point& high) {
        return {space.handle_, low.at_, high.at_, 0};
    }

    [[nodiscard]] bool is_of(const World& world) const {
        return &index_.storage() == &Internals::storage(world);
    }
    [[nodiscard]] bool is_same(const Region& other) const;
    /// Replaces the list's contents with what is inside. False, with the list as it was, if the
    /// index has not changed since the last search.
    bool search(std::vector<Entity>& inside);

private:
    IndexHandle index_;
    double low_[3] = {};
    double high_[3] = {};
    double radius_;
    bool is_box_;
    bool searched_ = false;
    std::uint32_t catch_ups_ = 0;
};

}  // namespace weft::detail
