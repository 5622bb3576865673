#include <optional>

#include "c/query.hpp"

using namespace weft;
using namespace weft::c;

struct weft_cursor {
    weft_cursor(SharedQuery of, bool by_spans)
        : query(std::move(of)), matches(*query, by_spans), weak(detail::view_of(*query), this) {}
    void leave(WorldView /*world*/ = {}) noexcept {
        matches.end_pass();
        counted.reset();
    }

    SharedQuery query;
    detail::MatchCursor matches;
    weft_span span{0, nullptr, matches.values.size(), matches.values.data(), matches.fields.data()};
    std::optional<OpenPass> counted;
    bool done = false;
    /// It is newer than the query's, so the pass ends before the terms are freed.
    detail::WeakView weak;
};

weft_status weft_cursor_create(weft_query* query, uint32_t step, weft_cursor** cursor) {
    return guarded(__func__, [&] {
        weft_cursor*& out = result(cursor, "cursor");
        if (step > WEFT_STEP_SPANS)
            refuse_argument("There is no such step. Use WEFT_STEP_ENTITIES or WEFT_STEP_SPANS.");
        out = new weft_cursor{query_of(query), step == WEFT_STEP_SPANS};
    });
}

void weft_cursor_destroy(weft_cursor* cursor) { delete cursor; }

weft_status weft_cursor_next(weft_cursor* cursor, const weft_span** span) {
    const weft_status status = guarded(__func__, [&] {
        const weft_span*& out = result(span, "span");
        view_of(required(cursor, "cursor")->weak);
        if (cursor->done) return;
        if (cursor->matches.is_broken()) refuse_world_gone();
        cursor->done = !cursor->matches.next();
        if (cursor->done) return cursor->leave();
        if (!cursor->counted) cursor->counted.emplace();
        cursor->span.count = cursor->matches.entities.size();
        cursor->span.entities =
            reinterpret_cast<const weft_entity*>(cursor->matches.entities.data());
        out = &cursor->span;
    });
    return status == WEFT_OK && cursor->done ? WEFT_DONE : status;
}

void weft_cursor_reset(weft_cursor* cursor) {
    if (cursor == nullptr) return;
    cursor->leave();
    cursor->done = false;
}
