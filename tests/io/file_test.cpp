#include <random>

#include "checks.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#endif

namespace sample {
namespace {

namespace fs = std::filesystem;

class SaveFile : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(fs::create_directory(directory));
        ASSERT_TRUE(succeeds(weft::save(full(), file)));
        large.spawn_n(5000, Position{});
    }
    void TearDown() override { fs::remove_all(directory); }

    [[nodiscard]] std::ptrdiff_t files() const {
        return std::distance(fs::directory_iterator{directory}, {});
    }
    void expect_old_file() const {
        World world = blank();
        ASSERT_TRUE(succeeds(weft::load(world, file)));
        EXPECT_TRUE(alike(world, full()));
    }

    fs::path directory =
        fs::path{testing::TempDir()} / ("weft-" + std::to_string(std::random_device{}()));
    fs::path file = directory / u8"sl\u00F6t.weft";
    World large = blank();
};

TEST_F(SaveFile, ReplacesTheOldFileAndLeavesNothingElse) {
    ASSERT_TRUE(succeeds(weft::save_json(large, file)));
    World world = blank();
    ASSERT_TRUE(succeeds(weft::load_json(world, file)));
    EXPECT_TRUE(alike(world, large));
    EXPECT_EQ(files(), 1);
}

TEST_F(SaveFile, SaysWhyItCannotWrite) {
    EXPECT_THAT(weft::save(large, directory / "absent" / "a").message(),
                HasSubstr("cannot write it"));
    EXPECT_THAT(weft::save(large, directory).message(), HasSubstr("not a regular file"));
    EXPECT_THAT(weft::save(large, file, {.compression = 20}).message(), HasSubstr("Use 0 to 19"));
    fs::permissions(file, fs::perms::owner_read);
    EXPECT_THAT(weft::save(large, file).message(), HasSubstr("cannot write it"));
    fs::permissions(file, fs::perms::owner_all);
    expect_old_file();
}

#ifndef _WIN32

TEST_F(SaveFile, KeepsLinksAndPermissions) {
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(file, private_file);
    fs::create_symlink(file.filename(), directory / "latest");
    ASSERT_TRUE(succeeds(weft::save(large, directory / "latest")));
    EXPECT_TRUE(fs::is_symlink(directory / "latest"));
    EXPECT_EQ(fs::status(file).permissions(), private_file);
    EXPECT_EQ(contents_of(file), text_of(saved(large)));
}

TEST_F(SaveFile, KeepsItsOwnerOrSaysThatItCannot) {
    constexpr uid_t owner = 4242;
    constexpr gid_t group = 4343;
    if (chown(file.c_str(), owner, group) != 0)
        GTEST_SKIP() << "This process cannot give a file away.";
    EXPECT_THAT(weft::save(large, file).notes(), IsEmpty());
    struct stat status{};
    ASSERT_EQ(stat(file.c_str(), &status), 0);
    EXPECT_EQ(std::pair(status.st_uid, status.st_gid), std::pair(owner, group));

    fs::permissions(directory, fs::perms::all);
    const auto save_as_another = [&] {
        std::_Exit(setuid(owner + 1) == 0 && weft::save(large, file).notes().size() == 1 ? 3 : 0);
    };
    EXPECT_EXIT(save_as_another(), testing::ExitedWithCode(3), "");
}

// A limit on the size of files stops the write at an exact byte, and `at_limit` decides how.
[[noreturn]] void save_with_room_for(rlim_t bytes, void (*at_limit)(int), const World& world,
                                     const fs::path& file) {
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, at_limit);
    const weft::Result result = weft::save(world, file);
    std::_Exit(result.message().find("cannot write it") != std::string::npos ? 3 : 0);
}

TEST_F(SaveFile, KilledPartWayLeavesTheOldFileWhole) {
    const auto die = [](int) { std::raise(SIGKILL); };
    for (const rlim_t room : {rlim_t{0}, rlim_t{5000}, rlim_t{saved(large).size() - 1}}) {
        EXPECT_EXIT(save_with_room_for(room, die, large, file), testing::KilledBySignal(SIGKILL),
                    "");
        expect_old_file();
    }
    EXPECT_TRUE(succeeds(weft::save(large, file)));
}

TEST_F(SaveFile, ShortOfSpaceFailsAndLeavesTheOldFileWhole) {
    for (const rlim_t room : {rlim_t{0}, rlim_t{5000}, rlim_t{saved(large).size() - 1}}) {
        EXPECT_EXIT(save_with_room_for(room, SIG_IGN, large, file), testing::ExitedWithCode(3), "");
        expect_old_file();
        EXPECT_EQ(files(), 1);
    }
}

#endif

TEST_F(SaveFile, CanBeMergedInBothFormats) {
    World world = blank();
    ASSERT_TRUE(succeeds(weft::merge(world, file)));
    EXPECT_EQ(world.size(), full().size());
    ASSERT_TRUE(succeeds(weft::save_json(large, file)));
    ASSERT_TRUE(succeeds(weft::merge_json(world, file)));
    EXPECT_EQ(world.size(), full().size() + large.size());
}

}  // namespace
}  // namespace sample
