// Lists how an instance differs from its bases.

#include "prefab/overrides.hpp"

#include "prefab/held.hpp"

namespace weft {
namespace detail {
namespace {

class OverrideList : Pinned {
public:
    explicit OverrideList(const LinkedInstance& instance)
        : instance_(instance), state_(instance.state), held_(state_.heap) {}

    void add_ids(std::size_t node) {
        const Entity copy = instance_.copies[node];
        const Base& base = instance_.base_of(node);
        std::vector<bool> met(base.ids.size());
        held_.clear();
        list_held_ids(state_, state_.entities.find(copy), held_);
        for (const HeldId held : held_) {
            const Key key = key_of(state_, held);
            if (!is_followed(state_, key, node == 0)) continue;
            const std::uint32_t at = find_counterpart(instance_, base, key);
            if (at == none) {
                if (copy.is_local() || !(key.first.is_local() || key.target.is_local()))
                    found.push_back({Override::Kind::added, copy, key.id()});
                continue;
            }
            met[at] = true;
            add_changes(copy, key, base[at]);
        }
        for (std::size_t i = 0; i < met.size(); ++i) {
            const Key key =
                met[i] || base.is_transient(i) ? Key{} : instance_.to_instance(base.ids[i]);
            if (key.first) found.push_back({Override::Kind::removed, copy, key.id()});
        }
    }

    // Those of one node, or of all for `none`.
    void add_children(std::uint32_t of) {
        const std::vector<Entity>& copies = instance_.copies;
        const std::vector<bool> given = instance_.given_nodes();
        for (std::uint32_t node = 0; node < copies.size(); ++node) {
            const std::uint32_t parent = instance_.tree.nodes[node].parent;
            if (!copies[node]) {
                if (given[node] && copies[parent] && (of == none || of == parent)) {
                    found.push_back({Override::Kind::child_removed,
                                     copies[parent],
                                     {},
                                     {},
                                     instance_.tree.nodes[node].entity});
                }
            } else if (of == none || of == node) {
                add_own_children(copies[node]);
            }
        }
    }

    std::vector<Override> found;

private:
    void add_changes(Entity copy, const Key& key, const BaseEntry& given) {
        const Column* home = value_column(state_, key);
        const bool retargeted = key.pair && !instance_.stands_for(key.target, given.target);
        if (retargeted || comparison_for(home, key.pair) != Comparison::marks) {
            if (retargeted || !instance_.is_as_given(given, copy, key))
                found.push_back({Override::Kind::changed, copy, key.id()});
        } else if (home != nullptr) {
            with_held_value(state_, copy, key, [&](const void* value) {
                for_each_marked_field(*home->type, &path_, [&](const MarkedField& field) {
                    if (!instance_.is_as_given(given, *home->type, field, value))
                        found.push_back({Override::Kind::changed, copy, key.id(), path_});
                });
            });
        }
    }

    void add_own_children(Entity copy) {
        for_each_edge(state_, *state_.registry.child_of, Side::target, state_.entities.find(copy),
                      [&](EdgeId edge) {
                          const Entity child = state_.handle(state_.edges[edge].source());
                          if (instance_.node_of(child) == none && !instance_.is_orphan(child) &&
                              child.is_local() == copy.is_local())
                              found.push_back({Override::Kind::child_added, copy, {}, {}, child});
                      });
    }

    const LinkedInstance& instance_;
    const State& state_;
    Vector<HeldId> held_;
    std::string path_;
};

}  // namespace

Entity require_instance(const Call& call) {
    const State& state = state_of(call.storage);
    if (!state.alive(call.entity)) call.fail_dead();
    const LinkColumns links{state};
    const Slot slot = state.entities.find(call.entity);
    if (slot != none && is_instance_root(links, slot)) return call.entity;
    const Entity root = slot != none ? first_target(state, links.part_of, slot) : Entity{};
    if (root && is_instance_root(links, state.entities.find(root))) return root;
    call.fail(ErrorCode::absent,
              ", which is not linked to a prefab. Make it with instantiate_linked(), and keep its "
              "prefab alive.");
}

std::uint32_t find_counterpart(const LinkedInstance& instance, const Base& base, const Key& key) {
    const Entity first = instance.to_prefab(key.first);
    if (key.pair && key.column != nullptr && key.column->traits.exclusive)
        return base.find_relation(first);
    const std::uint32_t at = base.find({first, instance.to_prefab(key.target), key.pair}, 0);
    if (at != none || !key.pair || !instance.is_orphan(key.target)) return at;
    for (std::uint32_t i = 0; i < base.ids.size(); ++i) {
        const BaseId& id = base.ids[i];
        if (id.pair && id.id == first && instance.stands_for(key.target, id.target)) return i;
    }
    return none;
}

std::vector<Override> list_overrides(const LinkedInstance& instance, std::uint32_t node) {
    const StructureLock lock{instance.state};
    OverrideList list{instance};
    for (std::uint32_t i = 0; i < instance.copies.size(); ++i) {
        if (instance.copies[i] && (node == none || node == i)) list.add_ids(i);
    }
    list.add_children(node);
    return std::move(list.found);
}

}  // namespace detail

std::vector<Override> overrides(const World& world, Entity instance) {
    using namespace detail;
    const State& state = state_of(Internals::storage(world));
    const Entity root = require_instance({state, "overrides", nullptr, instance});
    const PrefabTree tree{state, world.target<InstanceOf>(root)};
    LinkedInstance bound{tree};
    bound.bind(root);
    const std::uint32_t node = bound.node_of(instance);
    if (node == none) return {};
    return list_overrides(bound, node == 0 ? none : node);
}

}  // namespace weft
