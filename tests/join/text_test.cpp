#include <gmock/gmock.h>

#include "harbour.hpp"

namespace join_test {
namespace {

struct TextMistake {
    std::string text;
    std::size_t column;
    std::size_t length;
    std::string words;
};

std::string repeated(const std::string& before, std::size_t count, const std::string& after) {
    std::string text;
    for (std::size_t n = 0; n < count; ++n) text += before + std::to_string(10 + n % 90) + after;
    return text;
}

TEST(JoinText, AMistakeHasItsColumnAndLeavesTheJoinAsItWas) {
    Harbour harbour{3};
    const TextMistake mistakes[] = {
        {"Ship, !Blockaded($port)", 18, 5, "'$port' is named only by terms that test it"},
        {"Ship($größe), $größe != $b", 25, 2, "'$b'"},
        {"Ship($a) || Ship($b)", 6, 2, "alternatives"},
        {"?(DockedAt, $x), ?(OwnedBy, $x)", 13, 2, "either of two optional terms"},
        {"Ship($)", 6, 1, "needs a name"},
        {"Ship($ a)", 6, 1, "needs a name"},
        {"Ship($a", 8, 0, "',' or ')'"},
        {"Ship()", 6, 1, "a name"},
        {"OwnedBy($a, $b, $c)", 15, 1, "')' after the target"},
        {"OwnedBy($a, ownr1)", 13, 5, "'owner1'"},
        {"*($a)", 1, 5, "not for a component"},
        {"Ship != $a", 1, 7, "variable alone"},
        {"!$a != $b", 1, 6, "variable alone"},
        {"$a != *", 7, 1, "a variable or a name"},
        {"$a != $b || Ship", 1, 8, "'||'"},
        {"Ship || !Cargo", 9, 1, "'||'"},
        {"mut Ship($a)", 1, 12, "no value"},
        {"mut $c($a)", 1, 10, "no value"},
        {"mut Owes($a, *)", 1, 15, "no value"},
        {repeated("Ship($v", 32, "),"), 31 * 11 + 6, 4, "32 variables"},
        {std::string(5000, ' '), 4097, 904, "4096"},
    };
    for (const TextMistake& expected : mistakes) {
        SCOPED_TRACE(expected.text);
        Join join = Join{harbour.world}.with<Ship>();
        weft::QueryMistake mistake;
        const weft::Result result = parse_query(expected.text, join, &mistake);
        EXPECT_THAT(result.message(),
                    testing::StartsWith("Column " + std::to_string(expected.column) + ": "));
        EXPECT_THAT(result.message(), testing::HasSubstr(expected.words));
        EXPECT_EQ(mistake.length, expected.length);
        EXPECT_EQ(join.count(), 3U);
        EXPECT_EQ(join.variables().size(), 1U);
    }
}

TEST(JoinText, AddsToTheTermsThatAreThere) {
    Harbour harbour{10};
    Join join = Join{harbour.world}
                    .with<DockedAt>("this", "port")
                    .without<Blockaded>("me")
                    .bind("port", harbour.ports[1]);
    ASSERT_TRUE(parse_query("$port != owner0", join));
    ASSERT_TRUE(parse_query("(OwnedBy, $me), AlliedWith(owner0, $me)", join));
    EXPECT_EQ(solutions(join, {"this"}), Rows{{harbour.ships[1]}});
    for (int terms = 5; terms < 64; ++terms) ASSERT_TRUE(parse_query("Ship", join));
    EXPECT_THAT(parse_query("Ship", join).message(), testing::HasSubstr("64 terms"));
}

TEST(JoinText, MeansWhatItDoesForAQuery) {
    Harbour harbour{10};
    World& world = harbour.world;
    world.add<weft::ChildOf>(harbour.ships[1], harbour.ships[0]);
    world.add<weft::Prefab>(harbour.ships[0]);
    world.add<weft::Disabled>(harbour.ships[2]);
    world.add<weft::Disabled>(harbour.ports[3]);
    for (const char* text :
         {"", "!Ship", "mut Cargo, ?Disabled", "ChildOf, ?Prefab", "(*, owner1)", "(*, *)",
          "(DockedAt, *)", "Disabled || (AlliedWith, owner2)", "Prefab"}) {
        weft::Query<> query = world.query<>();
        ASSERT_TRUE(parse_query(text, query));
        Rows expected;
        query.each([&](Entity entity) { expected.push_back({entity}); });
        std::sort(expected.begin(), expected.end());
        EXPECT_EQ(solutions(parsed(world, text), {"this"}), expected) << text;
    }
    weft::Query<> query = world.query<>();
    EXPECT_EQ(parse_query("(DockedAt, $x)", query).message(),
              "Column 12: a Query has no variables. Parse this text into a Join.");
}

}  // namespace
}  // namespace join_test
