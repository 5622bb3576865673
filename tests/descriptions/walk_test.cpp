#include <map>
#include <optional>
#include <unordered_set>
#include <variant>

#include <gmock/gmock.h>
#include <weft/reflect.hpp>
#include <weft/world.hpp>

namespace walk_test {

using testing::ElementsAre;
using weft::TypeKind;
using weft::ValueRef;
using weft::ValueView;

enum class Stance : std::uint8_t { stand, crouch };
WEFT_ENUM(Stance, stand, crouch);

struct Even {
    int value = 0;
};
struct Nothing {};
WEFT_FIELDS(Nothing);

}  // namespace walk_test

template <> struct weft::Codec<walk_test::Even> {
    static int encode(walk_test::Even even) { return even.value; }
    static bool decode(int value, walk_test::Even& even) {
        if (value % 2 == 0) even.value = value;
        return value % 2 == 0;
    }
};

namespace walk_test {

struct Stats {
    int hp = 1;
    int cache = 2;
    float speeds[2] = {3, 4};
};
WEFT_FIELDS(Stats, hp, WEFT_SKIP(cache), speeds);

struct Hero {
    Stats stats{};
    Stance stance{};
    std::string title = "sir";
    std::vector<weft::Entity> friends{};
    std::optional<double> luck{};
    std::tuple<bool, Even> extra{};
    std::variant<int, Stats, int> job{};
    std::map<Stance, int> times{{Stance::crouch, 5}};
    std::unordered_set<std::string> words{"b", "a"};
};
WEFT_FIELDS(Hero, stats, stance, title, friends, luck, extra, job, times, words);

std::vector<std::string> parts_of(ValueView value) {
    std::vector<std::string> parts;
    value.for_each([&](std::string_view name, ValueView part) {
        parts.push_back(std::string{name} + "=" + part.to_string());
    });
    EXPECT_EQ(parts.size(), value.size());
    return parts;
}

TEST(ForEachField, GivesEachListedMemberWithItsOwnType) {
    Stats stats;
    std::vector<std::string_view> names;
    weft::for_each_field(stats, [&](std::string_view name, auto& field) {
        names.push_back(name);
        if constexpr (std::is_same_v<decltype(field), float(&)[2]>)
            field[1] = 9;
        else
            field = 8;
    });
    EXPECT_THAT(names, ElementsAre("hp", "speeds"));
    EXPECT_TRUE(stats.hp == 8 && stats.cache == 2 && stats.speeds[1] == 9);

    weft::for_each_field(std::as_const(stats), [](std::string_view, auto& field) {
        static_assert(std::is_const_v<std::remove_reference_t<decltype(field)>>);
    });
    weft::for_each_field(Nothing{}, [](std::string_view, auto&) { ADD_FAILURE(); });
}

TEST(Walk, TellsWhatATypeIsMadeOf) {
    weft::World world;
    const weft::TypeView hero = weft::type_of(world, world.component<Hero>().id());
    EXPECT_EQ(hero.name(), "Hero");
    std::vector<TypeKind> kinds;
    for (std::size_t i = 0; i < hero.field_count(); ++i) kinds.push_back(hero.field(i).type.kind());
    EXPECT_THAT(kinds, ElementsAre(TypeKind::record, TypeKind::u8, TypeKind::string,
                                   TypeKind::vector, TypeKind::optional, TypeKind::tuple,
                                   TypeKind::variant, TypeKind::map, TypeKind::set));
    const weft::FieldView speeds = hero.field("stats").type.field("speeds");
    EXPECT_EQ(speeds.offset, offsetof(Stats, speeds));
    EXPECT_EQ(speeds.type.length(), 2U);
    EXPECT_EQ(hero.field("times").type.key().enumerator(1).name, "crouch");
    EXPECT_EQ(hero.field("times").type.element().kind(), TypeKind::i32);
    EXPECT_EQ(hero.field("extra").type.field("1").type.kind(), TypeKind::codec);
    const weft::TypeView job = hero.field("job").type;
    EXPECT_THAT((std::vector{job.field(0).name, job.field(1).name, job.field(2).name}),
                ElementsAre("i32", "Stats", "2"));
    EXPECT_FALSE(hero.field("absent").type.field(3).type.element());
    EXPECT_FALSE(weft::type_of(world, world.spawn()));
    EXPECT_FALSE(weft::type_of(world, weft::Entity{}));
}

TEST(Walk, ReadsEveryPart) {
    const Hero hero{.luck = 0.5, .extra = {true, {4}}, .job = Stats{}};
    const ValueView value = weft::value_of(hero);
    EXPECT_EQ(value["stats"]["speeds"].at(1).number(), 4);
    EXPECT_EQ(value["title"].text(), "sir");
    EXPECT_EQ(value["job"]["Stats"]["hp"].integer(), 1);
    EXPECT_THAT(parts_of(value["stats"]), ElementsAre("hp=1", "speeds=[3, 4]"));
    EXPECT_THAT(parts_of(value["luck"]), ElementsAre("=0.5"));
    EXPECT_THAT(parts_of(value["extra"]), ElementsAre("0=true", "1=4"));
    EXPECT_THAT(parts_of(value["extra"].at(1)), ElementsAre("=4"));
    EXPECT_THAT(parts_of(value["times"]), ElementsAre("crouch=5"));
    EXPECT_THAT(parts_of(value["words"]), ElementsAre("=\"a\"", "=\"b\""));
    std::int64_t sum = 0;
    value["times"].for_each_entry([&](ValueView key, ValueView time) {
        sum += key.integer().value_or(0) + time.integer().value_or(0);
    });
    EXPECT_EQ(sum, 6);

    EXPECT_FALSE(value["job"]["i32"] || value["friends"].at(0) || value["none"]["at all"].at(0));
    EXPECT_FALSE(value["title"].number() || value["luck"].at(0).integer() || value.entity());
    EXPECT_THAT(parts_of(value["none"]), ElementsAre());
}

TEST(Walk, ChangesAComponentKnownOnlyByName) {
    weft::World world;
    const weft::Entity entity = world.spawn(Hero{});
    const weft::Entity id = world.find_component("Hero");
    const ValueRef value{weft::type_of(world, id), world.get_mut_raw(entity, id)};
    EXPECT_TRUE(value["stance"].set("crouch") && value["title"].set("dame"));
    EXPECT_TRUE(value["friends"].resize(1) && value["friends"].at(0).set(entity));
    EXPECT_TRUE(value["luck"].resize(1) && value["luck"].at(0).set(2));
    EXPECT_TRUE(value["job"].select("Stats")["hp"].set(6.0));
    const auto storing = [](int number) {
        return [=](ValueRef stand_in) { EXPECT_TRUE(stand_in.set(number)); };
    };
    EXPECT_TRUE(value["extra"].at(1).edit(storing(8)));
    EXPECT_TRUE(value["times"].edit([](ValueRef entries) {
        EXPECT_TRUE(entries.resize(3) && entries.at(1)["second"].set(7));
    }));

    EXPECT_FALSE(value["extra"].at(1).edit(storing(3)) || value["stance"].set(256) ||
                 value["stance"].set("lie") || value["stats"]["hp"].set(0.5) ||
                 value["stats"].set(1) || value["luck"].resize(2) || value["job"].select("none") ||
                 value["none"].set(1) || value["title"].edit(storing(0)));
    EXPECT_EQ(value.to_string(),
              "{stats: {hp: 1, speeds: [3, 4]}, stance: crouch, title: \"dame\", friends: [0v1], "
              "luck: 2, extra: [false, 8], job: {Stats: {hp: 6, speeds: [3, 4]}}, "
              "times: {stand: 7, crouch: 5}, words: [\"a\", \"b\"]}");
}

// C and other walks that know only codecs come this way.
TEST(Walk, AStandInChangesAContainerOrIsRefused) {
    Hero hero;
    const ValueRef value = weft::value_of(hero);
    const auto sizes = [](std::size_t a, std::size_t b, std::size_t c) {
        return [=](ValueRef lists) {
            EXPECT_TRUE(lists.at(0).resize(a) && lists.at(1).resize(b) && lists.at(2).resize(c));
        };
    };
    EXPECT_FALSE(value["job"].edit(sizes(0, 0, 0)) || value["job"].edit(sizes(2, 0, 0)) ||
                 value["job"].edit(sizes(1, 1, 1)));
    EXPECT_EQ(hero.job.index(), 0U);
    EXPECT_TRUE(value["job"].edit(sizes(1, 0, 1)));
    EXPECT_EQ(hero.job.index(), 2U);
    EXPECT_TRUE(value["job"].edit(sizes(0, 1, 1)));
    EXPECT_EQ(hero.job.index(), 1U);

    EXPECT_FALSE(value["luck"].edit([](ValueRef list) { EXPECT_TRUE(list.resize(2)); }));
    EXPECT_FALSE(hero.luck);
    EXPECT_TRUE(value["luck"].edit([](ValueRef list) { EXPECT_TRUE(list.resize(1)); }));
    EXPECT_EQ(hero.luck, 0);
    EXPECT_TRUE(value["extra"].edit([](ValueRef record) { EXPECT_TRUE(record["0"].set(true)); }));
    EXPECT_TRUE(std::get<0>(hero.extra));
}

}  // namespace walk_test
