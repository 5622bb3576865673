// Random schedules of gated systems, against a plain loop that runs them one at a time.

#include "flow/flow.hpp"
#include "schedule/thread_executor.hpp"

namespace schedule_test {
namespace {

constexpr std::size_t system_count = 12;
constexpr std::size_t group_count = 3;
constexpr int entity_count = 2100;

/// Times are in eighths of a second, so the reference needs no floats.
struct Gate {
    std::optional<Screen> state;
    bool needs_even_score = false;
    bool needs_change = false;
    int period = 0;
    int ticks = 0;
    bool once = false;
};
struct Plan {
    Gate gate;
    std::optional<std::size_t> group;
    enum Act { nothing, scores, requests, requests_for_each } act = nothing;
    Screen wish = Screen::menu;
};
struct Design {
    explicit Design(std::minstd_rand& random) {
        const auto below = [&](int n) { return static_cast<int>(random() % unsigned(n)); };
        const auto gate = [&] {
            Gate made;
            if (below(3) == 0) made.state = Screen{below(3)};
            made.needs_even_score = below(4) == 0;
            made.needs_change = below(4) == 0;
            if (below(3) == 0) (below(2) == 0 ? made.period : made.ticks) = 1 + below(5);
            made.once = below(12) == 0;
            return made;
        };
        for (Gate& group : groups) group = gate();
        for (Plan& plan : systems) {
            plan = {gate(), {}, static_cast<Plan::Act>(below(4)), Screen{below(3)}};
            if (below(2) == 0) plan.group = static_cast<std::size_t>(below(group_count));
        }
    }
    Gate groups[group_count];
    Plan systems[system_count];
};

/// The eighths that each system's run stood for in one step, or -1.
using Runs = std::array<int, system_count>;

struct Reference {
    struct Progress {
        int time = 0;
        int turns = 0;
        bool fired = false;
        bool changed = true;
    };

    int pass(const Gate& gate, Progress& at, int delta) const {
        if ((gate.state && gate.state != screen) || (gate.needs_even_score && score % 2 != 0) ||
            (gate.needs_change && !at.changed) || (gate.once && at.fired))
            return -1;
        at.time += delta;
        if (++at.turns < gate.ticks || at.time < gate.period) return -1;
        const int spent = gate.period != 0 ? at.time / gate.period * gate.period : at.time;
        at = {at.time - spent, 0, true, false};
        return spent;
    }

    Runs step(const Design& design, int delta) {
        entries += next != screen ? 1 : 0;
        screen = next;
        std::optional<int> verdicts[group_count];
        Runs runs;
        for (std::size_t i = 0; i < system_count; ++i) {
            const Plan& plan = design.systems[i];
            int given = delta;
            if (const auto g = plan.group) {
                if (!verdicts[*g]) verdicts[*g] = pass(design.groups[*g], groups[*g], delta);
                given = *verdicts[*g];
            }
            runs[i] = given < 0 ? -1 : pass(plan.gate, systems[i], given);
            if (runs[i] < 0) continue;
            if (plan.act >= Plan::requests) next = plan.wish;
            if (plan.act != Plan::scores) continue;
            ++score;
            for (Progress& group : groups) group.changed = true;
            for (Progress& other : systems) other.changed |= &other != &systems[i];
        }
        return runs;
    }

