#include "io/file.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "io/container.hpp"

namespace weft::detail::io {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

#ifdef _WIN32
File open_to_read(const fs::path& path) { return File{_wfopen(path.c_str(), L"rb")}; }
// The fopen of msvcrt has no mode "x".
File create_new(const fs::path& path) {
    const int handle =
        _wopen(path.c_str(), _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY, _S_IREAD | _S_IWRITE);
    if (handle < 0) return nullptr;
    File file{_fdopen(handle, "wb")};
    if (!file) _close(handle);
    return file;
}
bool copy_owner(const fs::path& /*from*/, std::FILE* /*to*/) { return true; }
bool sync_file(std::FILE* file) { return _commit(_fileno(file)) == 0; }
void sync_directory(const fs::path& /*directory*/) {}
#else
File open_to_read(const fs::path& path) { return File{std::fopen(path.c_str(), "rb")}; }
File create_new(const fs::path& path) { return File{std::fopen(path.c_str(), "wbx")}; }

bool copy_owner(const fs::path& from, std::FILE* to) {
    struct stat old{};
    struct stat fresh{};
    if (stat(from.c_str(), &old) != 0 || fstat(fileno(to), &fresh) != 0) return false;
    // Anyone may choose among their own groups, but only a privileged process can give a file away.
    const bool group =
        old.st_gid == fresh.st_gid || fchown(fileno(to), fresh.st_uid, old.st_gid) == 0;
    return (old.st_uid == fresh.st_uid || fchown(fileno(to), old.st_uid, old.st_gid) == 0) && group;
}

bool sync_file(std::FILE* file) {
#ifdef F_FULLFSYNC
    // On macOS, fsync leaves the data in the drive's cache.
    if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true;
#endif
    return fsync(fileno(file)) == 0;
}

// Makes the rename last. Some file systems cannot, and either file is whole in any case.
void sync_directory(const fs::path& directory) {
    const int handle = open(directory.empty() ? "." : directory.c_str(), O_RDONLY);
    if (handle < 0) return;
    fsync(handle);
    close(handle);
}
#endif

[[noreturn]] void cannot_write(const std::error_code& error) {
    refuse("cannot write it: " + error.message() + ". Any earlier file is unchanged.");
}

/// Follows links, also to a file that is not there yet, so that a save leaves them in place.
fs::path follow_links(fs::path path) {
    constexpr int max_links = 40;
    std::error_code error;
    for (int links = 0; fs::is_symlink(path, error); ++links) {
        if (links == max_links)
            cannot_write(make_error_code(std::errc::too_many_symbolic_link_levels));
        path = path.parent_path() / fs::read_symlink(path, error);
        if (error) cannot_write(error);
    }
    return path;
}

}  // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::vector<std::byte> read_file(const fs::path& path, const Limits& limits) {
    const File file = open_to_read(path);
    if (!file) refuse("cannot open it: " + last_error().message() + ".");

    // A pipe has no size, and a file may grow, so the size is only a hint.
    std::error_code no_size;
    std::uintmax_t expected = fs::file_size(path, no_size);
    if (no_size) expected = 0;
    check_size(expected, limits);

    std::vector<std::byte> contents(static_cast<std::size_t>(expected) + 1);
    std::size_t size = 0;
    while ((size += std::fread(&contents[size], 1, contents.size() - size, file.get())) ==
           contents.size()) {
        check_size(size, limits);
        const std::uint64_t room = std::min<std::uint64_t>(size * 2 + 4096, limits.max_bytes);
        contents.resize(static_cast<std::size_t>(room) + 1);
    }
    if (std::ferror(file.get()) != 0) refuse("cannot read it: " + last_error().message() + ".");
    contents.resize(size);
    return contents;
}

void replace_file(const fs::path& path, Bytes contents, Result& result) {
    const fs::path target = follow_links(path);
    std::error_code error;
    const fs::file_status old = fs::status(target, error);
    if (!target.has_filename() || (fs::exists(old) && !fs::is_regular_file(old))) {
        refuse("it is not a regular file. Name a file, or save to memory.");
    }
    if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
        cannot_write(make_error_code(std::errc::permission_denied));
    }

    // The name does not grow from the target's, which may be as long as names can be.
    std::random_device random;
    const fs::path temporary = target.parent_path() / (".weft-" + std::to_string(random()) +
                                                       std::to_string(random()) + ".tmp");
    File file = create_new(temporary);
    if (!file) cannot_write(last_error());
    Finally discard{[&] {
        file.reset();
        fs::remove(temporary, error);
    }};
    if (fs::exists(old) && !copy_owner(target, file.get())) {
        result.add_note(
            "The file has a new owner or group, as this process may not give it the old one's.");
    }
    // Not every file system has permissions.
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);

    if (std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
        std::fflush(file.get()) != 0 || !sync_file(file.get()) ||
        std::fclose(file.release()) != 0) {
        cannot_write(last_error());
    }
    fs::rename(temporary, target, error);
    if (error) cannot_write(error);
    discard.dismiss();
    sync_directory(target.parent_path());
}

}  // namespace weft::detail::io
