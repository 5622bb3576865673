#include "check.h"

static weft_entity docked_at, port, ships[3];

static weft_join* join_of(const char* text, uint64_t flags) {
    const weft_join_desc desc = WEFT_INIT(weft_join_desc, .text = text, .flags = flags);
    weft_join* join;
    OK(weft_join_create(world, &desc, &join));
    return join;
}

static size_t solutions_of(const weft_join* join) {
    size_t count;
    OK(weft_join_count(join, &count));
    return count;
}

// The ships are at x = 0, 1 and 2. The last two are docked at the port, which has Health.
static void build_harbour(void) {
    docked_at = define_tag("DockedAt", 0);
    port = spawn();
    OK(weft_set(world, port, health, &(int32_t){10}));
    for (int i = 0; i < 3; ++i) {
        ships[i] = spawn_at_x((float)i);
        if (i != 0) OK(weft_add(world, ships[i], weft_pair(docked_at, port), NULL));
    }
}

static const char* const tolls = "Position, (DockedAt, $port), mut Health($port), ?Health";

static weft_status pay_toll(void* context, const weft_match* match) {
    (void)context;
    const void* place;
    const void* absent;
    void* purse;
    Position copy;
    OK(weft_match_value(match, 0, &place));
    OK(weft_match_value_mut(match, 1, &purse));
    OK(weft_match_value(match, 2, &absent));
    OK(weft_match_read(match, 0, &copy));
    CHECK(absent == NULL && copy.x == ((const Position*)place)->x);
    CHECK(copy.x == x_of(weft_match_entity(match, 0)) && weft_match_entity(match, 1) == port);
    *(int32_t*)purse += (int32_t)copy.x;

    CHECK(weft_match_entity(match, 2) == 0);
    FAILS(weft_match_value_mut(match, 0, &purse), WEFT_ERROR_INVALID_ARGUMENT, "only reads");
    FAILS(weft_match_value(match, 3, &place), WEFT_ERROR_INVALID_ARGUMENT, "gives 3");
    return WEFT_OK;
}

static void a_join_gives_entities_and_values(void) {
    build_harbour();
    weft_join* join = join_of(tolls, 0);
    OK(weft_join_each(join, pay_toll, NULL));
    CHECK(health_of(port) == 13 && solutions_of(join) == 2);

    size_t number;
    OK(weft_join_variable(join, "port", &number));
    OK(weft_join_variable_name(join, number, buffer));
    CHECK(number == 1 && weft_join_variable_count(join) == 2);
    CHECK(strcmp(weft_buffer_data(buffer), "port") == 0);
    OK(weft_join_explain(join, buffer));
    CHECK(strstr(weft_buffer_data(buffer), "DockedAt($this, $port)") != NULL);

    weft_join* bound;
    OK(weft_join_bind(join, "this", ships[2], &bound));
    weft_join_destroy(join);
    CHECK(solutions_of(bound) == 1);
    weft_join_destroy(bound);
}

static int visits;

static weft_status stop_with(void* context, const weft_match* match) {
    (void)match;
    ++visits;
    return context != NULL ? weft_fail("no berth") : WEFT_DONE;
}

static weft_status raze_port(void* context, const weft_match* match) {
    ++visits;
    weft_join_destroy(context);
    return weft_destroy(world, weft_match_entity(match, 1), NULL);
}

static void a_visit_may_stop_fail_or_change_anything(void) {
    build_harbour();
    weft_join* join = join_of("(DockedAt, $port)", WEFT_QUERY_READ_ONLY);
    visits = 0;
    OK(weft_join_each(join, stop_with, NULL));
    FAILS(weft_join_each(join, stop_with, join), WEFT_ERROR_CALLBACK, "no berth");
    OK(weft_join_each(join, raze_port, join));
    CHECK(visits == 3);
}

