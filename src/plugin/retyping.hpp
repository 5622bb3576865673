#pragma once

// Gives a world's columns their new types, in steps that can be taken back.
//
// Between the old values and the new, a column has placeholders. Holders can then be removed, and
// the world captured and restored, while the old values lie untouched at the side.

#include <list>

#include "plugin/library.hpp"
#include "plugin/queue_change.hpp"
#include "plugin/value_set.hpp"

namespace weft::detail {

class Retyping : Pinned {
public:
    Retyping(State& state, std::span<const TypeChange> changes, PluginReport& report)
        : state_(state), changes_(changes), report_(report) {}

    /// Makes the new values, and changes nothing. False after a refusal.
    [[nodiscard]] bool stage();
    /// Puts the placeholders in. Called again, it puts the old values back.
    void exchange_old() noexcept;
    /// Puts the new values in.
    void install() noexcept;
    /// After install(), and any changes since, puts the placeholders back.
    void uninstall() noexcept;
    /// Before the old values go back into a world that has been restored.
    void reconcile_old() noexcept;

private:
    struct Sets {
        Sets(const TypeChange& of, const TypeInfo& stand_in)
            : change(of), old(*of.column, stand_in), made(*of.column, *of.to) {}
        const TypeChange& change;
        /// Begins with the placeholders.
        ValueSet old;
        ValueSet made;
    };
    void reconcile(ValueSet& values) noexcept;

    State& state_;
    std::span<const TypeChange> changes_;
    PluginReport& report_;
    std::list<Sets> sets_;
    std::list<QueueChange> queues_;
};

/// Makes the world forget where it found a library's types, and those that are being replaced.
void forget_type_keys(State& state, const Library& library,
                      std::span<const TypeChange> changes) noexcept;

}  // namespace weft::detail
