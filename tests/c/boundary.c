// Bad arguments, failed allocations, and callers built against other releases.

#include <stdlib.h>

#include "check.h"

// Programs are compiled against these. A struct may only grow, at its end.
#if UINTPTR_MAX == UINT64_MAX
#define FIXED(type, last, offset) _Static_assert(offsetof(type, last) == (offset), #type " moved")
_Static_assert(sizeof(weft_id) == 16 && sizeof(weft_term) == 24, "these may not even grow");
FIXED(weft_world_desc, context, 32);
FIXED(weft_world_stats, bytes, 24);
FIXED(weft_field_desc, alignment, 40);
FIXED(weft_component_desc, context, 80);
FIXED(weft_component_info, traits, 52);
FIXED(weft_type_info, element, 40);
FIXED(weft_field_info, type, 32);
FIXED(weft_spawn_desc, prefab, 48);
FIXED(weft_query_desc, flags, 40);
FIXED(weft_span, fields, 32);
FIXED(weft_event, value, 16);
FIXED(weft_schedule_desc, context, 24);
FIXED(weft_system_call, alpha, 36);
FIXED(weft_system_desc, flags, 64);
FIXED(weft_save_desc, compression, 28);
FIXED(weft_limits, max_memory, 24);
FIXED(weft_load_desc, notes, 64);
FIXED(weft_delta_desc, compression, 32);
#endif

