#include "c/boundary.hpp"

#include <algorithm>
#include <atomic>
#include <new>

namespace weft::c {
namespace {

static_assert(WEFT_ERROR_DEAD_ENTITY == static_cast<int>(ErrorCode::dead_entity) &&
              WEFT_ERROR_SYSTEM_FAILED == static_cast<int>(ErrorCode::system_failed));

// No struct will grow this large, so a greater `struct_size` was never initialised.
constexpr std::size_t largest_struct = 4096;

thread_local std::string message;
thread_local const char* last_error = "";
thread_local std::uint64_t failures = 0;
thread_local const CallbackScope* innermost = nullptr;

std::atomic<std::size_t> open_passes{0};

void remember(const char* function, const char* text, const char* advice = "") noexcept {
    ++failures;
    try {
        // Built apart, as `text` may be the present message.
        message = function != nullptr ? std::string{function} + ": " + text : std::string{text};
        message += advice;
        last_error = message.c_str();
    } catch (const std::bad_alloc&) {
        last_error = "Out of memory, even for the message of a failure.";
    }
}

}  // namespace

void refuse(weft_status status, std::string text) {
    throw Error{static_cast<ErrorCode>(status), std::move(text)};
}

void refuse_argument(const std::string& problem) { refuse(WEFT_ERROR_INVALID_ARGUMENT, problem); }

void refuse_null(const char* name) {
    refuse_argument("`" + std::string{name} + "` is null, but is not optional. Give one.");
}

weft_status report_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const Error& error) {
        const bool cursor_may_be_why = error.code() == ErrorCode::locked && open_passes != 0;
        remember(function, error.what(),
                 cursor_may_be_why ? " A cursor in the middle of a pass counts as a loop, and "
                                     "there is one. weft_cursor_reset() ends its pass."
                                   : "");
        return static_cast<weft_status>(error.code());
    } catch (const std::bad_alloc&) {
        remember(function, "Out of memory.");
        return WEFT_ERROR_OUT_OF_MEMORY;
    } catch (const std::exception& error) {
        remember(function, error.what());
    } catch (...) {
        remember(function, "C++ code threw something other than a std::exception.");
    }
    return WEFT_ERROR_CALLBACK;
}

void require_known_flags(std::uint64_t flags, std::uint64_t known, const char* name) {
    if ((flags & ~known) == 0) return;
    refuse_argument("`" + std::string{name} + "` has bits that this release does not know (" +
                    std::to_string(flags & ~known) + "). Clear them, or use a later release.");
}

void require_success(const Result& result) {
    if (!result) refuse(WEFT_ERROR_DATA, result.message());
}

void write_bytes(weft_buffer& buffer, std::span<const std::byte> bytes) {
    buffer.bytes.reserve(bytes.size() + 1);
    buffer.bytes.assign(bytes.begin(), bytes.end());
    buffer.bytes.push_back(std::byte{0});
}

std::size_t checked_size(const void* given, std::size_t least) {
    std::size_t size = 0;
    std::memcpy(&size, given, sizeof size);
    if (size < least || size > largest_struct) {
        refuse_argument("A struct has the `struct_size` " + std::to_string(size) +
                        ". Set that to the struct's sizeof, as WEFT_INIT does.");
    }
    return size;
}

void read_sized(void* to, std::size_t size, const void* given, std::size_t least) {
    const std::span bytes{static_cast<const char*>(given), checked_size(given, least)};
    const std::size_t shared = std::min(size, bytes.size());
    if (std::any_of(bytes.data() + shared, bytes.data() + bytes.size(),
                    [](char byte) { return byte != 0; })) {
        refuse(WEFT_ERROR_UNSUPPORTED, "A struct sets a member that Weft " WEFT_C_VERSION
                                       " does not have. Leave it zero, or use a later release.");
    }
    std::memcpy(to, given, shared);
}

OpenPass::OpenPass() { open_passes.fetch_add(1, std::memory_order_relaxed); }

OpenPass::~OpenPass() { open_passes.fetch_sub(1, std::memory_order_relaxed); }

CallbackScope::CallbackScope(WorldView world, bool beside_others)
    : world_(world),
      outer_(std::exchange(innermost, this)),
      failures_(failures),
      beside_others_(beside_others) {}

CallbackScope::~CallbackScope() { innermost = outer_; }

bool CallbackScope::inside(WorldView world) {
    for (const CallbackScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
        if (scope->world_ == world) return true;
    }
    return false;
}

void CallbackScope::require_alone(WorldView world) {
    if (innermost == nullptr || !innermost->beside_others_ || innermost->world_ != world) return;
    refuse(WEFT_ERROR_LOCKED,
           "A system that has a query may not change the world while the schedule has several "
           "threads. Write to its span, use its weft_commands, or drop the query so that it runs "
           "alone.");
}

void CallbackScope::check(weft_status status) const {
    if (status <= WEFT_OK) return;
    refuse(status, failures != failures_
                       ? std::string{last_error}
                       : "A callback returned the status " + std::to_string(status) +
                             ". It can give a reason with weft_fail().");
}

}  // namespace weft::c

using namespace weft::c;

const char* weft_version(void) { return WEFT_C_VERSION; }

const char* weft_last_error(void) { return last_error; }

weft_status weft_fail(const char* text) {
    remember(nullptr, text != nullptr ? text : "A callback failed.");
    return WEFT_ERROR_CALLBACK;
}

weft_status weft_buffer_create(weft_buffer** buffer) {
    return guarded(__func__, [&] {
        weft_buffer*& out = result(buffer, "buffer");
        out = new weft_buffer;
    });
}

void weft_buffer_destroy(weft_buffer* buffer) { delete buffer; }

const char* weft_buffer_data(const weft_buffer* buffer) {
    alignas(weft_entity) static constexpr char nothing[1] = {};
    return weft_buffer_size(buffer) != 0 ? reinterpret_cast<const char*>(buffer->bytes.data())
                                         : nothing;
}

size_t weft_buffer_size(const weft_buffer* buffer) {
    return buffer != nullptr && !buffer->bytes.empty() ? buffer->bytes.size() - 1 : 0;
}

weft_id weft_id_of(weft_entity component) { return {component, 0}; }

weft_id weft_pair(weft_entity relation, weft_entity target) {
    return {relation, target != 0 ? target : null_target};
}
