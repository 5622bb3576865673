// The calls that take many entities, and the addresses of fields.

#include "check.h"

typedef struct Body {
    double mass;
    uint8_t kind;
    float spin[2];
} Body;

static weft_id define_body(uint32_t layout) {
    const weft_field_desc fields[] = {
        WEFT_INIT(weft_field_desc, .name = "mass", .kind = WEFT_F64, .default_value = &(double){5}),
        WEFT_INIT(weft_field_desc, .name = "kind", .kind = WEFT_U8),
        WEFT_INIT(weft_field_desc, .name = "spin", .kind = WEFT_F32, .count = 2)};
    const char* const names[] = {"Paged", "Sparse", "Split"};
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = names[layout], .fields = fields, .field_count = 3,
                  .layout = layout);
    weft_entity component;
    OK(weft_define(world, &desc, &component));
    return weft_id_of(component);
}

static weft_status sum_x(void* sum, const weft_event* event) {
    *(float*)sum += ((const Position*)event->value)->x + (float)health_of(event->entity);
    return WEFT_OK;
}

static weft_status refuse_x_of_two(void* unused, const weft_event* event) {
    (void)unused;
    return ((const Position*)event->value)->x == 2 ? weft_fail("two") : WEFT_OK;
}

enum { MANY = 2500 };

static void spawns_and_reads_whole_values_and_fields_in_every_layout(void) {
    static Body bodies[MANY], back[MANY];
    static uint8_t kinds[MANY], kinds_back[MANY];
    static weft_entity entities[MANY];
    for (size_t i = 0; i < MANY; ++i) {
        bodies[i] = (Body){(double)i, 0, {1, (float)i}};
        kinds[i] = (uint8_t)(i % 251);
    }
    for (uint32_t layout = WEFT_LAYOUT_PAGED; layout <= WEFT_LAYOUT_FIELDS; ++layout) {
        const weft_id ids[] = {define_body(layout), health, frozen};
        const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .ids = ids, .id_count = 3);
        const weft_arrays values[] = {
            {bodies, sizeof(Body), (void*[]){NULL, kinds, NULL}}, {&(int32_t){7}, 0, NULL}, {0}};
        OK(weft_spawn_many(world, &desc, values, MANY, entities));

        const weft_arrays out = {back, sizeof(Body), (void*[]){NULL, kinds_back, NULL}};
        OK(weft_read_many(world, entities, MANY, ids[0], &out));
        for (size_t i = 0; i < MANY; ++i) {
            CHECK(back[i].mass == (double)i && back[i].spin[1] == (float)i);
            CHECK(back[i].kind == kinds[i] && kinds_back[i] == kinds[i]);
            CHECK(health_of(entities[i]) == 7 && weft_has(world, entities[i], frozen));
        }
    }
}

static void a_listener_sees_each_entity_with_its_own_values(void) {
    float sum = 0;
    OK(weft_listen(world, position.first, WEFT_ON_ADD, sum_x, &sum, NULL, NULL));
    const weft_id ids[] = {position, health};
    const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .ids = ids, .id_count = 2);
    const weft_arrays values[] = {{NULL, 0, (void*[]){(float[]){1, 2, 4}, NULL}},
                                  {(int32_t[]){10, 20, 40}, sizeof(int32_t), NULL}};
    OK(weft_spawn_many(world, &desc, values, 3, NULL));
    CHECK(sum == 77 && weft_world_size(world) == 3);
}

static void a_failing_listener_stops_a_spawn_after_its_entity(void) {
    OK(weft_listen(world, position.first, WEFT_ON_ADD, refuse_x_of_two, NULL, NULL, NULL));
    const weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .ids = &position, .id_count = 1);
    const weft_arrays values = {NULL, 0, (void*[]){(float[]){1, 2, 3}, NULL}};
    weft_entity entities[3];
    FAILS(weft_spawn_many(world, &desc, &values, 3, entities), WEFT_ERROR_CALLBACK, "two");
    CHECK(x_of(entities[0]) == 1 && entities[2] == 0 && weft_world_size(world) == 2);
}

static void arrays_override_the_values_of_a_prefab(void) {
    const weft_entity prefab = spawn_at_x(9);
    OK(weft_set(world, prefab, health, &(int32_t){3}));
    const weft_spawn_desc desc =
        WEFT_INIT(weft_spawn_desc, .ids = &position, .id_count = 1, .prefab = &prefab);
    const weft_arrays values = {(Position[]){{1, 0}, {2, 0}}, sizeof(Position), NULL};
    weft_entity copies[2];
    OK(weft_spawn_many(world, &desc, &values, 2, copies));
    CHECK(x_of(copies[0]) == 1 && x_of(copies[1]) == 2 && health_of(copies[1]) == 3);
}

static void setting_one_field_keeps_the_others_and_counts_as_a_change(void) {
    const weft_id body = define_body(WEFT_LAYOUT_FIELDS);
    const weft_entity entities[] = {spawn(), spawn()};
    OK(weft_set(world, entities[0], body, &(Body){8, 1, {2, 3}}));
    weft_query* changed = query_of_one(body, WEFT_TERM_CHANGED);
    visit_all(changed);

    const weft_arrays kinds = {NULL, 0, (void*[]){NULL, (uint8_t[]){4, 6}, NULL}};
    OK(weft_set_many(world, entities, 2, body, &kinds));
    Body now[2];
    OK(weft_read_many(world, entities, 2, body, &(weft_arrays){now, sizeof(Body), NULL}));
    CHECK(now[0].mass == 8 && now[0].kind == 4 && now[0].spin[1] == 3);
    CHECK(now[1].mass == 5 && now[1].kind == 6 && now[1].spin[1] == 0);
    CHECK(visit_all(changed) == 2);
    weft_query_destroy(changed);
}

