#pragma once

// Reads and edits the values of ids that are known only at run time, in any layout.

#include "mutation/state.hpp"
#include "storage/values.hpp"

namespace weft::detail {

inline Entity first_target(const State& state, const Column* relation, Slot slot) {
    const Outgoing* pair = relation != nullptr ? outgoing_of(*relation, slot) : nullptr;
    return pair != nullptr ? state.handle(pair->target) : Entity{};
}

/// Whether the entity is alive, has a slot, and is not on its way out.
inline bool is_present(const State& state, Entity entity) {
    const Slot slot = state.entities.find(entity);
    return slot != none && !state.is_dying(slot);
}

/// Calls `visit(const void*)` with the value under a resolved key, null for a tag, if the entity
/// itself holds the id. Returns whether it does.
template <class Visit>
bool with_held_value(const State& state, Entity entity, const Key& key, Visit visit) {
    const Slot slot = state.entities.find(entity);
    if (slot == none || key.column == nullptr) return false;
    if (key.pair) {
        const Slot target = state.entities.find(key.target);
        const EdgeId edge = target != none ? find_edge(*key.column, slot, target) : none;
        if (edge != none) visit(static_cast<const void*>(state.edges.value(edge)));
        return edge != none;
    }
    if (!key.column->has(slot)) return false;
    if (key.column->layout != Layout::fields) {
        visit(static_cast<const void*>(key.column->value(slot)));
    } else {
        WholeValue whole{*key.column->block(page_of(slot)), offset_of(slot)};
        visit(static_cast<const void*>(whole.get()));
    }
    return true;
}

inline bool is_held(const State& state, Entity entity, const Key& key) {
    const Slot slot = state.entities.find(entity);
    return slot != none && holds(state, key, slot);
}

/// A value that no entity holds, on the stack if it is small; or none yet.
class DraftValue : Pinned {
public:
    explicit DraftValue(const State& state) : state_(state) {}
    ~DraftValue() {
        if (made_ && type_->destroy != nullptr) type_->destroy(*type_, value_);
        if (value_ != nullptr && value_ != bytes_)
            state_.heap.deallocate(value_, type_->size, type_->alignment);
    }

    /// A copy of `original`, or the default for null. Only once.
    void* make(const TypeInfo& type, const void* original) {
        const Source source{nullptr, nullptr, const_cast<void*>(original)};
        require_usable(state_, type, source, false);
        type_ = &type;
        value_ = type.size <= sizeof(bytes_) && type.alignment <= 16
                     ? bytes_
                     : state_.heap.allocate(type.size, type.alignment);
        construct_from(type, value_, source);
        made_ = true;
        return value_;
    }
    [[nodiscard]] void* get() const { return value_; }
    [[nodiscard]] Source source() const { return {nullptr, nullptr, value_}; }

private:
    const State& state_;
    const TypeInfo* type_ = nullptr;
    void* value_ = nullptr;
    bool made_ = false;
    alignas(16) std::byte bytes_[256];
};

/// Replaces each handle in a value with `map(Entity)`. The shape may be null.
template <class Map> void redirect_handles(const Shape* shape, void* value, Map map) {
    if (shape == nullptr || !shape->has_entities) return;
    map_entities(
        *shape, value, [](void* self, Entity entity) { return (*static_cast<Map*>(self))(entity); },
        &map);
}

}  // namespace weft::detail
