// Puts each phase's systems in the order of a single thread, and then in waves. New systems go on
// the end of their phase's plan, unless one must precede a system that is already there. Any other
// change to a phase has its plan forgotten, and no other's.

#include <algorithm>
#include <utility>

#include "schedule/scheduler.hpp"

namespace weft::detail {
namespace {

void measure_footprints(SystemRecord& system) {
    system.footprint.clear();
    system.condition_footprint.clear();
    system.leads_opaque_group = false;
    if (system.query) system.footprint.add(*system.query, true);
    system.callback.add_uses(system.footprint);
    for (const Callback* condition : system.conditions)
        condition->add_uses(system.condition_footprint);
}

std::string why_not_parallel(const Storage& storage, const SystemRecord& system) {
    if (!system.query)
        return "it has no entities of its own to split. Add it with each() or spans().";
    if (system.callback.is_stateful()) {
        return "its callback is mutable, so every call could write the same captures. Make it "
               "const, or drop parallel().";
    }
    for (const QueryParameter* query : system.callback.queries) {
        for (const Term& term : query->spec.terms()) {
            if (term.reader == nullptr) continue;
            return "every call would consume the changes to " + spell(storage, term.key) +
                   " of one Query parameter. Filter the system's own query, or drop parallel().";
        }
    }
    std::string problem = why_unsplittable(*system.query);
    return problem.empty() ? why_it_races(storage, system.footprint) : problem;
}

// A timer, or what has been seen of a resource, can move on at one rate only.
std::string why_no_common_rate(const GroupRecord& group, const SystemRecord& system) {
    const SystemRecord& first = *group.members[0];
    const auto follows = [](const Callback* condition) { return !condition->changes.empty(); };
    if (first.phase.fixed == system.phase.fixed ||
        !(group.timer || std::ranges::any_of(group.conditions, follows)))
        return {};
    return "The " + group.spell() + " has a timer or resource_changed(), but its systems " +
           first.name.quoted() + " and " + system.name.quoted() +
           " do not share one fixed step. Make a group for each rate.";
}

std::string spell_wish(const Constraint& constraint) {
    return "The " + constraint.owner.spell() + " is to run " +
           (constraint.before ? "before " : "after ") + constraint.other.quoted();
}

/// Plans the systems that one phase's plan lacks.
class Planner {
public:
    Planner(Scheduler& scheduler, PhaseRecord& phase)
        : scheduler_(scheduler), phase_(phase), heap_(scheduler.state.heap) {}

    std::string run() {
        Finally undo{[&] { phase_.forget_plan(); }};
        std::string problem = gather();
        if (problem.empty() && precedes_plan_) {
            phase_.forget_plan();
            problem = gather();
        }
        if (problem.empty()) problem = put_in_order();
        if (!problem.empty()) return problem;
        put_in_waves();
        phase_.planned_through = fresh_.back()->serial;
        undo.dismiss();
        return {};
    }

private:
    /// Both ends are places in `fresh_`.
    struct Arrow {
        std::size_t from;
        std::size_t to;
    };

    std::string gather() {
        fresh_.clear();
        for (auto at = phase_.systems.upper_bound(phase_.planned_through);
             at != phase_.systems.end(); ++at) {
            SystemRecord& system = *at->second;
            fresh_.push_back(&system);
            std::string problem = check(system);
            if (problem.empty()) problem = find_predecessors(system);
            if (!problem.empty()) return problem;
        }
        scheduler_.planning_work += fresh_.size();
        return {};
    }

    std::string check(SystemRecord& system) const {
        // Which groups it leads depends on the order.
        if (system.checked && system.groups.empty()) return {};
        for (const GroupRecord* group : system.groups) {
            if (std::string problem = why_no_common_rate(*group, system); !problem.empty())
                return problem;
        }
        measure_footprints(system);
        const std::string problem =
            system.parallel ? why_not_parallel(scheduler_.state, system) : "";
        if (!problem.empty())
            return "The system " + system.name.quoted() + " cannot be parallel(): " + problem;
        system.checked = true;
        return {};
    }

    std::string find_predecessors(SystemRecord& system) {
        system.predecessors.clear();
        std::string problem = follow_constraints(system, system);
        for (const GroupRecord* group : system.groups) {
            if (problem.empty()) problem = follow_constraints(system, *group);
        }
        return problem;
    }

    // Those that `unit`, which is the system or one of its groups, has given or is named in.
    std::string follow_constraints(SystemRecord& system, const Unit& unit) {
        // A system that is ordered against its own group is ordered against the rest of it.
        const auto misplaced = [&](const Unit& others, bool before) -> const SystemRecord* {
            for (SystemRecord* other : others.members) {
                if (other == &system && (unit.is_group || others.is_group)) continue;
                if (!follow(system, *other, before)) return other;
            }
            return nullptr;
        };
        for (const Constraint* constraint : unit.constraints) {
            if (constraint->suspended) continue;
            const Unit* others = scheduler_.find_unit(constraint->other.view());
            if (others == nullptr && constraint->optional) continue;
            if (others == nullptr) {
                return spell_wish(*constraint) +
                       ", but no system has that name. Add it, or correct the name.";
            }
            if (const SystemRecord* other = misplaced(*others, constraint->before))
                return wrong_phase(*constraint, system, *other);
        }
        for (auto [at, end] = scheduler_.mentions.equal_range(unit.name.view()); at != end; ++at) {
            const Constraint& constraint = *at->second;
            if (constraint.suspended) continue;
            if (const SystemRecord* other = misplaced(constraint.owner, !constraint.before))
                return wrong_phase(constraint, *other, system);
        }
        return {};
    }

