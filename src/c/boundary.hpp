#pragma once

// What every C function does at its edge: it checks its arguments, turns exceptions into statuses
// and, when it calls back, turns statuses into exceptions.

#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <weft/weft.h>

#include "doors/view.hpp"

struct weft_buffer {
    /// Empty, or the contents and then a zero.
    std::vector<std::byte> bytes;
};

namespace weft::c {

using detail::WorldView;

/// Throws an Error that carries any weft_status. It does not reach a world's on_error.
[[noreturn]] void refuse(weft_status status, std::string message);
[[noreturn]] void refuse_argument(const std::string& problem);
[[noreturn]] void refuse_null(const char* name);
/// Keeps the message of the exception being handled.
weft_status report_exception(const char* function) noexcept;

template <class Body> weft_status guarded(const char* function, Body body) noexcept {
    try {
        body();
        return WEFT_OK;
    } catch (...) {
        return report_exception(function);
    }
}

/// For a function that returns an answer in place of a status: zero if it fails.
template <class Body> auto answer(const char* function, Body body) noexcept {
    decltype(body()) result{};
    guarded(function, [&] { result = body(); });
    return result;
}

template <class T> T* required(T* pointer, const char* name) {
    if (pointer == nullptr) refuse_null(name);
    return pointer;
}
/// A required result, which is zero until the call sets it.
template <class T> T& result(T* out, const char* name) { return *required(out, name) = T{}; }
template <class T> void give(T* optional, T value) {
    if (optional != nullptr) *optional = value;
}
template <class T> std::span<T> array(T* first, std::size_t count, const char* name) {
    return {count != 0 ? required(first, name) : first, count};
}
void require_known_flags(std::uint64_t flags, std::uint64_t known, const char* name);
void require_success(const Result& result);
void write_bytes(weft_buffer& buffer, std::span<const std::byte> bytes);
inline void write_text(weft_buffer& buffer, std::string_view text) {
    write_bytes(buffer, std::as_bytes(std::span{text}));
}

/// Stands for a pair's null target, as 0 means that an id is no pair. Its generation is never used.
inline constexpr weft_entity null_target = 0xFFFFFFFF00000000U;

inline Entity from_c(weft_entity entity) { return Entity::from_bits(entity); }
inline Id from_c(weft_id id) {
    if (id.target == 0) return from_c(id.first);
    return pair(from_c(id.first), id.target == null_target ? Entity{} : from_c(id.target));
}
inline weft_entity to_c(Entity entity) { return entity.bits(); }
inline weft_id to_c(Id id) {
    return {to_c(id.is_pair() ? id.relation() : id.entity()), to_c(id.target())};
}

template <class Range, class T>
void give_list(const Range& range, T* out, std::size_t capacity, std::size_t* count) {
    std::size_t& length = result(count, "count");
    array(out, capacity, "out");
    for (const auto element : range) {
        if (length < capacity) out[length] = to_c(element);
        ++length;
    }
}

/// The caller's `struct_size`, which must cover the first release's members: `least` bytes.
std::size_t checked_size(const void* given, std::size_t least);
void read_sized(void* to, std::size_t size, const void* given, std::size_t least);

/// The size of T in the first release. Specialise it when T gains a member.
template <class T> inline constexpr std::size_t first_size = sizeof(T);
template <>
inline constexpr std::size_t first_size<weft_field_desc> = offsetof(weft_field_desc, enumerators);
template <>
inline constexpr std::size_t first_size<weft_type_info> = offsetof(weft_type_info, name);
template <>
inline constexpr std::size_t first_size<weft_system_desc> = offsetof(weft_system_desc, inbox);

/// Copies a struct from a caller of any release. Members that the caller lacks are zero, and those
/// that this release lacks must be.
template <class T> T read_struct(const T* given, const char* name) {
    // A later member must not lie in what was padding, which a caller need not zero. With 32-bit
    // pointers there may be some before a 64-bit member; tests/c/layout.c keeps it from the end.
    static_assert(sizeof(void*) < 8 || std::has_unique_object_representations_v<T>);
    T copy{};
    read_sized(&copy, sizeof(T), required(given, name), first_size<T>);
    return copy;
}
/// Fills in as much as the caller has room for, and zeroes what this release does not know.
template <class T> void write_struct(T* out, T value, const char* name) {
    value.struct_size = checked_size(required(out, name), first_size<T>);
    std::memset(out, 0, value.struct_size);
    std::memcpy(out, &value, value.struct_size < sizeof(T) ? value.struct_size : sizeof(T));
}

/// Marks that this thread is inside a callback of a world's.
class CallbackScope : detail::Pinned {
public:
    /// `beside_others` says that other threads may be running systems of the world.
    explicit CallbackScope(WorldView world, bool beside_others = false);
    ~CallbackScope();
    [[nodiscard]] static bool inside(WorldView world);
    /// Throws if this thread is in a callback that runs beside others.
    static void require_alone(WorldView world);
    /// Throws if the callback returned a failure, with the message that it left.
    void check(weft_status status) const;

private:
    WorldView world_;
    const CallbackScope* outer_;
    std::uint64_t failures_;
    bool beside_others_;
};

/// Counts a cursor as being in the middle of a pass, so that a refusal can point to it.
struct OpenPass : detail::Pinned {
    OpenPass();
    ~OpenPass();
};

template <class Function, class... Args>
void call_back(WorldView world, Function function, Args... args) {
    const CallbackScope scope{world};
    scope.check(function(args...));
}

/// Owns a callback's context.
class Context {
public:
    Context(void* context, weft_release_fn release) : context_(context), release_(release) {}
    Context(Context&& other) noexcept
        : context_(other.context_), release_(std::exchange(other.release_, nullptr)) {}
    Context& operator=(Context&&) = delete;
    ~Context() {
        if (release_ != nullptr) release_(context_);
    }
    [[nodiscard]] void* get() const { return context_; }

private:
    void* context_;
    weft_release_fn release_;
};

}  // namespace weft::c
