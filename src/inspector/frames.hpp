#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include <weft/schedule.hpp>

#include "doors/view_schedule.hpp"
#include "inspector/messages.hpp"
#include "inspector/request_queue.hpp"

namespace weft::detail::inspector {

/// Pauses and steps the program, and keeps the times of its last frames.
class Frames {
public:
    /// The schedule may be null.
    explicit Frames(Schedule* schedule);

    /// Records the frame since the last call, if the program stepped in it. It allocates only if
    /// the page has asked for that frame's threads.
    void begin(SteadyClock::time_point now);
    /// Whether the program is to step now.
    bool decide();

    [[nodiscard]] bool paused() const { return paused_; }
    void set_paused(bool paused) {
        paused_ = paused;
        steps_owed_ = 0;
    }
    /// Obeys the request's `command`: pause, resume or step.
    void control(Json request);
    /// Switches the system `name` on or off.
    void enable(Json request);
    void write_status(Writer& out) const;
    void write_systems(Writer& out);
    /// What ran on which thread in the last frame that was traced. The next one will be.
    void write_threads(Writer& out);

private:
    static constexpr std::size_t kept = 240;
    /// Milliseconds; frame n is at n % kept.
    using Times = std::array<float, kept>;
    struct PhaseTimes {
        std::string name;
        Times times{};
    };
    // A paused program may go on stepping its schedule to draw, so SystemInfo will not do.
    struct SystemTimes {
        /// The first frame that it was timed in.
        std::uint64_t since;
        Times times{};
        SystemRun last_run{};
    };

    void follow_schedule(std::span<const SystemInfo> systems);
    void write_times(const Times& times, Writer& out) const;
    void write_system(const SystemInfo& system, Writer& out) const;

    Schedule* schedule_;
    std::vector<PhaseTimes> phases_;
    std::map<std::string, SystemTimes, std::less<>> systems_;
    Times intervals_{};
    SteadyClock::time_point last_;
    std::uint64_t count_ = 0;
    std::uint64_t steps_owed_ = 0;
    bool paused_ = false;
    bool stepping_ = false;

    bool wants_threads_ = false;
    std::optional<TraceTap> tap_;
    std::vector<TracedSpan> spans_;
    std::uint64_t traced_frame_ = 0;
};

}  // namespace weft::detail::inspector
