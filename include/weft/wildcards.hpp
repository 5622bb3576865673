#pragma once

// The pairs that a query's wildcard stood for.

#include <vector>

#include <weft/world.hpp>

namespace weft {

/// One pair of an entity that fits a query's wildcard.
struct MatchedPair {
    Entity relation;  ///< Its first half.
    Entity target;    ///< Its second half.
    /// The component that `value` is an object of: the relation, or the target of a tag. Null if
    /// there is no value.
    Entity type;
    /// Valid as any reference to a component is. To write, use World::get_mut_raw() with id().
    const void* value = nullptr;

    /// Both halves.
    [[nodiscard]] Id id() const { return pair(relation, target); }
};

namespace detail {
/// Replaces the vector's contents.
void list_pairs(const QuerySpec& spec, Entity entity, std::size_t wildcard,
                std::vector<MatchedPair>& out);
/// Calls `visit` for each pair of each match.
void each_matched_pair(const QuerySpec& spec, std::size_t wildcard,
                       void (*visit)(void* context, Entity entity, const MatchedPair& pair),
                       void* context);
}  // namespace detail

/// Replaces the vector's contents with the entity's pairs that fit a wildcard of the query, in the
/// order linked. It has none if it is dead.
///
/// `wildcard` counts the terms that have `any` in a pair, from 0 and without the negated ones. An
/// error if there are not that many. The time is linear in the entity's ids.
template <class... Terms>
void collect_pairs(const Query<Terms...>& query, Entity entity, std::vector<MatchedPair>& pairs,
                   std::size_t wildcard = 0) {
    list_pairs(detail::Internals::spec(query), entity, wildcard, pairs);
}

/// Calls `callback(Entity, const MatchedPair&)` for each of those pairs of each match, in one pass
/// of the query. The callback may change the world; a pair that has gone by its turn is passed
/// over.
template <class... Terms, class Callback>
void each_pair(const Query<Terms...>& query, Callback callback, std::size_t wildcard = 0) {
    const auto visit = [](void* self, Entity entity, const MatchedPair& pair) {
        (*static_cast<Callback*>(self))(entity, pair);
    };
    each_matched_pair(detail::Internals::spec(query), wildcard, visit, &callback);
}

}  // namespace weft
