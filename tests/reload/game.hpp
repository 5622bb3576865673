#pragma once

#include <filesystem>
#include <random>

#include <gmock/gmock.h>

#include "shared.hpp"
#include "support/expect.hpp"

#ifndef _WIN32
#include <link.h>
#endif

namespace game {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

inline std::string library(const std::string& name) { return LIBRARIES "/" + name + ".plugin"; }
inline std::string rules(int build) { return library("rules_" + std::to_string(build)); }

inline testing::AssertionResult succeeds(const weft::Result& result) {
    return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.message();
}

#ifndef _WIN32
/// How many of the test's libraries are in memory.
inline int mapped_libraries() {
    int count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* loaded, std::size_t /*size*/, void* total) {
            *static_cast<int*>(total) +=
                std::string_view{loaded->dlpi_name}.ends_with(".plugin") ? 1 : 0;
            return 0;
        },
        &count);
    return count;
}
#endif

/// A host. It knows the plugin's types only as World::describe() prints them.
struct Game {
    explicit Game(weft::Allocator* allocator = nullptr) : world{{.allocator = allocator}} {
        world.set_resource(Orders{});
        world.set_resource(Seen{});
        world.component<Orders>().transient();
    }

    Orders& orders() { return world.resource_mut<Orders>(); }
    const Seen& seen() { return world.resource<Seen>(); }
    void step() { schedule.step(0.1F); }
    void add_units(int count) {
        orders().units = count;
        step();
        units = weft::test::sorted(holders("Stats"));
    }
    weft::Entity add_odd_one() {
        const weft::Entity odd = orders().odd_one = world.spawn();
        step();
        return odd;
    }
    std::vector<weft::Entity> holders(std::string_view name) {
        std::vector<weft::Entity> found;
        world.query<>().with(world.find_component(name)).each([&](weft::Entity e) {
            found.push_back(e);
        });
        return found;
    }
    /// The first `hp` that follows some text in an entity's description, or -1.
    int hp(weft::Entity entity, const std::string& after) {
        const std::string text = world.describe(entity);
        const std::size_t at = text.find("hp: ", text.find(after));
        return at != std::string::npos ? std::stoi(text.substr(at + 4)) : -1;
    }
    std::string describe_all() {
        std::string text;
        world.query<>().each([&](weft::Entity e) { text += world.describe(e); });
        return text;
    }
    /// Each unit's values follow from its number and the ticks.
    void expect_units(std::size_t stride = 1) {
        for (std::size_t n = 0; n < units.size(); n += stride) {
            const int i = static_cast<int>(n);
            ASSERT_EQ(hp(units[n], "Stats"), i + seen().ticks) << world.describe(units[n]);
            ASSERT_EQ(hp(units[n], "Lanes"), i + 1);
            ASSERT_EQ(hp(units[n], "Owes"), i != 0 ? i + 3 : -1);
            ASSERT_EQ(hp(units[n], i == 1 ? "Wants" : "Bag"), i == 1       ? 77
                                                              : i % 3 == 0 ? i + 2
                                                                           : -1);
        }
        world.validate();
    }

    weft::World world;
    weft::Schedule schedule{world};
    std::vector<weft::Entity> units;
};

/// A file to build over, which goes with its folder.
struct BuildOutput {
    BuildOutput() { std::filesystem::create_directory(folder); }
    ~BuildOutput() { std::filesystem::remove_all(folder); }
    void build(const std::string& from) const {
        std::filesystem::copy_file(from, path, std::filesystem::copy_options::overwrite_existing);
    }

    std::filesystem::path folder = LIBRARIES "/output-" + std::to_string(std::random_device{}());
    std::string path = (folder / "rules.plugin").string();
};

}  // namespace game
