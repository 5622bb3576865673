#include "reference.hpp"

#include <algorithm>

namespace weft::model {
namespace {

Entities in_rank_order(const std::map<std::uint64_t, Entity>& ranked) {
    Entities list;
    for (const auto& [rank, entity] : ranked) list.push_back(entity);
    return list;
}

bool names(const Filter& filter, Id id) {
    const auto in = [id](const std::vector<Id>& ids) {
        return std::count(ids.begin(), ids.end(), id) != 0;
    };
    return in(filter.with) || std::any_of(filter.any_of.begin(), filter.any_of.end(), in);
}

}  // namespace

bool Reference::usable(Id id) const {
    if (!alive(head(id)) || !id.is_pair()) return alive(head(id));
    return traits.at(head(id)).symmetric ? entities.count(id.target()) != 0 : alive(id.target());
}

bool Reference::has_value(Id id) const {
    return usable(id) &&
           (traits.at(head(id)).has_value || (id.is_pair() && traits.at(id.target()).has_value));
}

bool Reference::has(Entity entity, Id id) const {
    const auto record = entities.find(entity);
    if (record == entities.end()) return false;
    for (const auto& held : record->second) {
        if (fits(held.first, id)) return true;
    }
    return false;
}

bool Reference::reaches(Entity entity, Id id) const {
    if (has(entity, id)) return true;
    if (!id.is_pair() || !alive(id.relation()) || !traits.at(id.relation()).transitive)
        return false;
    return std::ranges::count(above(entity, id.relation()), id.target()) != 0;
}

Entities Reference::above(Entity entity, Entity relation) const {
    Entities found = targets(entity, relation);
    std::set<Entity> seen{found.begin(), found.end()};
    for (std::size_t i = 0; i < found.size(); ++i) {
        for (const Entity target : targets(found[i], relation)) {
            if (seen.insert(target).second) found.push_back(target);
        }
    }
    return found;
}

Entity Reference::holder_above(Entity entity, Entity relation, Id id) const {
    for (const Entity other : above(entity, relation)) {
        if (has(other, id)) return other;
    }
    return {};
}

bool Reference::is_for_locals(Id id) const {
    if (!usable(id)) return false;
    const Traits& rules = traits.at(head(id));
    return (head(id).is_local() && rules.holders_die) ||
           (id.target().is_local() && rules.dies_with_target);
}

bool Reference::is_monogamous(Id id) const {
    return id.is_pair() && alive(head(id)) && traits.at(head(id)).symmetric &&
           traits.at(head(id)).exclusive;
}

bool Reference::concerns(const Reader& reader, Entity entity) const {
    return has(entity, reader.id) ||
           (!reader.id.is_pair() && has(entity, pair(reader.id.entity(), any)));
}

Reader Reference::afresh(const Reader& reader) const {
    Reader fresh{reader.kind, reader.id, {}, {}, reader.serial};
    for (const auto& record : entities) {
        if (reader.kind != Change::removed && concerns(reader, record.first))
            fresh.certain.insert(record.first);
    }
    return fresh;
}

Entity Reference::parent(Entity entity) const {
    const auto record = entities.find(entity);
    if (record == entities.end()) return {};
    for (const auto& held : record->second) {
        if (held.first.relation() == child_of) return held.first.target();
    }
    return {};
}

Entities Reference::targets(Entity entity, Entity relation) const {
    std::map<std::uint64_t, Entity> ranked;
    if (entities.count(entity) == 0) return {};
    for (const auto& [id, held] : entities.at(entity)) {
        if (id.is_pair() && id.relation() == relation) ranked[held.target_rank] = id.target();
    }
    return in_rank_order(ranked);
}

Entities Reference::sources(Entity target, Entity relation) const {
    std::map<std::uint64_t, Entity> ranked;
    if (uses.count(target) == 0) return {};
    for (const auto& [holder, id] : uses.at(target)) {
        if (id == pair(relation, target)) ranked[entities.at(holder).at(id).source_rank] = holder;
    }
    return in_rank_order(ranked);
}

bool Reference::matches(Entity entity, const Filter& filter) const {
    const auto held = [&](Id id) { return filter.direct ? has(entity, id) : reaches(entity, id); };
    if (entities.count(entity) == 0) return false;
    if (!std::all_of(filter.with.begin(), filter.with.end(), held)) return false;
    if (std::any_of(filter.without.begin(), filter.without.end(), held)) return false;
    for (const std::vector<Id>& group : filter.any_of) {
        if (std::none_of(group.begin(), group.end(), held)) return false;
    }
    if (filter.parent_has && !has(parent(entity), filter.parent_has)) return false;
    if (filter.ancestor_has && !holder_above(entity, child_of, filter.ancestor_has)) return false;
    if (filter.below && std::ranges::count(above(entity, child_of), filter.below) == 0)
        return false;
    if (held(disabled) && !names(filter, disabled)) return false;
    for (Entity above = entity; above; above = parent(above)) {
        if (has(above, prefab)) return names(filter, prefab);
    }
    return true;
}

std::set<Entity> Reference::matches(const Filter& filter) const {
    std::set<Entity> found;
    for (const auto& record : entities) {
        if (matches(record.first, filter)) found.insert(found.end(), record.first);
    }
    return found;
}

void Reference::spawn(Entity entity) {
    entities[entity];
    traits[entity];
    issued.emplace(entity, issued.size());
    note({Change::born, entity, {}, 0});
    if (entity.is_local()) set_one_way(entity, local, 0);
}

Outcome Reference::add(Entity entity, Id id) {
    return usable(id) && has(entity, id) ? refusal() : set(entity, id, 0);
}

Outcome Reference::set(Entity entity, Id id, int value) {
    const bool had = has(entity, id);
    const Outcome outcome = set_alone(entity, id, value);
    if (!had && outcome == Outcome::yes) bring_required(entity, id);
    return outcome;
}

void Reference::bring_required(Entity entity, Id id) {
    for (const auto& [component, required] : requirements) {
        if (component == id && !has(entity, required)) set(entity, required, 0);
    }
}

Outcome Reference::set_alone(Entity entity, Id id, int value) {
    if (!entity.is_local() && is_for_locals(id) && !has(entity, id)) return Outcome::error;
    const Outcome outcome = set_one_way(entity, id, value);
    if (outcome == Outcome::yes && id.is_pair() && traits.at(id.relation()).symmetric &&
        id.target() != entity) {
        // Whichever partner the target has now is an old one.
        set_one_way(id.target(), pair(id.relation(), entity), value);
    }
    return outcome;
}

Outcome Reference::set_one_way(Entity entity, Id id, int value) {
    if (entities.count(entity) == 0 || !usable(id)) return Outcome::error;
    if (has(entity, id)) {
        if (!has_value(id)) return Outcome::yes;
        note({Change::replaced, entity, id, this->value(entity, id)});
        return write(entity, id, value, Change::overwritten);
    }
    if (id.relation() == child_of) {
        for (Entity above = id.target(); above; above = parent(above)) {
            if (above == entity) return Outcome::error;
        }
    }
    if (id.is_pair() && traits.at(id.relation()).exclusive)
        remove(entity, pair(id.relation(), any));
    insert(entity, id, has_value(id) ? value : 0);
    note({Change::added, entity, id, this->value(entity, id)});
    return Outcome::yes;
}

Outcome Reference::write(Entity entity, Id id, int value, Change::Kind kind) {
    if (!has_value(id) || !has(entity, id)) return Outcome::error;
    entities.at(entity).at(id).value = value;
    note({kind, entity, id, value});
    return Outcome::yes;
}

Outcome Reference::remove(Entity entity, Id id) {
    if (!has(entity, id)) return refusal();
    for (const auto& held : Record{entities.at(entity)}) {
        if (fits(held.first, id)) erase(entity, held.first);
    }
    return Outcome::yes;
}

Outcome Reference::clear(Entity entity) {
    if (entities.count(entity) == 0) return Outcome::error;
    Record& record = entities.at(entity);
    const auto can_go = [&](const auto& held) { return held.first != Id{local}; };
    for (auto held = record.begin(); (held = std::ranges::find_if(record, can_go)) != record.end();)
        erase(entity, held->first);
    return Outcome::yes;
}

Outcome Reference::destroy(Entity entity) {
    if (!alive(entity)) return refusal();
    if (traits.at(entity).permanent) return Outcome::error;
    Entities doomed{entity};
    std::set<Entity> seen{entity};
    for (std::size_t i = 0; i < doomed.size(); ++i) {
        const Entity used = doomed[i];
        for (const auto& [holder, id] : uses[used]) {
            const Traits& rules = traits.at(head(id));
            const bool dies = (head(id) == used && rules.holders_die) ||
                              (id.target() == used && rules.dies_with_target);
            if (dies && (holder.is_local() || !used.is_local()) && seen.insert(holder).second)
                doomed.push_back(holder);
        }
    }
    for (const Entity dying : doomed) {
        // If a relation dies before one of its targets, the pairs go with it and spare the sources.
        undecided |= dying != entity && traits.at(dying).dies_with_target;
        clear(dying);
        if (dying.is_local()) erase(dying, local);
        while (!uses[dying].empty()) erase(uses[dying].begin()->first, uses[dying].begin()->second);
    }
    for (const Entity dead : doomed) {
        entities.erase(dead);
        last_traits[dead] = traits.at(dead);
        traits.erase(dead);
        uses.erase(dead);
        note({Change::died, dead, {}, 0});
    }
    return Outcome::yes;
}

Outcome Reference::increment_all(Id id) {
    for (const Entity entity : matches(Filter{{id}, {}, {}, {}, {}, {}, true}))
        write(entity, id, value(entity, id) + 1, Change::written);
    return Outcome::yes;
}

Outcome Reference::make_exclusive(Entity relation) {
    if (!alive(relation)) return Outcome::error;
    for (const auto& use : uses[relation]) {
        if (targets(use.first, relation).size() > 1) return Outcome::error;
    }
    traits.at(relation).exclusive = true;
    return Outcome::yes;
}

Outcome Reference::set_enabled(Entity entity, bool enabled) {
    if (entities.count(entity) == 0) return Outcome::error;
    const auto put = [&](Entity holder, Id id, bool present) {
        if (has(holder, id) != present) present ? add(holder, id) : remove(holder, id);
    };
    if (enabled && has(entity, disabled) && has(parent(entity), disabled)) {
        put(entity, pair(disabled, entity), true);
        return Outcome::yes;
    }
    Entities waiting{entity};
    while (!waiting.empty()) {
        const Entity next = waiting.back();
        waiting.pop_back();
        const bool by_itself = has(next, disabled) && !has(next, pair(disabled, next));
        if (enabled && by_itself && next != entity) continue;
        put(next, pair(disabled, next), !enabled && !by_itself && next != entity);
        put(next, disabled, !enabled);
        for (const Entity child : sources(next, child_of)) waiting.push_back(child);
    }
    return Outcome::yes;
}

Outcome Reference::move_child(Entity child, Entity before) {
    if (!parent(child) || (before && parent(before) != parent(child))) return Outcome::error;
    if (before == child) return Outcome::yes;
    const Id link = pair(child_of, parent(child));
    const Entities old = sources(parent(child), child_of);
    Entities order = old;
    std::erase(order, child);
    order.insert(std::ranges::find(order, before), child);
    for (const Entity sibling : order) entities.at(sibling).at(link).source_rank = ++links_;
    if (order != old) note({Change::written, child, link, 0});
    return Outcome::yes;
}

void Reference::insert(Entity entity, Id id, int value) {
    ++links_;
    entities.at(entity)[id] = {value, links_, links_};
    uses[head(id)].emplace(entity, id);
    if (id.is_pair()) uses[id.target()].emplace(entity, id);
}

void Reference::erase(Entity entity, Id id) {
    const int last = value(entity, id);
    entities.at(entity).erase(id);
    uses[head(id)].erase({entity, id});
    if (id.is_pair()) uses[id.target()].erase({entity, id});
    note({Change::removed, entity, id, last});
    const Id back = pair(head(id), entity);
    if (id.is_pair() && traits.at(id.relation()).symmetric && has(id.target(), back))
        erase(id.target(), back);
}

void Reference::note(const Change& change) {
    journal.push_back(change);
    for (auto& [key, reader] : readers) {
        if (!fits(change.id, reader.id) && Id{head(change.id)} != reader.id) continue;
        const bool loss = change.kind == Change::removed;
        if (reader.kind == Change::written ? !loss : reader.kind == change.kind) {
            reader.certain.insert(change.entity);
        } else if (loss && reader.certain.erase(change.entity) != 0 &&
                   concerns(reader, change.entity)) {
            // The pair that it lost may or may not be the one that was new.
            reader.possible.insert(change.entity);
        }
    }
}

}  // namespace weft::model
