#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace weft {

/// A handle to an entity: an index, and a generation that tells the index's holders apart.
///
/// A plain 64-bit value. It stays safe to use after its entity has died.
class Entity {
public:
    /// The null handle, which is never alive.
    constexpr Entity() = default;
    /// The handle with these parts. Living entities have generations from 1 up.
    constexpr Entity(std::uint32_t index, std::uint32_t generation)
        : bits_(Bits{std::uint64_t{index} << 32U | generation}) {}

    /// The handle whose bits() these are.
    [[nodiscard]] static constexpr Entity from_bits(std::uint64_t bits) {
        Entity entity;
        entity.bits_ = Bits{bits};
        return entity;
    }
    /// The index in the high half and the generation in the low half; 0 for null.
    [[nodiscard]] constexpr std::uint64_t bits() const { return static_cast<std::uint64_t>(bits_); }
    /// The part that is reused after the entity has died.
    [[nodiscard]] constexpr std::uint32_t index() const {
        return static_cast<std::uint32_t>(bits() >> 32U);
    }
    /// The part that differs between the holders of one index.
    [[nodiscard]] constexpr std::uint32_t generation() const {
        return static_cast<std::uint32_t>(bits());
    }
    /// Whether it is, or was, the handle of an entity with the tag Local.
    [[nodiscard]] constexpr bool is_local() const { return index() >> 26U == 0xF4000000U >> 26U; }
    /// Whether the handle is not null. It may still be dead.
    constexpr explicit operator bool() const { return bits() != 0; }

    /// Orders by index, then by generation.
    friend constexpr auto operator<=>(Entity, Entity) = default;

private:
    // A type of its own, so that storing a handle is known not to change any other integer.
    enum class Bits : std::uint64_t {};
    Bits bits_{};
};

/// The wildcard: either half of a pair, in `has`, `remove` and queries.
inline constexpr Entity any{0xFFFFFFFFU, 1};

/// What an entity can hold: a component, another entity as a tag, or a pair.
class Id {
public:
    /// The null id, which nothing holds.
    constexpr Id() = default;
    /// A component or a tag.
    constexpr Id(Entity entity) : first_(entity) {}  // NOLINT(google-explicit-constructor)

    /// Whether this came from pair().
    [[nodiscard]] constexpr bool is_pair() const { return pair_; }
    /// The component or tag; null for a pair.
    [[nodiscard]] constexpr Entity entity() const { return pair_ ? Entity{} : first_; }
    /// A pair's first half; otherwise null.
    [[nodiscard]] constexpr Entity relation() const { return pair_ ? first_ : Entity{}; }
    /// A pair's second half; otherwise null.
    [[nodiscard]] constexpr Entity target() const { return second_; }

    /// Orders by component or relation, then by target.
    friend constexpr auto operator<=>(const Id&, const Id&) = default;

private:
    friend constexpr Id pair(Entity relation, Entity target);
    Entity first_;
    Entity second_;
    bool pair_ = false;
};

/// The id of a relation to a target. Either may be `any` where wildcards are accepted.
[[nodiscard]] constexpr Id pair(Entity relation, Entity target) {
    Id id{relation};
    id.second_ = target;
    id.pair_ = true;
    return id;
}

/// Spells a handle as `812v3`; the null handle as `null` and the wildcard as `*`.
[[nodiscard]] std::string to_string(Entity entity);
/// Spells an id as `812v3` or `(812v3, 7v1)`.
[[nodiscard]] std::string to_string(Id id);

/// Prints to_string(entity).
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Entity entity) {
    return out << to_string(entity);
}
/// Prints to_string(id).
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Id id) {
    return out << to_string(id);
}

}  // namespace weft

/// Lets handles be keys of unordered containers.
template <> struct std::hash<weft::Entity> {
    /// Mixes the index and the generation.
    std::size_t operator()(weft::Entity entity) const noexcept {
        return static_cast<std::size_t>(std::uint64_t{entity.generation()} * 0x9E3779B97F4A7C15U +
                                        entity.index());
    }
};
