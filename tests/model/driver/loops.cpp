// Operations that loop, with further operations in their bodies.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

/// Holds one loop to the rules: an entity is visited at most once and only while it matches, always
/// if it matches throughout, and never if it was spawned during the loop.
class Referee {
public:
    using Test = std::function<bool(Entity)>;

    /// `owed` are the entities that match now. They stay owed for as long as they pass
    /// `still_owed`, which by default is `matches`.
    Referee(Driver& d, const Test& matches, std::set<Entity> owed, const Test& still_owed = nullptr)
        : d_(d),
          matches_(matches),
          still_owed_(still_owed ? still_owed : matches),
          owed_(std::move(owed)),
          odds_(1 + owed_.size() / 3) {
        if (!exact_) owed_.clear();
        ++d_.loops;
    }
    Referee(const Referee&) = delete;
    Referee& operator=(const Referee&) = delete;
    ~Referee() { --d_.loops; }

    /// Returns whether the body went on to do something.
    bool visit(Entity entity, bool meddling = true) {
        d_.check(d_.world.alive(entity), "a loop visited a dead entity", entity);
        d_.check(visited_.insert(entity).second, "a loop visited an entity twice", entity);
        if (exact_ && d_.exact()) {
            d_.check(matches_(entity), "a loop visited an entity that does not match", entity);
            d_.check(!d_.report.fault.empty() || d_.reference.issued.at(entity) < issued_,
                     "a loop visited an entity that was spawned during it", entity);
        }
        owed_.erase(entity);
        if (!meddling || d_.loops > 3 || !d_.choices.one_in(odds_)) return false;

        d_.log("at " + to_string(entity));
        const std::size_t before = d_.lapses.size();
        d_.react(Temper::meddling, entity);
        if (!d_.exact()) owed_.clear();
        std::erase_if(owed_, [&](Entity other) { return !still_owed_(other); });
        for (std::size_t i = before; i < d_.lapses.size(); ++i) {
            if (d_.lapses[i] == any) owed_.clear();
            owed_.erase(d_.lapses[i]);
        }
        return true;
    }
    void finish() {
        d_.check(owed_.empty(), "a loop missed an entity",
                 owed_.empty() ? Entity{} : *owed_.begin());
    }
    [[nodiscard]] bool is_owed(Entity entity) const { return owed_.count(entity) != 0; }

private:
    Driver& d_;
    Test matches_;
    Test still_owed_;
    std::set<Entity> owed_;
    std::set<Entity> visited_;
    std::size_t odds_;
    bool exact_ = d_.exact();
    std::size_t issued_ = d_.reference.issued.size();
};

/// Checks the calls that look at a query without running a body.
void inspect_query(Driver& d, const Query<>& query, const std::set<Entity>& expected) {
    const Entity sample = d.pick_entity();
    d.check(query.count() == expected.size() && query.empty() == expected.empty(),
            "count() or empty() is wrong");
    d.check(query.contains(sample) == (expected.count(sample) != 0), "contains() is wrong", sample);
    Entities spanned;
    query.spans([&](std::span<const Entity> run) {
        spanned.insert(spanned.end(), run.begin(), run.end());
    });
    d.check(query.first() == (spanned.empty() ? Entity{} : spanned[0]), "first() is wrong");
    std::sort(spanned.begin(), spanned.end());
    d.check(std::equal(spanned.begin(), spanned.end(), expected.begin(), expected.end()),
            "spans() is wrong");
}

/// An id that both worlds know, preferably one in use.
std::optional<Id> pick_usable(Driver& d) {
    const Id id = d.pick_held(d.pick_entity());
    const bool known = d.reference.usable(id) && d.world.alive(head(id)) &&
                       (!id.is_pair() || d.world.alive(id.target()));
    return known ? std::optional{id} : std::nullopt;
}

}  // namespace

void loop_over_query(Driver& d) {
    if (d.stored_queries.empty() || d.choices.one_in(2)) {
        Filter filter = d.pick_filter();
        d.stored_queries.emplace_back(filter, d.query(filter));
    }
    const std::size_t which = d.choices.one_in(2) ? d.choices.below(d.stored_queries.size())
                                                  : d.stored_queries.size() - 1;
    const Filter& filter = d.stored_queries[which].first;
    Query<>& query = d.stored_queries[which].second;
    const std::set<Entity> expected = d.reference.matches(filter);
    const std::size_t how = d.choices.below(4);
    const std::array<const char*, 4> verbs{"each ", "range-for ", "abandoned range-for ",
                                           "parents_first "};
    d.log(verbs[how] + d.name(filter));
    if (d.exact()) inspect_query(d, query, expected);

    Referee referee{d, [&](Entity entity) { return d.reference.matches(entity, filter); },
                    expected};
    if (how == 0) {
        query.each([&](Entity entity) { referee.visit(entity); });
    } else if (how == 3) {
        bool unchanged = d.exact();
        query.parents_first().each([&](Entity entity) {
            for (Entity above = d.reference.parent(entity); above && unchanged;
                 above = d.reference.parent(above)) {
                d.check(!referee.is_owed(above), "a child came before its ancestor", entity);
            }
            unchanged &= !referee.visit(entity);
        });
    } else {
        for (auto [entity] : query) {
            if (referee.visit(entity) && how == 2) return;
        }
    }
    referee.finish();
}

