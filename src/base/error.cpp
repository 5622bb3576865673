#include <weft/error.hpp>

#include <cstdio>
#include <cstdlib>

namespace weft {

Error::Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}

const char* Error::what() const noexcept { return message_.c_str(); }

void Result::add_note(std::string note) { notes_.push_back(std::move(note)); }

void detail::fail(const ErrorPolicy& policy, ErrorCode code, std::string message) {
    const Error error{code, std::move(message)};
    if (policy.handler != nullptr) policy.handler(error);
#if WEFT_EXCEPTIONS
    if (policy.throws) throw Error{error};
#endif
    if (policy.handler == nullptr) std::fprintf(stderr, "weft: %s\n", error.what());
    std::abort();
}

}  // namespace weft
