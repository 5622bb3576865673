#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

class Pass;

/// Marks the holders of what a resolved key names, hidden ones too, and allocates nothing. With a
/// target, it takes time in proportion to the pairs that name that target.
void mark_holders(const Graph& graph, const Key& key, SlotSet& marks);

/// The entities that a batch is to change, fixed before it changes any.
class Selection : Pinned {
public:
    /// `marks` is the caller's to clear.
    Selection(State& state, SlotSet& marks)
        : state_(state), loop_(&state), clock_(state.birth_clock), marks_(marks) {}
    ~Selection();

    /// Does all the allocating for take(), which then keeps the query's order. It comes before the
    /// pass, so that a failure consumes no changes.
    void prepare(const QuerySpec& spec);
    /// Selects the matches of a pass, which must outlive the changes: they are its own writes.
    void take(Pass& pass);

    /// Calls `whole(Page&, const Word* mask)` for each page. Where that returns false, calls
    /// `single(Entity)` for each of the page's entities that is still alive.
    template <class Whole, class Single> void apply(Whole whole, Single single) {
        if (order_ != nullptr) {
            for (const Entity entity : *order_) {
                if (state_.alive(entity)) single(entity);
            }
            return;
        }
        for (auto number = marks_.next_page(0); number != none;
             number = marks_.next_page(number + 1)) {
            Page& page = *state_.slot_table.pages[number];
            Word mask[page_words];
            for (std::uint32_t w = 0; w < page_words; ++w) mask[w] = marks_.words(number)[w];
            bool all_live = page.last_born <= clock_;
            for (std::uint32_t w = 0; w < page_words; ++w)
                all_live &= (mask[w] & ~page.live[w]) == 0;
            if (all_live && state_.busy == 0 && whole(page, mask)) continue;
            for (auto offset = next_bit(mask, page_words, 0); offset != none;
                 offset = next_bit(mask, page_words, offset + 1)) {
                if (page.handles[offset] && !page.born_since(clock_, offset))
                    single(page.handles[offset]);
            }
        }
    }

private:
    State& state_;
    LoopGuard loop_;
    std::uint64_t clock_;
    SlotSet& marks_;
    Vector<Entity>* order_ = nullptr;
};

}  // namespace weft::detail
