#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

inline bool has_replace_listeners(const Column& column) {
    return column.observers != nullptr && !column.observers->signal(Event::replace).empty();
}

/// Overwrites the held value, records that, and tells the on_replace listeners what it was.
void replace_and_notify(State& state, OpenChange& held, const Source& source,
                        FirstException& thrown);

}  // namespace weft::detail
