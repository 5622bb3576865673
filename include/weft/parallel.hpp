#pragma once

// One query on several threads, without a schedule.

#include <weft/detail/schedule/split.hpp>
#include <weft/executor.hpp>
#include <weft/world.hpp>

namespace weft {

/// As Query::each(), with the pages shared out among the executor's threads.
///
/// The callback is called from several threads at once, and must write only the values that it is
/// given. A structural change in it is an error. So is a parents_first query, and one that writes
/// a T and reads its `Parent<const T>`. Allocates nothing. In a Schedule, use System::parallel().
template <class... Terms, class Callback>
void parallel_each(Executor& executor, const Query<Terms...>& query, const Callback& callback) {
    const auto visit = [](const void* self, detail::Cursor& cursor) {
        detail::Loops<Terms...>::template each<false>(
            cursor, *static_cast<const std::decay_t<Callback>*>(self));
    };
    const std::decay_t<Callback>& function = callback;
    run_split(executor, detail::Internals::spec(query), detail::each_purpose, visit, &function);
}

/// As Query::spans(), under the rules of parallel_each().
template <class... Terms, class Callback>
void parallel_spans(Executor& executor, const Query<Terms...>& query, const Callback& callback) {
    const auto visit = [](const void* self, detail::Cursor& cursor) {
        detail::Loops<Terms...>::spans(cursor, *static_cast<const std::decay_t<Callback>*>(self));
    };
    const std::decay_t<Callback>& function = callback;
    run_split(executor, detail::Internals::spec(query), detail::spans_purpose, visit, &function);
}

}  // namespace weft
