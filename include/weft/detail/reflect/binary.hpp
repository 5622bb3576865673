#pragma once

// A binary is a program or a shared library. Each has its own TypeInfo for a type, and may have its
// own copy of weft::core. A world must hear of a library's unloading while its code is still there.

#include <weft/detail/base/heap.hpp>

#if !defined(__wasm__) && (defined(_WIN32) || (defined(__ELF__) && __has_include(<link.h>)))
#define WEFT_PLUGINS 1
#else
#define WEFT_PLUGINS 0
#endif

namespace weft::detail {

struct Binary;
struct Storage;

/// Says that a world has met a library's types. It is in a list of each.
struct LibraryLink {
    Binary* library;
    Storage* world;
    /// Called as the world ends. It frees the link.
    void (*end)(LibraryLink& link) noexcept;
    LibraryLink* next_of_world = nullptr;
    LibraryLink* next_of_library = nullptr;
    LibraryLink* previous_of_library = nullptr;
};

struct Binary {
    /// Links a world to it. Null if it is not a library that may be unloaded.
    void (*meet)(Storage& world, Binary& library) = nullptr;
    LibraryLink* links = nullptr;
    /// Guards `links` and `awaits_exit`.
    SpinLock lock;
    bool awaits_exit = false;
    /// The process is ending, so the library stays where it is.
    bool exiting = false;
    /// Set by detach_plugin(). A library that is then loaded afresh has it clear.
    bool detached = false;
};

WEFT_HIDDEN inline constinit Binary this_binary;

#if WEFT_PLUGINS
void begin_library(Binary& library) noexcept;
/// Takes what is the library's out of each world that has met it.
void end_library(Binary& library) noexcept;

// Only code that is compiled for a shared library has a guard, or links what it calls.
#if defined(__ELF__) && defined(__PIC__) && !defined(__PIE__) && !defined(WEFT_BUILDING)
struct WEFT_HIDDEN LibraryGuard{LibraryGuard() noexcept {begin_library(this_binary);
}
~LibraryGuard() { end_library(this_binary); }
}
;
WEFT_HIDDEN inline const LibraryGuard library_guard;
#endif
#endif

}  // namespace weft::detail