static void mistakes_in_a_join_are_failures(void) {
    weft_join* join;
    weft_join_desc desc = WEFT_INIT(weft_join_desc, .text = "Position, !Frozen($x)");
    FAILS(weft_join_create(world, &desc, &join), WEFT_ERROR_DATA, "Column 19");
    desc.text = "mut Position";
    desc.flags = WEFT_QUERY_READ_ONLY;
    FAILS(weft_join_create(world, &desc, &join), WEFT_ERROR_DATA, "only read");
    desc.text = NULL;
    FAILS(weft_join_create(world, &desc, &join), WEFT_ERROR_INVALID_ARGUMENT, "`text`");

    join = join_of("Position($ship)", 0);
    weft_join* bound;
    size_t count;
    FAILS(weft_join_bind(join, "shop", 0, &bound), WEFT_ERROR_INVALID_ARGUMENT, "'ship'");
    FAILS(weft_join_variable_name(join, 2, buffer), WEFT_ERROR_INVALID_ARGUMENT, "2 variables");
    FAILS(weft_join_each(join, NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`visit`");
    destroy_world();
    CHECK(weft_join_count(join, &count) == WEFT_ERROR_WORLD_GONE);
    weft_join_destroy(join);
}

static weft_status collect_toll(void* context, const weft_system_call* call) {
    CHECK(call->span == NULL && call->delta == 0.5F);
    OK(pay_toll(context, call->match));
    return weft_commands_add(call->commands, weft_match_entity(call->match, 0), frozen);
}

static void a_system_runs_over_a_join(void) {
    build_harbour();
    weft_schedule* schedule;
    OK(weft_schedule_create(world, NULL, &schedule));
    weft_join* join = join_of(tolls, 0);
    weft_system_desc desc =
        WEFT_INIT(weft_system_desc, .name = "tolls", .phase = "gameplay", .run = collect_toll,
                  .release = count_release, .flags = WEFT_SYSTEM_PARALLEL);
    FAILS(weft_system_add_join(schedule, &desc, join), WEFT_ERROR_INVALID_ARGUMENT, "one thread");
    desc.flags = 0;
    FAILS(weft_system_add_join(schedule, &desc, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`join`");
    OK(weft_system_add_join(schedule, &desc, join));
    weft_join_destroy(join);
    OK(weft_schedule_step(schedule, 0.5F));
    CHECK(health_of(port) == 13 && weft_has(world, ships[1], frozen));
    OK(weft_schedule_destroy(schedule));
    CHECK(releases == 3);
}

static void a_query_gives_the_pairs_that_its_wildcard_fits(void) {
    build_harbour();
    OK(weft_set(world, ships[1], weft_pair(health.first, port), &(int32_t){7}));
    OK(weft_add(world, ships[1], weft_pair(docked_at, ships[0]), NULL));
    weft_query* query = query_of_one(weft_pair(WEFT_ANY, port), WEFT_TERM_WITH);
    weft_matched_pair pairs[2];
    size_t count;
    OK(weft_query_pairs(query, ships[1], 0, NULL, 0, &count));
    CHECK(count == 2);
    OK(weft_query_pairs(query, ships[1], 0, pairs, 2, &count));
    CHECK(pairs[0].relation == docked_at && pairs[0].type == 0 && pairs[0].value == NULL);
    CHECK(pairs[1].target == port && pairs[1].type == health.first);
    CHECK(*(const int32_t*)pairs[1].value == 7);
    FAILS(weft_query_pairs(query, ships[1], 1, pairs, 2, &count), WEFT_ERROR_INVALID_ARGUMENT,
          "but has 1");
    weft_query_destroy(query);
}

void test_joins(void) {
    RUN(a_join_gives_entities_and_values);
    RUN(a_visit_may_stop_fail_or_change_anything);
    RUN(mistakes_in_a_join_are_failures);
    RUN(a_system_runs_over_a_join);
    RUN(a_query_gives_the_pairs_that_its_wildcard_fits);
}
