#include "check.h"

static weft_entity handle(uint64_t index, uint64_t generation) { return index << 32 | generation; }

static void components_come_and_go(void) {
    const weft_entity e = spawn_at_x(4);
    bool changed;
    OK(weft_add(world, e, health, &changed));
    CHECK(changed && health_of(e) == 100);
    void* value;
    OK(weft_get_mut(world, e, health, &value));
    *(int32_t*)value = 5;
    OK(weft_add(world, e, health, &changed));
    CHECK(!changed && health_of(e) == 5);
    OK(weft_describe(world, e, buffer));
    CHECK(strstr(weft_buffer_data(buffer), "Health {hp: 5}") != NULL);

    OK(weft_remove(world, e, health, &changed));
    const void* found = &found;
    OK(weft_find(world, e, health, &found));
    CHECK(changed && found == NULL && !weft_has(world, e, health));
    FAILS(weft_get(world, e, health, &found), WEFT_ERROR_ABSENT, "Health");
    FAILS(weft_set(world, e, frozen, &found), WEFT_ERROR_INVALID_ID, "tag");
    OK(weft_clear(world, e));
    CHECK(weft_alive(world, e) && !weft_has(world, e, position));
}

static void a_stale_handle_leaves_the_newcomer_alone(void) {
    const weft_entity old = spawn();
    OK(weft_destroy(world, old, NULL));
    const weft_entity newcomer = spawn_at_x(1);
    FAILS(weft_set(world, old, position, &(Position){.x = 9}), WEFT_ERROR_DEAD_ENTITY, "0v2");
    bool destroyed = true;
    OK(weft_destroy(world, old, &destroyed));
    CHECK(!destroyed && x_of(newcomer) == 1);
}

static void handles_can_be_chosen_or_confined(void) {
    weft_entity chosen[] = {handle(2000000000, 7), handle(9, 1), handle(9, 2), handle(11, 1)};
    const weft_spawn_desc desc =
        WEFT_INIT(weft_spawn_desc, .ids = &health, .id_count = 1, .handles = chosen);
    FAILS(weft_spawn_n(world, &desc, 4, chosen), WEFT_ERROR_INDEX_IN_USE, "9v");
    CHECK(chosen[0] == handle(2000000000, 7) && health_of(chosen[1]) == 100);
    CHECK(chosen[2] == 0 && chosen[3] == 0 && weft_world_size(world) == 2);

    OK(weft_world_set_id_range(world, 500, 501));
    CHECK(spawn() == handle(500, 1));
    FAILS(weft_spawn(world, NULL, NULL, 0, NULL), WEFT_ERROR_OUT_OF_INDEXES, "range");
}

static void pairs_keep_their_order_and_their_values(void) {
    const weft_entity likes = define_tag("Likes", 0), a = spawn(), b = spawn(), c = spawn();
    OK(weft_add(world, a, weft_pair(likes, c), NULL));
    OK(weft_add(world, a, weft_pair(likes, b), NULL));
    OK(weft_set(world, a, weft_pair(likes, health.first), &(int32_t){3}));
    CHECK(weft_value_component(world, weft_pair(likes, health.first)) == health.first);
    CHECK(weft_value_component(world, weft_pair(likes, b)) == 0);

    weft_entity list[3] = {0};
    size_t count;
    OK(weft_targets(world, a, likes, list, 2, &count));
    CHECK(count == 3 && list[0] == c && list[1] == b && list[2] == 0);
    OK(weft_sources(world, b, likes, list, 3, &count));
    CHECK(count == 1 && list[0] == a && weft_target(world, a, likes, 1) == b);
    weft_id ids[3];
    OK(weft_ids(world, a, ids, 3, &count));
    CHECK(count == 3 && ids[0].first == likes && ids[0].target == c);

    CHECK(weft_has(world, a, weft_pair(WEFT_ANY, b)));
    OK(weft_remove_all(world, weft_pair(likes, WEFT_ANY)));
    CHECK(!weft_has(world, a, weft_pair(WEFT_ANY, WEFT_ANY)));
}

static void a_pair_with_a_null_target_is_not_its_relation(void) {
    const weft_entity e = spawn();
    FAILS(weft_add(world, e, weft_pair(frozen.first, 0), NULL), WEFT_ERROR_DEAD_ENTITY, "null");
    CHECK(!weft_has(world, e, frozen));
}

static void relations_can_be_transitive_and_symmetric(void) {
    const weft_entity road = define_tag("Road", WEFT_TRAIT_TRANSITIVE | WEFT_TRAIT_SYMMETRIC);
    const weft_entity a = spawn();
    const weft_entity b = spawn();
    const weft_entity c = spawn();
    OK(weft_add(world, a, weft_pair(road, b), NULL));
    OK(weft_add(world, b, weft_pair(road, c), NULL));
    CHECK(weft_has(world, c, weft_pair(road, a)) && !weft_has_direct(world, c, weft_pair(road, a)));
    CHECK(weft_has_direct(world, c, weft_pair(road, b)));
}

