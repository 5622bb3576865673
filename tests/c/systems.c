#include "check.h"

static weft_schedule* schedule;

static void add_system(weft_system_desc desc, weft_query* query) {
    desc.struct_size = sizeof desc;
    desc.query = query;
    if (desc.phase == NULL) desc.phase = "physics";
    OK(weft_system_add(schedule, &desc));
    weft_query_destroy(query);
}

static weft_status greet(void* context, weft_entity entity) {
    (void)context;
    return weft_add(world, entity, frozen, NULL);
}

// Replaces every thousandth entity with one whose health is its x. The commands that name the old
// entity come after its death.
static weft_status move(void* context, const weft_system_call* call) {
    (void)context;
    Position* positions = call->span->values[0];
    for (size_t i = 0; i < call->span->count; ++i) {
        const int32_t x = (int32_t)positions[i].x;
        positions[i].y += call->delta;
        if (x % 1000 != 0) continue;
        const weft_entity e = call->span->entities[i];
        const weft_id ids[] = {health, weft_pair(WEFT_CHILD_OF, e)};
        const void* values[] = {&x, NULL};
        OK(weft_commands_destroy_entity(call->commands, e));
        OK(weft_commands_set(call->commands, e, health, &x));
        OK(weft_commands_spawn(call->commands, ids, values, 2, greet, NULL, NULL));
    }
    return WEFT_OK;
}

static void run_backwards(void* calls, size_t count, void (*task)(void*, size_t), void* context) {
    ++*(int*)calls;
    while (count-- > 0) task(context, count);
}

static void a_parallel_system_has_one_result_on_every_executor(void) {
    int calls = 0;
    const weft_schedule_desc executors[] = {
        WEFT_INIT(weft_schedule_desc, .threads = 1),
        WEFT_INIT(weft_schedule_desc, .threads = 4, .run = run_backwards, .context = &calls),
        WEFT_INIT(weft_schedule_desc, .threads = 2),
    };
    for (size_t n = 0; n < COUNT(executors); ++n) {
        destroy_world();
        OK(weft_world_create(NULL, &world));
        define_components(world);
        if (n == 2 && !HAS_TBB) {
            FAILS(weft_schedule_create(world, &executors[n], &schedule), WEFT_ERROR_UNSUPPORTED,
                  "tbb");
            break;
        }
        weft_entity last = 0;
        for (int i = 0; i < 5000; ++i) last = spawn_at_x((float)i);
        OK(weft_schedule_create(world, &executors[n], &schedule));
        add_system((weft_system_desc){.name = "move", .run = move, .flags = WEFT_SYSTEM_PARALLEL},
                   query_of_one(position, WEFT_TERM_WRITE));
        OK(weft_schedule_step(schedule, 0.5F));
        Position moved;
        OK(weft_read(world, last, position, &moved));
        CHECK(moved.y == 0.5F && weft_world_size(world) == 5000);
        for (int32_t x = 0; x < 5000; x += 1000) {
            const weft_entity heir = (uint64_t)x << 32 | 2;
            CHECK(health_of(heir) == x && weft_has(world, heir, frozen));
        }
        OK(weft_schedule_destroy(schedule));
    }
    CHECK(calls > 0);
}

static char trace[32];
static bool allowed;

static weft_status leave_mark(void* mark, const weft_system_call* call) {
    CHECK(call->span == NULL && call->commands == NULL);
    trace[strlen(trace)] = *(const char*)mark;
    FAILS(weft_schedule_destroy(schedule), WEFT_ERROR_LOCKED, "step");
    FAILS(weft_world_destroy(world), WEFT_ERROR_LOCKED, "callback");
    return weft_spawn(world, NULL, NULL, 0, NULL);
}

static bool is_allowed(void* context) {
    (void)context;
    return allowed;
}

static bool step_leaves(const char* expected) {
    memset(trace, 0, sizeof trace);
    OK(weft_schedule_step(schedule, 1));
    return strcmp(trace, expected) == 0;
}

