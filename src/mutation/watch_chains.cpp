#include "mutation/watch_chains.hpp"

#include "mutation/watch_state.hpp"

namespace weft::detail {
namespace {

// As everywhere in a watch, what is being removed is gone for a term that wants it and present for
// one that excludes it. A pair that is being replaced counts until the next is in its place.
class ChainUpdate {
public:
    ChainUpdate(State& state, Chain& chain, const Route& route)
        : state_(state),
          chain_(chain),
          route_(route),
          looks_ahead_(chain.term->op != Op::exclude && state.open_changes != nullptr) {}

    void link(EdgeId edge) {
        const Slot source = state_.edges[edge].source();
        if (chain_.members.has(source) || !supports(edge)) return;
        chain_.goals.clear();
        admit(source);
    }

    void unlink(Slot source) {
        if (!chain_.members.has(source) || (is_tree() && is_supported(source))) return;
        withdraw(source, !is_goal(source));
    }

    void move_goal(Slot holder) {
        if (first_edge(*route_.relation, Side::target, holder) == none) return;
        if (is_goal(holder)) {
            chain_.goals.clear();
            admit_below(holder);
        } else if (!is_tree() || !chain_.members.has(holder)) {
            withdraw(holder, true);
        }
    }

private:
    [[nodiscard]] bool is_tree() const { return route_.relation == state_.registry.child_of; }
    [[nodiscard]] bool is_going(const Column& column, Slot slot, std::uint64_t serial) const {
        return looks_ahead_ &&
               removal_of(state_, column, slot, serial) == OpenChange::Kind::removing;
    }
    [[nodiscard]] bool stays(EdgeId id) const {
        const Edge& edge = state_.edges[id];
        return !is_going(*route_.relation, edge.source(), edge.serial);
    }
    [[nodiscard]] bool is_goal(Slot slot) const {
        return route_.is_goal(slot) &&
               (route_.holders == nullptr || !is_going(*route_.holders, slot, 0));
    }
    [[nodiscard]] bool supports(EdgeId edge) const {
        const Slot target = state_.edges[edge].target();
        return (chain_.members.has(target) || is_goal(target)) && stays(edge);
    }
    [[nodiscard]] bool is_supported(Slot slot) const {
        return search_edges(state_, *route_.relation, Side::source, slot,
                            [&](EdgeId edge) { return supports(edge); }) != none;
    }

    void unsettle(Slot slot) {
        state_.unsettled.set(slot);
        state_.has_unsettled = true;
    }
    void mark(Slot slot) {
        chain_.members.set(slot);
        if (!chain_.goals.has(slot)) unsettle(slot);
    }
    void admit(Slot slot) {
        mark(slot);
        admit_below(slot);
    }
    void admit_below(Slot top) {
        follow_links(state_, *route_.relation, Side::target, top, chain_.waiting,
                     [&](EdgeId edge, Slot slot) {
                         if (chain_.members.has(slot) || !stays(edge)) return Onward::pass;
                         mark(slot);
                         return slot != top ? Onward::enter : Onward::pass;
                     });
    }

    // On a cycle, members would vouch for each other. So all that may have depended on `top` are
    // taken out first, and then those that have another way to a goal come back.
    void withdraw(Slot top, bool with_all_below) {
        SlotSet& doubted = chain_.goals;
        doubted.clear();
        const auto doubt = [&](Slot slot) {
            if (!chain_.members.has(slot)) return false;
            chain_.members.reset(slot);
            doubted.set(slot);
            return true;
        };
        doubt(top);
        if (with_all_below) {
            follow_links(state_, *route_.relation, Side::target, top, chain_.waiting,
                         [&](EdgeId, Slot slot) {
                             return doubt(slot) && !is_goal(slot) ? Onward::enter : Onward::pass;
                         });
        }
        for (Slot slot = doubted.next(0); slot != none; slot = doubted.next(slot + 1)) {
            if (!chain_.members.has(slot) && is_supported(slot)) admit(slot);
        }
        for (Slot slot = doubted.next(0); slot != none; slot = doubted.next(slot + 1)) {
            if (!chain_.members.has(slot)) unsettle(slot);
        }
    }

    State& state_;
    Chain& chain_;
    const Route& route_;
    bool looks_ahead_;
};

// Calls `visit(Chain&, const Route&)` for each chain of a watch whose term still follows chains.
template <class Visit> void for_each_chain(const WatchState& watch, Visit visit) {
    for (Chain* chain = watch.chains; chain != nullptr; chain = chain->next) {
        Route route;
        if (route.find(watch.state, *chain->term, current_key(watch.state, *chain->term)))
            visit(*chain, route);
    }
}

// Calls `change(ChainUpdate&)` for each chain that has the column in this part of its route.
template <class Change>
void update_chains(State& state, const Column& column, const Column* Route::* part, Change change) {
    if (state.watched_chains == 0 || (column.hooks & Hook::watched) == 0) return;
    for (const WatchState* watch : column.observers->watches) {
        for_each_chain(*watch, [&](Chain& chain, const Route& route) {
            if (route.relation == nullptr || route.*part != &column) return;
            ChainUpdate update{state, chain, route};
            change(update);
        });
    }
}

}  // namespace

void extend_chains(State& state, const Column& relation, EdgeId edge) noexcept {
    update_chains(state, relation, &Route::relation, [&](ChainUpdate& chain) { chain.link(edge); });
}

void cut_chains(State& state, const Column& relation, Slot source) noexcept {
    update_chains(state, relation, &Route::relation,
                  [&](ChainUpdate& chain) { chain.unlink(source); });
}

void move_chain_goals(State& state, const Column& column, Slot holder) noexcept {
    update_chains(state, column, &Route::holders,
                  [&](ChainUpdate& chain) { chain.move_goal(holder); });
}

// Inside a listener, what is being removed counts until the cut that follows its removal.
void rebuild_chains(WatchState& watch) noexcept {
    for (Chain* chain = watch.chains; chain != nullptr; chain = chain->next) chain->clear();
    for_each_chain(watch,
                   [&](Chain& chain, const Route& route) { chain.build(watch.state, route); });
}

}  // namespace weft::detail
