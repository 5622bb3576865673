#include "doors/view_parts.hpp"

#include <algorithm>

#include <weft/detail/query/cursor.hpp>

namespace weft::detail {
namespace {

std::vector<Slot> simulated_matches(const QuerySpec& query) {
    std::vector<Slot> slots;
    Pass pass{query, Purpose::inspect};
    for (Cursor cursor{pass}; cursor.next();) {
        if (cursor.page->local) continue;
        for (const std::uint32_t w : SetBits{cursor.words}) {
            for (const std::uint32_t bit : SetBits{cursor.mask[w] & ~cursor.page->dying[w]})
                slots.push_back(cursor.page->number * page_slots + w * 64 + bit);
        }
    }
    return slots;
}

}  // namespace

MatchList::MatchList(const QuerySpec& query)
    : world(&query.storage()),
      slots(simulated_matches(query)),
      may_anchor(!query.flags.read_only && atomic_read(query.storage().busy) < Storage::lock_unit) {
    const Registry& registry = query.storage().registry;
    const bool of_subtree = std::ranges::any_of(
        query.terms(), [](const Term& term) { return term.test == Test::below; });
    if (!of_subtree || query.flags.filtered ||
        (registry.disabled->empty() && registry.prefab->empty()))
        return;
    QuerySpec wider = query;
    wider.flags.sees_disabled = wider.flags.sees_prefabs = true;
    hidden = simulated_matches(wider).size() - slots.size();
}

bool is_prefab_part(WorldView world, Slot slot) {
    return world.prefabs().has(slot) || is_in_prefab(state_of(world), slot);
}

PathHolder find_holder(WorldView world, std::string_view path, bool among_prefabs) {
    return find_path_holder(state_of(world), path, among_prefabs);
}

std::uint64_t anchor_of(WorldView world, Entity entity) {
    const auto* anchors = find_hidden_resource<Anchors>(state_of(world));
    return anchors != nullptr ? anchors->of(entity) : 0;
}

bool has_anchor(WorldView world, Anchor anchor) {
    if (anchor.number == 0 || !world.alive(anchor.entity)) return false;
    const auto* log = find_hidden_resource<AnchorLog>(state_of(world));
    return anchor_of(world, anchor.entity) == anchor.number ||
           (log != nullptr && log->has_kept(anchor));
}

std::vector<Anchor> list_anchors(WorldView world) {
    const auto* anchors = find_hidden_resource<Anchors>(state_of(world));
    return anchors != nullptr ? anchors->list(state_of(world)) : std::vector<Anchor>{};
}

NewAnchors::NewAnchors(WorldView world, std::vector<Anchor> anchors) {
    if (anchors.empty()) return;
    State& state = const_cast<State&>(state_of(world));
    open_anchor_log(state).add(state, anchors);
    Anchors& present = open_anchors(state);
    before_ = present;
    present.add(state, std::move(anchors));
    changed_ = &present;
}

NewAnchors::~NewAnchors() {
    if (changed_ != nullptr) *changed_ = std::move(before_);
}

}  // namespace weft::detail
