#include "schedule/waves.hpp"

#include <algorithm>

#include "schedule/records.hpp"

namespace weft::detail {
namespace {

void raise_to(std::uint32_t& floor, std::uint32_t wave) { floor = std::max(floor, wave); }

}  // namespace

std::uint32_t Waves::first_for(const Footprint& footprint) {
    std::uint32_t wave = footprint.reads_all ? world_.read : 0;
    for (const Use& use : footprint.uses) {
        const Floor& floor = floors_[use.thing()];
        raise_to(wave, use.writes ? floor.write : floor.read);
        if (use.writes_state()) raise_to(wave, world_.write);
    }
    return wave;
}

std::uint32_t Waves::join_groups(SystemRecord& system) {
    std::uint32_t wave = 0;
    for (const GroupRecord* group : system.groups) {
        if (!group->has_gate()) continue;
        const SystemRecord* lead = leads_.emplace(group, &system).first->second;
        if (lead != &system) {
            raise_to(wave, lead->wave);
            continue;
        }
        for (const Callback* condition : group->conditions) {
            condition->add_uses(system.condition_footprint);
            system.leads_opaque_group |= condition->takes_nothing();
        }
    }
    return wave;
}

std::size_t Waves::place(SystemRecord& system) {
    const std::uint32_t after_leads = join_groups(system);
    const Footprint& body = system.footprint;
    const Footprint& conditions = system.condition_footprint;
    const bool waits_for_all = system.waits_for_all();
    std::uint32_t wave = std::max(
        {waits_for_all ? end_ : any_, after_leads, first_for(body), first_for(conditions)});
    for (const SystemRecord* earlier : system.predecessors) raise_to(wave, earlier->wave + 1);
    system.wave = wave;

    const std::uint32_t next = wave + 1;
    raise_to(end_, next);
    if (waits_for_all) any_ = system.exclusive ? next : wave;
    if (body.reads_all) raise_to(world_.write, next);
    for (const Use& use : body.uses) {
        Floor& floor = floors_[use.thing()];
        // Events reach their queue after the wave, in the order of their senders.
        raise_to(floor.write, use.kind == Use::Kind::event ? wave : next);
        if (use.writes) raise_to(floor.read, next);
        if (use.writes_state()) raise_to(world_.read, next);
    }
    // A wave's conditions are all tested before any of its systems starts.
    if (conditions.reads_all) raise_to(world_.write, wave);
    for (const Use& use : conditions.uses) raise_to(floors_[use.thing()].write, wave);
    return 2 * (body.uses.size() + conditions.uses.size()) + system.predecessors.size();
}

}  // namespace weft::detail
