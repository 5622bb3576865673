#include "doors/view_schedule.hpp"

#include <algorithm>

#include "schedule/scheduler.hpp"

namespace weft::detail {

std::optional<SystemRun> last_run_of(const Schedule& schedule, std::string_view system) {
    const Scheduler& scheduler = Internals::scheduler(schedule);
    const SystemRecord* found = scheduler.find(system);
    if (found == nullptr) return std::nullopt;
    const Tally& tally = found->last_tally;
    return SystemRun{found->wave, tally.ran, to_seconds(tally.time, scheduler.seconds_per_beat),
                     tally.entities};
}

TraceTap::TraceTap(const Schedule& schedule) : schedule_(schedule) {
    Trace& trace = Internals::scheduler(schedule).trace;
    owns_trace_ = !trace.recording();
    if (owns_trace_) trace.start();
    starts_ = trace.starts();
    first_ = trace.entries().size();
}

TraceTap::~TraceTap() {
    if (owns_trace_ && is_current()) Internals::scheduler(schedule_).trace.discard();
}

bool TraceTap::is_current() const {
    const Trace& trace = Internals::scheduler(schedule_).trace;
    return trace.recording() && trace.starts() == starts_;
}

std::vector<TracedSpan> TraceTap::spans(std::size_t most) const {
    const Trace& trace = Internals::scheduler(schedule_).trace;
    if (!is_current() || trace.entries().size() == first_) return {};
    std::span<const Trace::Entry> entries = trace.entries().subspan(first_);
    entries = entries.first(std::min(most, entries.size()));
    Beats origin = entries[0].interval.start;
    for (const Trace::Entry& entry : entries) origin = std::min(origin, entry.interval.start);

    const double beat = trace.seconds_per_beat();
    std::vector<std::thread::id> threads{std::this_thread::get_id()};
    std::vector<TracedSpan> found;
    for (const Trace::Entry& entry : entries) {
        const Interval& interval = entry.interval;
        const auto thread =
            static_cast<std::size_t>(std::ranges::find(threads, interval.thread) - threads.begin());
        if (thread == threads.size()) threads.push_back(interval.thread);
        found.push_back({entry.category, std::string{trace.name(entry)}, thread,
                         to_seconds(interval.start - origin, beat),
                         to_seconds(interval.end - interval.start, beat)});
    }
    return found;
}

}  // namespace weft::detail
