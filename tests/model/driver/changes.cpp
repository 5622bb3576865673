// Operations that change what entities hold, one at a time and in batches.

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

std::string spell(const Driver& d, const char* verb, Entity entity, Id id) {
    return verb + (" " + to_string(entity)) + " " + d.name(id);
}

/// Applies a change to each entity that is still alive.
Outcome for_each_living(Reference& reference, const Entities& entities,
                        const std::function<Outcome(Entity)>& change) {
    const bool strict = std::exchange(reference.strict, false);
    Outcome outcome = Outcome::yes;
    for (const Entity entity : entities) {
        if (outcome == Outcome::yes && reference.alive(entity) && change(entity) == Outcome::error)
            outcome = Outcome::error;
    }
    reference.strict = strict;
    return outcome;
}

}  // namespace

void add_id(Driver& d) {
    const Entity entity = d.pick_entity();
    const Id id = d.choices.one_in(16) ? d.maybe_wildcard(d.pick_held(entity)) : d.pick_id();
    const test::Access& access = d.pick_access(id);
    d.perform({spell(d, "add", entity, id),
               {entity},
               id,
               [&] { return d.reference.add(entity, id); },
               [&] { return access.add(d.world, entity, id); }});
}

void set_value(Driver& d) {
    const Entity entity = d.pick_entity();
    const Id id = d.choices.one_in(4) ? d.pick_held(entity) : d.pick_id();
    const test::Access& access = d.pick_access(id);
    const int value = d.pick_value();
    d.perform({spell(d, "set", entity, id),
               {entity},
               id,
               [&] { return d.reference.set(entity, id, value); },
               [&] {
                   access.set(d.world, entity, id, value);
                   return true;
               }});
}

void emplace_value(Driver& d) {
    using namespace test;
    const Entity entity = d.pick_entity();
    const bool paired = d.choices.one_in(2);
    const Entity owning = d.world.component<Owning>().id();
    const Id id = paired ? pair(d.world.component<Likes>().id(), owning) : Id{owning};
    const int value = d.pick_value();
    d.perform({spell(d, "emplace", entity, id),
               {entity},
               id,
               [&] {
                   return d.reference.has(entity, id) ? Outcome::error
                                                      : d.reference.set(entity, id, value);
               },
               [&] {
                   paired ? d.world.emplace<Pair<Likes, Owning>>(entity, value, -value)
                          : d.world.emplace<Owning>(entity, value, -value);
                   return true;
               }});
}

void ensure_value(Driver& d) {
    const Entity entity = d.pick_entity();
    const Id id = d.world.component<test::Owning>().id();
    // A listener could take the value away between the two halves of the call.
    if (!d.ears.empty() || !d.lookouts.empty()) return;
    const int value = d.pick_value();
    d.perform({spell(d, "ensure", entity, id),
               {entity},
               id,
               [&] {
                   if (!d.reference.has(entity, id)) d.reference.add(entity, id);
                   return d.reference.write(entity, id, value, Change::written);
               },
               [&] {
                   d.world.ensure<test::Owning>(entity) = test::make<test::Owning>(value);
                   return true;
               }});
}

// Single links would seldom build a hierarchy deep enough to put parents after their children.
void grow_tree(Driver& d) {
    Entity child = d.pick_entity();
    for (std::size_t links = 2 + d.choices.below(8); links > 0; --links) {
        const Id id = pair(d.reference.child_of, d.pick_entity());
        d.perform({spell(d, "add", child, id),
                   {child},
                   id,
                   [&] { return d.reference.add(child, id); },
                   [&] { return d.world.add<ChildOf>(child, id.target()); }});
        child = d.choices.one_in(3) ? d.pick_entity() : id.target();
    }
}

void write_value(Driver& d) {
    const Entity entity = d.pick_entity();
    const Id id = d.pick_held(entity);
    if (!d.reference.has_value(id) || !d.world.alive(head(id)) ||
        (id.is_pair() && !d.world.alive(id.target())))
        return;
    const test::Access& access = d.pick_access(id);
    const bool in_place = test::has_addresses(d.world, id) && d.choices.one_in(2);
    const int value =
        in_place || !d.reference.has(entity, id) ? d.pick_value() : d.reference.value(entity, id);
    d.perform({spell(d, in_place ? "get_mut" : "modified", entity, id),
               {entity},
               id,
               [&] {
                   return d.reference.write(entity, id, value,
                                            in_place ? Change::written : Change::overwritten);
               },
               [&] {
                   in_place ? access.write(d.world, entity, id, value)
                            : access.modified(d.world, entity, id);
                   return true;
               }});
}

void remove_id(Driver& d) {
    const Entity entity = d.pick_entity();
    const Id id = d.maybe_wildcard(d.pick_held(entity));
    const test::Access& access = d.pick_access(id);
    d.perform({spell(d, "remove", entity, id),
               {entity},
               id,
               [&] { return d.reference.remove(entity, id); },
               [&] { return access.remove(d.world, entity, id); }});
}

void clear_entity(Driver& d) {
    const Entity entity = d.pick_entity();
    d.perform({"clear " + to_string(entity),
               {entity},
               {},
               [&] { return d.reference.clear(entity); },
               [&] {
                   d.world.clear(entity);
                   return true;
               }});
}

