#include "reflect/shape_runtime.hpp"

#include <gmock/gmock.h>

namespace {

using weft::ComponentSpec;
using weft::FieldType;
using weft::detail::RuntimeShape;

TEST(RuntimeFields, AreLaidOutAsAStructWithTheirDefaults) {
    struct Twin {
        bool on;
        double heat[2];
        std::string label;
        std::int16_t level;
        alignas(4) char blob[4];
        weft::Entity owner;
    };
    const ComponentSpec spec{.name = "Heat",
                             .fields = {{"on", FieldType::boolean, 1, true},
                                        {"heat", FieldType::f64, 2, 3},
                                        {"label", FieldType::string, 1, std::string(20, 'x')},
                                        {"level", FieldType::i16, 1, -32768},
                                        {"blob", FieldType::opaque, 1, "abcd", 4, 4},
                                        {"owner", FieldType::entity}}};
    weft::detail::Heap heap;
    const RuntimeShape type{heap, spec};
    ASSERT_EQ(type.size(), sizeof(Twin));
    EXPECT_EQ(type.alignment(), alignof(Twin));
    EXPECT_FALSE(type.trivial());
    EXPECT_TRUE(type.spec() == spec);

    alignas(Twin) char values[3][sizeof(Twin)];
    type.construct(values[0]);
    type.copy_construct(values[1], values[0]);
    type.relocate(values[2], values[1]);
    std::string text;
    append_value(text, *type.shape(), values[2]);
    EXPECT_EQ(text,
              "{on: true, heat: [3, 3], label: \"xxxxxxxxxxxxxxxxxxxx\", level: -32768, "
              "blob: 0x61626364, owner: null}");
    EXPECT_EQ(reinterpret_cast<Twin*>(values[2])->level, -32768);
    type.destroy(values[0]);
    type.destroy(values[2]);
}

TEST(RuntimeFields, OpaqueValuesAreEachDestroyedOnce) {
    int living = 0;
    const ComponentSpec spec{
        .name = "Blob",
        .size = 8,
        .construct = [](void*, void* count) { ++*static_cast<int*>(count); },
        .copy = [](void*, const void*, void* count) { ++*static_cast<int*>(count); },
        .destroy = [](void*, void* count) { --*static_cast<int*>(count); },
        .context = &living};
    weft::detail::Heap heap;
    const RuntimeShape type{heap, spec};
    EXPECT_EQ(type.shape(), nullptr);
    EXPECT_FALSE(type.movable());
    EXPECT_TRUE(type.spec() == spec);
    char values[2][8];
    type.construct(values[0]);
    type.copy_construct(values[1], values[0]);
    type.assign(values[0], values[1]);
    EXPECT_EQ(living, 2);
    type.destroy(values[0]);
    type.destroy(values[1]);
    EXPECT_EQ(living, 0);
}

TEST(RuntimeFields, ASenselessSpecIsRefused) {
    const std::pair<ComponentSpec, const char*> cases[] = {
        {{}, "no name"},
        {{.name = "A", .fields = {{"x"}, {"y"}, {"x"}}}, "two fields are named 'x'"},
        {{.name = "A", .fields = {{"x", FieldType::u8, 0}}}, "count of 0"},
        {{.name = "A", .fields = {{"x", FieldType::u64, ~std::size_t{0} / 4}}}, "past 1 GiB"},
        {{.name = "A", .fields = {{"x", FieldType::u8, 1, 256}}}, "does not fit"},
        {{.name = "A", .fields = {{"x", FieldType::u64, 1, -1}}}, "does not fit"},
        {{.name = "A", .fields = {{"x", FieldType::i32, 1, 0.5}}}, "does not fit"},
        {{.name = "A", .fields = {{"x", FieldType::f32, 1, 1e39}}}, "does not fit"},
        {{.name = "A", .fields = {{"x", FieldType::f32, 1, "1"}}}, "does not fit"},
        {{.name = "A", .fields = {{"x", FieldType::opaque}}}, "the size 0"},
        {{.name = "A", .fields = {{"x"}}, .size = 4}, "both fields and a size"},
        {{.name = "A", .size = 6, .alignment = 3}, "power of two"},
        {{.name = "A", .layout = weft::Layout::fields, .size = 4}, "fields layout"},
    };
    weft::detail::Heap heap;
    for (const auto& [spec, expected] : cases) {
        try {
            const RuntimeShape type{heap, spec};
            ADD_FAILURE() << "accepted; expected: " << expected;
        } catch (const weft::Error& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr(expected));
        }
    }
    EXPECT_EQ(heap.bytes(), 0U);
}

}  // namespace
