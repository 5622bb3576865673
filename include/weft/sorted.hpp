#pragma once

// Visiting a query in order. <weft/index.hpp> includes this.

#include <vector>

#include <weft/detail/index/sorted_pass.hpp>
#include <weft/world.hpp>

namespace weft {

/// A query whose matches come by key, and then by handle. From sorted() or grouped().
///
/// Keep it, and each pass sorts only what has changed. One that was made inside a loop, a listener
/// or a system, or from a query of a const World, sorts everything on each pass instead. Threads
/// may run it at once if they may run its query at once. It is safe to destroy after its world.
template <class... Terms> class Sorted {
    using Loop = detail::SortedLoop<std::index_sequence_for<Terms...>, Terms...>;

public:
    /// The same query, ordered first by each entity's first target under the relation. Groups go
    /// by the target's handle, after the entities that have none.
    template <class Relation> [[nodiscard]] Sorted grouped_by() const {
        return {query_, make_grouped(spec(), order_.core(), detail::key_for<Relation>)};
    }

    /// As Query::each(), in order.
    ///
    /// The order is that at the start of the pass. The callback may change the world in any way; an
    /// entity is visited if it matched at the start and still does when its turn comes.
    template <class Callback> void each(Callback&& callback) const {
        detail::SortedPass run{spec(), order_.core(), purpose};
        while (run.next()) Loop::visit(run, callback);
    }
    /// The same, and calls `begin_group(Entity target)` before the first entity of each group.
    template <class BeginGroup, class Callback>
    void each(BeginGroup&& begin_group, Callback&& callback) const {
        detail::SortedPass run{spec(), order_.core(), purpose};
        for (Entity group = any; run.next();) {
            if (run.group() != group) {
                group = run.group();
                begin_group(Entity{group});
                if (!run.confirm()) continue;
            }
            Loop::visit(run, callback);
        }
    }
    /// Replaces the vector's contents with the matches, in order.
    void collect(std::vector<Entity>& entities) const {
        detail::SortedPass run{spec(), order_.core(), detail::Purpose::visit};
        entities.clear();
        while (run.next()) entities.push_back(run.entity());
    }
    /// The number of matches.
    [[nodiscard]] std::size_t count() const { return query_.count(); }
    /// Has the next pass read every key again. For a key function that depends on more than its
    /// component, such as where a camera is.
    void invalidate() { invalidate_sorted(order_.core()); }

private:
    template <class Get, class... Ts> friend Sorted<Ts...> sorted(const Query<Ts...>&, Get);
    template <class Relation, class... Ts> friend Sorted<Ts...> grouped(const Query<Ts...>&);
    static constexpr std::uint32_t purpose = detail::Purpose::visit | detail::Purpose::write;

    /// The order is taken over first, so that it goes if the query cannot be copied.
    Sorted(const Query<Terms...>& query, detail::IndexCore& order) : order_(order), query_(query) {}
    [[nodiscard]] const detail::QuerySpec& spec() const { return detail::Internals::spec(query_); }

    detail::IndexHandle order_;
    Query<Terms...> query_;
};

/// Orders a query by a member of a component, or by a function of one: `sorted(sprites,
/// &Depth::z)`.
///
/// The key needs `<`, and NaN comes last. Entities without the component are left out, and it
/// counts as read. A function object must be trivially copyable and hold no more than 48 bytes.
template <class Get, class... Terms>
[[nodiscard]] Sorted<Terms...> sorted(const Query<Terms...>& query, Get key) {
    const auto get = detail::checked_key(key);
    using Checked = std::remove_const_t<decltype(get)>;
    const detail::Key& component = detail::key_for<detail::ComponentOf<Checked>>;
    detail::KeyReader reader =
        detail::KeyFunctions<Checked, detail::StoredKey<Checked>>::ordering();
    if constexpr (std::is_trivially_copy_constructible_v<Checked> &&
                  std::is_trivially_destructible_v<Checked> &&
                  sizeof get <= sizeof reader.context && alignof(Checked) <= 8) {
        ::new (static_cast<void*>(reader.context)) Checked(get);
    } else {
        static_assert(detail::never<Get>,
                      "weft: a key function can hold only a few plain values. Capture by "
                      "reference.");
    }
    Sorted<Terms...> result{
        query, make_sorted(detail::Internals::spec(query), &component, reader, nullptr)};
    detail::Internals::spec(result.query_)
        .add(component, detail::Op::require, detail::Test::holds, detail::Access::read);
    return result;
}

/// Orders a query as Sorted::grouped_by() does, and within a group by handle alone.
template <class Relation, class... Terms>
[[nodiscard]] Sorted<Terms...> grouped(const Query<Terms...>& query) {
    return {query,
            make_sorted(detail::Internals::spec(query), nullptr, {}, &detail::key_for<Relation>)};
}

}  // namespace weft
