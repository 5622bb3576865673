#pragma once

// The systems, listeners and modules that a library has put in a world.

#include <list>

#include "mutation/listener.hpp"
#include "plugin/system_swap.hpp"
#include "plugin/type_change.hpp"

namespace weft::detail {

/// While it lives, none of them is called, and their names are free. Unless finish() comes first,
/// its end brings them back.
class SuspendedCode : Pinned {
public:
    SuspendedCode(State& state, const Library& library);
    ~SuspendedCode();

    /// Leaves a copy of each system's change filters, from which one of the same name carries on.
    void park_filters();
    /// Drops those copies that no system has taken.
    void drop_parked_filters() noexcept;
    /// Destroys them all.
    void finish() noexcept;

private:
    struct Muted {
        std::uint64_t serial;
        decltype(Callable::call) call;
    };
    struct Unapplied {
        AppliedModule* module;
        void (*declare)();
        bool done;
    };

    State& state_;
    std::list<SystemSwap> schedules_;
    std::vector<Muted> listeners_;
    std::vector<Unapplied> modules_;
    std::vector<std::uint64_t> parked_;
};

/// Whether a schedule that has systems of the library is in its step.
bool is_stepping(const State& state, const Library& library);

/// Takes out what is left of a library once its types and its code are gone: the watches, indexes
/// and other objects that it made or holds.
void drop_remains(State& state, const Library& library, std::span<const TypeChange> changes,
                  PluginReport& report);

}  // namespace weft::detail
