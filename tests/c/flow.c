#include "check.h"

enum { MENU = -1, PLAYING = 7 };

static weft_schedule* schedule;
static weft_entity screens;

static weft_status count_run(void* runs, const weft_system_call* call) {
    (void)call;
    ++*(int*)runs;
    return WEFT_OK;
}

static void add(const char* name, weft_status (*function)(void*, const weft_system_call*),
                void* context, weft_query* query) {
    const weft_system_desc desc = WEFT_INIT(weft_system_desc, .name = name, .phase = "gameplay",
                                            .run = function, .context = context, .query = query);
    OK(weft_system_add(schedule, &desc));
    weft_query_destroy(query);
}

static void steps(int count) {
    while (count-- > 0) OK(weft_schedule_step(schedule, 0.25F));
}

static bool is_set(void* flag) { return *(bool*)flag; }

static void timers_and_groups_go_by_name(void) {
    OK(weft_schedule_create(world, NULL, &schedule));
    int slow = 0, third = 0, first = 0;
    bool open = false;
    add("slow", count_run, &slow, NULL);
    add("third", count_run, &third, NULL);
    add("first", count_run, &first, NULL);
    OK(weft_system_every(schedule, "slow", 0.5F));
    OK(weft_system_once(schedule, "first"));
    OK(weft_group_add(schedule, "rules", NULL));
    OK(weft_system_every_ticks(schedule, "rules", 3));
    OK(weft_group_add(schedule, "rules", "third"));
    OK(weft_system_before(schedule, "rules", "slow"));
    OK(weft_system_run_if(schedule, "rules", is_set, &open, count_release));
    steps(3);
    open = true;
    OK(weft_system_restart_timer(schedule, "first"));
    steps(6);
    CHECK(slow == 4 && third == 2 && first == 2);
    OK(weft_system_remove(schedule, "rules"));
    CHECK(releases == 1);
    FAILS(weft_system_run_if(schedule, "third", is_set, &open, count_release), WEFT_ERROR_SCHEDULE,
          "third");
    CHECK(releases == 2);
    FAILS(weft_system_every(schedule, "slow", 0), WEFT_ERROR_INVALID_ARGUMENT, "above 0");
    OK(weft_schedule_destroy(schedule));
}

static void run_backwards(void* unused, size_t count, void (*task)(void*, size_t), void* context) {
    (void)unused;
    while (count-- > 0) task(context, count);
}

static weft_status request(void* state, const weft_system_call* call) {
    (void)call;
    return weft_states_request(world, screens, *(int32_t*)state);
}

static weft_status note_other(void* out, int32_t other) {
    *(int32_t*)out = other;
    return WEFT_OK;
}

static void states_follow_the_last_request_and_rewind(void) {
    const weft_schedule_desc threads =
        WEFT_INIT(weft_schedule_desc, .threads = 2, .run = run_backwards);
    OK(weft_schedule_create(world, &threads, &schedule));
    OK(weft_states_add(schedule, "Screen", MENU, &screens));
    const weft_entity button = spawn_at_x(0);
    OK(weft_states_scope(world, screens, button, MENU));
    int32_t wishes[] = {99, PLAYING}, came_from = 0, now = 0;
    int runs = 0;
    add("early", request, &wishes[0], query_of_one(position, WEFT_TERM_READ));
    add("late", request, &wishes[1], query_of_one(position, WEFT_TERM_READ));
    add("play", count_run, &runs, NULL);
    OK(weft_system_in_state(schedule, "play", screens, &wishes[1], 1));
    OK(weft_states_listen(world, screens, WEFT_ON_ENTER, PLAYING, note_other, &came_from,
                          count_release, NULL));
    steps(1);
    weft_snapshot* snapshot;
    OK(weft_snapshot_create(&snapshot));
    OK(weft_capture(world, snapshot));
    steps(1);
    CHECK(came_from == MENU && runs == 1 && !weft_alive(world, button));
    OK(weft_states_restart(world, screens));
    steps(1);
    CHECK(came_from == PLAYING);
    OK(weft_restore(world, snapshot));
    weft_snapshot_destroy(snapshot);
    OK(weft_states_current(world, screens, &now));
    CHECK(now == MENU && weft_alive(world, button));
    FAILS(weft_states_request(world, health.first, 0), WEFT_ERROR_INVALID_ID, "Add the states");
    OK(weft_schedule_destroy(schedule));
    CHECK(releases == 1);
}

static weft_status halve(void* total, weft_bubble* bubble) {
    int32_t* damage = bubble->value;
    *(int32_t*)total += *damage;
    *damage /= 2;
    bubble->stop = *damage == 0;
    return WEFT_OK;
}

static weft_status hit_all(void* context, const weft_system_call* call) {
    (void)context;
    return weft_commands_emit(call->commands, call->span->entities[0], health.first, &(int32_t){4});
}

static void events_bubble_until_they_are_stopped(void) {
    const weft_entity ship = spawn(), turret = spawn_at_x(0);
    OK(weft_add(world, turret, weft_pair(WEFT_CHILD_OF, ship), NULL));
    int32_t anywhere = 0, on_ship = 0, damage = 16;
    weft_connection* connection;
    OK(weft_listen_entity(world, WEFT_ANY, health.first, halve, &anywhere, NULL, &connection));
    OK(weft_listen_entity(world, ship, health.first, halve, &on_ship, count_release, NULL));
    bool stopped = true;
    OK(weft_emit(world, turret, health.first, &damage, &stopped));
    CHECK(anywhere == 20 && on_ship == 8 && damage == 2 && !stopped);
    OK(weft_emit(world, turret, health.first, &(int32_t){1}, &stopped));
    CHECK(anywhere == 21 && on_ship == 8 && stopped);
    weft_connection_destroy(connection);

    OK(weft_schedule_create(world, NULL, &schedule));
    add("hit", hit_all, NULL, query_of_one(position, WEFT_TERM_READ));
    steps(1);
    CHECK(anywhere == 21 && on_ship == 12);
    OK(weft_schedule_destroy(schedule));
    OK(weft_emit(world, turret, frozen.first, NULL, NULL));
    FAILS(weft_emit(world, turret, health.first, NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT, "tag");
    FAILS(weft_emit(world, turret, 0, NULL, NULL), WEFT_ERROR_DEAD_ENTITY, "event");
    destroy_world();
    CHECK(releases == 1);
}

void test_flow(void) {
    RUN(timers_and_groups_go_by_name);
    RUN(states_follow_the_last_request_and_rewind);
    RUN(events_bubble_until_they_are_stopped);
}
