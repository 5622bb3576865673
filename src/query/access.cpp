#include <weft/detail/query/lookups.hpp>

#include "relations/chains.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

void require_values(const Call& call, const Key& key) {
    if (key.is_wildcard())
        call.fail(ErrorCode::invalid_id,
                  " names a wildcard, which has no one value. Name the id in full.");
    if (key.type == nullptr && value_column(call.storage, key) == nullptr &&
        call.storage.alive(key.first)) {
        call.fail(ErrorCode::invalid_id, " names a tag, which has no value. Use has().");
    }
}

bool lies_in_lanes(const Key& key) {
    return !key.pair && key.column != nullptr && key.column->layout == Layout::fields;
}

// A value that lies whole in a block, found with a look; otherwise null.
WEFT_INLINE void* paged_value(const Storage& storage, Entity entity, const Column* column) {
    if (column == nullptr || column->stride == 0) return nullptr;
    const Slot slot = storage.entities.locate_near(entity);
    const Block* block = column->block(page_of(slot));
    if (block == nullptr || !block->has(offset_of(slot))) return nullptr;
    return column->values(*block) + std::size_t{offset_of(slot)} * column->stride;
}
WEFT_INLINE void* paged_value(const Storage& storage, Entity entity, const Key& key) {
    return paged_value(storage, entity, storage.cached_column(key));
}

WEFT_NOINLINE void* get_generally(const Storage& storage, Entity entity, const Key& key) {
    void* value = find_value(storage, entity, key);
    if (value == nullptr) fail_missing(storage, "get", entity, key);
    return value;
}

WEFT_INLINE void* handed_out(const Storage& storage, Entity entity, void* paged) {
    if (WEFT_UNLIKELY(entity == storage.newborn.entity)) storage.fix_newborn();
    return paged;
}

WEFT_NOINLINE void* value_in_any_layout(const Storage& storage, Entity entity, const Key& given) {
    const Slot slot = storage.entities.find(entity);
    const Key key = resolve(storage, given);
    if (slot == none || key.column == nullptr) return nullptr;
    if (!key.pair)
        return key.column->is_sparse() || key.column->has(slot) ? key.column->value(slot) : nullptr;
    const Slot target = storage.entities.find(key.target);
    const EdgeId edge = target != none ? find_edge(*key.column, slot, target) : none;
    return edge != none ? graph_of(storage).edges.value(edge) : nullptr;
}

}  // namespace

bool has_id(const Storage& storage, Entity entity, const Key& key) {
    const Slot slot = storage.entities.find(entity);
    if (slot == none) return false;
    const Column* column = storage.cached_column(key);
    if (column != nullptr && !column->type->only_pairs) return column->has(slot);
    return holds_or_reaches(graph_of(storage), as_pattern(resolve(storage, key)), slot);
}

bool has_own_id(const Storage& storage, Entity entity, const Key& key) {
    const Slot slot = storage.entities.find(entity);
    return slot != none && holds(graph_of(storage), as_pattern(resolve(storage, key)), slot);
}

const void* find_to_copy(const Storage& storage, Entity entity, const Key& key) {
    const void* value = paged_value(storage, entity, key);
    return WEFT_LIKELY(value != nullptr) ? value : value_in_any_layout(storage, entity, key);
}

void* find_value(const Storage& storage, Entity entity, const Key& key) {
    if (void* value = paged_value(storage, entity, key)) return handed_out(storage, entity, value);
    void* value = value_in_any_layout(storage, entity, key);
    // Sparse values and those of pairs never move.
    const bool moves = value != nullptr && !key.pair && entity == storage.newborn.entity &&
                       resolve(storage, key).column->is_paged();
    return moves ? handed_out(storage, entity, value) : value;
}

void* find_to_write(Storage& storage, Entity entity, const Key& key) {
    void* value = find_value(storage, entity, key);
    if (value == nullptr) {
        storage.require_contents();
        return nullptr;
    }
    const Column* column = storage.cached_column(key);
    if (column == nullptr || (column->hooks & Hook::written) != 0) note_write(storage, entity, key);
    return value;
}

