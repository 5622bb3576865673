#include "plugin/platform.hpp"

#if WEFT_PLUGINS

#include <atomic>
#include <chrono>
#include <cstdio>
#include <fstream>

#include "plugin/image.hpp"
#include "plugin/library_file.hpp"

namespace weft::detail {
namespace {

std::filesystem::path path_from_utf8(const std::string& text) {
    return std::u8string{text.begin(), text.end()};
}

// The loader knows a library by its name for as long as it stays mapped, so none is used twice.
std::string fresh_prefix() {
    static std::atomic<std::uint32_t> count;
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return "weft-" + std::to_string(now) + '-' + std::to_string(count++) + '-';
}

// Never follows a link or takes over a file that someone else has put there.
std::FILE* create_new(const std::filesystem::path& path) {
#if defined(_WIN32)
    const HANDLE made = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                    FILE_ATTRIBUTE_NORMAL, nullptr);
    if (made == INVALID_HANDLE_VALUE) return nullptr;
    CloseHandle(made);
    return _wfopen(path.c_str(), L"wb");
#else
    const int made = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    return made >= 0 ? fdopen(made, "wb") : nullptr;
#endif
}

}  // namespace

FileStamp::FileStamp(const std::string& path) {
    const std::filesystem::path file = path_from_utf8(path);
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file, error);
    if (error) return;
    written = std::filesystem::last_write_time(file, error);
    size = bytes;
    exists = true;
}

std::string LibraryFile::open(const std::string& path, const FileStamp& stamp) {
    if (!stamp.exists) return "there is no such file";
    constexpr std::uintmax_t largest = std::uintmax_t{1} << 31U;
    if (stamp.size >= largest) return "it has 2 GiB or more. Split off its debug information";
    const std::filesystem::path original = path_from_utf8(path);
    std::ifstream in{original, std::ios::binary};
    if (!in) return "it cannot be read";
    std::string bytes(static_cast<std::size_t>(stamp.size), '\0');
    if (!in.read(bytes.data(), static_cast<std::streamsize>(bytes.size())) ||
        FileStamp{path} != stamp)
        return "it is still being written";
    if (std::string problem = prepare_image(bytes); !problem.empty()) return problem;

    // A copy that a crash leaves behind does least harm among temporary files. But a library may
    // look for others beside itself, and either folder may be closed to writing or to running code.
    std::error_code error;
    std::filesystem::path places[] = {
        std::filesystem::temp_directory_path(error) / original.filename(),
        std::filesystem::absolute(original, error)};
#if !defined(_WIN32)
    if (bytes.find("$ORIGIN") != std::string::npos || bytes.find("${ORIGIN}") != std::string::npos)
#endif
        places[0].swap(places[1]);
    std::string problem = open_copy(places[0], bytes);
    return problem.empty() || open_copy(places[1], bytes).empty() ? "" : problem;
}

std::string LibraryFile::open_copy(const std::filesystem::path& beside, const std::string& bytes) {
    std::filesystem::path name = fresh_prefix();
    name += beside.filename();
    std::error_code error;
    std::filesystem::path copy = std::filesystem::absolute(beside.parent_path() / name, error);
    std::FILE* out = create_new(copy);
    if (out == nullptr) return "a copy of it could not be made";
    copy_.swap(copy);
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size();
    std::string problem = std::fclose(out) == 0 && written
                              ? open_handle()
                              : "a copy of it could not be written. The disk may be full";
    if (!problem.empty()) remove_copy();
    return problem;
}

void LibraryFile::remove_copy() noexcept {
    std::error_code ignored;
    if (!copy_.empty()) std::filesystem::remove(copy_, ignored);
    copy_.clear();
}

#if defined(_WIN32)

std::string LibraryFile::open_handle() {
    // Windows would otherwise show a dialog for a bad file.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    handle_ =
        LoadLibraryExW(copy_.make_preferred().c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    const auto error = static_cast<int>(GetLastError());
    SetThreadErrorMode(mode, nullptr);
    return handle_ != nullptr ? "" : std::system_category().message(error);
}

const void* LibraryFile::find(const char* symbol) const {
    return reinterpret_cast<const void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

LibraryFile::~LibraryFile() {
    if (handle_ != nullptr) FreeLibrary(static_cast<HMODULE>(handle_));
    remove_copy();
}

#else

std::string LibraryFile::open_handle() {
    // A missing function is then found now, and not in the middle of a step.
    handle_ = dlopen(copy_.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return {};
    const char* told = dlerror();
    std::string problem = told != nullptr ? told : "the system's loader refused it";
    if (problem.starts_with(copy_.native() + ": ")) problem.erase(0, copy_.native().size() + 2);
    return problem;
}

const void* LibraryFile::find(const char* symbol) const { return dlsym(handle_, symbol); }

LibraryFile::~LibraryFile() {
    if (handle_ != nullptr) dlclose(handle_);
    remove_copy();
}

#endif

}  // namespace weft::detail

#endif
