// Listeners and watches.

#include <weft/snapshot.hpp>

#include "c/connection.hpp"
#include "c/query.hpp"

using namespace weft;
using namespace weft::c;

struct weft_watch {
    detail::WeakView world;
    Watch watch;
};

namespace {

struct Forwarder {
    void operator()(Entity entity = {}, Entity target = {}, const void* value = nullptr) const {
        (*this)(entity, target, nullptr, value);
    }
    void operator()(Entity entity, Entity target, const void* before, const void* value) const {
        const weft_event event{to_c(entity), to_c(target), value, before};
        call_back(world, listener, context.get(), &event);
    }

    WorldView world;
    weft_listener_fn listener;
    Context context;
};

// Calls `make(Forwarder&)`, which sets the world and connects it.
template <class Connect>
weft_status connect(const char* function, Forwarder&& given, weft_connection** out, Connect make) {
    return guarded(function, [&] {
        Forwarder forwarder = std::move(given);
        give<weft_connection*>(out, nullptr);
        required(forwarder.listener, "listener");
        hand_out(out, [&] { return make(forwarder); });
    });
}

bool means_entries(std::uint32_t event) {
    if (event != WEFT_ON_ENTER && event != WEFT_ON_EXIT)
        refuse_argument("A watch has no such event. Use WEFT_ON_ENTER or WEFT_ON_EXIT.");
    return event == WEFT_ON_ENTER;
}

}  // namespace

weft_status weft_listen(weft_world* world, weft_entity component, uint32_t event,
                        weft_listener_fn listener, void* context, weft_release_fn release,
                        weft_connection** connection) {
    return connect(__func__, {{}, listener, {context, release}}, connection, [&](Forwarder& call) {
        const Component<void> subject = world_of(world).component(from_c(component));
        call.world = view_of(world);
        if (event == WEFT_ON_ADD) return subject.on_add(std::move(call));
        if (event == WEFT_ON_CHANGE) return subject.on_change(std::move(call));
        if (event == WEFT_ON_REPLACE) return subject.on_replace(std::move(call));
        if (event == WEFT_ON_REMOVE) return subject.on_remove(std::move(call));
        refuse_argument(
            "A component has no such event. Use WEFT_ON_ADD, WEFT_ON_CHANGE, WEFT_ON_REPLACE or "
            "WEFT_ON_REMOVE.");
    });
}

weft_status weft_listen_restore(weft_world* world, weft_listener_fn listener, void* context,
                                weft_release_fn release, weft_connection** connection) {
    return connect(__func__, {{}, listener, {context, release}}, connection, [&](Forwarder& call) {
        call.world = world_of(world);
        return on_restore(world_of(world), std::move(call));
    });
}

void weft_connection_destroy(weft_connection* connection) { delete connection; }

weft_status weft_watch_create(weft_query* query, weft_watch** watch) {
    return guarded(__func__, [&] {
        weft_watch*& out = result(watch, "watch");
        const SharedQuery watched = query_of(query);
        out = new weft_watch{detail::WeakView{query->world.view()}, watched->watch()};
    });
}

void weft_watch_destroy(weft_watch* watch) { delete watch; }

weft_status weft_watch_listen(weft_watch* watch, uint32_t event, weft_listener_fn listener,
                              void* context, weft_release_fn release,
                              weft_connection** connection) {
    return connect(__func__, {{}, listener, {context, release}}, connection, [&](Forwarder& call) {
        call.world = view_of(required(watch, "watch")->world);
        return means_entries(event) ? watch->watch.on_enter(std::move(call))
                                    : watch->watch.on_exit(std::move(call));
    });
}

weft_status weft_watch_drain(weft_watch* watch, uint32_t event, weft_listener_fn visit,
                             void* context) {
    return guarded(__func__, [&] {
        Forwarder forwarder{
            view_of(required(watch, "watch")->world), required(visit, "visit"), {context, nullptr}};
        if (means_entries(event)) {
            watch->watch.drain_entered(std::move(forwarder));
        } else {
            watch->watch.drain_exited(std::move(forwarder));
        }
    });
}

size_t weft_watch_size(const weft_watch* watch) {
    return watch != nullptr ? watch->watch.size() : 0;
}

bool weft_watch_contains(const weft_watch* watch, weft_entity entity) {
    return watch != nullptr && watch->watch.contains(from_c(entity));
}
