// What the package needs besides the C API. src/abi.ts has the other side.
//
// JavaScript passes 64-bit integers as BigInts, which are slow to make. So the calls that are made
// for each entity have twins here that take the package's own form of a handle: a double that is
// the generation times 2^32, plus the index.

#include <stdlib.h>

#include <weft/weft.h>

#ifdef __wasm__
#define IMPORTED(name) __attribute__((import_module("weft"), import_name(name)))
#else
#define IMPORTED(name)
#endif

/// Calls the function that JavaScript keeps under this number.
IMPORTED("call") int32_t call_script(void* number, const void* argument);
/// Lets go of what it keeps under a number.
IMPORTED("release") void release_script(void* number);

static weft_entity handle_of(double entity) {
    const uint64_t bits = entity > 0 && entity < 0x1p53 ? (uint64_t)entity : 0;
    return bits << 32 | bits >> 32;
}

bool weft_js_alive(const weft_world* world, double entity) {
    return weft_alive(world, handle_of(entity));
}
weft_status weft_js_destroy(weft_world* world, double entity, bool* destroyed) {
    return weft_destroy(world, handle_of(entity), destroyed);
}
bool weft_js_has(const weft_world* world, double entity, const weft_id* id) {
    return weft_has(world, handle_of(entity), *id);
}
bool weft_js_has_direct(const weft_world* world, double entity, const weft_id* id) {
    return weft_has_direct(world, handle_of(entity), *id);
}
weft_status weft_js_add(weft_world* world, double entity, const weft_id* id, bool* added) {
    return weft_add(world, handle_of(entity), *id, added);
}
weft_status weft_js_remove(weft_world* world, double entity, const weft_id* id, bool* removed) {
    return weft_remove(world, handle_of(entity), *id, removed);
}
weft_status weft_js_set(weft_world* world, double entity, const weft_id* id, const void* value) {
    return weft_set(world, handle_of(entity), *id, value);
}
weft_status weft_js_read(const weft_world* world, double entity, const weft_id* id, void* out) {
    return weft_read(world, handle_of(entity), *id, out);
}
weft_status weft_js_fields(weft_world* world, double entity, const weft_id* id, bool writes,
                           void** out, size_t capacity) {
    size_t count = 0;
    return writes ? weft_get_fields_mut(world, handle_of(entity), *id, out, capacity, &count)
                  : weft_get_fields(world, handle_of(entity), *id, (const void**)out, capacity,
                                    &count);
}

// A component that holds a JavaScript object is a pointer to one of these, or null. Snapshots copy
// it without a call to JavaScript.
typedef struct Reference {
    size_t count;
    void* number;
} Reference;

static void copy_reference(void* to, const void* from, void* context) {
    (void)context;
    Reference* reference = *(Reference**)to = *(Reference* const*)from;
    if (reference != NULL) ++reference->count;
}

static void drop_reference(void* value, void* context) {
    (void)context;
    Reference* reference = *(Reference**)value;
    if (reference == NULL || --reference->count != 0) return;
    release_script(reference->number);
    free(reference);
}

static weft_status call_plainly(void* number) { return call_script(number, NULL); }

static weft_status call_on_departure(void* number, weft_entity entity, bool died) {
    const weft_entity departure[] = {entity, died};
    return call_script(number, departure);
}

typedef void (*Function)(void);

/// The addresses of the functions above, in the order of `Trampoline` in src/callbacks.ts.
const Function* weft_js_trampolines(void) {
    static const Function all[] = {(Function)call_script,       (Function)call_plainly,
                                   (Function)call_on_departure, (Function)release_script,
                                   (Function)copy_reference,    (Function)drop_reference};
    return all;
}
