#pragma once

// What differs between compilers.

#if defined(__GNUC__)
#define WEFT_NOINLINE __attribute__((noinline))
#define WEFT_COLD __attribute__((cold, noinline))
#define WEFT_PURE __attribute__((pure))
#define WEFT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WEFT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define WEFT_NOINLINE __declspec(noinline)
#define WEFT_COLD __declspec(noinline)
#define WEFT_PURE
#define WEFT_LIKELY(condition) (condition)
#define WEFT_UNLIKELY(condition) (condition)
#endif

// Forced inlining would only slow down the compilation of an unoptimised build.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define WEFT_INLINE __attribute__((always_inline)) inline
#elif defined(_MSC_VER)
#define WEFT_INLINE __forceinline
#else
#define WEFT_INLINE inline
#endif

// Without optimisation the inline paths are slower than a call into the compiled library. Builds
// with a sanitizer take them all the same, so that they are checked.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define WEFT_SANITIZED
#endif
#endif
#if defined(__OPTIMIZE__) || defined(WEFT_SANITIZED) || (defined(_MSC_VER) && defined(NDEBUG))
#define WEFT_OPTIMISED 1
#else
#define WEFT_OPTIMISED 0
#endif

// For the few functions that even an unoptimised loop should not call.
#if defined(__GNUC__)
#define WEFT_ALWAYS_INLINE __attribute__((always_inline)) inline
#else
#define WEFT_ALWAYS_INLINE WEFT_INLINE
#endif

// Before a loop that seldom repeats.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define WEFT_ROLLED _Pragma("GCC unroll 1")
#else
#define WEFT_ROLLED
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define WEFT_VISIBLE __attribute__((visibility("default")))
#define WEFT_HIDDEN __attribute__((visibility("hidden")))
#else
#define WEFT_VISIBLE
#define WEFT_HIDDEN
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define WEFT_EXCEPTIONS 1
#else
#define WEFT_EXCEPTIONS 0
#endif

namespace weft::detail {

/// Lets a static_assert wait for its template to be used.
template <class...> inline constexpr bool never = false;

/// A base for objects that others point at.
struct Pinned {
    Pinned() = default;
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
    ~Pinned() = default;
};

/// Runs an action when its scope ends, unless dismissed.
template <class Action> class Finally {
public:
    explicit Finally(Action action) : action_(static_cast<Action&&>(action)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() {
        if (armed_) action_();
    }
    void dismiss() { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

}  // namespace weft::detail
