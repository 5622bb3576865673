// Operations on whole subtrees and chains.

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

template <class Relation> void view_up(Driver& d, Filter filter) {
    using test::Owning;
    const Entity relation = d.world.component<Relation>().id();
    const Entity owning = d.world.component<Owning>().id();
    const World& world = d.world;
    std::set<Entity> seen;
    std::size_t with_holder = 0;
    Driver::narrow(world.query<Up<const Owning, Relation>*>(), filter)
        .each([&](Entity entity, auto* up) {
            const Entity holder = d.reference.holder_above(entity, relation, owning);
            d.check((up != nullptr ? &**up : nullptr) == world.find<Owning>(holder),
                    "Up gave the wrong value", entity);
            seen.insert(entity);
            with_holder += holder ? 1U : 0U;
        });
    d.check(seen == d.reference.matches(filter),
            "a query that follows chains has the wrong matches");
    d.check(
        Driver::narrow(world.query<Up<const Owning, Relation>>(), filter).count() == with_holder,
        "Up has the wrong matches");
}

}  // namespace

void view_chains(Driver& d) {
    Filter filter = d.pick_filter();
    const Entity entity = d.pick_entity();
    if (d.choices.one_in(2)) filter.below = entity;
    d.log("chains " + d.name(filter));
    view_up<ChildOf>(d, filter);
    view_up<test::Owes>(d, filter);
    const Id id = pair(d.pick_relation(), d.pick_entity());
    d.check(d.world.has(entity, id) == d.reference.reaches(entity, id), "has() is wrong", entity,
            id);
    d.check(has_direct(d.world, entity, id) == d.reference.has(entity, id), "has_direct() is wrong",
            entity, id);
}

void switch_subtree(Driver& d) {
    const Entity entity = d.pick_entity();
    const bool enabled = !d.choices.one_in(3);
    d.perform({(enabled ? "enable " : "disable ") + to_string(entity),
               {entity},
               {},
               [&] { return d.reference.set_enabled(entity, enabled); },
               [&] {
                   set_enabled(d.world, entity, enabled);
                   return true;
               },
               Call::batch});
}

void reorder_children(Driver& d) {
    const Entity child = d.pick_entity();
    Entities places = d.reference.sources(d.reference.parent(child), d.reference.child_of);
    places.insert(places.end(), {Entity{}, d.pick_entity()});
    const Entity before = d.choices.among(places);
    d.perform({"move_child " + to_string(child) + " before " + to_string(before),
               {child, before},
               {},
               [&] { return d.reference.move_child(child, before); },
               [&] {
                   move_child(d.world, child, before);
                   return true;
               }});
}

}  // namespace weft::model
