#include "check.h"

static weft_entity kind;
static weft_override last;
static char last_field[16];

static void make_kind(void) {
    kind = spawn_at_x(1);
    OK(weft_add(world, kind, weft_id_of(WEFT_PREFAB), NULL));
    OK(weft_add(world, kind, health, NULL));
}

static weft_status count_override(void* count, const weft_override* change) {
    ++*(int*)count;
    last = *change;
    last.field = memcpy(last_field, change->field, strlen(change->field) + 1);
    return WEFT_OK;
}

static int overrides_of(weft_entity instance) {
    int count = 0;
    OK(weft_each_override(world, instance, count_override, &count));
    return count;
}

static void instances_follow_and_overrides_move_both_ways(void) {
    make_kind();
    weft_entity orcs[2];
    weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .prefab = &kind);
    OK(weft_spawn_linked(world, &desc, COUNT(orcs), orcs));
    CHECK(weft_target(world, orcs[0], WEFT_INSTANCE_OF, 0) == kind);
    OK(weft_set(world, orcs[0], position, &(Position){5, 0}));
    OK(weft_set(world, kind, position, &(Position){2, 2}));
    OK(weft_propagate(world, kind));
    CHECK(x_of(orcs[0]) == 5 && x_of(orcs[1]) == 2);

    CHECK(overrides_of(orcs[0]) == 1 && last.kind == WEFT_OVERRIDE_CHANGED);
    CHECK(last.id.first == position.first && strcmp(last.field, "x") == 0);
    OK(weft_apply_override(world, &last));
    CHECK(x_of(orcs[1]) == 5);
    FAILS(weft_apply_override(world, &last), WEFT_ERROR_ABSENT, "no such override");

    OK(weft_remove(world, orcs[1], health, NULL));
    OK(weft_add(world, orcs[1], frozen, NULL));
    OK(weft_set(world, orcs[1], position, &(Position){7, 7}));
    OK(weft_revert(world, orcs[1], &position, "x"));
    CHECK(x_of(orcs[1]) == 5 && overrides_of(orcs[1]) == 3);
    OK(weft_revert_override(world, &last));
    CHECK(health_of(orcs[1]) == 100);
    OK(weft_revert(world, orcs[1], NULL, NULL));
    CHECK(overrides_of(orcs[1]) == 0);

    desc.prefab = NULL;
    FAILS(weft_spawn_linked(world, &desc, 1, NULL), WEFT_ERROR_INVALID_ARGUMENT, "prefab");
}

static weft_status spawn_orc(void* context, const weft_system_call* call) {
    (void)context;
    const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .prefab = &kind);
    return weft_commands_spawn_linked(call->commands, &desc, 1, NULL, NULL, NULL);
}

static void shared_values_stay_with_the_prefab_until_an_unlink(void) {
    make_kind();
    OK(weft_share(world, health.first));
    weft_schedule* schedule;
    OK(weft_schedule_create(world, NULL, &schedule));
    spawn_at_x(0);
    weft_query* query = query_of_one(position, WEFT_TERM_READ);
    const weft_system_desc system = WEFT_INIT(weft_system_desc, .name = "spawn", .phase = "physics",
                                              .query = query, .run = spawn_orc);
    OK(weft_system_add(schedule, &system));
    weft_query_destroy(query);
    OK(weft_schedule_step(schedule, 1));
    OK(weft_schedule_destroy(schedule));

    weft_entity orc = 0;
    size_t count;
    OK(weft_sources(world, kind, WEFT_INSTANCE_OF, &orc, 1, &count));
    CHECK(!weft_has(world, orc, health) && weft_inherited_from(world, orc, health.first) == kind);
    OK(weft_unlink_instance(world, orc));
    CHECK(health_of(orc) == 100 && weft_target(world, orc, WEFT_INSTANCE_OF, 0) == 0);
}

static void a_reloaded_scene_reaches_the_instances(void) {
    make_kind();
    OK(weft_set_name(world, kind, "orc"));
    weft_entity orc;
    const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .prefab = &kind);
    OK(weft_spawn_linked(world, &desc, 1, &orc));
    const char scene[] =
        "{\"entities\": [{\"name\": \"orc\", \"prefab\": true, "
        "\"components\": {\"Position\": {\"x\": 4}}}]}";
    const weft_load_desc input =
        WEFT_INIT(weft_load_desc, .data = scene, .size = strlen(scene), .format = WEFT_FORMAT_JSON);
    CHECK(weft_reload_prefabs(world, &input) == (HAS_IO ? WEFT_OK : WEFT_ERROR_UNSUPPORTED));
    CHECK(x_of(orc) == (HAS_IO ? 4 : 1));
}

void test_prefabs(void) {
    RUN(a_reloaded_scene_reaches_the_instances);
    RUN(instances_follow_and_overrides_move_both_ways);
    RUN(shared_values_stay_with_the_prefab_until_an_unlink);
}