static void null_arguments_are_named(void) {
    const weft_entity e = spawn_at_x(1);
    size_t count;
    FAILS(weft_add(NULL, e, frozen, NULL), WEFT_ERROR_INVALID_ARGUMENT, "weft_add: `world`");
    FAILS(weft_get(world, e, position, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`value`");
    FAILS(weft_spawn(world, NULL, NULL, 1, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`ids`");
    FAILS(weft_ids(world, e, NULL, 1, &count), WEFT_ERROR_INVALID_ARGUMENT, "`out`");
    FAILS(weft_set_name(world, e, NULL), WEFT_ERROR_INVALID_ARGUMENT, "`name`");
    FAILS(weft_query_count(NULL, &count), WEFT_ERROR_INVALID_ARGUMENT, "`query`");
    CHECK(!weft_alive(NULL, e) && !weft_has(NULL, e, position) && !weft_lookup(world, NULL, NULL));
    CHECK(weft_world_size(world) == 1);

    OK(weft_world_destroy(NULL));
    weft_query_destroy(NULL);
    weft_cursor_destroy(NULL);
    weft_watch_destroy(NULL);
    weft_value_destroy(NULL);
    weft_connection_destroy(NULL);
    weft_buffer_destroy(NULL);
}

static void structs_of_a_later_release_work_until_they_use_a_new_member(void) {
    struct {
        weft_field_desc known;
        uint64_t later;
    } fields[2] = {{.known = {.struct_size = sizeof fields[0], .name = "a", .kind = WEFT_U8}},
                   {.known = {.struct_size = sizeof fields[0], .name = "b", .kind = WEFT_F64}}};
    weft_component_desc desc = WEFT_INIT(weft_component_desc, .name = "Wide",
                                         .fields = &fields[0].known, .field_count = 2);
    weft_entity wide;
    fields[1].later = 1;
    FAILS(weft_define(world, &desc, &wide), WEFT_ERROR_UNSUPPORTED, weft_version());
    fields[1].later = 0;
    OK(weft_define(world, &desc, &wide));

    struct {
        weft_component_info known;
        uint64_t later;
    } info = {.known = {.struct_size = sizeof info}, .later = 7};
    OK(weft_get_component_info(world, wide, &info.known));
    CHECK(info.known.size == 16 && info.known.struct_size == sizeof info && info.later == 0);

    desc.struct_size = 0;
    FAILS(weft_define(world, &desc, &wide), WEFT_ERROR_INVALID_ARGUMENT, "WEFT_INIT");
    CHECK(wide == 0);
    FAILS(weft_add_traits(world, frozen.first, 64), WEFT_ERROR_INVALID_ARGUMENT, "later release");
}

static void a_strict_world_refuses_what_would_do_nothing(void) {
    destroy_world();
    const weft_world_desc desc =
        WEFT_INIT(weft_world_desc, .flags = WEFT_WORLD_STRICT, .max_generation = 1);
    OK(weft_world_create(&desc, &world));
    const weft_entity e = spawn();
    OK(weft_destroy(world, e, NULL));
    FAILS(weft_destroy(world, e, NULL), WEFT_ERROR_DEAD_ENTITY, "0v1");
    CHECK(spawn() >> 32 == 1);
}

typedef struct Budget {
    long left;
    size_t held;
} Budget;

static void* allocate(void* context, size_t size, size_t alignment) {
    Budget* budget = context;
    if (budget->left-- <= 0) return NULL;
    budget->held += size;
    char* start = malloc(size + alignment + sizeof start);
    char* memory = start + sizeof start;
    memory += (0 - (uintptr_t)memory) % alignment;
    memcpy(memory - sizeof start, &start, sizeof start);
    return memory;
}

static void deallocate(void* context, void* memory, size_t size, size_t alignment) {
    (void)alignment;
    ((Budget*)context)->held -= size;
    char* start;
    memcpy(&start, (char*)memory - sizeof start, sizeof start);
    free(start);
}

static void each_failed_allocation_is_a_status_and_leaks_nothing(void) {
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    long allowed = 0;
    for (; status != WEFT_OK; ++allowed) {
        CHECK(status == WEFT_ERROR_OUT_OF_MEMORY);
        Budget budget = {allowed, 0};
        const weft_world_desc desc = WEFT_INIT(weft_world_desc, .allocate = allocate,
                                               .deallocate = deallocate, .context = &budget);
        const weft_component_desc blob = WEFT_INIT(weft_component_desc, .name = "Blob", .size = 8,
                                                   .traits = WEFT_TRAIT_DIES_WITH_TARGET);
        weft_world* small;
        weft_term term = {.kind = WEFT_TERM_CHANGED};
        const weft_query_desc changed = WEFT_INIT(weft_query_desc, .terms = &term, .term_count = 1);
        weft_query* query = NULL;
        weft_value* value = NULL;
        status = weft_world_create(&desc, &small);
        if (status == WEFT_OK) status = weft_define(small, &blob, &term.id.first);
        if (status == WEFT_OK) status = weft_query_create(small, &changed, &query);
        if (status == WEFT_OK) status = weft_value_create(small, term.id, &value);
        if (status == WEFT_OK) status = weft_spawn(small, &term.id, NULL, 1, NULL);
        if (status == WEFT_OK) {
            weft_world_stats stats = {.struct_size = sizeof stats};
            budget.left = 100;
            OK(weft_world_get_stats(small, &stats));
            CHECK(stats.entities == 1 && stats.bytes > 0 && stats.bytes <= budget.held);
        }
        OK(weft_world_destroy(small));
        CHECK(budget.held == 0);
        weft_query_destroy(query);
        weft_value_destroy(value);
    }
    CHECK(allowed > 10);
}

static void spawning_after_a_reservation_allocates_nothing(void) {
    destroy_world();
    Budget budget = {1000, 0};
    const weft_world_desc desc = WEFT_INIT(weft_world_desc, .allocate = allocate,
                                           .deallocate = deallocate, .context = &budget);
    OK(weft_world_create(&desc, &world));
    define_components(world);
    OK(weft_world_reserve(world, &position, 1, 3000));
    FAILS(weft_world_reserve(world, &(weft_id){5, 0}, 1, 1), WEFT_ERROR_DEAD_ENTITY, "0v5");
    budget.left = 0;
    for (int i = 0; i < 3000; ++i) spawn_at_x(0);
    destroy_world();
}

static void choices_that_do_not_exist_are_refused(void) {
    weft_world* other;
    const weft_world_desc half = WEFT_INIT(weft_world_desc, .allocate = allocate);
    FAILS(weft_world_create(&half, &other), WEFT_ERROR_INVALID_ARGUMENT, "both or neither");
    weft_component_info info = WEFT_INIT(weft_component_info, .size = 0);
    FAILS(weft_get_component_info(world, 5, &info), WEFT_ERROR_DEAD_ENTITY, "0v5");

    weft_query* query = query_of_one(position, WEFT_TERM_READ);
    weft_cursor* cursor;
    FAILS(weft_cursor_create(query, 2, &cursor), WEFT_ERROR_INVALID_ARGUMENT, "WEFT_STEP_SPANS");
    CHECK(other == NULL && cursor == NULL);
    weft_query_destroy(query);
}

static void an_empty_buffer_is_aligned_too(void) {
    CHECK((uintptr_t)weft_buffer_data(NULL) % _Alignof(weft_entity) == 0);
}

void test_boundary(void) {
    RUN(choices_that_do_not_exist_are_refused);
    RUN(an_empty_buffer_is_aligned_too);
    RUN(null_arguments_are_named);
    RUN(structs_of_a_later_release_work_until_they_use_a_new_member);
    RUN(a_strict_world_refuses_what_would_do_nothing);
    RUN(each_failed_allocation_is_a_status_and_leaks_nothing);
    RUN(spawning_after_a_reservation_allocates_nothing);
}
