#pragma once

// Linked prefabs: instances that hold copies, and remember where those came from.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/detail/schedule/signature.hpp>
#include <weft/world.hpp>

namespace weft {

/// The relation from a linked instance to its prefab, and from each part of the instance to the
/// part of the prefab that it is a copy of. It is exclusive.
struct InstanceOf {};
/// The relation from each part of a linked instance to the instance's root. It is exclusive.
struct PartOfInstance {};
/// InstanceOf always has a target.
template <> inline constexpr bool is_relation<InstanceOf> = true;
/// PartOfInstance always has a target.
template <> inline constexpr bool is_relation<PartOfInstance> = true;
WEFT_FIELDS(weft::InstanceOf);
WEFT_FIELDS(weft::PartOfInstance);

/// A query term, `Inherited<const T>`, that matches where the entity has a T, or a prefab that it
/// is linked to has, directly or through variants.
///
/// `*` and `->` give the entity's own T or else the nearest prefab's, and `entity()` whichever of
/// them holds it. The term `Inherited<const T>*` matches either way, and gives a pointer to one of
/// these that lasts for the visit, or null.
template <class T> class Inherited : public detail::Related<const T> {
    template <class> friend struct detail::Fetch;
    Inherited(Entity holder, const T* value) : detail::Related<const T>(holder, value) {}
};

/// One way in which a linked instance differs from what its prefab last gave it.
struct Override {
    /// What differs.
    enum class Kind : std::uint8_t {
        changed,        ///< A field, a whole value, or the target of an exclusive relation.
        added,          ///< The entity has an id that its prefab did not give it.
        removed,        ///< The entity lacks an id that its prefab gave it.
        child_added,    ///< The entity has a child that is no part of the prefab.
        child_removed,  ///< The copy of one of the prefab's children was destroyed.
    };

    Kind kind = Kind::changed;  ///< What differs.
    Entity entity;              ///< The instance, or one of its parts.
    Id id{};                    ///< The component, tag or pair; null for a child.
    std::string field{};        ///< Such as "stats.armour". Empty if it is about all of the id.
    Entity child{};             ///< The child that was added, or the prefab's that was removed.

