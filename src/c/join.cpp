#include "c/join.hpp"

using namespace weft;
using namespace weft::c;

weft_status weft_join_create(weft_world* world, const weft_join_desc* desc, weft_join** join) {
    return guarded(__func__, [&] {
        weft_join*& out = result(join, "join");
        const weft_join_desc given = read_struct(desc, "desc");
        require_known_flags(given.flags, WEFT_QUERY_READ_ONLY, "flags");
        const weft_world* readable = world;
        Join made = given.flags != 0 ? Join{world_of(readable)} : Join{world_of(world)};
        require_success(parse_query(required(given.text, "text"), made));
        out = new weft_join{detail::WeakView{view_of(world)}, std::move(made)};
    });
}

weft_status weft_join_bind(const weft_join* join, const char* variable, weft_entity entity,
                           weft_join** bound) {
    return guarded(__func__, [&] {
        weft_join*& out = result(bound, "bound");
        Join made = join_of(join).bind(required(variable, "variable"), from_c(entity));
        out = new weft_join{detail::WeakView{join->world.view()}, std::move(made)};
    });
}

void weft_join_destroy(weft_join* join) { delete join; }

weft_status weft_join_variable(const weft_join* join, const char* name, size_t* number) {
    return guarded(__func__, [&] {
        std::size_t& out = result(number, "number");
        out = join_of(join).variable(required(name, "name"));
    });
}

size_t weft_join_variable_count(const weft_join* join) {
    return answer(__func__, [&] { return join_of(join).variables().size(); });
}

weft_status weft_join_variable_name(const weft_join* join, size_t number, weft_buffer* name) {
    return guarded(__func__, [&] {
        const std::vector<std::string> names = join_of(join).variables();
        if (number >= names.size()) {
            refuse_argument("The join has " + std::to_string(names.size()) +
                            " variables. Give a number below that.");
        }
        write_text(*required(name, "name"), names[number]);
    });
}

weft_status weft_join_count(const weft_join* join, size_t* count) {
    return guarded(__func__, [&] {
        std::size_t& out = result(count, "count");
        out = join_of(join).count();
    });
}

weft_status weft_join_explain(const weft_join* join, weft_buffer* text) {
    return guarded(__func__, [&] { write_text(*required(text, "text"), join_of(join).explain()); });
}

weft_status weft_join_each(const weft_join* join, weft_status (*visit)(void*, const weft_match*),
                           void* context) {
    return guarded(__func__, [&] {
        const Join& solutions = join_of(join);
        required(visit, "visit");
        const WorldView world = join->world.view();
        for (const Match& match : solutions) {
            const weft_match given{match};
            const CallbackScope scope{world};
            const weft_status status = visit(context, &given);
            if (status == WEFT_DONE) return;
            scope.check(status);
        }
    });
}

weft_entity weft_match_entity(const weft_match* match, size_t variable) {
    return answer(__func__, [&] { return to_c(required(match, "match")->match[variable]); });
}

weft_status weft_match_value(const weft_match* match, size_t n, const void** value) {
    return guarded(__func__, [&] {
        const void*& out = result(value, "value");
        out = required(match, "match")->match.value(n);
    });
}

weft_status weft_match_value_mut(const weft_match* match, size_t n, void** value) {
    return guarded(__func__, [&] {
        void*& out = result(value, "value");
        out = required(match, "match")->match.value_mut(n);
    });
}

weft_status weft_match_read(const weft_match* match, size_t n, void* out) {
    return guarded(__func__, [&] { required(match, "match")->match.read(n, out); });
}
