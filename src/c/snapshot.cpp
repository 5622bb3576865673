#include "c/snapshot.hpp"

#include "c/query.hpp"

using namespace weft;
using namespace weft::c;

struct weft_history {
    detail::WeakView world;
    History ring;
};

namespace {

History& ring_of(weft_history* history) {
    view_of(required(history, "history")->world);
    return history->ring;
}

}  // namespace

void weft::c::give_handles(weft_buffer* optional, const HandleMap& map) {
    static_assert(sizeof(HandleMap::Entry) == 2 * sizeof(weft_entity));
    if (optional != nullptr)
        write_bytes(*optional, std::as_bytes(std::span{map.begin(), map.size()}));
}

weft_status weft_snapshot_create(weft_snapshot** snapshot) {
    return guarded(__func__, [&] {
        weft_snapshot*& out = result(snapshot, "snapshot");
        out = new weft_snapshot;
    });
}

void weft_snapshot_destroy(weft_snapshot* snapshot) { delete snapshot; }

weft_status weft_capture(const weft_world* world, weft_snapshot* snapshot) {
    return guarded(__func__,
                   [&] { capture(world_of(world), required(snapshot, "snapshot")->state); });
}

weft_status weft_restore(weft_world* world, const weft_snapshot* snapshot) {
    return guarded(__func__,
                   [&] { restore(world_of(world), required(snapshot, "snapshot")->state); });
}

weft_status weft_world_clone(const weft_world* world, weft_world** clone) {
    return guarded(__func__, [&] {
        weft_world*& out = result(clone, "clone");
        World copy = weft::clone(world_of(world));
        out = new weft_world{world->allocator, {copy, true}};
    });
}

weft_status weft_world_merge(weft_world* world, const weft_world* from, weft_buffer* handles) {
    return guarded(__func__, [&] {
        give_handles(handles, merge(world_of(world), world_of(required(from, "from"))));
    });
}

weft_status weft_transfer(const weft_query* query, weft_world* into, weft_buffer* handles) {
    return guarded(__func__,
                   [&] { give_handles(handles, transfer(*query_of(query), world_of(into))); });
}

weft_status weft_history_create(weft_world* world, size_t capacity, uint32_t flags,
                                weft_history** history) {
    return guarded(__func__, [&] {
        weft_history*& out = result(history, "history");
        require_known_flags(flags, WEFT_HISTORY_VERIFY, "flags");
        out = new weft_history{
            detail::WeakView{world_of(world)},
            History{world->alias.world, capacity, {.verify = (flags & WEFT_HISTORY_VERIFY) != 0}}};
    });
}

void weft_history_destroy(weft_history* history) { delete history; }

weft_status weft_history_capture(weft_history* history, uint64_t* frame) {
    return guarded(__func__, [&] { give(frame, ring_of(history).capture()); });
}

weft_status weft_history_rewind(weft_history* history, size_t steps) {
    return guarded(__func__, [&] { ring_of(history).rewind(steps); });
}

size_t weft_history_size(const weft_history* history) {
    return history != nullptr ? history->ring.size() : 0;
}
