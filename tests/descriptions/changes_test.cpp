// Files written by one version of a type, and read by another.

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include <weft/reflect.hpp>
#include <weft/snapshot.hpp>

#include "io/checks.hpp"

namespace changes_test {

using namespace sample;

/// Every Box has one name in files, so one loads what another saved.
#define BOX(name, ...)   \
    namespace name {     \
    struct Box {         \
        __VA_ARGS__ x{}; \
    };                   \
    WEFT_FIELDS(Box, x); \
    }                    \
    static_assert(true)

namespace before {
enum class Mode { idle, chase, hunt = chase, sleep, flee };
WEFT_ENUM(Mode, idle, chase, hunt, sleep, flee);
enum class Access { read = 1, write = 2, run = 4 };
WEFT_ENUM(Access, read, write, run);
struct Disc {
    int r;
};
WEFT_FIELDS(Disc, r);
}  // namespace before

namespace after {
enum class Mode : std::uint8_t { patrol, escape, idle, hunt, sit = 9 };
WEFT_ENUM(Mode, patrol, escape, idle, hunt, sit);
enum class Access { list = 1, run = 2, read = 8 };
WEFT_ENUM(Access, list, run, read);
struct Circle {
    double r;
};
WEFT_FIELDS(Circle, r);
}  // namespace after

/// Has codecs of the program's own, as programs had before these containers could be fields.
enum class Coded {};
struct Entry {
    Coded key;
    int value;
};
WEFT_FIELDS(Entry, key, value);

}  // namespace changes_test

template <> struct weft::Codec<std::optional<changes_test::Coded>> {
    using List = std::vector<changes_test::Coded>;
    static List encode(const std::optional<changes_test::Coded>& value) {
        return value ? List{*value} : List{};
    }
    static bool decode(const List& list, std::optional<changes_test::Coded>& value) {
        value = list.empty() ? std::nullopt : std::optional{list[0]};
        return list.size() <= 1;
    }
};
template <class V> struct weft::Codec<std::map<changes_test::Coded, V>> {
    using List = std::vector<changes_test::Entry>;
    static List encode(const std::map<changes_test::Coded, V>& map) {
        List list;
        list.reserve(map.size());
        for (const auto& [key, value] : map) list.push_back({key, value});
        return list;
    }
    static bool decode(const List& list, std::map<changes_test::Coded, V>& map) {
        map.clear();
        for (const changes_test::Entry& entry : list) map[entry.key] = entry.value;
        return true;
    }
};
using CodedRange = std::pair<changes_test::Coded, int>;
WEFT_FIELDS_EXTERNAL(CodedRange, second, first);

