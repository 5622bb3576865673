#include "prefab/nesting.hpp"

#include <algorithm>

#include "prefab/held.hpp"
#include "prefab/prefab_tree.hpp"
#include "relations/tree.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

void NestingWalk::list_sources(Entity prefab, std::vector<Entity>& sources) {
    const Slot top = state_.entities.find(prefab);
    bool is_part = true;
    for (Slot slot = top; slot != none; slot = next_in_subtree(state_, top, slot, is_part)) {
        // A local child is no part of a prefab in the simulation.
        is_part = state_.handle(slot).is_local() == prefab.is_local();
        if (!is_part) continue;
        // A part that is used as a prefab changes with the instance that it belongs to.
        const Entity owner = slot == top ? first_target(state_, links_.part_of, slot) : Entity{};
        const Slot root = owner ? state_.entities.find(owner) : slot;
        if (is_instance_root(links_, root))
            sources.push_back(first_target(state_, links_.instance_of, root));
    }
}

Entity NestingWalk::from(Entity start) {
    enum : std::uint8_t { entered, left };
    // A null handle lies on top of each prefab that has been entered.
    std::vector<Entity> stack{start};
    while (!stack.empty()) {
        const Entity prefab = stack.back();
        if (!prefab) {
            stack.pop_back();
            marks_.put(stack.back().bits(), left);
            finished.push_back(stack.back());
            stack.pop_back();
        } else if (const std::uint64_t* mark = marks_.find(prefab.bits())) {
            if (*mark == entered) return prefab;
            stack.pop_back();
        } else {
            marks_.put(prefab.bits(), entered);
            stack.emplace_back();
            list_sources(prefab, stack);
        }
    }
    return {};
}

void NestingWalk::require_from(Entity start, const char* operation) {
    const Entity looped = from(start);
    if (!looped) return;
    Call{state_, operation, nullptr, start}.fail(
        ErrorCode::cycle, ", but the prefab " + to_string(looped) +
                              " contains itself: its tree has a linked instance of it, or of a "
                              "prefab that is built from it. Take that out, or unlink it.");
}

std::vector<Entity> order_prefabs(const State& state, const char* operation,
                                  std::span<const Entity> wanted) {
    HashMap is_wanted{state.heap};
    NestingWalk walk{state};
    for (const Entity prefab : wanted) {
        is_wanted.put(prefab.bits(), 0);
        walk.require_from(prefab, operation);
    }
    std::erase_if(walk.finished, [&](Entity met) { return is_wanted.find(met.bits()) == nullptr; });
    return std::move(walk.finished);
}

bool depends_on(const State& state, const char* operation, Entity top, Entity prefab) {
    HashMap around{state.heap};
    for (Slot slot = state.entities.find(prefab); slot != none; slot = parent_of(state, slot))
        around.put(state.handle(slot).bits(), 0);
    NestingWalk walk{state};
    walk.require_from(top, operation);
    return std::ranges::any_of(walk.finished,
                               [&](Entity met) { return around.find(met.bits()) != nullptr; });
}

}  // namespace weft::detail
