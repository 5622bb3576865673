#include "plugin/links.hpp"

#if WEFT_PLUGINS

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "plugin/handover.hpp"
#include "plugin/library.hpp"
#include "plugin/world_parts.hpp"

#if !defined(_WIN32)
// NOLINTBEGIN(bugprone-reserved-identifier): of the Itanium C++ ABI
extern "C" int __cxa_atexit(void (*)(void*), void*, void*) noexcept;
extern "C" void __cxa_finalize(void*);
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace weft::detail {
namespace {

// A library's destructors run both when it is closed and when the process ends. A handler that is
// registered under another name than the library's runs only in the second case, and before them.
void await_exit([[maybe_unused]] Binary& library) {
#if !defined(_WIN32)
    if (std::exchange(library.awaits_exit, true)) return;
    __cxa_atexit([](void* binary) { static_cast<Binary*>(binary)->exiting = true; }, &library,
                 &library);
#endif
}

void stop_awaiting_exit([[maybe_unused]] Binary& library) {
#if !defined(_WIN32)
    if (std::exchange(library.awaits_exit, false)) __cxa_finalize(&library);
    library.exiting = false;
#endif
}

// A snapshot that outlives its world is no longer migrated, so its types' code has to stay.
void end_link(LibraryLink& link) noexcept {
    for (const WeakWorld* tie = link.world->weak_worlds; tie != nullptr; tie = tie->next()) {
        if (tie->kind() != WeakWorld::Kind::archive) continue;
        const Archive& archive = *static_cast<Archive*>(tie->object());
        if (archive.trusts_values || archive.count == 0) continue;
        if (std::ranges::any_of(archive.frame(0).columns, [&](const SavedColumn& saved) {
                return saved.type->origin == link.library;
            }))
            keep_mapped(*link.library);
    }
    unlink_library(*link.world, *link.library);
}

void meet_library(Storage& world, Binary& library) {
    const auto is_parked = [](const Column* column) { return column->type->parked; };
    if (std::ranges::none_of(world.registry.columns, is_parked))
        return link_library(world, library);
    PluginReport report;
    if (!hand_over(state_of(world), {.coming = &library}, report)) {
        world.fail(
            ErrorCode::unsupported,
            "A library cannot take up the values of one that was closed. " + report.reason());
    }
}

}  // namespace

void link_library(Storage& world, Binary& library) {
    if (world.registry.link_to(library) != nullptr) return;
    auto* link = world.heap.make<LibraryLink>(LibraryLink{&library, &world, end_link});
    link->next_of_world = std::exchange(world.registry.libraries, link);
    const std::lock_guard guard{library.lock};
    link->next_of_library = std::exchange(library.links, link);
    if (link->next_of_library != nullptr) link->next_of_library->previous_of_library = link;
    await_exit(library);
}

void unlink_library(Storage& world, Binary& library) noexcept {
    LibraryLink** place = &world.registry.libraries;
    while (*place != nullptr && (*place)->library != &library) place = &(*place)->next_of_world;
    if (*place == nullptr) return;
    LibraryLink* link = std::exchange(*place, (*place)->next_of_world);
    {
        const std::lock_guard guard{library.lock};
        LibraryLink* const before = link->previous_of_library;
        (before != nullptr ? before->next_of_library : library.links) = link->next_of_library;
        if (link->next_of_library != nullptr) link->next_of_library->previous_of_library = before;
    }
    world.heap.destroy(link);
}

void begin_library(Binary& library) noexcept { library.meet = meet_library; }

void leave_worlds(Binary& library, Binary* host) noexcept {
    while (LibraryLink* link = library.links) {
        State& state = state_of(*link->world);
        PluginReport report;
        if (is_in_use(state) || !hand_over(state, {.leaving = &library, .host = host}, report))
            return keep_mapped(library);
    }
}

void end_library(Binary& library) noexcept {
    if (library.exiting) return;
    while (LibraryLink* link = library.links) {
        PluginReport report;
        // No caller is there to be told.
        if (!hand_over(state_of(*link->world), {.leaving = &library, .can_keep_mapped = false},
                       report)) {
            std::fprintf(stderr, "weft: a library was closed that a world still needs. %s\n",
                         report.reason().c_str());
            std::abort();
        }
        for (const std::string& warning : report.warnings())
            std::fprintf(stderr, "weft: a library was closed. %s\n", warning.c_str());
    }
    stop_awaiting_exit(library);
}

}  // namespace weft::detail

#endif
