// Every build exports the same functions, so that a binding loads with any of them.

#ifndef WEFT_C_HAS_NET

#include "c/boundary.hpp"

namespace {

weft_status lacks_net(const char* function) {
    return weft::c::guarded(function, [] {
        weft::c::refuse(WEFT_ERROR_UNSUPPORTED,
                        "This library was built without weft::net. Build it with -DWEFT_NET=ON.");
    });
}

/// A context is released even if the call that was given it fails.
weft_status lacks_net(const char* function, void* context, weft_release_fn release) {
    const weft::c::Context dropped{context, release};
    return lacks_net(function);
}

}  // namespace

weft_status weft_publisher_create(weft_world*, const weft_publisher_desc*, weft_publisher** made) {
    weft::c::give(made, static_cast<weft_publisher*>(nullptr));
    return lacks_net(__func__);
}
void weft_publisher_destroy(weft_publisher*) {}
weft_status weft_publisher_tick(weft_publisher*, uint64_t) { return lacks_net(__func__); }
weft_status weft_feed_create(weft_publisher*, const weft_feed_desc*, weft_feed** made) {
    weft::c::give(made, static_cast<weft_feed*>(nullptr));
    return lacks_net(__func__);
}
void weft_feed_destroy(weft_feed*) {}
weft_status weft_feed_set_interest(weft_feed*, size_t, const weft_interest*) {
    return lacks_net(__func__);
}
weft_status weft_feed_clear_interests(weft_feed*) { return lacks_net(__func__); }
weft_status weft_feed_set_priority(weft_feed*, weft_priority_fn, void* context,
                                   weft_release_fn release) {
    return lacks_net(__func__, context, release);
}
weft_status weft_feed_set_bytes_per_tick(weft_feed*, size_t) { return lacks_net(__func__); }
weft_status weft_feed_write(weft_feed*, weft_buffer*) { return lacks_net(__func__); }
weft_status weft_feed_read_ack(weft_feed*, const void*, size_t) { return lacks_net(__func__); }
weft_status weft_feed_get_stats(const weft_feed*, weft_feed_stats*) { return lacks_net(__func__); }
weft_status weft_replica_create(weft_world*, const weft_replica_desc*, weft_replica** made) {
    weft::c::give(made, static_cast<weft_replica*>(nullptr));
    return lacks_net(__func__);
}
void weft_replica_destroy(weft_replica*) {}
weft_status weft_replica_read(weft_replica*, const void*, size_t) { return lacks_net(__func__); }
weft_status weft_replica_write_ack(weft_replica*, weft_buffer*) { return lacks_net(__func__); }
weft_entity weft_replica_to_local(const weft_replica*, weft_entity) { return 0; }
weft_entity weft_replica_to_server(const weft_replica*, weft_entity) { return 0; }
uint64_t weft_replica_last_tick(const weft_replica*, weft_entity) { return 0; }
weft_status weft_replica_on_departure(weft_replica*, weft_departure_fn, void* context,
                                      weft_release_fn release) {
    return lacks_net(__func__, context, release);
}
weft_status weft_replica_predict(weft_replica*, weft_entity, bool) { return lacks_net(__func__); }
weft_status weft_replica_correction(const weft_replica*, uint64_t*) { return lacks_net(__func__); }
weft_status weft_replica_reconcile(weft_replica*) { return lacks_net(__func__); }
weft_status weft_replica_value(const weft_replica*, weft_entity, weft_entity, const double*,
                               void*) {
    return lacks_net(__func__);
}
weft_status weft_replica_clear(weft_replica*) { return lacks_net(__func__); }

#endif
