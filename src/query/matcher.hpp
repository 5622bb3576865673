#pragma once

// Decides which slots match a query's terms.

#include <weft/detail/query/spec.hpp>

#include "base/recycler.hpp"
#include "base/shared_lock.hpp"
#include "query/chain.hpp"
#include "query/order.hpp"
#include "query/page_bits.hpp"
#include "query/reader.hpp"
#include "relations/graph.hpp"

namespace weft::detail {

class Cursor;
class NameIndex;

struct Matcher : Graph {
    Matcher(const WorldOptions& world_options, bool throws)
        : Graph(world_options, throws),
          readers(heap),
          removal_readers(heap),
          parked_readers(heap),
          orders(heap),
          partial_orders(heap),
          chains(heap),
          results(heap) {}
    ~Matcher();

    /// Numbers readers, listeners and watches in the order of their creation.
    std::uint64_t serial = 0;
    /// Oldest first.
    Vector<Reader*> readers;
    /// Those that must forget an entity when it dies.
    Vector<Reader*> removal_readers;
    /// Those that a save brought, and that the world owns until a query takes their name.
    Vector<Reader*> parked_readers;
    Recycler<Order> orders;
    Recycler<Order> partial_orders;
    Order* order = nullptr;
    /// Guarded by `walks_lock`.
    Recycler<Chain> chains;
    /// The buffers of long EntityLists, and the loops that are writing a tracked column. Both are
    /// under `readers_lock`.
    Recycler<Vector<Entity>> results;
    Cursor* open_batches = nullptr;
    /// Null until a lookup needs it.
    NameIndex* names = nullptr;
    SharedLock names_lock;
    /// The tag of a partition's copies, which queries pass over and indexes do not. Mostly null.
    Column* ghosts = nullptr;
};

inline Matcher& matcher_of(Storage& storage) { return static_cast<Matcher&>(storage); }

struct MatchRules {
    /// Change filters see only what the pass has taken, not all that is pending.
    bool taken_only = false;
    /// The caller checks, or knows, that the parent has a Parent term's component.
    bool defer_parents = false;
    /// Without them, each slot has a search of its own.
    Chain* chains = nullptr;
};

/// Those of `candidates`, in word `w` of the page, that pass the term's test, by their own ids and
/// their parent's. `key` is its current_key().
Word passing(const Graph& graph, const Term& term, const Key& key, const Page& page,
             std::uint32_t w, Word candidates, MatchRules rules);

/// Applies the terms that their `bits` do not decide to the words of `mask` named in `words`.
void refine(const QuerySpec& spec, const Page& page, std::uint32_t words, Word* mask,
            MatchRules rules);

/// Whether a term asks about Matcher::ghosts, other than by excluding it.
WEFT_PURE bool sees_ghosts(const QuerySpec& spec);
/// Lets the query match whatever Hiding would drop.
void see_hidden(QuerySpec& spec);

/// The rule that hides disabled entities, ghosts, prefabs and their descendants from a query.
class Hiding {
public:
    WEFT_INLINE explicit Hiding(const QuerySpec& spec) {
        const Registry& registry = spec.storage().registry;
        if (registry.disabled->block_count != 0 && !spec.flags.sees_disabled)
            disabled_ = registry.disabled;
        if (registry.prefab->block_count != 0 && !spec.flags.sees_prefabs)
            prefab_ = registry.prefab;
        const Column* ghosts = static_cast<const Matcher&>(spec.storage()).ghosts;
        if (WEFT_UNLIKELY(ghosts != nullptr) && ghosts->block_count != 0 && !sees_ghosts(spec))
            ghosts_ = ghosts;
    }

    [[nodiscard]] WEFT_INLINE bool hides_any() const {
        return disabled_ != nullptr || prefab_ != nullptr || ghosts_ != nullptr;
    }
    /// Drops the hidden slots from a page's bits that start at word `first`.
    template <class Bits>
    WEFT_INLINE void drop(Bits& bits, const Page& page, std::uint32_t number,
                          std::uint32_t first) const {
        if (disabled_ != nullptr) bits.drop(disabled_->words(number) + first);
        if (WEFT_UNLIKELY(ghosts_ != nullptr)) bits.drop(ghosts_->words(number) + first);
        if (prefab_ == nullptr) return;
        bits.drop(prefab_->words(number) + first);
        bits.drop(page.in_prefab + first);
    }

private:
    const Column* disabled_ = nullptr;
    const Column* prefab_ = nullptr;
    const Column* ghosts_ = nullptr;
};

/// Writes `Count` words of the page's matches, from word `first` on, to the same words of `mask`.
/// Returns a bit for each of those words that may have a match; the others may be left unwritten.
/// If `among` is given, only the slots in its `Count` words are tested.
template <std::uint32_t Count>
WEFT_INLINE std::uint32_t match(const QuerySpec& spec, const Page& page, std::uint32_t first,
                                Word* mask, MatchRules rules, const Word* among = nullptr) {
    PageBits<Count> found{page.live + first};
    if (among != nullptr) found.keep(among);
    std::uint32_t words = ((1U << Count) - 1) << first;
    for (const Term& term : spec.terms()) {
        if (term.op == Op::require && term.bits != nullptr) {
            const Block* block = term.bits->block(page.number);
            if (block == nullptr) return 0;
            words &= block->occupied;
            found.keep(block->words + first);
        } else if (term.op == Op::exclude && term.exact) {
            found.drop(term.bits->words(page.number) + first);
        }
    }
    Hiding{spec}.drop(found, page, page.number, first);
    found.store(mask + first);
    if (spec.flags.refines || (spec.flags.has_parent_term && !rules.defer_parents)) {
        refine(spec, page, words, mask, rules);
    }
    return words;
}

/// Whether one slot matches now. Consumes nothing.
bool matches(const QuerySpec& spec, Slot slot, Chain* chains = nullptr);

}  // namespace weft::detail
