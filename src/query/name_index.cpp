#include "query/name_index.hpp"

#include "query/catch_up.hpp"
#include "query/contents.hpp"
#include "relations/tree.hpp"

namespace weft::detail {
namespace {

// Null also where an entity is still being built.
const std::string* living_name(const Graph& graph, Slot slot) {
    const std::string* name = name_at(graph, slot);
    return name != nullptr && graph.handle(slot) ? name : nullptr;
}

}  // namespace

NameIndex::NameIndex(Graph& graph) : tracker(graph), by_step(graph), by_path(graph), graph_(graph) {
    const Registry& registry = graph.registry;
    for (Column* column : {registry.name, registry.prefab, registry.child_of->outgoing})
        tracker.follow(*column);
}

std::uint64_t NameIndex::path_code(std::uint64_t above, std::string_view name) {
    return (mix(above >> 1U) + hash_text(name)) << 1U;
}

std::uint64_t NameIndex::step_code(Entity parent, std::string_view name) {
    return mix(parent.bits()) + hash_text(name);
}

// A path that has changed first leaves with all below it, and only then do paths come back. No
// subtree is walked twice that way, in whatever order the marks come.
void NameIndex::refresh() {
    const auto for_each_slot = [&](auto visit) {
        tracker.for_each_marked([&](std::uint32_t page, std::uint32_t w, Word bits) {
            for (const std::uint32_t bit : SetBits{bits}) visit(page * page_slots + w * 64 + bit);
        });
    };
    catch_up(tracker, graph_.registry.name, [&](bool afresh) {
        if (afresh) {
            by_step.release();
            by_path.release();
        }
        for_each_slot([&](Slot slot) { update_step(slot); });
        for_each_slot([&](Slot slot) { update_paths(slot); });
    });
}

void NameIndex::update_step(Slot slot) {
    if (const std::string* name = living_name(graph_, slot)) {
        const Slot parent = parent_of(graph_, slot);
        const Entity above = parent != none ? graph_.handle(parent) : Entity{};
        if (!by_step.put(slot, graph_.handle(slot), step_code(above, *name))) return;
    } else if (!by_step.erase(slot)) {
        return;
    }
    for (Slot below = slot; below != none;)
        below = next_in_subtree(graph_, slot, below, by_path.erase(below));
}

void NameIndex::update_paths(Slot root) {
    for (Slot slot = root; slot != none;)
        slot = next_in_subtree(graph_, root, slot, update_path(slot));
}

// Returns whether the slot has a new path.
bool NameIndex::update_path(Slot slot) {
    const std::string* name = living_name(graph_, slot);
    if (name == nullptr) return false;
    const Slot parent = parent_of(graph_, slot);
    if (parent != none && !by_path.entity_at(parent)) return false;
    const std::uint64_t code = path_code(parent != none ? by_path.code_at(parent) : 0, *name);
    const bool in_prefab = graph_.registry.prefab->has(slot) || is_in_prefab(graph_, slot);
    return by_path.put(slot, graph_.handle(slot), code + (in_prefab ? 1 : 0));
}

}  // namespace weft::detail