static void adding_removing_and_destroying_count_what_they_changed(void) {
    const weft_entity entities[] = {spawn(), spawn(), spawn()};
    size_t count;
    OK(weft_add_many(world, entities, 1, frozen, NULL));
    OK(weft_add_many(world, entities, 3, frozen, &count));
    CHECK(count == 2);
    OK(weft_remove_many(world, entities + 1, 2, frozen, &count));
    CHECK(count == 2 && weft_has(world, entities[0], frozen));
    OK(weft_add_many(world, entities + 1, 1, weft_pair(WEFT_CHILD_OF, entities[0]), NULL));
    OK(weft_destroy_many(world, entities, 3, &count));
    CHECK(count == 2 && weft_world_size(world) == 0);
    OK(weft_remove_many(world, entities, 3, frozen, &count));
    CHECK(count == 0);
    OK(weft_add_many(world, NULL, 0, frozen, &count));
}

static void a_mistake_anywhere_in_the_list_changes_nothing(void) {
    const weft_entity entities[] = {spawn_at_x(1), spawn(), spawn()};
    Position out[2] = {{7, 7}, {7, 7}};
    const weft_arrays whole = {out, sizeof(Position), NULL};
    FAILS(weft_read_many(world, entities, 2, position, &whole), WEFT_ERROR_ABSENT, "no Position");
    OK(weft_destroy(world, entities[1], NULL));
    FAILS(weft_add_many(world, entities, 3, frozen, NULL), WEFT_ERROR_DEAD_ENTITY, "not alive");
    FAILS(weft_set_many(world, entities, 2, position, &whole), WEFT_ERROR_DEAD_ENTITY, "not alive");
    CHECK(out[0].x == 7 && x_of(entities[0]) == 1 && !weft_has(world, entities[0], frozen));
}

static void refuses_arrays_that_do_not_suit_the_id(void) {
    const weft_entity entities[] = {spawn_at_x(1), spawn_at_x(2)};
    Position out[2];
    FAILS(weft_set_many(world, entities, 2, frozen, &(weft_arrays){out, 0, NULL}),
          WEFT_ERROR_INVALID_ID, "has no value");
    FAILS(weft_set_many(world, entities, 2, position, &(weft_arrays){0}),
          WEFT_ERROR_INVALID_ARGUMENT, "Neither");
    FAILS(weft_set_many(world, entities, 2, position, &(weft_arrays){out, 4, NULL}),
          WEFT_ERROR_INVALID_ARGUMENT, "has 8 bytes");
    FAILS(weft_read_many(world, entities, 2, position, &(weft_arrays){out, 0, NULL}),
          WEFT_ERROR_INVALID_ARGUMENT, "overwrite");
    FAILS(weft_set_many(world, entities, 2, weft_id_of(WEFT_NAME),
                        &(weft_arrays){NULL, 0, (void*[]){out}}),
          WEFT_ERROR_INVALID_ARGUMENT, "not plain bytes");
    FAILS(weft_destroy_many(world, NULL, 2, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`entities`");
}

static void gives_the_address_of_each_field_in_every_layout(void) {
    for (uint32_t layout = WEFT_LAYOUT_PAGED; layout <= WEFT_LAYOUT_FIELDS; ++layout) {
        const weft_id body = define_body(layout);
        const weft_entity entity = spawn();
        OK(weft_add(world, entity, body, NULL));
        weft_query* changed = query_of_one(body, WEFT_TERM_CHANGED);
        visit_all(changed);

        const void* read[1];
        void* fields[3];
        size_t count;
        OK(weft_get_fields(world, entity, body, read, 1, &count));
        CHECK(count == 3 && *(const double*)read[0] == 5 && visit_all(changed) == 0);
        OK(weft_get_fields_mut(world, entity, body, fields, 3, &count));
        OK(weft_add(world, entity, position, NULL));
        ((float*)fields[2])[1] = 4;
        Body now;
        OK(weft_read(world, entity, body, &now));
        CHECK(now.spin[1] == 4 && visit_all(changed) == 1);
        FAILS(weft_get_fields(world, spawn(), body, read, 1, &count), WEFT_ERROR_ABSENT, "has no");
        weft_query_destroy(changed);
    }
}

void test_bulk(void) {
    RUN(spawns_and_reads_whole_values_and_fields_in_every_layout);
    RUN(a_listener_sees_each_entity_with_its_own_values);
    RUN(a_failing_listener_stops_a_spawn_after_its_entity);
    RUN(arrays_override_the_values_of_a_prefab);
    RUN(setting_one_field_keeps_the_others_and_counts_as_a_change);
    RUN(adding_removing_and_destroying_count_what_they_changed);
    RUN(a_mistake_anywhere_in_the_list_changes_nothing);
    RUN(refuses_arrays_that_do_not_suit_the_id);
    RUN(gives_the_address_of_each_field_in_every_layout);
}
