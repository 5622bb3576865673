#pragma once

// Finding entities by value, by range and by position, and visiting a query in order.
//
// An index covers the entities that a query for its component would match, so it leaves out hidden
// ones. It is never stale: each search first catches up, in time that follows what has changed.
// That can allocate; if it fails the search is an error, and the next one is right. Any number of
// threads may search at once, as long as none writes the component.
//
// Making an index changes the world, and is an error inside a loop, a listener or a system. A
// system takes one as a parameter instead, by reference, which counts as a read of the component.
// Indexes of one type in one world share their memory, as do copies. One is safe to destroy after
// its world.

#include <weft/detail/index/handle.hpp>
#include <weft/sorted.hpp>
#include <weft/world.hpp>

namespace weft {

namespace detail {
class Region;
}

/// What a search found. It is a copy, so the world may change while a loop goes over it.
///
/// A long one borrows memory from its world, and is empty once that is gone.
class Found {
public:
    /// The first entity.
    [[nodiscard]] const Entity* begin() const { return list_.begin(); }
    /// Past the last.
    [[nodiscard]] const Entity* end() const { return list_.end(); }
    /// How many there are.
    [[nodiscard]] std::size_t size() const { return list_.size(); }
    /// Whether there are none.
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// The nth, or null if there are fewer.
    Entity operator[](std::size_t n) const { return n < size() ? begin()[n] : Entity{}; }

private:
    template <auto> friend class Index;
    template <auto> friend class OrderedIndex;
    template <auto, auto, auto...> friend class SpatialIndex;

