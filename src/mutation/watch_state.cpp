#include "mutation/watch_state.hpp"

#include <weft/detail/query/cursor.hpp>

#include "mutation/listener.hpp"
#include "mutation/watch_chains.hpp"
#include "relations/tree.hpp"

namespace weft::detail {
namespace {

// Whether the slot holds the id and will go on doing so.
bool keeps(const State& state, const Key& key, Slot slot) {
    if (!key.pair)
        return holds(state, key, slot) &&
               removal_of(state, *key.column, slot, 0) == OpenChange::Kind::reading;
    return any_pair(state, key, slot, [&](const Column& relation, EdgeId edge) {
        const OpenChange::Kind removal =
            removal_of(state, relation, slot, state.edges[edge].serial);
        return removal == OpenChange::Kind::reading ||
               (removal == OpenChange::Kind::replacing && key.target == any);
    });
}

bool will_pass(const State& state, const WatchState& watch, const Term& term, Slot slot) {
    const Key key = current_key(state, term);
    if (const Chain* chain = chain_of(watch.chains, term);
        chain != nullptr && Route{}.find(state, term, key))
        return chain->members.has(slot);
    if (term.test == Test::holds) return keeps(state, key, slot);
    const Key has_parent{nullptr, nullptr, state.registry.child_of, state.registry.child_of->id,
                         any,     true};
    return keeps(state, has_parent, slot) && keeps(state, key, parent_of(state, slot));
}

bool should_be_member(const State& state, const WatchState& watch, Slot slot) {
    for (const Column* column : watch.required) {
        if (!column->has(slot)) return false;
    }
    if (!matches(watch.spec, slot, watch.chains) || dying_change_of(state, slot) != nullptr)
        return false;
    bool in_group = false;
    for (const Term& term : watch.spec.terms()) {
        if (term.op == Op::require && !will_pass(state, watch, term, slot)) return false;
        if (term.op >= Op::alternative) in_group = in_group || will_pass(state, watch, term, slot);
        if (term.op == Op::last_alternative && !std::exchange(in_group, false)) return false;
    }
    return true;
}

void update(State& state, WatchState& watch, Slot slot, FirstException& thrown) {
    const bool member = watch.members.has(slot);
    if (member == should_be_member(state, watch, slot) || (!member && state.is_dying(slot))) return;
    SlotSet& undone = member ? watch.entered : watch.exited;
    if (undone.has(slot)) {
        undone.reset(slot);
    } else {
        (member ? watch.exited : watch.entered).set(slot);
    }
    if (member) {
        watch.members.reset(slot);
        --watch.member_count;
    } else {
        watch.members.set(slot);
        ++watch.member_count;
    }
    const WatchCall call{watch};
    const UserCodeScope busy{state};
    emit(state, member ? watch.on_exit : watch.on_enter, state.handle(slot), {}, nullptr, thrown);
}

LinkInterest interest_of(const QuerySpec& spec) {
    bool aimed = true;
    bool anchored = false;
    for (const Term& term : spec.terms()) {
        if (term.op == Op::optional) continue;
        if (term.test >= Test::below || (term.test == Test::parent_holds && term.key.pair))
            return LinkInterest::broad;
        aimed &= term.test == Test::holds && term.key.target != any;
        anchored |= term.op == Op::require && term.exact && !term.key.pair;
    }
    return aimed ? LinkInterest::aimed : anchored ? LinkInterest::anchored : LinkInterest::broad;
}

bool may_concern(const WatchState& watch, Entity target) {
    if (watch.interest != LinkInterest::aimed || watch.chains != nullptr || !target ||
        target == any)
        return true;
    const std::span<const Term> terms = watch.spec.terms();
    return std::any_of(terms.begin(), terms.end(),
                       [&](const Term& term) { return term.key.target == target; });
}

void update_each(State& state, const Vector<WatchState*>& watches, Slot slot,
                 FirstException& thrown, Entity target = {}) {
    for_each_member(watches, [&](WatchState& watch) {
        if (may_concern(watch, target)) update(state, watch, slot, thrown);
    });
}

}  // namespace

void settle_watches(State& state, FirstException& thrown) noexcept {
    while (std::exchange(state.has_unsettled, false)) {
        for (Slot slot = state.unsettled.next(0); slot != none;
             slot = state.unsettled.next(slot + 1)) {
            state.unsettled.reset(slot);
            update_each(state, state.watches, slot, thrown);
        }
        // Pages that stay marked would slow down every later search.
        if (!state.has_unsettled) state.unsettled.clear();
    }
}

WatchState::WatchState(State& world, const QuerySpec& query)
    : state(world),
      spec(query),
      serial(++world.serial),
      members(world, true),
      entered(world, true),
      exited(world, true),
      dead(world.heap),
      on_enter(world.heap),
      on_exit(world.heap),
      columns(world.heap),
      required(world.heap) {
    for (const Term& term : spec.terms()) {
        is_open = is_open && (term.op == Op::exclude || term.op == Op::optional);
        if (term.op == Op::require && term.bits != nullptr) required.push_back(term.bits);
    }
    Finally undo{[this] { leave(); }};
    state.open_watches += is_open ? 1 : 0;
    state.watches.push_back(this);
    subscribe(*state.registry.disabled);
    subscribe(*state.registry.prefab);
    if (state.ghosts != nullptr) subscribe(*state.ghosts);
    if (spec.flags.has_parent_term) subscribe(*state.registry.child_of);
    bool any_relation = false;
    for (const Term& term : spec.terms()) {
        any_relation |= term.key.first == any;
        if (term.op != Op::optional && term.key.first != any)
            subscribe(state.registry.open(term.key.first));
        if (term.op != Op::optional && term.test == Test::ancestor_holds)
            subscribe(state.registry.open(term.key.target));
    }
    open_chains(nullptr);
    if (any_relation) state.pair_watches.push_back(this);
    interest = interest_of(spec);
    state.aimed_at.reserve(state.aimed_at.size() + spec.terms().size());
    count_interest(1);
    start_afresh();
    undo.dismiss();
}

void WatchState::subscribe(Column& column) {
    Vector<WatchState*>& listed = column.open_observers().watches;
    if (!listed.empty() && listed.back() == this) return;
    columns.reserve(columns.size() + 1);
    listed.push_back(this);
    columns.push_reserved(&column);
    column.refresh_hooks();
}

void WatchState::open_chains(const Column* relation) {
    if (!spec.flags.may_follow_chains) return;
    for (const Term& term : spec.terms()) {
        if (term.op == Op::optional || chain_of(chains, term) != nullptr) continue;
        const Key key = current_key(state, term);
        const bool will_follow =
            relation != nullptr && key.column == relation && key.pair && key.target != any;
        if (!will_follow && !Route{}.find(state, term, key)) continue;
        auto* chain = state.heap.make<Chain>(state, true);
        chain->term = &term;
        chain->next = std::exchange(chains, chain);
        ++state.watched_chains;
    }
}

void WatchState::start_afresh() {
    for (SlotSet* marks : {&members, &entered, &exited}) marks->clear();
    rebuild_chains(*this);
    Pass pass{spec, Purpose::any_order};
    pass.use_chains(chains);
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words})
            members.set_word(cursor.page->number, w, cursor.mask[w]);
    }
    // Made in a listener: what is on its way out is no member, as no exit would follow.
    for (const OpenChange* change = state.open_changes; change != nullptr; change = change->outer) {
        if (!should_be_member(state, *this, change->slot)) members.reset(change->slot);
    }
    reported = member_count = members.count();
    dead.clear();
    dead_reported = 0;
    dead.reserve(reported);
}

