#include "doors/builder_live.hpp"

#include <algorithm>

#include "mutation/insertion.hpp"

namespace weft::detail {

void EntityBuilder::add_copy(Id id, const void* value) {
    // The part's key stays unresolved, as a listener may destroy an id between two spawns.
    const Key key = resolve(state_, key_of(id));
    add(id, value != nullptr ? raw_source({state_, "spawn", &key, {}}, value) : Source{});
}

void EntityBuilder::commit(std::size_t count, Entity* out, const Origin& origin) {
    const std::span<const Part> parts{parts_->data(), parts_->size()};
    Group* pool = origin.pool != nullptr ? &state_.slot_table.pool(origin.pool) : nullptr;
    if (origin.handles == nullptr && origin.prefab == nullptr && count != 1)
        return spawn_many(state_, parts, pool, count, out);
    if (origin.linked) {
        instantiate_linked(state_, *origin.prefab, parts, count, out);
        return;
    }
    std::size_t done = 0;
    const Finally clear_the_rest{[&] {
        if (out != nullptr) std::fill(out + done, out + count, Entity{});
    }};
    for (; done < count; ++done) {
        const Entity handle = origin.handles != nullptr ? origin.handles[done] : Entity{};
        const std::size_t expected = count - done + origin.following;
        const Entity entity =
            origin.prefab != nullptr
                ? instantiate(state_, *origin.prefab, parts, expected)
                : spawn(state_, parts,
                        {nullptr, pool, origin.handles != nullptr ? &handle : nullptr, expected});
        if (out != nullptr) out[done] = entity;
    }
}

bool EntityBuilder::is_unobserved() const {
    return state_.open_watches == 0 && std::ranges::all_of(*parts_, [&](const Part& part) {
               const Column* column = resolve(state_, part.key).column;
               return column != nullptr && !part.key.pair && column->type->trivial &&
                      (column->hooks & (Hook::on_add | Hook::watched)) == 0;
           });
}

// It holds one of the world's lists of parts meanwhile, as commit() does, so that both get room.
void EntityBuilder::reserve(std::size_t count) {
    std::vector<Key> keys;
    for (const Part& part : *parts_) {
        state_.registry.open(part.key.first);
        keys.push_back(part.key);
    }
    detail::reserve(state_, keys, count, nullptr);
}

void* field_address(WorldView world, const IdView& id, std::size_t field) {
    const ShapeField& wanted = id.home.type().shape->fields[field];
    if (id.is_pair() || id.home.layout() != Layout::fields)
        return byte_offset(const_cast<void*>(id.whole_value()), wanted.offset);
    const Column& column = *state_of(world).registry.find(id.home.id());
    return lane_element(column.values(*column.block(page_of(id.holder))), wanted,
                        offset_of(id.holder));
}

void expose_value(WorldView world, Entity entity, Id id, bool writes) {
    auto& state = const_cast<State&>(state_of(world));
    if (entity == state.newborn.entity) state.fix_newborn();
    if (writes) note_write(state, entity, resolve(state, key_of(id)));
}

LooseValue LooseValue::make(WorldView world, Id id, const void* original) {
    const State& state = state_of(world);
    const Key key = resolve(state, key_of(id));
    const Source source =
        original != nullptr ? raw_source({state, "spawn", &key, {}}, original) : Source{};
    const TypeInfo& type = *value_column(state, key)->type;
    require_usable(state, type, source, false);
    void* data = state.heap.allocate(type.size, type.alignment);
    Finally undo{[&] { state.heap.deallocate(data, type.size, type.alignment); }};
    construct_from(type, data, source);
    undo.dismiss();
    return {&type, data};
}

void LooseValue::destroy(Heap& heap) noexcept {
    void* value = std::exchange(data, nullptr);
    if (value == nullptr) return;
    if (type->destroy != nullptr) type->destroy(*type, value);
    heap.deallocate(value, type->size, type->alignment);
}

}  // namespace weft::detail
