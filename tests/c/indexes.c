#include <math.h>

#include "check.h"

static weft_status make_index(weft_id of, uint64_t kind, const char* const* fields, size_t count,
                              weft_index** index) {
    const weft_index_desc desc = WEFT_INIT(weft_index_desc, .component = of.first, .fields = fields,
                                           .field_count = count, .kind = kind);
    return weft_index_create(world, &desc, index);
}

static void numbers_are_found_by_value_and_by_range(void) {
    weft_entity e[3];
    const int32_t points[] = {5, -7, 5};
    for (size_t i = 0; i < COUNT(e); ++i) OK(weft_set(world, e[i] = spawn(), health, &points[i]));
    weft_index *hashed, *ordered;
    OK(make_index(health, WEFT_INDEX_HASH, (const char*[]){"hp"}, 1, &hashed));
    OK(make_index(health, WEFT_INDEX_ORDERED, (const char*[]){"hp"}, 1, &ordered));
    weft_entity found[3];
    size_t count;
    OK(weft_index_all(hashed, &points[0], found, COUNT(found), &count));
    CHECK(count == 2 && found[0] == e[0] && found[1] == e[2]);
    OK(weft_set(world, e[0], health, &(int32_t){9}));
    OK(weft_index_find(hashed, &points[0], found));
    CHECK(found[0] == e[2]);
    OK(weft_index_range(ordered, NULL, &(int32_t){9}, found, COUNT(found), &count));
    CHECK(count == 2 && found[0] == e[1] && found[1] == e[2]);
    FAILS(weft_index_find(ordered, &points[0], found), WEFT_ERROR_INVALID_ARGUMENT, "needs a hash");
    weft_index_destroy(ordered);
    destroy_world();
    CHECK(weft_index_find(hashed, &points[0], found) != WEFT_OK);
    weft_index_destroy(hashed);
}

static void strings_are_keys_too(void) {
    weft_entity e[3];
    const char* names[] = {"long name b", "long name a", "z"};
    for (size_t i = 0; i < COUNT(e); ++i) OK(weft_set_name(world, e[i] = spawn(), names[i]));
    weft_index *hashed, *ordered;
    OK(make_index(weft_id_of(WEFT_NAME), WEFT_INDEX_HASH, (const char*[]){"value"}, 1, &hashed));
    OK(make_index(weft_id_of(WEFT_NAME), WEFT_INDEX_ORDERED, (const char*[]){"value"}, 1,
                  &ordered));
    weft_entity found[3];
    size_t count;
    OK(weft_index_find(hashed, "long name a", found));
    CHECK(found[0] == e[1]);
    OK(weft_index_range(ordered, "long name b", NULL, found, COUNT(found), &count));
    CHECK(count == 2 && found[0] == e[0] && found[1] == e[2]);
    weft_index_destroy(hashed);
    weft_index_destroy(ordered);
}

static void positions_are_found_in_every_layout(void) {
    const weft_field_desc xy[] = {WEFT_INIT(weft_field_desc, .name = "x", .kind = WEFT_F32),
                                  WEFT_INIT(weft_field_desc, .name = "y", .kind = WEFT_F32)};
    const uint32_t layouts[] = {WEFT_LAYOUT_PAGED, WEFT_LAYOUT_SPARSE, WEFT_LAYOUT_FIELDS};
    const char* names[] = {"InPages", "InCells", "InLanes"};
    for (size_t l = 0; l < COUNT(layouts); ++l) {
        const weft_component_desc type =
            WEFT_INIT(weft_component_desc, .name = names[l], .fields = xy, .field_count = 2,
                      .layout = layouts[l]);
        weft_entity component, e[4], found[4];
        OK(weft_define(world, &type, &component));
        const weft_index_desc desc =
            WEFT_INIT(weft_index_desc, .component = component, .fields = (const char*[]){"x", "y"},
                      .field_count = 2, .cell = &(double){2}, .kind = WEFT_INDEX_SPATIAL);
        weft_index* space;
        OK(weft_index_create(world, &desc, &space));
        for (size_t i = 0; i < COUNT(e); ++i)
            OK(weft_set(world, e[i] = spawn(), weft_id_of(component),
                        &(Position){1, 3 * (float)i}));
        size_t count;
        OK(weft_index_within(space, (double[]){1, 4}, 2, found, COUNT(found), &count));
        CHECK(count == 2 && found[0] == e[1] && found[1] == e[2]);
        OK(weft_index_in_box(space, (double[]){0, 7}, (double[]){1, 9}, found, 4, &count));
        CHECK(count == 1 && found[0] == e[3]);
        OK(weft_index_nearest(space, (double[]){0, 99}, INFINITY, found, 2, &count));
        CHECK(count == 2 && found[0] == e[3] && found[1] == e[2]);
        weft_index_destroy(space);
    }
}

static void a_bad_description_is_refused(void) {
    const char* x[] = {"x", "x.y"};
    weft_index* index;
    FAILS(make_index(health, WEFT_INDEX_HASH, x, 1, &index), WEFT_ERROR_INVALID_ARGUMENT, "exist");
    FAILS(make_index(position, WEFT_INDEX_SPATIAL, x, 2, &index), WEFT_ERROR_INVALID_ARGUMENT,
          "x.y");
    FAILS(make_index(position, WEFT_INDEX_SPATIAL, x, 1, &index), WEFT_ERROR_INVALID_ARGUMENT,
          "two");
    FAILS(make_index(frozen, WEFT_INDEX_HASH, x, 1, &index), WEFT_ERROR_INVALID_ID, "fields");
    FAILS(make_index(position, 3, x, 1, &index), WEFT_ERROR_INVALID_ARGUMENT, "kind");
    CHECK(index == NULL);
}

void test_indexes(void) {
    RUN(numbers_are_found_by_value_and_by_range);
    RUN(strings_are_keys_too);
    RUN(positions_are_found_in_every_layout);
    RUN(a_bad_description_is_refused);
}
