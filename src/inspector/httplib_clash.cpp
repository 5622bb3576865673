#include "inspector/httplib_clash.hpp"

#if defined(WEFT_HTTPLIB_LIBRARY) && defined(__ELF__)

#include <dlfcn.h>

#include <string>
#include <string_view>

// The virtual table of httplib::detail::SocketStream, which each version's server and client need.
// This reference is bound to the same copy as the inspector's calls are.
extern const char weft_httplib_mark[] __asm__("_ZTVN7httplib6detail12SocketStreamE")
    __attribute__((weak));

weft::Result weft::detail::inspector::check_for_httplib_clash() {
    constexpr std::string_view linked = WEFT_HTTPLIB_LIBRARY;
    Dl_info found{};
    if (linked.ends_with(".a") || dladdr(weft_httplib_mark, &found) == 0) return {};
    const std::string path = found.dli_fname;
    // The loader knows libx.so.1.2 as libx.so.1.
    if (linked.starts_with(path.substr(path.rfind('/') + 1))) return {};
    return Result::failure("The inspector was built for " WEFT_HTTPLIB_LIBRARY ", but " + path +
                           " has another copy of cpp-httplib, which replaces it. Configure Weft "
                           "with -DWEFT_HTTPLIB_DIR=<the folder of that copy's httplib.h>; the "
                           "inspector then keeps a private one.");
}

#else

weft::Result weft::detail::inspector::check_for_httplib_clash() { return {}; }

#endif
