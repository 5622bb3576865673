#include <algorithm>

#include <weft/schedule.hpp>
#ifdef WEFT_C_HAS_TBB
#include <weft/tbb.hpp>
#endif

#include <weft/c.hpp>

#include "c/commands.hpp"
#include "c/ids.hpp"
#include "c/join.hpp"
#include "c/query.hpp"
#include "c/schedule.hpp"
#include "doors/events.hpp"

using namespace weft;
using namespace weft::c;

namespace {

class CallbackExecutor final : public Executor {
public:
    explicit CallbackExecutor(const weft_schedule_desc& desc) : desc_(desc) {}
    [[nodiscard]] std::size_t concurrency() const override { return desc_.threads; }
    void run(std::size_t count, Task task, void* context) override {
        desc_.run(desc_.context, count, task, context);
    }

private:
    weft_schedule_desc desc_;
};

std::unique_ptr<Executor> executor_for(const weft_schedule_desc& desc) {
    if (desc.threads <= 1) return std::make_unique<SerialExecutor>();
    if (desc.run != nullptr) return std::make_unique<CallbackExecutor>(desc);
#ifdef WEFT_C_HAS_TBB
    return std::make_unique<TbbExecutor>(desc.threads);
#else
    refuse(WEFT_ERROR_UNSUPPORTED,
           "This library was built without weft::tbb. Use one thread, or give a `run` function.");
#endif
}

System system_of(weft_schedule* handle, const char* name) {
    return schedule_of(handle).system(required(name, "system"));
}

/// A C system. Its calls may be on several threads at once, so each has its arrays on its stack.
struct Script {
    void run(const weft_span* span, weft_commands* commands, Time time,
             const weft_match* match = nullptr, const weft_inbox* inboxes = nullptr) const {
        const weft_system_call call{span,       commands,   time.elapsed, time.tick,
                                    time.delta, time.alpha, match,        inboxes};
        const CallbackScope scope{world, beside_others};
        scope.check(function(context.get(), &call));
    }

    void run(const RawSpan& matches, Time time, Commands& buffer) const {
        constexpr std::size_t few = 64;
        void* few_pointers[few];
        void* const* few_fields[few];
        detail::Vector<void*> many_pointers{world.heap()};
        detail::Vector<void* const*> many_fields{world.heap()};
        if (pointer_count > few) {
            many_pointers.resize(pointer_count);
            many_fields.resize(lane_counts.size());
        }
        void** const values = pointer_count > few ? many_pointers.data() : few_pointers;
        void* const** const fields = pointer_count > few ? many_fields.data() : few_fields;

        void** lanes = values + lane_counts.size();
        for (std::size_t term = 0; term < lane_counts.size(); ++term) {
            const std::size_t count = lane_counts[term];
            values[term] = count == 0 ? matches.values(term) : nullptr;
            for (std::size_t field = 0; field < count; ++field)
                lanes[field] = matches.field(term, field);
            fields[term] = count != 0 && lanes[0] != nullptr ? lanes : nullptr;
            lanes += count;
        }
        const weft_span span{matches.size(),
                             reinterpret_cast<const weft_entity*>(matches.entities().data()),
                             lane_counts.size(),
                             values,
                             fields,
                             nullptr};
        weft_commands commands{buffer, world};
        run(&span, &commands, time);
    }

