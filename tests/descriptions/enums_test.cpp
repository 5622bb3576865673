#include <gmock/gmock.h>
#include <weft/reflect.hpp>
#include <weft/snapshot.hpp>
#include <weft/world.hpp>

#include "many.hpp"

namespace foreign {
// NOLINTNEXTLINE(modernize-use-using): as a C library writes it
typedef enum { foreign_low, foreign_high } Level;
}  // namespace foreign
WEFT_ENUM(foreign::Level, foreign_low, foreign_high);

namespace enums_test {

enum class Mode { idle, chase, hunt = chase, unlisted };
WEFT_ENUM(Mode, idle, hunt, chase);

struct Unit {
    enum Side : char { left = 'l', odd = static_cast<char>(200) };
    Mode mode;
    Side side;
};
WEFT_ENUM(Unit::Side, left, odd);
WEFT_FIELDS(Unit, mode, side);

enum class Access : std::int8_t { read = 1, write = 2, both = 3, run = 4, admin = -128 };
WEFT_ENUM(Access, read, write, both, run, admin);

enum class Wide : std::uint64_t { low = 1, top = std::uint64_t{1} << 63U };
WEFT_ENUM(Wide, low, top);

enum class Switch : bool { off, on };
WEFT_ENUM(Switch, off, on);

enum class Key { MANY_256 };
WEFT_ENUM(Key, MANY_256);

using testing::HasSubstr;

template <class T> std::string printed(const T& value) { return weft::value_of(value).to_string(); }

static_assert(weft::enumerator_name(Key::sd33) == "sd33" &&
              weft::enumerator_name(Mode::unlisted).empty());

TEST(Enums, ArePrintedByName) {
    weft::World world;
    const std::string text = world.describe(world.spawn(Unit{Mode::idle, Unit::odd}, Switch::on));
    EXPECT_THAT(text, HasSubstr("{mode: idle, side: odd}"));
    EXPECT_THAT(text, HasSubstr("Switch on"));
    EXPECT_EQ(printed(foreign::foreign_high), "foreign_high");
    EXPECT_EQ(printed(Key::rb12), "rb12");
    EXPECT_EQ(weft::type_of<Key>().enumerator_count(), 256U);
    EXPECT_EQ(weft::type_of<Unit::Side>().name(), "Unit::Side");
    EXPECT_EQ(weft::type_of<Unit::Side>().enumerator(1).value, 200);
}

TEST(Enums, TheFirstNameOfAValueIsWrittenAndAllAreRead) {
    EXPECT_EQ(printed(Mode::chase), "hunt");
    Mode mode = Mode::idle;
    EXPECT_FALSE(weft::find_enumerator("unlisted", mode) || weft::find_enumerator("", mode));
    EXPECT_EQ(mode, Mode::idle);
    EXPECT_TRUE(weft::find_enumerator("chase", mode));
    EXPECT_EQ(mode, Mode::hunt);
}

TEST(Enums, OtherValuesAreFlagsOrNumbers) {
    EXPECT_EQ(printed(Access{3}), "both");
    EXPECT_EQ(printed(Access{5}), "read|run");
    EXPECT_EQ(printed(Access{-126}), "write|admin");
    EXPECT_EQ(printed(Access{0}), "0");
    EXPECT_EQ(printed(Access{9}), "9");
    EXPECT_EQ(printed(Access{-1}), "-1");
    EXPECT_EQ(printed(Mode::unlisted), "2");
    EXPECT_EQ(printed(Wide{(std::uint64_t{1} << 63U) + 1}), "low|top");

    Access access{};
    EXPECT_TRUE(weft::value_of(access).set("admin | both"));
    EXPECT_FALSE(weft::value_of(access).set("read|"));
    EXPECT_EQ(access, Access{-125});
}

weft::ComponentSpec guard(std::string enumerators, weft::FieldValue initial = {},
                          weft::FieldType type = weft::FieldType::i8) {
    return {.name = "Guard",
            .fields = {{.name = "modes",
                        .type = type,
                        .count = 2,
                        .default_value = std::move(initial),
                        .enumerators = std::move(enumerators)}}};
}

TEST(Enums, CanBeDefinedAtRunTime) {
    weft::World world;
    const weft::Entity id = world.define(guard("lost = -1, idle,\n chase=0x10 , flee", "flee"));
    const weft::Entity entity = world.spawn();
    world.add(entity, id);
    auto* modes = static_cast<std::int8_t*>(world.get_mut_raw(entity, id));
    EXPECT_EQ(modes[1], 17);
    modes[0] = 0;
    EXPECT_THAT(weft::clone(world).describe(entity), HasSubstr("{modes: [idle, flee]}"));
}

TEST(Enums, ABadListIsRefusedWithItsReason) {
    const std::pair<weft::ComponentSpec, const char*> cases[] = {
        {guard("a b"), "the enumerator 'a b'"},
        {guard("a,,b"), "the enumerator ''"},
        {guard("1st"), "the enumerator '1st'"},
        {guard("a, b, a"), "two enumerators named 'a'"},
        {guard("a = 128"), "from -128 to 127"},
        {guard("a = 127, b"), "no room for the value of 'b'"},
        {guard("a = 0xffffffffffffffff, b", {}, weft::FieldType::u64), "the value of 'b'"},
        {guard("a = b"), "Write a whole number"},
        {guard("a", "b"), "the default"},
        {guard("a", {}, weft::FieldType::f32), "is not an integer"},
        {guard(std::string(4096, ',')), "more than 4096"},
    };
    weft::World world;
    for (const auto& bad : cases) {
        EXPECT_THAT([&] { world.define(bad.first); },
                    testing::ThrowsMessage<weft::Error>(HasSubstr(bad.second)));
    }
}

}  // namespace enums_test
