// Operations that create, destroy and move entities.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

Outcome can_hold(const Reference& reference, const std::vector<Id>& ids) {
    const bool usable =
        std::all_of(ids.begin(), ids.end(), [&](Id id) { return reference.usable(id); });
    const auto is_for_locals = [&](Id id) { return reference.is_for_locals(id); };
    if (!usable || (std::ranges::count(ids, Id{reference.local}) == 0 &&
                    std::ranges::any_of(ids, is_for_locals)))
        return Outcome::error;
    const auto may_clash = [&](Id id) { return reference.is_monogamous(id); };
    return std::any_of(ids.begin(), ids.end(), may_clash) ? Outcome::unspecified : Outcome::yes;
}

/// A call that gives new entities these ids, all with one value.
Call spawning(Driver& d, const std::string& verb, const std::vector<Id>& ids, int value) {
    Call call{verb, {}, {}, [&d, ids] { return can_hold(d.reference, ids); }, nullptr};
    for (const Id id : ids) {
        call.text += " " + d.name(id);
        call.subjects.insert(call.subjects.end(), {head(id), id.target()});
    }
    call.birth = [&d, ids, value](Entity entity) {
        d.reference.spawn(entity);
        for (const Id id : ids) d.reference.set_alone(entity, id, value);
        for (const Id id : ids) d.reference.bring_required(entity, id);
    };
    return call;
}

/// Checks a handle that the world chose, when `before` handles had been issued.
void welcome(Driver& d, Entity entity, std::size_t before) {
    d.witness(entity);
    const auto issue = d.reference.issued.find(entity);
    d.check(issue == d.reference.issued.end() || issue->second >= before,
            "a handle was issued twice", entity);
    d.check((entity.is_local() ||
             (entity.index() >= d.id_range.first && entity.index() < d.id_range.second)) &&
                entity.generation() <= d.options.max_generation,
            "a handle is out of range", entity);
}

/// Traits come along with a copy, and the reference could not learn them from a call that a
/// listener ends.
bool has_traits(const Reference& reference, Entity entity) {
    const auto found = reference.traits.find(entity);
    return found != reference.traits.end() &&
           (found->second.exclusive || found->second.dies_with_target || found->second.holders_die);
}

/// A copy cannot take over a partner from outside its tree.
Outcome can_copy(const Reference& reference, Entity prefab) {
    if (!reference.alive(prefab)) return Outcome::error;
    const auto is_inside = [&](Entity entity) {
        return entity == prefab ||
               std::ranges::count(reference.above(entity, reference.child_of), prefab) != 0;
    };
    for (const auto& [entity, record] : reference.entities) {
        for (const auto& held : record) {
            const bool refused = reference.is_monogamous(held.first) ||
                                 (!entity.is_local() && reference.is_for_locals(held.first));
            if (refused && is_inside(entity) && !is_inside(held.first.target()))
                return Outcome::error;
        }
    }
    return Outcome::yes;
}

/// Enters the copies of a tree in the reference, taking their handles from the world.
/// An `override` other than 0 is the root's Owning.
void copy_tree(Driver& d, Entity prefab, Entity instance, int override) {
    Reference& reference = d.reference;
    const Id owning = d.world.component<test::Owning>().id();
    std::map<Entity, Entity> copies{{prefab, instance}};
    Entities originals{prefab};
    for (std::size_t i = 0; i < originals.size(); ++i) {
        const Entities children = reference.sources(originals[i], reference.child_of);
        std::size_t count = 0;
        for (const Entity child : d.world.children(copies.at(originals[i]))) {
            if (count < children.size()) copies[children[count]] = child;
            ++count;
        }
        d.check(count == children.size(), "a copy has the wrong children", copies.at(originals[i]));
        if (count != children.size()) return;
        originals.insert(originals.end(), children.begin(), children.end());
    }
    const auto redirected = [&](Entity half) {
        return copies.count(half) != 0 ? copies.at(half) : half;
    };
    for (const Entity original : originals) reference.spawn(copies.at(original));
    for (const Entity original : originals) {
        for (const auto& [id, held] : Reference::Record{reference.entities.at(original)}) {
            if (id == Id{reference.prefab} ||
                (original == prefab && id.relation() == reference.child_of))
                continue;
            if (original == prefab && override != 0 && id == owning) continue;
            const Entity first = redirected(head(id));
            const Id copy = id.is_pair() ? pair(first, redirected(id.target())) : Id{first};
            copies.count(id.target()) != 0
                ? reference.set_one_way(copies.at(original), copy, held.value)
                : reference.set_alone(copies.at(original), copy, held.value);
        }
    }
    if (override != 0) reference.set(instance, owning, override);
}