namespace changes_test {

BOX(number, int);
BOX(numbers, std::vector<int>);
BOX(word, std::string);
BOX(old_mode, before::Mode);
BOX(new_mode, after::Mode);
BOX(old_access, before::Access);
BOX(new_access, after::Access);
BOX(old_keys, std::map<before::Mode, std::optional<before::Mode>>);
BOX(new_keys, std::unordered_map<after::Mode, std::optional<after::Mode>>);
BOX(maybe, std::optional<int>);
BOX(maybe_numbers, std::optional<std::vector<int>>);
BOX(bag, std::unordered_set<std::int64_t>);
BOX(table, std::unordered_map<int, double>);
BOX(pairs, std::vector<std::pair<int, double>>);
BOX(couple, std::pair<int, int>);
BOX(triple, std::tuple<double, int, std::string>);
BOX(old_choice, std::variant<std::int16_t, before::Disc, bool>);
BOX(new_choice, std::variant<std::string, after::Circle, std::int64_t>);
BOX(coded_maybe, std::optional<Coded>);
BOX(coded_map, std::map<Coded, int>);
BOX(coded_range, CodedRange);

enum class Through { save, scene, both };

/// What `New` prints after loading `old`, then the notes; or the reason for the failure.
template <class New, class Old>
std::string reloaded(const Old& old, Through through = Through::both,
                     weft::LoadOptions options = {}) {
    World source;
    const Entity entity = source.spawn(old);
    options.unknown = weft::Unknown::report;
    World world;
    world.component<New>();
    const auto outcome = [&](const weft::Result& result) {
        return result ? weft::value_of(world.get<New>(entity).x).to_string() : result.message();
    };
    std::string text;
    if (through != Through::save)
        text = outcome(weft::load_json(world, bytes_of(scene_of(source)), options));
    if (through == Through::scene) return text;
    const weft::Result result = weft::load(world, saved(source), options);
    EXPECT_TRUE(through == Through::save || text == outcome(result)) << text;
    text = outcome(result);
    for (const std::string& note : result.notes()) text += "; " + note;
    return text;
}

using testing::StartsWith;

TEST(Changes, EnumeratorsAreMatchedByName) {
    EXPECT_EQ(reloaded<new_mode::Box>(old_mode::Box{before::Mode::idle}), "idle");
    EXPECT_EQ(reloaded<new_mode::Box>(old_mode::Box{before::Mode::chase}, Through::save), "hunt");
    EXPECT_EQ(reloaded<new_mode::Box>(old_mode::Box{before::Mode::flee}, Through::both,
                                      {.aliases = {{"Mode.flee", "escape"}}}),
              "escape");
    EXPECT_EQ(reloaded<new_access::Box>(old_access::Box{before::Access{5}}), "run|read");
}

TEST(Changes, ARemovedEnumeratorIsReportedAndNeverBecomesAnother) {
    EXPECT_EQ(reloaded<new_mode::Box>(old_mode::Box{before::Mode::sleep}),
              "patrol; Box.x was saved as 'sleep', but Mode has no enumerator 'sleep'; it was left "
              "out.");
    EXPECT_THAT(reloaded<new_access::Box>(old_access::Box{before::Access{3}}),
                StartsWith("read; Box.x was saved as 'write'"));
    const old_keys::Box keys{
        {{before::Mode::idle, before::Mode::sleep}, {before::Mode::sleep, before::Mode::idle}}};
    EXPECT_THAT(reloaded<new_keys::Box>(keys), StartsWith("{idle: none}; "));

    World source;
    source.spawn(old_mode::Box{before::Mode::sleep});
    World world;
    world.component<new_mode::Box>();
    EXPECT_THAT(weft::load(world, saved(source), {.unknown = weft::Unknown::refuse}).message(),
                HasSubstr("no enumerator 'sleep'. Add an alias"));
}

TEST(Changes, NumbersAndWordsLoadAsEnums) {
    EXPECT_EQ(reloaded<old_mode::Box>(number::Box{2}), "sleep");
    EXPECT_EQ(reloaded<old_mode::Box>(word::Box{"flee"}), "flee");
    EXPECT_EQ(reloaded<number::Box>(old_mode::Box{before::Mode::flee}, Through::save), "3");
    EXPECT_EQ(reloaded<new_mode::Box>(old_mode::Box{before::Mode{64}}), "64");
    EXPECT_THAT(reloaded<new_mode::Box>(old_mode::Box{before::Mode{9}}),
                HasSubstr("saved as 9, which had no name and now means 'sit'"));
    EXPECT_THAT(reloaded<new_mode::Box>(old_mode::Box{before::Mode{256}}, Through::save),
                HasSubstr("does not fit"));
}

template <class Replica, class Box> std::string replicated(Box first, Box second) {
    World server;
    World client;
    client.component<Replica>();
    const Entity entity = server.spawn();
    weft::Snapshot sent;
    Buffer delta;
    for (const Box& box : {first, second}) {
        server.set(entity, box);
        EXPECT_TRUE(succeeds(weft::make_delta(server, sent, delta)));
        weft::capture(server, sent);
        EXPECT_TRUE(succeeds(weft::apply_delta(client, delta)));
    }
    return weft::value_of(client.get<Replica>(entity).x).to_string();
}

TEST(Changes, DeltasFollowNamesAndOlderOnesNumbers) {
    EXPECT_EQ(replicated<new_access::Box>(old_access::Box{before::Access{5}},
                                          old_access::Box{before::Access::run}),
              "run");
    EXPECT_EQ(replicated<old_mode::Box>(number::Box{1}, number::Box{3}), "flee");

    World a;
    World b;
    a.spawn(old_mode::Box{before::Mode::idle});
    b.spawn(new_mode::Box{after::Mode::idle});
    EXPECT_TRUE(alike(a, b));
}

TEST(Changes, AValueCanBecomeOptionalAndBack) {
    EXPECT_THAT(reloaded<maybe::Box>(number::Box{4}), StartsWith("4; Box.x was saved as i32"));
    EXPECT_THAT(reloaded<number::Box>(maybe::Box{4}), StartsWith("4; "));
    EXPECT_THAT(reloaded<number::Box>(maybe::Box{}, Through::save), StartsWith("0; "));
    EXPECT_THAT(reloaded<maybe_numbers::Box>(numbers::Box{{1, 2}}), StartsWith("[1, 2]; "));
    EXPECT_THAT(reloaded<numbers::Box>(maybe_numbers::Box{{{1, 2}}}), StartsWith("[1, 2]; "));
    EXPECT_EQ(reloaded<numbers::Box>(maybe::Box{4}, Through::save), "[4]");
    EXPECT_THAT(reloaded<maybe::Box>(numbers::Box{{1, 2}}, Through::save),
                StartsWith("1; Box.x has no room"));
}

TEST(Changes, OneContainerLoadsAsAnother) {
    EXPECT_THAT(reloaded<bag::Box>(numbers::Box{{3, 1, 3}}),
                testing::AllOf(StartsWith("[1, 3]; "), HasSubstr("key it already holds")));
    EXPECT_THAT(reloaded<numbers::Box>(bag::Box{{3, 1}}), StartsWith("[1, 3]; "));
    EXPECT_EQ(reloaded<table::Box>(pairs::Box{{{2, 0.5}, {1, 1}}}), "{1: 1, 2: 0.5}");
    EXPECT_EQ(reloaded<pairs::Box>(table::Box{{{2, 0.5}}}, Through::save),
              "[{first: 2, second: 0.5}]");
    EXPECT_THAT(reloaded<triple::Box>(couple::Box{{1, 2}}, Through::save),
                StartsWith("[1, 2, \"\"]; "));
    EXPECT_THAT(reloaded<couple::Box>(triple::Box{{1, 2, "x"}}, Through::save),
                StartsWith("{first: 1, second: 2}; Box.x no longer has the field '2'"));
    EXPECT_THAT(reloaded<bag::Box>(number::Box{}, Through::save),
                HasSubstr("saved as i32 and is now set. Add a migration"));
}

TEST(Changes, AlternativesAreMatchedByName) {
    const old_choice::Box disc{before::Disc{3}};
    EXPECT_THAT(reloaded<new_choice::Box>(disc, Through::both, {.aliases = {{"Disc", "Circle"}}}),
                StartsWith("{Circle: {r: 3}}"));
    const auto doubling = weft::migration<before::Disc, after::Circle>(
        "Disc", [](before::Disc from, after::Circle& to) { to.r = from.r * 2; });
    EXPECT_THAT(reloaded<new_choice::Box>(disc, Through::save, {.migrations = {doubling}}),
                StartsWith("{Circle: {r: 6}}"));
    EXPECT_THAT(reloaded<new_choice::Box>(disc),
                StartsWith("{string: \"\"}; Box.x no longer has the alternative 'Disc'"));
    EXPECT_THAT(reloaded<new_choice::Box>(old_choice::Box{std::int16_t{7}}, Through::save),
                StartsWith("{i64: 7}"));
    EXPECT_THAT(reloaded<new_choice::Box>(word::Box{"a"}, Through::save),
                StartsWith("{string: \"a\"}"));
    EXPECT_THAT(reloaded<couple::Box>(disc, Through::save), HasSubstr("saved as variant"));
}

TEST(Changes, AProgramsOwnDescriptionOfAContainerWins) {
    const coded_maybe::Box maybe{Coded{3}};
    const coded_map::Box map{{{Coded{1}, 2}}};
    EXPECT_EQ(reloaded<coded_maybe::Box>(maybe), "[3]");
    EXPECT_EQ(reloaded<coded_map::Box>(map), "[{key: 1, value: 2}]");
    EXPECT_EQ(reloaded<coded_range::Box>(coded_range::Box{{Coded{1}, 2}}), "{second: 2, first: 1}");
    World world;
    world.spawn(map);
    EXPECT_EQ(saved(world)[4], std::byte{1});
    EXPECT_THAT(scene_of(world), HasSubstr("\"weft\": 1"));
}

TEST(Changes, WhatACodecWroteLoadsOnceItIsDeleted) {
    EXPECT_EQ(reloaded<maybe::Box>(coded_maybe::Box{Coded{3}}), "3");
    EXPECT_EQ(reloaded<maybe::Box>(coded_maybe::Box{}), "none");
    EXPECT_THAT(reloaded<table::Box>(coded_map::Box{{{Coded{1}, 2}}}), StartsWith("{1: 2}"));
    EXPECT_EQ(reloaded<couple::Box>(coded_range::Box{{Coded{1}, 2}}), "{first: 1, second: 2}");
}

}  // namespace changes_test