static void phases_order_and_conditions_decide_what_runs(void) {
    OK(weft_schedule_create(world, NULL, &schedule));
    OK(weft_schedule_add_phase_before(schedule, "physics", "early"));
    OK(weft_schedule_add_phase_after(schedule, "physics", "late"));
    OK(weft_schedule_fixed_step(schedule, "late", "late", 0.5F, 8));
    static char names[][2] = {"a", "b", "c", "d", "e"};
    const char* phases[] = {"late", "physics", "physics", "physics", "early"};
    for (size_t i = 0; i < COUNT(names); ++i) {
        add_system((weft_system_desc){.name = names[i],
                                      .phase = phases[i],
                                      .run = leave_mark,
                                      .condition = i == 4 ? is_allowed : NULL,
                                      .context = names[i],
                                      .release = count_release},
                   NULL);
    }
    OK(weft_system_after(schedule, "b", "c"));
    OK(weft_system_before(schedule, "d", "c"));
    CHECK(step_leaves("dcbaa") && weft_world_size(world) == 5);
    allowed = true;
    OK(weft_system_enable(schedule, "c", false));
    OK(weft_system_remove(schedule, "a"));
    CHECK(step_leaves("edb") && releases == 1);

    OK(weft_system_before(schedule, "b", "d"));
    FAILS(weft_schedule_check(schedule), WEFT_ERROR_SCHEDULE, "\"b\"");
    destroy_world();
    FAILS(weft_schedule_step(schedule, 1), WEFT_ERROR_WORLD_GONE, "destroyed");
    OK(weft_schedule_destroy(schedule));
    CHECK(releases == 5);
}

static weft_status never_called(void* context) {
    CHECK(context != NULL);
    return WEFT_OK;
}

static weft_status give_up(void* context, const weft_system_call* call) {
    (void)context;
    const void* value = &(Position){1, 1};
    OK(weft_commands_run(call->commands, never_called, NULL, count_release));
    OK(weft_commands_spawn(call->commands, &position, &value, 1, greet, NULL, count_release));
    FAILS(weft_commands_spawn(call->commands, &frozen, &value, 1, greet, NULL, count_release),
          WEFT_ERROR_INVALID_ID, "tag");
    return weft_fail("no fuel");
}

static void a_failing_system_is_named_and_its_commands_are_dropped(void) {
    spawn_at_x(0);
    OK(weft_schedule_create(world, NULL, &schedule));
    add_system((weft_system_desc){.name = "engine", .run = give_up},
               query_of_one(position, WEFT_TERM_READ));
    FAILS(weft_schedule_step(schedule, 1), WEFT_ERROR_SYSTEM_FAILED, "no fuel");
    CHECK(strstr(weft_last_error(), "engine") && releases == 3 && weft_world_size(world) == 1);

    const weft_system_desc twin = WEFT_INIT(weft_system_desc, .name = "engine", .phase = "input",
                                            .run = give_up, .release = count_release);
    CHECK(weft_system_add(schedule, &twin) == WEFT_ERROR_NAME_CONFLICT && releases == 4);
    OK(weft_schedule_destroy(schedule));
}

enum { lane_count = 70 };

static weft_status sum_last_lane(void* sum, const weft_system_call* call) {
    const weft_span* span = call->span;
    for (size_t i = 0; i < span->count; ++i) {
        if (span->fields[0] == NULL) {
            OK(weft_commands_add(call->commands, span->entities[i], frozen));
            continue;
        }
        *(int*)sum += ((const uint8_t*)span->fields[0][lane_count - 1])[i];
        OK(weft_commands_remove(call->commands, span->entities[i], position));
    }
    return WEFT_OK;
}

static void a_system_gets_field_arrays_and_only_what_changed(void) {
    char names[lane_count][2] = {{0}};
    weft_field_desc fields[lane_count];
    for (int i = 0; i < lane_count; ++i) {
        names[i][0] = (char)('0' + i);
        fields[i] = (weft_field_desc)WEFT_INIT(weft_field_desc, .name = names[i], .kind = WEFT_U8,
                                               .default_value = names[i]);
    }
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = "Wide", .fields = fields, .field_count = lane_count,
                  .layout = WEFT_LAYOUT_FIELDS);
    weft_term terms[] = {{.kind = WEFT_TERM_READ_OPTIONAL}, {position, WEFT_TERM_CHANGED, 0}};
    OK(weft_define(world, &desc, &terms[0].id.first));
    const weft_entity plain = spawn_at_x(0), wide = spawn_at_x(0);
    OK(weft_add(world, wide, terms[0].id, NULL));

    int sum = 0;
    OK(weft_schedule_create(world, NULL, &schedule));
    add_system((weft_system_desc){.name = "sum", .run = sum_last_lane, .context = &sum},
               query_of(terms, 2));
    OK(weft_schedule_step(schedule, 1));
    CHECK(sum == '0' + lane_count - 1 && !weft_has(world, wide, position));
    bool removed;
    OK(weft_remove(world, plain, frozen, &removed));
    OK(weft_schedule_step(schedule, 1));
    CHECK(removed && !weft_has(world, plain, frozen));
    OK(weft_schedule_destroy(schedule));
}