    Context context;
    weft_status (*function)(void*, const weft_system_call*) = nullptr;
    WorldView world{};
    /// For each value, the arrays that it is split over; 0 if it is whole.
    std::vector<std::size_t> lane_counts{};
    /// One for each value, and one for each of those arrays.
    std::size_t pointer_count = 0;
    bool beside_others = false;
};

void require_no_inbox(const weft_system_desc& desc) {
    if (desc.inbox_count != 0)
        refuse_argument("Only an exclusive system has an `inbox`. Drop the query or the join.");
}

System add_join_system(Schedule& schedule, const weft_system_desc& desc, const Join& join,
                       Script script) {
    if (desc.query != nullptr || (desc.flags & WEFT_SYSTEM_PARALLEL) != 0) {
        refuse_argument(
            "A system over a join has no query, and runs on one thread. Leave `query` null, "
            "and drop WEFT_SYSTEM_PARALLEL.");
    }
    require_no_inbox(desc);
    script.beside_others = detail::concurrency_of(schedule) > 1;
    return schedule.each(
        Phase{required(desc.phase, "phase")}, required(desc.name, "name"), join,
        [script = std::move(script)](const Match& match, Time time, Commands& buffer) {
            const weft_match given{match};
            weft_commands commands{buffer, script.world};
            script.run(nullptr, &commands, time, &given);
        });
}

System add_reader(Schedule& schedule, Phase phase, const weft_system_desc& desc, Script script) {
    std::vector<detail::ColumnView> events;
    for (const weft_entity event : array(desc.inbox, desc.inbox_count, "inbox")) {
        const detail::ColumnView column = component_in(script.world, event);
        if (std::ranges::find(events, column) != events.end())
            refuse_argument("`inbox` lists " + std::string{column.name()} + " twice. Drop one.");
        events.push_back(column);
    }
    auto run = [script = std::move(script), inboxes = std::vector<weft_inbox>(events.size())](
                   Time time, std::span<const detail::UnreadEvents> unread) mutable {
        for (std::size_t i = 0; i < unread.size(); ++i)
            inboxes[i] = {unread[i].first, unread[i].count};
        script.run(nullptr, nullptr, time, nullptr, inboxes.data());
    };
    return add_event_reader(schedule, phase, desc.name, events,
                            detail::EventReader::of(std::move(run)));
}

System add_system(Schedule& schedule, const weft_system_desc& desc, Script script) {
    const Phase phase{required(desc.phase, "phase")};
    const char* name = required(desc.name, "name");
    if (desc.query == nullptr) {
        if ((desc.flags & WEFT_SYSTEM_PARALLEL) != 0)
            refuse_argument("A system without a query runs alone. Drop WEFT_SYSTEM_PARALLEL.");
        if (desc.inbox_count != 0) return add_reader(schedule, phase, desc, std::move(script));
        return schedule.run(phase, name, [script = std::move(script)](World& /*world*/, Time time) {
            script.run(nullptr, nullptr, time);
        });
    }
    require_no_inbox(desc);
    script.beside_others = detail::concurrency_of(schedule) > 1;
    for (const detail::ValueTerm& term : detail::value_terms(*query_of(desc.query))) {
        if (term.up) {
            refuse(WEFT_ERROR_UNSUPPORTED,
                   "A system's query cannot have WEFT_TERM_UP. Step a cursor from an exclusive "
                   "system.");
        }
        script.lane_counts.push_back(term.lanes);
        script.pointer_count += 1 + term.lanes;
    }
    return schedule.spans_raw(
        phase, name, *desc.query->query,
        [script = std::move(script)](const RawSpan& matches, Time time, Commands& commands) {
            script.run(matches, time, commands);
        });
}

/// Checks a description, has `add` make its system, and gives that its flags and its condition.
template <class Add> void install(weft_schedule* schedule, const weft_system_desc* desc, Add add) {
    checked_size(required(desc, "desc"), first_size<weft_system_desc>);
    Script script{{desc->context, desc->release}};
    const weft_system_desc given = read_struct(desc, "desc");
    require_known_flags(given.flags, WEFT_SYSTEM_PARALLEL, "flags");
    Schedule& target = schedule_of(schedule);
    script.function = required(given.run, "run");
    script.world = schedule->alias.weak.view();

    const System system = add(target, given, std::move(script));
    detail::Finally undo{[&] { system.remove(); }};
    if ((given.flags & WEFT_SYSTEM_PARALLEL) != 0) system.parallel();
    if (given.condition != nullptr) {
        system.run_if([condition = given.condition, context = given.context](const World& world) {
            const CallbackScope scope{world};
            return condition(context);
        });
    }
    undo.dismiss();
}

}  // namespace

