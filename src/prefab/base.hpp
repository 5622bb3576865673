#pragma once

// A base records what a prefab's entity held when a copy last heard from it. An override is
// whatever differs from it. It has a mark for each field and no values, so it outlasts a change of
// a type's layout. Each copy holds its base as a component, so that it is rewound, saved and merged
// like any other, and copies that heard the same share one.

#include <vector>

#include <weft/prefab.hpp>

#include "base/shared_value.hpp"
#include "mutation/state.hpp"

namespace weft {

/// Holds, in the pair with a type T, the value that stands in for the marks of a T that has only
/// an operator==.
struct PrefabValue {};
template <> inline constexpr bool is_relation<PrefabValue> = true;
WEFT_FIELDS(weft::PrefabValue);

namespace detail {

/// Its handles are the prefab's. One may be dead, or null after a merge.
struct BaseId {
    Entity id;
    Entity target;
    bool pair = false;
    /// Where its marks and references end in the base's lists.
    std::uint32_t marks = 0;
    std::uint32_t references = 0;

    bool operator==(const BaseId&) const = default;
};
WEFT_FIELDS(BaseId, id, target, pair, marks, references);

/// A handle in a value. It stays out of the marks, so that a merge can redirect it.
struct BaseReference {
    std::uint32_t field = 0;
    Entity to;

    bool operator==(const BaseReference&) const = default;
};
WEFT_FIELDS(BaseReference, field, to);

/// One id of a base.
struct BaseEntry : BaseId {
    std::span<const std::uint64_t> field_marks;
    std::span<const BaseReference> field_references;
};

struct Base {
    /// Whether it is that of a part, as opposed to a root.
    bool is_part = false;
    std::vector<BaseId> ids;
    std::vector<std::uint64_t> marks;
    std::vector<BaseReference> references;
    /// For a root: the prefab's descendants.
    std::vector<Entity> parts;
    /// How many of the ids are transient. They come last, and files leave them out.
    std::size_t transient = 0;

    [[nodiscard]] BaseEntry operator[](std::size_t i) const;
    /// The position of an id, or `none`. The search begins at `hint`.
    [[nodiscard]] std::uint32_t find(const BaseId& id, std::size_t hint) const;
    /// The position of the first pair of a relation, or `none`.
    [[nodiscard]] std::uint32_t find_relation(Entity relation) const;
    [[nodiscard]] bool is_transient(std::size_t i) const { return i + transient >= ids.size(); }
    bool operator==(const Base&) const = default;
};
WEFT_FIELDS(Base, is_part, ids, marks, references, parts, WEFT_SKIP(transient));

using SharedBase = SharedValue<Base>;

/// The component. Null stands for an empty base.
struct PrefabBase {
    SharedBase base;
};

/// The component with which weft::net marks a server's entities, or null. Copies do not take it,
/// and propagation leaves its holders to the server.
const Column* replicated_column(const State& state);

/// The columns of the builtins that make up a link. Each is null if the world has not met it.
struct LinkColumns {
    explicit LinkColumns(const State& state);
    /// Makes them known to the world.
    static LinkColumns declare(State& state);

    /// Null if the entity has none.
    [[nodiscard]] const SharedBase* base_of(Slot slot) const;

    Column* instance_of;
    Column* part_of;
    Column* base;
    Column* value;
};

}  // namespace detail

template <> struct Codec<detail::PrefabBase> {
    static constexpr std::string_view name = "weft::PrefabBase";
    static detail::Base encode(const detail::PrefabBase& held);
    static bool decode(const detail::Base& base, detail::PrefabBase& held);
};

}  // namespace weft