static void subtrees_are_queried_hidden_and_ordered(void) {
    const weft_entity ship = spawn();
    const weft_entity children[] = {spawn(), spawn()};
    for (int i = 0; i < 2; ++i)
        OK(weft_add(world, children[i], weft_pair(WEFT_CHILD_OF, ship), NULL));
    OK(weft_add(world, spawn(), weft_pair(WEFT_CHILD_OF, children[0]), NULL));
    const weft_term term = {.id = {ship, 0}, .kind = WEFT_TERM_BELOW};
    const weft_query_desc desc = WEFT_INIT(weft_query_desc, .terms = &term, .term_count = 1);
    weft_query* below;
    size_t count;
    OK(weft_query_create(world, &desc, &below));
    OK(weft_query_count(below, &count));
    CHECK(count == 3);
    OK(weft_set_enabled(world, children[0], false));
    OK(weft_query_count(below, &count));
    CHECK(count == 1);
    weft_query_destroy(below);

    weft_entity order[2];
    OK(weft_move_child(world, children[0], 0));
    OK(weft_sources(world, ship, WEFT_CHILD_OF, order, 2, &count));
    CHECK(order[0] == children[1] && order[1] == children[0]);
    FAILS(weft_move_child(world, ship, 0), WEFT_ERROR_ABSENT, "no parent");
}

static void traits_decide_what_links_do(void) {
    const weft_entity docked = define_tag("Docked", WEFT_TRAIT_EXCLUSIVE);
    const weft_entity ship = spawn(), first = spawn(), second = spawn(), member = spawn();
    OK(weft_add_traits(world, docked, WEFT_TRAIT_DIES_WITH_TARGET));
    OK(weft_add_traits(world, ship, WEFT_TRAIT_DIES_WITH_ID));
    OK(weft_add(world, member, weft_id_of(ship), NULL));
    OK(weft_add(world, ship, weft_pair(docked, first), NULL));
    OK(weft_add(world, ship, weft_pair(docked, second), NULL));
    OK(weft_destroy(world, first, NULL));
    CHECK(weft_world_size(world) == 3);
    OK(weft_destroy(world, second, NULL));
    CHECK(weft_world_size(world) == 0);
}

static void prefabs_are_copied_with_their_children(void) {
    const weft_entity prefab = spawn_at_x(1), turret = spawn();
    OK(weft_add(world, prefab, weft_id_of(WEFT_PREFAB), NULL));
    OK(weft_set_name(world, prefab, "ship"));
    OK(weft_set_name(world, turret, "turret"));
    OK(weft_add(world, turret, weft_pair(WEFT_CHILD_OF, prefab), NULL));
    FAILS(weft_add(world, prefab, weft_pair(WEFT_CHILD_OF, turret), NULL), WEFT_ERROR_CYCLE, "1v1");
    CHECK(weft_lookup(world, "ship/turret", NULL) == turret);

    const void* value = &(Position){8, 0};
    weft_spawn_desc desc = WEFT_INIT(weft_spawn_desc, .ids = &position, .values = &value,
                                     .id_count = 1, .prefab = &prefab);
    weft_entity copies[2], below;
    size_t count;
    OK(weft_spawn_n(world, &desc, 2, copies));
    OK(weft_descendants(world, copies[1], &below, 1, &count));
    CHECK(count == 1 && x_of(copies[1]) == 8 && weft_lookup(world, "turret", &copies[1]) == below);
    CHECK(below != turret && strcmp(weft_get_name(world, below), "turret") == 0);
    OK(weft_path(world, below, buffer));
    CHECK(strcmp(weft_buffer_data(buffer), "ship/turret") == 0 && weft_buffer_size(buffer) == 11);

    desc.pool = "ships";
    FAILS(weft_spawn_n(world, &desc, 2, copies), WEFT_ERROR_INVALID_ARGUMENT, "Choose one");
    CHECK(copies[0] == 0);
    desc.prefab = NULL;
    OK(weft_spawn_n(world, &desc, 2, copies));
    CHECK(x_of(copies[0]) == 8);
}

static void ensure_adds_a_value_with_what_it_requires(void) {
    OK(weft_require(world, position.first, health.first));
    const weft_entity e = spawn();
    FAILS(weft_require(world, position.first, e), WEFT_ERROR_INVALID_ID, "entity tags");
    for (int round = 0; round < 2; ++round) {
        void* value;
        OK(weft_ensure(world, e, position, &value));
        ((Position*)value)->x += 2;
    }
    CHECK(x_of(e) == 4 && health_of(e) == 100);
}

static void a_prefab_is_found_by_name_until_the_world_is_cleared(void) {
    const weft_entity plain = spawn(), kind = spawn();
    OK(weft_set_name(world, plain, "orc"));
    OK(weft_set_name(world, kind, "orc"));
    OK(weft_add(world, kind, weft_id_of(WEFT_PREFAB), NULL));
    CHECK(weft_lookup(world, "/orc", NULL) == plain && weft_find_prefab(world, "orc") == kind);
    OK(weft_world_clear(world));
    CHECK(weft_world_size(world) == 0 && weft_find_prefab(world, "orc") == 0);
}

void test_entities(void) {
    RUN(ensure_adds_a_value_with_what_it_requires);
    RUN(a_prefab_is_found_by_name_until_the_world_is_cleared);
    RUN(components_come_and_go);
    RUN(a_stale_handle_leaves_the_newcomer_alone);
    RUN(handles_can_be_chosen_or_confined);
    RUN(pairs_keep_their_order_and_their_values);
    RUN(a_pair_with_a_null_target_is_not_its_relation);
    RUN(traits_decide_what_links_do);
    RUN(relations_can_be_transitive_and_symmetric);
    RUN(subtrees_are_queried_hidden_and_ordered);
    RUN(prefabs_are_copied_with_their_children);
}