weft_status weft_schedule_create(weft_world* world, const weft_schedule_desc* desc,
                                 weft_schedule** schedule) {
    return guarded(__func__, [&] {
        weft_schedule*& out = result(schedule, "schedule");
        auto made = std::make_unique<weft_schedule>(world_of(world));
        made->executor =
            executor_for(desc != nullptr ? read_struct(desc, "desc") : weft_schedule_desc{});
        made->schedule = &made->owned.emplace(made->alias.world, *made->executor);
        out = made.release();
    });
}

weft_status weft_detail_borrow_schedule(weft_world* world, void* borrowed,
                                        weft_schedule** schedule) {
    return guarded("c_borrow", [&] {
        weft_schedule*& out = result(schedule, "handle");
        auto made = std::make_unique<weft_schedule>(world_of(world));
        made->schedule = static_cast<Schedule*>(required(borrowed, "schedule"));
        out = made.release();
    });
}

weft_status weft_schedule_destroy(weft_schedule* schedule) {
    return guarded(__func__, [&] {
        if (schedule != nullptr && schedule->steps_under_way != 0) {
            refuse(WEFT_ERROR_LOCKED,
                   "The schedule is in the middle of a step. Destroy it after that has returned.");
        }
        delete schedule;
    });
}

weft_status weft_schedule_add_phase_after(weft_schedule* schedule, const char* existing,
                                          const char* name) {
    return guarded(__func__, [&] {
        schedule_of(schedule).add_phase_after({required(existing, "existing")},
                                              required(name, "name"));
    });
}

weft_status weft_schedule_add_phase_before(weft_schedule* schedule, const char* existing,
                                           const char* name) {
    return guarded(__func__, [&] {
        schedule_of(schedule).add_phase_before({required(existing, "existing")},
                                               required(name, "name"));
    });
}

weft_status weft_schedule_fixed_step(weft_schedule* schedule, const char* first, const char* last,
                                     float delta, uint32_t max_ticks) {
    return guarded(__func__, [&] {
        schedule_of(schedule).fixed_step({required(first, "first")}, {required(last, "last")},
                                         {delta, max_ticks});
    });
}

weft_status weft_schedule_check(weft_schedule* schedule) {
    return guarded(__func__, [&] { schedule_of(schedule).check(); });
}

weft_status weft_schedule_step(weft_schedule* schedule, float delta) {
    return guarded(__func__, [&] {
        Schedule& target = schedule_of(schedule);
        ++schedule->steps_under_way;
        const detail::Finally end{[&] { --schedule->steps_under_way; }};
        // The functions that release contexts run inside the step as well.
        const CallbackScope scope{schedule->alias.weak.view()};
        target.step(delta);
    });
}

weft_status weft_system_add(weft_schedule* schedule, const weft_system_desc* desc) {
    return guarded(__func__, [&] { install(schedule, desc, add_system); });
}

weft_status weft_system_add_join(weft_schedule* schedule, const weft_system_desc* desc,
                                 const weft_join* join) {
    return guarded(__func__, [&] {
        install(schedule, desc,
                [&](Schedule& target, const weft_system_desc& given, Script script) {
                    return add_join_system(target, given, join_of(join), std::move(script));
                });
    });
}

weft_status weft_system_before(weft_schedule* schedule, const char* system, const char* other) {
    return change_named(__func__, schedule, system,
                        [&](auto named) { named.before(required(other, "other")); });
}

weft_status weft_system_after(weft_schedule* schedule, const char* system, const char* other) {
    return change_named(__func__, schedule, system,
                        [&](auto named) { named.after(required(other, "other")); });
}

weft_status weft_system_flush_first(weft_schedule* schedule, const char* system) {
    return guarded(__func__, [&] { system_of(schedule, system).flush_first(); });
}

weft_status weft_system_enable(weft_schedule* schedule, const char* system, bool on) {
    return change_named(__func__, schedule, system, [&](auto named) { named.enable(on); });
}

weft_status weft_system_remove(weft_schedule* schedule, const char* system) {
    return change_named(__func__, schedule, system, [&](auto named) { named.remove(); });
}
