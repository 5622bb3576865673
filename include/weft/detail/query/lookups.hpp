#pragma once

// The calls that read a world without changing it. Keys need not be resolved.

#include <string>
#include <string_view>
#include <vector>

#include <weft/detail/query/spec.hpp>
#include <weft/stats.hpp>

namespace weft::detail {

// Being pure lets the compiler keep what it has loaded across these, which the inline paths seldom
// call.
WEFT_PURE bool has_id(const Storage& storage, Entity entity, const Key& key);
/// As has_id(), but not through the chains of a transitive relation.
WEFT_PURE bool has_own_id(const Storage& storage, Entity entity, const Key& key);
/// Null if the entity is dead or lacks the id. The id must have whole values. It keeps the newborn
/// where it is, which no inline path can tell.
WEFT_PURE void* find_value(const Storage& storage, Entity entity, const Key& key);
/// As find_value(), for any id: one without whole values is an error.
void* find_raw(const Storage& storage, const char* operation, Entity entity, const Key& key);
/// As find_value(), for a type, where absence is a mistake.
void* get_value(const Storage& storage, Entity entity, const Key& key);
/// As find_raw(), where absence is a mistake.
void* get_raw(const Storage& storage, Entity entity, const Key& key);
/// The value of a component, if it lies whole in a block and finding it takes no more than a look;
/// otherwise null. Nothing goes through memory, so that the cache misses of many calls overlap.
void* value_at_hand(const Storage& storage, Entity entity, Entity component);
WEFT_INLINE void* value_at_hand(const Storage& storage, Entity entity, Id id) {
    return id.is_pair() ? nullptr : value_at_hand(storage, entity, id.entity());
}
/// As find_value(), and records a write.
void* find_to_write(Storage& storage, Entity entity, const Key& key);
/// As find_value(), for a caller that only copies the value.
WEFT_PURE const void* find_to_copy(const Storage& storage, Entity entity, const Key& key);
/// Tells the change filters and history rings of a write. The entity must hold the id.
void note_write(Storage& storage, Entity entity, const Key& key);
/// The same, for a value in a block.
void note_write(const Block& block, std::size_t offset);
/// Says why a value was not found.
[[noreturn]] void fail_missing(const Storage& storage, const char* operation, Entity entity,
                               const Key& key);
/// Assigns the value, of any layout, to a constructed one.
void read_value(const Storage& storage, const char* operation, Entity entity, const Key& key,
                void* to);
/// The nth target in the order linked, or null.
Entity find_target(const Storage& storage, Entity entity, const Key& relation, std::size_t n);

std::vector<Id> list_ids(const Storage& storage, Entity entity);
std::string describe_entity(const Storage& storage, Entity entity);
std::vector<Entity> list_components(const Storage& storage);
ComponentInfo component_info(const Storage& storage, Entity id);
WorldStats world_stats(const Storage& storage);

void list_descendants(const Storage& storage, Entity entity, Vector<Entity>& out);
void list_ancestors(const Storage& storage, Entity entity, Vector<Entity>& out);
std::string path_of(const Storage& storage, Entity entity);
enum class Among : std::uint8_t { all, prefabs };
/// Searches below `root`, or from the entities without a parent if it is null.
Entity look_up(const Storage& storage, std::string_view path, const Entity* root,
               Among among = Among::all);
/// Tells lookups that the entity's Name may be written, with no word to anyone else.
void expect_renaming(Storage& storage, Entity entity);

bool query_contains(const QuerySpec& spec, Entity entity);
std::size_t query_count(const QuerySpec& spec);
Entity query_first(const QuerySpec& spec);
QueryStats query_stats(const QuerySpec& spec);
void query_collect(const QuerySpec& spec, std::vector<Entity>& out);
/// The nth of the terms that have values; an error if there are not that many.
const Term& value_term(const QuerySpec& spec, std::size_t n);

using RawVisitor = void (*)(void* context, Entity entity, std::span<void* const> values);
void query_each_raw(const QuerySpec& spec, RawVisitor visit, void* context);

}  // namespace weft::detail
