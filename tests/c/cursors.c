// All the runs in one call, values from ancestors, and sorted cursors.

#include "check.h"

static weft_cursor* cursor_of(const weft_term* terms, size_t count, uint32_t step) {
    weft_query* query = query_of(terms, count);
    weft_cursor* cursor;
    OK(weft_cursor_create(query, step, &cursor));
    weft_query_destroy(query);
    return cursor;
}

static void spawn_positions(size_t count, weft_entity* entities) {
    const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .ids = &position, .id_count = 1);
    OK(weft_spawn_n(world, &desc, count, entities));
}

/// Makes a pass that takes one call, and gives the version of its runs.
static uint64_t version_of(weft_cursor* cursor) {
    const weft_runs* runs;
    OK(weft_cursor_next_runs(cursor, &runs));
    const uint64_t version = runs->version;
    CHECK(weft_cursor_next_runs(cursor, &runs) == WEFT_DONE && runs == NULL);
    weft_cursor_reset(cursor);
    return version;
}

static void gives_every_run_in_one_call_and_locks_the_world_until_the_next(void) {
    static weft_entity entities[3000];
    spawn_positions(COUNT(entities), entities);
    OK(weft_add(world, entities[5], health, NULL));
    const weft_term terms[] = {{position, WEFT_TERM_WRITE, 0},
                               {health, WEFT_TERM_READ_OPTIONAL, 0}};
    weft_cursor* cursor = cursor_of(terms, 2, WEFT_STEP_SPANS);
    weft_history* history;
    OK(weft_history_create(world, 2, 0, &history));
    OK(weft_history_capture(history, NULL));

    const weft_runs* runs;
    OK(weft_cursor_next_runs(cursor, &runs));
    size_t matches = 0, healthy = 0;
    for (const weft_span* span = runs->spans; span != runs->spans + runs->count; ++span) {
        for (size_t i = 0; i < span->count; ++i) ((Position*)span->values[0])[i].x = 1;
        matches += span->count;
        if (span->values[1] != NULL) healthy += span->entities[0] == entities[5] ? span->count : 9;
    }
    CHECK(matches == 3000 && healthy == 1 && x_of(entities[2999]) == 1);
    FAILS(weft_destroy(world, entities[0], NULL), WEFT_ERROR_LOCKED, "cursor");
    CHECK(weft_cursor_next_runs(cursor, &runs) == WEFT_DONE);

    OK(weft_history_rewind(history, 0));
    CHECK(x_of(entities[0]) == 0 && x_of(entities[2999]) == 0);
    weft_history_destroy(history);
    weft_cursor_destroy(cursor);
}

static void runs_keep_their_version_until_they_go_stale(void) {
    weft_entity entities[10];
    spawn_positions(10, entities);
    weft_cursor* cursor = cursor_of(&(weft_term){position, WEFT_TERM_WRITE, 0}, 1, WEFT_STEP_SPANS);
    CHECK(weft_cursor_is_stale(cursor));
    const uint64_t first = version_of(cursor);
    weft_query* changed = query_of_one(position, WEFT_TERM_CHANGED);
    visit_all(changed);
    OK(weft_add(world, entities[3], frozen, NULL));
    CHECK(!weft_cursor_is_stale(cursor) && visit_all(changed) == 0);
    CHECK(version_of(cursor) == first);

    OK(weft_remove(world, entities[3], position, NULL));
    CHECK(weft_cursor_is_stale(cursor) && version_of(cursor) != first);
    CHECK(!weft_cursor_is_stale(cursor));
    weft_query_destroy(changed);
    destroy_world();
    CHECK(weft_cursor_is_stale(cursor));
    weft_cursor_destroy(cursor);
}

static void an_index_sees_each_run_as_it_is_written(void) {
    static weft_entity entities[3000];
    spawn_positions(COUNT(entities), entities);
    const weft_index_desc desc = WEFT_INIT(weft_index_desc, .component = position.first,
                                           .fields = (const char*[]){"x"}, .field_count = 1);
    weft_index* index;
    OK(weft_index_create(world, &desc, &index));
    weft_cursor* cursor = cursor_of(&(weft_term){position, WEFT_TERM_WRITE, 0}, 1, WEFT_STEP_SPANS);
    size_t written = 0, found = 0;
    for (const weft_runs* runs; weft_cursor_next_runs(cursor, &runs) == WEFT_OK;) {
        CHECK(runs->count == 1);
        OK(weft_index_all(index, &(float){1}, NULL, 0, &found));
        CHECK(found == written);
        for (size_t i = 0; i < runs->spans->count; ++i, ++written)
            ((Position*)runs->spans->values[0])[i].x = 1;
    }
    OK(weft_index_all(index, &(float){1}, NULL, 0, &found));
    CHECK(found == 3000);
    weft_cursor_destroy(cursor);
    weft_index_destroy(index);
}

static void an_abandoned_pass_keeps_the_changes_of_later_runs(void) {
    weft_entity entities[5];
    spawn_positions(5, entities);
    OK(weft_destroy(world, entities[2], NULL));
    weft_query* added = query_of_one(position, WEFT_TERM_ADDED);
    weft_cursor* cursor;
    OK(weft_cursor_create(added, WEFT_STEP_SPANS, &cursor));
    const weft_runs* runs;
    OK(weft_cursor_next_runs(cursor, &runs));
    weft_cursor_destroy(cursor);

    weft_entity left[2];
    size_t count;
    OK(weft_query_entities(added, left, 2, &count));
    CHECK(count == 2 && left[0] == entities[3] && left[1] == entities[4]);
    CHECK(visit_all(added) == 2);
    OK(weft_cursor_create(added, WEFT_STEP_ENTITIES, &cursor));
    FAILS(weft_cursor_next_runs(cursor, &runs), WEFT_ERROR_INVALID_ARGUMENT, "WEFT_STEP_SPANS");
    weft_cursor_destroy(cursor);
    weft_query_destroy(added);
}

