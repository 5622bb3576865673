#include "c/query.hpp"

#include <algorithm>
#include <map>

#include <weft/query_text.hpp>
#include <weft/wildcards.hpp>

#include "c/ids.hpp"

namespace weft::c {
namespace {

Query<> with_up_term(Query<> query, Id id, bool optional) {
    const WorldView world = detail::view_of(query);
    const Entity relation = id.is_pair() ? id.target() : world.child_of().id();
    require_alive(world, relation, "relation");
    const Entity component = id.is_pair() ? id.relation() : id.entity();
    detail::add_up_term(query, component_in(world, to_c(component)).id(), relation, optional);
    return query;
}

std::uint32_t kind_of(const detail::ValueTerm& term) {
    if (term.up) return term.optional ? WEFT_TERM_UP_OPTIONAL : WEFT_TERM_UP;
    if (term.optional) return term.writes ? WEFT_TERM_WRITE_OPTIONAL : WEFT_TERM_READ_OPTIONAL;
    return term.writes ? WEFT_TERM_WRITE : WEFT_TERM_READ;
}

Query<> with_term(const Query<>& query, std::uint32_t kind, Id id) {
    switch (kind) {
        case WEFT_TERM_READ: return query.reads(id);
        case WEFT_TERM_WRITE: return query.writes(id);
        case WEFT_TERM_READ_OPTIONAL: return query.reads_optional(id);
        case WEFT_TERM_WRITE_OPTIONAL: return query.writes_optional(id);
        case WEFT_TERM_WITH: return query.with(id);
        case WEFT_TERM_WITHOUT: return query.without(id);
        case WEFT_TERM_ADDED: return query.added(id);
        case WEFT_TERM_CHANGED: return query.changed(id);
        case WEFT_TERM_BELOW:
            if (id.is_pair())
                refuse_argument("WEFT_TERM_BELOW was given a pair. Give it the root entity alone.");
            return query.below(id.entity());
        case WEFT_TERM_UP: return with_up_term(query, id, false);
        case WEFT_TERM_UP_OPTIONAL: return with_up_term(query, id, true);
        default: return query.removed(id);
    }
}

void add_terms(Query<>& query, const weft_query_desc& desc) {
    require_known_flags(
        desc.flags, WEFT_QUERY_PARENTS_FIRST | WEFT_QUERY_READ_ONLY | WEFT_QUERY_LOCAL, "flags");
    if ((desc.flags & WEFT_QUERY_LOCAL) != 0) query = query.local();
    if ((desc.flags & WEFT_QUERY_PARENTS_FIRST) != 0) query = query.parents_first();
    std::map<std::uint32_t, std::vector<Id>> alternatives;
    for (const weft_term& term : array(desc.terms, desc.term_count, "terms")) {
        if (term.kind == WEFT_TERM_ANY_OF) {
            alternatives[term.group].push_back(from_c(term.id));
        } else if (term.kind <= WEFT_TERM_UP_OPTIONAL && term.group == 0) {
            query = with_term(query, term.kind, from_c(term.id));
        } else {
            refuse_argument("Term " + std::to_string(&term - desc.terms) + " has the kind " +
                            std::to_string(term.kind) + " and the group " +
                            std::to_string(term.group) +
                            ". Use a WEFT_TERM_ kind, and a group only with WEFT_TERM_ANY_OF.");
        }
    }
    for (const auto& [group, ids] : alternatives) query = query.any_of(ids);
    if (desc.name != nullptr) query = query.named(desc.name);
}

}  // namespace

SharedQuery query_of(const weft_query* query) {
    view_of(required(query, "query")->world);
    return query->query;
}

}  // namespace weft::c

using namespace weft;
using namespace weft::c;

weft_status weft_query_create(weft_world* world, const weft_query_desc* desc, weft_query** query) {
    return guarded(__func__, [&] {
        weft_query*& out = result(query, "query");
        World& target = world_of(world);
        const weft_query_desc given = read_struct(desc, "desc");
        Query<> made = (given.flags & WEFT_QUERY_READ_ONLY) != 0 ? std::as_const(target).query<>()
                                                                 : target.query<>();
        add_terms(made, given);
        if (given.text != nullptr) require_success(parse_query(given.text, made));
        out = new weft_query{detail::WeakView{target}, std::make_shared<Query<>>(std::move(made))};
    });
}

void weft_query_destroy(weft_query* query) { delete query; }

weft_status weft_query_values(const weft_query* query, weft_term* out, size_t capacity,
                              size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& length = result(count, "count");
        array(out, capacity, "out");
        for (const detail::ValueTerm& term : detail::value_terms(*query_of(query))) {
            const weft_id id{to_c(term.id).first, term.up ? to_c(term.up) : to_c(term.id).target};
            if (length < capacity) out[length] = {id, kind_of(term), 0};
            ++length;
        }
    });
}

weft_status weft_query_count(const weft_query* query, size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& out = result(count, "count");
        out = query_of(query)->count();
    });
}

weft_status weft_query_entities(const weft_query* query, weft_entity* out, size_t capacity,
                                size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& length = result(count, "count");
        static_assert(sizeof(Entity) == sizeof(weft_entity));
        length = detail::list_matches(*query_of(query),
                                      array(reinterpret_cast<Entity*>(out), capacity, "out"));
    });
}

bool weft_query_contains(const weft_query* query, weft_entity entity) {
    return answer(__func__, [&] { return query_of(query)->contains(from_c(entity)); });
}

weft_status weft_query_pairs(const weft_query* query, weft_entity entity, size_t wildcard,
                             weft_matched_pair* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& length = result(count, "count");
        array(out, capacity, "out");
        std::vector<MatchedPair> pairs;
        collect_pairs(*query_of(query), from_c(entity), pairs, wildcard);
        for (const MatchedPair& pair : pairs) {
            if (length < capacity)
                out[length] = {to_c(pair.relation), to_c(pair.target), to_c(pair.type), pair.value};
            ++length;
        }
    });
}

weft_status weft_query_add_all(weft_query* query, weft_id id) {
    return guarded(__func__, [&] { query_of(query)->add_all(from_c(id)); });
}

weft_status weft_query_set_all(weft_query* query, weft_id id, const void* value) {
    return guarded(__func__, [&] { query_of(query)->set_all_raw(from_c(id), value); });
}

weft_status weft_query_remove_all(weft_query* query, weft_id id) {
    return guarded(__func__, [&] { query_of(query)->remove_all(from_c(id)); });
}

weft_status weft_query_destroy_all(weft_query* query) {
    return guarded(__func__, [&] { query_of(query)->destroy_all(); });
}
