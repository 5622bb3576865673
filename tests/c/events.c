// The events of systems, and conditions on resources.

#include "check.h"

typedef struct Heard {
    /// A digit for each event of the first inbox, oldest first.
    int32_t digits;
    size_t tags;
    bool echoes;
} Heard;

static weft_status hear(void* context, const weft_system_call* call) {
    Heard* heard = context;
    for (size_t i = 0; i < call->inboxes[0].count; ++i) {
        const int32_t digit = ((const int32_t*)call->inboxes[0].events)[i];
        heard->digits = heard->digits * 10 + digit;
        if (!heard->echoes || digit != 1) continue;
        OK(weft_send(world, health.first, &(int32_t){9}));
        OK(weft_send(world, frozen.first, NULL));
    }
    CHECK(call->inboxes[1].events == NULL);
    heard->tags += call->inboxes[1].count;
    return WEFT_OK;
}

static weft_schedule* schedule_hearing(Heard* heard) {
    weft_schedule* schedule;
    OK(weft_schedule_create(world, NULL, &schedule));
    const weft_system_desc desc =
        WEFT_INIT(weft_system_desc, .name = "hear", .phase = "gameplay", .run = hear,
                  .context = heard, .release = count_release,
                  .inbox = (weft_entity[]){health.first, frozen.first}, .inbox_count = 2);
    OK(weft_system_add(schedule, &desc));
    return schedule;
}

static void a_system_gets_each_event_once_and_its_own_in_its_next_run(void) {
    Heard heard = {.echoes = true};
    weft_schedule* schedule = schedule_hearing(&heard);
    OK(weft_send(world, health.first, &(int32_t){1}));
    OK(weft_send(world, health.first, &(int32_t){2}));
    OK(weft_schedule_step(schedule, 1));
    CHECK(heard.digits == 12 && heard.tags == 0);
    OK(weft_schedule_step(schedule, 1));
    OK(weft_schedule_step(schedule, 1));
    CHECK(heard.digits == 129 && heard.tags == 1);
    FAILS(weft_send(world, frozen.first, &heard), WEFT_ERROR_INVALID_ARGUMENT, "tag");
    FAILS(weft_send(world, spawn(), NULL), WEFT_ERROR_INVALID_ID, "not a component");
    OK(weft_schedule_destroy(schedule));
    CHECK(releases == 1);
}

static weft_status send_three(void* unused, const weft_system_call* call) {
    (void)unused;
    FAILS(weft_send(world, health.first, &(int32_t){4}), WEFT_ERROR_LOCKED, "not exclusive");
    return weft_commands_send(call->commands, health.first, &(int32_t){3});
}

static void a_system_with_a_query_sends_through_its_commands(void) {
    Heard heard = {0};
    weft_schedule* schedule = schedule_hearing(&heard);
    spawn_at_x(0);
    weft_query* query = query_of_one(position, WEFT_TERM_READ);
    weft_system_desc desc = WEFT_INIT(weft_system_desc, .name = "send", .phase = "input",
                                      .query = query, .run = send_three);
    OK(weft_system_add(schedule, &desc));
    OK(weft_schedule_step(schedule, 1));
    CHECK(heard.digits == 3);

    desc.inbox = &health.first;
    desc.inbox_count = 1;
    FAILS(weft_system_add(schedule, &desc), WEFT_ERROR_INVALID_ARGUMENT, "exclusive");
    weft_query_destroy(query);
    OK(weft_schedule_destroy(schedule));
}

static void unread_events_come_back_with_a_restore_and_a_load(void) {
    Heard heard = {0};
    weft_schedule* schedule = schedule_hearing(&heard);
    OK(weft_send(world, health.first, &(int32_t){5}));
    weft_snapshot* snapshot;
    OK(weft_snapshot_create(&snapshot));
    OK(weft_capture(world, snapshot));
    if (HAS_IO) OK(weft_save(world, &(weft_save_desc)WEFT_INIT(weft_save_desc, .buffer = buffer)));
    OK(weft_schedule_step(schedule, 1));
    OK(weft_restore(world, snapshot));
    OK(weft_schedule_step(schedule, 1));
    CHECK(heard.digits == 55);
    if (HAS_IO) {
        const weft_load_desc file = WEFT_INIT(weft_load_desc, .data = weft_buffer_data(buffer),
                                              .size = weft_buffer_size(buffer));
        OK(weft_load(world, &file));
        OK(weft_schedule_step(schedule, 1));
        CHECK(heard.digits == 555);
    }

    // The snapshot's events outlive the world that defined their type.
    destroy_world();
    OK(weft_schedule_destroy(schedule));
    OK(weft_world_create(NULL, &world));
    define_components(world);
    heard.digits = 0;
    schedule = schedule_hearing(&heard);
    OK(weft_restore(world, snapshot));
    weft_snapshot_destroy(snapshot);
    OK(weft_schedule_step(schedule, 1));
    CHECK(heard.digits == 5);
    OK(weft_schedule_destroy(schedule));
}

static weft_status count_run(void* runs, const weft_system_call* call) {
    (void)call;
    ++*(int*)runs;
    return WEFT_OK;
}

static void a_system_can_wait_for_a_resource_to_change(void) {
    int runs = 0;
    weft_schedule* schedule;
    OK(weft_schedule_create(world, NULL, &schedule));
    // As a program built against the first release has it.
    weft_system_desc desc = WEFT_INIT(weft_system_desc, .name = "show", .phase = "render",
                                      .run = count_run, .context = &runs, .inbox_count = 99);
    desc.struct_size = offsetof(weft_system_desc, inbox);
    OK(weft_system_add(schedule, &desc));
    const weft_entity resources[] = {position.first, health.first};
    OK(weft_system_if_resource_changed(schedule, "show", resources, 2));
    OK(weft_schedule_step(schedule, 1));
    CHECK(runs == 0);
    OK(weft_set_resource(world, health.first, NULL));
    OK(weft_schedule_step(schedule, 1));
    CHECK(weft_find_resource(world, health.first) != NULL);
    OK(weft_schedule_step(schedule, 1));
    CHECK(runs == 1);
    *(int32_t*)weft_find_resource_mut(world, health.first) = 3;
    OK(weft_schedule_step(schedule, 1));
    CHECK(runs == 2);
    FAILS(weft_system_if_resource_changed(schedule, "show", NULL, 0), WEFT_ERROR_INVALID_ARGUMENT,
          "never run");
    OK(weft_schedule_destroy(schedule));
}

void test_events(void) {
    RUN(a_system_gets_each_event_once_and_its_own_in_its_next_run);
    RUN(a_system_with_a_query_sends_through_its_commands);
    RUN(unread_events_come_back_with_a_restore_and_a_load);
    RUN(a_system_can_wait_for_a_resource_to_change);
}