static weft_status do_nothing(void* unused, const weft_system_call* call) {
    (void)unused;
    (void)call;
    return WEFT_OK;
}

static void up_gives_the_value_of_the_nearest_ancestor(void) {
    weft_entity line[4];
    spawn_positions(4, line);
    for (size_t i = 1; i < 4; ++i)
        OK(weft_add(world, line[i], weft_pair(WEFT_CHILD_OF, line[i - 1]), NULL));
    OK(weft_set(world, line[0], health, &(int32_t){10}));
    OK(weft_set(world, line[2], health, &(int32_t){12}));
    const weft_term terms[] = {{position, WEFT_TERM_READ, 0}, {health, WEFT_TERM_UP_OPTIONAL, 0}};
    const weft_entity ancestors[] = {0, line[0], line[0], line[2]};
    weft_cursor* cursor = cursor_of(terms, 2, WEFT_STEP_SPANS);
    const weft_runs* runs;
    OK(weft_cursor_next_runs(cursor, &runs));
    CHECK(runs->count == 4);
    for (size_t i = 0; i < 4; ++i) {
        const weft_span* span = &runs->spans[i];
        const int32_t* value = span->values[1];
        CHECK(span->count == 1 && span->entities[0] == line[i]);
        CHECK(span->ancestors[0] == 0 && span->ancestors[1] == ancestors[i]);
        CHECK(i == 0 ? value == NULL : *value == health_of(ancestors[i]));
    }
    weft_cursor_destroy(cursor);

    const weft_entity in = define_tag("In", 0);
    OK(weft_add(world, line[3], weft_pair(in, line[0]), NULL));
    weft_query* inside = query_of_one(weft_pair(health.first, in), WEFT_TERM_UP);
    weft_term listed;
    size_t count;
    OK(weft_query_values(inside, &listed, 1, &count));
    CHECK(listed.kind == WEFT_TERM_UP && listed.id.first == health.first && listed.id.target == in);
    CHECK(visit_all(inside) == 1);

    weft_schedule* schedule;
    OK(weft_schedule_create(world, NULL, &schedule));
    const weft_system_desc system = WEFT_INIT(weft_system_desc, .name = "up", .phase = "input",
                                              .query = inside, .run = do_nothing);
    FAILS(weft_system_add(schedule, &system), WEFT_ERROR_UNSUPPORTED, "WEFT_TERM_UP");
    OK(weft_schedule_destroy(schedule));
    weft_query_destroy(inside);
}

static bool visits_in_order(weft_cursor* cursor, const weft_entity* expected, size_t count) {
    size_t n = 0;
    bool same = true;
    for (const weft_span* span; weft_cursor_next(cursor, &span) == WEFT_OK; ++n) {
        same = same && n < count && span->entities[0] == expected[n] &&
               ((const Position*)span->values[0])->x == x_of(expected[n]);
    }
    weft_cursor_reset(cursor);
    return same && n == count;
}

static void a_sorted_cursor_follows_its_keys_and_groups(void) {
    const weft_entity a = spawn_at_x(3), b = spawn_at_x(1), c = spawn_at_x(2);
    weft_query* query = query_of_one(position, WEFT_TERM_READ);
    weft_order_desc order = WEFT_INIT(weft_order_desc, .component = position.first, .field = "x");
    weft_cursor* cursor;
    OK(weft_cursor_create_sorted(query, &order, &cursor));
    CHECK(visits_in_order(cursor, (weft_entity[]){b, c, a}, 3));
    OK(weft_set(world, b, position, &(Position){9, 0}));
    CHECK(visits_in_order(cursor, (weft_entity[]){c, a, b}, 3));
    weft_cursor_destroy(cursor);

    order.group_by = WEFT_CHILD_OF;
    OK(weft_add(world, c, weft_pair(WEFT_CHILD_OF, spawn()), NULL));
    OK(weft_cursor_create_sorted(query, &order, &cursor));
    CHECK(visits_in_order(cursor, (weft_entity[]){a, b, c}, 3));

    weft_cursor* refused;
    order.field = "z";
    FAILS(weft_cursor_create_sorted(query, &order, &refused), WEFT_ERROR_INVALID_ARGUMENT,
          "does not exist");
    order.field = NULL;
    FAILS(weft_cursor_create_sorted(query, &order, &refused), WEFT_ERROR_INVALID_ARGUMENT,
          "`field`");

    const weft_span* span;
    OK(weft_cursor_next(cursor, &span));
    destroy_world();
    FAILS(weft_cursor_next(cursor, &span), WEFT_ERROR_WORLD_GONE, "destroyed");
    weft_cursor_destroy(cursor);
    weft_query_destroy(query);
}

void test_cursors(void) {
    RUN(gives_every_run_in_one_call_and_locks_the_world_until_the_next);
    RUN(runs_keep_their_version_until_they_go_stale);
    RUN(an_index_sees_each_run_as_it_is_written);
    RUN(an_abandoned_pass_keeps_the_changes_of_later_runs);
    RUN(up_gives_the_value_of_the_nearest_ancestor);
    RUN(a_sorted_cursor_follows_its_keys_and_groups);
}
