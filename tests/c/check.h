#pragma once

// Each test gets a fresh `world` with a few components, which is validated and destroyed after it.

#include <string.h>

#include <weft/weft.h>

void check(bool passed, const char* text, const char* file, int line);

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WEFT_OK)
/// The call fails with the status, and its message has the words.
#define FAILS(call, status, words) \
    CHECK((call) == (status) && strstr(weft_last_error(), words) != NULL)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

void run(void (*test)(void), const char* name);
#define RUN(test) run(test, #test)

typedef struct Position {
    float x, y;
} Position;

extern weft_world* world;
extern weft_buffer* buffer;
/// Position; a component with one int32_t, which is 100 by default; and a tag.
extern weft_id position, health, frozen;

/// Defines those three in another world.
void define_components(weft_world* target);
weft_entity define_tag(const char* name, uint32_t traits);
weft_entity spawn(void);
weft_entity spawn_at_x(float x);
float x_of(weft_entity entity);
int32_t health_of(weft_entity entity);
weft_query* query_of(const weft_term* terms, size_t count);
weft_query* query_of_one(weft_id id, uint32_t kind);
/// Makes a whole pass, and counts the visits.
size_t visit_all(weft_query* query);
/// Destroys `world` before the test ends.
void destroy_world(void);
/// A weft_release_fn that counts its calls in `releases`.
void count_release(void* context);
extern int releases;

void test_boundary(void);
void test_components(void);
void test_entities(void);
void test_bulk(void);
void test_queries(void);
void test_cursors(void);
void test_joins(void);
void test_indexes(void);
void test_prefabs(void);
void test_listeners(void);
void test_systems(void);
void test_events(void);
void test_flow(void);
void test_snapshots(void);
void test_files(void);
void test_replication(void);
