#include "query/names.hpp"

#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "base/spelling.hpp"
#include "query/contents.hpp"
#include "relations/tree.hpp"

namespace weft::detail {
namespace {

// Bounds the cost of a typing mistake in a world of a million names.
constexpr std::size_t max_entity_candidates = 10'000;

bool is_component(const Column& column) { return column.role != Role::entity && !column.retired; }

// The components whose names are `name` with scopes before it, sorted.
std::vector<const Column*> scoped_components(const Storage& storage, std::string_view name) {
    const std::string ending = "::" + std::string{name};
    std::vector<const Column*> found;
    for (const Column* column : storage.registry.columns) {
        if (is_component(*column) && column->type->label().ends_with(ending)) {
            found.push_back(column);
        }
    }
    std::sort(found.begin(), found.end(),
              [](const Column* a, const Column* b) { return comes_before(*a, *b); });
    return found;
}

// Empty if look_up() could not follow the path, or it is too long to suggest.
std::string short_path(const Storage& storage, Slot slot) {
    std::string path;
    for (; slot != none; slot = parent_of(graph_of(storage), slot)) {
        const std::string* name = name_at(storage, slot);
        if (name == nullptr || name->empty() || name->size() + path.size() >= max_quoted ||
            name->find('/') != std::string::npos) {
            return {};
        }
        path = path.empty() ? *name : *name + '/' + path;
    }
    return path;
}

Meaning unknown(const Storage& storage, std::string_view name, Prefer prefer) {
    NearestName nearest{name};
    for (const Column* column : storage.registry.columns) {
        if (is_component(*column)) nearest.consider(column->type->label());
    }
    const Column& names = *storage.registry.name;
    Slot slot = names.next_holder(0);
    for (std::size_t i = 0; i < max_entity_candidates && slot != none; ++i) {
        nearest.consider(short_path(storage, slot));
        slot = names.next_holder(slot + 1);
    }
    const char* hint = prefer == Prefer::component && !nearest.is_close()
                           ? " If it is a C++ type, call world.component<T>() first."
                           : "";
    return {
        .problem = "no component or entity is named " + quote(name) + "." + nearest.advice() + hint,
        .nearest = nearest.best()};
}

}  // namespace

Meaning find_meaning(const Storage& storage, std::string_view name, Prefer prefer) {
    if (prefer == Prefer::entity) {
        if (const Entity entity = look_up(storage, name, nullptr)) return {entity};
    }
    if (const Column* exact = storage.registry.find(name)) return {exact->id};
    const std::vector<const Column*> scoped = scoped_components(storage, name);
    if (scoped.size() == 1) return {scoped[0]->id};
    if (scoped.size() > 1) {
        return {.problem = quote(name) + " could be " + quote(scoped[0]->type->label()) + " or " +
                           quote(scoped[1]->type->label()) + ". Write the name in full.",
                .nearest = std::string{scoped[0]->type->label()}};
    }
    if (prefer == Prefer::component) {
        if (const Entity entity = look_up(storage, name, nullptr)) return {entity};
    }
    return unknown(storage, name, prefer);
}

}  // namespace weft::detail
