#include "checks.hpp"
#include "io/container.hpp"

namespace sample {
namespace {

namespace io = weft::detail::io;

Buffer payload_of(const Buffer& sealed) { return {sealed.begin() + 16, sealed.end() - 8}; }

TEST(Damage, EveryTruncationAndFlippedByteIsRefused) {
    World world = blank();
    churn(world, 2, 50);
    const Buffer before = saved(world);
    for (const int compression : {0, 3}) {
        const Buffer bytes = saved(full(), compression);
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            Buffer flipped = bytes;
            flipped[at] ^= std::byte{0x10};
            ASSERT_FALSE(weft::load(world, flipped)) << at;
            ASSERT_FALSE(weft::load(world, std::span{bytes}.first(at))) << at;
        }
    }
    EXPECT_EQ(saved(world), before);
}

// The checksum is made right again, so that the damage reaches the readers.
TEST(Damage, AMalformedPayloadIsRefusedOrGivesASoundWorld) {
    const weft::Limits limits{.max_memory = 16 << 20};
    const Buffer save = payload_of(saved(full()));
    World world = blank();
    for (std::size_t at = 0; at < save.size(); ++at) {
        Buffer changed = save;
        changed[at] ^= std::byte{at % 2 == 0 ? std::byte{1} : std::byte{0x82}};
        const std::uint64_t before = weft::checksum(world);
        if (!weft::load(world, io::seal(io::Content::save, changed, 0), {.limits = limits})) {
            ASSERT_EQ(weft::checksum(world), before) << at;
        }
        world.validate();
        ASSERT_FALSE(weft::load(world, io::seal(io::Content::save, std::span{save}.first(at), 0)))
            << at;
    }

    const std::string golden = contents_of(test_file("golden/v1.delta"));
    const Buffer delta = payload_of({bytes_of(golden).begin(), bytes_of(golden).end()});
    const std::uint64_t base = weft::checksum(full());
    for (std::size_t at = 0; at < delta.size(); ++at) {
        Buffer changed = delta;
        changed[at] ^= std::byte{1};
        World replica = full();
        if (!weft::apply_delta(replica, io::seal(io::Content::delta, changed, 0), limits)) {
            ASSERT_EQ(weft::checksum(replica), base) << at;
        }
        replica.validate();
    }
}

TEST(Damage, SaysWhatKindOfFileItWasGiven) {
    World world = blank();
    EXPECT_THAT(weft::load(world, bytes_of("")).message(), HasSubstr("empty"));
    EXPECT_THAT(weft::load(world, test_file("golden/v1.json")).message(),
                HasSubstr("use load_json()"));
    EXPECT_THAT(weft::load(world, test_file("golden/v1.delta")).message(),
                HasSubstr("use apply_delta()"));
    EXPECT_THAT(weft::load_json(world, test_file("golden/v1.weft")).message(),
                HasSubstr("Use load()"));
    EXPECT_THAT(weft::load(world, test_file("absent.weft")).message(),
                HasSubstr("absent.weft: cannot open it"));
    EXPECT_THAT(weft::load(world, test_file("golden")).message(), HasSubstr("golden: cannot"));
}

TEST(Limits, EachIsEnforcedAndNamed) {
    World large = blank();
    large.spawn_n(2000, Boss{std::string(100, 'x')});
    const std::string scene = scene_of(large);
    const Buffer packed = saved(large, 3);
    Buffer delta;
    ASSERT_TRUE(succeeds(weft::make_delta(large, {}, delta, {.compression = 3})));
    ASSERT_LT(std::max(packed.size(), delta.size()), 50'000U);

    const std::pair<weft::Limits, const char*> cases[] = {{{.max_bytes = 50'000}, "max_bytes"},
                                                          {{.max_entities = 1999}, "max_entities"},
                                                          {{.max_memory = 200'000}, "max_memory"}};
    World world = blank();
    for (const auto& [limits, name] : cases) {
        EXPECT_THAT(weft::load(world, packed, {.limits = limits}).message(), HasSubstr(name));
        EXPECT_THAT(weft::load_json(world, bytes_of(scene), {.limits = limits}).message(),
                    HasSubstr(name));
        EXPECT_THAT(weft::apply_delta(world, delta, limits).message(), HasSubstr(name));
    }
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(succeeds(weft::load(world, packed, {.limits = {.max_entities = 2000}})));
}

TEST(Limits, PrefabsThatDoubleAtEachLevelAreRefusedUnbuilt) {
    std::string scene = R"({"entities": [{"name": "p0"})";
    for (int level = 1; level < 80; ++level) {
        const std::string part = R"({"instance_of": "p)" + std::to_string(level - 1) + "\"}";
        scene += R"(, {"name": "p)" + std::to_string(level) + R"(", "children": [)" + part + "," +
                 part + "]}";
    }
    World world;
    EXPECT_THAT(weft::load_json(world, bytes_of(scene + "]}")).message(),
                HasSubstr("more than the limit"));
}

TEST(Limits, TooManyEntitiesAreNamedBeforeTheMemoryThatTheyWouldTake) {
    World many;
    many.spawn_n(5000);
    Buffer delta;
    ASSERT_TRUE(succeeds(weft::make_delta(many, {}, delta)));
    std::string scene = R"({"entities": [{"children": [)";
    for (int i = 1; i < 5000; ++i) scene += "{},";
    scene += R"(]}], "resources": {"Sundry": {"tree": {"twigs": [{}, {}]}}}})";
    weft::Limits limits{.max_entities = 4999, .max_memory = 30'000};
    World world = blank();
    EXPECT_THAT(weft::load(world, saved(many), {.limits = limits}).message(),
                HasSubstr("max_entities"));
    EXPECT_THAT(weft::load_json(world, bytes_of(scene), {.limits = limits}).message(),
                HasSubstr("max_entities"));
    EXPECT_THAT(weft::apply_delta(world, delta, limits).message(), HasSubstr("max_entities"));
    EXPECT_TRUE(
        succeeds(weft::load_json(world, bytes_of(scene), {.limits = {.max_entities = 5000}})));
}

TEST(Limits, InstancesAreWeighedBeforeAnyIsBuilt) {
    // The mistake would be found as soon as the first entity was built.
    const auto tenfold = [](int levels, const std::string& title) {
        std::string scene =
            R"({"entities": [{"name": "p0", "components": {"Boss": {"mistake": 1, "title": ")" +
            title + R"("}}})";
        for (int level = 1; level <= levels; ++level) {
            scene += R"(, {"name": "p)" + std::to_string(level) + R"(", "children": [)";
            for (int i = 0; i < 10; ++i)
                scene += R"({"instance_of": "p)" + std::to_string(level - 1) + R"("},)";
            scene += "]}";
        }
        World world = blank();
        return weft::load_json(world, bytes_of(scene + "]}")).message();
    };
    EXPECT_THAT(tenfold(2, ""), HasSubstr("no field 'mistake'"));
    EXPECT_THAT(tenfold(7, ""), HasSubstr("max_memory"));
    EXPECT_THAT(tenfold(5, std::string(50'000, 'x')), HasSubstr("max_memory"));
    EXPECT_THAT(tenfold(8, ""), HasSubstr("max_entities"));
    EXPECT_THAT(tenfold(400, ""), HasSubstr("max_entities"));
}

TEST(Limits, WhatIsTooDeepToLoadIsNotSaved) {
    World world = blank();
    EXPECT_THAT(weft::load_json(world, bytes_of(std::string(100'000, '['))).message(),
                HasSubstr("levels deep"));
    Branch* tip = &world.get_mut<Sundry>(world.spawn(Sundry{})).tree;
    for (int level = 0; level < 126; ++level) tip = &tip->twigs.emplace_back();
    World loaded = blank();
    EXPECT_TRUE(succeeds(weft::load(loaded, saved(world))));
    EXPECT_TRUE(succeeds(weft::load_json(loaded, bytes_of(scene_of(world)))));
    tip->twigs.emplace_back();
    Buffer bytes;
    EXPECT_THAT(weft::save(world, bytes).message(), HasSubstr("levels deep"));
    EXPECT_THAT(weft::save_json(world, bytes).message(), HasSubstr("levels deep"));
}

class Rationed final : public weft::Allocator {
public:
    void* allocate(std::size_t size, std::size_t alignment) override {
        return left-- == 0 ? nullptr : ::operator new(size, std::align_val_t{alignment});
    }
    void deallocate(void* memory, std::size_t /*size*/, std::size_t alignment) noexcept override {
        ::operator delete(memory, std::align_val_t{alignment});
    }
    long left = -1;
};

TEST(Damage, ALoadThatRunsOutOfMemoryChangesNothing) {
    const Buffer bytes = saved(full());
    const std::string scene = scene_of(full());
    for (const bool json : {false, true}) {
        Rationed allocator;
        World world = blank(false, {.allocator = &allocator});
        churn(world, 3, 40);
        const std::uint64_t before = weft::checksum(world);
        for (long allowed = 0;; ++allowed) {
            allocator.left = allowed;
            try {
                ASSERT_TRUE(succeeds(json ? weft::load_json(world, bytes_of(scene))
                                          : weft::load(world, bytes)));
                allocator.left = -1;
                break;
            } catch (const weft::Error& error) {
                ASSERT_EQ(error.code(), weft::ErrorCode::out_of_memory);
                ASSERT_EQ(weft::checksum(world), before) << allowed;
            }
        }
        EXPECT_TRUE(alike(world, full()));
    }
}

}  // namespace
}  // namespace sample
