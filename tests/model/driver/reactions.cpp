// Operations on listeners and watches.

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

Temper pick_temper(Driver& d) {
    const std::array<Temper, 4> tempers{Temper::passive, Temper::meddling, Temper::meddling,
                                        Temper::throwing};
    return d.choices.among(tempers);
}

void hear(Driver& d, Ear& ear, Change::Kind kind, test::Heard heard) {
    if (!d.in_call()) return;
    const Id id = heard.target ? pair(ear.component, heard.target) : Id{ear.component};
    const std::array<const char*, 3> signals{"on_add ", "on_change ", "on_remove "};
    if (ear.temper != Temper::passive)
        d.log(signals[kind] + to_string(heard.entity) + " " + d.name(id));
    d.check(ear.connected, "a listener was called after it was disconnected", heard.entity, id);
    d.witness(heard.entity);
    ear.heard.push_back({kind, heard.entity, id, test::number_in(heard.value)});
    ear.balance[{heard.entity, id}] += kind == Change::added ? 1 : kind == Change::removed ? -1 : 0;
    if (kind == Change::removed) d.unfinished();
    d.react(ear.temper, heard.target && d.choices.one_in(2) &&
                                (heard.target.index() < 0xF0000000 || heard.target.is_local())
                            ? heard.target
                            : heard.entity);
    // The value must have outlasted whatever that did.
    test::number_in(heard.value);
}

void hear_replacement(Driver& d, Ear& ear, test::Heard now, const void* before) {
    const Id id = now.target ? pair(ear.component, now.target) : Id{ear.component};
    if (ear.temper != Temper::passive)
        d.log("on_replace " + to_string(now.entity) + " " + d.name(id));
    const int old_number = test::number_in(before);
    const int new_number = test::number_in(now.value);
    ear.heard.push_back({Change::replaced, now.entity, id, old_number});
    d.react(ear.temper, now.entity);
    d.check(test::number_in(before) == old_number && test::number_in(now.value) == new_number,
            "the values changed under an on_replace listener", now.entity, id);
}

void see(Driver& d, Lookout& lookout, bool entering, Entity entity) {
    if (!d.in_call()) return;
    if (lookout.temper != Temper::passive)
        d.log((entering ? "on_enter " : "on_exit ") + to_string(entity));
    d.check(lookout.watch.has_value(), "a watch was heard after its destruction", entity);
    d.witness(entity);
    ++lookout.reports;
    const bool news =
        entering ? lookout.reported.insert(entity).second : lookout.reported.erase(entity) != 0;
    d.check(
        news,
        entering ? "a watch reported an entry twice" : "a watch reported the exit of a stranger",
        entity);
    if (!entering) d.unfinished();
    d.react(lookout.temper, entity);
}

}  // namespace

void Ear::start_from(Reference& reference) {
    balance.clear();
    for (const auto& use : reference.uses[component]) {
        if (head(use.second) == component) balance[use] = 1;
    }
}

void connect_ear(Driver& d) {
    const Id id = d.pick_held(d.pick_entity());
    if (!d.reference.usable(id) || !d.world.alive(head(id))) return;
    d.log("listen to " + d.name(head(id)));
    if (d.in_call()) {
        // Which of the events under way it hears is open, so it only disturbs the list.
        d.world.component(head(id)).on_add([](Entity) {});
        d.world.component(head(id)).on_remove([](Entity) {});
        return;
    }
    Ear* ear = d.ears.emplace_back(std::make_unique<Ear>()).get();
    ear->component = head(id);
    ear->temper = pick_temper(d);
    ear->start_from(d.reference);
    const test::Access& access = d.pick_access(id);
    for (const Change::Kind kind : {Change::added, Change::overwritten, Change::removed}) {
        const auto listener = [&d, kind, ear](test::Heard heard) { hear(d, *ear, kind, heard); };
        ear->connections.emplace_back(
            access.listen(d.world, id, static_cast<test::Signal>(kind), listener));
    }
    ear->hears_replacements = d.choices.one_in(2);
    if (!ear->hears_replacements) return;
    ear->connections.emplace_back(d.world.component(head(id)).on_replace(
        [&d, ear](Entity entity, Entity target, const void* before, const void* now) {
            hear_replacement(d, *ear, {entity, target, now}, before);
        }));
}

void disconnect_ear(Driver& d) {
    if (d.ears.empty()) return;
    Ear& ear = *d.choices.among(d.ears);
    d.log("stop listening to " + d.name(ear.component));
    ear.connections.clear();
    ear.connected = false;
}

void make_lookout(Driver& d) {
    if (d.lookouts.size() >= 4) return;
    Lookout& lookout = *d.lookouts.emplace_back(std::make_unique<Lookout>());
    lookout.serial = d.pick_value();
    lookout.filter = d.pick_filter();
    const std::size_t kin = d.choices.below(8);
    if (kin <= 1) lookout.filter.parent_has = d.world.component<test::Owning>().id();
    if (kin == 2) lookout.filter.ancestor_has = d.world.component<test::Owning>().id();
    if (kin == 3) lookout.filter.below = d.pick_entity();
    lookout.temper = pick_temper(d);
    lookout.has_callbacks = !d.choices.one_in(4);
    d.log("watch " + d.name(lookout.filter));
    lookout.watch =
        lookout.filter.parent_has
            ? Driver::narrow(d.world.query<Parent<const test::Owning>>(), lookout.filter).watch()
        : lookout.filter.ancestor_has
            ? Driver::narrow(d.world.query<Up<const test::Owning>>(), lookout.filter).watch()
            : d.query(lookout.filter).watch();
    lookout.reported = lookout.expected.members = d.reference.matches(lookout.filter);
    if (!lookout.has_callbacks) return;
    lookout.watch->on_enter([&d, &lookout](Entity entity) { see(d, lookout, true, entity); });
    lookout.watch->on_exit([&d, &lookout](Entity entity) { see(d, lookout, false, entity); });
}

void drop_lookout(Driver& d) {
    if (d.lookouts.empty()) return;
    Lookout& lookout = *d.choices.among(d.lookouts);
    d.log("drop watch " + d.name(lookout.filter));
    lookout.watch.reset();
}

void drain_lookout(Driver& d) {
    if (d.lookouts.empty()) return;
    Lookout& lookout = *d.choices.among(d.lookouts);
    if (!lookout.watch) return;
    const bool entries = d.choices.one_in(2);
    d.log((entries ? "drain_entered " : "drain_exited ") + d.name(lookout.filter));
    std::set<Entity>& expected = entries ? lookout.expected.entered : lookout.expected.exited;
    const auto take = [&](Entity entity) {
        d.check(expected.erase(entity) != 0, "a drain gave an entity too many", entity);
    };
    entries ? lookout.watch->drain_entered(take) : lookout.watch->drain_exited(take);
    d.check(expected.empty(), "a drain missed an entity",
            expected.empty() ? Entity{} : *expected.begin());
}

}  // namespace weft::model
