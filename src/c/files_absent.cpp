// Every build exports the same functions, so that a binding loads with any of them.

#ifndef WEFT_C_HAS_IO

#include "c/boundary.hpp"

namespace {

weft_status unsupported(const char* function) {
    return weft::c::guarded(function, [] {
        weft::c::refuse(WEFT_ERROR_UNSUPPORTED,
                        "This library was built without weft::io. Build it with -DWEFT_IO=ON.");
    });
}

}  // namespace

weft_status weft_save(const weft_world*, const weft_save_desc*) { return unsupported(__func__); }
weft_status weft_load(weft_world*, const weft_load_desc*) { return unsupported(__func__); }
weft_status weft_merge(weft_world*, const weft_load_desc*, weft_buffer*) {
    return unsupported(__func__);
}
weft_status weft_reload_prefabs(weft_world*, const weft_load_desc*) {
    return unsupported(__func__);
}
weft_status weft_save_part(const weft_query*, const weft_save_desc*) {
    return unsupported(__func__);
}
weft_status weft_merge_part(weft_world*, const weft_load_desc*, weft_entity, weft_buffer*) {
    return unsupported(__func__);
}
weft_status weft_checksum(const weft_world*, uint64_t*) { return unsupported(__func__); }
weft_status weft_diff(const weft_world*, const weft_world*, weft_buffer*) {
    return unsupported(__func__);
}
weft_status weft_make_delta(const weft_world*, const weft_snapshot*, const weft_delta_desc*,
                            weft_buffer*) {
    return unsupported(__func__);
}
weft_status weft_apply_delta(weft_world*, const void*, size_t, const weft_limits*) {
    return unsupported(__func__);
}

#endif