/// Enters merged entities in the reference, without the ids that name an entity left behind.
void copy_merged(Driver& d, const HandleMap& copies) {
    Reference& reference = d.reference;
    const auto redirected = [&](Entity half) {
        return reference.entities.count(half) != 0 ? copies[half] : half;
    };
    for (const HandleMap::Entry& entry : copies) reference.spawn(entry.copy);
    for (const HandleMap::Entry& entry : copies) {
        for (const auto& [id, held] : reference.entities.at(entry.original)) {
            const Entity first = redirected(head(id));
            const Id copy = id.is_pair() ? pair(first, redirected(id.target())) : Id{first};
            if (reference.usable(copy)) reference.set_one_way(entry.copy, copy, held.value);
        }
    }
    d.adopt_link_order();
}

}  // namespace

void spawn_one(Driver& d) {
    using namespace test;
    const int value = d.pick_value();
    const std::size_t how = d.choices.below(8);
    std::vector<Id> ids;
    if (how == 7) {
        ids = {d.world.component<Paged>().id(), d.world.component<Owning>().id(),
               d.world.component<Frozen>().id()};
    }
    for (std::size_t wanted = how == 7 ? 0 : how % 4; wanted > 0; --wanted) {
        const Id id = d.pick_id();
        if (std::none_of(ids.begin(), ids.end(), [&](Id other) { return head(other) == head(id); }))
            ids.push_back(id);
    }
    const Access& access = d.pick_access(ids.empty() ? Id{} : ids[0]);
    const bool pooled = d.choices.one_in(2);
    const bool local = d.reference.local && d.choices.one_in(3);
    if (local) ids.emplace_back(d.reference.local);

    Call call = spawning(d, "spawn", ids, value);
    call.run = [&] {
        const std::size_t before = d.reference.issued.size();
        const auto object = make<Owning>(value);
        std::vector<const void*> values;
        for (const Id id : ids)
            values.push_back(d.reference.usable(id) && !d.world.is_tag(id) ? &object : nullptr);
        Entity entity;
        if (how == 7 && local) {
            entity = pooled ? d.world.spawn_in(d.world.pool("pool"), make<Paged>(value), object,
                                               Frozen{}, Local{})
                            : d.world.spawn(make<Paged>(value), object, Frozen{}, Local{});
        } else if (how == 7 && pooled) {
            entity = d.world.spawn_in(d.world.pool("pool"), make<Paged>(value), object, Frozen{});
        } else if (how == 7) {
            entity = d.world.spawn(make<Paged>(value), object, Frozen{});
        } else if (ids.size() == 1 && !local) {
            entity = access.spawn(d.world, ids[0], value);
        } else {
            entity = ids.empty() ? d.world.spawn() : d.world.spawn_ids(ids, values);
        }
        welcome(d, entity, before);
        return true;
    };
    d.perform(call);
}

void spawn_many(Driver& d) {
    const std::size_t room = d.capacity - std::min(d.capacity, d.reference.entities.size());
    if (room == 0) return;
    const std::size_t count = d.choices.one_in(2)
                                  ? room - room / 8
                                  : 1 + d.choices.below(std::min<std::size_t>(room, 70));
    const bool local = d.reference.local && d.choices.one_in(3);
    const Id id = local ? d.world.component<test::Paged>().id() : d.pick_id();
    const int value = d.pick_value();
    const test::Access& access = d.pick_access(id);
    std::vector<Id> ids{id};
    if (local) ids.emplace_back(d.reference.local);
    Call call = spawning(d, "spawn " + std::to_string(count) + " of", ids, value);
    call.kind = Call::batch;
    call.run = [&] {
        const std::size_t before = d.reference.issued.size();
        Entities made(count);
        local ? d.world.spawn_n(std::span{made}, test::make<test::Paged>(value), Local{})
              : access.spawn_n(d.world, made, id, value);
        for (const Entity entity : made) welcome(d, entity, before);
        return true;
    };
    d.perform(call);
}

void spawn_chosen(Driver& d) {
    if (!d.exact()) return;
    const std::array<std::size_t, 4> bases{0, 1000, 500'000, 2'000'000'000};
    const auto index = static_cast<std::uint32_t>(d.choices.among(bases) + d.choices.below(64));
    const auto next = d.reference.issued.lower_bound(Entity{index + 1, 0});
    const bool used = next != d.reference.issued.begin() && std::prev(next)->first.index() == index;
    const Entity last = used ? std::prev(next)->first : Entity{index, 0};
    const Entity chosen{index, last.generation() + 1};
    // A dead entity keeps its index until its listeners have returned.
    if (chosen.generation() > d.options.max_generation || (used && d.in_call())) return;

    const int value = d.pick_value();
    Call call = spawning(d, "spawn_at " + to_string(chosen),
                         {d.world.component<test::Owning>().id()}, value);
    call.predict = [&] { return d.reference.alive(last) ? Outcome::error : Outcome::yes; };
    call.run = [&] {
        d.world.spawn_at(chosen, test::make<test::Owning>(value));
        d.witness(chosen);
        return true;
    };
    d.perform(call);
}

