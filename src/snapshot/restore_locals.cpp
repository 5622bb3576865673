// A frame has nothing of local entities but the places of their pages, and their edges, which lie
// among the rest. Those edges are dropped, and the world's present ones carried over as transient
// pairs are.

#include "mutation/local_pages.hpp"
#include "mutation/local_rules.hpp"
#include "relations/local_links.hpp"
#include "relations/tree.hpp"
#include "snapshot/restoration.hpp"

namespace weft::detail {

// Pages collide only if the frame is another world's, or a compaction has given some back since.
void Restoration::plan_local_pages() {
    const Vector<std::uint32_t>& saved = frame_.page_groups;
    if (state_.entities.locals == nullptr && std::ranges::count(saved, local_page) == 0) return;
    for (const Page* page : local_pages(state_)) {
        if (page->number >= saved.size()) break;
        if (page->group == nullptr || saved[page->number] == local_page) continue;
        raise_local_pages(state_, page->number, static_cast<std::uint32_t>(saved.size()));
        break;
    }
    reserve_page_lists(state_);
}

bool Restoration::stays_for_locals(const Column& column) const {
    return survives(column) && (own_ || column.role != Role::entity || column.id.is_local());
}

Slot Restoration::kept_slot(Entity entity) const {
    return own_ || entity.is_local() ? saved_slot(entity) : none;
}

// A guest must not take a page that the frame needs.
Slot Restoration::plan_guest(Entity id) {
    const Slot present = state_.entities.find(id);
    if (state_.page(present).local) return present;
    for (const RestorePlan::Guest guest : plan_.guests) {
        if (guest.id == id) return guest.slot;
    }
    Vector<Page*>& free_pages = state_.entities.locals->free_pages;
    const auto is_needed = [&](const Page* page) {
        return page->number < frame_.page_groups.size() &&
               frame_.page_groups[page->number] != local_page;
    };
    plan_.guests.reserve(plan_.guests.size() + 1);
    if (std::all_of(free_pages.begin(), free_pages.end(), is_needed)) {
        state_.slot_table.add_page(true);
        reserve_page_lists(state_);
    }
    const Finally relist{[&] { relist_pages(state_); }};
    while (is_needed(free_pages.back())) free_pages.pop_back();
    plan_.guests.push_reserved({id, take_guest_slot(state_, plan_.guests.size())});
    return plan_.guests.back().slot;
}

void Restoration::plan_local_pairs(Column& relation) {
    const SavedColumn* saved = plan_.bindings[relation.position].saved;
    const bool carries =
        stays_for_locals(relation) &&
        (saved == nullptr || !saved->traits.symmetric || relation.traits.symmetric);
    const std::size_t first = plan_.carried_pairs.size();
    for_each_local_pair(state_, relation, [&](EdgeId id) {
        has_transient_pairs_ = true;
        const Edge& edge = state_.edges[id];
        const Key key = key_of_edge(state_, relation, id);
        const Entity source = state_.handle(edge.source());
        const Slot from = carries ? kept_slot(source) : none;
        Slot to = kept_slot(key.target);
        if (from != none && source.is_local() && is_component_id(key.target)) {
            to = saved_slot(key.target);
            if (to == none && survives(*state_.registry.find(key.target)))
                to = plan_guest(key.target);
        }
        void* value = state_.edges.value(id);
        Column* home = value != nullptr ? value_column(state_, key) : nullptr;
        if (from != none && to != none) {
            plan_.carried_pairs.push_back({&relation, from, to, edge.serial, value, home});
        } else if (home != nullptr) {
            plan_.lost.push_back({home, value});
        } else if (&relation == state_.registry.instance_of && source.is_local()) {
            plan_.bequests.add(state_, edge.source());
        }
    });
    pin_carried_pairs(relation, first);
}

void Restoration::commit_guests() noexcept {
    if (state_.entities.locals == nullptr) return;
    HashMap& guests = state_.entities.locals->guests;
    for (std::size_t i = 0; !guests.empty() && i < state_.registry.columns.size(); ++i) {
        const Column& column = *state_.registry.columns[i];
        const std::uint64_t* bits = guests.find(column.id.index());
        if (bits == nullptr || (!column.retired && saved_slot(column.id) == none)) continue;
        const Slot slot = Record::unpack(*bits).slot;
        guests.erase(column.id.index());
        state_.page(slot).handles[offset_of(slot)] = {};
        state_.slot_table.vacate(slot);
    }
    for (const RestorePlan::Guest guest : plan_.guests) seat_guest(state_, guest.id, guest.slot);
}

void Restoration::drop_local_remnants() noexcept {
    for (const LocalPair pair : frame_.local_pairs) {
        drop_remnant(state_, pair.relation ? &column_for(pair.relation) : nullptr, pair.edge,
                     pair.source_saved, pair.target_saved);
    }
}

// A local entity may have lost its parent, or that may have become a prefab or ceased to be one.
void Restoration::refresh_local_prefabs() noexcept {
    const Column& children = *state_.registry.child_of->outgoing;
    const bool any_prefab = !state_.registry.prefab->empty();
    for (const Page* page : local_pages(state_)) {
        Word suspects[page_words];
        for (std::uint32_t w = 0; w < page_words; ++w)
            suspects[w] = page->in_prefab[w] | (any_prefab ? children.word(page->number, w) : 0);
        for_each_offset(suspects, [&](std::uint32_t offset) {
            refresh_in_prefab(state_, page->number * page_slots + offset, false, [](Slot) {});
        });
    }
}

}  // namespace weft::detail
