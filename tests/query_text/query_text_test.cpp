#include <algorithm>

#include <gtest/gtest.h>

#include "scene.hpp"

namespace query_text {
namespace {

// The indexes of the matches as digits, or the message.
std::string run(const weft::World& world, std::string_view text) {
    weft::Query<> query = world.query<>();
    if (const weft::Result parsed = weft::parse_query(text, query); !parsed) {
        return parsed.message();
    }
    std::string digits;
    query.each([&](weft::Entity entity) { digits += std::to_string(entity.index()); });
    std::sort(digits.begin(), digits.end());
    return digits;
}

TEST(QueryText, MatchesWhatTheTermsSay) {
    const weft::World world = make_scene();
    const char* const cases[][2] = {
        {"", "01234"},
        {" \t\n", "01234"},
        {"Position", "012"},
        {"query_text::Position,!Frozen", "01"},
        {"Position, ?Health", "012"},
        {"Burning || Poisoned||Health", "012"},
        {"Burning || Poisoned, Health || Frozen", "2"},
        {"Health || (Likes, bob)", "01"},
        {"(ChildOf, ship)", "1"},
        {"( Likes , * )", "134"},
        {"!(Likes, *)", "02"},
        {"?(Likes, *), ?(*, bob)", "01234"},
        {"(*, bob)", "01"},
        {"(*, *)", "0134"},
        {"(Likes, ship/turret)", "4"},
        {"(Likes, 3v1)", "1"},
        {"Frozen", "2"},
        {"(Likes, Frozen)", "3"},
        {"a::Twin", "3"},
        {R"("the \"red\" team")", "3"},
        {"!mut, !größe", "01234"},
        {"Disabled", "5"},
        {"Position, ?Disabled, ?Prefab", "01256"},
        {"Position, !Frozen, ?Health, Burning || Poisoned, (ChildOf, ship), (Likes, *)", "1"},
    };
    for (const auto& [text, matches] : cases) EXPECT_EQ(run(world, text), matches) << text;
}

TEST(QueryText, SaysHowToMakeATypeKnown) {
    weft::World world;
    weft::Query<> query = world.query<>();
    const weft::Result result = weft::parse_query("Quaternion", query);
    EXPECT_NE(result.message().find("world.component<T>()"), std::string::npos) << result.message();
}

TEST(QueryText, AMistakeHasItsPlaceAndTheNearestNameAndChangesNothing) {
    weft::World world = make_scene();
    const struct {
        const char* text;
        std::size_t column, length;
        const char* nearest;
        const char* says;
    } cases[] = {
        {"Health, Positon", 9, 7, "query_text::Position", "Did you mean 'query_text::Position'?"},
        {"health", 1, 6, "query_text::Health", "named 'health'"},
        {"(ChildOf, shp)", 11, 3, "ship", "Did you mean 'ship'?"},
        {"(Likes, turret)", 9, 6, "ship/turret", "Did you mean"},
        {"größe, bobb", 8, 4, "bob", "Did you mean"},
        {"Health, Twin", 9, 4, "query_text::a::Twin", "or 'query_text::b::Twin'"},
        {"(Likes, 3v2)", 9, 3, "", "no living entity"},
        {"0v0", 1, 3, "", "no living entity"},
        {"4294967295v1", 1, 12, "", "no living entity"},
        {"Health,", 8, 0, "", "expected a name, but the text ends"},
        {"Health Frozen", 8, 6, "", "expected ',' or '||' between terms, but found 'Frozen'"},
        {"Health | Frozen", 8, 1, "", "found '|'"},
        {"!!Health", 2, 1, "", "expected a name"},
        {"\x01", 1, 1, "", "found '?'"},
        {"(Likes bob)", 8, 3, "", "expected ','"},
        {"(Likes, bob", 12, 0, "", "expected ')'"},
        {"((Likes, bob), bob)", 2, 1, "", "expected a name"},
        {"Health, *", 9, 1, "", "half of a pair"},
        {"Health, \"bob\\", 9, 5, "", "no closing"},
        {"!Health || Frozen", 1, 7, "", "with '||'"},
        {"Health || ?Frozen", 11, 1, "", "with '||'"},
        {"mut Frozen", 1, 10, "", "no value to write"},
        {"mut (Owes, *)", 1, 13, "", "no value to write"},
        {"!mut Health", 1, 11, "", "no value to write"},
    };
    for (const auto& test : cases) {
        SCOPED_TRACE(test.text);
        weft::Query<> query = world.query<>().with<Position>();
        weft::QueryMistake mistake;
        const weft::Result result = weft::parse_query(test.text, query, &mistake);
        EXPECT_FALSE(result);
        EXPECT_EQ(mistake.column, test.column);
        EXPECT_EQ(mistake.length, test.length);
        EXPECT_EQ(mistake.nearest, test.nearest);
        EXPECT_TRUE(result.message().starts_with("Column " + std::to_string(test.column) + ": "));
        EXPECT_NE(result.message().find(test.says), std::string::npos) << result.message();
        EXPECT_EQ(query.count(), 3U);
    }
}

TEST(QueryText, TermsWithDataGiveValuesInTheOrderWritten) {
    weft::World world = make_scene();
    weft::Query<> query = world.query<>().without<Frozen>();
    ASSERT_TRUE(weft::parse_query("?Burning, mut Position, ?mut Health, ?(Owes, bob)", query));
    const auto moved = world.query<>().changed<Position>();
    moved.each([](weft::Entity) {});

    std::string seen;
    query.each_raw([&](weft::Entity, std::span<void* const> values) {
        ASSERT_EQ(values.size(), 3U);
        static_cast<Position*>(values[0])->x = 9;
        seen += values[1] != nullptr ? std::to_string(static_cast<Health*>(values[1])->hp) : "-";
        seen += values[2] != nullptr ? std::to_string(static_cast<Owes*>(values[2])->amount) : "-";
    });
    EXPECT_TRUE(seen == "107--" || seen == "--107") << seen;
    EXPECT_EQ(world.get<Position>(world.lookup("ship")).x, 9);
    EXPECT_EQ(moved.count(), 2U);
}

TEST(QueryText, AConstWorldRefusesMut) {
    EXPECT_EQ(run(make_scene(), "mut Health"),
              "Column 1: this query can only read its world. Leave out 'mut'.");
}

TEST(QueryText, LengthAndTermsAreLimited) {
    const weft::World world = make_scene();
    std::string text = "Health";
    text.resize(weft::max_query_length, ' ');
    EXPECT_EQ(run(world, text), "0");
    EXPECT_TRUE(run(world, text + ' ').starts_with("Column 4097: the text is longer"));

    text = "Health";
    for (int i = 1; i < 64; ++i) text += ",Health";
    EXPECT_EQ(run(world, text), "0");
    EXPECT_TRUE(run(world, text + "||Health").starts_with("Column 450: a query may have 64"));
}

}  // namespace
}  // namespace query_text
