#include "prefab/instance.hpp"

#include <algorithm>

#include "prefab/held.hpp"

namespace weft::detail {

Key remembered_key(const State& state, Entity component) {
    return resolve(state, key_of(pair(Registry::prefab_value_id, component)));
}

void LinkedInstance::bind(Entity root) {
    copies.assign(tree.nodes.size(), {});
    orphans.clear();
    copies[0] = root;
    if (tree.links.part_of == nullptr) return;
    const Slot top = state.entities.find(root);
    for_each_edge(state, *tree.links.part_of, Side::target, top, [&](EdgeId edge) {
        const Slot slot = state.edges[edge].source();
        if (slot == top || state.is_dying(slot)) return;
        const std::uint32_t node = tree.position(first_target(state, tree.links.instance_of, slot));
        if (node != none && !copies[node]) {
            copies[node] = state.handle(slot);
        } else {
            orphans.push_back(state.handle(slot));
        }
    });
    std::sort(orphans.begin(), orphans.end());
}

Key LinkedInstance::to_instance(const BaseId& id) const {
    const Entity first = to_instance(id.id);
    const Entity target = id.pair ? to_instance(id.target) : Entity{};
    if (!state.alive(first) || (id.pair && !state.alive(target))) return {};
    return resolve(state, key_of(id.pair ? pair(first, target) : Id{first}));
}

std::uint32_t LinkedInstance::node_of(Entity copy) const {
    const Slot slot = state.entities.find(copy);
    if (slot == none) return none;
    const std::uint32_t node = tree.position(first_target(state, tree.links.instance_of, slot));
    return node != none && copies[node] == copy ? node : none;
}

bool LinkedInstance::is_orphan(Entity entity) const {
    return std::binary_search(orphans.begin(), orphans.end(), entity);
}

const Base& LinkedInstance::base_of(std::size_t node) const {
    static const Base nothing;
    const auto* base = tree.links.base_of(state.entities.find(copies[node]));
    return base != nullptr ? **base : nothing;
}

std::vector<bool> LinkedInstance::given_nodes() const {
    std::vector<bool> given(tree.nodes.size());
    given[0] = true;
    for (const Entity part : base_of(0).parts) {
        if (const std::uint32_t node = tree.position(part); node != none) given[node] = true;
    }
    return given;
}

bool LinkedInstance::stands_for(Entity in_instance, Entity in_prefab) const {
    const Entity expected = to_instance(in_prefab);
    if (in_instance == expected) return true;
    if (in_instance == any || expected == any) return false;
    if (is_orphan(in_instance) && state.alive(in_instance)) {
        const Entity original =
            first_target(state, tree.links.instance_of, state.entities.find(in_instance));
        return original ? original == in_prefab : !state.alive(in_prefab);
    }
    return !state.alive(in_instance) && !state.alive(expected);
}

bool LinkedInstance::has_same_references(const BaseEntry& given, const MarkedField& field) const {
    const auto is_of_field = [&](const BaseReference& reference) { return field.is_of(reference); };
    const auto all = given.field_references;
    auto theirs = std::find_if(all.begin(), all.end(), is_of_field);
    if (static_cast<std::size_t>(all.end() - theirs) < references_.size()) return false;
    const auto is_same = [&](const BaseReference& ours, const BaseReference& other) {
        return stands_for(ours.to, other.to);
    };
    if (std::equal(references_.begin(), references_.end(), theirs, is_same)) return true;
    // The copies' handles sort differently, which shows in a set or a map, and may in a codec.
    const bool coded = field.shape->kind == ShapeKind::codec && field.shape->container == nullptr;
    if (!coded && ties_.empty()) return false;
    std::vector<Entity> ours;
    std::vector<Entity> expected;
    for (const BaseReference& reference : references_) {
        ours.push_back(reference.to);
        expected.push_back(to_instance(theirs++->to));
    }
    if (!ties_.empty()) {
        // One dead handle is as good as another.
        for (std::vector<Entity>* handles : {&ours, &expected}) {
            std::ranges::replace_if(
                *handles, [&](Entity entity) { return entity != any && !state.alive(entity); },
                Entity{});
            sort_ties(*handles, ties_);
        }
    } else {
        std::sort(expected.begin(), expected.end());
    }
    return ours == expected;
}

bool LinkedInstance::is_as_given(const BaseEntry& given, const TypeInfo& type,
                                 const MarkedField& field, const void* value) const {
    references_.clear();
    ties_.clear();
    const std::uint64_t mark = mark_of(field, value, references_, &ties_);
    bool is_known = false;
    for (const std::uint64_t other : given.field_marks) {
        if (other == mark) return references_.empty() || has_same_references(given, field);
        is_known = is_known || are_of_one_field(mark, other);
    }
    if (is_known || type.construct == nullptr) return false;
    std::vector<BaseReference> defaults;
    DraftValue fresh{state};
    return mark == mark_of(field, fresh.make(type, nullptr), defaults) && defaults == references_;
}

bool LinkedInstance::is_as_given(const BaseEntry& given, Entity copy, const Key& key) const {
    const Column* home = value_column(state, key);
    bool same = true;
    if (home == nullptr) return true;
    const TypeInfo& type = *home->type;
    with_held_value(state, copy, key, [&](const void* value) {
        const Comparison comparison = comparison_for(home, key.pair);
        same = comparison == Comparison::marks;
        if (comparison == Comparison::equality) {
            with_held_value(state, copy, remembered_key(state, key.first),
                            [&](const void* remembered) { same = type.equal(value, remembered); });
        } else if (same) {
            for_each_marked_field(type, nullptr, [&](const MarkedField& field) {
                same = same && is_as_given(given, type, field, value);
            });
        }
    });
    return same;
}

}  // namespace weft::detail
