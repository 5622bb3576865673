#pragma once

#include <algorithm>

#include "mutation/state.hpp"

namespace weft::detail {

/// Which links of its relations may change a watch's members.
enum class LinkInterest : std::uint8_t {
    aimed,     ///< Those to the targets that its terms name.
    anchored,  ///< Those from the holders of a component that it requires.
    broad,     ///< Any.
};

/// The world's side of a Watch.
struct WatchState : Pinned {
    WatchState(State& world, const QuerySpec& query);

    /// Hears of the column's changes. It must be the column's newest watch, or none of them.
    void subscribe(Column& column);
    /// Makes the present matches the members, with nothing to drain.
    void start_afresh();
    /// Gives a chain to each term that needs one, or will once `relation` is transitive.
    void open_chains(const Column* relation);
    /// Leaves the world. The object goes once no call is under way.
    void close() noexcept;

    State& state;
    QuerySpec spec;
    std::uint64_t serial;
    SlotSet members;
    /// The members that no drain has reported.
    SlotSet entered;
    /// The living entities that a drain has yet to report as gone.
    SlotSet exited;
    /// The dead ones, from `dead_reported` on. Has room for `reported` more, so that destroying
    /// never allocates.
    Vector<Entity> dead;
    std::size_t dead_reported = 0;
    /// The members that a restore has taken away, until `on_exit` has been told.
    Vector<Entity> vanished{state.heap};
    std::size_t member_count = 0;
    /// The living entities that the drains take for members.
    std::size_t reported = 0;
    Signal on_enter;
    Signal on_exit;
    /// Those that list it among their observers.
    Vector<Column*> columns;
    /// Some columns that each member is in, by which most entities are ruled out at a look.
    Vector<const Column*> required;
    /// Those of its terms that follow a relation to any depth.
    Chain* chains = nullptr;
    /// Whether an entity that holds nothing can be a member.
    bool is_open = true;
    LinkInterest interest = LinkInterest::broad;
    std::uint32_t calls = 0;
    bool closed = false;
    /// Whether it is outside the simulation, and hears of what a restore changes.
    bool local = spec.flags.local;

private:
    void leave() noexcept;
    /// Enters it in the audiences, or with -1 takes it out. Entering needs room in State::aimed_at.
    void count_interest(int change) noexcept;

    bool counted_ = false;
};

/// Keeps a watch from being destroyed while it calls user code.
class WatchCall : Pinned {
public:
    explicit WatchCall(WatchState& watch) : watch_(watch) { ++watch_.calls; }
    ~WatchCall() {
        if (--watch_.calls == 0 && watch_.closed) watch_.state.heap.destroy(&watch_);
    }

private:
    WatchState& watch_;
};

/// Calls `visit(page, w, came, went)` for each word in which the matches are not the members.
template <class Visit> void for_each_mismatch(const WatchState& watch, Visit visit) {
    for (const Page* page : watch.state.slot_table.pages) {
        Word mask[page_words];
        const std::uint32_t words =
            match<page_words>(watch.spec, *page, 0, mask, {.chains = watch.chains});
        for (std::uint32_t w = 0; w < page_words; ++w) {
            const Word matching = (words >> w & 1U) != 0 ? mask[w] : 0;
            const Word members = watch.members.words(page->number)[w];
            if (matching != members)
                visit(page->number, w, matching & ~members, members & ~matching);
        }
    }
}

/// Whether a watch of the column may change its members when an entity gains or loses the column.
/// `holds(const Column&)` says what else the entity holds.
template <class Holds> WEFT_INLINE bool concerns_watches(const Column& column, Holds holds) {
    if ((column.hooks & Hook::watched) == 0) return false;
    const Vector<WatchState*>& watches = column.observers->watches;
    return std::any_of(watches.begin(), watches.end(), [&](const WatchState* watch) {
        return watch->spec.flags.has_parent_term || watch->spec.flags.has_up_term ||
               std::all_of(watch->required.begin(), watch->required.end(),
                           [&](const Column* other) { return other == &column || holds(*other); });
    });
}
WEFT_INLINE bool concerns_watches(const Column& column, Slot slot) {
    return concerns_watches(column, [&](const Column& other) { return other.has(slot); });
}

/// Whether a watch may change its members when a source gains or loses its pair with the target.
bool link_concerns_watches(const State& state, const Column& relation, Slot source, Entity target);

// These report the entries and exits that are due. What is being removed counts as gone for a term
// that wants it, and as present for one that excludes it: so a call before a removal finds the
// exits, while values can be read, and one after it finds the entries.

/// For the watches that a change to the column may concern. `target` is null for a plain id, and
/// may be `any`.
void update_watches(State& state, Column& column, Slot slot, Entity target,
                    FirstException& thrown) noexcept;
/// For every watch.
void update_watches(State& state, Slot slot, FirstException& thrown) noexcept;
/// For every watch, and the slots in State::unsettled.
void settle_watches(State& state, FirstException& thrown) noexcept;
/// Makes the watches ready for a dead entity's slot to be reused.
void forget_in_watches(State& state, Slot slot, Entity entity) noexcept;

}  // namespace weft::detail
