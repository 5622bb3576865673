#include <weft/watch.hpp>

#include "mutation/listener.hpp"
#include "mutation/watch_state.hpp"

namespace weft {
namespace {

using detail::WatchState;

WatchState* state_in(const detail::WeakWorld& weak_world) {
    return static_cast<WatchState*>(weak_world.object());
}

// A restore, or the replay after it, may have brought back an entity that was to be reported dead.
// To the drains it has then never been away.
void forget_returned(WatchState& watch) {
    std::size_t kept = 0;
    for (std::size_t i = std::exchange(watch.dead_reported, 0); i < watch.dead.size(); ++i) {
        const detail::Slot slot = watch.state.entities.find(watch.dead[i]);
        if (slot != detail::none && watch.entered.has(slot)) {
            watch.entered.reset(slot);
            ++watch.reported;
        } else {
            watch.dead[kept++] = watch.dead[i];
        }
    }
    watch.dead.resize(kept);
}

}  // namespace

Watch::Watch(const detail::QuerySpec& spec) {
    spec.require_writable("watch()");
    detail::State& state = state_of(spec.storage());
    if (spec.flags.filtered) {
        state.fail(ErrorCode::invalid_argument,
                   "watch() was called on a query with a change filter, whose matches last only "
                   "until its next pass. Watch the query without it, or use a listener.");
    }
    state_ = detail::WeakWorld{&state, state.heap.make<WatchState>(state, spec),
                               [](detail::Storage& /*world*/, void* watch) noexcept {
                                   static_cast<WatchState*>(watch)->close();
                               }};
}

Watch& Watch::local() & {
    if (WatchState* watch = state_in(state_)) watch->local = true;
    return *this;
}

std::size_t Watch::size() const {
    const WatchState* watch = state_in(state_);
    return watch != nullptr ? watch->member_count : 0;
}

bool Watch::contains(Entity entity) const {
    const WatchState* watch = state_in(state_);
    const detail::Slot slot = watch != nullptr ? watch->state.entities.find(entity) : detail::none;
    return slot != detail::none && watch->members.has(slot);
}

Connection Watch::connect(bool entries, const detail::Callable& callable) {
    WatchState* watch = state_in(state_);
    if (watch == nullptr) return {};
    return detail::connect(watch->state, entries ? watch->on_enter : watch->on_exit, nullptr,
                           callable);
}

void Watch::drain(bool entries, void (*visit)(void*, Entity, Entity, const void*), void* callback) {
    WatchState* watch = state_in(state_);
    if (watch == nullptr) return;
    const detail::WatchCall under_way{*watch};
    detail::State& state = watch->state;
    // The drain is a loop like any other: what is spawned during it waits for the next.
    const detail::LoopGuard loop{&state};
    watch->local ? forget_returned(*watch) : state.fix_newborn();
    const std::uint64_t clock = state.birth_clock;

    if (!entries) {
        for (std::size_t left = watch->dead.size() - watch->dead_reported;
             left != 0 && !watch->dead.empty() && !watch->closed; --left) {
            const Entity gone = watch->dead[watch->dead_reported++];
            if (watch->dead_reported == watch->dead.size()) {
                watch->dead.clear();
                watch->dead_reported = 0;
            }
            visit(callback, gone, {}, nullptr);
        }
    }
    detail::SlotSet& due = entries ? watch->entered : watch->exited;
    for (auto slot = due.next(0); slot != detail::none && !watch->closed;
         slot = due.next(slot + 1)) {
        if (state.page(slot).born_since(clock, detail::offset_of(slot))) continue;
        if (entries) watch->dead.reserve(watch->dead.size() + watch->reported + 1);
        watch->reported = entries ? watch->reported + 1 : watch->reported - 1;
        due.reset(slot);
        visit(callback, state.handle(slot), {}, nullptr);
    }
    if (due.next(0) == detail::none) due.clear();
}

}  // namespace weft
