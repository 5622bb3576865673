// What a restore leaves of local entities, and the calls that would change an entity's kind.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"

namespace weft::model {
namespace {

bool is_local_holding(Entity holder, Id id) {
    return holder.is_local() || head(id).is_local() || id.target().is_local();
}

/// The entities that are local, or hold something that is.
std::set<Entity> entangled(const Reference& reference) {
    std::set<Entity> found;
    for (const auto& [entity, record] : reference.entities) {
        for (const auto& held : record) {
            if (is_local_holding(entity, held.first)) found.insert(entity);
        }
    }
    return found;
}

void drop_locals(Reference& reference) {
    const auto is_of_local = [](const auto& entry) { return entry.first.is_local(); };
    for (auto& [entity, record] : reference.entities) {
        std::erase_if(
            record, [holder = entity](auto& held) { return is_local_holding(holder, held.first); });
    }
    for (auto& [used, holdings] : reference.uses)
        std::erase_if(holdings, [](auto& use) { return is_local_holding(use.first, use.second); });
    std::erase_if(reference.entities, is_of_local);
    std::erase_if(reference.traits, is_of_local);
    std::erase_if(reference.issued, is_of_local);
}

bool is_displaced(const Reference& reference, Entity holder, Id id) {
    if (!id.is_pair() || !reference.traits.at(head(id)).exclusive) return false;
    const Id some = pair(head(id), any);
    return reference.has(holder, some) ||
           (reference.is_monogamous(id) && reference.has(id.target(), some) &&
            !reference.has(id.target(), pair(head(id), holder)));
}

}  // namespace

void carry_locals(Reference& past, const Reference& present) {
    std::set<Entity> unsure = entangled(past);
    unsure.merge(entangled(present));
    drop_locals(past);
    for (const auto& issue : present.issued) {
        const Entity entity = issue.first;
        if (!entity.is_local()) continue;
        past.issued.emplace(entity, past.issued.size());
        if (!present.alive(entity)) continue;
        past.entities[entity];
        past.traits[entity] = present.traits.at(entity);
    }
    // Oldest first, as a relation may have been exclusive then and not be now.
    std::multimap<std::uint64_t, std::pair<Entity, Id>> holdings;
    for (const auto& [entity, record] : present.entities) {
        for (const auto& [id, held] : record) {
            if (is_local_holding(entity, id))
                holdings.emplace(held.target_rank, std::pair{entity, id});
        }
    }
    for (const auto& [rank, holding] : holdings) {
        const auto [entity, id] = holding;
        if (past.alive(entity) && past.usable(id) && !is_displaced(past, entity, id))
            past.insert(entity, id, present.value(entity, id));
    }
    for (auto& [key, reader] : past.readers) {
        for (const Entity entity : unsure) {
            reader.certain.erase(entity);
            reader.possible.insert(entity);
        }
    }
}

void carry_locals(Lookout::State& past, const Lookout::State& present,
                  const std::set<Entity>& matches) {
    for (const auto part :
         {&Lookout::State::members, &Lookout::State::entered, &Lookout::State::exited}) {
        std::erase_if(past.*part, [](Entity entity) { return entity.is_local(); });
        for (const Entity entity : present.*part) {
            if (entity.is_local()) (past.*part).insert(entity);
        }
    }
    for (const Entity entity : matches) {
        if (past.members.erase(entity) == 0 && past.exited.erase(entity) == 0)
            past.entered.insert(entity);
    }
    for (const Entity entity : std::exchange(past.members, matches)) {
        if (past.entered.erase(entity) == 0) past.exited.insert(entity);
    }
}

void change_kind(Driver& d) {
    const Entity entity = d.pick_entity();
    if (!d.reference.local || !d.reference.alive(entity)) return;
    d.perform({"change the kind of " + to_string(entity),
               {entity},
               {},
               [] { return Outcome::error; },
               [&] {
                   return entity.is_local() ? d.world.remove<Local>(entity)
                                            : d.world.add<Local>(entity);
               }});
}

}  // namespace weft::model