void loop_over_values(Driver& d) {
    const std::optional<Id> id = pick_usable(d);
    if (!id) return;
    Filter filter{{*id}, {}, {}};
    filter.direct = d.reference.has_value(*id);
    const test::Loop loop = d.choices.one_in(2) ? test::Loop::each : test::Loop::range_for;
    d.log((loop == test::Loop::each ? "each value of " : "range-for over values of ") +
          d.name(*id));
    Referee referee{d, [&](Entity entity) { return d.reference.matches(entity, filter); },
                    d.reference.matches(filter)};
    d.pick_access(*id).loop(d.world, *id, loop, [&](Entity entity, int value) {
        d.check(
            !d.exact() || !d.reference.has(entity, *id) || value == d.reference.value(entity, *id),
            "a loop gave the wrong value", entity, *id);
        referee.visit(entity);
    });
    referee.finish();
}

void loop_over_family(Driver& d) {
    using test::Owning;
    using test::Paged;
    const Filter filter{{}, {}, {}, d.world.component<Owning>().id()};
    const bool ranged = d.choices.one_in(2);
    d.log((ranged ? "range-for " : "each ") + d.name(filter));
    auto query = d.world.query<Parent<const Owning>, const Paged*>();
    if (d.choices.one_in(2)) query = query.parents_first();
    Referee referee{d, [&](Entity entity) { return d.reference.matches(entity, filter); },
                    d.reference.matches(filter)};
    const auto body = [&](Entity entity, Parent<const Owning> up, const Paged* optional) {
        d.check(up.entity() == d.world.parent(entity) &&
                    &*up == d.world.find<Owning>(up.entity()) &&
                    optional == d.world.find<Paged>(entity),
                "a loop gave the wrong value", entity);
        referee.visit(entity);
    };
    if (ranged) {
        for (auto [entity, up, optional] : query) body(entity, up, optional);
    } else {
        query.each(body);
    }
    referee.finish();
}

void loop_over_targets(Driver& d) {
    using namespace test;
    const Entity owes = d.world.component<Owes>().id();
    const Filter filter{{pair(owes, any)}, {}, {}};
    d.log("each target of Owes");
    Referee referee{d, [&](Entity entity) { return d.reference.matches(entity, filter); },
                    d.reference.matches(filter)};
    d.world
        .query<Target<const Owes>, const Frozen*, const Pair<Likes, Owning>*, Parent<const Paged>*,
               Target<const Aims>*>()
        .each([&](Entity entity, Target<const Owes> debt, const Frozen* frozen, const Owning* liked,
                  Parent<const Paged>* up, Target<const Aims>* aim) {
            d.check(
                (up != nullptr ? &**up : nullptr) == d.world.find<Paged>(d.world.parent(entity)) &&
                    (aim != nullptr ? aim->entity() : Entity{}) == d.world.target<Aims>(entity),
                "an optional term is wrong", entity);
            d.check(debt.entity() == d.world.target<Owes>(entity) &&
                        &*debt == d.world.find<Owes>(entity, debt.entity()) &&
                        (frozen != nullptr) == d.world.has<Frozen>(entity) &&
                        liked == d.world.find<Pair<Likes, Owning>>(entity),
                    "a loop gave the wrong value", entity);
            referee.visit(entity);
        });
    referee.finish();
}

void loop_over_links(Driver& d) {
    const Entity holder = d.pick_entity();
    const Id id = d.pick_held(holder);
    if (!id.is_pair() || (id.target().index() >= 0xF0000000 && !id.target().is_local())) return;
    const Entity relation = id.relation();
    const bool outward = d.choices.one_in(2);
    d.log(outward ? "targets " + to_string(holder) + " " + d.name(relation)
                  : "sources " + d.name(id));
    Entities linked = outward ? d.reference.targets(holder, relation)
                              : d.reference.sources(id.target(), relation);
    if (outward && d.exact()) {
        const std::size_t n = d.choices.below(3);
        d.check(d.world.target(holder, relation, n) == (n < linked.size() ? linked[n] : Entity{}),
                "target() is wrong", holder, id);
    }
    std::erase_if(linked, [&](Entity e) { return d.reference.entities.count(e) == 0; });

    Referee referee{d,
                    [&](Entity e) {
                        return outward ? d.reference.has(holder, pair(relation, e))
                                       : d.reference.has(e, id);
                    },
                    {linked.begin(), linked.end()}};
    const auto walk = [&](auto&& range) {
        for (const Entity entity : range) {
            if (entity.index() < 0xF0000000 || entity.is_local()) referee.visit(entity);
        }
    };
    if (outward) {
        walk(d.world.targets(holder, relation));
    } else {
        walk(d.world.sources(id.target(), relation));
    }
    referee.finish();
}

