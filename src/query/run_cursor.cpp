#include <algorithm>

#include <weft/detail/query/cursor.hpp>
#include <weft/detail/storage/lanes.hpp>

#include "query/matcher.hpp"

namespace weft::detail {
namespace {

// Where the run of set bits that starts at `begin` ends, or `limit`. `word(w)` gives the bits.
template <class WordAt>
std::uint32_t run_end(std::uint32_t begin, std::uint32_t limit, WordAt word) {
    std::uint32_t end = begin;
    do {
        const std::uint32_t length = trailing_ones(word(end / 64) >> (end % 64));
        if (length == 0) break;
        end += length;
    } while (end % 64 == 0 && end < limit);
    return std::min(end, limit);
}

}  // namespace

RunCursor::~RunCursor() {
    if (cursor.page != nullptr && end != 0) cursor.stop_after(end - 1);
}

bool RunCursor::next() {
    while (segment_->page == cursor.page_number && segment_->end <= end) ++segment_;
    if (segment_->page == none) {
        end = 0;
        const Segment* first = cursor.next_segments();
        if (first == nullptr) return false;
        segment_ = first;
    }
    if (segment_->page != cursor.page_number) end = 0;
    cursor.enter(*segment_);
    begin = std::max<std::uint32_t>(segment_->begin, end);
    if (segment_->bits != 0)
        begin = segment_->begin + lowest_bit(segment_->bits & bits_from(begin));
    // A run that reaches a segment's end may go on in the next.
    end = begin;
    for (const Segment* part = segment_; part->page == cursor.page_number && part->begin <= end;
         ++part) {
        if (part->bits == 0) {
            end = part->end;
        } else {
            end += trailing_ones(part->bits >> (end - part->begin));
            if (end != part->begin + 64U) break;
        }
    }
    for (const Term& term : cursor.pass.spec.terms()) {
        if (term.access != Access::none &&
            (!term.exact || term.op == Op::optional || term.key.pair))
            cut_for(term);
    }
    return true;
}

// Ends the run where the term's presence changes, or at once if its values are not contiguous.
void RunCursor::cut_for(const Term& term) {
    const Graph& graph = graph_of(cursor.pass.storage);
    const Key key = current_key(graph, term);
    const Column* values = value_column(graph, key);
    const auto present = [&](std::uint32_t w) {
        return passing(graph, term, key, *cursor.page, w, all_bits, {});
    };
    if (values == nullptr || term.test != Test::holds) return;
    if (!holds(graph, key, cursor.page->number * page_slots + begin)) {
        end = run_end(begin, end, [&](std::uint32_t w) { return ~present(w); });
    } else if (key.pair || values->is_sparse()) {
        end = begin + 1;
    } else {
        end = run_end(begin, end, present);
    }
}

void* RunCursor::values(const Term& term, std::size_t field) const {
    const Storage& storage = cursor.pass.storage;
    const Column* column = column_of(storage, term);
    const Slot slot = cursor.page->number * page_slots + begin;
    if (column == nullptr || term.key.pair || column->layout != Layout::fields)
        return term_value(storage, term, slot);
    if (!column->has(slot)) return nullptr;
    return lane_element(column->values(*column->block(page_of(slot))),
                        column->type->shape->fields[field], begin);
}

void* term_value(const Storage& storage, const Term& term, Slot slot) {
    const Graph& graph = graph_of(storage);
    const Key key = current_key(graph, term);
    if (!key.pair) return holds(graph, key, slot) ? key.column->value(slot) : nullptr;
    void* value = nullptr;
    any_pair(graph, key, slot, [&](const Column& /*relation*/, EdgeId edge) {
        value = graph.edges.value(edge);
        return true;
    });
    return value;
}

bool term_holds(const Storage& storage, const Term& term, Slot slot) {
    const Key key = current_key(storage, term);
    return term.test == Test::holds ? holds_or_reaches(graph_of(storage), key, slot)
                                    : holds(graph_of(storage), key, slot);
}

}  // namespace weft::detail
