#pragma once

#include <string>
#include <type_traits>

#include <weft/fields.hpp>

namespace weft {

/// The relation from a child to its parent. It is exclusive, has no cycles, and children are
/// destroyed with their parent.
struct ChildOf {};

/// Specialise this as true, before the type's first use, for a type that is only ever a relation.
///
/// Where `has`, `remove` or a query names it without a target, any target is then meant, and adding
/// it without one is an error. Otherwise a type can be held both by itself and in pairs, and naming
/// it alone means the former.
template <class T> inline constexpr bool is_relation = false;
/// ChildOf always has a target.
template <> inline constexpr bool is_relation<ChildOf> = true;

/// Hides an entity from the queries that do not name this tag.
struct Disabled {};

/// Marks a template for World::instantiate(). It hides the entity and its descendants from the
/// queries that do not name this tag.
struct Prefab {};

/// Puts an entity outside the simulation: a camera, a menu or a spark.
///
/// Snapshots, checksums, deltas and files leave it out, and a restore or a load leaves it alone.
/// Its coming and going changes neither the handles nor the order of the rest. It is given with an
/// entity's first values; adding or removing it later is an error.
struct Local {};

/// A label for World::lookup(), messages and tools. It need not be unique.
struct Name {
    std::string value;  ///< The label. One that holds a `/` cannot be looked up.
};

/// The pair of two types, usable wherever a component type is.
///
/// Its one member, `value`, has the relation's type if that has data, and else the target's. Reads
/// and queries give that value itself.
template <class Relation, class Target> struct Pair {
    /// The data that the pair carries.
    std::conditional_t<std::is_empty_v<Relation>, Target, Relation> value{};
};

// Qualified, so that a user's own Name does not collide with this one in a file.
WEFT_FIELDS(weft::ChildOf);
WEFT_FIELDS(weft::Disabled);
WEFT_FIELDS(weft::Prefab);
WEFT_FIELDS(weft::Name, value);

}  // namespace weft
