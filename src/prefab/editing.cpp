// Moves an override away: back to what the prefab has, or into the prefab.

#include <algorithm>

#include "mutation/inheritance.hpp"
#include "mutation/local_rules.hpp"
#include "prefab/follower.hpp"
#include "prefab/nesting.hpp"
#include "prefab/overrides.hpp"
#include "prefab/tree_copy.hpp"
#include "relations/tree.hpp"

namespace weft {
namespace detail {
namespace {

using OverrideKind = Override::Kind;

// One instance, with its prefab's tree.
class InstanceEdit : Pinned {
public:
    InstanceEdit(State& state, const Call& call)
        : state_(state),
          call_(call),
          root_(checked_root()),
          tree_(state, first_target(state, state.registry.instance_of, state.entities.find(root_))),
          follower_(state, tree_, call.operation, thrown_),
          instance_(follower_.instance) {
        order_prefabs(state, call.operation, {&tree_.nodes[0].entity, 1});
        instance_.bind(root_);
    }

protected:
    // The overrides of the call's entity alone; or, for a root and if asked, of its parts too.
    [[nodiscard]] std::vector<Override> listed(bool with_parts = false) const {
        if (!is_present(state_, root_)) return {};
        instance_.bind(root_);
        const std::uint32_t node = instance_.node_of(call_.entity);
        if (node == none) return {};
        return list_overrides(instance_, with_parts && node == 0 ? none : node);
    }
    [[nodiscard]] bool still_holds(const Override& change) const {
        const std::vector<Override> all = listed();
        return std::find(all.begin(), all.end(), change) != all.end();
    }

    State& state_;
    const Call& call_;
    Entity root_;
    FirstException thrown_;
    PrefabTree tree_;
    Follower follower_;
    LinkedInstance& instance_;

private:
    Entity checked_root() {
        const Entity root = require_instance(call_);
        call_.require_unlocked();
        LinkColumns::declare(state_);
        return root;
    }
};

class Reversion : InstanceEdit {
public:
    using InstanceEdit::InstanceEdit;

    void of_id(const Key& key, std::string_view field) {
        require_field(key, field);
        if (follower_.follow(root_)) {
            if (!key.is_wildcard()) undo_id(call_.entity, key, field);
            for (const Override& change : key.is_wildcard() ? listed() : std::vector<Override>{}) {
                if (change.id.is_pair() &&
                    (key.first == any || change.id.relation() == key.first) &&
                    (key.target == any || change.id.target() == key.target))
                    undo(change);
            }
        }
        thrown_.rethrow();
    }

    void of_one(const Override& change) {
        if (follower_.follow(root_) && still_holds(change)) undo(change);
        thrown_.rethrow();
    }

    // Children come back before the ids that refer to them, and go after the parts below them.
    void of_all() {
        const bool followed = follower_.follow(root_);
        for (int round = 0; followed && round < 4; ++round) {
            for (const Override& change : listed(true)) {
                // A part can return to its parent only once that is no longer below it.
                const int turn = change.kind == OverrideKind::child_removed ? 0
                                 : change.kind == OverrideKind::child_added
                                     ? 3
                                     : std::clamp(round, 1, 2);
                if (turn == round) undo(change);
            }
        }
        thrown_.rethrow();
    }

private:
    void require_field(const Key& key, std::string_view field) const {
        if (field.empty()) return;
        const Column* home = key.is_wildcard() ? nullptr : value_column(state_, key);
        std::string path;
        std::string names;
        bool found = false;
        if (home != nullptr) {
            for_each_marked_field(*home->type, &path, [&](const MarkedField&) {
                found = found || lies_within(path, field);
                names.append(names.empty() ? "" : ", ").append(path);
            });
        }
        if (found) return;
        call_.fail(ErrorCode::invalid_argument,
                   " names the field '" + std::string{field} + "', which it does not have. " +
                       (names.empty() ? "Name no field." : "Name one of: " + names + "."));
    }

    void undo_id(Entity copy, const Key& key, std::string_view field) {
        const std::uint32_t node = instance_.node_of(copy);
        if (node == none || !key.first || !is_followed(state_, key, node == 0)) return;
        const Base& base = *tree_.nodes[node].base;
        const std::uint32_t at = find_counterpart(instance_, base, key);
        const Key given = at != none ? instance_.to_instance(base.ids[at]) : Key{};
        if (!given.first) {
            if (field.empty()) follower_.take(copy, key);
        } else if (!is_held(state_, copy, given)) {
            if (field.empty()) follower_.give(node, base.ids[at]);
        } else if (!instance_.is_as_given(base[at], copy, given)) {
            field.empty() ? follower_.give(node, base.ids[at])
                          : follower_.give_fields(node, base.ids[at], field);
        }
    }

