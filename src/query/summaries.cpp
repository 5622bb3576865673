// The passes that need no user code, and the one that calls it through a pointer.

#include <weft/detail/query/cursor.hpp>
#include <weft/detail/query/lookups.hpp>

#include "query/matcher.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {

bool query_contains(const QuerySpec& spec, Entity entity) {
    spec.storage().require_contents();
    const Slot slot = spec.storage().entities.find(entity);
    return slot != none && matches(spec, slot);
}

std::size_t query_count(const QuerySpec& spec) {
    Pass pass{spec, Purpose::inspect};
    std::size_t count = 0;
    for (Cursor cursor{pass}; const Segment* segment = cursor.next_segments();) {
        for (; segment->page != none; ++segment)
            count += segment->bits != 0 ? count_bits(segment->bits)
                                        : std::uint32_t{segment->end} - segment->begin;
    }
    return count;
}

Entity query_first(const QuerySpec& spec) {
    Pass pass{spec, Purpose::inspect};
    Cursor cursor{pass};
    if (!cursor.next()) return {};
    const std::uint32_t w = lowest_bit(cursor.words);
    return cursor.page->handles[w * 64 + lowest_bit(cursor.mask[w])];
}

QueryStats query_stats(const QuerySpec& spec) {
    Pass pass{spec, Purpose::whole_pages};
    QueryStats stats;
    for (Cursor cursor{pass}; cursor.next(); ++stats.pages) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            const Word bits = cursor.mask[w];
            const Word carried =
                w != 0 && (cursor.words >> (w - 1) & 1U) != 0 ? cursor.mask[w - 1] >> 63U : 0;
            stats.matches += count_bits(bits);
            stats.runs += count_bits(bits & ~(bits << 1U | carried));
        }
    }
    return stats;
}

void query_collect(const QuerySpec& spec, std::vector<Entity>& out) {
    Pass pass{spec, Purpose::visit};
    out.clear();
    for (Cursor cursor{pass}; const Segment* segment = cursor.next_segments();) {
        for (; segment->page != none; ++segment) {
            const Entity* handles = pass.storage.slot_table.pages[segment->page]->handles;
            if (segment->bits == 0)
                out.insert(out.end(), handles + segment->begin, handles + segment->end);
            for (const std::uint32_t bit : SetBits{segment->bits})
                out.push_back(handles[segment->begin + bit]);
        }
    }
}

const Term& value_term(const QuerySpec& spec, std::size_t n) {
    std::size_t count = 0;
    for (const Term& term : spec.terms()) {
        if (term.access != Access::none && count++ == n) return term;
    }
    spec.storage().fail(ErrorCode::invalid_argument,
                        "Value " + std::to_string(n) + " was asked of a query that has " +
                            std::to_string(count) +
                            ". They are numbered from 0, in the order added.");
}

void query_each_raw(const QuerySpec& spec, RawVisitor visit, void* context) {
    const Storage& storage = spec.storage();
    std::size_t count = 0;
    for (const Term& term : spec.terms()) {
        if (term.access == Access::none) continue;
        ++count;
        const Column* column = column_of(storage, term);
        if (term.test != Test::holds ||
            (column != nullptr && !term.key.pair && column->layout == Layout::fields)) {
            Call{storage, "each_raw", &term.key, {}}.fail(
                ErrorCode::unsupported,
                " gives the addresses of an entity's own, whole values, and this term has none. "
                "Use each() or spans_raw().");
        }
    }
    void* few[32];
    Vector<void*> many{storage.heap};
    if (count > std::size(few)) many.resize(count);
    void** const values = many.empty() ? few : many.data();

    Pass pass{spec, Purpose::visit | Purpose::write};
    for (EntityCursor matches{pass}; matches.next();) {
        const Page& page = *matches.cursor.page;
        const auto offset = static_cast<std::uint32_t>(matches.offset());
        void** value = values;
        for (const Term& term : spec.terms()) {
            if (term.access != Access::none)
                *value++ = term_value(storage, term, page.number * page_slots + offset);
        }
        visit(context, page.handles[offset], {values, count});
    }
}

}  // namespace weft::detail
