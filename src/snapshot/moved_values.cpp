#include "snapshot/moved_values.hpp"

#include <algorithm>

#include "snapshot/copying.hpp"

namespace weft::detail {
namespace {

void move_construct(const TypeInfo& type, void* to, void* from) {
    type.move != nullptr ? type.move(type, to, from) : transfer_value(type, to, from);
}

template <class Map> void map_entities_with(const TypeInfo& type, void* value, Map map) {
    map_entities(
        *type.shape, value,
        [](void* self, Entity entity) { return (*static_cast<Map*>(self))(entity); }, &map);
}

}  // namespace

MovedValues::~MovedValues() {
    Change* next = changes_.begin();
    for (const Move& moved : moves_) {
        const TypeInfo& type = *moved.type;
        if (Change* end = changes_.begin() + moved.changes_end; end > next) {
            // They come in the same order as before, except in a container with entities for keys.
            map_entities_with(type, moved.to, [&](Entity entity) {
                Change* found = std::find_if(
                    next, end, [&](const Change& change) { return change.after == entity; });
                if (found == end) return entity;
                std::rotate(next, found, found + 1);
                return (next++)->before;
            });
            next = end;
        }
        if (type.destroy != nullptr) type.destroy(type, moved.from);
        move_construct(type, moved.from, moved.to);
    }
}

void MovedValues::require_movable(const Storage& storage, const TypeInfo& type) {
    const bool movable =
        type.move != nullptr || (type.relocate != nullptr && type.construct != nullptr);
    if (type.size == 0 || type.copy != nullptr || (movable && type.layout != Layout::fields))
        return;
    storage.fail(ErrorCode::unsupported,
                 "transfer() found a " + std::string{type.label()} +
                     ", which can be neither copied nor moved. Give it a noexcept move "
                     "constructor and a layout other than `fields`, or remove it first.");
}

void MovedValues::move(const TypeInfo& type, void* to, void* from) {
    moves_.reserve(moves_.size() + 1);
    move_construct(type, to, from);
    moves_.push_reserved({&type, to, from, 0});
}

void MovedValues::redirect(Entity (*map)(void*, Entity), void* context) {
    for (Move& moved : moves_) {
        if (moved.type->shape == nullptr) continue;
        map_entities_with(*moved.type, moved.to, [&](Entity entity) {
            changes_.push_back({entity, map(context, entity)});
            moved.changes_end = changes_.size();
            return changes_.back().after;
        });
    }
}

}  // namespace weft::detail
