#include "prefab/follower.hpp"
#include "prefab/nesting.hpp"
#include "relations/tree.hpp"
#include "storage/mistakes.hpp"

namespace weft {
namespace detail {
namespace {

// Calls `visit(Slot)` for the root of each instance of a prefab, in the order linked.
template <class Visit>
void for_each_instance(const State& state, const LinkColumns& links, Slot prefab, Visit visit) {
    for_each_edge(state, *links.instance_of, Side::target, prefab, [&](EdgeId edge) {
        const Slot slot = state.edges[edge].source();
        if (is_instance_root(links, slot)) visit(slot);
    });
}

// Collects the entities that have instances, and whose trees may change.
class ConcernedPrefabs : Pinned {
public:
    explicit ConcernedPrefabs(const State& state)
        : state_(state), links_(state), met_(state.heap) {}

    std::vector<Entity> find(std::span<const Entity> changed) {
        for (const Entity entity : changed) {
            const Slot top = state_.entities.find(entity);
            for (Slot slot = top; slot != none; slot = next_in_subtree(state_, top, slot))
                consider(slot);
        }
        for (std::size_t i = 0; i < found_.size();
             ++i) {  // NOLINT(modernize-loop-convert): it grows
            for_each_instance(state_, links_, state_.entities.find(found_[i]), [&](Slot root) {
                consider(root);
                if (links_.part_of == nullptr) return;
                for_each_edge(state_, *links_.part_of, Side::target, root, [&](EdgeId edge) {
                    if (has_copies(state_.edges[edge].source()))
                        consider(state_.edges[edge].source());
                });
            });
        }
        return std::move(found_);
    }

private:
    [[nodiscard]] bool has_copies(Slot slot) const {
        return first_edge(*links_.instance_of, Side::target, slot) != none;
    }

    // Looks at an entity that may change, and at the trees that it lies in.
    void consider(Slot slot) {
        if (!has_copies(slot)) slot = parent_of(state_, slot);
        for (; slot != none && met_.find(slot) == nullptr; slot = parent_of(state_, slot)) {
            met_.put(slot, 0);
            const auto is_root = [&](EdgeId edge) {
                return is_instance_root(links_, state_.edges[edge].source());
            };
            if (search_edges(state_, *links_.instance_of, Side::target, slot, is_root) != none)
                found_.push_back(state_.handle(slot));
        }
    }

    const State& state_;
    const LinkColumns links_;
    HashMap met_;
    std::vector<Entity> found_;
};

}  // namespace

std::vector<Entity> plan_propagation(const State& state, const char* operation,
                                     std::span<const Entity> changed) {
    if (state.registry.instance_of == nullptr) return {};
    std::vector<Entity> order =
        order_prefabs(state, operation, ConcernedPrefabs{state}.find(changed));
    for (const Entity prefab : order) PrefabTree{state, prefab}.require_followable(operation);
    return order;
}

void propagate_from(State& state, const char* operation, std::span<const Entity> changed) {
    const std::vector<Entity> order = plan_propagation(state, operation, changed);
    if (order.empty()) return;
    const LinkColumns links = LinkColumns::declare(state);
    FirstException thrown;
    Vector<Entity> roots{state.heap};
    const Column* replicated = replicated_column(state);
    for (const Entity prefab : order) {
        if (!is_present(state, prefab)) continue;
        roots.clear();
        for_each_instance(state, links, state.entities.find(prefab), [&](Slot root) {
            if (replicated == nullptr || !replicated->has(root))
                roots.push_back(state.handle(root));
        });
        const PrefabTree tree{state, prefab};
        Follower follower{state, tree, operation, thrown};
        for (const Entity root : roots) follower.follow(root);
    }
    thrown.rethrow();
}

}  // namespace detail

void propagate(World& world, Entity prefab) {
    detail::State& state = state_of(detail::Internals::storage(world));
    const detail::Call call{state, "propagate", nullptr, prefab};
    if (!state.alive(prefab)) call.fail_dead();
    call.require_unlocked();
    propagate_from(state, "propagate", {&prefab, 1});
}

}  // namespace weft