    template <class Fill> WEFT_INLINE Found(detail::Storage& storage, Fill fill) : list_(storage) {
        fill(list_);
    }
    detail::EntityList list_;
};

/// Finds entities by a key: `Index<&NetId::value> by_id{world}`.
///
/// `Get` is a member of a component, or a function of one that depends on nothing else. The key is
/// a number, an enum or an Entity, or else has `std::hash` and `==`. Entities may share a key.
template <auto Get> class Index {
    static constexpr auto get = detail::checked_key(Get);
    using T = detail::ComponentOf<decltype(get)>;

public:
    /// The type of the key.
    using Key = detail::KeyOf<decltype(get)>;

    /// Starts to follow the component. The work begins with the first search.
    explicit Index(World& world) : handle_(detail::Internals::storage(world), spec) {}

    /// The lowest handle with that key, or null. Constant time.
    [[nodiscard]] Entity find(const Key& key) const {
        if constexpr (detail::has_exact_code<Key>) {
            return hash_find(handle_.core(), detail::hash_code(key));
        } else {
            return hash_find(handle_.core(), detail::hash_code(key), equals(key));
        }
    }
    /// Whether any entity has that key.
    [[nodiscard]] bool contains(const Key& key) const { return static_cast<bool>(find(key)); }
    /// The entities with that key, by handle.
    [[nodiscard]] Found all(const Key& key) const {
        return {handle_.storage(), [&](detail::EntityList& out) {
                    hash_list(handle_.core(), detail::hash_code(key), equals(key), out);
                }};
    }
    /// The number of entities in the index.
    [[nodiscard]] std::size_t size() const { return index_size(handle_.core()); }

private:
    static detail::KeyTest equals(const Key& key) {
        if constexpr (detail::has_exact_code<Key> || !detail::Hashable<Key>) {
            return {};
        } else {
            return {
                [](const void* sought, const detail::Column& column, detail::Slot slot) -> bool {
                    return detail::key_in(get, detail::value_at<T>(column, slot)) ==
                           *static_cast<const Key*>(sought);
                },
                __builtin_addressof(key)};
        }
    }

    static constexpr detail::IndexSpec spec{
        detail::IndexKind::hash,
        detail::key_for<T>,
        {detail::KeyFunctions<decltype(get), detail::FixedKey<get>>::hash}};
    detail::IndexHandle handle_;
};

/// Finds entities by a range of keys: `OrderedIndex<&Depth::z> by_depth{world}`.
///
/// `Get` is as for Index, but the key needs only `<`. Results go by key, then by handle, and NaN
/// comes last. A search takes logarithmic time, and then as long as its result.
template <auto Get> class OrderedIndex {
    static constexpr auto get = detail::checked_key(Get);
    using T = detail::ComponentOf<decltype(get)>;

public:
    /// The type of the key.
    using Key = detail::KeyOf<decltype(get)>;

    /// Starts to follow the component. The work begins with the first search.
    explicit OrderedIndex(World& world) : handle_(detail::Internals::storage(world), spec) {}

    /// The entities with keys from `low` up to, but not including, `high`.
    [[nodiscard]] Found range(const Key& low, const Key& high) const { return list(&low, &high); }
    /// Those with keys from `low` on.
    [[nodiscard]] Found from(const Key& low) const { return list(&low, nullptr); }
    /// Those with keys below `high`.
    [[nodiscard]] Found before(const Key& high) const { return list(nullptr, &high); }
    /// All of them.
    [[nodiscard]] Found all() const { return list(nullptr, nullptr); }
    /// The first of all(), or null. Constant time.
    [[nodiscard]] Entity first() const { return order_end(handle_.core(), false); }
    /// The last of all(), or null. Constant time.
    [[nodiscard]] Entity last() const { return order_end(handle_.core(), true); }
    /// The number of entities in the index.
    [[nodiscard]] std::size_t size() const { return index_size(handle_.core()); }

private:
    static bool is_below(const void* sought, const detail::Column& column, detail::Slot slot) {
        return detail::key_less<Key>(detail::key_in(get, detail::value_at<T>(column, slot)),
                                     *static_cast<const Key*>(sought));
    }
    static detail::OrderBound bound(const Key* key) {
        if (key == nullptr) return {};
        return {detail::order_code(*key), {detail::has_exact_code<Key> ? nullptr : is_below, key}};
    }
    [[nodiscard]] Found list(const Key* low, const Key* high) const {
        const detail::OrderBound bounds[] = {bound(low), bound(high)};
        return {handle_.storage(), [&](detail::EntityList& out) {
                    order_list(handle_.core(), low != nullptr ? &bounds[0] : nullptr,
                               high != nullptr ? &bounds[1] : nullptr, out);
                }};
    }

    static constexpr detail::IndexSpec spec{
        detail::IndexKind::order, detail::key_for<T>,
        detail::KeyFunctions<decltype(get), detail::FixedKey<get>>::ordering()};
    detail::IndexHandle handle_;
};

/// Finds entities by position: `SpatialIndex<&Position::x, &Position::y> space{world, 8.F}`.
///
/// Two or three members of one component, or functions of it, give the coordinates. If all are
/// floats it computes in float, and otherwise in double. Space has no bounds. An entity with a NaN
/// coordinate matches nothing.
///
/// within() and in_box() go by cell, with the last axis changing slowest, and then by handle. A
/// callback may change the world: it is called for what was found at the start and is still alive.
template <auto X, auto Y, auto... Z> class SpatialIndex {
    template <auto Get> using Getter = decltype(detail::checked_key(Get));
    using T = detail::ComponentOf<Getter<X>>;
    template <auto... Gets>
    static constexpr bool all_floats = (std::is_same_v<detail::KeyOf<Getter<Gets>>, float> && ...);
    template <auto... Gets>
    static constexpr bool all_fit = ((std::is_same_v<detail::ComponentOf<Getter<Gets>>, T> &&
                                      std::is_arithmetic_v<detail::KeyOf<Getter<Gets>>>) &&
                                     ...);
    static constexpr bool fits = sizeof...(Z) <= 1 && all_fit<X, Y, Z...>;
    static_assert(fits, "weft: a SpatialIndex takes two or three numbers of one component.");

public:
    /// A position, made from a number for each axis: `{x, y}`.
    class Point {
    public:
        /// The point with these coordinates.
        template <class... Numbers>
            requires(sizeof...(Numbers) == 2 + sizeof...(Z) &&
                     (std::is_arithmetic_v<Numbers> && ...))
        Point(Numbers... coordinates)  // NOLINT(google-explicit-constructor)
            : at_{static_cast<double>(coordinates)...} {}

    private:
        friend class SpatialIndex;
        friend class detail::Region;
        double at_[3];
    };

    /// Starts to follow the component, in cells of this width. The usual radius of a search is a
    /// good one. An error unless it is positive and finite.
    SpatialIndex(World& world, double cell)
        : handle_(detail::Internals::storage(world), spec,
                  checked_cell(detail::Internals::storage(world), cell)) {}
    /// Shares the world's oldest index of this type, as a system's parameter does. If there is
    /// none, the cells follow from the positions, and within() and in_box() go by handle alone.
    explicit SpatialIndex(World& world) : handle_(detail::Internals::storage(world), spec) {}

    /// The entities that are no further than `radius` from the point.
    [[nodiscard]] Found within(const Point& centre, double radius) const {
        return {handle_.storage(), [&](detail::EntityList& out) {
                    space_within(handle_.core(), centre.at_, radius, out);
                }};
    }
    /// Calls `callback(Entity)` for each of those.
    template <class Callback>
    void within(const Point& centre, double radius, Callback&& callback) const {
        visit_living(handle_, within(centre, radius).list_, callback);
    }
    /// The entities from `low` to `high` on every axis, both included.
    [[nodiscard]] Found in_box(const Point& low, const Point& high) const {
        return {handle_.storage(), [&](detail::EntityList& out) {
                    space_in_box(handle_.core(), low.at_, high.at_, out);
                }};
    }
    /// Calls `callback(Entity)` for each of those.
    template <class Callback>
    void in_box(const Point& low, const Point& high, Callback&& callback) const {
        visit_living(handle_, in_box(low, high).list_, callback);
    }
    /// The `count` nearest entities, or all if there are fewer; by distance, then by handle.
    [[nodiscard]] Found nearest(const Point& centre, std::size_t count) const {
        return nearest(centre, count, std::bit_cast<double>(std::uint64_t{0x7FF} << 52U));
    }
    /// The same, among those within the radius.
    [[nodiscard]] Found nearest(const Point& centre, std::size_t count, double radius) const {
        return {handle_.storage(), [&](detail::EntityList& out) {
                    space_nearest(handle_.core(), centre.at_, count, radius, out);
                }};
    }
    /// The nearest entity, or null.
    [[nodiscard]] Entity nearest(const Point& centre) const { return nearest(centre, 1)[0]; }
    /// The number of entities in the index, without those at NaN.
    [[nodiscard]] std::size_t size() const { return index_size(handle_.core()); }

private:
    friend class detail::Region;
    static constexpr detail::KeyReader reader() {
        using Real = std::conditional_t<all_floats<X, Y, Z...>, float, double>;
        if constexpr (fits) return {.gather = detail::gather_points<T, Real, X, Y, Z...>};
        return {};
    }
    static constexpr detail::IndexSpec spec{detail::IndexKind::space, detail::key_for<T>, reader(),
                                            2 + sizeof...(Z), !all_floats<X, Y, Z...>};
    detail::IndexHandle handle_;
};

namespace detail {

template <auto Get> using IndexedComponent = ComponentOf<decltype(checked_key(Get))>;

template <auto Get> struct Service<Index<Get>> : IndexService<Index<Get>, IndexedComponent<Get>> {};
template <auto Get>
struct Service<OrderedIndex<Get>> : IndexService<OrderedIndex<Get>, IndexedComponent<Get>> {};
template <auto X, auto Y, auto... Z>
struct Service<SpatialIndex<X, Y, Z...>>
    : IndexService<SpatialIndex<X, Y, Z...>, IndexedComponent<X>> {};

}  // namespace detail
}  // namespace weft
