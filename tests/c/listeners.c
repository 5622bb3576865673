#include "check.h"

typedef struct Heard {
    int calls;
    weft_entity entity, target;
    int32_t value;
    bool dying;
} Heard;

static weft_status hear(void* context, const weft_event* event) {
    Heard* heard = context;
    *heard = (Heard){heard->calls + 1, event->entity, event->target,
                     event->value != NULL ? *(const int32_t*)event->value : 0,
                     weft_being_destroyed(world, event->entity)};
    return WEFT_OK;
}

static void listeners_hear_values_and_targets_until_the_teardown(void) {
    Heard heard[3] = {{0}};
    for (uint32_t event = WEFT_ON_ADD; event <= WEFT_ON_REMOVE; ++event)
        OK(weft_listen(world, health.first, event, hear, &heard[event], count_release, NULL));
    const weft_entity e = spawn(), other = spawn();
    OK(weft_set(world, e, weft_pair(health.first, other), &(int32_t){1}));
    OK(weft_set(world, e, weft_pair(health.first, other), &(int32_t){2}));
    CHECK(heard[0].calls == 1 && heard[0].entity == e && heard[0].target == other);
    CHECK(heard[0].value == 1 && heard[1].value == 2 && heard[2].calls == 0 && releases == 0);
    destroy_world();
    CHECK(heard[2].calls == 1 && heard[2].value == 2 && heard[2].dying && releases == 3);
}

static weft_status add_difference(void* total, const weft_event* event) {
    *(int32_t*)total += *(const int32_t*)event->value - *(const int32_t*)event->before;
    return WEFT_OK;
}

static void a_listener_hears_the_value_that_was_replaced(void) {
    int32_t total = 0;
    OK(weft_listen(world, health.first, WEFT_ON_REPLACE, add_difference, &total, NULL, NULL));
    const weft_entity e = spawn();
    OK(weft_add(world, e, health, NULL));
    OK(weft_set(world, e, health, &(int32_t){70}));
    OK(weft_modified(world, e, health));
    CHECK(total == -30);
}

static weft_status disconnect_itself(void* connection, const weft_event* event) {
    weft_connection_destroy(*(weft_connection**)connection);
    CHECK(releases == 0);
    return weft_destroy(world, event->entity, NULL);
}

static void a_listener_may_disconnect_itself_and_destroy_its_entity(void) {
    weft_connection *first, *second;
    Heard heard = {0};
    OK(weft_listen(world, health.first, WEFT_ON_ADD, disconnect_itself, &first, count_release,
                   &first));
    OK(weft_listen(world, health.first, WEFT_ON_ADD, hear, &heard, count_release, &second));
    OK(weft_add(world, spawn(), health, NULL));
    CHECK(weft_world_size(world) == 0 && heard.value == 100 && releases == 1);
    OK(weft_add(world, spawn(), health, NULL));
    CHECK(weft_world_size(world) == 1 && heard.calls == 2);
    destroy_world();
    weft_connection_destroy(second);
    CHECK(releases == 2);
}

static weft_status complain(void* reason, const weft_event* event) {
    (void)event;
    return reason != NULL ? weft_fail(reason) : WEFT_ERROR_ABSENT;
}

static void a_failure_reaches_the_caller_after_the_change_completes(void) {
    Heard heard = {0};
    char reason[] = "too cold";
    OK(weft_listen(world, frozen.first, WEFT_ON_ADD, complain, reason, NULL, NULL));
    OK(weft_listen(world, frozen.first, WEFT_ON_ADD, hear, &heard, NULL, NULL));
    OK(weft_listen(world, frozen.first, WEFT_ON_REMOVE, complain, NULL, NULL, NULL));
    const weft_entity e = spawn();
    FAILS(weft_add(world, e, frozen, NULL), WEFT_ERROR_CALLBACK, "weft_add: too cold");
    CHECK(weft_has(world, e, frozen) && heard.calls == 1);
    FAILS(weft_remove(world, e, frozen, NULL), WEFT_ERROR_ABSENT, "weft_fail()");
    OK(weft_add(world, e, weft_id_of(e), NULL));
}

static void a_refused_listener_is_released(void) {
    FAILS(weft_listen(NULL, 0, 0, hear, NULL, count_release, NULL), WEFT_ERROR_INVALID_ARGUMENT,
          "world");
    FAILS(weft_listen(world, 5, 0, hear, NULL, count_release, NULL), WEFT_ERROR_DEAD_ENTITY, "0v5");
    FAILS(weft_listen(world, frozen.first, WEFT_ON_EXIT, hear, NULL, count_release, NULL),
          WEFT_ERROR_INVALID_ARGUMENT, "WEFT_ON_ADD");
    CHECK(releases == 3);
}

static weft_status try_to_destroy_the_world(void* calls, const weft_event* event) {
    (void)event;
    FAILS(weft_world_destroy(world), WEFT_ERROR_LOCKED, "callback");
    ++*(int*)calls;
    return WEFT_OK;
}

static void a_world_cannot_be_destroyed_from_its_own_callback(void) {
    int calls = 0;
    OK(weft_listen(world, position.first, WEFT_ON_REMOVE, try_to_destroy_the_world, &calls, NULL,
                   NULL));
    OK(weft_destroy(world, spawn_at_x(0), NULL));
    spawn_at_x(0);
    destroy_world();
    CHECK(calls == 2);
}

static void a_watch_reports_entries_and_exits(void) {
    const weft_entity member = spawn_at_x(0);
    const weft_term terms[] = {{position, WEFT_TERM_WITH, 0}, {frozen, WEFT_TERM_WITHOUT, 0}};
    weft_query* query = query_of(terms, 2);
    weft_watch* watch;
    OK(weft_watch_create(query, &watch));
    weft_query_destroy(query);
    Heard entered = {0}, exited = {0}, drained = {0};
    OK(weft_watch_listen(watch, WEFT_ON_ENTER, hear, &entered, count_release, NULL));
    OK(weft_watch_listen(watch, WEFT_ON_EXIT, hear, &exited, count_release, NULL));

    OK(weft_add(world, member, frozen, NULL));
    CHECK(exited.entity == member && !weft_watch_contains(watch, member));
    OK(weft_remove(world, member, frozen, NULL));
    spawn_at_x(0);
    const weft_entity last = spawn_at_x(0);
    CHECK(entered.calls == 3 && exited.calls == 1 && weft_watch_size(watch) == 3);
    OK(weft_watch_drain(watch, WEFT_ON_EXIT, hear, &drained));
    FAILS(weft_watch_drain(watch, WEFT_ON_ENTER, complain, NULL), WEFT_ERROR_ABSENT, "status 2");
    OK(weft_watch_drain(watch, WEFT_ON_ENTER, hear, &drained));
    CHECK(drained.calls == 1 && drained.entity == last);

    destroy_world();
    FAILS(weft_watch_drain(watch, WEFT_ON_EXIT, hear, &drained), WEFT_ERROR_WORLD_GONE,
          "destroyed");
    weft_watch_destroy(watch);
    CHECK(releases == 2);
}

void test_listeners(void) {
    RUN(listeners_hear_values_and_targets_until_the_teardown);
    RUN(a_listener_may_disconnect_itself_and_destroy_its_entity);
    RUN(a_failure_reaches_the_caller_after_the_change_completes);
    RUN(a_refused_listener_is_released);
    RUN(a_listener_hears_the_value_that_was_replaced);
    RUN(a_world_cannot_be_destroyed_from_its_own_callback);
    RUN(a_watch_reports_entries_and_exits);
}
