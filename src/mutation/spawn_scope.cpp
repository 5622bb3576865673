#include "mutation/spawn_scope.hpp"

#include "mutation/destruction.hpp"
#include "mutation/insertion.hpp"
#include "mutation/listener.hpp"
#include "mutation/local_rules.hpp"
#include "mutation/symmetry.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"
#include "relations/tree.hpp"

namespace weft::detail {

SpawnScope::~SpawnScope() {
    if (published_) return;
    while (issued_ != 0) state_.entities.revoke(std::exchange(handle_at(--issued_), {}));
    while (!lists_->slots.empty()) discard(state_, lists_->slots.pop_back());
}

Entity& SpawnScope::handle_at(std::size_t position) const {
    const Slot slot = lists_->slots[position];
    return state_.page(slot).handles[offset_of(slot)];
}

Slot SpawnScope::add_entity(Group& group) {
    lists_->slots.reserve(lists_->slots.size() + 1);
    const Slot slot = state_.slot_table.take(group);
    lists_->slots.push_reserved(slot);
    Page& page = state_.page(slot);
    if (state_.loops != 0) page.provide(page.born, std::uint64_t{0});
    return slot;
}

void SpawnScope::add(const Call& call, Slot slot, const Source& source, Slot target) {
    const Key& key = *call.key;
    // Constructors of earlier values may have destroyed an id or a target.
    const auto gone = [&](Entity party) {
        if (party && is_being_destroyed(state_, party)) return !call.skip_dying(party);
        return party && !state_.alive(party);
    };
    if ((key.type == nullptr && gone(key.first)) || gone(key.target)) return;
    Column& column = key.column != nullptr && key.column->role != Role::entity
                         ? *key.column
                         : state_.registry.open(key.first);
    const auto refuse_twice = [&](bool twice) {
        if (twice)
            call.fail(
                ErrorCode::invalid_argument,
                " lists that id twice, or two targets of an exclusive relation. Leave one out.");
    };
    // A target given by its slot is a copy, which is local only if its original's owner is.
    if (target == none) require_no_local_owner(call, column, slot);
    EdgeId edge = none;
    if (key.pair) {
        if (column.traits.symmetric) {
            require_ordinary_ends(call, {}, key.target);
            lists_->symmetric.reserve(lists_->symmetric.size() + 1);
        }
        if (target == none) target = slot_for_target(state_, key.target, slot);
        refuse_twice((column.traits.exclusive ? first_edge(column, Side::source, slot)
                                              : find_edge(column, slot, target)) != none);
        Column* home = value_column(state_, key);
        prepare_link(state_, column, slot, target, home != nullptr);
        ChangeScope fresh{state_, column, slot};
        make_in_cell(fresh, home, source);
        if (gone(key.first) || gone(key.target)) return;
        // A guest may have been settled meanwhile.
        if (is_component_id(key.target)) target = state_.entities.find(key.target);
        edge = link_in_scope(state_, fresh, target);
        if (column.traits.symmetric)
            lists_->symmetric.push_back({&column, slot, edge, state_.edges[edge].serial});
        if (&column == state_.registry.child_of)
            refresh_in_prefab(state_, slot, false, [](Slot) {});
    } else {
        refuse_twice(column.has(slot));
        if (!insert_value(call, column, slot, source)) return;
    }
    built_in_place_ |= source.from == nullptr && !column.type->trivial && !state_.page(slot).local;
    note(column, slot, edge);
}

void SpawnScope::add_copies(std::span<Column* const> columns, Slot slot, Slot original) {
    state_.changed();
    for (Column* column : columns) {
        Block& block = column->open_block(page_of(slot));
        block.set(offset_of(slot));
        if (!column->is_tag()) {
            const std::size_t size = column->type->size;
            const std::byte* from = column->values(*column->block(page_of(original)));
            copy_value(column->values(block) + offset_of(slot) * size,
                       from + offset_of(original) * size, size);
        }
        if (WEFT_LIKELY(column->hooks == 0)) continue;
        column->touch(block, state_.slot_table.stamp);
        note(*column, slot, none);
    }
}

void SpawnScope::add_parent(Slot slot, Slot parent) {
    Column& child_of = *state_.registry.child_of;
    const EdgeId edge = link(state_, child_of, slot, parent, nullptr);
    if (is_in_prefab(state_, parent) || state_.registry.prefab->has(parent))
        refresh_in_prefab(state_, slot, false, [](Slot) {});
    note(child_of, slot, edge);
}

void SpawnScope::note(Column& column, Slot slot, EdgeId edge) {
    watched_ |=
        (column.hooks & Hook::watched) != 0 || (edge != none && !state_.pair_watches.empty());
    if ((column.hooks & (Hook::on_add | Hook::filtered)) != 0) {
        lists_->news.push_back({&column, slot, edge, edge != none ? state_.edges[edge].serial : 0});
    }
}

// Left until now, since a copy of a tree or a world brings both directions itself.
void SpawnScope::link_counterparts() {
    std::size_t made = 0;
    for (const auto [relation, slot, edge, serial] : lists_->symmetric) {
        if (!state_.edges.is_current(edge, serial)) continue;
        const Slot target = state_.edges[edge].target();
        if (find_edge(*relation, target, slot) != none) continue;
        if (relation->traits.exclusive && outgoing_of(*relation, target) != nullptr) {
            const Key key = key_of_edge(state_, *relation, edge);
            Call{state_, "spawn", &key, {}}.fail(
                ErrorCode::invalid_argument,
                " names a target that has a partner already, under a relation that is symmetric "
                "and exclusive. To replace that, add the pair once the entity exists.");
        }
        const EdgeId back = link_counterpart(state_, *relation, edge);
        lists_->symmetric[made++] = {relation, target, back, state_.edges[back].serial};
        note(*relation, target, back);
    }
    lists_->symmetric.resize(made);
}

void SpawnScope::issue() {
    for (; issued_ < lists_->slots.size(); ++issued_) {
        const Slot slot = lists_->slots[issued_];
        if (WEFT_UNLIKELY(state_.page(slot).local)) {
            issue_local_run(state_.entities, slot, 1, &handle_at(issued_));
        } else {
            handle_at(issued_) = state_.entities.issue(slot);
        }
    }
}

void SpawnScope::tag_locals() {
    for (const Slot slot : lists_->slots) {
        if (!state_.page(slot).local) continue;
        Column& tag = state_.registry.declare(type_info<Local>);
        if (tag.has(slot)) continue;
        tag.insert(slot);
        note(tag, slot, none);
    }
}

void SpawnScope::publish(const Entity* chosen) {
    const Vector<Slot>& slots = lists_->slots;
    if (state_.entities.locals != nullptr) tag_locals();
    if (!lists_->symmetric.empty()) link_counterparts();
    lists_->holds.reserve(lists_->news.size());
    if (chosen != nullptr) {
        if (state_.entities.record(chosen->index()).slot < slot_limit) {
            Call{state_, "spawn_at", nullptr, *chosen}.fail(
                ErrorCode::index_in_use,
                ", whose index a constructor of its own values took. Reserve the index with "
                "set_id_range().");
        }
        state_.entities.issue_at(*chosen, slots[0]);
        handle_at(0) = *chosen;
    } else {
        issue();
    }
    for (const Slot slot : slots) show(state_, state_.page(slot), offset_of(slot));
    published_ = true;
    for (const Slot slot : slots) {
        const Page& page = state_.page(slot);
        if (page.local) continue;
        return state_.set_newborn(built_in_place_ ? Entity{} : state_.handle(slot), *page.group);
    }
}

void SpawnScope::extend_chains_to_all() {
    for (const Slot slot : lists_->slots) {
        state_.for_each_column(slot, [&](const Column& column) {
            if (column.role != Role::outgoing) return;
            for_each_edge(state_, *column.owner, Side::source, slot,
                          [&](EdgeId edge) { extend_chains(state_, *column.owner, edge); });
        });
    }
}

void SpawnScope::announce() {
    watched_ |= state_.open_watches != 0;
    if (lists_->news.empty() && !watched_) return;
    // Everything is held first: one listener may remove what the next is yet to hear of.
    Vector<OpenChange>& holds = lists_->holds;
    const auto change = [&](Column* column, Slot slot, EdgeId edge) {
        holds.push_reserved({});
        open_change(state_, holds.back(), OpenChange::Kind::reading, column, slot, edge);
    };
    for (const auto& news : lists_->news) {
        const bool pair = news.edge != none;
        if (pair ? !state_.edges.is_current(news.edge, news.serial) : !news.column->has(news.slot))
            continue;
        record_event(*news.column, Event::add, news.slot,
                     pair ? state_.handle(state_.edges[news.edge].target()) : Entity{});
        if ((news.column->hooks & Hook::on_add) != 0) change(news.column, news.slot, news.edge);
    }
    FirstException thrown;
    if (watched_) {
        if (state_.watched_chains != 0) extend_chains_to_all();
        for (const auto& back : lists_->symmetric) {
            extend_chains(state_, *back.column, back.edge);
            state_.unsettled.set(back.slot);
            state_.has_unsettled = true;
        }
        for (const Slot slot : lists_->slots) update_watches(state_, slot, thrown);
        settle_watches(state_, thrown);
    }
    for (OpenChange& held : holds) deliver(state_, held, Event::add, thrown);
    for (std::size_t i = holds.size(); i-- > 0;) close_change(state_, holds[i]);
    thrown.rethrow();
}

void require_possible_count(const Call& call, std::size_t count) {
    if (count < slot_limit) return;
    call.fail(ErrorCode::invalid_argument,
              " asks for " + std::to_string(count) +
                  " entities, but a world holds fewer than 2^31. Ask for fewer.");
}

Group& group_for(State& state, std::span<const Part> parts) {
    const Borrowed<Vector<Column*>> columns{state.column_lists, state.heap};
    for (const Part& part : parts) {
        Column* column = part.key.column;
        if (!part.key.pair && column != nullptr && column->is_paged()) columns->push_back(column);
    }
    if (has_local_tag(parts)) return local_group(state, {columns->data(), columns->size()});
    return state.slot_table.data_group({columns->data(), columns->size()});
}

Recipe& recipe_for(State& state, const TypeKey& key, std::span<const Part> parts) {
    if (void* known = state.types.find(key)) return *static_cast<Recipe*>(known);
    state.types.prepare();
    state.recipes.reserve(state.recipes.size() + 1);
    Recipe made{state.heap};
    made.group = &group_for(state, parts);
    for (const Part& part : parts) made.columns.push_back(part.key.column);
    state.recipes.push_reserved(state.heap.make<Recipe>(std::move(made)));
    state.types.insert(key, state.recipes.back());
    return *state.recipes.back();
}

}  // namespace weft::detail
