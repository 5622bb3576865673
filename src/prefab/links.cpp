// Making and ending links, and reading through them.

#include <algorithm>
#include <optional>

#include "mutation/inheritance.hpp"
#include "mutation/insertion.hpp"
#include "mutation/requirements.hpp"
#include "prefab/held.hpp"
#include "prefab/nesting.hpp"
#include "prefab/tree_copy.hpp"

namespace weft {
namespace detail {
namespace {

// All that is needed to spawn linked instances, for as long as their prefab is unchanged.
class LinkedSpawn : Pinned {
public:
    LinkedSpawn(State& state, const Call& call, std::span<const Part> overrides, bool as_variant)
        : tree_(state, checked(state, call)), copy_(state, nullptr, TreeCopy::Toward::instance) {
        const auto is_built_from_another = [&](const PrefabTree::Node& node) {
            return outgoing_of(*tree_.links.instance_of, state.entities.find(node.entity)) !=
                   nullptr;
        };
        if (std::any_of(tree_.nodes.begin(), tree_.nodes.end(), is_built_from_another))
            order_prefabs(state, call.operation, {&call.entity, 1});

        const Borrowed<Vector<Part>> parts{state.part_lists, state.heap};
        for (const Part& part : overrides) {
            parts->push_back({declare(state, part.key), part.source});
            require_addable({state, call.operation, &parts->back().key, {}}, part.source);
        }
        const auto is_given = [&](const Column* column) {
            return std::any_of(parts->begin(), parts->end(), [&](const Part& part) {
                return part.key.column == column && !part.key.pair;
            });
        };
        const Slot slot = state.entities.find(call.entity);
        const std::size_t given = parts->size();
        add_required_parts(state, *parts, slot);
        for (std::size_t i = parts->size(); i-- > given;) {
            const Column& required = *(*parts)[i].key.column;
            if (is_shared(required) && holder_for(state, required, slot) != none) parts->erase(i);
        }
        Registry& registry = state.registry;
        if (as_variant && !is_given(registry.prefab))
            parts->push_back({key_of(*registry.prefab), {}});

        copy_.add_node(tree_, 0, {parts->data(), parts->size()});
        if (!is_given(registry.prefab) && !is_given(registry.name) && registry.name->has(slot))
            copy_.add_copy(key_of(*registry.name));
        for (std::size_t node = 1; node < tree_.nodes.size(); ++node) copy_.add_node(tree_, node);
    }

    Entity spawn(std::size_t expected) { return copy_.spawn(expected); }

private:
    static Entity checked(State& state, const Call& call) {
        if (!state.alive(call.entity)) call.fail_dead();
        if (is_component_id(call.entity))
            call.fail(ErrorCode::invalid_argument,
                      ", which stands for a component. Name a prefab.");
        if (is_being_destroyed(state, call.entity))
            call.fail(ErrorCode::being_destroyed,
                      ", which is being destroyed, so nothing can be linked to it. Use "
                      "instantiate() for a plain copy.");
        call.require_unlocked();
        LinkColumns::declare(state);
        return call.entity;
    }

    PrefabTree tree_;
    TreeCopy copy_;
};

}  // namespace

Entity instantiate_linked(Storage& storage, Entity prefab, std::span<const Part> overrides,
                          std::size_t count, Entity* out) {
    State& state = state_of(storage);
    const Call call{state, "instantiate_linked", nullptr, prefab};
    require_possible_count(call, count);
    Entity root;
    const Finally no_newborn{[&] {
        if (count > 1 && !root.is_local()) state.newborn = {};
    }};
    std::optional<LinkedSpawn> plan;
    for (std::size_t done = 0; done < count; ++done) {
        // Only a listener can change the prefab between two instances.
        if (!plan || !state.listeners.empty()) plan.emplace(state, call, overrides, false);
        root = plan->spawn(count - done);
        if (out != nullptr) out[done] = root;
    }
    return root;
}

Entity make_variant(Storage& storage, Entity prefab, std::span<const Part> overrides) {
    const Call call{storage, "make_variant", nullptr, prefab};
    return LinkedSpawn{state_of(storage), call, overrides, true}.spawn(1);
}

Entity find_holder(const Storage& storage, Entity entity, const Key& key) {
    const Column* column = resolve(storage, key).column;
    const Slot slot = storage.entities.find(entity);
    const Slot holder =
        slot != none && column != nullptr ? holder_for(state_of(storage), *column, slot) : none;
    return holder != none ? storage.handle(holder) : Entity{};
}

}  // namespace detail

Entity inherited_from(const World& world, Entity entity, Entity component) {
    return find_holder(detail::Internals::storage(world), entity, detail::key_of(component));
}

void unlink_instance(World& world, Entity instance) {
    using namespace detail;
    State& state = state_of(Internals::storage(world));
    const Call call{state, "unlink_instance", nullptr, instance};
    if (!state.alive(instance)) call.fail_dead();
    call.require_unlocked();
    const LinkColumns links{state};
    const Slot slot = state.entities.find(instance);
    if (slot == none || !is_instance_root(links, slot)) {
        call.fail(ErrorCode::absent,
                  ", which is not the root of a linked instance. For a part, name its "
                  "target<PartOfInstance>().");
    }
    std::vector<Entity> copies;
    for (const Entity part : world.sources<PartOfInstance>(instance)) copies.push_back(part);
    copies.push_back(instance);
    FirstException thrown;
    for (const Entity copy : copies) end_link(state, copy, thrown);
    thrown.rethrow();
}

}  // namespace weft