void instantiate(Driver& d) {
    const Entity prefab = d.pick_entity();
    if (d.reference.entities.size() > d.capacity) return;
    if (has_traits(d.reference, prefab)) return;
    for (const Entity below : d.world.descendants(prefab)) {
        if (has_traits(d.reference, below) || !d.reference.alive(below)) return;
    }
    if (d.world.alive(prefab) != d.reference.alive(prefab)) return;
    if (!d.exact()) d.loosen(true);
    const bool overriding = d.choices.one_in(2);
    const int value = d.pick_value();
    Entities instances(d.choices.one_in(4) ? 2 : 1);
    d.perform({"instantiate " + std::to_string(instances.size()) + " of " + to_string(prefab),
               {prefab},
               {},
               [&] { return can_copy(d.reference, prefab); },
               [&] {
                   const auto object = test::make<test::Owning>(value);
                   if (instances.size() == 1) {
                       instances[0] = overriding ? d.world.instantiate(prefab, object)
                                                 : d.world.instantiate(prefab);
                   } else if (overriding) {
                       d.world.instantiate_n(std::span{instances}, prefab, object);
                   } else {
                       d.world.instantiate_n(std::span{instances}, prefab);
                   }
                   for (const Entity instance : instances) {
                       d.log("-> " + to_string(instance));
                       if (!d.loosened()) copy_tree(d, prefab, instance, overriding ? value : 0);
                   }
                   // The order in which a copy's pairs to different entities are linked is open.
                   if (!d.loosened() && d.report.fault.empty()) d.adopt_link_order();
                   return true;
               },
               Call::opaque});
}

void merge_matches(Driver& d) {
    const Filter filter = d.pick_filter();
    const std::set<Entity> originals = d.reference.matches(filter);
    if (d.reference.entities.size() > d.capacity) return;
    for (const Entity original : originals) {
        if (has_traits(d.reference, original)) return;
        for (const auto& held : d.reference.entities.at(original)) {
            if (!original.is_local() && d.reference.is_for_locals(held.first)) return;
        }
    }
    const Query<> query = d.query(filter);
    d.perform({"merge " + d.name(filter),
               {},
               {},
               [] { return Outcome::yes; },
               [&] {
                   const HandleMap copies = merge(d.world, query);
                   d.check(copies.size() == originals.size(), "merge() copied the wrong entities");
                   if (!d.loosened() && d.report.fault.empty()) copy_merged(d, copies);
                   return true;
               },
               Call::opaque});
}

void destroy_one(Driver& d) {
    const Entity entity = d.choices.one_in(12) ? d.pick_component() : d.pick_entity();
    d.perform({"destroy " + d.name(entity),
               {entity},
               {},
               [&] { return d.reference.destroy(entity); },
               [&] {
                   const bool destroyed = d.world.destroy(entity);
                   d.check(
                       !d.world.alive(entity) || (d.depth() > 1 && d.world.being_destroyed(entity)),
                       "survived destroy()", entity);
                   return destroyed;
               },
               Call::destruction});
}

void clear_world(Driver& d) {
    if (!d.choices.one_in(4)) return;
    Entities all;
    for (const auto& record : d.reference.entities) all.push_back(record.first);
    d.perform({"clear",
               all,
               {},
               [&] {
                   for (const Entity entity : all) {
                       if (d.reference.alive(entity)) d.reference.destroy(entity);
                   }
                   // A relation may die before the target that would have taken its sources along.
                   d.reference.undecided = true;
                   return Outcome::yes;
               },
               [&] {
                   d.world.clear();
                   for (const Entity entity : all)
                       d.check(!d.world.alive(entity), "survived clear()", entity);
                   return true;
               },
               Call::batch,
               nullptr,
               true});
}

void move_id_range(Driver& d) {
    const std::array<std::uint32_t, 5> firsts{0, 5, 1020, 500'000, 2'000'000'000};
    const std::uint32_t first = d.choices.among(firsts);
    d.id_range = {first, first + 400'000};
    d.log("set_id_range " + std::to_string(first));
    d.world.set_id_range(d.id_range.first, d.id_range.second);
}

void compact(Driver& d) {
    const std::size_t budget = d.choices.one_in(2) ? d.choices.below(100) : ~std::size_t{0};
    const bool locked = d.loops > 0 || d.in_call();
    d.perform({"compact",
               {},
               {},
               [&] { return locked ? Outcome::error : Outcome::yes; },
               [&] { return d.world.compact(budget) <= budget; }});
    if (!locked) d.compare_all();
}

}  // namespace weft::model
