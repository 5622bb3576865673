#include <optional>

#include "c/ids.hpp"
#include "c/query.hpp"
#include "c/run_table.hpp"

using namespace weft;
using namespace weft::c;

struct weft_cursor {
    weft_cursor(SharedQuery of, bool by_spans)
        : query(std::move(of)),
          by_runs(by_spans),
          matches(*query, by_spans),
          weak(detail::view_of(*query), this) {}
    void leave(WorldView /*world*/ = {}) noexcept {
        matches.end_pass();
        counted.reset();
        exhausted = false;
    }

    SharedQuery query;
    bool by_runs;
    detail::MatchCursor matches;
    weft_span span{0,
                   nullptr,
                   matches.values.size(),
                   matches.values.data(),
                   matches.fields.data(),
                   matches.ancestors.empty()
                       ? nullptr
                       : reinterpret_cast<const weft_entity*>(matches.ancestors.data())};
    /// Made by the first weft_cursor_next_runs().
    std::optional<RunTable> table;
    std::optional<OpenPass> counted;
    /// Every run has been given, and the pass is open only for the caller to use them.
    bool exhausted = false;
    bool done = false;
    /// It is newer than the query's, so the pass ends before the terms are freed.
    detail::WeakView weak;
};

namespace {

/// Gives what `advance()` returns, which is null at the end of the pass.
template <class T, class Advance>
weft_status step(const char* function, weft_cursor* cursor, const T** given, const char* name,
                 Advance advance) {
    const weft_status status = guarded(function, [&] {
        const T*& out = result(given, name);
        view_of(required(cursor, "cursor")->weak);
        if (cursor->done) return;
        if (cursor->matches.is_broken()) refuse_world_gone();
        out = cursor->exhausted ? nullptr : advance();
        cursor->done = out == nullptr;
        if (cursor->done) return cursor->leave();
        if (!cursor->counted) cursor->counted.emplace();
    });
    return status == WEFT_OK && cursor->done ? WEFT_DONE : status;
}

}  // namespace

weft_status weft_cursor_create(weft_query* query, uint32_t step, weft_cursor** cursor) {
    return guarded(__func__, [&] {
        weft_cursor*& out = result(cursor, "cursor");
        if (step > WEFT_STEP_SPANS)
            refuse_argument("There is no such step. Use WEFT_STEP_ENTITIES or WEFT_STEP_SPANS.");
        out = new weft_cursor{query_of(query), step == WEFT_STEP_SPANS};
    });
}

weft_status weft_cursor_create_sorted(weft_query* query, const weft_order_desc* order,
                                      weft_cursor** cursor) {
    return guarded(__func__, [&] {
        weft_cursor*& out = result(cursor, "cursor");
        Query<> copy = *query_of(query);
        const weft_order_desc given = read_struct(order, "order");
        if ((given.component != 0) != (given.field != nullptr) ||
            (given.component == 0 && given.group_by == 0))
            refuse_argument("The order needs a `component` with its `field`, or `group_by`.");
        const WorldView world = query->world.view();
        if (given.group_by != 0) require_alive(world, from_c(given.group_by), "relation");
        if (given.component != 0) copy = copy.with(component_in(world, given.component).id());
        auto made =
            std::make_unique<weft_cursor>(std::make_shared<Query<>>(std::move(copy)), false);
        made->matches.sort(from_c(given.component), given.field, from_c(given.group_by));
        out = made.release();
    });
}

void weft_cursor_destroy(weft_cursor* cursor) { delete cursor; }

weft_status weft_cursor_next(weft_cursor* cursor, const weft_span** span) {
    return step(__func__, cursor, span, "span", [&]() -> const weft_span* {
        if (!cursor->matches.next()) return nullptr;
        cursor->span.count = cursor->matches.entities.size();
        cursor->span.entities =
            reinterpret_cast<const weft_entity*>(cursor->matches.entities.data());
        return &cursor->span;
    });
}

weft_status weft_cursor_next_runs(weft_cursor* cursor, const weft_runs** runs) {
    return step(__func__, cursor, runs, "runs", [&]() -> const weft_runs* {
        if (!cursor->by_runs)
            refuse_argument("The cursor steps by entities. Make it with WEFT_STEP_SPANS.");
        if (!cursor->table) cursor->table.emplace(*cursor->query);
        const bool all = cursor->matches.can_run_ahead();
        // Runs that were taken and cannot be given would be skipped by the next call.
        detail::Finally abandon{[&] { cursor->leave(); }};
        const bool found = cursor->table->take(cursor->matches, all);
        abandon.dismiss();
        cursor->exhausted = all;
        return found ? &cursor->table->runs() : nullptr;
    });
}

bool weft_cursor_is_stale(weft_cursor* cursor) {
    return !answer(__func__, [&] {
        view_of(required(cursor, "cursor")->weak);
        if (!cursor->table) return false;
        if (cursor->matches.is_in_pass()) return cursor->exhausted && !cursor->matches.is_broken();
        const detail::Finally end{[&] { cursor->matches.end_pass(); }};
        return cursor->matches.begin_inspection() && cursor->table->equals(cursor->matches);
    });
}

void weft_cursor_reset(weft_cursor* cursor) {
    if (cursor == nullptr) return;
    cursor->leave();
    cursor->done = false;
}
