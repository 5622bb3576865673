#include <weft/detail/query/pass.hpp>

#include <algorithm>

#include "base/atomic.hpp"
#include "base/prefetch.hpp"
#include "query/matcher.hpp"

namespace weft::detail {
namespace {

// The column with a bit for each slot that may pass the test of a resolved key.
const Column* candidates_of(const Key& key) {
    return key.column != nullptr && key.pair ? key.column->outgoing : key.column;
}

// A few changes lie far apart, and each would otherwise wait in turn for its page to reach the
// cache.
void prefetch_pages(const Storage& storage, const SlotSet& changes) {
    constexpr std::size_t most_pages = 256;
    if (changes.page_count() > most_pages) return;
    for (auto number = changes.next_page(0); number != none;
         number = changes.next_page(number + 1)) {
        const Page* page = storage.slot_table.pages[number];
        prefetch(&page->live[0]);
        prefetch(&page->live[page_words - 1]);
        prefetch(&page->number);
        prefetch(&page->last_born);
    }
}

// Checks the parents a word at a time, to spare the loop a test for each child. It gives up if they
// fill more than about `words`, the size of the pass itself.
bool all_parents_hold(const QuerySpec& spec, std::size_t words) {
    for (const Term& term : spec.terms()) {
        if (term.test != Test::parent_holds || term.op == Op::optional) continue;
        const Column* parents = term.bits->owner->incoming;
        const Column* column = column_of(spec.storage(), term);
        if (column == nullptr || term.key.pair || parents->block_count > words / 8) return false;
        for (auto page = parents->next_page(0); page != none; page = parents->next_page(page + 1)) {
            const Block* holders = column->block(page);
            if (holders == nullptr) return false;
            const Word* wanted = parents->block(page)->words;
            Word lacking = 0;
            for (std::uint32_t w = 0; w < page_words; ++w)
                lacking |= wanted[w] & ~holders->words[w];
            if (lacking != 0) return false;
        }
    }
    return true;
}

// Whether a pass can reach no value of the newborn, which is never local.
bool keeps_to_locals(const QuerySpec& spec) {
    return WEFT_UNLIKELY(spec.flags.matches_only_locals) &&
           std::ranges::all_of(spec.terms(), [](const Term& term) {
               return term.test == Test::holds || term.access == Access::none;
           });
}

// What happens to a hidden entity is still news once it shows again. So its changes go back to
// waiting, and the pass does not look at them.
void put_off_hidden(const QuerySpec& spec, Reader& reader) {
    const Hiding hiding{spec};
    if (!hiding.hides_any()) return;
    SlotSet& taken = reader.taken;
    for (auto number = taken.next_page(0); number != none; number = taken.next_page(number + 1)) {
        PageBits<page_words> bits{taken.words(number)};
        hiding.drop(bits, *spec.storage().slot_table.pages[number], number, 0);
        Word shown[page_words];
        bits.store(shown);
        for (std::uint32_t w = 0; w < page_words; ++w)
            taken.give_word(reader.pending, number, w, taken.words(number)[w] & ~shown[w]);
    }
}

// For a pass that changed the structure: an entity may have been hidden just when its turn came.
void put_off_missed(const QuerySpec& spec, Reader& reader, Chain* chains) {
    put_off_hidden(spec, reader);
    for (Slot slot = reader.taken.next(0); slot != none; slot = reader.taken.next(slot + 1)) {
        if (matches(spec, slot, chains))
            reader.taken.give_word(reader.pending, page_of(slot), offset_of(slot) / 64,
                                   bit_of(slot));
    }
}

}  // namespace

Pass::Pass(const QuerySpec& query, std::uint32_t purpose)
    : spec(query),
      storage(query.storage()),
      clock_(storage.birth_clock),
      version_(storage.version),
      whole_pages_((purpose & Purpose::whole_pages) != 0) {
    storage.require_contents();
    const bool visits = (purpose & Purpose::visit) != 0;
    if (visits && !keeps_to_locals(spec)) storage.fix_newborn();
    const bool may_allocate = (purpose & Purpose::any_order) == 0;
    if (spec.flags.may_follow_chains && may_allocate) chains_ = BorrowedChains::acquire(spec);
    if (visits && spec.flags.parents_first && may_allocate && (purpose & Purpose::own_order) == 0) {
        Finally undo{[&] { BorrowedChains::release(chains_); }};
        order_ = &acquire_order(spec);
        undo.dismiss();
    }
    if (visits && spec.flags.filtered) {
        for (const Term& term : spec.terms()) {
            if (term.reader == nullptr || term.reader->passing) continue;
            term.reader->begin_pass();
            put_off_hidden(spec, *term.reader);
            consumes_ = true;
        }
    }
    if ((purpose & Purpose::write) != 0 && spec.flags.writes) {
        for (const Term& term : spec.terms()) {
            const Column* column =
                term.access == Access::write ? column_of(storage, term) : nullptr;
            if (column == nullptr) continue;
            // Names get their index at the first lookup, which may be in this loop.
            lists_batches_ |=
                (column->hooks & Hook::tracked) != 0 || column == storage.registry.name;
            records_writes_ |= (column->hooks & Hook::written) != 0 || lists_batches_;
        }
    }
    defers_parents_ = (purpose & Purpose::defer_parents) != 0 && !records_writes_;
    const std::size_t words = choose_lead();
    parents_hold_ = visits && spec.flags.has_parent_term && all_parents_hold(spec, words);
    if (lead_ == Lead::changes) prefetch_pages(storage, lead_term_->reader->taken);
    atomic_add(storage.loops, 1U);
}

Pass::~Pass() {
    atomic_subtract(storage.loops, 1U);
    if (order_ != nullptr) release_order(matcher_of(storage), *order_);
    if (consumes_ && storage.version != version_) {
        for (const Term& term : spec.terms()) {
            if (term.reader != nullptr) put_off_missed(spec, *term.reader, chains_);
        }
    }
    if (chains_ != nullptr && !chains_->watched) BorrowedChains::release(chains_);
    if (!consumes_) return;
    for (const Term& term : spec.terms()) {
        if (term.reader != nullptr) term.reader->end_pass(completed_);
    }
}

// The choice affects speed alone: a cursor always gives the next slot that matches.
std::size_t Pass::choose_lead() {
    // Costs are counted in words to look at.
    std::size_t least = storage.slot_table.pages.size() * page_words + 1;
    for (const Term& term : spec.terms()) {
        if (term.op != Op::require) continue;
        const auto offer = [&](Lead lead, std::size_t cost) {
            if (cost >= least) return;
            least = cost;
            lead_ = lead;
            lead_term_ = &term;
        };
        if (term.bits != nullptr)
            offer(Lead::column, std::size_t{term.bits->block_count} * page_words);
        if (term.exact || term.test == Test::parent_holds || term.test == Test::ancestor_holds)
            continue;
        if (const Reader* reader = term.reader) {
            offer(Lead::changes, reader->taken.page_count() + reader->pending.page_count());
            continue;
        }
        if (term.key.first != any) {
            const Column* column = candidates_of(current_key(storage, term));
            offer(Lead::id, column != nullptr
                                ? column->few.size() + std::size_t{column->block_count} * page_words
                                : 0);
        }
        if (term.key.pair && term.key.target != any && lead_ != Lead::sources &&
            !Route{}.find(graph_of(storage), term, current_key(storage, term)) &&
            gather_sources(term)) {
            offer(Lead::sources, source_count_ / page_words);
        }
    }
    for (Chain* chain = chains_; chain != nullptr; chain = chain->next) {
        if (chain->term->op != Op::require || !gather_chain(*chain->term, least)) continue;
        const std::size_t cost = std::min(chain->count, chain->members.page_count() * page_words);
        if (cost > least) continue;
        least = cost;
        lead_ = Lead::chain;
        lead_term_ = chain->term;
    }
    return least;
}

// Marks all that lies below the term's target, unless that is more than the pass has to look at.
bool Pass::gather_chain(const Term& term, std::size_t words) {
    if (term.test == Test::ancestor_holds) return false;
    Route route;
    route.find(graph_of(storage), term, current_key(storage, term));
    Chain& chain = *chain_of(chains_, term);
    chain.leads = chain.build(graph_of(storage), route, words * 64);
    return chain.leads;
}

// Lists the sources of the term's target, unless they are too many.
bool Pass::gather_sources(const Term& term) {
    const Graph& graph = graph_of(storage);
    const Key key = current_key(graph, term);
    const Slot target = graph.entities.find(key.target);
    source_count_ = 0;
    sources_serial_ = graph.edges.serial;
    bool fits = true;
    const auto gather = [&](const Column& relation) {
        search_edges(graph, relation, Side::target, target, [&](EdgeId edge) {
            fits = source_count_ < source_limit;
            if (fits) sources_[source_count_++] = graph.edges[edge].source();
            return !fits;
        });
    };
    if (target != none && key.column != nullptr) gather(*key.column);
    if (target != none && key.first == any) {
        graph.for_each_column(target, [&](const Column& column) {
            if (column.role == Role::incoming) gather(*column.owner);
        });
    }
    if (fits) std::sort(sources_, sources_ + source_count_);
    return fits;
}

Slot Pass::seek(Slot from, bool& lone) {
    if (lead_ == Lead::sources && sources_serial_ != graph_of(storage).edges.serial &&
        !gather_sources(*lead_term_)) {
        lead_ = Lead::pages;
    }
    if (lead_ == Lead::sources) {
        lone = true;
        const Slot* next = std::lower_bound(sources_, sources_ + source_count_, from);
        return next != sources_ + source_count_ ? *next : none;
    }
    if (lead_ == Lead::changes) {
        const Reader& reader = *lead_term_->reader;
        if (whole_pages_ && consumes_) {
            // The summary alone: other threads' cursors may be clearing the words of later pages.
            const std::uint32_t page = reader.taken.next_page(page_of(from));
            return page != none ? std::max(from, page * page_slots) : none;
        }
        lone = true;
        return std::min(reader.taken.next(from), consumes_ ? none : reader.pending.next(from));
    }
    if (lead_ == Lead::pages) return from;
    if (lead_ == Lead::chain) {
        Route route;
        route.find(graph_of(storage), *lead_term_, current_key(storage, *lead_term_));
        if (route.relation == nullptr) return none;
        if (const Chain& chain = *chain_of(chains_, *lead_term_); chain.is_ready(route)) {
            lone = chain.count < 64;
            return chain.members.next(from);
        }
    }

    const Column* column =
        lead_ == Lead::column ? lead_term_->bits : candidates_of(current_key(storage, *lead_term_));
    if (column == nullptr) return none;
    lone = column->rare;
    if (lone) return column->next_holder(from);
    const std::uint32_t page = column->next_page(page_of(from));
    return page != none ? std::max(from, page * page_slots) : none;
}

}  // namespace weft::detail
