// A C++ host has its own copy of weft::core, and weft::c has another. They share one world.

#include <optional>
#include <stdexcept>

#include <gmock/gmock.h>
#include <weft/c.hpp>

namespace host {

struct Angle {
    float radians = 0;
};
struct Route {
    std::vector<int> stops;
    Angle heading;
};

}  // namespace host

template <> struct weft::Codec<host::Angle> {
    static float encode(const host::Angle& angle) { return angle.radians * 2; }
    static bool decode(float stand_in, host::Angle& angle) {
        if (stand_in >= 0) angle.radians = stand_in / 2;
        return stand_in >= 0;
    }
};

namespace host {

WEFT_FIELDS(Route, stops, heading);
struct Score {
    int points;
};
WEFT_FIELDS(Score, points);
struct Aim {
    std::optional<int> slot;
};
WEFT_FIELDS(Aim, slot);

using testing::HasSubstr;

struct Host : testing::Test {
    Host() { EXPECT_EQ(weft::c_borrow(*world, &handle), WEFT_OK); }
    ~Host() override { EXPECT_EQ(weft_world_destroy(handle), WEFT_OK); }
    template <class T> weft_id id() { return weft_id_of(world->component<T>().id().bits()); }

    std::optional<weft::World> world{std::in_place};
    weft_world* handle = nullptr;
};

TEST_F(Host, SharesTypesNamesAndResources) {
    const weft::Entity e = world->spawn(Score{1});
    world->set_resource(Score{2});
    const Score seven{7};
    ASSERT_EQ(weft_find_component(handle, "Score"), id<Score>().first);
    ASSERT_EQ(weft_set(handle, e.bits(), id<Score>(), &seven), WEFT_OK);
    ASSERT_EQ(weft_set_name(handle, e.bits(), "ship"), WEFT_OK);
    EXPECT_EQ(world->get<Score>(world->lookup("ship")).points, 7);
    EXPECT_EQ(weft_find_resource(handle, id<Score>().first), &world->resource<Score>());
    EXPECT_EQ(world->components().size(), 5U);

    ASSERT_EQ(weft_world_destroy(std::exchange(handle, nullptr)), WEFT_OK);
    EXPECT_EQ(world->get<weft::Name>(e).value, "ship");
    world->validate();
}

/// What the first field of a component is.
weft_type_info first_field(weft_world* world, weft_entity component, const weft_type*& type) {
    weft_component_info info{};
    weft_field_info field{};
    weft_type_info found{};
    info.struct_size = sizeof info;
    field.struct_size = sizeof field;
    found.struct_size = sizeof found;
    EXPECT_EQ(weft_get_component_info(world, component, &info), WEFT_OK);
    EXPECT_EQ(weft_get_field_info(info.type, 0, &field), WEFT_OK);
    EXPECT_EQ(weft_get_type_info(field.type, &found), WEFT_OK);
    type = field.type;
    return found;
}

TEST_F(Host, ReachesAContainerThroughItsStandIn) {
    const weft_type* type = nullptr;
    weft_type_info info = first_field(handle, id<Aim>().first, type);
    EXPECT_EQ(info.kind, WEFT_CODEC);
    EXPECT_EQ(info.container, WEFT_CONTAINER_OPTIONAL);
    const auto grow = [](void* context, void* list) {
        auto* optional = static_cast<weft_type_info*>(context);
        return weft_vector_resize(optional->element, list, ++optional->count);
    };
    Aim aim;
    EXPECT_EQ(weft_codec_edit(type, &aim.slot, grow, &info), WEFT_OK);
    EXPECT_EQ(weft_codec_edit(type, &aim.slot, grow, &info), WEFT_ERROR_DATA);
    EXPECT_EQ(aim.slot, 0);
}

TEST_F(Host, DefinesAndListsEnumerators) {
    weft_field_desc field{};
    field.struct_size = sizeof field;
    field.name = "mode";
    field.kind = WEFT_I16;
    field.enumerators = "idle, lost = -2";
    weft_component_desc desc{};
    desc.struct_size = sizeof desc;
    desc.name = "Guard";
    desc.fields = &field;
    desc.field_count = 1;
    weft_entity guard = 0;
    ASSERT_EQ(weft_define(handle, &desc, &guard), WEFT_OK);
    const weft_type* type = nullptr;
    const weft_type_info info = first_field(handle, guard, type);
    EXPECT_EQ(info.enumerator_count, 2U);
    EXPECT_EQ(std::string_view(info.name, info.name_length), "Guard.mode");
    weft_enumerator_info lost{};
    lost.struct_size = sizeof lost;
    EXPECT_EQ(weft_get_enumerator_info(type, 2, &lost), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_EQ(weft_get_enumerator_info(type, 1, &lost), WEFT_OK);
    EXPECT_EQ(std::string_view(lost.name, lost.name_length), "lost");
    EXPECT_EQ(lost.value, -2);

    // A program built for the first release has shorter structs.
    field.struct_size = offsetof(weft_field_desc, enumerators);
    desc.name = "Plain";
    ASSERT_EQ(weft_define(handle, &desc, &guard), WEFT_OK);
    EXPECT_EQ(first_field(handle, guard, type).enumerator_count, 0U);
    weft_type_info old{};
    old.struct_size = offsetof(weft_type_info, name);
    EXPECT_EQ(weft_get_type_info(type, &old), WEFT_OK);
    EXPECT_EQ(old.name, nullptr);
}

TEST_F(Host, ReachesVectorsAndCodecs) {
    const weft::Entity e = world->spawn(Route{{1}, {3}});
    weft_component_info info{};
    weft_field_info stops{}, heading{};
    info.struct_size = sizeof info;
    stops.struct_size = heading.struct_size = sizeof stops;
    ASSERT_EQ(weft_get_component_info(handle, id<Route>().first, &info), WEFT_OK);
    ASSERT_EQ(weft_get_field_info(info.type, 0, &stops), WEFT_OK);
    ASSERT_EQ(weft_get_field_info(info.type, 1, &heading), WEFT_OK);
    Route& route = world->get_mut<Route>(e);

    void* elements = nullptr;
    std::size_t count = 0;
    ASSERT_EQ(weft_vector_resize(stops.type, &route.stops, 2), WEFT_OK);
    ASSERT_EQ(weft_vector_get(stops.type, &route.stops, &elements, &count), WEFT_OK);
    static_cast<int*>(elements)[count - 1] = 5;
    EXPECT_THAT(route.stops, testing::ElementsAre(1, 5));

    const auto get = [](void* out, const void* stand_in) -> weft_status {
        *static_cast<float*>(out) = *static_cast<const float*>(stand_in);
        return WEFT_OK;
    };
    const auto subtract_four = [](void* /*context*/, void* stand_in) -> weft_status {
        *static_cast<float*>(stand_in) -= 4;
        return WEFT_OK;
    };
    float seen = 0;
    EXPECT_EQ(weft_codec_edit(heading.type, &route.heading, subtract_four, nullptr), WEFT_OK);
    EXPECT_EQ(weft_codec_edit(heading.type, &route.heading, subtract_four, nullptr),
              WEFT_ERROR_DATA);
    EXPECT_EQ(weft_codec_read(heading.type, &route.heading, get, &seen), WEFT_OK);
    EXPECT_EQ(seen, 2);
}

TEST_F(Host, FailuresCrossInBothDirections) {
    const weft::Entity e = world->spawn();
    weft::Connection thrower = world->component<Score>().on_add(
        [](weft::Entity) { throw std::runtime_error{"from the host"}; });
    EXPECT_EQ(weft_add(handle, e.bits(), id<Score>(), nullptr), WEFT_ERROR_CALLBACK);
    EXPECT_THAT(weft_last_error(), HasSubstr("from the host"));
    thrower.disconnect();

    world->component<Route>().on_add([&](weft::Entity) { world->get<Score>(weft::Entity{}); });
    EXPECT_EQ(weft_add(handle, e.bits(), id<Route>(), nullptr), WEFT_ERROR_DEAD_ENTITY);

    const auto fail = [](void*, const weft_event*) { return weft_fail("from C"); };
    ASSERT_EQ(
        weft_listen(handle, id<Score>().first, WEFT_ON_REMOVE, fail, nullptr, nullptr, nullptr),
        WEFT_OK);
    EXPECT_THAT([&] { world->remove<Score>(e); },
                testing::ThrowsMessage<weft::Error>(HasSubstr("from C")));
}

TEST_F(Host, RunsCSystemsBetweenItsOwn) {
    const weft::Entity e = world->spawn(Score{1});
    weft::Schedule schedule{*world};
    schedule.each(weft::phase::input, "add", [](Score& score) { score.points += 2; });
    schedule.each(weft::phase::render, "subtract", [](Score& score) { score.points -= 1; });

    weft_schedule* borrowed = nullptr;
    weft_query* query = nullptr;
    const weft_query_desc text{sizeof text, nullptr, 0, "mut Score", nullptr, 0};
    ASSERT_EQ(weft::c_borrow(schedule, handle, &borrowed), WEFT_OK);
    ASSERT_EQ(weft_query_create(handle, &text, &query), WEFT_OK);
    const auto multiply = [](void*, const weft_system_call* call) -> weft_status {
        static_cast<Score*>(call->span->values[0])->points *= 10;
        return WEFT_OK;
    };
    const weft_system_desc desc{sizeof desc, "multiply", "physics", query,   multiply, nullptr,
                                nullptr,     nullptr,    0,         nullptr, 0};
    ASSERT_EQ(weft_system_add(borrowed, &desc), WEFT_OK);
    weft_query_destroy(query);
    ASSERT_EQ(weft_schedule_destroy(borrowed), WEFT_OK);
    schedule.step(1);
    EXPECT_EQ(world->get<Score>(e).points, 29);
}

TEST_F(Host, IsRestoredAndClonedFromC) {
    const weft::Entity e = world->spawn(Route{{1, 2}, {}}, weft::Name{"ship"});
    weft_snapshot* snapshot = nullptr;
    weft_world* clone = nullptr;
    ASSERT_EQ(weft_snapshot_create(&snapshot), WEFT_OK);
    ASSERT_EQ(weft_capture(handle, snapshot), WEFT_OK);
    world->destroy(e);
    ASSERT_EQ(weft_restore(handle, snapshot), WEFT_OK);
    weft_snapshot_destroy(snapshot);
    EXPECT_THAT(world->get<Route>(world->lookup("ship")).stops, testing::ElementsAre(1, 2));

    ASSERT_EQ(weft_world_clone(handle, &clone), WEFT_OK);
    world.reset();
    EXPECT_STREQ(weft_get_name(clone, e.bits()), "ship");
    EXPECT_EQ(weft_world_destroy(clone), WEFT_OK);
}

#if HAS_IO
TEST_F(Host, IsSavedAndLoadedFromC) {
    const weft::Entity e = world->spawn(Route{{1, 2}, {3}}, weft::Name{"ship"});
    weft_buffer* file = nullptr;
    ASSERT_EQ(weft_buffer_create(&file), WEFT_OK);
    for (const std::uint32_t format : {WEFT_FORMAT_BINARY, WEFT_FORMAT_JSON}) {
        const weft_save_desc save{sizeof save, nullptr, file, format, 0};
        ASSERT_EQ(weft_save(handle, &save), WEFT_OK) << weft_last_error();
        world->destroy(e);
        weft_load_desc load{};
        load.struct_size = sizeof load;
        load.data = weft_buffer_data(file);
        load.size = weft_buffer_size(file);
        load.format = format;
        ASSERT_EQ(weft_load(handle, &load), WEFT_OK) << weft_last_error();
        EXPECT_EQ(world->get<Route>(world->lookup("ship")).heading.radians, 3);
        world->validate();
    }
    weft_buffer_destroy(file);
}
#endif

TEST_F(Host, HandleFollowsAMoveAndOutlivesTheWorld) {
    {
        weft::World moved = std::move(*world);
        world.reset();
        ASSERT_EQ(weft_spawn(handle, nullptr, nullptr, 0, nullptr), WEFT_OK);
        EXPECT_EQ(moved.size(), 1U);
    }
    EXPECT_EQ(weft_spawn(handle, nullptr, nullptr, 0, nullptr), WEFT_ERROR_WORLD_GONE);
}

TEST_F(Host, RefusesAWorldThatItCouldNotServe) {
    weft_world* other = nullptr;
    weft::detail::Storage& storage = weft::detail::Internals::storage(*world);
    EXPECT_EQ(weft_detail_borrow_world(&storage, 1, &other), WEFT_ERROR_UNSUPPORTED);
    storage.heap.errors.throws = false;
    EXPECT_EQ(weft::c_borrow(*world, &other), WEFT_ERROR_UNSUPPORTED);
    EXPECT_THAT(weft_last_error(), HasSubstr("without exceptions"));
}

}  // namespace host
