#include "inspector/frames.hpp"

#include <algorithm>

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_traced_spans = 2000;

float milliseconds(double seconds) { return static_cast<float>(seconds * 1000); }

}  // namespace

Frames::Frames(Schedule* schedule) : schedule_(schedule) {
    if (schedule != nullptr) follow_schedule(schedule->systems());
}

// Listing phases and systems allocates, so those added later are noticed when the page next asks.
void Frames::follow_schedule(std::span<const SystemInfo> systems) {
    std::vector<PhaseTimes> current;
    for (const PhaseInfo& info : schedule_->phases()) {
        const auto known = std::ranges::find(phases_, info.phase.name, &PhaseTimes::name);
        current.push_back(known != phases_.end() ? *known
                                                 : PhaseTimes{std::string{info.phase.name}});
    }
    phases_ = std::move(current);
    std::erase_if(systems_, [&](const auto& entry) { return !schedule_->has_system(entry.first); });
    for (const SystemInfo& system : systems) {
        if (systems_.contains(system.name)) continue;
        systems_.emplace(
            system.name,
            SystemTimes{count_, {}, last_run_of(*schedule_, system.name).value_or(SystemRun{})});
    }
}

void Frames::begin(SteadyClock::time_point now) {
    const std::chrono::duration<double> interval = now - std::exchange(last_, now);
    if (!std::exchange(stepping_, false)) return;
    const auto at = static_cast<std::size_t>(count_++ % kept);
    intervals_[at] = milliseconds(interval.count());
    for (PhaseTimes& phase : phases_) {
        phase.times[at] = milliseconds(schedule_->info(Phase{phase.name}).seconds);
    }
    for (auto& [name, system] : systems_) {
        const SystemRun run = last_run_of(*schedule_, name).value_or(SystemRun{});
        system.times[at] = milliseconds(run.seconds);
        if (run.ran) system.last_run = run;
    }
    if (!tap_) return;
    const Finally stop{[&] { tap_.reset(); }};
    spans_ = tap_->spans(max_traced_spans);
    traced_frame_ = count_;
}

bool Frames::decide() {
    stepping_ = !paused_ || steps_owed_ != 0;
    if (steps_owed_ != 0) --steps_owed_;
    if (stepping_ && std::exchange(wants_threads_, false)) tap_.emplace(*schedule_);
    return stepping_;
}

void Frames::control(Json request) {
    const std::string_view command = text_member(request, "command");
    if (command != "pause" && command != "resume" && command != "step") {
        refuse("The command must be pause, resume or step.");
    }
    paused_ = command != "resume";
    steps_owed_ = command == "step" ? steps_owed_ + 1 : 0;
}

void Frames::enable(Json request) {
    const std::string_view name = text_member(request, "name");
    const bool enabled = member(request, "enabled", JsonKind::boolean).integer().bits != 0;
    if (schedule_ == nullptr || !schedule_->has_system(name)) {
        refuse("There is no system named " + quote(name) + ".");
    }
    schedule_->system(name).enable(enabled);
}

void Frames::write_status(Writer& out) const {
    out.flag("paused", paused_).number("frame", count_);
}

void Frames::write_times(const Times& times, Writer& out) const {
    out.list("times", [&] {
        for (std::uint64_t n = count_ - std::min<std::uint64_t>(count_, kept); n < count_; ++n) {
            out.number({}, times[static_cast<std::size_t>(n % kept)]);
        }
    });
}

void Frames::write_system(const SystemInfo& system, Writer& out) const {
    const SystemTimes& timed = systems_.find(system.name)->second;
    // The places of frames that were not timed hold zero.
    const std::uint64_t frames = std::clamp<std::uint64_t>(count_ - timed.since, 1, kept);
    float sum = 0;
    for (const float time : timed.times) sum += time;
    out.text("name", system.name).flag("enabled", system.enabled);
    out.flag("exclusive", system.exclusive).flag("parallel", system.parallel);
    out.number("time", system.enabled ? milliseconds(timed.last_run.seconds) : 0);
    out.number("entities", system.entities != 0 ? system.entities : timed.last_run.entities);
    out.number("mean", sum / static_cast<float>(frames));
    out.number("longest", std::ranges::max(timed.times));
    out.number("wave", last_run_of(*schedule_, system.name).value_or(SystemRun{}).wave);
}

void Frames::write_systems(Writer& out) {
    const auto systems = schedule_ != nullptr ? schedule_->systems() : std::vector<SystemInfo>{};
    if (schedule_ != nullptr) follow_schedule(systems);
    write_times(intervals_, out);
    out.list("phases", [&] {
        for (const PhaseTimes& phase : phases_) {
            out.object({}, [&] {
                write_times(phase.times, out.label("name", phase.name));
                out.list("systems", [&] {
                    for (const SystemInfo& system : systems) {
                        if (system.phase.name != phase.name) continue;
                        out.object({}, [&] { write_system(system, out); });
                    }
                });
            });
        }
    });
}

void Frames::write_threads(Writer& out) {
    wants_threads_ = schedule_ != nullptr;
    out.number("frame", traced_frame_).flag("cut", spans_.size() == max_traced_spans);
    out.list("spans", [&] {
        for (const TracedSpan& span : spans_) {
            out.object({}, [&] {
                out.text("kind", span.kind).text("name", span.name).number("thread", span.thread);
                out.number("start", milliseconds(span.start));
                out.number("length", milliseconds(span.length));
            });
        }
    });
}

}  // namespace weft::detail::inspector
