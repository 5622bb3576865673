// Operations that take the world back in time, with a snapshot or a history ring.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

/// A sample of what decides the future: the order of iteration, and where the next entities go.
Entities foresee(const World& world) {
    World copy = clone(world);
    for (int i = 0; i < 3; ++i) copy.spawn(test::Paged{});
    copy.spawn();
    Entities order;
    copy.query<>().collect(order);
    return order;
}

Moment remember(Driver& d) {
    Moment moment{d.reference, d.id_range, {}, foresee(d.world)};
    for (const auto& lookout : d.lookouts) moment.lookouts[lookout->serial] = lookout->expected;
    return moment;
}

/// Follows the world, which has just gone back to this moment.
void return_to(Driver& d, const Moment& moment) {
    const Reference present = std::exchange(d.reference, moment.reference);
    ++d.returns;
    d.id_range = moment.id_range;
    d.reference.readers.clear();
    for (const auto& [key, reader] : present.readers) {
        const auto then = moment.reference.readers.find(key);
        const bool existed =
            then != moment.reference.readers.end() && then->second.serial == reader.serial;
        d.reference.readers[key] = existed ? then->second : d.reference.afresh(reader);
    }
    if (present.local) {
        carry_locals(d.reference, present);
        d.adopt_link_order();
    }
    for (const auto& lookout : d.lookouts) {
        const auto then = moment.lookouts.find(lookout->serial);
        const std::set<Entity> matches = d.reference.matches(lookout->filter);
        const Lookout::State before = std::exchange(lookout->expected, {matches, {}, {}});
        if (then != moment.lookouts.end()) {
            lookout->expected = then->second;
            if (present.local) carry_locals(lookout->expected, before, matches);
        }
        lookout->reported = lookout->expected.members;
    }
    for (const auto& ear : d.ears) ear->start_from(d.reference);
}

/// Restores by one means or another. `restore` must call no listener.
void go_back(Driver& d, const std::string& text, const Moment& moment,
             const std::function<void()>& restore) {
    bool restored = false;
    d.perform({text,
               {},
               {},
               [] { return Outcome::yes; },
               [&] {
                   restore();
                   return_to(d, moment);
                   return restored = true;
               }});
    if (!restored) return;
    d.compare_all();
    d.check(foresee(d.world) == moment.future, "the restored world has another future");
}

}  // namespace

void take_snapshot(Driver& d) {
    d.log("capture");
    capture(d.world, d.snapshot);
    d.captured = remember(d);
}

void restore_snapshot(Driver& d) {
    if (!d.captured) return;
    if (d.choices.one_in(4)) d.ration = d.choices.below(4);
    go_back(d, "restore", *d.captured, [&] { restore(d.world, d.snapshot); });
}

// The world is the same after each round, so its memory must settle.
void restore_repeatedly(Driver& d) {
    const bool rewinds = !d.frames.empty() && (!d.captured || d.choices.one_in(2));
    if (!rewinds && !d.captured) return;
    const bool compacts = !d.choices.one_in(4);
    const auto once = [&] { rewinds ? d.history->rewind() : restore(d.world, d.snapshot); };
    const auto bytes_after_rounds = [&] {
        std::size_t most = 0;
        for (int round = 0; round < 4; ++round) {
            once();
            if (compacts) d.world.compact();
            most = std::max(most, d.allocator.bytes());
        }
        return most;
    };
    go_back(d,
            std::string{rewinds ? "rewind" : "restore"} + (compacts ? " and compact" : "") +
                " repeatedly",
            rewinds ? d.frames.back() : *d.captured, [&] {
                const std::size_t warm = bytes_after_rounds();
                d.check(bytes_after_rounds() <= warm, "memory grows from one restore to the next");
                once();
            });
}

void record_frame(Driver& d) {
    constexpr std::size_t capacity = 3;
    d.log("history.capture");
    if (!d.history)
        d.history.emplace(d.world, capacity, HistoryOptions{.verify = d.choices.one_in(2)});
    d.history->capture();
    d.frames.push_back(remember(d));
    if (d.frames.size() > capacity) d.frames.pop_front();
}

void rewind_frames(Driver& d) {
    if (d.frames.empty()) return;
    const std::size_t steps = d.choices.below(d.frames.size());
    for (std::size_t i = 0; i < steps; ++i) d.frames.pop_back();
    go_back(d, "history.rewind " + std::to_string(steps), d.frames.back(),
            [&] { d.history->rewind(steps); });
}

}  // namespace weft::model
