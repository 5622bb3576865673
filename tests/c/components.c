#include "check.h"

static weft_field_info field_of(weft_entity component, size_t n) {
    weft_component_info info = {.struct_size = sizeof info};
    OK(weft_get_component_info(world, component, &info));
    weft_field_info field = {.struct_size = sizeof field};
    OK(weft_get_field_info(info.type, n, &field));
    return field;
}

static void fields_lie_as_in_a_c_struct_and_start_with_their_defaults(void) {
    typedef struct Mixed {
        int8_t small;
        double real[3];
        bool flag;
        weft_entity who;
        char raw[2];
    } Mixed;
    const weft_entity someone = spawn();
    const weft_field_desc fields[] = {
        WEFT_INIT(weft_field_desc, .name = "small", .kind = WEFT_I8,
                  .default_value = &(int8_t){-5}),
        WEFT_INIT(weft_field_desc, .name = "real", .kind = WEFT_F64, .count = 3,
                  .default_value = &(double){0.5}),
        WEFT_INIT(weft_field_desc, .name = "flag", .kind = WEFT_BOOL,
                  .default_value = &(bool){true}),
        WEFT_INIT(weft_field_desc, .name = "who", .kind = WEFT_ENTITY, .default_value = &someone),
        WEFT_INIT(weft_field_desc, .name = "raw", .kind = WEFT_OPAQUE, .size = 2,
                  .default_value = "ab"),
    };
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = "Mixed", .fields = fields,
                  .field_count = COUNT(fields), .layout = WEFT_LAYOUT_SPARSE);
    weft_entity mixed;
    OK(weft_define(world, &desc, &mixed));
    CHECK(weft_find_component(world, "Mixed") == mixed);
    OK(weft_add(world, someone, weft_id_of(mixed), NULL));
    Mixed value;
    OK(weft_read(world, someone, weft_id_of(mixed), &value));
    CHECK(value.small == -5 && value.real[2] == 0.5 && value.flag && value.who == someone &&
          value.raw[1] == 'b');

    weft_component_info info = {.struct_size = sizeof info};
    OK(weft_get_component_info(world, mixed, &info));
    CHECK(info.size == sizeof(Mixed) && info.layout == WEFT_LAYOUT_SPARSE && info.name_length == 5);
    weft_field_info real = field_of(mixed, 1);
    CHECK(real.offset == offsetof(Mixed, real) && memcmp(real.name, "real", 4) == 0);
    weft_type_info type = {.struct_size = sizeof type};
    OK(weft_get_type_info(real.type, &type));
    CHECK(type.kind == WEFT_ARRAY && type.count == 3 && type.plain);
    OK(weft_get_type_info(type.element, &type));
    CHECK(type.kind == WEFT_F64 && type.size == 8);
    FAILS(weft_get_field_info(info.type, 5, &real), WEFT_ERROR_INVALID_ARGUMENT, "has 5");
    FAILS(weft_vector_resize(info.type, &value, 1), WEFT_ERROR_INVALID_ARGUMENT, "not vector");
}

static void a_bad_definition_is_refused(void) {
    weft_field_desc field = WEFT_INIT(weft_field_desc, .name = "x", .kind = WEFT_VECTOR);
    weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = "Position", .fields = &field, .field_count = 1);
    weft_entity made;
    FAILS(weft_define(world, &desc, &made), WEFT_ERROR_INVALID_ARGUMENT, "'x' has the kind 15");
    field.kind = WEFT_F32;
    FAILS(weft_define(world, &desc, &made), WEFT_ERROR_NAME_CONFLICT, "Position");
    desc.layout = 256;
    FAILS(weft_define(world, &desc, &made), WEFT_ERROR_INVALID_ARGUMENT, "layout");
    desc.layout = 9;
    FAILS(weft_define(world, &desc, &made), WEFT_ERROR_INVALID_ARGUMENT, "layout");
    size_t count;
    OK(weft_components(world, NULL, 0, &count));
    CHECK(count == 4 + 3);
}

