#include <weft/detail/storage/key.hpp>

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {
namespace {

std::string spell_half(const Storage& storage, const TypeInfo* type, Entity entity) {
    if (type == nullptr && is_component_id(entity)) {
        const Column* column = storage.registry.find(entity);
        if (column != nullptr && column->role != Role::entity) type = column->type;
    }
    return type != nullptr ? std::string{type->label()} : to_string(entity);
}

}  // namespace

Key resolve(const Storage& storage, Key key) {
    const Registry& registry = storage.registry;
    if (key.column == nullptr) {
        key.column = key.type != nullptr ? registry.find(*key.type) : registry.find(key.first);
    }
    if (key.column != nullptr) key.first = key.column->id;
    if (key.target_type != nullptr && !key.target) {
        if (const Column* target = registry.find(*key.target_type)) key.target = target->id;
    }
    return key;
}

Key declare(Storage& storage, Key key) {
    if (key.type != nullptr) key.column = &storage.registry.declare(*key.type);
    if (key.target_type != nullptr) key.target = storage.registry.declare(*key.target_type).id;
    return resolve(storage, key);
}

Key as_pattern(const Key& key) {
    const TypeInfo* type = key.column != nullptr ? key.column->type : key.type;
    return !key.pair && type != nullptr && type->only_pairs ? key.to(any) : key;
}

Column* value_column(const Storage& storage, const Key& key) {
    if (key.column != nullptr && !key.column->is_tag()) return key.column;
    if (!key.pair || !is_component_id(key.target)) return nullptr;
    Column* target = storage.registry.find(key.target);
    return target != nullptr && !target->is_tag() ? target : nullptr;
}

std::string spell(const Storage& storage, const Key& key) {
    std::string first = spell_half(storage, key.type, key.first);
    if (!key.pair) return first;
    return "(" + first + ", " + spell_half(storage, key.target_type, key.target) + ")";
}

}  // namespace weft::detail
