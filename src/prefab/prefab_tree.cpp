#include "prefab/prefab_tree.hpp"

#include "mutation/inheritance.hpp"
#include "prefab/held.hpp"
#include "prefab/marks.hpp"
#include "relations/tree.hpp"
#include "storage/locals.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

bool is_left_unsaved(const State& state, const Key& key) {
    const Column* home = value_column(state, key);
    const Column* target = is_component_id(key.target) ? state.registry.find(key.target) : nullptr;
    return key.column->traits.transient || (home != nullptr && home->traits.transient) ||
           key.first.is_local() || key.target.is_local() ||
           (target != nullptr && target->traits.transient && target->type->shape == nullptr);
}

// Whether it is a link from the simulation to a local entity, with a value that cannot be followed.
bool would_stop_propagation(const State& state, Slot holder, const Key& key) {
    if (!key.target.is_local() || state.handle(holder).is_local()) return false;
    const Column* home = value_column(state, key);
    return home != nullptr && (home->type->copy == nullptr || home->type->assign == nullptr ||
                               comparison_for(home, key.pair) == Comparison::impossible);
}

// The base of the newest copy of an entity, or null.
const SharedBase* newest_base(const State& state, const LinkColumns& links, Slot original) {
    const EdgeId first = links.instance_of != nullptr
                             ? first_edge(*links.instance_of, Side::target, original)
                             : none;
    if (first == none) return nullptr;
    return links.base_of(state.edges[state.edges[first].previous[Side::target]].source());
}

}  // namespace

bool is_followed(const State& state, const Key& key, bool of_root) {
    const Registry& registry = state.registry;
    if (Registry::is_link_id(key.first) || key.column == registry.prefab || key.first == local_tag)
        return false;
    return !of_root || key.column != (key.pair ? registry.child_of : registry.name);
}

bool is_instance_root(const LinkColumns& links, Slot slot) {
    if (links.instance_of == nullptr || outgoing_of(*links.instance_of, slot) == nullptr)
        return false;
    const auto* base = links.base_of(slot);
    return base != nullptr
               ? !(*base)->is_part
               : links.part_of == nullptr || outgoing_of(*links.part_of, slot) == nullptr;
}

std::vector<PrefabTree::Node> PrefabTree::outline(const State& state, Entity prefab) {
    std::vector<Node> found{{prefab, none}};
    const Slot top = state.entities.find(prefab);
    for (Slot slot = next_in_subtree(state, top, top); slot != none;) {
        // A local child is no part of a prefab in the simulation.
        const Entity child = state.handle(slot);
        const bool stays = !state.is_dying(slot) && !is_component_id(child) &&
                           child.is_local() == prefab.is_local();
        if (stays) {
            auto parent = static_cast<std::uint32_t>(found.size() - 1);
            while (found[parent].entity != state.handle(parent_of(state, slot)))
                parent = found[parent].parent;
            found.push_back({state.handle(slot), parent});
        }
        slot = next_in_subtree(state, top, slot, stays);
    }
    return found;
}

PrefabTree::PrefabTree(const State& world, std::vector<Node> outlined)
    : state(world), links(world), nodes(std::move(outlined)), positions_(world.heap) {
    for (std::size_t i = 1; i < nodes.size(); ++i) positions_.put(nodes[i].entity.bits(), i);
    // A codec that changed the prefab would pull it from under the walk.
    const StructureLock lock{state};
    Base draft;
    draft.ids.reserve(16);
    draft.marks.reserve(64);
    Vector<HeldId> held{state.heap};
    held.reserve(16);
    for (Node& node : nodes) find_base(node, draft, held);
}

void PrefabTree::find_base(Node& node, Base& draft, Vector<HeldId>& held) const {
    const Slot slot = state.entities.find(node.entity);
    draft.is_part = node.parent != none;
    draft.ids.clear();
    draft.marks.clear();
    draft.references.clear();
    draft.parts.clear();
    draft.transient = 0;
    for (std::size_t i = 1; !draft.is_part && i < nodes.size(); ++i)
        draft.parts.push_back(nodes[i].entity);
    const auto note = [&](const Key& key) {
        const Column* home = value_column(state, key);
        if (comparison_for(home, key.pair) != Comparison::marks) {
            node.has_unmarked = true;
        } else if (home != nullptr) {
            with_held_value(state, node.entity, key, [&](const void* value) {
                for_each_marked_field(*home->type, nullptr, [&](const MarkedField& field) {
                    draft.marks.push_back(mark_of(field, value, draft.references));
                });
            });
        }
        draft.ids.push_back({key.first, key.target, key.pair,
                             static_cast<std::uint32_t>(draft.marks.size()),
                             static_cast<std::uint32_t>(draft.references.size())});
    };
    // The parent comes first, as files do not keep its place among the other pairs.
    Column& child_of = *state.registry.child_of;
    if (draft.is_part) draft.ids.push_back({child_of.id, nodes[node.parent].entity, true});
    held.clear();
    list_held_ids(state, slot, held);
    const Column* replicated = replicated_column(state);
    for (const bool unsaved : {false, true}) {
        for (const HeldId id : held) {
            const Key key = key_of(state, id);
            if (is_left_unsaved(state, key) != unsaved ||
                !is_followed(state, key, !draft.is_part) || key.column == &child_of ||
                key.column == replicated || (!key.pair && is_shared(*key.column)) ||
                would_stop_propagation(state, slot, key))
                continue;
            note(key);
            draft.transient += unsaved ? 1 : 0;
        }
    }
    const auto* known = newest_base(state, links, slot);
    node.base = known != nullptr && **known == draft ? *known : SharedBase(draft);
}

void PrefabTree::require_followable(const char* operation) const {
    for (const Node& node : nodes) {
        for (const BaseId& id : node.base->ids) {
            const Key key = resolve(state, key_of(id.pair ? pair(id.id, id.target) : Id{id.id}));
            const Column* home = value_column(state, key);
            if (home == nullptr) continue;
            const Call call{state, operation, nullptr, node.entity};
            const auto has = [&] { return ", whose " + spell(state, key); };
            if (home->type->copy == nullptr || home->type->assign == nullptr) {
                call.fail(ErrorCode::unsupported,
                          has() + " cannot be copied to its instances. Remove it from the prefab.");
            }
            if (comparison_for(home, key.pair) != Comparison::impossible) continue;
            call.fail(ErrorCode::unsupported,
                      has() +
                          " cannot be compared, so an override of it would go unnoticed. Give " +
                          (key.pair ? "its type WEFT_FIELDS or a Codec."
                                    : "its type WEFT_FIELDS, a Codec or an operator==, or make it "
                                      "shared()."));
        }
    }
}

}  // namespace weft::detail