static weft_status reach_into_the_world(void* status, const weft_system_call* call) {
    const weft_entity e = call->span->entities[0];
    weft_value* value;
    OK(weft_value_create(world, health, &value));
    OK(weft_commands_set(call->commands, e, health, weft_value_data(value)));
    weft_value_destroy(value);
    CHECK(weft_has(world, e, position));
    *(weft_status*)status = weft_set(world, e, position, &(Position){7, 7});
    return WEFT_OK;
}

static void a_system_with_a_query_may_not_change_the_world_beside_other_threads(void) {
    const weft_entity e = spawn_at_x(0);
    int calls = 0;
    for (size_t threads = 2; threads >= 1; --threads) {
        const weft_schedule_desc desc = WEFT_INIT(weft_schedule_desc, .threads = threads,
                                                  .run = run_backwards, .context = &calls);
        weft_status status = WEFT_DONE;
        OK(weft_schedule_create(world, &desc, &schedule));
        add_system(
            (weft_system_desc){.name = "reach", .run = reach_into_the_world, .context = &status},
            query_of_one(position, WEFT_TERM_WRITE));
        OK(weft_schedule_step(schedule, 1));
        if (threads == 1) {
            CHECK(status == WEFT_OK && x_of(e) == 7);
        } else {
            FAILS(status, WEFT_ERROR_LOCKED, "use its weft_commands");
            CHECK(x_of(e) == 0 && health_of(e) == 100);
        }
        OK(weft_schedule_destroy(schedule));
    }
}

static weft_entity old_parent;

static weft_status spawn_broods(void* context, const weft_system_call* call) {
    (void)context;
    const int32_t points = 7;
    const weft_entity chosen[] = {(uint64_t)900 << 32 | 3, (uint64_t)901 << 32 | 3};
    weft_id ids[] = {health, weft_pair(WEFT_CHILD_OF, call->span->entities[0])};
    const void* values[] = {&points, NULL};
    weft_spawn_desc desc =
        WEFT_INIT(weft_spawn_desc, .ids = ids, .values = values, .id_count = 2, .pool = "brood");
    OK(weft_commands_spawn_n(call->commands, &desc, 3, greet, NULL, count_release));
    desc.handles = chosen;
    FAILS(weft_commands_spawn_n(call->commands, &desc, 2, NULL, NULL, count_release),
          WEFT_ERROR_INVALID_ARGUMENT, "Choose one");
    desc.pool = NULL;
    OK(weft_commands_spawn_n(call->commands, &desc, 2, NULL, NULL, NULL));

    desc.handles = NULL;
    ids[1] = weft_pair(WEFT_CHILD_OF, old_parent);
    OK(weft_commands_destroy_entity(call->commands, old_parent));
    OK(weft_commands_spawn_n(call->commands, &desc, 10, greet, NULL, count_release));
    desc.id_count = 1;
    desc.prefab = &old_parent;
    return weft_commands_spawn_n(call->commands, &desc, 10, NULL, NULL, NULL);
}

static weft_status count_matches(void* count, const weft_system_call* call) {
    *(size_t*)count += call->span->count;
    return WEFT_OK;
}

static void a_system_that_flushes_sees_a_batch_and_no_orphan(void) {
    spawn_at_x(0);
    OK(weft_spawn(world, NULL, NULL, 0, &old_parent));
    size_t healthy = 0, greeted = 0;
    OK(weft_schedule_create(world, NULL, &schedule));
    add_system((weft_system_desc){.name = "spawn", .run = spawn_broods},
               query_of_one(position, WEFT_TERM_READ));
    add_system((weft_system_desc){.name = "healthy", .run = count_matches, .context = &healthy},
               query_of_one(health, WEFT_TERM_READ));
    add_system((weft_system_desc){.name = "greeted", .run = count_matches, .context = &greeted},
               query_of_one(frozen, WEFT_TERM_WITH));
    OK(weft_system_flush_first(schedule, "healthy"));
    OK(weft_schedule_step(schedule, 1));
    CHECK(healthy == 5 && greeted == 3 && releases == 3);
    CHECK(health_of((uint64_t)901 << 32 | 3) == 7);
    OK(weft_schedule_destroy(schedule));
}

void test_systems(void) {
    RUN(a_system_that_flushes_sees_a_batch_and_no_orphan);
    RUN(a_system_with_a_query_may_not_change_the_world_beside_other_threads);
    RUN(a_parallel_system_has_one_result_on_every_executor);
    RUN(phases_order_and_conditions_decide_what_runs);
    RUN(a_failing_system_is_named_and_its_commands_are_dropped);
    RUN(a_system_gets_field_arrays_and_only_what_changed);
}
