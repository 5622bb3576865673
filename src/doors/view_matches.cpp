#include "doors/view_matches.hpp"

namespace weft::detail {
namespace {

std::size_t lanes_of(const Term& term) {
    const Column* column = term.key.column;
    const bool split = column != nullptr && !term.key.pair && column->layout == Layout::fields;
    return split ? column->type->shape->field_count : 0;
}

}  // namespace

std::vector<ValueTerm> value_terms(const Query<>& query) {
    std::vector<ValueTerm> terms;
    for (const Term& term : Internals::spec(query).terms()) {
        if (term.access != Access::none)
            terms.push_back({term.key.id(), term.access == Access::write, term.op == Op::optional,
                             lanes_of(term)});
    }
    return terms;
}

std::size_t list_matches(Query<> query, bool hidden_too, std::size_t skipped, std::size_t most,
                         std::vector<Entity>& out) {
    QuerySpec& spec = Internals::spec(query);
    if (hidden_too) see_hidden(spec);
    std::size_t total = 0;
    Pass pass{spec, Purpose::whole_pages};
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            std::size_t position = std::exchange(total, total + count_bits(cursor.mask[w]));
            if (total <= skipped || position >= skipped + most) continue;
            for (const std::uint32_t bit : SetBits{cursor.mask[w]}) {
                if (position++ - skipped < most) out.push_back(cursor.page->handles[w * 64 + bit]);
            }
        }
    }
    return total;
}

std::size_t count_matches_before(Query<> query, Slot slot) {
    QuerySpec& spec = Internals::spec(query);
    spec.flags.sees_disabled = spec.flags.sees_prefabs = true;
    std::size_t total = 0;
    Pass pass{spec, Purpose::whole_pages};
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            const Slot first = cursor.page->number * page_slots + w * 64;
            if (first >= slot) continue;
            total += count_bits(cursor.mask[w] & (slot - first < 64 ? bit_of(slot) - 1 : all_bits));
        }
    }
    return total;
}

std::vector<Id> wildcard_terms(const Query<>& query) {
    std::vector<Id> ids;
    for (const Term& term : Internals::spec(query).terms()) {
        if (term.test == Test::holds && term.op != Op::exclude && term.key.is_wildcard())
            ids.push_back(term.key.id());
    }
    return ids;
}

MatchCursor::MatchCursor(const Query<>& query, bool by_runs)
    : spec_(Internals::spec(query)), by_runs_(by_runs) {
    for (const Term& term : spec_.terms()) {
        if (term.access == Access::none) continue;
        const Column* column = term.key.column;
        const bool paged = column != nullptr && !term.key.pair && column->is_paged();
        places_.push_back({&term, paged ? column : nullptr, lanes_.size()});
        lanes_.resize(lanes_.size() + lanes_of(term));
    }
    values.resize(places_.size());
    fields.resize(places_.size());
}

bool MatchCursor::next() {
    if (!walk_) {
        walk_.emplace(spec_, by_runs_ ? spans_purpose : Purpose::visit | Purpose::write);
        if (by_runs_) walk_->runs.emplace(walk_->matches.cursor);
    }
    Walk& walk = *walk_;
    if (!(walk.runs ? walk.runs->next() : walk.matches.next())) {
        end_pass();
        return false;
    }
    const auto begin =
        walk.runs ? walk.runs->begin : static_cast<std::uint32_t>(walk.matches.offset());
    show(*walk.matches.cursor.page, begin, walk.runs ? walk.runs->end : begin + 1);
    return true;
}

inline void MatchCursor::show(const Page& page, std::uint32_t begin, std::uint32_t end) {
    entities = {page.handles + begin, end - begin};
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const auto [term, column, first_lane] = places_[i];
        if (column == nullptr) {
            values[i] = term_value(spec_.storage(), *term, page.number * page_slots + begin);
            continue;
        }
        const Block* block = column->block(page.number);
        if (block == nullptr || !block->has(begin)) {
            values[i] = nullptr;
            fields[i] = nullptr;
        } else if (column->layout == Layout::paged) {
            values[i] = column->values(*block) + begin * column->type->size;
        } else {
            const Shape& shape = *column->type->shape;
            for (std::size_t field = 0; field < shape.field_count; ++field)
                lanes_[first_lane + field] =
                    lane_element(column->values(*block), shape.fields[field], begin);
            fields[i] = lanes_.data() + first_lane;
        }
    }
}

}  // namespace weft::detail