void increment_values(Driver& d) {
    const std::optional<Id> id = pick_usable(d);
    if (!id || !d.reference.has_value(*id)) return;
    const test::Access& access = d.pick_access(*id);
    d.perform({"increment " + d.name(*id),
               {},
               *id,
               [&] { return d.reference.increment_all(*id); },
               [&] {
                   access.increment_all(d.world, *id);
                   return true;
               }});
}

void make_reader(Driver& d) {
    const std::optional<Id> held = pick_usable(d);
    if (!held || *held == Id{d.reference.disabled} || *held == Id{d.reference.prefab}) return;
    const Id id = held->is_pair() && d.choices.one_in(2) ? pair(held->relation(), any) : *held;
    const std::array<Change::Kind, 3> kinds{Change::added, Change::written, Change::removed};
    const Change::Kind kind = d.choices.among(kinds);
    const int key = static_cast<int>(d.choices.below(4));
    d.log("reader " + std::to_string(key) +
          (kind == Change::added     ? " added "
           : kind == Change::written ? " changed "
                                     : " removed ") +
          d.name(id));

    const Query<> all = d.world.query<>();
    d.readers.insert_or_assign(key, kind == Change::added     ? all.added(id)
                                    : kind == Change::written ? all.changed(id)
                                                              : all.removed(id));
    d.reference.readers[key] = d.reference.afresh({kind, id, {}, {}, d.pick_value()});
}

namespace {

int pick_reader(Driver& d) {
    return std::next(d.readers.begin(),
                     static_cast<std::ptrdiff_t>(d.choices.below(d.readers.size())))
        ->first;
}

void pass_of_reader(Driver& d, int key) {
    Query<>& query = d.readers.at(key);
    d.log("pass of reader " + std::to_string(key));
    const Reader taken = d.reference.readers.at(key);
    d.reference.readers.at(key) = {taken.kind, taken.id, {}, {}, taken.serial};

    const auto qualifies = [&](Entity entity) {
        return d.reference.matches(entity, {}) &&
               d.reference.concerns(taken, entity) == (taken.kind != Change::removed);
    };
    const auto may_match = [&](Entity entity) {
        const Reader& since = d.reference.readers.at(key);
        const bool marked = taken.certain.count(entity) + taken.possible.count(entity) +
                                since.certain.count(entity) + since.possible.count(entity) !=
                            0;
        return marked && (taken.kind == Change::removed ? d.reference.matches(entity, {})
                                                        : qualifies(entity));
    };
    std::set<Entity> owed = taken.certain;
    std::erase_if(owed, [&](Entity entity) { return !qualifies(entity); });
    const std::size_t count = query.count();
    d.check(count >= owed.size() && count <= taken.certain.size() + taken.possible.size(),
            "count() is wrong");

    const bool meddling = d.choices.one_in(3);
    // What has happened to a hidden entity waits until it shows.
    Reader waiting = taken;
    const auto is_shown = [&](Entity entity) { return d.reference.matches(entity, {}); };
    if (!meddling) {
        std::erase_if(waiting.certain, is_shown);
        std::erase_if(waiting.possible, is_shown);
    }
    Referee referee{d, may_match, owed, qualifies};
    query.each([&](Entity entity) {
        waiting.certain.erase(entity);
        waiting.possible.erase(entity);
        referee.visit(entity, meddling);
    });
    referee.finish();

    // Whether the body's calls count as the pass's own writes is open, and so is who was hidden
    // when.
    Reader& since = d.reference.readers.at(key);
    since.possible.merge(since.certain);
    since.certain.clear();
    since.possible.merge(waiting.possible);
    (meddling ? since.possible : since.certain).merge(waiting.certain);
}

}  // namespace

void read_changes(Driver& d) {
    if (!d.readers.empty()) pass_of_reader(d, pick_reader(d));
}

// Chance alone would seldom put these calls in this order.
void change_while_hidden(Driver& d) {
    if (d.readers.empty()) make_reader(d);
    if (d.readers.empty()) return;
    const int key = pick_reader(d);
    const Entity entity = d.pick_entity();
    const Id watched = d.reference.readers.at(key).id;
    const Id id = watched.target() == any ? pair(watched.relation(), d.pick_entity()) : watched;
    const Id veil = d.choices.one_in(3) ? d.reference.prefab : d.reference.disabled;
    const auto toggle = [&](Id toggled) {
        const bool held = d.reference.has(entity, toggled);
        d.perform({(held ? "remove " : "add ") + to_string(entity) + " " + d.name(toggled),
                   {entity},
                   toggled,
                   [&] {
                       return held ? d.reference.remove(entity, toggled)
                                   : d.reference.add(entity, toggled);
                   },
                   [&] {
                       return held ? d.world.remove(entity, toggled) : d.world.add(entity, toggled);
                   }});
    };
    toggle(veil);
    toggle(id);
    pass_of_reader(d, key);
    toggle(veil);
    pass_of_reader(d, key);
}

}  // namespace weft::model