    // False if their phases are the other way round.
    bool follow(SystemRecord& system, SystemRecord& other, bool before) {
        ++scheduler_.planning_work;
        if (&other.phase != &phase_) return before == (phase_.position < other.phase.position);
        if (before) {
            precedes_plan_ |= other.planned();
        } else {
            system.predecessors.push_back(&other);
        }
        return true;
    }

    static std::string wrong_phase(const Constraint& constraint, const SystemRecord& own,
                                   const SystemRecord& other) {
        const bool direct =
            !constraint.owner.is_group && other.name.view() == constraint.other.view();
        return spell_wish(constraint) + ", but " +
               (direct ? "its phase" : "the phase of " + own.name.quoted()) + " is " +
               own.phase.name.quoted() + " and " +
               (direct ? "the other's" : "that of " + other.name.quoted()) + " is " +
               other.phase.name.quoted() + ". Move one of them to another phase.";
    }

    [[nodiscard]] std::size_t place_of(const SystemRecord& system) const {
        return static_cast<std::size_t>(
            std::ranges::lower_bound(fresh_, system.serial, {}, &SystemRecord::serial) -
            fresh_.begin());
    }

    // Always takes the first added of the systems that wait for no other.
    std::string put_in_order() {
        Vector<Arrow> arrows{heap_};
        Vector<std::size_t> ready{heap_};
        waits_.resize(fresh_.size());
        for (std::size_t i = 0; i < fresh_.size(); ++i) {
            for (const SystemRecord* earlier : fresh_[i]->predecessors) {
                if (earlier->planned()) continue;
                arrows.push_back({place_of(*earlier), i});
                ++waits_[i];
            }
            // Rising, and so a heap already.
            if (waits_[i] == 0) ready.push_back(i);
        }
        std::ranges::sort(arrows, {}, &Arrow::from);
        while (!ready.empty()) {
            std::ranges::pop_heap(ready, std::greater{});
            const std::size_t next = ready.pop_back();
            phase_.order.push_back(fresh_[next]);
            for (const Arrow* arrow = std::ranges::lower_bound(arrows, next, {}, &Arrow::from);
                 arrow != arrows.end() && arrow->from == next; ++arrow) {
                if (--waits_[arrow->to] != 0) continue;
                ready.push_back(arrow->to);
                std::ranges::push_heap(ready, std::greater{});
            }
        }
        scheduler_.planning_work += fresh_.size() + arrows.size();
        return phase_.order.size() == phase_.systems.size() ? "" : describe_cycle();
    }

    // Every system that is left has a predecessor that is left, so following those ends in a cycle.
    [[nodiscard]] std::string describe_cycle() const {
        const auto is_left = [&](const SystemRecord* system) {
            return !system->planned() && waits_[place_of(*system)] != 0;
        };
        Vector<const SystemRecord*> waits_for{heap_};
        for (const SystemRecord* system : fresh_) {
            waits_for.push_back(
                is_left(system) ? *std::ranges::find_if(system->predecessors, is_left) : nullptr);
        }
        const SystemRecord* start = *std::ranges::find_if(fresh_, is_left);
        for (std::size_t i = phase_.order.size(); i < phase_.systems.size(); ++i)
            start = waits_for[place_of(*start)];
        std::string text = "The systems' order has a cycle: " + start->name.quoted();
        const SystemRecord* next = start;
        do {
            text += next == start ? " is to run after " : ", which is to run after ";
            next = waits_for[place_of(*next)];
            text += next->name.quoted();
        } while (next != start);
        return text + ". Drop one before() or after().";
    }

    void put_in_waves() {
        Vector<SystemRecord*>& by_wave = phase_.by_wave;
        std::size_t old = by_wave.size();

        Vector<std::size_t> added{heap_};
        for (std::size_t i = old; i < phase_.order.size(); ++i) {
            SystemRecord& system = *phase_.order[i];
            system.place = static_cast<std::uint32_t>(i);
            scheduler_.planning_work += phase_.waves.place(system);
            phase_.has_flushes |= system.flushes();
            phase_.has_lanes |= system.has_lanes;
            added.push_back(i);
        }
        std::ranges::sort(added, {},
                          [&](std::size_t i) { return std::pair{phase_.order[i]->wave, i}; });
        // Merges from the back, so that each of the old ones moves at most once.
        by_wave.resize(phase_.order.size());
        while (!added.empty()) {
            SystemRecord* system = phase_.order[added.pop_back()];
            SystemRecord** const end = by_wave.begin() + old;
            SystemRecord** const place = std::ranges::upper_bound(
                by_wave.begin(), end, system->wave, {}, &SystemRecord::wave);
            std::copy_backward(place, end, end + added.size() + 1);
            place[added.size()] = system;
            old = static_cast<std::size_t>(place - by_wave.begin());
        }
    }

    Scheduler& scheduler_;
    PhaseRecord& phase_;
    Heap& heap_;
    /// The systems to plan, as added; and for each, how many of those it still waits for.
    Vector<SystemRecord*> fresh_{heap_};
    Vector<std::size_t> waits_{heap_};
    bool precedes_plan_ = false;
};

}  // namespace

std::string try_plan(Scheduler& scheduler) {
    if (scheduler.stepping) return {};
    scheduler.sweep();
    for (PhaseRecord* phase : scheduler.phases) {
        if (phase->order.size() == phase->systems.size()) continue;
        if (std::string problem = Planner{scheduler, *phase}.run(); !problem.empty())
            return problem;
    }
    return {};
}

void plan(Scheduler& scheduler) {
    if (std::string problem = try_plan(scheduler); !problem.empty())
        scheduler.state.fail(ErrorCode::schedule, std::move(problem));
}

}  // namespace weft::detail
