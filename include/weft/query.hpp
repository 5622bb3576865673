#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <weft/detail/mutation/changes.hpp>
#include <weft/detail/query/lookups.hpp>
#include <weft/detail/query/loops.hpp>
#include <weft/detail/world/arguments.hpp>
#include <weft/stats.hpp>
#include <weft/terms.hpp>
#include <weft/watch.hpp>

namespace weft {

namespace detail {
struct Internals;
}

/// The entities that match a list of terms, with access to their values. From World::query().
///
/// `Terms` are what a callback is given: `T`, `const T`, `T*` or `const T*` (optional),
/// and `Parent<const T>`, `Up<const T>` and `Target<R>`, which a `*` makes optional too. A query is
/// cheap to make, stays valid for its world's life, and is safe to destroy afterwards. Each builder
/// returns a new query with more terms. Entities with Disabled or Prefab match only a query that
/// names that tag.
template <class... Terms> class Query {
    using Op = detail::Op;
    using Test = detail::Test;
    using Access = detail::Access;
    using Loops = detail::Loops<Terms...>;

public:
    /// Requires each of these components.
    template <class... Ts> [[nodiscard]] Query with() const {
        return plus<Ts...>(Op::require, Test::holds);
    }
    /// Requires a pair. The target may be `any`.
    template <class Relation> [[nodiscard]] Query with(detail::TargetFor<Relation> target) const {
        return plus(detail::key_to<Relation>(target), Op::require);
    }
    /// Requires an id. Either half of a pair may be `any`.
    [[nodiscard]] Query with(Id id) const { return plus(detail::key_of(id), Op::require); }

    /// Excludes the holders of any of these components.
    template <class... Ts> [[nodiscard]] Query without() const {
        return plus<Ts...>(Op::exclude, Test::holds);
    }
    /// Excludes the holders of a pair. The target may be `any`.
    template <class Relation>
    [[nodiscard]] Query without(detail::TargetFor<Relation> target) const {
        return plus(detail::key_to<Relation>(target), Op::exclude);
    }
    /// Excludes the holders of an id. Either half of a pair may be `any`.
    [[nodiscard]] Query without(Id id) const { return plus(detail::key_of(id), Op::exclude); }

    /// Requires that the entity is a descendant of `root`. Nothing is, once that has died.
    [[nodiscard]] Query below(Entity root) const {
        return plus(detail::key_to<ChildOf>(root), Op::require, Test::below);
    }

    /// Requires at least one of these components. Each call adds a group of its own.
    template <class T, class... Others> [[nodiscard]] Query any_of() const {
        const detail::Key keys[] = {detail::key_for<T>, detail::key_for<Others>...};
        return edited([&](detail::QuerySpec& spec) { spec.add_any_of(keys); });
    }
    /// Requires at least one of these ids. An error if there are none.
    [[nodiscard]] Query any_of(std::span<const Id> ids) const {
        return edited([&](detail::QuerySpec& spec) { spec.add_any_of(ids); });
    }
    /// The same, for a list in braces.
    [[nodiscard]] Query any_of(std::initializer_list<Id> ids) const {
        return any_of(std::span{ids.begin(), ids.size()});
    }

    /// Requires that each T was added since this query's last pass. The first pass sees every
    /// holder.
    ///
    /// A pass is each(), spans(), a range-for, collect() or a batch operation. One that is
    /// abandoned keeps what it did not reach, and a hidden entity's changes wait until it shows.
    /// For a relation, any of an entity's pairs counts.
    template <class... Ts> [[nodiscard]] Query added() const {
        return plus<Ts...>(Op::require, Test::added);
    }
    /// As added(), and also if it was set or accessed mutably, other than during this query's pass.
    template <class... Ts> [[nodiscard]] Query changed() const {
        return plus<Ts...>(Op::require, Test::changed);
    }
    /// Requires that each T was removed since this query's last pass.
    template <class... Ts> [[nodiscard]] Query removed() const {
        return plus<Ts...>(Op::require, Test::removed);
    }
    /// As added<T>(), for an id.
    [[nodiscard]] Query added(Id id) const {
        return plus(detail::key_of(id), Op::require, Test::added);
    }
    /// As changed<T>(), for an id.
    [[nodiscard]] Query changed(Id id) const {
        return plus(detail::key_of(id), Op::require, Test::changed);
    }
    /// As removed<T>(), for an id.
    [[nodiscard]] Query removed(Id id) const {
        return plus(detail::key_of(id), Op::require, Test::removed);
    }
    /// Names the query's change filters, so that a save keeps what they have pending.
    [[nodiscard]] Query named(std::string_view name) const {
        return edited([&](detail::QuerySpec& spec) { spec.set_name(name); });
    }
    /// Puts the query's change filters, or a watch made of it, outside the simulation: they are not
    /// rewound or saved, and they report what a restore or a load changes. It matches as before.
    [[nodiscard]] Query local() const {
        return edited([](detail::QuerySpec& spec) { spec.make_local(); });
    }

    /// Visits each parent before its children. The order is rebuilt after the hierarchy has
    /// changed, in time linear in the number of children.
    [[nodiscard]] Query parents_first() const {
        return edited([](detail::QuerySpec& spec) { spec.order_parents_first(); });
    }

    /// Requires an id, and gives its value to each_raw() and spans_raw(), for reading only.
    [[nodiscard]] Query reads(Id id) const {
        return plus(detail::key_of(id), Op::require, Test::holds, Access::read);
    }
    /// As reads(), with leave to write.
    [[nodiscard]] Query writes(Id id) const {
        return plus(detail::key_of(id), Op::require, Test::holds, Access::write);
    }
    /// As reads(), but gives null where the id is absent.
    [[nodiscard]] Query reads_optional(Id id) const {
        return plus(detail::key_of(id), Op::optional, Test::holds, Access::read);
    }
    /// As writes(), but gives null where the id is absent.
    [[nodiscard]] Query writes_optional(Id id) const {
        return plus(detail::key_of(id), Op::optional, Test::holds, Access::write);
    }

    /// Calls `callback(terms...)` or `callback(Entity, terms...)` for each match.
    ///
    /// The callback may change the world in any way, with effect at once. An entity is visited at
    /// most once, only if it matches at that moment, and not if it was spawned during the loop.
    template <class Callback> WEFT_INLINE void each(Callback&& callback) const {
        detail::Pass pass{spec_, detail::each_purpose};
        detail::Cursor cursor{pass};
        Loops::template each<true>(cursor, callback);
    }
    /// Calls `callback(spans...)` or `callback(std::span<const Entity>, spans...)` for each run of
    /// neighbouring matches.
    ///
    /// Each term gives a std::span, empty where an optional one is absent; under the `fields`
    /// layout it gives FieldSpans. A structural change in the callback is an error.
    template <class Callback> void spans(Callback&& callback) const {
        detail::Pass pass{spec_, detail::spans_purpose};
        detail::Cursor cursor{pass};
        Loops::spans(cursor, callback);
    }
    /// As each(), with `callback(Entity, std::span<void* const> values)`. A tag's value is null.
    template <class Callback> void each_raw(Callback callback) const {
        const detail::RawVisitor visit = [](void* self, Entity entity,
                                            std::span<void* const> values) {
            if constexpr (std::is_invocable_v<Callback&, Entity, std::span<void* const>&>) {
                (*static_cast<Callback*>(self))(entity, values);
            } else {
                static_assert(detail::never<Callback>,
                              "weft: each_raw() needs a callback that takes (Entity, "
                              "std::span<void* const>).");
            }
        };
        query_each_raw(spec_, visit, &callback);
    }
    /// As spans(), with `callback(const RawSpan&)`.
    template <class Callback> void spans_raw(Callback&& callback) const {
        detail::Pass pass{spec_, detail::spans_purpose};
        detail::Cursor cursor{pass};
        if constexpr (std::is_invocable_v<Callback&, RawSpan>) {
            for (detail::RunCursor run{cursor}; run.next();) callback(RawSpan{run});
        } else {
            static_assert(detail::never<Callback>,
                          "weft: spans_raw() needs a callback that takes (const RawSpan&).");
        }
    }
    /// Starts a range-for over tuples of the entity and the terms, under the rules of each().
    [[nodiscard]] WEFT_INLINE auto begin() const { return typename Loops::Iterator{spec_}; }
    /// The end of a range-for.
    [[nodiscard]] static detail::End end() { return {}; }

    /// Counts the matches, a word at a time. Like the next four, it consumes no changes.
    [[nodiscard]] std::size_t count() const { return query_count(spec_); }
    /// Whether the entity matches; false if it is dead.
    [[nodiscard]] bool contains(Entity entity) const { return query_contains(spec_, entity); }
    /// Some match, the same on every run; null if there is none.
    [[nodiscard]] Entity first() const { return query_first(spec_); }
    /// Whether nothing matches.
    [[nodiscard]] bool empty() const { return !first(); }
    /// How densely the matches lie.
    [[nodiscard]] QueryStats stats() const { return query_stats(spec_); }
    /// Replaces the vector's contents with the matches.
    void collect(std::vector<Entity>& entities) const { query_collect(spec_, entities); }

    /// Adds T to every match.
    ///
    /// Each batch operation has the result of a loop over the matches at the time of the call,
    /// listeners included. If one throws, the entities before it stay done.
    template <class T> void add_all() const {
        put_all(spec_, "add_all", detail::key_for<T>, detail::Put::add, {});
    }
    /// Adds a copy of the value to every match that has no T.
    template <detail::NoId T> void add_all(T value) const {
        put_all(spec_, "add_all", detail::key_for<T>, detail::Put::add,
                detail::source_of<false>(std::as_const(value)));
    }
    /// Links every match to the target.
    template <class Relation> void add_all(detail::TargetFor<Relation> target) const {
        put_all(spec_, "add_all", detail::key_to<Relation>(target), detail::Put::add, {});
    }
    /// Adds an id to every match.
    void add_all(Id id) const {
        put_all(spec_, "add_all", detail::key_of(id), detail::Put::add, {});
    }
    /// Sets a copy of the value on every match.
    template <class T> void set_all(T value) const {
        put_all(spec_, "set_all", detail::key_for<T>, detail::Put::set,
                detail::source_of(std::as_const(value)));
    }
    /// Sets a copy of the value on every match's pair with the target.
    template <class Relation> void set_all(Entity target, Relation value) const {
        put_all(spec_, "set_all", detail::key_to<Relation>(target), detail::Put::set,
                detail::source_of(std::as_const(value)));
    }
    /// As World::set_raw(), for every match. The value must last until the call returns.
    void set_all_raw(Id id, const void* value) const { put_all_raw(spec_, id, value); }
    /// Removes T from every match. To reach hidden entities too, use World::remove_all().
    template <class T> void remove_all() const { detail::remove_all(spec_, detail::key_for<T>); }
    /// Removes a pair from every match. The target may be `any`.
    template <class Relation> void remove_all(detail::TargetFor<Relation> target) const {
        detail::remove_all(spec_, detail::key_to<Relation>(target));
    }
    /// Removes an id from every match. Either half of a pair may be `any`.
    void remove_all(Id id) const { detail::remove_all(spec_, detail::key_of(id)); }
    /// Destroys every match. It never fails for lack of memory, but may then take another order;
    /// see docs/memory.md.
    void destroy_all() const { detail::destroy_all(spec_); }

    /// Starts to keep track of which entities match. An error if the query has a change filter.
    ///
    /// Use a watch to hear of whole matches, a Component's listener to hear of one id at once, and
    /// added() or changed() to catch up on one later.
    [[nodiscard]] Watch watch() const { return Watch{spec_}; }

private:
    friend class World;
    friend struct detail::Internals;

    Query(const detail::Storage& storage, bool read_only) : spec_(storage, read_only) {
        (detail::Fetch<Terms>::add_to(spec_), ...);
        (detail::Conditions<Terms>::add_to(spec_), ...);
    }

    template <class Edit> Query edited(Edit edit) const {
        Query next{*this};
        edit(next.spec_);
        return next;
    }
    template <class... Ts> Query plus([[maybe_unused]] Op op, [[maybe_unused]] Test test) const {
        Query next{*this};
        (next.spec_.add(detail::key_for<Ts>, op, test), ...);
        return next;
    }
    Query plus(const detail::Key& key, Op op, Test test = Test::holds,
               Access access = Access::none) const {
        Query next{*this};
        next.spec_.add(key, op, test, access);
        return next;
    }

    detail::QuerySpec spec_;
};

}  // namespace weft