void WatchState::count_interest(int change) noexcept {
    counted_ = change > 0;
    bool any_relation = false;
    for (const Term& term : spec.terms()) {
        any_relation |= term.key.first == any;
        if (interest != LinkInterest::aimed || !term.key.pair) continue;
        const std::uint64_t target = term.key.target.bits();
        const std::uint64_t* before = state.aimed_at.find(target);
        const std::uint64_t count =
            (before != nullptr ? *before : 0) + static_cast<std::uint64_t>(change);
        // Erased first, so that the map never needs room for one more.
        if (before != nullptr) state.aimed_at.erase(target);
        if (count != 0) state.aimed_at.put(target, count);
    }
    if (interest == LinkInterest::aimed) return;
    const auto tally = [&](LinkAudience& audience) {
        (interest == LinkInterest::broad ? audience.broad : audience.anchored) +=
            static_cast<std::uint32_t>(change);
    };
    if (any_relation) tally(state.pair_audience);
    for (Column* column : columns) tally(column->observers->audience);
}

void WatchState::leave() noexcept {
    if (counted_) count_interest(-1);
    state.open_watches -= is_open ? 1 : 0;
    state.watches.remove(this);
    state.pair_watches.remove(this);
    for (; chains != nullptr; --state.watched_chains)
        state.heap.destroy(std::exchange(chains, chains->next));
    for (Column* column : columns) {
        column->observers->watches.remove(this);
        column->refresh_hooks();
        state.registry.release_if_unused(*column);
    }
}

