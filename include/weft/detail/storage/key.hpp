#pragma once

// How the typed layer names an id, and hands over a value, when it calls the type-erased core.

#include <string>

#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

struct Column;
struct Storage;

/// An id, with either half given as a type or as an entity.
struct Key {
    const TypeInfo* type = nullptr;
    const TypeInfo* target_type = nullptr;
    /// The component or relation, and its column. Null until resolved, and if there is none.
    Column* column = nullptr;
    Entity first;
    Entity target;
    bool pair = false;
    /// Set where the id mirrors one of another world. It is added as it is, with no regard to what
    /// it requires, and a symmetric pair is changed in this direction alone.
    bool mirrored = false;

    [[nodiscard]] constexpr Id id() const { return pair ? weft::pair(first, target) : Id{first}; }
    [[nodiscard]] constexpr bool is_wildcard() const { return first == any || target == any; }
    /// The same relation, to a target.
    [[nodiscard]] constexpr Key to(Entity entity) const {
        return {type, nullptr, column, first, entity, true};
    }
};

constexpr Key key_of(Id id) {
    return {nullptr,     nullptr,     nullptr, id.is_pair() ? id.relation() : id.entity(),
            id.target(), id.is_pair()};
}

template <class T> struct Stored {
    using Value = T;
    static constexpr bool is_pair = false;
    static constexpr Key key{&type_info<T>, nullptr, nullptr, {}, {}, false};
};
template <class Relation, class Target> struct Stored<Pair<Relation, Target>> {
    using Value = decltype(Pair<Relation, Target>::value);
    static constexpr bool is_pair = true;
    static constexpr Key key{&type_info<Relation>, &type_info<Target>, nullptr, {}, {}, true};
};

/// What a component type, or a Pair, stores.
template <class T> using ValueOf = typename Stored<std::remove_cvref_t<T>>::Value;
template <class T> inline constexpr const Key& key_for = Stored<std::remove_cvref_t<T>>::key;
template <class T> inline constexpr bool is_pair = Stored<std::remove_cvref_t<T>>::is_pair;
template <class T> inline constexpr bool is_tag = std::is_empty_v<ValueOf<T>>;

/// Whether T's column is always dense, with its values (if any) in the blocks.
template <class T>
inline constexpr bool is_dense =
    !is_pair<T> && !weft::is_relation<T> && (std::is_empty_v<T> || layout_of<T> != Layout::sparse);
/// Whether the inline paths can add and remove a T.
template <class T>
inline constexpr bool is_simple = is_dense<T> && (std::is_empty_v<T> || is_trivial_value<T>);

/// The key of a pair whose relation is a type.
template <class Relation> constexpr Key key_to(Entity target) {
    static_assert(!is_pair<Relation>,
                  "weft: a Pair has its target already. Name the relation alone.");
    return key_for<Relation>.to(target);
}

/// Fills in what the world knows of a key. Registers nothing.
Key resolve(const Storage& storage, Key key);
/// As resolve(), but registers the types.
Key declare(Storage& storage, Key key);
/// What a resolved key means where it is matched: a type that is only a relation stands for all of
/// its pairs.
Key as_pattern(const Key& key);
/// The column whose type the values under a resolved key have; null for a tag.
Column* value_column(const Storage& storage, const Key& key);
/// Spells an id for people: `Health`, `(Likes, 7v1)`.
std::string spell(const Storage& storage, const Key& key);

/// Where a new value comes from: the two functions, or else a copy of `from`, or else the default.
struct Source {
    void (*construct)(void* to, void* from) = nullptr;
    void (*assign)(void* to, void* from) = nullptr;
    void* from = nullptr;
};

template <class Reference> struct SourceOperations {
    using T = std::remove_cvref_t<Reference>;
    static Reference take(void* from) { return static_cast<Reference>(*static_cast<T*>(from)); }
    static void construct(void* to, void* from) { ::new (to) T(take(from)); }
    static void assign(void* to, void* from) { overwrite(*static_cast<T*>(to), take(from)); }
};

/// Forwards a component, or a Pair's value, which must outlive the Source. Unless it
/// `Overwrites`, it only makes new values, and the type need not be assignable.
template <bool Overwrites = true, class Given> Source source_of(Given&& given) {
    using T = std::remove_cvref_t<Given>;
    if constexpr (is_tag<T>) {
        return {};
    } else if constexpr (is_pair<T>) {
        return source_of<Overwrites>(static_cast<Given&&>(given).value);
    } else if constexpr (!std::is_constructible_v<T, Given>) {
        static_assert(never<T>, "weft: this value cannot be copied. Move it in, or use emplace().");
        return {};
    } else {
        void* from = const_cast<T*>(__builtin_addressof(given));
        if constexpr (is_trivial_value<T> && copyable<T>) {
            return {nullptr, nullptr, from};
        } else if constexpr (!Overwrites) {
            return {SourceOperations<Given&&>::construct, nullptr, from};
        } else {
            return {SourceOperations<Given&&>::construct, SourceOperations<Given&&>::assign, from};
        }
    }
}

/// Calls `build(void* memory)`, which must outlive the Source.
template <class Build> Source source_from(Build& build) {
    return {[](void* to, void* from) { (*static_cast<Build*>(from))(to); }, nullptr, &build};
}

/// One id of a new entity.
struct Part {
    Key key;
    Source source;
};

}  // namespace weft::detail