void* get_value(const Storage& storage, Entity entity, const Key& key) {
    const TypeKey& type = key.type->key;
    void* value =
        key.pair || entity == storage.newborn.entity
            ? nullptr
            : paged_value(storage, entity, storage.types.find_cached<Column>(type, type.hash));
    return WEFT_LIKELY(value != nullptr) ? value : get_generally(storage, entity, key);
}

void* get_raw(const Storage& storage, Entity entity, const Key& key) {
    void* value = find_raw(storage, "get_raw", entity, key);
    if (value == nullptr) fail_missing(storage, "get_raw", entity, key);
    return value;
}

void* value_at_hand(const Storage& storage, Entity entity, Entity component) {
    if (WEFT_UNLIKELY(entity == storage.newborn.entity)) return nullptr;
    return paged_value(storage, entity, storage.registry.find_plain(component));
}

void* find_raw(const Storage& storage, const char* operation, Entity entity, const Key& given) {
    if (void* value = paged_value(storage, entity, given))
        return handed_out(storage, entity, value);
    const Key key = resolve(storage, given);
    const Call call{storage, operation, &key, entity};
    require_values(call, key);
    if (lies_in_lanes(key)) {
        call.fail(ErrorCode::unsupported,
                  " asks for the address of a value, but the fields layout holds no whole ones. "
                  "Use read_raw() and set_raw(), or spans.");
    }
    return find_value(storage, entity, key);
}

void fail_missing(const Storage& storage, const char* operation, Entity entity, const Key& given) {
    const Key key = resolve(storage, given);
    const Call call{storage, operation, &key, entity};
    if (!storage.alive(entity)) call.fail_dead();
    require_values(call, key);
    call.require_target();
    if (!key.pair && has_id(storage, entity, key.to(any))) {
        call.fail(ErrorCode::absent,
                  ", which has it only in pairs. Give the target too, after the entity.");
    }
    if (is_transitive(key) && has_id(storage, entity, key)) {
        call.fail(ErrorCode::absent,
                  ", which has it only through a chain. A value belongs to a direct pair: test "
                  "with has_direct(), or use find().");
    }
    call.fail_absent();
}

void read_value(const Storage& storage, const char* operation, Entity entity, const Key& given,
                void* to) {
    const Key key = resolve(storage, given);
    if (!has_own_id(storage, entity, key) || as_pattern(key).pair != key.pair)
        fail_missing(storage, operation, entity, key);
    const Call call{storage, operation, &key, entity};
    require_values(call, key);
    if (to == nullptr)
        call.fail(ErrorCode::invalid_argument, " was given null. Give it a value to write to.");
    if (lies_in_lanes(key)) {
        const Slot slot = storage.entities.find(entity);
        return gather_fields(*key.column->block(page_of(slot)), offset_of(slot), to);
    }
    const TypeInfo& type = *value_column(storage, key)->type;
    const Source source{nullptr, nullptr, const_cast<void*>(find_to_copy(storage, entity, key))};
    require_usable(storage, type, source, true);
    assign_from(type, to, source);
}

Entity find_target(const Storage& storage, Entity entity, const Key& relation, std::size_t n) {
    const Graph& graph = graph_of(storage);
    const Slot slot = storage.entities.find(entity);
    const Column* column = resolve(storage, relation).column;
    const Outgoing* first =
        slot != none && column != nullptr ? outgoing_of(*column, slot) : nullptr;
    if (first == nullptr) return {};
    if (n == 0) return storage.handle(first->target);
    const EdgeId edge =
        search_edges(graph, *column, Side::source, slot, [&](EdgeId) { return n-- == 0; });
    return edge != none ? storage.handle(graph.edges[edge].target()) : Entity{};
}

}  // namespace weft::detail
