// Plans are made piece by piece, and must come out as if each were made whole.

#include <functional>
#include <map>
#include <set>

#include "schedule/common.hpp"
#include "schedule/scheduler.hpp"

namespace schedule_test {
namespace {

std::string name_of(std::size_t i) { return "s" + std::to_string(i); }

struct PlanningCost : testing::Test {
    static constexpr std::size_t many = 3000;

    weft::System add(weft::Phase phase, std::size_t i) {
        switch (i % 4) {
            case 0: return schedule.each(phase, name_of(i), [](Position&) {});
            case 1: return schedule.each(phase, name_of(i), [](const Position&, const Health&) {});
            case 2: return schedule.run(phase, name_of(i), [](Inbox<Hit>) {});
            default: return schedule.run(phase, name_of(i), [] {});
        }
    }
    std::size_t work_of_check() {
        std::size_t& work = weft::detail::Internals::scheduler(schedule).planning_work;
        work = 0;
        schedule.check();
        return work;
    }
    World world;
    Schedule schedule{world};
};

TEST_F(PlanningCost, OfAWholePhaseFollowsItsSize) {
    for (std::size_t i = 0; i < many; ++i) {
        const weft::System system = add(phase::physics, i);
        if (i + 1 != many) system.after(name_of(i + 1));
    }
    EXPECT_LT(work_of_check(), 10 * many);
    EXPECT_EQ(schedule.systems().front().name, name_of(many - 1));
    EXPECT_EQ(work_of_check(), 0U);
}

TEST_F(PlanningCost, OfANewSystemIsThatSystemsAlone) {
    for (std::size_t i = 0; i < many; ++i) add(phase::physics, i);
    schedule.check();
    add(phase::render, many).after(name_of(7));
    EXPECT_LT(work_of_check(), 10U);
    add(phase::physics, many + 1).after(name_of(7)).before(name_of(many)).flush_first();
    EXPECT_LT(work_of_check(), 10U);
}

TEST_F(PlanningCost, OfAChangeOrARemovalStaysInItsPhase) {
    for (std::size_t i = 0; i < many; ++i) add(phase::physics, i);
    const weft::System first = add(phase::render, many);
    const weft::System second = add(phase::render, many + 1);
    schedule.check();
    first.after(name_of(many + 1)).with<Frozen>();
    EXPECT_LT(work_of_check(), 20U);
    second.remove();
    EXPECT_LT(work_of_check(), 10U);
}

TEST_F(PlanningCost, AGraphOfSystemsThatAllConflictIsAChain) {
    for (std::size_t i = 0; i < many; ++i) add(phase::physics, 4 * i);
    const std::string graph = schedule.graphviz();
    EXPECT_EQ(static_cast<std::size_t>(std::ranges::count(graph, '>')), many - 1);
}

/// A system of the reference: what it does to each of two components and one event.
struct Sketch {
    enum Kind { write_a, read_a, write_b, read_b, sends, receives, reads_all, alone, idle, kinds };
    enum Gate { open, on_a, on_all, opaque };

    [[nodiscard]] bool writes() const { return kind == write_a || kind == write_b; }
    [[nodiscard]] bool gate_reads(const Sketch& other) const {
        return (gate == on_a && other.kind == write_a) || (gate == on_all && other.writes());
    }
    [[nodiscard]] bool waits_for(const Sketch& earlier) const {
        const bool same = kind <= read_b && earlier.kind <= read_b && kind / 2 == earlier.kind / 2;
        return (same && (writes() || earlier.writes())) ||
               (kind == receives && earlier.kind == sends) ||
               (kind == reads_all && earlier.writes()) || (earlier.kind == reads_all && writes()) ||
               kind == alone || earlier.kind == alone || flushes || gate == opaque ||
               gate_reads(earlier) || after.contains(earlier.name) || earlier.before.contains(name);
    }
    [[nodiscard]] bool keeps_behind(const Sketch& earlier) const {
        return (kind == sends && (earlier.kind == sends || earlier.kind == receives)) ||
               earlier.flushes || earlier.gate == opaque || earlier.gate_reads(*this);
    }

