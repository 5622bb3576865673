#include "query/chain.hpp"

#include <mutex>

#include <weft/detail/query/cursor.hpp>

#include "query/matcher.hpp"

namespace weft::detail {
namespace {

// A climb of this many steps costs less than a look at the chain.
constexpr std::size_t short_climb = 8;
constexpr std::size_t any_length = ~std::size_t{0} - 1;

WEFT_INLINE Climb climb(const Graph& graph, const Route& route, Slot from, std::size_t limit) {
    return climb(graph, *route.relation, from, limit, [&](Slot at) { return route.is_goal(at); });
}

bool search_goal(const Graph& graph, const Route& route, Slot from, std::size_t& steps) {
    const Climb straight = climb(graph, route, from, any_length);
    steps += straight.steps;
    if (straight.over) return straight.slot != none;
    return !walk_chains(graph, *route.relation, Side::source, straight.slot, [&](Slot at) {
        ++steps;
        return !route.is_goal(at);
    });
}

std::size_t most_holders(const Column& column) {
    return column.few.size() + std::size_t{column.block_count} * page_slots;
}

}  // namespace

bool Route::find(const Graph& graph, const Term& term, const Key& key) {
    if (term.test == Test::ancestor_holds) {
        holders = key.column;
        relation = term.bits != nullptr ? term.bits->owner
                                        : graph.registry.find(resolve(graph, key).target);
    } else if (term.test == Test::below ||
               (term.test == Test::holds && is_transitive(key) &&
                (term.access == Access::none || value_column(graph, key) == nullptr))) {
        target = graph.entities.find(key.target);
        relation = key.column;
    } else {
        return false;
    }
    if (relation != nullptr &&
        (relation->outgoing == nullptr || (holders == nullptr && target == none)))
        relation = nullptr;
    return true;
}

Chain::Chain(Storage& storage, bool of_watch)
    : members(storage, of_watch),
      goals(storage),
      waiting(storage),
      watched(of_watch),
      world(storage),
      nearest_(storage.heap),
      queue_(storage.heap) {}

void Chain::clear() noexcept {
    members.clear();
    goals.clear();
    nearest_.clear();
    relation_ = nullptr;
    count = steps_ = 0;
}

bool Chain::build(const Graph& graph, const Route& route, std::size_t limit) noexcept {
    clear();
    if (route.relation == nullptr) return true;
    if (route.holders != nullptr) goals.merge(*route.holders);
    std::size_t found = 0;
    // Each goal has a walk of its own, so none is entered.
    route.for_each_goal([&](Slot goal) {
        follow_links(graph, *route.relation, Side::target, goal, waiting, [&](EdgeId, Slot slot) {
            if (members.has(slot)) return Onward::pass;
            if (++found > limit) return Onward::stop;
            members.set(slot);
            return route.is_goal(slot) ? Onward::pass : Onward::enter;
        });
    });
    if (found > limit) return false;
    count = found;
    relation_ = route.relation;
    link_version_ = relation_->link_version();
    version_ = graph.version;
    return true;
}

bool Chain::has_same_links(const Route& route) const {
    return relation_ != nullptr && relation_ == route.relation &&
           link_version_ == relation_->link_version();
}

bool Chain::is_current(const Route& route) const {
    return has_same_links(route) && (route.holders == nullptr || version_ == world.version);
}

bool Chain::has_same_goals(const Column& holders) const {
    const auto next_page = [&](std::uint32_t page) {
        return std::min(holders.next_page(page), goals.next_page(page));
    };
    for (auto page = next_page(0); page != none; page = next_page(page + 1)) {
        for (std::uint32_t w = 0; w < page_words; ++w) {
            if (holders.word(page, w) != goals.words(page)[w]) return false;
        }
    }
    return true;
}

// Any change of structure may have been one of the holders, though it seldom is.
bool Chain::confirm(const Route& route) {
    if (is_current(route)) return true;
    if (!has_same_links(route) || last_steps_ < most_holders(*route.holders) / 64) return false;
    if (has_same_goals(*route.holders)) {
        version_ = world.version;
    } else {
        relation_ = nullptr;
    }
    return relation_ != nullptr;
}

void Chain::charge(const Graph& graph, const Route& route, std::size_t steps) {
    steps_ += last_steps_ = steps;
    const std::size_t holders = route.holders != nullptr ? most_holders(*route.holders) : 0;
    if (steps_ >= holders + most_holders(*route.relation->outgoing)) build(graph, route);
}

bool Chain::passes(const Graph& graph, const Route& route, Slot slot) {
    const std::lock_guard guard{lock_};
    if (confirm(route)) return members.has(slot);
    std::size_t steps = 0;
    const bool found = search_goal(graph, route, slot, steps);
    charge(graph, route, steps);
    return found;
}

Slot Chain::search_nearest(const Graph& graph, const Route& route, Slot from, std::size_t& steps) {
    const Climb straight = climb(graph, route, from, any_length);
    steps += straight.steps;
    if (straight.over) return straight.slot;
    const BorrowedMarks marks{graph};
    queue_.clear();
    queue_.push_back(straight.slot);
    for (std::size_t i = 0; i < queue_.size(); ++i) {
        const EdgeId found =
            search_edges(graph, *route.relation, Side::source, queue_[i], [&](EdgeId edge) {
                const Slot at = graph.edges[edge].target();
                ++steps;
                if (marks->seen.has(at)) return false;
                marks->seen.set(at);
                queue_.push_back(at);
                return route.is_goal(at);
            });
        if (found != none) return queue_.back();
    }
    return none;
}

// Breadth first from all goals, so that a slot's nearer targets are settled before it.
void Chain::list_nearest(const Graph& graph, const Route& route) {
    queue_.clear();
    queue_.reserve(goals.count() + count);
    nearest_.resize(graph.slot_table.pages.size() * page_slots, {none, none});
    route.for_each_goal([&](Slot goal) {
        nearest_[goal] = {goal, 0};
        queue_.push_reserved(goal);
    });
    for (std::size_t i = 0; i < queue_.size(); ++i) {
        Nearest& here = nearest_[queue_[i]];
        search_edges(graph, *route.relation, Side::source, queue_[i], [&](EdgeId edge) {
            const Nearest& above = nearest_[graph.edges[edge].target()];
            if (above.distance < here.distance) here.goal = above.goal;
            return here.goal != none;
        });
        for_each_edge(graph, *route.relation, Side::target, queue_[i], [&](EdgeId edge) {
            const Slot below = graph.edges[edge].source();
            if (nearest_[below].distance != none) return;
            nearest_[below].distance = here.distance + 1;
            queue_.push_reserved(below);
        });
    }
}

Slot Chain::nearest(const Graph& graph, const Route& route, Slot slot) {
    const std::lock_guard guard{lock_};
    if (!confirm(route)) {
        std::size_t steps = 0;
        const Slot found = search_nearest(graph, route, slot, steps);
        charge(graph, route, steps);
        return found;
    }
    if (nearest_.empty()) list_nearest(graph, route);
    Nearest best{none, none};
    for_each_edge(graph, *route.relation, Side::source, slot, [&](EdgeId edge) {
        const Nearest& above = nearest_[graph.edges[edge].target()];
        if (above.distance < best.distance) best = above;
    });
    return best.goal;
}

Word following(const Graph& graph, const Route& route, Chain* chain, const Page& page,
               std::uint32_t w, Word candidates) {
    if (route.relation == nullptr) return 0;

    candidates &= route.relation->outgoing->word(page.number, w);
    for (const std::uint32_t bit : SetBits{candidates}) {
        const Climb start =
            climb(graph, route, page.number * page_slots + w * 64 + bit, short_climb);
        std::size_t steps = 0;
        const bool passes = start.over         ? start.slot != none
                            : chain != nullptr ? chain->passes(graph, route, start.slot)
                                               : search_goal(graph, route, start.slot, steps);
        if (!passes) candidates &= ~bit_of(bit);
    }
    return candidates;
}

Slot nearest_holder(const Pass& pass, const Term& term, Slot slot) {
    const Graph& graph = graph_of(pass.storage);
    Route route;
    route.find(graph, term, current_key(graph, term));
    if (route.relation == nullptr) return none;
    const Climb start = climb(graph, route, slot, short_climb);
    return start.over ? start.slot
                      : chain_of(pass.chains(), term)->nearest(graph, route, start.slot);
}

Chain* BorrowedChains::acquire(const QuerySpec& spec) {
    if (!spec.flags.may_follow_chains) return nullptr;
    Matcher& matcher = matcher_of(spec.storage());
    Chain* list = nullptr;
    Finally undo{[&] { release(list); }};
    for (const Term& term : spec.terms()) {
        if (!Route{}.find(matcher, term, current_key(matcher, term))) continue;
        const std::lock_guard guard{matcher.walks_lock};
        const bool of_watch = false;
        Chain& chain = matcher.chains.take(matcher, of_watch);
        chain.term = &term;
        chain.next = std::exchange(list, &chain);
    }
    undo.dismiss();
    return list;
}

void BorrowedChains::release(Chain* list) noexcept {
    while (list != nullptr) {
        Chain& chain = *std::exchange(list, list->next);
        chain.clear();
        chain.leads = false;
        Matcher& matcher = matcher_of(chain.world);
        const std::lock_guard guard{matcher.walks_lock};
        matcher.chains.give_back(chain);
    }
}

}  // namespace weft::detail
