#include <gmock/gmock.h>

#include <weft/value_files.hpp>

namespace single_values {

struct Settings {
    int volume = 5;
    std::string name;
    weft::Entity hero;
    bool operator==(const Settings&) const = default;
};
WEFT_FIELDS(Settings, volume, name, hero);
struct Score {
    int points = 0;
};
WEFT_FIELDS(Score, points);

using testing::HasSubstr;

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

TEST(SingleValue, ComesBackFromBinaryAndFromJson) {
    const Settings saved{9, "Ann", weft::Entity{7, 3}};
    std::vector<std::byte> binary;
    std::vector<std::byte> json;
    ASSERT_TRUE(weft::save_value(saved, binary, {.compression = 1}));
    ASSERT_TRUE(weft::save_value_json(saved, json));
    Settings first;
    Settings second;
    ASSERT_TRUE(weft::load_value(first, binary));
    ASSERT_TRUE(weft::load_value_json(second, json));
    EXPECT_EQ(first, saved);
    EXPECT_EQ(second, saved);
}

TEST(SingleValue, IsReadOutOfAWholeSave) {
    weft::World world;
    const Settings saved{1, "slot", world.spawn(Score{3})};
    world.set_resource(saved);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(weft::save(world, bytes));
    Settings loaded;
    ASSERT_TRUE(weft::load_value(loaded, bytes));
    EXPECT_EQ(loaded, saved);
}

TEST(SingleValue, StaysAsItWasWhenALoadFails) {
    const Settings before{2, "kept", {}};
    Settings value = before;
    EXPECT_THAT(weft::load_value_json(value, bytes_of("{}")).message(),
                HasSubstr("holds no Settings"));
    EXPECT_THAT(
        weft::load_value_json(value, bytes_of(R"({"resources": {"Settings": {"volum": 1}}})"))
            .message(),
        HasSubstr("Did you mean 'volume'"));
    EXPECT_THAT(weft::load_value(value, "no such file").message(), HasSubstr("no such file"));
    EXPECT_EQ(value, before);
}

}  // namespace single_values
