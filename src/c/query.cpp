#include "c/query.hpp"

#include <algorithm>
#include <tuple>

#include <weft/query_text.hpp>

namespace weft::c {
namespace {

using detail::Access;
using detail::Op;
using detail::Test;

struct Meaning {
    Op op;
    Test test;
    Access access;
};

// Indexed by kind of term.
constexpr Meaning meanings[] = {
    {Op::require, Test::holds, Access::read},     {Op::require, Test::holds, Access::write},
    {Op::optional, Test::holds, Access::read},    {Op::optional, Test::holds, Access::write},
    {Op::require, Test::holds, Access::none},     {Op::exclude, Test::holds, Access::none},
    {Op::alternative, Test::holds, Access::none}, {Op::require, Test::added, Access::none},
    {Op::require, Test::changed, Access::none},   {Op::require, Test::removed, Access::none},
};
static_assert(std::size(meanings) == WEFT_TERM_REMOVED + 1);

void add_terms(detail::QuerySpec& spec, const weft_query_desc& desc) {
    require_known_flags(desc.flags, WEFT_QUERY_PARENTS_FIRST | WEFT_QUERY_READ_ONLY, "flags");
    if (desc.name != nullptr) spec.set_name(desc.name);
    if ((desc.flags & WEFT_QUERY_PARENTS_FIRST) != 0) spec.order_parents_first();

    std::vector<weft_term> alternatives;
    for (const weft_term& term : array(desc.terms, desc.term_count, "terms")) {
        if (term.kind == WEFT_TERM_ANY_OF) {
            alternatives.push_back(term);
            continue;
        }
        if (term.kind >= std::size(meanings) || term.group != 0) {
            refuse_argument("Term " + std::to_string(&term - desc.terms) + " has the kind " +
                            std::to_string(term.kind) + " and the group " +
                            std::to_string(term.group) +
                            ". Use a WEFT_TERM_ kind, and a group only with WEFT_TERM_ANY_OF.");
        }
        const Meaning meaning = meanings[term.kind];
        spec.add(detail::key_of(from_c(term.id)), meaning.op, meaning.test, meaning.access);
    }
    std::sort(alternatives.begin(), alternatives.end(), [](const weft_term& a, const weft_term& b) {
        return std::tie(a.group, a.id.first, a.id.target) <
               std::tie(b.group, b.id.first, b.id.target);
    });
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
        const bool last =
            i + 1 == alternatives.size() || alternatives[i + 1].group != alternatives[i].group;
        spec.add(detail::key_of(from_c(alternatives[i].id)),
                 last ? Op::last_alternative : Op::alternative);
    }
}

}  // namespace

SharedSpec spec_of(const weft_query* query) {
    storage_of(required(query, "query")->world);
    return {query->query, &detail::Internals::spec(*query->query)};
}

std::size_t lane_count_of(const detail::Term& term) {
    const detail::Column* column = term.key.column;
    const bool split = column != nullptr && !term.key.pair && column->layout == Layout::fields;
    return split ? column->type->shape->field_count : 0;
}

SpanView::SpanView(const detail::QuerySpec& spec) : storage_(spec.storage()) {
    for (const detail::Term& term : spec.terms()) {
        if (term.access == Access::none) continue;
        const detail::Column* column = term.key.column;
        const bool paged = column != nullptr && !term.key.pair && column->is_paged();
        sources_.push_back({&term, paged ? column : nullptr, lanes_.size()});
        lanes_.resize(lanes_.size() + lane_count_of(term));
    }
    values_.resize(sources_.size());
    fields_.resize(sources_.size());
    span_ = {0, nullptr, sources_.size(), values_.data(), fields_.data()};
}

const weft_span& SpanView::show(const detail::Page& page, std::uint32_t begin, std::uint32_t end) {
    span_.count = end - begin;
    span_.entities = reinterpret_cast<const weft_entity*>(page.handles + begin);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        const auto [term, column, first_lane] = sources_[i];
        if (column == nullptr) {
            values_[i] = term_value(storage_, *term, page.number * detail::page_slots + begin);
            continue;
        }
        const detail::Block* block = column->block(page.number);
        if (block == nullptr || !block->has(begin)) {
            values_[i] = nullptr;
            fields_[i] = nullptr;
        } else if (column->layout == Layout::paged) {
            values_[i] = column->values(*block) + begin * column->type->size;
        } else {
            const detail::Shape& shape = *column->type->shape;
            for (std::size_t field = 0; field < shape.field_count; ++field) {
                lanes_[first_lane + field] =
                    lane_element(column->values(*block), shape.fields[field], begin);
            }
            fields_[i] = lanes_.data() + first_lane;
        }
    }
    return span_;
}

}  // namespace weft::c

using namespace weft;
using namespace weft::c;

weft_status weft_query_create(weft_world* world, const weft_query_desc* desc, weft_query** query) {
    return guarded(__func__, [&] {
        weft_query*& out = result(query, "query");
        detail::Storage& storage = storage_of(world);
        const weft_query_desc given = read_struct(desc, "desc");
        Query<> made = (given.flags & WEFT_QUERY_READ_ONLY) != 0
                           ? std::as_const(world->world).query<>()
                           : world->world.query<>();
        add_terms(detail::Internals::spec(made), given);
        if (given.text != nullptr) require_success(parse_query(given.text, made));
        out =
            new weft_query{detail::WeakWorld{&storage}, std::make_shared<Query<>>(std::move(made))};
    });
}

void weft_query_destroy(weft_query* query) { delete query; }

weft_status weft_query_values(const weft_query* query, weft_term* out, size_t capacity,
                              size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& length = result(count, "count");
        array(out, capacity, "out");
        const SharedSpec spec = spec_of(query);
        for (const detail::Term& term : spec->terms()) {
            if (term.access == Access::none) continue;
            const Meaning* meaning = std::find_if(
                std::begin(meanings), std::end(meanings),
                [&](Meaning known) { return known.op == term.op && known.access == term.access; });
            if (length < capacity)
                out[length] = {to_c(term.key.id()), static_cast<std::uint32_t>(meaning - meanings),
                               0};
            ++length;
        }
    });
}

weft_status weft_query_count(const weft_query* query, size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& out = result(count, "count");
        out = query_count(*spec_of(query));
    });
}

bool weft_query_contains(const weft_query* query, weft_entity entity) {
    return answer(__func__, [&] { return query_contains(*spec_of(query), from_c(entity)); });
}

weft_status weft_query_add_all(weft_query* query, weft_id id) {
    return guarded(__func__, [&] {
        put_all(*spec_of(query), "add_all", detail::key_of(from_c(id)), detail::Put::add, {});
    });
}

weft_status weft_query_set_all(weft_query* query, weft_id id, const void* value) {
    return guarded(__func__, [&] { put_all_raw(*spec_of(query), from_c(id), value); });
}

weft_status weft_query_remove_all(weft_query* query, weft_id id) {
    return guarded(__func__, [&] { remove_all(*spec_of(query), detail::key_of(from_c(id))); });
}

weft_status weft_query_destroy_all(weft_query* query) {
    return guarded(__func__, [&] { destroy_all(*spec_of(query)); });
}