    /// Compares every member.
    bool operator==(const Override&) const = default;
};

namespace detail {
Entity make_variant(Storage& storage, Entity prefab, std::span<const Part> overrides);
void revert(Storage& storage, Entity entity, const Key& key, std::string_view field);
Entity find_holder(const Storage& storage, Entity entity, const Key& key);
}  // namespace detail

/// As World::instantiate(), but the copy is linked to the prefab and holds no shared components.
///
/// An error if the prefab contains an instance of itself.
template <class... Ts> Entity instantiate_linked(World& world, Entity prefab, Ts&&... overrides) {
    return detail::instantiate_linked(detail::Internals::storage(world), prefab,
                                      detail::Parts<Ts...>{std::forward<Ts>(overrides)...}.list());
}
/// Makes `count` linked instances, side by side. If one throws, those before it stay.
template <class... Ts>
void instantiate_linked_n(World& world, std::size_t count, Entity prefab, Ts... overrides) {
    detail::instantiate_linked(detail::Internals::storage(world), prefab,
                               detail::Parts<const Ts&...>{overrides...}.list(), count);
}
/// The same, for each element of `roots`, which it fills in.
template <class... Ts>
void instantiate_linked_n(World& world, std::span<Entity> roots, Entity prefab, Ts... overrides) {
    detail::instantiate_linked(detail::Internals::storage(world), prefab,
                               detail::Parts<const Ts&...>{overrides...}.list(), roots.size(),
                               roots.data());
}

/// Makes a prefab that is a linked instance of another. It has a Name only if it is given one.
template <class... Ts> Entity make_variant(World& world, Entity prefab, Ts&&... overrides) {
    return detail::make_variant(detail::Internals::storage(world), prefab,
                                detail::Parts<Ts...>{std::forward<Ts>(overrides)...}.list());
}

/// Gives the prefab's linked instances what has changed in its tree, wherever they have no
/// override; and then the instances of each prefab that is or contains one of those.
///
/// Listeners and filters hear of each real change, as of set(), add() and remove(). The time
/// follows the instances concerned. An error if a prefab contains itself, or has a value that
/// cannot be copied or compared. If memory runs out, some instances are left behind, and another
/// call finishes the job.
void propagate(World& world, Entity prefab);

/// The overrides of a linked instance and of its parts; for a part, only its own. Those of ids come
/// before those of children. An error if the entity is not linked.
[[nodiscard]] std::vector<Override> overrides(const World& world, Entity instance);

/// Makes the entity's T its prefab's again, or only a field of it, such as "stats.armour". That
/// adds or removes T if need be. For a type that is only a relation, it reverts all of its pairs.
///
/// Each revert() first gives this one instance what propagate() would. An error if the entity is
/// not linked, or T has no such field.
template <class T> void revert(World& world, Entity entity, std::string_view field = {}) {
    detail::revert(detail::Internals::storage(world), entity, detail::key_for<T>, field);
}
/// The same, for an id. A pair's target may be `any`.
void revert(World& world, Entity entity, Id id, std::string_view field = {});
/// Undoes one override, if it still holds. An added child is destroyed.
void revert(World& world, const Override& change);
/// Undoes all that overrides() lists.
void revert(World& world, Entity instance);

/// Makes the same change to the prefab that the instance is linked to, and propagates it. An error
/// if the override no longer holds, or would make the prefab contain itself.
void apply_override(World& world, const Override& change);

/// Makes a linked instance a plain one, which keeps its values and gets copies of the shared ones.
/// An error unless it is the root of a linked instance.
void unlink_instance(World& world, Entity instance);

/// The entity's own T, or else that of the nearest prefab that it is linked to, or null.
template <class T> [[nodiscard]] const T* find_inherited(const World& world, Entity entity) {
    return world.find<T>(
        detail::find_holder(detail::Internals::storage(world), entity, detail::key_for<T>));
}
/// The entity itself if it has the component or tag, or else the nearest prefab that it is linked
/// to and that has, or null.
[[nodiscard]] Entity inherited_from(const World& world, Entity entity, Entity component);

namespace detail {

template <class T> struct Fetch<Inherited<T>> {
    using Argument = Inherited<T>;
    static constexpr bool is_array = false;
    static constexpr Access access = Access::read;
    static void add_to(QuerySpec& spec) {
        static_assert(
            std::is_const_v<T>,
            "weft: instances share their prefab's value, so spell the term Inherited<const T>.");
        static_assert(!is_split<T>,
                      "weft: the fields layout holds no whole objects for Inherited to refer to.");
        static_assert(!is_pair<T> && !weft::is_relation<std::remove_cv_t<T>>,
                      "weft: Inherited<const T> takes a component, and no Pair or relation.");
        spec.add(key_through(key_for<T>, key_for<InstanceOf>), Op::optional, Test::ancestor_holds,
                 access);
    }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term) : above(cursor, term) {}
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    /// With a null entity if there is no holder.
    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        const Slot slot = above.finder.first + static_cast<Slot>(i);
        if (above.column != nullptr && above.column->has(slot))
            return {above.finder.storage->handle(slot), above.finder.find(slot)};
        const auto found = above.get(i);
        if constexpr (is_tag<T>) {
            return {found.entity(), nullptr};
        } else {
            return {found.entity(), found.entity() ? &*found : nullptr};
        }
    }
    static Argument absent() { return {Entity{}, nullptr}; }
    static Refused span(const RunCursor& /*run*/, const Term& /*term*/) {
        static_assert(never<T>, "weft: inherited values do not lie side by side. Use each().");
        return {};
    }

    Fetch<Up<const T, InstanceOf>> above;
};

template <class T> struct Conditions<Inherited<T>> {
    static void add_to(QuerySpec& spec) {
        spec.add(key_for<T>, Op::alternative);
        spec.add(key_through(key_for<T>, key_for<InstanceOf>), Op::last_alternative,
                 Test::ancestor_holds);
    }
};

template <class T> struct Fetch<Inherited<T>*> : Fetch<Inherited<T>> {
    using Required = Fetch<Inherited<T>>;
    using Required::Required;
    using Argument = Inherited<T>*;

    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        found = Required::get(i);
        return found.entity() ? &found : nullptr;
    }

    mutable Inherited<T> found = Required::absent();
};

template <class T> struct Fetch<const Inherited<T>> : Fetch<Inherited<T>> {
    using Fetch<Inherited<T>>::Fetch;
};
template <class T> struct Conditions<const Inherited<T>> : Conditions<Inherited<T>> {};
template <class T> struct Fetch<const Inherited<T>*> : Fetch<Inherited<T>*> {
    using Fetch<Inherited<T>*>::Fetch;
};
template <class T> struct EachTerm<Inherited<T>> {
    using Type = Inherited<T>;
};

}  // namespace detail
}  // namespace weft
