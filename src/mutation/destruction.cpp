// A cascade is a depth-first walk with its stack in the entity table. The entity on top dies once
// nothing that depends on it is left. From the moment it is on the stack, nothing can be added to
// it, removed from it or linked to it, so the walk ends whatever listeners do.
//
// Wherever the order shows, it follows from the order of links, slots and connections, which
// snapshots keep, and never from where a column happens to be listed.

#include "mutation/destruction.hpp"

#include <algorithm>

#include "mutation/inheritance.hpp"
#include "mutation/listener.hpp"
#include "mutation/removal.hpp"
#include "mutation/watch_state.hpp"
#include "storage/mistakes.hpp"

#include "storage/tracker.hpp"

namespace weft::detail {
namespace {

// With more cascading relations than this, a slot's own columns are the shorter list to search.
constexpr std::size_t few_relations = 8;

bool is_permanent(const State& state, Entity entity) {
    return is_component_id(entity) && state.registry.find(entity)->role == Role::type;
}

// Only local entities die with a local one. A relation may have come to cascade after it was
// linked.
bool can_follow(const State& state, Slot leader, Slot slot) {
    const Entity entity = state.handle(slot);
    return entity && !state.is_dying(slot) && !is_permanent(state, entity) &&
           (WEFT_LIKELY(state.entities.local_alive == 0) || entity.is_local() ||
            !state.page(leader).local);
}

// The column for which the entity is the id, or null.
Column* own_column(const State& state, Slot slot) {
    const Entity entity = state.handle(slot);
    return is_component_id(entity) || state.registry.marker->has(slot) ? state.registry.find(entity)
                                                                       : nullptr;
}

Slot next_dependant(const State& state, Slot slot) {
    EdgeId oldest = none;
    const auto consider = [&](const Column& relation) {
        const EdgeId edge = search_edges(state, relation, Side::target, slot, [&](EdgeId id) {
            return can_follow(state, slot, state.edges[id].source());
        });
        if (edge != none &&
            (oldest == none || state.edges[edge].serial < state.edges[oldest].serial))
            oldest = edge;
    };
    if (state.registry.cascading.size() <= few_relations) {
        for (const Column* relation : state.registry.cascading) consider(*relation);
    } else {
        state.for_each_column(slot, [&](const Column& column) {
            if (column.role == Role::incoming &&
                column.owner->traits.on_target_destroyed == Cleanup::destroy)
                consider(*column.owner);
        });
    }
    if (oldest != none) return state.edges[oldest].source();

    const Column* own = own_column(state, slot);
    if (own == nullptr || own->traits.on_destroyed != Cleanup::destroy) return none;
    for (const Column* holders : {own, static_cast<const Column*>(own->outgoing)}) {
        if (holders == nullptr) continue;
        for (Slot holder = holders->next_holder(0); holder != none;
             holder = holders->next_holder(holder + 1)) {
            if (can_follow(state, slot, holder)) return holder;
        }
    }
    return none;
}

// For a target of many relations: one search of them all finds many pairs.
WEFT_NOINLINE void drop_oldest_pairs_to(State& state, Slot slot, FirstException& thrown) {
    struct Found {
        std::uint64_t serial;
        Column* relation;
        EdgeId edge;
    };
    constexpr std::size_t batch = 128;
    const auto is_older = [](const Found& a, const Found& b) { return a.serial < b.serial; };
    Found found[2 * batch];
    Found* end = found;
    std::uint64_t limit = all_bits;
    state.for_each_column(slot, [&](const Column& column) {
        if (column.role != Role::incoming) return;
        search_edges(state, *column.owner, Side::target, slot, [&](EdgeId edge) {
            if (state.edges[edge].serial >= limit) return true;
            *end++ = {state.edges[edge].serial, column.owner, edge};
            if (end != std::end(found)) return false;
            std::nth_element(found, found + batch, end, is_older);
            end = found + batch;
            limit = end->serial;
            return false;
        });
    });
    std::sort(found, end, is_older);
    for (const Found& pair : std::span{found, end}) {
        if (!state.edges.is_current(pair.edge, pair.serial)) continue;
        remove_and_notify(state, *pair.relation, state.edges[pair.edge].source(), pair.edge,
                          OpenChange::Kind::removing, thrown);
    }
}

void drop_pairs_to(State& state, Slot slot, FirstException& thrown) {
    for (;;) {
        std::size_t relations = 0;
        HeldId oldest{nullptr, none};
        state.for_each_column(slot, [&](const Column& column) {
            if (column.role != Role::incoming) return;
            ++relations;
            const EdgeId edge = *head_in(column, slot);
            if (oldest.edge == none || state.edges[edge].serial < state.edges[oldest.edge].serial)
                oldest = {column.owner, edge};
        });
        if (oldest.edge == none) return;
        if (relations > few_relations) {
            drop_oldest_pairs_to(state, slot, thrown);
            continue;
        }
        remove_and_notify(state, *oldest.column, state.edges[oldest.edge].source(), oldest.edge,
                          OpenChange::Kind::removing, thrown);
    }
}

void drop_holders(State& state, Column& own, FirstException& thrown) {
    for (Slot holder = own.next_holder(0); holder != none; holder = own.next_holder(holder)) {
        remove_and_notify(state, own, holder, none, OpenChange::Kind::removing, thrown);
    }
    if (own.outgoing == nullptr) return;
    for (Slot holder = own.outgoing->next_holder(0); holder != none;
         holder = own.outgoing->next_holder(holder)) {
        remove_and_notify(state, own, holder, first_edge(own, Side::source, holder),
                          OpenChange::Kind::removing, thrown);
    }
}

// Calls the on_remove listeners of all that the entity holds, and removes none of it.
void notify_removals(State& state, OpenChange& death, FirstException& thrown) {
    const Slot slot = death.slot;
    for (;;) {
        Column* next = nullptr;
        state.for_each_column(slot, [&](Column& column) {
            Column& id = column.role == Role::outgoing ? *column.owner : column;
            if ((id.hooks & Hook::on_remove) == 0 || id.observers->rank <= death.rank) return;
            if (next == nullptr || id.observers->rank < next->observers->rank) next = &id;
        });
        if (next == nullptr) return;

        const ColumnPin pin{*next};
        death.rank = next->observers->rank;
        const auto tell = [&](EdgeId edge) {
            death.serial = edge != none ? state.edges[edge].serial : 0;
            if (removal_of(state, *next, slot, death.serial) != OpenChange::Kind::reading) return;
            ChangeScope held{state, OpenChange::Kind::reading, next, slot, edge};
            deliver(state, held, Event::remove, thrown);
        };
        if (next->has(slot)) tell(none);
        if (first_edge(*next, Side::source, slot) == none) continue;
        for (LinkWalk walk{state, next->id, Side::source, death.entity}; walk.current();
             walk.advance())
            tell(walk.edge());
    }
}

// Returns whether user code may have run.
bool erase_silently(State& state, Column& column, Slot slot, EdgeId edge) {
    // The slot's own farewell is always on the chain.
    const bool alone = state.open_changes->outer == nullptr;
    if (alone && edge != none && state.edges.value(edge) == nullptr) {
        unlink(state, column, edge);
        return false;
    }
    if (alone && edge == none && column.type->destroy == nullptr && !column.is_sparse()) {
        column.erase(slot);
        return false;
    }
    ChangeScope held{state, OpenChange::Kind::reading, &column, slot, edge};
    erase_in_scope(state, held);
    return held.home != nullptr && held.home->type->destroy != nullptr;
}

// Takes the slot out of a column or, for an index, out of one of its pairs.
bool strip_one(State& state, Column& column, Slot slot) {
    mark_trackers(column, slot);
    if (column.role != Role::outgoing && column.role != Role::incoming)
        return erase_silently(state, column, slot, none);
    const EdgeId edge = *head_in(column, slot);
    return erase_silently(state, *column.owner, state.edges[edge].source(), edge);
}

// Empties the slot. A destructor may reorder the page's list, so the search then starts over.
void strip(State& state, OpenChange& death) {
    const Slot slot = death.slot;
    const std::uint32_t offset = offset_of(slot);
    Page& page = state.page(slot);
    death.rank = all_bits;
    clear_bit(page.live, offset);
    // A destructor that uses an index must not find it, whichever of its values goes first.
    if (WEFT_UNLIKELY(state.trackers != nullptr))
        state.for_each_column(slot, [&](const Column& column) { mark_trackers(column, slot); });
    for (bool again = true; std::exchange(again, false);) {
        for (std::size_t i = page.blocks_for(offset).size(); i-- > 0;) {
            while (i < page.blocks.size() && page.blocks[i]->has(offset))
                again |= strip_one(state, *page.blocks[i]->column, slot);
        }
        for (auto node = RareIdLists::first(page, offset); node != none;
             node = RareIdLists::first(page, offset)) {
            again |= strip_one(state, *state.rare_ids[node].column, slot);
        }
    }
    clear_bit(page.in_prefab, offset);
    clear_bit(page.in_minor, offset);
    if (test_bit(page.remembered, offset)) {
        clear_bit(page.remembered, offset);
        for (Reader* reader : state.removal_readers) {
            reader->pending.reset(slot);
            reader->taken.reset(slot);
        }
        forget_in_watches(state, slot, death.entity);
    }
    state.changed();
}

void finish(State& state, Slot slot, FirstException& thrown) {
    if (state.registry.instance_of != nullptr) release_instances(state, slot, thrown);
    drop_pairs_to(state, slot, thrown);
    Column* own = own_column(state, slot);
    if (own != nullptr) {
        ++own->pins;
        drop_holders(state, *own, thrown);
    }
    ChangeScope death{state, OpenChange::Kind::dying, nullptr, slot};
    if (test_bit(state.page(slot).remembered, offset_of(slot))) update_watches(state, slot, thrown);
    if (!state.listeners.empty()) notify_removals(state, death, thrown);
    strip(state, death);

    state.page(slot).handles[offset_of(slot)] = {};
    state.entities.retire(death.entity);
    if (own == nullptr) return;
    own->retired = own->role == Role::defined;
    --own->pins;
    state.registry.release_if_unused(*own);
}

// The hooks for which a dying holder needs the general path. Watches and change filters that must
// hear of a death have the slot in Page::remembered.
constexpr std::uint32_t death_hooks = Hook::on_remove | Hook::general;

// The relation of a block, if that says no more than that the slot has one pair that no one hears
// of.
Column* unobserved_relation(const State& state, Block& block, std::uint32_t offset) {
    const Column& column = *block.column;
    if (column.role != Role::outgoing || column.is_sparse() ||
        (column.owner->hooks & death_hooks) != 0)
        return nullptr;
    const EdgeId edge = values_of<Outgoing>(&block)[offset].first;
    return state.edges[edge].next[Side::source] == edge && state.edges.value(edge) == nullptr
               ? column.owner
               : nullptr;
}

// Destroys an entity that nothing depends on and no one is to hear of. No other change may be
// running user code.
WEFT_INLINE bool destroy_unobserved(State& state, Slot slot, Entity entity) {
    Page& page = state.page(slot);
    const std::uint32_t offset = offset_of(slot);
    const std::uint32_t w = offset / 64;
    const Word bit = bit_of(offset);
    if ((page.live[w] & ~page.remembered[w] & bit) == 0 || RareIdLists::first(page, offset) != none)
        return false;

    Column* relation = nullptr;
    for (Block* block : page.blocks_for(offset)) {
        Column& column = *block->column;
        if (WEFT_LIKELY(column.hooks == 0) || (block->words[w] & bit) == 0) continue;
        column.touch(*block, state.slot_table.stamp);
        mark_trackers(column, slot);
        if ((column.hooks & death_hooks) == 0) continue;
        if (relation != nullptr) return false;
        relation = unobserved_relation(state, *block, offset);
        if (relation == nullptr) return false;
    }

    if (relation != nullptr) {
        unlink(state, *relation, first_edge(*relation, Side::source, slot));
        page.in_prefab[w] &= ~bit;
    }
    const std::span<Block* const> blocks = page.blocks_for(offset);
    // From the back, as closing a block moves a later one into its place.
    for (std::size_t i = blocks.size(); i-- > 0;) {
        Block& block = *blocks[i];
        if (WEFT_UNLIKELY(block.clear_unflagged(w, bit))) block.column->close_block(block);
    }
    page.in_minor[w] &= ~bit;
    page.live[w] &= ~bit;
    page.handles[offset] = {};
    state.entities.retire(entity);
    state.slot_table.vacate(page, w, bit, 1);
    state.changed_only(slot);
    return true;
}

WEFT_NOINLINE bool destroy_and_notify(State& state, Entity entity) {
    const Call call{state, "destroy", nullptr, entity};
    if (!state.alive(entity)) return call.skip_dead();
    if (is_permanent(state, entity)) {
        call.fail(
            ErrorCode::invalid_id,
            ", which stands for the type " + spell(state, key_of(entity)) +
                " and lasts as long as the world. To take it from its holders, use remove_all().");
    }
    if (is_being_destroyed(state, entity)) return false;
    call.require_unlocked();
    FirstException thrown;
    cascade(state, slot_for(state, entity), thrown);
    thrown.rethrow();
    return true;
}

}  // namespace

void cascade(State& state, Slot root, FirstException& thrown) noexcept {
    const bool outermost = state.busy == 0;
    const UserCodeScope busy{state};
    EntityTable& stack = state.entities;
    const std::uint32_t floor = stack.dying_count;
    const auto push = [&](Slot slot) {
        set_bit(state.page(slot).dying, offset_of(slot));
        stack.push_dying(slot);
    };
    push(root);
    while (stack.dying_count > floor) {
        const Slot slot = stack.top_dying();
        const Slot dependant = next_dependant(state, slot);
        if (dependant == none) --stack.dying_count;
        const Slot next = dependant != none ? dependant : slot;
        if (outermost && destroy_unobserved(state, next, state.handle(next))) {
            clear_bit(state.page(next).dying, offset_of(next));
        } else if (dependant != none) {
            push(dependant);
        } else {
            finish(state, slot, thrown);
        }
    }
}

void discard(State& state, Slot slot) noexcept {
    set_bit(state.page(slot).dying, offset_of(slot));
    ChangeScope death{state, OpenChange::Kind::dying, nullptr, slot};
    strip(state, death);
}

bool destroy(Storage& storage, Entity entity) {
    State& state = state_of(storage);
    const Slot slot = state.entities.locate(entity);
    return (slot < slot_limit && state.busy == 0 && destroy_unobserved(state, slot, entity)) ||
           destroy_and_notify(state, entity);
}

bool destroy_page_unobserved(State& state, Page& page, const Word* mask) noexcept {
    const auto overlaps = [&](const Word* words) {
        Word shared = 0;
        for (std::uint32_t w = 0; w < page_words; ++w) shared |= words[w] & mask[w];
        return shared != 0;
    };
    if (state.busy != 0 || overlaps(page.remembered)) return false;
    for (Block* block : page.blocks) {
        if (block->column->hooks == 0 || !overlaps(block->words)) continue;
        if ((block->column->hooks & death_hooks) != 0) return false;
        block->column->touch(*block, state.slot_table.stamp);
        mark_among(*block, mask);
    }
    for (std::uint32_t w = 0; w < page_words && page.rare_ids != nullptr; ++w) {
        for (const std::uint32_t bit : SetBits{mask[w]}) {
            if (page.rare_ids[w * 64 + bit] != none) return false;
        }
    }
    for (std::size_t i = page.blocks.size(); i-- > 0;) {
        Block& block = *page.blocks[i];
        for (const std::uint32_t w : SetBits{block.occupied}) block.clear_unflagged(w, mask[w]);
        block.column->close_block(block);
    }
    for (std::uint32_t w = 0; w < page_words; ++w) {
        const Word bits = mask[w];
        if (bits == 0) continue;
        for (const std::uint32_t bit : SetBits{bits})
            state.entities.retire(std::exchange(page.handles[w * 64 + bit], {}));
        page.live[w] &= ~bits;
        state.slot_table.vacate(page, w, bits, count_bits(bits));
    }
    state.changed();
    return true;
}

void destroy_everything(State& state) noexcept {
    FirstException ignored;
    const bool only_components = state.entities.size() == 0;
    const LoopGuard loop{&state};
    const std::uint64_t clock = state.birth_clock;
    for (std::uint32_t number = 0; number < state.slot_table.pages.size(); ++number) {
        Page& page = *state.slot_table.pages[number];
        if (page.group == nullptr || page.group->kind == Group::Kind::guests ||
            (page.group == &state.slot_table.components()) != only_components)
            continue;
        if (!only_components && page.last_born <= clock &&
            destroy_page_unobserved(state, page, page.live))
            continue;
        for (std::uint32_t offset = 0; offset < page.capacity; ++offset) {
            if (page.handles[offset] && !page.born_since(clock, offset))
                cascade(state, number * page_slots + offset, ignored);
        }
    }
}

}  // namespace weft::detail
