#pragma once

#include <weft/connection.hpp>
#include <weft/detail/mutation/callable.hpp>
#include <weft/detail/mutation/changes.hpp>
#include <weft/options.hpp>

namespace weft {

/// A handle to one component, tag or relation of one world, for setting its traits and listening to
/// it.
///
/// From World::component(), and valid for that world's life. `Component<void>` stands for an id
/// that is known only at run time. Changing how ChildOf behaves is an error.
///
/// A listener takes `(Entity)`, then if it wants them the target (an Entity; null unless the event
/// is about a pair) and the value (`const T&`). For `Component<void>` the value is a `const void*`,
/// after the target. Listeners run in the order connected and may change the world. If one throws,
/// the change completes and then the exception propagates.
template <class T> class Component {
public:
    /// For World::component().
    Component(detail::Storage& storage, Entity id) : storage_(&storage), id_(id) {}

    /// The entity that stands for it.
    [[nodiscard]] Entity id() const { return id_; }

    // NOLINTBEGIN(modernize-use-nodiscard): the results are only for chaining

    /// Lets an entity have one target at most: a new one replaces the old. An error while some
    /// entity has two.
    Component exclusive() const { return choose("exclusive", &detail::Traits::exclusive, true); }
    /// Makes has() and queries follow chains of this relation: if a is linked to b and b to c, then
    /// a has the pair with c. Values, listeners, change filters and removal keep to direct pairs.
    Component transitive() const { return choose("transitive", &detail::Traits::transitive, true); }
    /// Makes linking or unlinking a to b do the same from b to a. Each direction has its own copy
    /// of a value, and set() writes both. An error while some pair has no counterpart, and if the
    /// values cannot be copied.
    Component symmetric() const { return choose("symmetric", &detail::Traits::symmetric, true); }
    /// Chooses what happens to the sources of this relation's pairs when their target is destroyed.
    Component on_target_destroyed(Cleanup cleanup) const {
        return choose("on_target_destroyed", &detail::Traits::on_target_destroyed, cleanup);
    }
    /// Chooses what happens to this id's holders when the entity that stands for it is destroyed.
    Component on_destroyed(Cleanup cleanup) const {
        return choose("on_destroyed", &detail::Traits::on_destroyed, cleanup);
    }
    /// Leaves it out of snapshots, checksums and files.
    Component transient() const { return choose("transient", &detail::Traits::transient, true); }

    /// From now on, linked instances hold no copy of it: they read their prefab's, through the term
    /// Inherited of <weft/prefab.hpp>. Pairs do not count. An error for a builtin, an entity tag,
    /// and a type that cannot be copied or has the `fields` layout.
    Component shared() const {
        share_component(*storage_, id_);
        return *this;
    }

    /// From now on, an entity that gains this component gains a value-initialised `Required` too,
    /// and what that requires, unless it has one. Listeners hear of them once all are in place.
    ///
    /// Pairs do not count, copies hold just what their originals did, and `Required` can be
    /// removed later. An error for an entity tag or a type that is only a relation.
    template <class Required> Component require() const {
        using Plain = std::remove_cv_t<Required>;
        static_assert(!detail::is_pair<Plain> && std::is_default_constructible_v<Plain>,
                      "weft: require<T>() needs a component with a default constructor. For a Pair "
                      "or another value, use an on_add listener.");
        return require(declare_component(*storage_, detail::type_info<Plain>));
    }
    /// The same, for the id of a component.
    Component require(Entity required) const {
        add_requirement(*storage_, id_, required);
        return *this;
    }

    /// Calls the listener once a value is in place; for a spawn, once all of the entity's are.
    template <class Listener> Connection on_add(Listener listener) const {
        return listen(detail::Event::add, listener);
    }
    /// Calls the listener after set() overwrites a value, and on World::modified().
    template <class Listener> Connection on_change(Listener listener) const {
        return listen(detail::Event::change, listener);
    }
    /// Calls `listener(Entity, const T& before, const T& now)` after set() overwrites a value,
    /// ahead of the on_change listeners. It may take a pair's target after the entity. For
    /// `Component<void>` both values are a `const void*`.
    ///
    /// Each such set() makes two copies, or moves if T cannot be copied.
    template <class Listener> Connection on_replace(Listener listener) const {
        if constexpr (std::is_empty_v<T>) {
            static_assert(detail::never<Listener>,
                          "weft: a tag has no value to replace. Use on_add() and on_remove().");
            return {};
        } else {
            return detail::listen(
                *storage_, id_, detail::Event::replace,
                detail::callable_with(detail::call_on_replace<T, Listener>, listener, true));
        }
    }
    /// Calls the listener before a removal. All of a dying entity's values can still be read.
    template <class Listener> Connection on_remove(Listener listener) const {
        return listen(detail::Event::remove, listener);
    }

    // NOLINTEND(modernize-use-nodiscard)

private:
    template <class Value>
    Component choose(const char* operation, Value detail::Traits::* trait, Value value) const {
        detail::Traits traits = traits_of(*storage_, id_);
        traits.*trait = value;
        set_traits(*storage_, operation, id_, traits);
        return *this;
    }
    template <class Listener> Connection listen(detail::Event event, Listener& listener) const {
        return detail::listen(*storage_, id_, event, detail::callable_of<T>(listener));
    }

    detail::Storage* storage_;
    Entity id_;
};

}  // namespace weft
