#pragma once

#include <algorithm>

#include <weft/detail/mutation/callable.hpp>

#include "mutation/state.hpp"

namespace weft::detail {

struct Listener {
    std::uint64_t serial;
    /// Its `object` is the world's copy.
    Callable callable;
    /// Null once disconnected.
    Signal* signal;
    /// Whose signal that is, if a column's.
    Column* column;
    /// The calls under way. A listener that is disconnected during one is destroyed after it.
    std::uint32_t calls;
    /// If not null, it is called only while this entity lives.
    Entity subject{};
};

/// Calls `visit(T&)` for the members of a list, sorted by `serial`, that are in it both at the
/// start and when their turn comes. The visitor may remove any, and append.
template <class T, class Visit> void for_each_member(const Vector<T*>& list, Visit visit) {
    if (list.empty()) return;
    const std::uint64_t newest = list[list.size() - 1]->serial;
    for (std::size_t i = 0; i < list.size() && list[i]->serial <= newest;) {
        const std::uint64_t visited = list[i]->serial;
        visit(*list[i]);
        i = std::min(i + 1, list.size());
        while (i > 0 && list[i - 1]->serial > visited) --i;
    }
}

Connection connect(State& state, Signal& signal, Column* column, const Callable& callable);
void disconnect(State& state, std::uint64_t serial) noexcept;

/// Calls a signal's listeners. `value`, if given, is read again for each, as a nested change may
/// move it; a listener is passed over if it is then null.
void emit(State& state, const Signal& signal, Entity entity, Entity target, void* const* value,
          FirstException& thrown) noexcept;
/// Calls the listeners of the held id.
void deliver(State& state, OpenChange& change, Event event, FirstException& thrown) noexcept;

}  // namespace weft::detail
