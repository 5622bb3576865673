#include <cstdlib>
#include <memory>
#include <random>

#include "editor.hpp"

namespace inspector_test {

struct Handle {
    std::unique_ptr<int> file{};
};
struct NoDefault {
    explicit NoDefault(int /*number*/) {}
    std::string text;
};
struct Skin {
    std::string file;
};
WEFT_FIELDS(Skin, file);

namespace {

using weft::ChildOf;
using weft::Entity;
using weft::Name;

class Editing : public Editor {
protected:
    Editing() {
        world.component<Wed>().exclusive().symmetric();
        world.component<Skin>().shared();
        world.component<Likes>();
        world.component<Angry>();
        world.component<Stats>();
    }

    /// Makes an edit, and expects that undo and redo lead from one state to the other, twice.
    template <class... Arguments> Entity reversible(const Arguments&... arguments) {
        const weft::World before = weft::clone(world);
        const Entity result = done(arguments...);
        const weft::World after = weft::clone(world);
        EXPECT_TRUE(weft::diff(before, after));
        for (int round = 0; round < 2; ++round) {
            done("undo");
            EXPECT_EQ(weft::diff(world, before).message, "");
            done("redo");
            EXPECT_EQ(weft::diff(world, after).message, "");
        }
        world.validate();
        return result;
    }
    Entity child_of(Entity parent, const char* name) {
        const Entity child = world.spawn(Name{name}, Stats{});
        world.add<ChildOf>(child, parent);
        return child;
    }
    std::string first_override(Entity instance) {
        return "`key`:`" + member_of(send("entity", instance), "key") + "`,";
    }
};

TEST_F(Editing, EachKindOfEditCanBeUndoneAndRedone) {
    world.component<Angry>().require<Likes>();
    const Entity ann = world.spawn(Name{"ann"}, Stats{});
    const Entity bob = world.spawn(Name{"bob"});
    const Entity cy = reversible("spawn", with("parent", ann) + "`name`:` cy `,");
    EXPECT_EQ(world.path(cy), "ann/cy");
    reversible("rename", cy, "`name`:`di`,");
    reversible("reparent", cy, "`parent`:`bob`,");
    EXPECT_EQ(world.path(cy), "bob/di");
    reversible("reparent", cy, "`parent`:``,");
    reversible("rename", cy, "`name`:``,");
    EXPECT_TRUE(world.ids(cy).empty());

    reversible("add", cy, "`component`:`Angry`,");
    reversible("add", cy, "`component`:`bob`,");
    reversible("add", cy, "`component`:`Likes`,`target`:`ann`,");
    EXPECT_TRUE((world.has<Angry, Likes>(cy)) && world.has(cy, bob) && world.has<Likes>(cy, ann));
    reversible("add", ann, "`component`:`Wed`,`target`:`bob`,");
    reversible("add", cy, "`component`:`Wed`,`target`:`bob`,");
    EXPECT_FALSE(world.target<Wed>(ann));
    reversible("remove", cy, with("component", type<Likes>()) + with("target", ann));

    reversible("edit", ann, field("2", "3") + "`type`:`length`,");
    EXPECT_EQ(world.get<Stats>(ann).marks.size(), 3U);
    reversible("remove", ann, with("component", type<Stats>()));
    world.set_resource(Stats{});
    reversible("edit", field("0", "9"));
}

TEST_F(Editing, UndoingADestroyBringsBackTheTreeAndAllThatPointedAtIt) {
    const Entity ship = world.spawn(Name{"ship"}, Stats{});
    const Entity first = child_of(ship, "first");
    const Entity second = child_of(ship, "second");
    const Entity fan = world.spawn();
    world.set(fan, first, Likes{7});
    world.add(fan, second);
    world.add(fan, weft::pair(ship, fan));
    world.component(ship).exclusive();
    world.component<Angry>().on_target_destroyed(weft::Cleanup::destroy);
    world.add<Angry>(world.spawn(Name{"follower"}), second);

    reversible("destroy", ship);
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(done("undo"), ship);
    EXPECT_THAT(world.children(ship), testing::ElementsAre(first, second));
    EXPECT_TRUE(world.info(ship).exclusive);
}

TEST_F(Editing, AnEntityWhoseIndexWasTakenComesBackUnderANewHandleThatOlderEditsFollow) {
    const Entity ship = world.spawn(Name{"ship"}, Stats{});
    world.get_mut<Stats>(child_of(ship, "gun")).friend_of = ship;
    done("edit", ship, field("0", "5"));
    done("destroy", ship);
    world.spawn_n(2, Angry{});

    const Entity back = done("undo");
    EXPECT_NE(back, ship);
    EXPECT_EQ(world.get<Stats>(world.lookup("ship/gun")).friend_of, back);
    done("undo");
    EXPECT_EQ(world.get<Stats>(back).speed, 1);
}

TEST_F(Editing, UndoKeepsWhatTheProgramHasChangedSince) {
    const Entity ship = world.spawn(Stats{});
    done("edit", ship, field("0", "5"));
    world.get_mut<Stats>(ship).armour = 3;
    done("undo");
    EXPECT_EQ(world.get<Stats>(ship).speed, 1);
    EXPECT_EQ(world.get<Stats>(ship).armour, 3);

    world.destroy(ship);
    EXPECT_THAT(send("redo").body, HasSubstr("has since destroyed it"));
    EXPECT_THAT(send("redo").body, HasSubstr("nothing to be redone"));

    const Entity top = world.spawn();
    const Entity below = child_of(top, "below");
    done("reparent", below, "`parent`:``,");
    world.add<ChildOf>(top, below);
    EXPECT_THAT(send("undo").body, HasSubstr("now lies below it"));
    EXPECT_EQ(world.parent(top), below);
}

TEST_F(Editing, ANewEditEndsRedoAndARestoreEndsUndo) {
    weft::Snapshot empty;
    weft::capture(world, empty);
    done("spawn");
    done("undo");
    EXPECT_THAT(send("status").body, has_json("`redo`:`Spawn`"));
    done("spawn", "`name`:`x`,");
    EXPECT_THAT(send("status").body, has_json("`undo`:`Spawn x`,`paused`"));
    weft::restore(world, empty);
    const Entity other = world.spawn();
    EXPECT_EQ(send("undo").status, 400);
    EXPECT_TRUE(world.alive(other));
}

TEST_F(Editing, WhatCannotBeUndoneIsDoneOnlyWhenConfirmed) {
    const Entity owner = world.spawn(Handle{}, Stats{});
    const Entity crowd = world.spawn();
    for (int i = 0; i < 5000; ++i) world.add<ChildOf>(world.spawn(), crowd);
    EXPECT_THAT(member_of(send("destroy", owner), "confirm"), HasSubstr("Handle cannot be copied"));
    EXPECT_THAT(member_of(send("destroy", crowd), "confirm"), HasSubstr("cannot be undone"));
    EXPECT_THAT(send("duplicate", owner).body, HasSubstr("Handle cannot be copied"));
    EXPECT_THAT(send("duplicate", crowd).body, HasSubstr("may have 8192"));
    EXPECT_EQ(world.size(), 5002U);

    done("destroy", owner, "`force`:true,");
    done("destroy", crowd, "`force`:true,");
    EXPECT_EQ(world.size(), 0U);
    EXPECT_THAT(world.ids(done("undo")), testing::ElementsAre(type<Stats>()));
}

TEST_F(Editing, ADuplicateHasItsOwnTreeAndKeepsItsOutsideLinks) {
    const Entity fleet = world.spawn();
    const Entity ship = child_of(fleet, "ship");
    world.get_mut<Stats>(ship).friend_of = child_of(ship, "gun");
    world.set(ship, fleet, Likes{4});
    world.add<Wed>(ship, fleet);

    const Entity copy = reversible("duplicate", ship);
    EXPECT_EQ(world.parent(copy), fleet);
    EXPECT_EQ(world.get<Stats>(copy).friend_of, world.lookup("gun", copy));
    EXPECT_EQ(world.get<Likes>(copy, fleet).much, 4);
    EXPECT_EQ(world.target<Wed>(fleet), ship);

    const Entity camera = world.spawn(weft::Local{}, Stats{});
    EXPECT_TRUE(done("duplicate", camera).is_local());
    EXPECT_TRUE(done("spawn", with("parent", camera)).is_local());
    done("destroy", camera);
    EXPECT_EQ(world.children(done("undo")).size(), 1U);
}

TEST_F(Editing, AnOverrideIsShownRevertedAndAppliedToThePrefab) {
    const Entity kind = world.spawn(weft::Prefab{}, Name{"orc"}, Stats{}, Skin{"green"});
    child_of(kind, "axe");
    EXPECT_FALSE(world.target<weft::InstanceOf>(reversible("instantiate", kind)));
    const Entity orc = reversible("instantiate", kind, "`linked`:true,");
    const Entity twin = reversible("duplicate", orc);
    EXPECT_EQ(world.target<weft::InstanceOf>(twin), kind);
    EXPECT_TRUE(weft::overrides(world, twin).empty());

    world.get_mut<Stats>(orc).speed = 9;
    EXPECT_THAT(send("entity", orc).body, has_json("`field`:`speed`,`value`:`9`,`given`:`1`"));
    reversible("revert", orc, first_override(orc));
    EXPECT_EQ(world.get<Stats>(orc).speed, 1);
    done("undo");
    const std::string key = first_override(orc);
    reversible("apply", orc, key);
    EXPECT_EQ(world.get<Stats>(twin).speed, 9);
    EXPECT_THAT(send("apply", orc, key).body, HasSubstr("no longer has that override"));

    world.destroy(world.lookup("axe", orc));
    world.add<Angry>(orc);
    child_of(orc, "hat");
    reversible("revert", orc);
    EXPECT_TRUE(weft::overrides(world, orc).empty());

    done("edit", kind, field("1", "2"));
    done("propagate", kind);
    EXPECT_EQ(world.get<Stats>(twin).armour, 2);
    reversible("destroy", kind);
}

TEST_F(Editing, UndoingAnAppliedChildReachesTheOtherInstances) {
    const Entity kind = world.spawn(weft::Prefab{}, Stats{});
    const Entity orc = weft::instantiate_linked(world, kind);
    const Entity twin = weft::instantiate_linked(world, kind);
    const Entity hat = child_of(orc, "hat");
    done("apply", orc, first_override(orc));
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(world.children(twin).size(), 1U);
        EXPECT_TRUE(weft::overrides(world, orc).empty());
        done("undo");
        EXPECT_TRUE(world.children(twin).empty() && world.children(kind).empty());
        EXPECT_EQ(weft::overrides(world, orc).at(0).child, hat);
        done("redo");
        EXPECT_THAT(world.children(orc), testing::ElementsAre(hat));
    }
}

TEST_F(Editing, ABadRequestSaysWhyAndChangesNothing) {
    const Entity top = world.spawn(Name{"top"}, Stats{});
    child_of(top, "below");
    world.spawn(Name{"camera"}, weft::Local{});
    world.component<NoDefault>();
    world.component<weft::InstanceOf>();
    const weft::World before = weft::clone(world);
    const std::string cases[][3] = {
        {"reparent", "`parent`:`top/below`,", "below itself"},
        {"reparent", "`parent`:`top`,", "below itself"},
        {"reparent", "`parent`:`camera`,", "local"},
        {"reparent", "`parent`:`nobody`,", "is named"},
        {"add", "`component`:`Stats`,", "already has"},
        {"add", "`component`:`Stots`,", "Did you mean 'Stats'"},
        {"add", "`component`:` `,", "Name a component"},
        {"add", "`component`:`ChildOf`,", "Give it a target"},
        {"add", "`component`:`Likes`,`target`:`9v9`,", "not alive"},
        {"add", "`component`:`NoDefault`,", "default"},
        {"add", "`component`:`Local`,", "Local"},
        {"add", "`component`:`InstanceOf`,`target`:`top`,", "not set by hand"},
        {"remove", with("component", type<Angry>()), "no longer has"},
        {"rename", "`name`:7,", "wrong kind"},
        {"revert", "", "not linked"},
        {"apply", "`key`:``,", "not linked"},
        {"edit", field("2", "-1") + "`type`:`length`,", "out of range"},
        {"edit", field("2", "70000") + "`type`:`length`,", "may grow by 65536"},
        {"destroy", "`frame`:0,", "earlier frame"},
        {"undo", "", "nothing to be undone"},
    };
    for (const auto& [action, members, says] : cases) {
        const Response response = send(action, top, members);
        EXPECT_EQ(response.status, 400) << members;
        EXPECT_THAT(response.body, HasSubstr(says));
    }
    EXPECT_THAT(send("destroy", type<Stats>()).body, HasSubstr("is a type"));
    EXPECT_EQ(weft::diff(world, before).message, "");
}

TEST_F(Editing, AnEditWhoseListenerThrowsCanStillBeUndone) {
    const Entity ship = world.spawn();
    world.component<Angry>().on_add([&](Entity) { world.get<Stats>(Entity{}); });
    EXPECT_EQ(send("add", ship, "`component`:`Angry`,").status, 500);
    done("undo");
    EXPECT_FALSE(world.has<Angry>(ship));
}

TEST_F(Editing, NumbersAreReadAsPeopleTypeThem) {
    const Entity ship = world.spawn(Stats{});
    const std::pair<const char*, float> good[] = {{".5", 0.5F},  {"-.25", -0.25F},   {"+2", 2},
                                                  {"5.", 5},     {"007", 7},         {"1.5f", 1.5F},
                                                  {".5e1", 5.F}, {"-inf", -INFINITY}};
    for (const auto& [text, number] : good) {
        done("edit", ship, field("1", text));
        EXPECT_EQ(world.get<Stats>(ship).armour, number) << text;
    }
    done("edit", ship, field("0", " +012 "));
    EXPECT_EQ(world.get<Stats>(ship).speed, 12);

    // Whatever is accepted is what strtof() makes of the whole text, and the reverse.
    std::mt19937 random{17};
    for (int i = 0; i < 400; ++i) {
        std::string text;
        for (auto n = 1 + random() % 4; n > 0; --n) text += "001..+-e"[random() % 8];
        char* end = nullptr;
        const float number = std::strtof(text.c_str(), &end);
        const bool accepted = send("edit", ship, field("1", text)).status == 200;
        ASSERT_EQ(accepted, *end == 0) << text;
        ASSERT_TRUE(!accepted || world.get<Stats>(ship).armour == number) << text;
    }
}

TEST_F(Editing, UndoingARandomSeriesOfEditsGivesTheWorldBack) {
    std::vector<Entity> all(6);
    world.spawn_n(all, Stats{});
    const weft::World before = weft::clone(world);
    std::mt19937 random{4};
    for (int i = 0; i < 90; ++i) {
        all.clear();
        world.query<>().each([&](Entity entity) { all.push_back(entity); });
        const auto pick = [&] { return all.empty() ? Entity{} : all[random() % all.size()]; };
        const Entity entity = pick();
        const std::string other = to_string(pick());
        const std::string edits[][2] = {
            {"spawn", ""},
            {"duplicate", ""},
            {"destroy", ""},
            {"reparent", "`parent`:`" + other + "`,"},
            {"add", "`component`:`Wed`,`target`:`" + other + "`,"},
            {"add", "`component`:`Likes`,`target`:`" + other + "`,"},
            {"add", "`component`:`" + other + "`,"},
            {"edit", field("3", other)},
            {"remove", with("component", type<Stats>())},
        };
        const auto& [action, members] = edits[random() % std::size(edits)];
        ASSERT_NE(send(action, entity, members).status, 500) << action << members;
    }
    const weft::World after = weft::clone(world);
    int steps_back = 0;
    while (send("undo").status == 200) ++steps_back;
    EXPECT_GT(steps_back, 50);
    EXPECT_EQ(weft::diff(world, before).message, "");
    for (; steps_back > 0; --steps_back) done("redo");
    EXPECT_EQ(weft::diff(world, after).message, "");
}

TEST_F(Editing, ARequestThatComesAfterItsDeadlineIsNotCarriedOut) {
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
    EXPECT_EQ(send("spawn", "`by`:0,").status, 503);
    EXPECT_EQ(world.size(), 0U);
    done("spawn", "`by`:99999999,");
}

class Forbidding : public Editor {
protected:
    Forbidding() : Editor({.allow_edits = false}) {}
};

TEST_F(Forbidding, EveryChangeIsRefused) {
    const Entity ship = world.spawn(Stats{});
    for (const char* action :
         {"spawn", "instantiate", "duplicate", "destroy", "rename", "reparent", "add", "remove",
          "revert", "apply", "propagate", "undo", "redo", "rewind"}) {
        EXPECT_THAT(send(action, ship).body, HasSubstr(".allow_edits = true")) << action;
    }
    EXPECT_EQ(send("scene").status, 200);
}

int errors_heard = 0;

class Handled : public Editor {
protected:
    Handled() : Editor({}, {.strict = true, .on_error = [](auto&) { ++errors_heard; }}) {}
};

TEST_F(Handled, ThePagesMistakesDoNotReachTheProgramsErrorHandler) {
    const Entity ship = world.spawn();
    world.component<NoDefault>();
    EXPECT_EQ(send("add", ship, "`component`:`NoDefault`,").status, 400);
    EXPECT_EQ(errors_heard, 0);
    EXPECT_THROW(world.get<Stats>(ship), weft::Error);
    EXPECT_EQ(errors_heard, 1);
}

}  // namespace
}  // namespace inspector_test
