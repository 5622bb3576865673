#include <weft/detail/query/lookups.hpp>

#include "query/contents.hpp"
#include "query/names.hpp"
#include "relations/tree.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

namespace {

/// One reading of a path, from below `top`.
struct PathSearch {
    [[nodiscard]] Entity run() const {
        Entity found;
        const auto consider = [&](Slot slot) {
            const Entity candidate = graph.handle(slot);
            if (candidate && (!found || candidate < found) && ends_at(slot) && is_wanted(slot))
                found = candidate;
        };
        if (top != none) {
            for (Slot slot = top; (slot = next_in_subtree(graph, top, slot)) != none;)
                consider(slot);
            return found;
        }
        const Column& names = *graph.registry.name;
        for (Slot slot = names.next_holder(0); slot != none; slot = names.next_holder(slot + 1))
            consider(slot);
        const auto unnamed = parse_handle(path.substr(path.rfind('/') + 1));
        if (const Slot slot = graph.entities.find(unnamed.value_or(Entity{})); slot != none)
            consider(slot);
        return found;
    }

    // Names repeat, so each candidate is checked from its own end of the path upward.
    [[nodiscard]] bool ends_at(Slot slot) const {
        for (std::string_view rest = path; slot != none && slot != top;) {
            const std::size_t slash = rest.rfind('/');
            const std::string_view step = rest.substr(slash + 1);
            const std::string* name = name_at(graph, slot);
            if (name != nullptr ? *name != step : parse_handle(step) != graph.handle(slot))
                return false;
            slot = parent_of(graph, slot);
            if (slash == std::string_view::npos) return slot == top;
            rest = rest.substr(0, slash);
        }
        return false;
    }

    [[nodiscard]] bool is_wanted(Slot slot) const {
        return among == Among::all || graph.registry.prefab->has(slot) || is_in_prefab(graph, slot);
    }

    const Graph& graph;
    std::string_view path;
    Slot top;
    Among among;
};

bool has_spare_slash(std::string_view path) {
    return path.starts_with('/') || path.ends_with('/') ||
           path.find("//") != std::string_view::npos;
}

std::string without_spare_slashes(std::string_view path) {
    std::string tidy;
    for (const char c : path) {
        if (c != '/' || (!tidy.empty() && tidy.back() != '/')) tidy += c;
    }
    if (tidy.ends_with('/')) tidy.pop_back();
    return tidy;
}

}  // namespace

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

Entity look_up(const Storage& storage, std::string_view path, const Entity* root, Among among) {
    const Slot top = root != nullptr ? storage.entities.find(*root) : none;
    if (path.empty() || (root != nullptr && top == none)) return {};
    // As written first, since an empty step may be an empty Name.
    const Entity found = PathSearch{graph_of(storage), path, top, among}.run();
    if (found || !has_spare_slash(path)) return found;
    const std::string tidy = without_spare_slashes(path);
    return tidy.empty() ? Entity{} : PathSearch{graph_of(storage), tidy, top, among}.run();
}

}  // namespace weft::detail
