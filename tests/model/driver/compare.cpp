// How the driver holds the world against the reference, between calls.

#include <algorithm>

#include "driver.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

template <class Range> Entities to_list(Range&& range) {
    Entities list;
    for (const Entity entity : range) list.push_back(entity);
    return list;
}

/// Every ordinary entity, hidden or not.
std::set<Entity> census(World& world) {
    std::set<Entity> all;
    const auto enter = [&](Entity entity) { all.insert(entity); };
    const Id disabled = world.component<Disabled>().id();
    world.query<>().each(enter);
    world.query<>().with(disabled).each(enter);
    for (const Query<>& prefabs :
         {world.query<>().with<Prefab>(), world.query<>().with<Prefab>().with(disabled)}) {
        prefabs.each([&](Entity prefab) {
            if (!all.insert(prefab).second) return;
            for (const Entity below : world.descendants(prefab)) enter(below);
        });
    }
    return all;
}

}  // namespace

void Driver::settle() {
    if (report.fault.empty()) {
        if (loose_) adopt_world();
        // Looking at everything after every call would leave little time for large worlds.
        if (reference.entities.size() < 40 || ++settlements_ % 8 == 0) {
            compare_all();
        } else {
            check(world.size() == reference.entities.size(), "size() is wrong");
            for (const Entity entity : touched_) compare(entity, true);
        }
        settle_ears();
        settle_lookouts();
        if (const char* fault = indexes ? indexes->audit() : nullptr) check(false, fault);
    }
    reference.journal.clear();
    touched_.clear();
    calls_ = 0;
    loose_ = all_loose_ = false;
}

void Driver::compare_all() {
    if (!report.fault.empty()) return;
    world.validate();
    check(world.size() == reference.entities.size(), "size() is wrong");
    check(test::number_in(world.find_resource<test::Owning>()) == reference.resource,
          "the resource is wrong");
    for (const auto& record : reference.entities) compare(record.first, true);
    for (const Entity entity : touched_) {
        if (reference.entities.count(entity) == 0) compare(entity, true);
    }
}

void Driver::compare(Entity entity, bool ordered) {
    const bool alive = reference.alive(entity);
    check(world.alive(entity) == alive, alive ? "should be alive" : "should be dead", entity);
    if (!report.fault.empty() || reference.entities.count(entity) == 0) return;
    check(!world.being_destroyed(entity), "is still being destroyed", entity);

    const Reference::Record& record = reference.entities.at(entity);
    const std::vector<Id> ids = world.ids(entity);
    for (const Id id : ids) check(record.count(id) != 0, "holds an id too many", entity, id);
    for (const auto& [id, held] : record) {
        check(world.has(entity, id), "lacks an id", entity, id);
        if (!report.fault.empty()) return;
        check(test::untyped().read(world, entity, id) == held.value, "has a wrong value", entity,
              id);
        if (!ordered || !id.is_pair()) continue;
        check(to_list(world.targets(entity, id.relation())) ==
                  reference.targets(entity, id.relation()),
              "has its targets out of order", entity, id);
        // One source speaks for all.
        if (*world.sources(id.target(), id.relation()).begin() != entity) continue;
        check(to_list(world.sources(id.target(), id.relation())) ==
                  reference.sources(id.target(), id.relation()),
              "is among sources that are wrong or out of order", entity, id);
    }
    check(ids.size() == record.size(), "ids() is wrong", entity);
}

/// The touched entities, and whatever is connected with them by ids.
std::set<Entity> Driver::suspects() const {
    std::set<Entity> found;
    Entities queue;
    const auto reach = [&](Entity entity) {
        const auto traits = reference.traits.find(entity);
        if (!entity || (traits != reference.traits.end() && traits->second.permanent)) return;
        if (found.insert(entity).second) queue.push_back(entity);
    };
    for (const Entity entity : touched_) reach(entity);
    for (const auto& traits : reference.traits) {
        if (all_loose_) reach(traits.first);
    }
    while (!queue.empty()) {
        const Entity entity = queue.back();
        queue.pop_back();
        if (reference.uses.count(entity) != 0) {
            for (const auto& use : reference.uses.at(entity)) reach(use.first);
        }
        if (reference.entities.count(entity) == 0) continue;
        for (const auto& held : reference.entities.at(entity)) {
            reach(head(held.first));
            reach(held.first.target());
        }
    }
    return found;
}

