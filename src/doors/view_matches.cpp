#include "doors/view_matches.hpp"

#include <algorithm>

#include "doors/view_index.hpp"

namespace weft::detail {
namespace {

std::size_t lanes_of(const Term& term) {
    const Column* column = term.key.column;
    const bool split = column != nullptr && !term.key.pair && column->layout == Layout::fields;
    return split ? column->type->shape->field_count : 0;
}

template <class Visit>
std::size_t visit_matches(const QuerySpec& spec, std::size_t skipped, std::size_t most,
                          Visit visit) {
    std::size_t total = 0;
    Pass pass{spec, Purpose::whole_pages};
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            std::size_t position = std::exchange(total, total + count_bits(cursor.mask[w]));
            if (total <= skipped || position >= skipped + most) continue;
            for (const std::uint32_t bit : SetBits{cursor.mask[w]}) {
                if (position++ - skipped < most) visit(cursor.page->handles[w * 64 + bit]);
            }
        }
    }
    return total;
}

}  // namespace

std::vector<ValueTerm> value_terms(const Query<>& query) {
    std::vector<ValueTerm> terms;
    for (const Term& term : Internals::spec(query).terms()) {
        if (term.access == Access::none) continue;
        terms.push_back({term.key.id(), term.access == Access::write, term.op == Op::optional,
                         lanes_of(term),
                         term.test == Test::ancestor_holds ? term.key.target : Entity{}});
    }
    return terms;
}

void add_up_term(Query<>& query, Entity component, Entity relation, bool optional) {
    Internals::spec(query).add(key_through(key_of(component), key_of(relation)),
                               optional ? Op::optional : Op::require, Test::ancestor_holds,
                               Access::read);
}

std::size_t list_matches(Query<> query, bool hidden_too, std::size_t skipped, std::size_t most,
                         std::vector<Entity>& out) {
    QuerySpec& spec = Internals::spec(query);
    if (hidden_too) see_hidden(spec);
    return visit_matches(spec, skipped, most, [&](Entity entity) { out.push_back(entity); });
}

std::size_t list_matches(const Query<>& query, std::span<Entity> out) {
    Entity* next = out.data();
    return visit_matches(Internals::spec(query), 0, out.size(),
                         [&](Entity entity) { *next++ = entity; });
}

std::size_t count_matches_before(Query<> query, Slot slot) {
    QuerySpec& spec = Internals::spec(query);
    see_hidden(spec);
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
    bool looks_up = false;
    for (const Term& term : spec_.terms()) {
        if (term.access == Access::none) continue;
        const Column* column = term.key.column;
        const bool up = term.test == Test::ancestor_holds;
        const bool paged = column != nullptr && !term.key.pair && column->is_paged() && !up;
        places_.push_back({&term, paged ? column : nullptr, lanes_.size()});
        lanes_.resize(lanes_.size() + lanes_of(term));
        looks_up |= up;
    }
    values.resize(places_.size());
    fields.resize(places_.size());
    if (looks_up) ancestors.resize(places_.size());
}

void MatchCursor::sort(Entity component, const char* field, Entity relation) {
    sorted_by_ = key_of(component);
    grouped_by_ = key_of(relation);
    const KeyReader reader =
        component ? ordering_by_field(spec_.storage(), component, field) : KeyReader{};
    order_.emplace(make_sorted(spec_, component ? &sorted_by_ : nullptr, reader,
                               relation ? &grouped_by_ : nullptr));
}

bool MatchCursor::can_run_ahead() const {
    const Storage& storage = spec_.storage();
    return !spec_.flags.filtered && std::ranges::none_of(places_, [&](const Place& place) {
        const Column* column =
            place.term->access == Access::write ? column_of(storage, *place.term) : nullptr;
        return column != nullptr &&
               ((column->hooks & Hook::tracked) != 0 || column == storage.registry.name);
    });
}

bool MatchCursor::begin_inspection() {
    if (spec_.flags.parents_first || !can_run_ahead()) return false;
    begin(spans_purpose & ~std::uint32_t{Purpose::visit | Purpose::write});
    return true;
}

void MatchCursor::begin(std::uint32_t purpose) {
    walk_.emplace(spec_, purpose);
    if (by_runs_) walk_->runs.emplace(walk_->matches.cursor);
}

bool MatchCursor::next_run() {
    if (!walk_) begin(spans_purpose);
    RunCursor& run = *walk_->runs;
    if (!run.next()) return false;
    if (!ancestors.empty()) run.end = run.begin + 1;
    show(walk_->pass, *run.cursor.page, run.begin, run.end);
    return true;
}

bool MatchCursor::next() {
    constexpr std::uint32_t purpose = Purpose::visit | Purpose::write;
    if (by_runs_) {
        if (next_run()) return true;
    } else if (order_) {
        if (!sorted_) sorted_.emplace(spec_, order_->core(), purpose);
        if (std::optional<SortedPass>& run = sorted_->run; run && run->next()) {
            show(run->pass, *run->cursor.page, run->offset, run->offset + 1);
            return true;
        }
    } else {
        if (!walk_) begin(purpose);
        if (EntityCursor& matches = walk_->matches; matches.next()) {
            const auto offset = static_cast<std::uint32_t>(matches.offset());
            show(walk_->pass, *matches.cursor.page, offset, offset + 1);
            return true;
        }
    }
    end_pass();
    return false;
}

inline void MatchCursor::show(const Pass& pass, const Page& page, std::uint32_t begin,
                              std::uint32_t end) {
    entities = {page.handles + begin, end - begin};
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const auto [term, column, first_lane] = places_[i];
        if (column == nullptr) {
            const Slot slot = page.number * page_slots + begin;
            if (term->test == Test::ancestor_holds) {
                show_ancestor(pass, i, slot);
            } else {
                values[i] = term_value(spec_.storage(), *term, slot);
            }
            continue;
        }
        const Block* block = column->block(page.number);
        if (block == nullptr || !block->has(begin)) {
            values[i] = nullptr;
            fields[i] = nullptr;
        } else if (column->layout == Layout::paged) {
            values[i] = column->values(*block) + begin * column->type->size;
        } else {
            show_lanes(i, *block, begin);
        }
    }
}

void MatchCursor::show_ancestor(const Pass& pass, std::size_t term, Slot slot) {
    const Column* column = column_of(pass.storage, *places_[term].term);
    const Slot holder = column != nullptr ? nearest_holder(pass, *places_[term].term, slot) : none;
    ancestors[term] = holder != none ? pass.storage.handle(holder) : Entity{};
    values[term] = nullptr;
    fields[term] = nullptr;
    if (holder == none) return;
    if (column->layout == Layout::fields) {
        show_lanes(term, *column->block(page_of(holder)), offset_of(holder));
    } else {
        values[term] = column->value(holder);
    }
}

inline void MatchCursor::show_lanes(std::size_t term, const Block& block, std::uint32_t offset) {
    const Shape& shape = *block.column->type->shape;
    void** const lanes = lanes_.data() + places_[term].first_lane;
    for (std::size_t field = 0; field < shape.field_count; ++field)
        lanes[field] = lane_element(block.column->values(block), shape.fields[field], offset);
    fields[term] = lanes;
}

}  // namespace weft::detail