    std::string name;
    Kind kind = idle;
    Gate gate = open;
    bool flushes = false;
    std::set<std::string> before, after;
};

weft::System add_sketch(Schedule& schedule, const Sketch& sketch) {
    const auto add = [&](auto callback) {
        return schedule.run(phase::input, sketch.name, callback);
    };
    const std::function<weft::System()> adders[] = {
        [&] { return add([](Lookup<Position>) {}); },
        [&] { return add([](const weft::Query<const Position>&) {}); },
        [&] { return add([](Res<Score>) {}); },
        [&] { return add([](Res<const Score>) {}); },
        [&] { return add([](Outbox<Hit>) {}); },
        [&] { return add([](Inbox<Hit>) {}); },
        [&] { return add([](const World&) {}); },
        [&] { return add([](World&) {}); },
        [&] { return add([] {}); }};
    const weft::System system = adders[sketch.kind]();
    if (sketch.gate == Sketch::on_a) system.run_if([](Lookup<const Position>) { return true; });
    if (sketch.gate == Sketch::on_all) system.run_if([](const World&) { return true; });
    if (sketch.gate == Sketch::opaque) system.run_if([] { return true; });
    return sketch.flushes ? system.flush_first() : system;
}

using Plan = std::vector<std::pair<std::string, std::uint32_t>>;

// Compares every system with every other. Empty for a cycle.
Plan plan_of(std::vector<Sketch> left) {
    std::vector<Sketch> placed;
    Plan plan;
    while (!left.empty()) {
        const auto next = std::ranges::find_if(left, [&](const Sketch& system) {
            return std::ranges::none_of(left, [&](const Sketch& other) {
                return system.after.contains(other.name) || other.before.contains(system.name);
            });
        });
        if (next == left.end()) return {};
        std::uint32_t wave = 0;
        for (std::size_t i = 0; i < placed.size(); ++i) {
            if (next->keeps_behind(placed[i])) wave = std::max(wave, plan[i].second);
            if (next->waits_for(placed[i])) wave = std::max(wave, plan[i].second + 1);
        }
        plan.emplace_back(next->name, wave);
        placed.push_back(*next);
        left.erase(next);
    }
    return plan;
}

Plan plan_of(const weft::detail::Vector<weft::detail::SystemRecord*>& systems) {
    Plan plan;
    for (const auto* system : systems) plan.emplace_back(system->name.view(), system->wave);
    return plan;
}

Plan by_wave(const Plan& plan) {
    std::multimap<std::uint32_t, std::string> waves;
    for (const auto& [name, wave] : plan) waves.emplace(wave, name);
    Plan sorted;
    for (const auto& [wave, name] : waves) sorted.emplace_back(name, wave);
    return sorted;
}

void change_at_random(Schedule& schedule, std::vector<Sketch>& sketches, std::minstd_rand& random) {
    const std::string name = name_of(random() % 24);
    auto own = std::ranges::find(sketches, name, &Sketch::name);
    if (own == sketches.end()) {
        Sketch& added = sketches.emplace_back();
        added.name = name;
        added.kind = static_cast<Sketch::Kind>(random() % Sketch::kinds);
        if (random() % 4 == 0) added.gate = static_cast<Sketch::Gate>(random() % 4);
        added.flushes = random() % 12 == 0;
        add_sketch(schedule, added);
        own = sketches.end() - 1;
    } else if (random() % 4 != 0) {
        schedule.system(name).remove();
        sketches.erase(own);
        return;
    }
    const std::string other = sketches[random() % sketches.size()].name;
    const auto how = random() % 5;
    if (other == name || how > 1) return;
    (how == 0 ? own->before : own->after).insert(other);
    how == 0 ? schedule.system(name).before(other) : schedule.system(name).after(other);
}

TEST(Planning, AfterAnyChangesIsThatOfComparingEveryPair) {
    for (unsigned seed = 1; seed <= 20; ++seed) {
        std::minstd_rand random{seed};
        World world;
        Schedule schedule{world};
        std::vector<Sketch> sketches;
        for (int round = 0; round < 100; ++round) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
            for (auto left = 1 + random() % 3; left != 0; --left)
                change_at_random(schedule, sketches, random);
            const Plan expected = plan_of(sketches);
            if (expected.size() != sketches.size()) {
                ASSERT_THAT(error_of(ErrorCode::schedule, [&] { schedule.check(); }),
                            HasSubstr("cycle"));
                continue;
            }
            EXPECT_THAT(schedule.graphviz(), Not(HasSubstr("label=\"\"")));
            const auto& planned = weft::detail::Internals::scheduler(schedule).phases[0];
            ASSERT_EQ(plan_of(planned.order), expected);
            ASSERT_EQ(plan_of(planned.by_wave), by_wave(expected));
        }
    }
}

TEST(Planning, ChecksAnOldConstraintAgainstANewSystemOfThatName) {
    World world;
    Schedule schedule{world};
    schedule.run(phase::physics, "a", [] {}).after("b");
    schedule.run(phase::input, "b", [] {}).remove();
    schedule.check();
    schedule.run(phase::render, "b", [] {});
    EXPECT_THAT(error_of(ErrorCode::schedule, [&] { schedule.check(); }),
                HasSubstr("\"a\" is to run after \"b\", but its phase"));
}

}  // namespace
}  // namespace schedule_test
