#include <weft/detail/query/cursor.hpp>

#include <algorithm>

#include "query/matcher.hpp"
#include "query/segments.hpp"

namespace weft::detail {

// Drops the newborn and the empty words, and makes a batch of what is left.
WEFT_INLINE bool Cursor::accept(const Page& candidate, std::uint32_t candidate_words) {
    if (WEFT_UNLIKELY(candidate.last_born > pass.clock_)) {
        for (const std::uint32_t w : SetBits{candidate_words}) {
            for (const std::uint32_t bit : SetBits{mask[w]}) {
                if (candidate.born_since(pass.clock_, w * 64 + bit)) mask[w] &= ~bit_of(bit);
            }
        }
    }
    words = candidate_words;
    if (candidate_words == 0xFFFFU) {
        words &= ~PageBits<page_words>{mask}.words_equal(0);
    } else {
        for (const std::uint32_t w : SetBits{candidate_words})
            words &= ~(std::uint32_t{mask[w] == 0} << w);
    }
    page = words != 0 ? &candidate : nullptr;
    page_number = candidate.number;
    return words != 0;
}

WEFT_INLINE bool Cursor::next_by_slot() {
    const Vector<Page*>& pages = pass.storage.slot_table.pages;
    const MatchRules rules{pass.consumes_, pass.defers_parents_ || pass.parents_hold(),
                           pass.chains_};
    const SlotSet* late = pass.order_ != nullptr ? &pass.order_->late : nullptr;
    for (;;) {
        bool lone = std::exchange(wary_, false);
        Slot from = position_;
        std::uint32_t candidates = none;
        if (!lone && pass.lead_ == Pass::Lead::column) {
            // The common case of Pass::seek(), with the lead's summary of its words.
            const Column& lead = *pass.lead_term_->bits;
            const Block* block = lead.block(page_of(from));
            if (block == nullptr) {
                const std::uint32_t number =
                    next_bit(lead.pages.data(), lead.pages.size(), page_of(from));
                if (number == none) return false;
                from = number * page_slots;
                block = lead.block(number);
            }
            candidates = block->occupied;
        } else if (!lone) {
            from = pass.seek(from, lone);
        }
        const std::uint32_t number = page_of(from);
        if (number >= pages.size() || number >= end_page_) return false;

        const Page& candidate = *pages[number];
        const std::uint32_t first = offset_of(from) / 64;
        lone = lone && !pass.whole_pages_;
        candidates &= lone ? 1U << first : 0xFFFFU >> first << first;
        position_ = lone ? from / 64 * 64 + 64 : (number + 1) * page_slots;
        if (candidates == 0) continue;
        if ((candidates & (candidates - 1)) == 0) {
            candidates = match<1>(pass.spec, candidate, lowest_bit(candidates), mask, rules);
        } else {
            candidates &= match<page_words>(pass.spec, candidate, 0, mask, rules);
        }
        if (WEFT_UNLIKELY(from % 64 != 0 && (candidates >> first & 1U) != 0))
            mask[first] &= bits_from(from);
        if (WEFT_UNLIKELY(late != nullptr)) {
            for (const std::uint32_t w : SetBits{candidates}) mask[w] &= ~late->words(number)[w];
        }
        if (accept(candidate, candidates)) return true;
    }
}

bool Cursor::next_by_rank() {
    const Vector<Order::Entry>& entries = pass.order_->entries;
    const MatchRules rules{pass.consumes_, pass.defers_parents_ || pass.parents_hold(),
                           pass.chains_};
    by_rank_ = true;
    while (entry_ < entries.size()) {
        const Page& candidate = pass.storage.page(entries[entry_].first);
        const bool lone = std::exchange(wary_, false);
        std::uint32_t candidates = 0;
        batch_entry_ = entry_;
        // A batch goes in slot order, so it can take entries for as long as they rise in one page.
        do {
            const Order::Entry& entry = entries[entry_++];
            const std::uint32_t w = offset_of(entry.first) / 64;
            const Word wanted = entry.bits & std::exchange(entry_bits_, all_bits);
            if (match<1>(pass.spec, candidate, w, mask, rules) == 0) continue;
            mask[w] &= wanted;
            candidates |= 1U << w;
        } while (!lone && entry_ < entries.size() &&
                 entries[entry_].first > entries[entry_ - 1].first &&
                 page_of(entries[entry_].first) == candidate.number);
        if (accept(candidate, candidates)) return true;
    }
    return false;
}

bool Cursor::next() {
    if (WEFT_UNLIKELY((pass.records_writes_ || pass.consumes_) && page != nullptr)) finish_batch();
    page = nullptr;
    if (done_) return false;
    const bool listed = by_rank_ || (pass.order_ != nullptr && pass.order_->is_partial);
    if ((!listed && next_by_slot()) || (pass.order_ != nullptr && next_by_rank())) {
        if (WEFT_UNLIKELY(pass.lists_batches_)) open_batch();
        return true;
    }
    done_ = true;
    if (end_page_ == none) pass.complete();
    return false;
}

const Segment* Cursor::next_as_segments() {
    if (!next()) return nullptr;
    SegmentWriter writer{segments_, page_number};
    writer.add_words(mask, words,
                     words == 0xFFFFU ? PageBits<page_words>{mask}.words_equal(all_bits) : 0);
    *writer.end() = no_segment;
    return segments_;
}

void Cursor::stop_after(std::uint32_t offset) noexcept {
    const std::uint32_t w = offset / 64;
    const Slot slot = page_number * page_slots + offset;
    words &= (2U << w) - 1;
    if ((words >> w & 1U) != 0) mask[w] &= bits_through(offset);
    reach_ = 1;
    wary_ = true;
    done_ = false;
    if (by_rank_) {
        entry_ = batch_entry_;
        while (pass.order_->entries[entry_].first != slot / 64 * 64) ++entry_;
        entry_bits_ = ~bits_through(offset);
    } else {
        position_ = slot + 1;
    }
    finish_batch();
    page = nullptr;
}

const Segment* Cursor::go_on_after(const Segment& segment, std::size_t offset,
                                   Version seen) noexcept {
    const Storage& storage = pass.storage;
    if (storage.changing_slot != page_number * page_slots + offset ||
        storage.changing_since < seen || pass.records_writes_ || pass.consumes_ ||
        (pass.spec.flags.has_parent_term && !pass.defers_parents_) || pass.spec.flags.has_up_term) {
        stop_after(static_cast<std::uint32_t>(offset));
        return &no_segment;
    }
    Segment& rest = segments_[&segment - segments_];
    if (offset + 1 == rest.end) return &rest + 1;
    if (rest.bits != 0) {
        rest.bits &= ~bits_through(offset);
    } else {
        rest.begin = static_cast<std::uint16_t>(offset + 1);
    }
    return &rest;
}

void Cursor::finish_batch() noexcept {
    if (pass.records_writes_) record_writes();
    if (!pass.consumes_) return;
    for (const Term& term : pass.spec.terms()) {
        if (term.reader == nullptr) continue;
        for (const std::uint32_t w : SetBits{words})
            term.reader->taken.reset_word(page->number, w, mask[w]);
    }
}

void Cursor::record_writes() noexcept {
    if (pass.lists_batches_) close_batch();
    const Graph& graph = graph_of(pass.storage);
    for (const Term& term : pass.spec.terms()) {
        if (term.access != Access::write) continue;
        const Key key = current_key(graph, term);
        if (key.column == nullptr || (key.column->hooks & Hook::written) == 0) continue;
        if ((key.column->hooks & Hook::filtered) == 0 && term.op == Op::require && !key.pair) {
            if (words != 0) key.column->touch(page->number);
            continue;
        }
        for (const std::uint32_t w : SetBits{words}) {
            const Word written = passing(graph, term, key, *page, w, mask[w], {});
            if (key.target != any) {
                record_event(*key.column, Event::change, page->number, w, written, key.target);
                continue;
            }
            for (const std::uint32_t bit : SetBits{written}) {
                const Slot slot = page->number * page_slots + w * 64 + bit;
                record_event(*key.column, Event::change, slot,
                             graph.handle(outgoing_of(*key.column, slot)->target));
            }
        }
    }
}

}  // namespace weft::detail