static void strings_go_through_a_value_that_may_outlive_its_world(void) {
    const weft_field_desc text =
        WEFT_INIT(weft_field_desc, .name = "text", .kind = WEFT_STRING, .default_value = "hello");
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = "Sign", .fields = &text, .field_count = 1);
    weft_entity sign;
    OK(weft_define(world, &desc, &sign));
    weft_value* value;
    FAILS(weft_value_create(world, frozen, &value), WEFT_ERROR_INVALID_ID, "Frozen");
    OK(weft_value_create(world, weft_id_of(sign), &value));
    char* string = (char*)weft_value_data(value) + field_of(sign, 0).offset;
    CHECK(strcmp(weft_string_get(string, NULL), "hello") == 0);

    const char words[] = "long enough to be allocated\0and more";
    OK(weft_string_set(string, words, sizeof words));
    const weft_entity e = spawn();
    OK(weft_set(world, e, weft_id_of(sign), weft_value_data(value)));
    OK(weft_string_set(string, NULL, 0));
    OK(weft_read(world, e, weft_id_of(sign), weft_value_data(value)));
    size_t length;
    CHECK(memcmp(weft_string_get(string, &length), words, sizeof words) == 0);
    CHECK(length == sizeof words);

    destroy_world();
    CHECK(weft_value_data(value) == NULL);
    weft_value_destroy(value);
}

static void construct(void* value, void* living) {
    CHECK((uintptr_t)value % 64 == 0);
    *(int*)value = 7;
    ++*(int*)living;
}
static void copy(void* to, const void* from, void* living) {
    *(int*)to = *(const int*)from + 1;
    ++*(int*)living;
}
static void destroy(void* value, void* living) {
    (void)value;
    --*(int*)living;
}

static void each_opaque_value_is_destroyed_once(void) {
    int living = 0;
    const weft_component_desc desc =
        WEFT_INIT(weft_component_desc, .name = "Handle", .size = 64, .alignment = 64,
                  .construct = construct, .copy = copy, .destroy = destroy, .context = &living);
    weft_entity handle;
    OK(weft_define(world, &desc, &handle));
    const weft_entity a = spawn(), b = spawn();
    const void* value;
    OK(weft_add(world, a, weft_id_of(handle), NULL));
    OK(weft_get(world, a, weft_id_of(handle), &value));
    OK(weft_set(world, b, weft_pair(handle, a), value));
    OK(weft_set_resource(world, handle, value));
    OK(weft_get(world, b, weft_pair(handle, a), &value));
    CHECK(living == 3 && *(const int*)value == 8);
    OK(weft_destroy(world, a, NULL));
    CHECK(living == 1);
    destroy_world();
    CHECK(living == 0);
}

static void a_defined_component_can_be_a_resource(void) {
    CHECK(weft_find_resource(world, health.first) == NULL);
    OK(weft_set_resource(world, health.first, NULL));
    int32_t* value = weft_find_resource(world, health.first);
    CHECK(*value == 100);
    OK(weft_set_resource(world, health.first, &(int32_t){3}));
    OK(weft_set_resource(world, health.first, NULL));
    CHECK(*value == 3 && weft_find_component(world, "Health") == health.first);
    bool removed;
    OK(weft_remove_resource(world, health.first, &removed));
    CHECK(removed && weft_find_resource(world, health.first) == NULL);
    FAILS(weft_set_resource(world, spawn(), NULL), WEFT_ERROR_INVALID_ID, "not a component");
}

static weft_status declare(void* id) {
    *(weft_entity*)id = define_tag("Shared", 0);
    return WEFT_OK;
}

static void a_module_has_the_same_ids_in_every_world(void) {
    weft_entity first = 0, again = 0, second = 0;
    OK(weft_world_apply(world, "game", declare, &first));
    OK(weft_world_apply(world, "game", declare, &again));
    destroy_world();
    OK(weft_world_create(NULL, &world));
    OK(weft_world_apply(world, "game", declare, &second));
    CHECK(first != 0 && again == 0 && second == first);
}

static void the_builtins_have_their_constants(void) {
    CHECK(weft_find_component(world, "weft::ChildOf") == WEFT_CHILD_OF);
    CHECK(weft_find_component(world, "weft::Disabled") == WEFT_DISABLED);
    CHECK(weft_find_component(world, "weft::Prefab") == WEFT_PREFAB);
    CHECK(weft_find_component(world, "weft::Name") == WEFT_NAME);
    weft_component_info info = {.struct_size = sizeof info};
    OK(weft_get_component_info(world, WEFT_CHILD_OF, &info));
    CHECK(info.traits == (WEFT_TRAIT_EXCLUSIVE | WEFT_TRAIT_DIES_WITH_TARGET));
}

void test_components(void) {
    RUN(fields_lie_as_in_a_c_struct_and_start_with_their_defaults);
    RUN(a_bad_definition_is_refused);
    RUN(strings_go_through_a_value_that_may_outlive_its_world);
    RUN(each_opaque_value_is_destroyed_once);
    RUN(a_defined_component_can_be_a_resource);
    RUN(a_module_has_the_same_ids_in_every_world);
    RUN(the_builtins_have_their_constants);
}
