#pragma once

// Opens a private copy of a library. The original can then be rebuilt, and the system's loader
// cannot answer with an earlier build of the same name.

#include <cstdint>
#include <filesystem>
#include <string>

#include <weft/detail/base/config.hpp>

namespace weft::detail {

/// Tells one state of a file from the next.
struct FileStamp {
    /// Of a file that is not there.
    FileStamp() = default;
    explicit FileStamp(const std::string& path);
    friend bool operator==(const FileStamp&, const FileStamp&) = default;

    bool exists = false;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written{};
};

class LibraryFile : Pinned {
public:
    ~LibraryFile();

    /// Returns why it cannot, or nothing. `stamp` is the file's from before the call.
    std::string open(const std::string& path, const FileStamp& stamp);
    [[nodiscard]] const void* find(const char* symbol) const;

private:
    std::string open_copy(const std::filesystem::path& beside, const std::string& bytes);
    std::string open_handle();
    void remove_copy() noexcept;

    void* handle_ = nullptr;
    /// It lasts while the library is open, for debuggers and profilers.
    std::filesystem::path copy_;
};

}  // namespace weft::detail