void WatchState::close() noexcept {
    const WatchCall call{*this};
    closed = true;
    leave();
    for (Signal* signal : {&on_enter, &on_exit}) {
        while (!signal->empty()) disconnect(state, signal->back()->serial);
    }
}

bool link_concerns_watches(const State& state, const Column& relation, Slot source, Entity target) {
    LinkAudience audience = state.pair_audience;
    if ((relation.hooks & Hook::watched) != 0) {
        if (relation.traits.transitive && state.watched_chains != 0) return true;
        audience.broad += relation.observers->audience.broad;
        audience.anchored += relation.observers->audience.anchored;
    }
    if (audience.broad != 0 || state.aimed_at.find(target.bits()) != nullptr) return true;
    bool holds_anchor = false;
    if (audience.anchored != 0) {
        state.for_each_column(
            source, [&](const Column& held) { holds_anchor |= (held.hooks & Hook::watched) != 0; });
    }
    return holds_anchor;
}

void update_watches(State& state, Column& column, Slot slot, Entity target,
                    FirstException& thrown) noexcept {
    const bool pair = static_cast<bool>(target);
    if (pair && target != any && !link_concerns_watches(state, column, slot, target))
        return settle_watches(state, thrown);
    if ((column.hooks & Hook::watched) != 0) {
        const Vector<WatchState*>& watches = column.observers->watches;
        if (!pair) move_chain_goals(state, column, slot);
        if (std::any_of(watches.begin(), watches.end(),
                        [](auto* watch) { return watch->spec.flags.has_parent_term; }) &&
            &column != state.registry.child_of) {
            for_each_edge(state, *state.registry.child_of, Side::target, slot, [&](EdgeId edge) {
                state.unsettled.set(state.edges[edge].source());
                state.has_unsettled = true;
            });
        }
        update_each(state, watches, slot, thrown, target);
    }
    if (pair) update_each(state, state.pair_watches, slot, thrown, target);
    settle_watches(state, thrown);
}

void update_watches(State& state, Slot slot, FirstException& thrown) noexcept {
    update_each(state, state.watches, slot, thrown);
}

void forget_in_watches(State& state, Slot slot, Entity entity) noexcept {
    for (WatchState* watch : state.watches) {
        for (Chain* chain = watch->chains; chain != nullptr; chain = chain->next)
            chain->members.reset(slot);
        if (!watch->exited.has(slot)) continue;
        watch->exited.reset(slot);
        watch->dead.push_reserved(entity);
        --watch->reported;
    }
}

}  // namespace weft::detail