void Driver::adopt_world() {
    log("(loosened)");
    world.validate();
    std::set<Entity> unsure = suspects();
    for (const auto& record : reference.entities) {
        if (unsure.count(record.first) == 0) compare(record.first, false);
    }

    const std::set<Entity> living = census(world);
    reference.entities.clear();
    reference.uses.clear();
    std::erase_if(reference.traits, [&](const auto& entry) { return !world.alive(entry.first); });
    for (const Entity entity : living) {
        const bool is_new = reference.issued.emplace(entity, reference.issued.size()).second;
        if (is_new) unsure.insert(entity);
        check(reference.alive(entity) || unsure.count(entity) != 0, "came back to life", entity);
        reference.entities[entity];
        reference.traits.emplace(entity, reference.last_traits[entity]);
    }
    for (const Entity component : defined) {
        if (world.alive(component))
            reference.traits.emplace(component, reference.last_traits[component]);
    }

    for (const Entity entity : living) {
        for (const Id id : world.ids(entity)) {
            check(reference.usable(id), "holds an id with a dead half", entity, id);
            if (!report.fault.empty()) return;
            check(!id.is_pair() || !reference.traits.at(id.relation()).exclusive ||
                      !reference.has(entity, pair(id.relation(), any)),
                  "has two targets of an exclusive relation", entity, id);
            if (id.relation() == reference.child_of) {
                for (Entity above = id.target(); above; above = reference.parent(above)) {
                    check(above != entity, "is its own ancestor", entity);
                }
            }
            if (!report.fault.empty()) return;
            reference.insert(entity, id, test::untyped().read(world, entity, id));
        }
    }

    adopt_link_order();
    for (auto& [key, reader] : reference.readers) {
        for (const Entity entity : unsure) {
            reader.certain.erase(entity);
            reader.possible.insert(entity);
        }
    }
}

void Driver::adopt_link_order() {
    std::set<Id> ranked;
    for (auto& [entity, record] : reference.entities) {
        for (auto& [id, held] : record) {
            if (!id.is_pair()) continue;
            const Entities targets = to_list(world.targets(entity, id.relation()));
            held.target_rank = static_cast<std::uint64_t>(
                std::find(targets.begin(), targets.end(), id.target()) - targets.begin());
            if (!ranked.insert(id).second) continue;
            std::uint64_t rank = 0;
            for (const Entity source : world.sources(id.target(), id.relation())) {
                check(reference.has(source, id), "is a source without the pair", source, id);
                if (report.fault.empty()) reference.entities.at(source).at(id).source_rank = rank++;
            }
        }
    }
}

void Driver::settle_ears() {
    std::erase_if(ears, [](const auto& ear) { return !ear->connected; });
    for (const auto& ear : ears) {
        // Between two changes to one value, a listener may rightly see either.
        std::map<Change, int> surplus;
        const auto tally = [&](Change change, int weight) {
            if (calls_ > 1) change.value = 0;
            surplus[change] += weight;
        };
        for (const Change& change : std::exchange(ear->heard, {})) tally(change, 1);
        for (const Change& change : reference.journal) {
            if (change.kind <= (ear->hears_replacements ? Change::replaced : Change::removed) &&
                head(change.id) == ear->component)
                tally(change, -1);
        }
        for (const auto& [change, count] : surplus) {
            check(loose_ || count >= 0, "a listener missed an event", change.entity, change.id);
            check(loose_ || count <= 0, "a listener heard an event too many", change.entity,
                  change.id);
        }

        std::erase_if(ear->balance, [](const auto& entry) { return entry.second == 0; });
        for (const auto& [use, count] : ear->balance) {
            check(count == 1 && reference.has(use.first, use.second),
                  "on_add and on_remove are out of balance", use.first, use.second);
        }
        if (!reference.alive(ear->component)) continue;
        for (const auto& use : reference.uses[ear->component]) {
            check(head(use.second) != ear->component || ear->balance.count(use) != 0,
                  "on_add was never heard", use.first, use.second);
        }
    }
}

void Driver::settle_lookouts() {
    std::erase_if(lookouts, [](const auto& lookout) { return !lookout->watch; });
    for (const auto& lookout : lookouts) {
        Lookout::State& state = lookout->expected;
        const std::set<Entity> before =
            std::exchange(state.members, reference.matches(lookout->filter));
        std::size_t crossings = 0;
        for (const Entity entity : state.members) {
            check(lookout->watch->contains(entity), "a watch lacks a member", entity);
            if (before.count(entity) != 0) continue;
            ++crossings;
            if (state.exited.erase(entity) == 0) state.entered.insert(entity);
        }
        for (const Entity entity : before) {
            if (state.members.count(entity) != 0) continue;
            check(!lookout->watch->contains(entity), "a watch kept a member", entity);
            ++crossings;
            if (state.entered.erase(entity) == 0) state.exited.insert(entity);
        }
        check(lookout->watch->size() == state.members.size(), "a watch has the wrong size");

        const std::size_t reports = std::exchange(lookout->reports, 0);
        if (!lookout->has_callbacks) continue;
        check(lookout->reported == state.members, "a watch's callbacks missed an entry or an exit");
        check(loose_ || calls_ > 1 || !indivisible_ || reports == crossings,
              "a watch showed a state in between");
    }
}

}  // namespace weft::model
