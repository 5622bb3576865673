#include <weft/detail/query/lookups.hpp>

#include "query/contents.hpp"

#include "relations/tree.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

void list_descendants(const Storage& storage, Entity entity, Vector<Entity>& out) {
    const Slot root = storage.entities.find(entity);
    if (root == none) return;
    for (Slot slot = root; (slot = next_in_subtree(graph_of(storage), root, slot)) != none;) {
        out.push_back(storage.handle(slot));
    }
}

void list_ancestors(const Storage& storage, Entity entity, Vector<Entity>& out) {
    Slot slot = storage.entities.find(entity);
    while (slot != none && (slot = parent_of(graph_of(storage), slot)) != none)
        out.push_back(storage.handle(slot));
}

std::string path_of(const Storage& storage, Entity entity) {
    if (!storage.alive(entity)) Call{storage, "path", nullptr, entity}.fail_dead();
    Vector<Entity> line{storage.heap};
    line.push_back(entity);
    list_ancestors(storage, entity, line);
    std::string path;
    while (!line.empty()) {
        const Entity step = line.pop_back();
        const std::string* name = name_at(storage, storage.entities.find(step));
        path += name != nullptr ? *name : to_string(step);
        if (!line.empty()) path += '/';
    }
    return path;
}

}  // namespace weft::detail
