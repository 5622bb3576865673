#include <stdio.h>
#include <stdlib.h>

#include "check.h"

weft_world* world;
weft_buffer* buffer;
weft_id position, health, frozen;
int releases;

static const char* current = "";
static int tests;

void check(bool passed, const char* text, const char* file, int line) {
    if (passed) return;
    fprintf(stderr, "%s:%d: in %s: %s\nThe last error: %s\n", file, line, current, text,
            weft_last_error());
    _Exit(1);
}

static weft_id define(weft_world* target, const char* name, const weft_field_desc* fields,
                      size_t count) {
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = name, .fields = fields, .field_count = count);
    weft_entity component;
    OK(weft_define(target, &desc, &component));
    return weft_id_of(component);
}

void define_components(weft_world* target) {
    const weft_field_desc xy[] = {WEFT_INIT(weft_field_desc, .name = "x", .kind = WEFT_F32),
                                  WEFT_INIT(weft_field_desc, .name = "y", .kind = WEFT_F32)};
    const weft_field_desc hp = WEFT_INIT(weft_field_desc, .name = "hp", .kind = WEFT_I32,
                                         .default_value = &(int32_t){100});
    position = define(target, "Position", xy, 2);
    health = define(target, "Health", &hp, 1);
    frozen = define(target, "Frozen", NULL, 0);
}

weft_entity define_tag(const char* name, uint32_t traits) {
    const weft_component_desc desc = WEFT_INIT(weft_component_desc, .name = name, .traits = traits);
    weft_entity component;
    OK(weft_define(world, &desc, &component));
    return component;
}

weft_entity spawn(void) {
    weft_entity entity;
    OK(weft_spawn(world, NULL, NULL, 0, &entity));
    return entity;
}

weft_entity spawn_at_x(float x) {
    const void* value = &(Position){x, 0};
    weft_entity entity;
    OK(weft_spawn(world, &position, &value, 1, &entity));
    return entity;
}

float x_of(weft_entity entity) {
    Position value;
    OK(weft_read(world, entity, position, &value));
    return value.x;
}

int32_t health_of(weft_entity entity) {
    int32_t value;
    OK(weft_read(world, entity, health, &value));
    return value;
}

weft_query* query_of(const weft_term* terms, size_t count) {
    const weft_query_desc desc = WEFT_INIT(weft_query_desc, .terms = terms, .term_count = count);
    weft_query* query;
    OK(weft_query_create(world, &desc, &query));
    return query;
}

weft_query* query_of_one(weft_id id, uint32_t kind) {
    return query_of(&(weft_term){id, kind, 0}, 1);
}

size_t visit_all(weft_query* query) {
    weft_cursor* cursor;
    OK(weft_cursor_create(query, WEFT_STEP_ENTITIES, &cursor));
    size_t count = 0;
    const weft_span* span;
    while (weft_cursor_next(cursor, &span) == WEFT_OK) count += span->count;
    CHECK(weft_cursor_next(cursor, &span) == WEFT_DONE && span == NULL);
    weft_cursor_destroy(cursor);
    return count;
}

void destroy_world(void) {
    OK(weft_world_destroy(world));
    world = NULL;
}

void count_release(void* context) {
    (void)context;
    ++releases;
}

void run(void (*test)(void), const char* name) {
    current = name;
    releases = 0;
    OK(weft_world_create(NULL, &world));
    OK(weft_buffer_create(&buffer));
    define_components(world);
    test();
    if (world != NULL) OK(weft_world_validate(world));
    destroy_world();
    weft_buffer_destroy(buffer);
    ++tests;
}

int main(void) {
    test_boundary();
    test_components();
    test_entities();
    test_bulk();
    test_queries();
    test_cursors();
    test_joins();
    test_indexes();
    test_prefabs();
    test_listeners();
    test_systems();
    test_events();
    test_flow();
    test_snapshots();
    test_files();
    test_replication();
    printf("%d tests passed.\n", tests);
    return 0;
}
