#include "mutation/state.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

// An empty type has no size as a component, but a resource needs an address.
std::size_t resource_size(const TypeInfo& type) { return type.size != 0 ? type.size : 1; }

void destroy_resource(Heap& heap, const TypeInfo& type, void* value) {
    if (type.destroy != nullptr) type.destroy(type, value);
    heap.deallocate(value, resource_size(type), type.alignment);
}

}  // namespace

void* set_resource(Storage& storage, const TypeInfo& given, const Source& source) {
    const Key key{&given, nullptr, nullptr, {}, {}, false};
    if (find_resource(storage, given) == nullptr)
        Call{storage, "set_resource", &key, {}}.require_unlocked();
    Column& column = storage.registry.declare(given);
    const TypeInfo& type = *column.type;
    if (type.size != 0) require_usable(storage, type, source, column.resource != nullptr);
    if (column.resource != nullptr) {
        if (source.construct != nullptr && source.assign == nullptr) {
            Call{storage, "emplace_resource", &key, {}}.fail(
                ErrorCode::present, " on a world that has one. Use set_resource() to overwrite.");
        }
        if (type.size != 0) assign_from(type, column.resource, source);
        state_of(storage).timeline.note_write(type);
        return column.resource;
    }
    Vector<Column*>& listed = storage.registry.resources;
    listed.reserve(listed.size() + 1);
    void* value = storage.heap.allocate(resource_size(type), type.alignment);
    Finally free_memory{
        [&] { storage.heap.deallocate(value, resource_size(type), type.alignment); }};
    if (type.size != 0) construct_from(type, value, source);
    free_memory.dismiss();

    // The constructor may have set resources itself, this one too.
    Finally undo{[&] { destroy_resource(storage.heap, type, value); }};
    if (column.resource == nullptr) listed.push_back(&column);
    std::swap(column.resource, value);
    if (value == nullptr) undo.dismiss();
    state_of(storage).timeline.note_write(type);
    return column.resource;
}

void* find_resource(const Storage& storage, const TypeInfo& type) {
    const Column* column = storage.registry.find(type);
    return column != nullptr ? column->resource : nullptr;
}

void* find_resource_to_write(Storage& storage, const TypeInfo& type) {
    void* value = find_resource(storage, type);
    if (value != nullptr) state_of(storage).timeline.note_write(type);
    return value;
}

void fail_no_resource(const Storage& storage, const TypeInfo& type) {
    const std::string name{type.label()};
    storage.fail(
        ErrorCode::absent,
        "resource<" + name +
            ">() on a world that has none. Call set_resource() first, or use find_resource<" +
            name + ">() and test for null.");
}

bool remove_resource(Storage& storage, const TypeInfo& type) {
    Column* column = storage.registry.find(type);
    if (column == nullptr || column->resource == nullptr) {
        if (storage.options.strict) fail_no_resource(storage, type);
        return false;
    }
    const Key key{&type, nullptr, nullptr, {}, {}, false};
    Call{storage, "remove_resource", &key, {}}.require_unlocked();
    storage.registry.resources.remove(column);
    destroy_resource(storage.heap, *column->type, std::exchange(column->resource, nullptr));
    return true;
}

}  // namespace weft::detail
