#include "check.h"

static weft_status count_call(void* calls, const weft_event* event) {
    ++*(int*)calls;
    return event->entity == 0 ? WEFT_OK : weft_fail("a restore is about no entity");
}

static void a_restore_brings_back_values_resources_and_the_next_handle(void) {
    const weft_entity e = spawn_at_x(1);
    OK(weft_set_resource(world, health.first, &(int32_t){4}));
    weft_query* query = query_of_one(position, WEFT_TERM_READ);
    int restores = 0;
    OK(weft_listen_restore(world, count_call, &restores, NULL, NULL));
    weft_snapshot* snapshot;
    OK(weft_snapshot_create(&snapshot));
    OK(weft_capture(world, snapshot));

    const weft_entity next = spawn_at_x(2);
    OK(weft_destroy(world, e, NULL));
    OK(weft_remove_resource(world, health.first, NULL));
    weft_cursor* cursor;
    const weft_span* span;
    OK(weft_cursor_create(query, WEFT_STEP_ENTITIES, &cursor));
    OK(weft_cursor_next(cursor, &span));
    FAILS(weft_restore(world, snapshot), WEFT_ERROR_LOCKED, "loop");
    CHECK(strstr(weft_last_error(), "weft_cursor_reset()") != NULL);
    weft_cursor_destroy(cursor);
    OK(weft_restore(world, snapshot));
    CHECK(restores == 1 && x_of(e) == 1 && visit_all(query) == 1 && spawn() == next);
    CHECK(*(int32_t*)weft_find_resource(world, health.first) == 4);
    weft_query_destroy(query);

    destroy_world();
    OK(weft_world_create(NULL, &world));
    OK(weft_restore(world, snapshot));
    weft_snapshot_destroy(snapshot);
    CHECK(x_of(e) == 1);
}

static void a_history_sees_writes_through_cursors(void) {
    const weft_entity e = spawn_at_x(0);
    weft_history* history;
    OK(weft_history_create(world, 3, WEFT_HISTORY_VERIFY, &history));
    weft_query* query = query_of_one(position, WEFT_TERM_WRITE);
    for (uint64_t i = 0; i < 5; ++i) {
        weft_cursor* cursor;
        const weft_span* span;
        OK(weft_cursor_create(query, i % 2 == 0 ? WEFT_STEP_SPANS : WEFT_STEP_ENTITIES, &cursor));
        OK(weft_cursor_next(cursor, &span));
        ((Position*)span->values[0])->x += 1;
        weft_cursor_destroy(cursor);
        uint64_t frame;
        OK(weft_history_capture(history, &frame));
        CHECK(frame == i);
    }
    weft_query_destroy(query);
    CHECK(weft_history_rewind(history, 3) == WEFT_ERROR_INVALID_ARGUMENT);
    OK(weft_history_rewind(history, 1));
    CHECK(x_of(e) == 4 && weft_history_size(history) == 2);
    destroy_world();
    FAILS(weft_history_capture(history, NULL), WEFT_ERROR_WORLD_GONE, "destroyed");
    weft_history_destroy(history);
}

static void a_clone_merges_back_under_new_handles(void) {
    const weft_entity parent = spawn_at_x(1), child = spawn_at_x(2);
    OK(weft_add(world, child, weft_pair(WEFT_CHILD_OF, parent), NULL));
    weft_world* clone;
    OK(weft_world_clone(world, &clone));
    OK(weft_set(clone, child, position, &(Position){3, 0}));
    OK(weft_world_merge(world, clone, buffer));
    OK(weft_world_destroy(clone));

    weft_entity handles[2][2];
    CHECK(weft_buffer_size(buffer) == sizeof handles);
    memcpy(handles, weft_buffer_data(buffer), sizeof handles);
    CHECK(handles[1][0] == child && x_of(child) == 2 && x_of(handles[1][1]) == 3);
    CHECK(weft_target(world, handles[1][1], WEFT_CHILD_OF, 0) == handles[0][1]);
}

static void a_restore_leaves_local_entities_alone_and_tells_local_filters(void) {
    weft_entity local, camera;
    OK(weft_local_tag(world, &local));
    const weft_entity e = spawn_at_x(1);
    weft_snapshot* snapshot;
    OK(weft_snapshot_create(&snapshot));
    OK(weft_capture(world, snapshot));
    OK(weft_spawn(world, (weft_id[]){weft_id_of(local), position},
                  (const void*[]){NULL, &(Position){7, 0}}, 2, &camera));
    CHECK(weft_is_local(camera) && !weft_is_local(e));
    FAILS(weft_add(world, e, weft_id_of(local), NULL), WEFT_ERROR_INVALID_ID, "at birth");

    OK(weft_set(world, e, position, &(Position){2, 0}));
    const weft_term term = {.id = position, .kind = WEFT_TERM_CHANGED};
    const weft_query_desc desc = {
        .struct_size = sizeof desc, .terms = &term, .term_count = 1, .flags = WEFT_QUERY_LOCAL};
    weft_query* changes;
    OK(weft_query_create(world, &desc, &changes));
    CHECK(visit_all(changes) == 2);
    OK(weft_restore(world, snapshot));
    CHECK(x_of(camera) == 7 && x_of(e) == 1 && weft_query_contains(changes, e));
    CHECK(visit_all(changes) == 1);
    weft_query_destroy(changes);
    weft_snapshot_destroy(snapshot);
}

void test_snapshots(void) {
    RUN(a_restore_leaves_local_entities_alone_and_tells_local_filters);
    RUN(a_restore_brings_back_values_resources_and_the_next_handle);
    RUN(a_history_sees_writes_through_cursors);
    RUN(a_clone_merges_back_under_new_handles);
}
