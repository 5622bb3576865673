#include "snapshot/bequests.hpp"

#include <algorithm>

#include "mutation/inheritance.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {

void Bequests::add(const State& state, Slot instance) {
    const Entity heir = state.handle(instance);
    const std::size_t first = items_.size();
    for_each_inherited(state, instance, [&](Column& column, Slot holder) {
        items_.push_back({heir, column.id, column.type, nullptr});
        if (column.is_tag()) return;
        const TypeInfo& type = *column.type;
        void* value = heap_.allocate(type.size, type.alignment);
        Finally undo{[&] { heap_.deallocate(value, type.size, type.alignment); }};
        construct_from(type, value, {nullptr, nullptr, column.value(holder)});
        undo.dismiss();
        items_.back().value = value;
    });
    std::sort(items_.begin() + first, items_.end(),
              [](const Item& a, const Item& b) { return a.id < b.id; });
    items_.push_back({heir, {}, nullptr, nullptr});
}

void Bequests::hand_over(State& state, FirstException& thrown) noexcept {
    // A listener may free the plan that this is part of.
    Bequests taken{heap_};
    taken.items_.swap(items_);
    for (const Item& item : taken.items_) {
        if (!state.alive(item.heir)) continue;
        if (!item.id) {
            end_link(state, item.heir, thrown);
            continue;
        }
        const Column* column = state.alive(item.id) ? state.registry.find(item.id) : nullptr;
        if (column == nullptr || column->has(state.entities.find(item.heir))) continue;
        Key key = key_of(item.id);
        key.mirrored = true;
        thrown.run([&] {
            put(state, "restore", item.heir, key, Put::add, {nullptr, nullptr, item.value});
        });
    }
}

void Bequests::clear() noexcept {
    for (const Item& item : items_) {
        if (item.value == nullptr) continue;
        if (item.type->destroy != nullptr) item.type->destroy(*item.type, item.value);
        heap_.deallocate(item.value, item.type->size, item.type->alignment);
    }
    items_.clear();
}

}  // namespace weft::detail
