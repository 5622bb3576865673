#pragma once

// What a query's callback can be given besides references to components.

#include <span>
#include <type_traits>

#include <weft/builtins.hpp>
#include <weft/detail/query/cursor.hpp>

namespace weft {

namespace detail {
template <class Term> struct Fetch;

/// An entity at the far end of a pair, and a value that goes with it.
template <class Value> class Related {
public:
    Related(Entity entity, Value* value) : entity_(entity), value_(value) {}
    /// The related entity.
    [[nodiscard]] Entity entity() const { return entity_; }
    /// The value, valid as any reference to a component is.
    Value& operator*() const {
        static_assert(!std::is_empty_v<Value>, "weft: a tag has no value. Use entity().");
        return *value_;
    }
    /// The value's members.
    Value* operator->() const { return &**this; }

private:
    Entity entity_;
    Value* value_;
};
}  // namespace detail

/// A query term, `Parent<const T>`, that matches where the entity's parent has a T.
///
/// `*` and `->` give that T, and `entity()` the parent. The term `Parent<const T>*` matches either
/// way, and gives a pointer to one of these that lasts for the visit, or null.
template <class T> class Parent : public detail::Related<const detail::ValueOf<T>> {
    template <class> friend struct detail::Fetch;
    Parent(Entity parent, const detail::ValueOf<T>* value)
        : detail::Related<const detail::ValueOf<T>>(parent, value) {}
};

/// A query term, `Up<const T>`, that matches where one of the entity's ancestors has a T.
///
/// `*` and `->` give the nearest one's T, and `entity()` that ancestor. `Up<const T, R>` follows
/// the relation R in place of ChildOf. Among several targets the fewest steps win, and then the
/// order of linking. The term `Up<const T>*` matches either way, and gives a pointer to one of
/// these that lasts for the visit, or null.
template <class T, class Relation = ChildOf> class Up : public detail::Related<const T> {
    template <class> friend struct detail::Fetch;
    Up(Entity ancestor, const T* value) : detail::Related<const T>(ancestor, value) {}
};

/// A query term, `Target<R>` or `Target<const R>`, that matches where the entity has a pair of the
/// relation R.
///
/// `entity()` gives the first target, and `*` and `->` that pair's value. The term `Target<R>*`
/// matches either way, and gives a pointer to one of these that lasts for the visit, or null.
template <class Relation> class Target : public detail::Related<Relation> {
    template <class> friend struct detail::Fetch;
    Target(Entity target, Relation* value) : detail::Related<Relation>(target, value) {}
};

/// A run of neighbouring matches, for code that learns its components at run time.
///
/// Values are numbered from 0 in the order that their terms were added. Valid during the callback.
class RawSpan {
public:
    /// For Query::spans_raw().
    explicit RawSpan(const detail::RunCursor& run) : run_(run) {}

    /// How many entities the run has; at least one.
    [[nodiscard]] std::size_t size() const { return run_.end - run_.begin; }
    /// Their handles.
    [[nodiscard]] std::span<const Entity> entities() const {
        return {run_.cursor.page->handles + run_.begin, size()};
    }
    /// An array of size() values; null for a tag, or where an optional one is absent. An error
    /// under the `fields` layout.
    [[nodiscard]] void* values(std::size_t term) const;
    /// An array of one field of those values; null where they are absent. An error unless the
    /// layout is `fields`.
    [[nodiscard]] void* field(std::size_t term, std::size_t field) const;

private:
    const detail::RunCursor& run_;
};

}  // namespace weft
