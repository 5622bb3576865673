#include <dlfcn.h>

#include <gtest/gtest.h>

#include "interface.hpp"

namespace game {

struct Mismatch {
    int narrow;
};

namespace {

struct Private {
    int number;
};

class Plugins : public testing::Test {
protected:
    void SetUp() override {
        library_ = dlopen(WEFT_PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
        ASSERT_NE(library_, nullptr) << dlerror();
        plugin = static_cast<const Plugin*>(dlsym(library_, "game_plugin"));
        ASSERT_NE(plugin, nullptr);
    }
    void TearDown() override {
        if (library_ != nullptr) dlclose(library_);
    }
    const Plugin* plugin = nullptr;

private:
    void* library_ = nullptr;
};

TEST_F(Plugins, ShareNamedTypesAndKeepAnonymousOnesApart) {
    weft::World world;
    const weft::Entity parent = world.spawn();
    const weft::Entity e = world.spawn(Private{7}, Boxed<Private>{{8}}, Boxed<int>{1}, Score{1});
    world.set_resource(Score{0});
    EXPECT_EQ(plugin->inspect(world, e), 1);

    const std::size_t known = world.components().size();
    plugin->decorate(world, parent);
    const weft::World& reader = world;
    EXPECT_EQ(reader.get<Score>(e).points, 2);
    EXPECT_EQ(reader.get<Title>(e).text.size(), 40U);
    EXPECT_EQ(reader.query<const Title>().with<Follows>(parent).count(), 1U);
    EXPECT_EQ(reader.resource<Score>().points, 9);
    EXPECT_EQ(reader.get<Private>(e).number + reader.get<Boxed<Private>>(e).content.number, 15);
    EXPECT_EQ(plugin->inspect(world, e), 4321);

    EXPECT_TRUE(world.remove<Title>(e));
    EXPECT_EQ(world.components().size(), known + 5);
    world.destroy(parent);
    EXPECT_EQ(world.size(), 0U);
    world.validate();
}

TEST_F(Plugins, NeverShareATypeOfAnotherSize) {
    weft::World world;
    const weft::Entity e = world.spawn(Mismatch{3});
    plugin->store_mismatch(world, e);
    EXPECT_EQ(world.get<Mismatch>(e).narrow, 3);
    EXPECT_EQ(world.ids(e).size(), 2U);
}

TEST_F(Plugins, HandTheirWorldsAndErrorsToTheHost) {
    weft::World world = plugin->make_world();
    const weft::Entity e = world.query<Score>().first();
    EXPECT_FALSE(world.has<Private>(e) || world.has<Boxed<int>>(e));
    EXPECT_EQ(world.get<Score>(e).points, 5);
    EXPECT_THROW(plugin->inspect(world, e), weft::Error);
}

}  // namespace
}  // namespace game