    Screen screen = Screen::menu;
    Screen next = Screen::menu;
    int score = 0;
    int entries = 0;
    Progress groups[group_count];
    Progress systems[system_count];
};

template <class Handle> void apply_gate(const Gate& gate, const Handle& handle) {
    if (gate.state) handle.in_state(*gate.state);
    if (gate.needs_even_score) handle.run_if([](Res<const Score> s) { return s->points % 2 == 0; });
    if (gate.needs_change) handle.run_if(weft::resource_changed<Score>());
    if (gate.period != 0) handle.every(static_cast<float>(gate.period) / 8);
    if (gate.ticks != 0) handle.every_ticks(static_cast<std::uint32_t>(gate.ticks));
    if (gate.once) handle.once();
}

struct Real {
    Real(const Design& design, weft::Executor& executor) : schedule(world, executor) {
        world.set_resource(Score{0});
        world.set_resource(Health{0});
        for (int x = 1; x <= entity_count; ++x) world.spawn(Position{x});
        world.query<const Position>().each([&](const Position& p) { last_x = p.x; });
        screens.on_exit(Screen::menu, count_entry);
        screens.on_exit(Screen::playing, count_entry);
        screens.on_exit(Screen::paused, count_entry);
        for (std::size_t g = 0; g < group_count; ++g) apply_gate(design.groups[g], group(g));
        for (std::size_t i = 0; i < system_count; ++i) {
            const Plan& plan = design.systems[i];
            const weft::System system = add(i, plan);
            apply_gate(plan.gate, system);
            if (plan.group) group(*plan.group).add(system);
        }
    }
    static void count_entry(World& all) { ++all.resource_mut<Health>().hp; }
    weft::SystemGroup group(std::size_t g) { return schedule.group("group " + std::to_string(g)); }

    weft::System add(std::size_t i, const Plan& plan) {
        const weft::Phase in = i < 8 ? phase::input : phase::render;
        const std::string name = std::to_string(i);
        const auto note = [this, i](Time time) { runs[i] = static_cast<int>(time.delta * 8); };
        if (plan.act == Plan::scores) {
            return schedule.run(in, name, [note](Time time, Res<Score> score) {
                note(time);
                ++score->points;
            });
        }
        if (plan.act == Plan::requests_for_each) {
            const auto request = [this, note, plan](const Position& p, Time time) {
                if (p.x == last_x) note(time);
                if (p.x == last_x || p.x % 100 == 0)
                    screens.request(p.x == last_x ? plan.wish : Screen{p.x % 3});
            };
            return schedule.each(in, name, request).parallel();
        }
        return schedule.run(in, name, [this, note, plan](Time time) {
            note(time);
            if (plan.act == Plan::requests) screens.request(plan.wish);
        });
    }

    World world;
    Schedule schedule;
    Screens screens{schedule, Screen::menu};
    int last_x = 0;
    Runs runs{};
};

void compare_with_reference(unsigned seed, weft::Executor& executor) {
    SCOPED_TRACE(seed);
    std::minstd_rand random{seed};
    const Design design{random};
    Real real{design, executor};
    Reference model;
    weft::History history{real.world, 64};
    std::vector<Reference> frames;
    for (int step = 0; step < 40; ++step) {
        history.capture();
        frames.push_back(model);
        if (random() % 6 == 0) {
            const std::size_t back = random() % std::min<std::size_t>(frames.size(), 4);
            history.rewind(back);
            frames.resize(frames.size() - back);
            model = frames.back();
        }
        if (random() % 5 == 0) real.screens.request(model.next = Screen{step % 3});
        const int delta = static_cast<int>(random() % 7);
        real.runs.fill(-1);
        real.schedule.step(static_cast<float>(delta) / 8);
        ASSERT_EQ(real.runs, model.step(design, delta)) << "in step " << step;
        ASSERT_EQ(real.screens.current(), model.screen);
        ASSERT_EQ(real.screens.next(), model.next);
        ASSERT_EQ(real.world.resource<Health>().hp, model.entries);
    }
}

TEST(FlowModel, GatesTimersAndRequestsMatchAPlainLoopOnAnyExecutor) {
    for (unsigned seed = 1; seed <= 40 && !HasFailure(); ++seed) {
        weft::SerialExecutor serial;
        ShufflingExecutor shuffling{seed};
        ThreadExecutor threads{3};
        compare_with_reference(seed, serial);
        compare_with_reference(seed, shuffling);
        if (seed <= 6) compare_with_reference(seed, threads);
    }
}

}  // namespace
}  // namespace schedule_test