void change_batch(Driver& d) {
    enum How : std::size_t { add, set, remove, destroy };
    const auto how = static_cast<How>(d.choices.below(7) / 2);
    const Filter filter = d.pick_filter();
    const Id id = how == destroy  ? Id{}
                  : how == remove ? d.maybe_wildcard(d.pick_held(d.pick_entity()))
                                  : d.pick_id();
    const int value = d.pick_value();
    const bool ordered = d.choices.one_in(4);
    Query<> query = ordered ? d.query(filter).parents_first() : d.query(filter);
    Entities matches;
    query.collect(matches);
    d.check(!d.exact() ||
                std::set<Entity>(matches.begin(), matches.end()) == d.reference.matches(filter),
            "a query has the wrong matches");
    // One that is being destroyed already counts as dead in the reference.
    if (!d.exact() && how == destroy) d.loosen();

    const std::array<const char*, 4> verbs{"add_all ", "set_all ", "remove_all ", "destroy_all "};
    d.perform({verbs[how] + d.name(id) + (ordered ? " parents_first " : " ") + d.name(filter),
               matches, id,
               [&] {
                   Reference& reference = d.reference;
                   if (how <= set && !reference.usable(id))
                       return matches.empty() ? Outcome::unspecified : Outcome::error;
                   // A strict world refuses the whole batch if it would refuse any of it.
                   const bool adds = how == add || (how == set && !reference.has_value(id));
                   for (const Entity entity : matches) {
                       if (reference.strict && (adds || how == remove) &&
                           reference.has(entity, id) == adds)
                           return Outcome::error;
                   }
                   return for_each_living(reference, matches, [&](Entity entity) {
                       if (how == destroy) return reference.destroy(entity);
                       if (how == remove) return reference.remove(entity, id);
                       return how == add ? reference.add(entity, id)
                                         : reference.set(entity, id, value);
                   });
               },
               [&] {
                   if (how == add) query.add_all(id);
                   if (how == set) test::set_all(d.world, query, id, value);
                   if (how == remove) query.remove_all(id);
                   if (how == destroy) query.destroy_all();
                   return true;
               },
               Call::batch, nullptr, how == destroy});
}

void remove_everywhere(Driver& d) {
    const Id id = d.maybe_wildcard(d.pick_held(d.pick_entity()));
    if (!d.exact()) d.loosen(true);
    Entities holders;
    for (const auto& record : d.reference.entities) {
        if (d.reference.has(record.first, id)) holders.push_back(record.first);
    }
    d.perform({"remove_all " + d.name(id), holders, id,
               [&] {
                   return for_each_living(d.reference, holders,
                                          [&](Entity e) { return d.reference.remove(e, id); });
               },
               [&] {
                   d.world.remove_all(id);
                   return true;
               },
               Call::batch});
}

void define_component(Driver& d) {
    const std::array<Layout, 3> layouts{Layout::paged, Layout::sparse, Layout::fields};
    const std::size_t layout = d.choices.below(3);
    const std::string name = "Defined" + std::to_string(d.defined.size());
    d.defined.push_back(test::define_number(d.world, name.c_str(), layouts[layout]));
    d.log("define layout " + std::to_string(layout) + " -> " + to_string(d.defined.back()));
    d.reference.traits[d.defined.back()].has_value = true;
}

void change_traits(Driver& d) {
    const std::size_t how = d.choices.below(3);
    const Entity id = d.choices.one_in(2) ? d.pick_relation() : head(d.pick_held(d.pick_entity()));
    const bool fatal = !d.choices.one_in(4);
    if (id == d.reference.child_of || !d.reference.alive(id)) return;
    const std::array<const char*, 3> verbs{"exclusive ", "on_target_destroyed ", "on_destroyed "};
    d.perform({verbs[how] + d.name(id) +
                   (how == 0 ? ""
                    : fatal  ? " destroy"
                             : " remove"),
               {},
               id,
               [&] {
                   Reference::Traits& traits = d.reference.traits.at(id);
                   if (how == 0) return d.reference.make_exclusive(id);
                   (how == 1 ? traits.dies_with_target : traits.holders_die) = fatal;
                   return Outcome::yes;
               },
               [&] {
                   const Cleanup cleanup = fatal ? Cleanup::destroy : Cleanup::remove;
                   if (how == 0) d.world.component(id).exclusive();
                   if (how == 1) d.world.component(id).on_target_destroyed(cleanup);
                   if (how == 2) d.world.component(id).on_destroyed(cleanup);
                   return true;
               }});
}

void starve(Driver& d) {
    const std::array operations{
        spawn_one,    spawn_many,    spawn_chosen,    instantiate, destroy_one,   destroy_one,
        compact,      add_id,        set_value,       remove_id,   change_batch,  change_traits,
        change_batch, emplace_value, change_resource, reserve,     merge_matches, ensure_value};
    const Operation operation = d.choices.among(operations);
    d.ration = d.choices.one_in(2) ? 0 : d.choices.below(5);
    operation(d);
    d.ration.reset();
}

}  // namespace weft::model
