#include <stdio.h>

#include "check.h"

static weft_world* twin(void) {
    weft_world* made;
    OK(weft_world_create(NULL, &made));
    define_components(made);
    return made;
}

static uint64_t checksum_of(const weft_world* of) {
    uint64_t checksum;
    OK(weft_checksum(of, &checksum));
    return checksum;
}

static void both_formats_round_trip_through_files_and_memory(void) {
    OK(weft_add(world, spawn_at_x(1), weft_pair(health.first, spawn_at_x(2)), NULL));
    OK(weft_set_resource(world, position.first, &(Position){5, 6}));
    const char* path = "c_tests_\xC3\xA9.save";
    for (uint32_t way = 0; way < 4; ++way) {
        const bool file = way >= 2;
        const weft_save_desc save =
            WEFT_INIT(weft_save_desc, .path = file ? path : NULL, .buffer = file ? NULL : buffer,
                      .format = way % 2, .compression = way == 0 ? 3 : 0);
        OK(weft_save(world, &save));
        const weft_load_desc load = WEFT_INIT(weft_load_desc, .path = save.path,
                                              .data = file ? NULL : weft_buffer_data(buffer),
                                              .size = weft_buffer_size(buffer), .format = way % 2);
        weft_world* other = twin();
        CHECK(checksum_of(other) != checksum_of(world));
        OK(weft_load(other, &load));
        CHECK(checksum_of(other) == checksum_of(world));
        OK(weft_world_destroy(other));
    }
#ifdef _WIN32
    // Weft's paths are UTF-8 there too, but remove()'s are not.
    CHECK(_wremove(L"c_tests_\u00E9.save") == 0);
#else
    CHECK(remove(path) == 0);
#endif
    const weft_load_desc missing = WEFT_INIT(weft_load_desc, .path = path);
    FAILS(weft_load(world, &missing), WEFT_ERROR_DATA, ".save");
    CHECK(weft_world_size(world) == 2);
}

static void a_scene_merges_with_aliases_notes_and_limits(void) {
    const weft_entity old = spawn_at_x(1);
    const char scene[] =
        "{\"entities\": [{\"components\": {\"Place\": {\"x\": 7}, \"Mystery\": {}}}, {}]}";
    weft_buffer* notes;
    OK(weft_buffer_create(&notes));
    weft_load_desc desc = WEFT_INIT(
        weft_load_desc, .data = scene, .size = sizeof scene - 1, .format = WEFT_FORMAT_JSON,
        .notes = notes, .aliases = &(weft_alias){"Place", "Position"}, .alias_count = 1);
    FAILS(weft_merge(world, &desc, buffer), WEFT_ERROR_DATA, "Mystery");
    desc.unknown = WEFT_UNKNOWN_REPORT;
    const weft_limits limits = WEFT_INIT(weft_limits, .max_entities = 1);
    desc.limits = &limits;
    CHECK(weft_merge(world, &desc, buffer) == WEFT_ERROR_DATA && weft_world_size(world) == 1);
    desc.limits = NULL;
    OK(weft_merge(world, &desc, buffer));

    weft_entity added[2];
    CHECK(weft_buffer_size(buffer) == sizeof added);
    memcpy(added, weft_buffer_data(buffer), sizeof added);
    CHECK(x_of(added[0]) == 7 && x_of(old) == 1 && strstr(weft_buffer_data(notes), "Mystery"));
    weft_buffer_destroy(notes);
    desc.path = "too";
    FAILS(weft_load(world, &desc), WEFT_ERROR_INVALID_ARGUMENT, "Give one");
}

static void a_delta_brings_a_replica_up_to_date(void) {
    const weft_entity e = spawn_at_x(1);
    weft_world* replica;
    weft_snapshot* base;
    OK(weft_world_clone(world, &replica));
    OK(weft_snapshot_create(&base));
    OK(weft_capture(world, base));
    OK(weft_set(world, e, position, &(Position){2, 0}));
    OK(weft_diff(world, replica, buffer));
    CHECK(strstr(weft_buffer_data(buffer), "Position") != NULL);

    OK(weft_add(world, e, health, NULL));
    const weft_delta_desc desc =
        WEFT_INIT(weft_delta_desc, .components = &position.first, .component_count = 1);
    OK(weft_make_delta(world, base, &desc, buffer));
    const size_t size = weft_buffer_size(buffer);
    CHECK(weft_apply_delta(replica, weft_buffer_data(buffer), size - 1, NULL) == WEFT_ERROR_DATA);
    OK(weft_apply_delta(replica, weft_buffer_data(buffer), size, NULL));
    OK(weft_remove(world, e, health, NULL));
    OK(weft_diff(world, replica, buffer));
    CHECK(weft_buffer_size(buffer) == 0);
    weft_snapshot_destroy(base);
    OK(weft_world_destroy(replica));
}

static void a_part_streams_out_and_in_and_moves_to_another_world(void) {
    const weft_entity root = spawn(), ally = spawn(), unit = spawn_at_x(4);
    weft_entity child = unit, handles[2];
    OK(weft_add(world, unit, weft_pair(WEFT_CHILD_OF, root), NULL));
    OK(weft_add(world, unit, weft_pair(frozen.first, ally), NULL));
    weft_query* below = query_of_one((weft_id){root, 0}, WEFT_TERM_BELOW);
    weft_buffer* bytes;
    OK(weft_buffer_create(&bytes));
    for (uint32_t format = 0; format < 2; ++format) {
        const weft_save_desc save = WEFT_INIT(weft_save_desc, .buffer = bytes, .format = format);
        OK(weft_save_part(below, &save));
        OK(weft_destroy(world, child, NULL));
        const weft_load_desc load = WEFT_INIT(weft_load_desc, .data = weft_buffer_data(bytes),
                                              .size = weft_buffer_size(bytes), .format = format);
        FAILS(weft_merge_part(world, &load, child, buffer), WEFT_ERROR_DATA, "parent");
        OK(weft_merge_part(world, &load, 0, buffer));
        CHECK(weft_buffer_size(buffer) == sizeof handles);
        memcpy(handles, weft_buffer_data(buffer), sizeof handles);
        CHECK(handles[0] == child && weft_query_contains(below, handles[1]));
        child = handles[1];
        CHECK(x_of(child) == 4 && weft_has(world, child, weft_pair(frozen.first, ally)));
    }
    weft_world* other = twin();
    FAILS(weft_transfer(below, world, NULL), WEFT_ERROR_INVALID_ARGUMENT, "own world");
    OK(weft_transfer(below, other, buffer));
    memcpy(handles, weft_buffer_data(buffer), sizeof handles);
    CHECK(handles[0] == child && weft_has(other, handles[1], position));
    CHECK(weft_world_size(world) == 2 && weft_world_size(other) == 1);
    OK(weft_world_destroy(other));
    weft_buffer_destroy(bytes);
    weft_query_destroy(below);
}

static void a_build_without_files_says_so(void) {
    uint64_t checksum;
    FAILS(weft_checksum(world, &checksum), WEFT_ERROR_UNSUPPORTED, "WEFT_IO");
}

void test_files(void) {
    if (HAS_IO) {
        RUN(both_formats_round_trip_through_files_and_memory);
        RUN(a_scene_merges_with_aliases_notes_and_limits);
        RUN(a_delta_brings_a_replica_up_to_date);
        RUN(a_part_streams_out_and_in_and_moves_to_another_world);
    } else {
        RUN(a_build_without_files_says_so);
    }
}
