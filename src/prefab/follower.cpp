// A three-way merge: where a copy is as its base, it becomes as the prefab is now. Every step can
// be repeated, and a base is replaced only after all that follows from it, so a merge that is cut
// short can be run again.

#include "prefab/follower.hpp"

#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "prefab/tree_copy.hpp"
#include "relations/tree.hpp"

namespace weft::detail {

template <class Action> void Follower::attempt(Action action) {
    bool returned = false;
    thrown_.run([&] {
        action();
        returned = true;
    });
    failed_ = failed_ || !returned;
}

void Follower::set(Entity entity, Key key, const Source& source) {
    for (const Entity party : {entity, key.first, key.target}) {
        if (party && (!state_.alive(party) || is_being_destroyed(state_, party))) return;
    }
    // A copy holds just what its original does, whatever that requires.
    key.mirrored = !key.pair;
    put(state_, operation_, entity, key, Put::set, source);
}

void Follower::take(Entity copy, const Key& key) {
    if (is_present(state_, copy) && is_held(state_, copy, key))
        attempt([&] { remove(state_, copy, key); });
}

void Follower::give(std::size_t node, const BaseId& id) {
    attempt([&] {
        const Entity copy = instance.copies[node];
        const Key from = resolve(state_, key_of(id_of(id)));
        const Key key = instance.to_instance(id);
        if (!key.first || !is_present(state_, copy)) return;
        if (key.pair && key.column == state_.registry.child_of &&
            would_cycle(state_, state_.entities.find(copy), slot_for(state_, key.target)))
            return;
        DraftValue value{state_};
        const Column* home = value_column(state_, key);
        if (!with_held_value(state_, instance.tree.nodes[node].entity, from, [&](const void* own) {
                if (own == nullptr) return;
                redirect_handles(home->type->shape, value.make(*home->type, own),
                                 [&](Entity entity) { return instance.to_instance(entity); });
            }))
            return;
        if (key.column == nullptr)
            state_.registry.set_traits(state_.registry.open(key.first), from.column->traits);
        if (comparison_for(home, key.pair) == Comparison::equality)
            set(copy, remembered_key(state_, key.first), value.source());
        set(copy, key, value.source());
    });
}

// `wanted(const MarkedField&, const void* own)` picks the fields to take from the prefab.
template <class Wanted>
void Follower::merge_fields(std::size_t node, const BaseId& id, const Key& key, std::string* path,
                            Wanted wanted) {
    attempt([&] {
        const TypeInfo& type = *value_column(state_, key)->type;
        const Entity copy = instance.copies[node];
        const bool is_own_key = id.id == key.first && id.target == key.target;
        const Key from = is_own_key ? key : resolve(state_, key_of(id_of(id)));
        DraftValue merged{state_};
        with_held_value(state_, instance.tree.nodes[node].entity, from, [&](const void* theirs) {
            with_held_value(state_, copy, key, [&](const void* own) {
                for_each_marked_field(type, path, [&](const MarkedField& field) {
                    if (!wanted(field, own)) return;
                    copy_field(type, field,
                               merged.get() != nullptr ? merged.get() : merged.make(type, own),
                               theirs, [&](Entity entity) { return instance.to_instance(entity); });
                });
            });
        });
        if (merged.get() != nullptr) set(copy, key, merged.source());
    });
}

void Follower::give_fields(std::size_t node, const BaseId& id, std::string_view field) {
    std::string path;
    merge_fields(node, id, instance.to_instance(id), &path,
                 [&](const MarkedField&, const void*) { return lies_within(path, field); });
}

void Follower::update_by_equality(std::size_t node, const BaseId& id, const Key& key) {
    const Entity copy = instance.copies[node];
    const TypeInfo& type = *key.column->type;
    const Key remembered = remembered_key(state_, key.first);
    attempt([&] {
        DraftValue now{state_};
        bool follows = false;
        with_held_value(state_, instance.tree.nodes[node].entity, key, [&](const void* theirs) {
            bool same = false;
            with_held_value(state_, copy, remembered,
                            [&](const void* before) { same = type.equal(before, theirs); });
            if (same) return;
            follows = is_held(state_, copy, key) && instance.is_as_given({id, {}, {}}, copy, key);
            now.make(type, theirs);
        });
        if (follows) set(copy, key, now.source());
        if (now.get() != nullptr) set(copy, remembered, now.source());
    });
}

void Follower::update_value(std::size_t node, const BaseEntry& before, const BaseEntry& now,
                            const Key& key) {
    const Column* home = value_column(state_, key);
    const Comparison comparison = comparison_for(home, key.pair);
    if (comparison == Comparison::equality) return update_by_equality(node, now, key);
    if (home == nullptr || comparison == Comparison::impossible) return;
    merge_fields(node, now, key, nullptr, [&](const MarkedField& field, const void* own) {
        return !instance.is_as_given(now, *home->type, field, own) &&
               instance.is_as_given(before, *home->type, field, own);
    });
}

// Under an exclusive relation, a new target must not replace one that the instance chose.
bool Follower::accepts_target(Entity copy, const Base& before, const BaseId& id,
                              const Key& key) const {
    if (!key.pair || key.column == nullptr || !key.column->traits.exclusive) return true;
    const Entity own = first_target(state_, key.column, state_.entities.find(copy));
    const std::uint32_t given = before.find_relation(id.id);
    return given != none ? instance.stands_for(own, before.ids[given].target) : !own;
}

void Follower::update_ids(std::size_t node, const Base& before) {
    const PrefabTree::Node& original = instance.tree.nodes[node];
    const Base& now = *original.base;
    const Entity copy = instance.copies[node];
    std::size_t kept = 0;
    for (std::size_t i = 0, hint = 0; i < now.ids.size() && is_present(state_, copy); ++i) {
        const BaseEntry entry = now[i];
        const std::uint32_t was = before.find(entry, hint);
        if (was != none) {
            hint = was + 1;
            ++kept;
            if (!original.has_unmarked && !now.is_transient(i) &&
                std::ranges::equal(before[was].field_marks, entry.field_marks) &&
                std::ranges::equal(before[was].field_references, entry.field_references))
                continue;
        }
        const Key key = instance.to_instance(entry);
        if (!key.first) continue;
        // A load or a restore may have dropped a transient id, so its absence is no override.
        const bool is_due = was == none || now.is_transient(i);
        if (is_due && !is_held(state_, copy, key)) {
            if (accepts_target(copy, before, entry, key)) give(node, entry);
        } else if (was != none) {
            update_value(node, before[was], entry, key);
        } else if (comparison_for(value_column(state_, key), key.pair) == Comparison::equality) {
            update_by_equality(node, entry, key);
        }
    }
    for (std::size_t i = 0; kept < before.ids.size() && i < before.ids.size(); ++i) {
        if (now.find(before.ids[i], i) != none) continue;
        const Key key = instance.to_instance(before.ids[i]);
        // A part that cannot follow its original to a new parent keeps the one that it has.
        if (!key.first || key.column == state_.registry.child_of) continue;
        bool unchanged = false;
        attempt([&] { unchanged = instance.is_as_given(before[i], copy, key); });
        if (unchanged) take(copy, key);
        if (!failed_ && !key.pair) take(copy, remembered_key(state_, key.first));
    }
}

void Follower::add_parts(std::vector<bool> wanted) {
    const PrefabTree& tree = instance.tree;
    TreeCopy copy{state_, &instance, TreeCopy::Toward::instance};
    const bool had_failed = failed_;
    attempt([&] {
        bool any_wanted = false;
        wanted[0] = false;
        for (std::size_t node = 1; node < wanted.size(); ++node) {
            const std::uint32_t parent = tree.nodes[node].parent;
            wanted[node] = wanted[node] && !instance.copies[node] &&
                           is_present(state_, tree.nodes[node].entity) &&
                           (wanted[parent] || is_present(state_, instance.copies[parent]));
            if (wanted[node]) copy.add_node(tree, node);
            any_wanted = any_wanted || wanted[node];
        }
        if (any_wanted) copy.spawn();
    });
    for (std::size_t node = 1; node < wanted.size(); ++node) {
        const Entity made = copy.copy_of(tree.nodes[node].entity);
        if (!made) continue;
        instance.copies[node] = made;
        failed_ = had_failed;
    }
}

// What an orphan has below it that did not come from the prefab moves up, and lives on.
void Follower::remove_orphans() {
    std::vector<Entity> children;
    for (const Entity orphan : instance.orphans) {
        if (!is_present(state_, orphan)) continue;
        const Slot slot = state_.entities.find(orphan);
        Slot heir = parent_of(state_, slot);
        while (heir != none && instance.is_orphan(state_.handle(heir)))
            heir = parent_of(state_, heir);
        Key adoption = key_of(*state_.registry.child_of).to(any);
        if (heir != none) adoption.target = state_.handle(heir);
        children.clear();
        for_each_edge(state_, *adoption.column, Side::target, slot, [&](EdgeId edge) {
            const Entity child = state_.handle(state_.edges[edge].source());
            if (!instance.is_orphan(child)) children.push_back(child);
        });
        for (const Entity child : children)
            heir != none ? attempt([&] { set(child, adoption, {}); }) : take(child, adoption);
    }
    if (failed_) return;
    for (const Entity orphan : instance.orphans) {
        if (is_present(state_, orphan)) thrown_.run([&] { destroy(state_, orphan); });
    }
}

void Follower::set_base(std::size_t node) {
    const Entity copy = instance.copies[node];
    const LinkColumns& links = instance.tree.links;
    const Slot slot = state_.entities.find(copy);
    if (slot == none || outgoing_of(*links.instance_of, slot) == nullptr) return;
    PrefabBase held{instance.tree.nodes[node].base};
    const auto* old = links.base_of(slot);
    if (old == nullptr) return attempt([&] { set(copy, key_of(*links.base), {{}, {}, &held}); });
    if (*old == held.base) return;
    // Only sharing an equal base is no change, but a history must let go of the old one.
    *static_cast<PrefabBase*>(links.base->value(slot)) = std::move(held);
    note_write(state_, copy, key_of(*links.base));
}

bool Follower::update(Entity root) {
    const PrefabTree& tree = instance.tree;
    failed_ = false;
    instance.bind(root);
    if (instance.base_of(0).parts != tree.nodes[0].base->parts) {
        std::vector<bool> wanted = instance.given_nodes();
        wanted.flip();
        add_parts(std::move(wanted));
        if (failed_) return false;
    }
    for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
        if (!is_present(state_, instance.copies[node])) continue;
        const auto* held = tree.links.base_of(state_.entities.find(instance.copies[node]));
        const PrefabTree::Node& original = tree.nodes[node];
        if (held != nullptr && *held == original.base && !original.has_unmarked &&
            original.base->transient == 0)
            continue;
        // A listener may replace it meanwhile.
        const SharedBase before = held != nullptr ? *held : SharedBase{};
        update_ids(node, instance.base_of(node));
        if (!failed_) set_base(node);
    }
    if (!failed_ && !instance.orphans.empty()) remove_orphans();
    return !failed_;
}

// A try calls no listener for what an earlier one has done. So those that throw cost one try for
// the ids and one for the orphans, and the third fails only if a change does.
bool Follower::follow(Entity root) {
    bool done = false;
    for (int tries = 0; tries < 3 && !done; ++tries) {
        if (!is_present(state_, root) || !is_present(state_, instance.tree.root())) return false;
        const Slot slot = state_.entities.find(root);
        if (first_target(state_, instance.tree.links.instance_of, slot) != instance.tree.root())
            return false;
        attempt([&] { done = update(root); });
    }
    return done && is_present(state_, root);
}

}  // namespace weft::detail
