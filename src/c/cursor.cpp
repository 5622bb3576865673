// A C cursor is a C++ loop turned inside out: the Pass and the Cursor that would be on the stack
// live in the handle, between calls.

#include <optional>

#include "c/query.hpp"

using namespace weft;
using namespace weft::c;

namespace {

/// One pass, and the place in it.
class Walk : detail::Pinned {
public:
    Walk(const detail::QuerySpec& spec, bool spans)
        : pass_(spec,
                spans ? detail::spans_purpose : detail::Purpose::visit | detail::Purpose::write),
          seen_(pass_.storage.version) {
        if (spans) runs_.emplace(matches_.cursor);
    }

    /// Null at the end.
    const weft_span* next(SpanView& view) {
        const detail::Cursor& cursor = matches_.cursor;
        if (!runs_) {
            if (!matches_.next()) return nullptr;
            const auto offset = static_cast<std::uint32_t>(matches_.offset());
            return &view.show(*cursor.page, offset, offset + 1);
        }
        // Only the world's teardown gets past the lock.
        if (pass_.storage.version != seen_) refuse_world_gone();
        return runs_->next() ? &view.show(*cursor.page, runs_->begin, runs_->end) : nullptr;
    }

private:
    OpenPass counted_;
    detail::Pass pass_;
    detail::EntityCursor matches_{pass_};
    std::optional<detail::RunCursor> runs_;
    detail::Version seen_;
};

}  // namespace

struct weft_cursor {
    weft_cursor(SharedSpec of, bool by_spans)
        : spec(std::move(of)),
          view(*spec),
          spans(by_spans),
          weak_world(&spec->storage(), this, [](detail::Storage& /*world*/, void* self) noexcept {
              static_cast<weft_cursor*>(self)->walk.reset();
          }) {}

    SharedSpec spec;
    SpanView view;
    std::optional<Walk> walk;
    bool spans;
    bool done = false;
    /// A world cuts its newest weak_worlds first, so the walk ends before the spec's terms are
    /// freed.
    detail::WeakWorld weak_world;
};

weft_status weft_cursor_create(weft_query* query, uint32_t step, weft_cursor** cursor) {
    return guarded(__func__, [&] {
        weft_cursor*& out = result(cursor, "cursor");
        if (step > WEFT_STEP_SPANS)
            refuse_argument("There is no such step. Use WEFT_STEP_ENTITIES or WEFT_STEP_SPANS.");
        out = new weft_cursor{spec_of(query), step == WEFT_STEP_SPANS};
    });
}

void weft_cursor_destroy(weft_cursor* cursor) { delete cursor; }

weft_status weft_cursor_next(weft_cursor* cursor, const weft_span** span) {
    const weft_status status = guarded(__func__, [&] {
        const weft_span*& out = result(span, "span");
        storage_of(required(cursor, "cursor")->weak_world);
        if (cursor->done) return;
        if (!cursor->walk) cursor->walk.emplace(*cursor->spec, cursor->spans);
        out = cursor->walk->next(cursor->view);
        if (out != nullptr) return;
        cursor->walk.reset();
        cursor->done = true;
    });
    return status == WEFT_OK && cursor->done ? WEFT_DONE : status;
}

void weft_cursor_reset(weft_cursor* cursor) {
    if (cursor == nullptr) return;
    cursor->walk.reset();
    cursor->done = false;
}