    // The part's return makes overrides of the references that died with it, so those go too.
    void restore_child(Entity original) {
        const std::uint32_t top = tree_.position(original);
        if (top == none || !is_present(state_, root_)) return;
        instance_.bind(root_);
        const std::vector<Override> before = list_overrides(instance_, none);
        std::vector<bool> wanted(tree_.nodes.size());
        for (std::size_t node = top; node < wanted.size(); ++node)
            wanted[node] = node == top || wanted[tree_.nodes[node].parent];
        follower_.add_parts(std::move(wanted));
        if (!is_present(state_, root_)) return;
        instance_.bind(root_);
        for (const Override& change : list_overrides(instance_, none)) {
            if (change.kind < OverrideKind::child_added &&
                std::find(before.begin(), before.end(), change) == before.end())
                undo(change);
        }
    }

    void undo(const Override& change) {
        if (change.kind == OverrideKind::child_removed) return restore_child(change.child);
        if (change.kind != OverrideKind::child_added)
            return undo_id(change.entity, resolve(state_, key_of(change.id)), change.field);
        if (is_present(state_, change.child)) thrown_.run([&] { destroy(state_, change.child); });
    }
};

class Application : InstanceEdit {
public:
    using InstanceEdit::InstanceEdit;

    void of(const Override& change) {
        if (!still_holds(change)) {
            call_.fail(ErrorCode::absent,
                       ", which has no such override now. Take one from a new overrides().");
        }
        const Entity prefab = tree_.root();
        plan_propagation(state_, call_.operation, {&prefab, 1});
        const Entity original = instance_.to_prefab(change.entity);
        if (change.kind == OverrideKind::child_added) {
            add_child(original, change.child);
        } else if (change.kind == OverrideKind::child_removed) {
            thrown_.run([&] { destroy(state_, change.child); });
        } else {
            change_id(original, change);
        }
        thrown_.run([&] { propagate_from(state_, call_.operation, {&prefab, 1}); });
        thrown_.rethrow();
    }

private:
    void change_id(Entity original, const Override& change) {
        const Key own = resolve(state_, key_of(change.id));
        const auto to_prefab = [&](Entity entity) { return instance_.to_prefab(entity); };
        Key key =
            resolve(state_, key_of(own.pair ? pair(to_prefab(own.first), to_prefab(own.target))
                                            : Id{to_prefab(own.first)}));
        const bool removes = change.kind == OverrideKind::removed;
        if (key.pair && key.column == state_.registry.child_of &&
            (removes || instance_.node_of(own.target) == none)) {
            call_.fail(ErrorCode::invalid_argument,
                       " would move a part out of its prefab. Destroy the part, and apply that.");
        }
        if (removes) {
            if (is_held(state_, original, key)) thrown_.run([&] { remove(state_, original, key); });
            return;
        }
        DraftValue value{state_};
        const Column* home = value_column(state_, own);
        with_held_value(state_, change.entity, own, [&](const void* ours) {
            if (ours != nullptr) merge_value(value, *home->type, ours, original, key, change.field);
        });
        key.mirrored = !key.pair;
        const bool shared = !key.pair && key.column != nullptr && is_shared(*key.column);
        if (!shared && comparison_for(home, key.pair) == Comparison::impossible) {
            call_.fail(ErrorCode::unsupported,
                       ", whose " + spell(state_, own) +
                           " cannot be compared. Give its type WEFT_FIELDS.");
        }
        thrown_.run([&] {
            put(state_, call_.operation, original, key, Put::set, value.source());
            if (shared) follower_.take(change.entity, own);
        });
    }

    // Makes the prefab's new value: its old one with a field of ours, or else all of ours.
    void merge_value(DraftValue& value, const TypeInfo& type, const void* ours, Entity original,
                     const Key& key, std::string_view field) const {
        const auto to_prefab = [&](Entity entity) { return instance_.to_prefab(entity); };
        const auto take_field = [&](const void* theirs) {
            value.make(type, theirs);
            std::string path;
            for_each_marked_field(type, &path, [&](const MarkedField& member) {
                if (path == field) copy_field(type, member, value.get(), ours, to_prefab);
            });
        };
        if (field.empty() || !with_held_value(state_, original, key, take_field))
            redirect_handles(type.shape, value.make(type, ours), to_prefab);
    }

