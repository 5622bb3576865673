#pragma once

// Keeps the chains of watches up to date, in time proportional to what lies below a change. These
// run no user code and allocate nothing. The slots that pass or fail anew become unsettled, so the
// caller owes an update_watches() or a settle_watches().

#include "mutation/state.hpp"

namespace weft::detail {

/// After an edge has been linked.
void extend_chains(State& state, const Column& relation, EdgeId edge) noexcept;
/// Before one of the source's edges is removed, and after it has been removed or replaced.
void cut_chains(State& state, const Column& relation, Slot source) noexcept;
/// After a slot has gained a plain id, and before and after it loses one.
void move_chain_goals(State& state, const Column& column, Slot holder) noexcept;
/// Builds a watch's chains afresh, and unsettles nothing.
void rebuild_chains(WatchState& watch) noexcept;

}  // namespace weft::detail
