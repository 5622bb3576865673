#include "check.h"

static weft_world* client;
static weft_publisher* publisher;
static weft_feed* feed;
static weft_replica* replica;

static weft_status open_link(void) {
    OK(weft_world_create(NULL, &client));
    define_components(client);
    const weft_quantised coarse = {
        .component = position.first, .low = -127, .high = 127, .bits = 8};
    const weft_publisher_desc desc =
        WEFT_INIT(weft_publisher_desc, .components = &position.first, .component_count = 1,
                  .owner_only = &health.first, .owner_only_count = 1, .quantised = &coarse,
                  .quantised_count = 1);
    const weft_status status = weft_publisher_create(world, &desc, &publisher);
    if (status != WEFT_OK) return status;
    OK(weft_feed_create(publisher, NULL, &feed));
    const weft_replica_desc own =
        WEFT_INIT(weft_replica_desc, .interpolated = &position.first, .interpolated_count = 1);
    return weft_replica_create(client, &own, &replica);
}

static void close_link(void) {
    weft_publisher_destroy(publisher);
    weft_feed_destroy(feed);
    OK(weft_world_destroy(client));
    weft_replica_destroy(replica);
}

#if HAS_NET

static void exchange(void) {
    OK(weft_publisher_tick(publisher, 0));
    while (weft_feed_write(feed, buffer) == WEFT_OK)
        OK(weft_replica_read(replica, weft_buffer_data(buffer), weft_buffer_size(buffer)));
    if (weft_replica_write_ack(replica, buffer) == WEFT_OK)
        OK(weft_feed_read_ack(feed, weft_buffer_data(buffer), weft_buffer_size(buffer)));
}

static weft_status count_departure(void* counts, weft_entity local, bool died) {
    CHECK(weft_replica_to_server(replica, local) != 0);
    ++((int*)counts)[died];
    return WEFT_OK;
}

static float count_priority(void* calls, weft_entity entity) {
    ++*(int*)calls;
    return x_of(entity);
}

static void a_feed_follows_each_kind_of_interest(void) {
    OK(open_link());
    int departures[2] = {0, 0};
    const int released = releases;
    OK(weft_replica_on_departure(replica, count_departure, departures, count_release));
    const weft_entity e[] = {spawn_at_x(1), spawn_at_x(50), spawn_at_x(100)};
    OK(weft_add(world, e[1], health, NULL));
    exchange();
    CHECK(weft_world_size(client) == 3 &&
          !weft_has(client, weft_replica_to_local(replica, e[1]), health));

    weft_index* space;
    const weft_index_desc axes =
        WEFT_INIT(weft_index_desc, .component = position.first, .fields = (const char*[]){"x", "y"},
                  .field_count = 2, .kind = WEFT_INDEX_SPATIAL);
    OK(weft_index_create(world, &axes, &space));
    weft_interest interest = WEFT_INIT(weft_interest, .index = space, .point = (double[]){0, 0},
                                       .radius = &(double){10});
    OK(weft_feed_set_interest(feed, 0, &interest));
    weft_query* wounded = query_of_one(health, WEFT_TERM_WITH);
    interest.query = wounded;
    FAILS(weft_feed_set_interest(feed, 1, &interest), WEFT_ERROR_INVALID_ARGUMENT, "Give one");
    interest.index = NULL;
    OK(weft_feed_set_interest(feed, WEFT_INTEREST_OWNED, &interest));
    weft_query_destroy(wounded);
    weft_index_destroy(space);
    exchange();
    CHECK(weft_world_size(client) == 2 &&
          weft_has(client, weft_replica_to_local(replica, e[1]), health));

    OK(weft_feed_set_interest(
        feed, 1, &(weft_interest)WEFT_INIT(weft_interest, .entities = &e[2], .entity_count = 1)));
    OK(weft_destroy(world, e[0], NULL));
    exchange();
    CHECK(weft_replica_to_local(replica, e[2]) != 0 && departures[0] == 1 && departures[1] == 1);
    weft_feed_stats stats = {.struct_size = sizeof stats};
    OK(weft_feed_get_stats(feed, &stats));
    CHECK(stats.entities == 2 && stats.settled == 1 && weft_replica_last_tick(replica, 0) == 3);

    int calls = 0;
    OK(weft_feed_clear_interests(feed));
    OK(weft_feed_set_bytes_per_tick(feed, 1200));
    OK(weft_feed_set_priority(feed, count_priority, &calls, count_release));
    for (int i = 0; i < 400; ++i) spawn_at_x(1);
    exchange();
    CHECK(calls == 400 && weft_world_size(client) < 400);
    FAILS(weft_replica_read(replica, "junk!", 5), WEFT_ERROR_DATA, "packet");
    OK(weft_replica_clear(replica));
    CHECK(weft_world_size(client) == 0);
    close_link();
    CHECK(releases == released + 2);
}

static void a_client_predicts_and_interpolates(void) {
    OK(open_link());
    const weft_entity ship = spawn_at_x(0);
    exchange();
    const weft_entity own = weft_replica_to_local(replica, ship);
    uint64_t tick;
    OK(weft_replica_predict(replica, own, true));
    CHECK(weft_replica_correction(replica, &tick) == WEFT_DONE);
    OK(weft_set(world, ship, position, &(Position){10.2F, 0}));
    exchange();
    Position at;
    OK(weft_read(client, own, position, &at));
    CHECK(at.x == 0 && weft_replica_correction(replica, &tick) == WEFT_OK && tick == 2);
    OK(weft_replica_value(replica, own, position.first, &(double){1.5}, &at));
    CHECK(at.x == 5);
    FAILS(weft_replica_value(replica, own, health.first, NULL, &at), WEFT_ERROR_ABSENT, "No such");
    OK(weft_replica_reconcile(replica));
    OK(weft_read(client, own, position, &at));
    CHECK(at.x == 10);
    destroy_world();
    CHECK(weft_feed_write(feed, buffer) == WEFT_ERROR_WORLD_GONE);
    close_link();
}

void test_replication(void) {
    RUN(a_feed_follows_each_kind_of_interest);
    RUN(a_client_predicts_and_interpolates);
}

#else

static void a_build_without_it_says_so(void) {
    FAILS(open_link(), WEFT_ERROR_UNSUPPORTED, "weft::net");
    close_link();
}

void test_replication(void) { RUN(a_build_without_it_says_so); }

#endif