    // The child's tree is copied into the prefab, and then becomes the copy of its copy. An
    // instance in it leaves its link to the prefab's, which is how prefabs nest.
    void add_child(Entity parent, Entity child) {
        if (depends_on(state_, call_.operation, child, parent)) {
            call_.fail(ErrorCode::cycle,
                       " would put " + to_string(child) +
                           " into a prefab that it is built from. Unlink it first.");
        }
        TreeCopy copy{state_, &instance_, TreeCopy::Toward::prefab};
        std::vector<Entity> parts;
        Vector<HeldId> held{state_.heap};
        const Slot top = state_.entities.find(child);
        for (Slot slot = top; slot != none;) {
            const Entity entity = state_.handle(slot);
            const bool is_new = instance_.node_of(entity) == none && !instance_.is_orphan(entity) &&
                                entity.is_local() == child.is_local();
            if (is_new) {
                parts.push_back(entity);
                copy.add_entity(entity);
                held.clear();
                list_held_ids(state_, slot, held);
                for (const HeldId id : held) add_held(copy, slot, key_of(state_, id));
            }
            slot = next_in_subtree(state_, top, slot, is_new);
        }
        thrown_.run([&] { copy.spawn(); });
        if (!copy.copy_of(child) || !is_present(state_, tree_.root())) return;
        const PrefabTree grown{state_, tree_.root()};
        for (const Entity part : parts)
            thrown_.run([&] { adopt(grown, part, copy.copy_of(part)); });
    }

    void add_held(TreeCopy& copy, Slot slot, const Key& key) const {
        if (is_local_burden(state_, slot, key)) return;
        if (key.column == tree_.links.instance_of) return copy.add_given({key, {}});
        if (key.column != tree_.links.base) return copy.add_copy(key);
        copy.add_given({key, {nullptr, nullptr, key.column->value(slot)}});
    }

    void adopt(const PrefabTree& grown, Entity part, Entity original) {
        const std::uint32_t node = grown.position(original);
        if (node == none || !is_present(state_, part) || !is_present(state_, root_)) return;
        PrefabBase base{grown.nodes[node].base};
        const auto set = [&](const Key& key, const Source& source) {
            put(state_, call_.operation, part, key, Put::set, source);
        };
        set(key_of(*grown.links.base), {nullptr, nullptr, &base});
        set(key_of(*grown.links.instance_of).to(original), {});
        set(key_of(*grown.links.part_of).to(root_), {});
        std::vector<Key> shared;
        state_.for_each_column(state_.entities.find(part), [&](Column& column) {
            if (is_shared(column)) shared.push_back(key_of(column));
        });
        std::sort(shared.begin(), shared.end(),
                  [](const Key& a, const Key& b) { return comes_before(*a.column, *b.column); });
        for (const Key& key : shared) follower_.take(part, key);
    }
};

}  // namespace

void revert(Storage& storage, Entity entity, const Key& given, std::string_view field) {
    const Key key = as_pattern(declare(storage, given));
    const Call call{storage, "revert", &key, entity};
    if (key.first == any && !key.pair)
        call.fail(ErrorCode::invalid_id, " names a wildcard. To revert everything, name no id.");
    Reversion{state_of(storage), call}.of_id(key, field);
}

}  // namespace detail

void revert(World& world, Entity entity, Id id, std::string_view field) {
    detail::revert(detail::Internals::storage(world), entity, detail::key_of(id), field);
}

void revert(World& world, const Override& change) {
    detail::State& state = state_of(detail::Internals::storage(world));
    const detail::Call call{state, "revert", nullptr, change.entity};
    detail::Reversion{state, call}.of_one(change);
}

void revert(World& world, Entity instance) {
    detail::State& state = state_of(detail::Internals::storage(world));
    const detail::Call call{state, "revert", nullptr, instance};
    detail::Reversion{state, call}.of_all();
}

void apply_override(World& world, const Override& change) {
    detail::State& state = state_of(detail::Internals::storage(world));
    const detail::Call call{state, "apply_override", nullptr, change.entity};
    detail::Application{state, call}.of(change);
}

}  // namespace weft
