// Two worlds run the same random simulation. One also has local entities, which must change nothing
// that the simulation can see, and which its restores must leave alone.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <set>

#include <weft/index.hpp>
#include <weft/io.hpp>
#include <weft/join.hpp>
#include <weft/sorted.hpp>

#include "snapshot/support.hpp"

namespace snapshot_test {

struct Spot {
    float x = 0;
    float y = 0;
};
struct Marked {};
struct Follows {};
struct Knows {};
struct Partner {};
struct Gold {};
struct Wood {};
WEFT_FIELDS(Spot, x, y);
WEFT_FIELDS(Marked);
WEFT_FIELDS(Follows);
WEFT_FIELDS(Knows);
WEFT_FIELDS(Partner);
WEFT_FIELDS(Gold);
WEFT_FIELDS(Wood);

namespace {

using weft::ChildOf;
using weft::Local;
using weft::Pair;
using Bytes = std::vector<std::byte>;

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}
    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool one_in(std::size_t odds) { return below(odds) == 0; }
    int number() { return static_cast<int>(below(50)); }
    Spot spot() { return {static_cast<float>(below(40)), static_cast<float>(below(40))}; }
    /// Mostly one of a few, so that links meet. Null if there is none.
    Entity among(const Entities& some) {
        if (some.empty()) return {};
        const std::size_t at =
            below(one_in(3) ? some.size() : std::min<std::size_t>(some.size(), 6));
        return one_in(2) ? some[at] : some[some.size() - 1 - at];
    }

private:
    std::mt19937 engine_;
};

// Unlike a pass, a search leaves the newest entity free to move.
Entities living(const World& world, Entities known) {
    std::erase_if(known, [&](Entity entity) { return !world.alive(entity); });
    return known;
}

Entities simulated(Entities all) {
    std::erase_if(all, [](Entity entity) { return entity.is_local(); });
    return all;
}

// One change to an entity's values or links, which may be refused as a cycle.
void change(World& world, Dice& dice, Entity entity, Entity other) {
    try {
        switch (dice.below(19)) {
            case 0: world.set(entity, Health{dice.number()}); break;
            case 1: world.set(entity, dice.spot()); break;
            case 2: world.set(entity, Rare{Counted{dice.number()}}); break;
            case 3: world.set(entity, Split{dice.number(), "text"}); break;
            case 4: world.add<Marked>(entity); break;
            case 5: world.remove<Health>(entity); break;
            case 6: world.remove<Rare>(entity); break;
            case 7: world.add<Knows>(entity, other); break;
            case 8: world.remove<Knows>(entity, other); break;
            case 9: world.set(entity, other, Owes{Counted{dice.number()}}); break;
            case 10: world.add(entity, other); break;
            case 11: world.add(entity, weft::pair(other, entity)); break;
            case 12: world.add<Pair<Knows, Gold>>(entity); break;
            case 13: world.set(entity, Pair<Owes, Wood>{{Counted{dice.number()}}}); break;
            case 14: world.add<Follows>(entity, other); break;
            case 15: world.remove<Owes>(entity, other); break;
            case 16: world.set(entity, Counted{dice.number()}); break;
            default: world.add<ChildOf>(entity, other);
        }
    } catch (const weft::Error& error) {
        ASSERT_EQ(error.code(), ErrorCode::cycle) << error.what();
    }
}

class Twin {
public:
    explicit Twin(std::uint32_t seed) : dice_(seed) {
        // As in a real game, the types that it links to come in one order.
        for (const Entity id : {world.component<Gold>().id(), world.component<Wood>().id(),
                                world.component<Owner>().id(), world.component<Split>().id(),
                                world.component<Rare>().id(), world.component<Counted>().id(),
                                world.component<Owes>().id()})
            EXPECT_TRUE(world.alive(id));
        world.component<Knows>();
        world.component<Follows>().exclusive();
        world.component<Partner>().exclusive().symmetric();
        for (const char* text : {"Health($a), Knows($a, $b), Spot($b)",
                                 "ChildOf($a, $b), Marked($b), Spot($a), !Follows($a, *)"}) {
            EXPECT_TRUE(weft::parse_query(text, joins_.emplace_back(world)));
        }
        history_.capture();
        weft::capture(world, snapshot_);
        weft::capture(world, foreign_);
    }

    /// Calls `between()` wherever other code might run, and `restoring(own, restore)` to go back.
    template <class Between, class Restoring> void step(Between between, Restoring restoring) {
        const Entity entity = dice_.among(known);
        const Entity other = dice_.among(known);
        const std::size_t choice = dice_.below(36);
        if (choice < 4) {
            build_by_pieces(between);
        } else if (choice < 7) {
            Entities crowd(dice_.below(dice_.one_in(3) ? 2500 : 30));
            choice == 4 ? world.spawn_n(crowd, Health{1}) : world.spawn_n(crowd, Health{2}, Spot{});
            known.insert(known.end(), crowd.begin(), crowd.end());
        } else if (choice < 18 && entity) {
            change(world, dice_, entity, other);
        } else if (choice < 20) {
            world.destroy(entity);
        } else if (choice < 22) {
            const std::size_t first = dice_.below(known.size() + 1);
            const std::size_t stride = 1 + dice_.below(2);
            for (std::size_t i = first; i < known.size(); i += stride) world.destroy(known[i]);
        } else if (choice == 22 && entity && entity != other) {
            world.add<Partner>(entity, other);
        } else if (choice == 23 && entity) {
            dice_.one_in(2) ? world.add<weft::Prefab>(entity) : world.remove<weft::Prefab>(entity);
        } else if (choice == 24) {
            for (std::size_t i = 0; i < known.size(); i += 3) world.add<Marked>(known[i]);
        } else if (choice < 27) {
            dice_.one_in(2) ? world.compact() : world.compact(dice_.below(200));
        } else {
            travel(choice - 27, restoring);
        }
        known = living(world, known);
    }

    /// All that the simulation can tell. A pass would fix the newest entity, so this is for a
    /// clone.
    [[nodiscard]] Entities order() const { return everyone(weft::clone(world)); }

    std::vector<Entities> observe() {
        std::vector<Entities> seen{simulated(everyone(world)), simulated(visit(changed_)),
                                   simulated(visit(removed_)), simulated(drain(watch_, true)),
                                   simulated(drain(watch_, false))};
        auto downward = world.query<>().with<Health>().parents_first();
        seen.push_back(simulated(visit(downward)));
        seen.push_back(simulated(list(by_health_.all(2))));
        seen.emplace_back();
        weakest_first_.each([&](Entity entity, const Health&) { seen.back().push_back(entity); });
        EXPECT_EQ(seen.back().size(), world.query<const Health>().count());
        EXPECT_TRUE(std::ranges::is_sorted(seen.back(), {}, [&](Entity entity) {
            return std::pair{world.get<Health>(entity).hp, entity};
        }));
        seen.back() = simulated(seen.back());
        seen.emplace_back();
        space_.within({20, 20}, 15, [&](Entity entity) { seen.back().push_back(entity); });
        seen.back() = simulated(seen.back());
        for (weft::Join& join : joins_) {
            seen.emplace_back();
            join.each([&](const weft::Match& match) {
                if (match["a"].is_local() || match["b"].is_local()) return;
                seen.back().insert(seen.back().end(), {match["a"], match["b"]});
            });
        }
        check_index();
        return seen;
    }

    /// The order and the sizes of the joins' terms. The way to search an unused one may differ.
    [[nodiscard]] std::string plans() const {
        std::string text = joins_[0].explain() + joins_[1].explain();
        for (std::size_t at = 0; (at = text.find(": ", at)) != std::string::npos;)
            text.erase(at, text.find(';', at) - at);
        return text;
    }

    [[nodiscard]] std::vector<Bytes> files() const {
        std::vector<Bytes> all(3);
        EXPECT_TRUE(weft::save(world, all[0]));
        EXPECT_TRUE(weft::save_json(world, all[1]));
        EXPECT_TRUE(weft::make_delta(world, Snapshot{}, all[2]));
        return all;
    }

    World world;
    Entities known;

private:
    template <class Between> void build_by_pieces(Between between) {
        const bool with_spot = dice_.one_in(2);
        for (std::size_t left = dice_.below(dice_.one_in(4) ? 1200 : 40); left != 0; --left) {
            known.push_back(world.spawn());
            if (left % 16 == 1) between();
            world.set(known.back(), Health{3});
            if (with_spot) world.set(known.back(), dice_.spot());
        }
    }

    template <class Restoring> void travel(std::size_t choice, Restoring restoring) {
        if (choice < 3) {
            history_.capture();
        } else if (choice == 3) {
            weft::capture(world, snapshot_);
        } else if (choice == 4) {
            weft::capture(weft::clone(world), foreign_);
            EXPECT_TRUE(weft::save(world, save_));
        } else {
            const std::size_t steps = dice_.below(history_.size());
            const bool loads = !save_.empty() && dice_.one_in(2);
            restoring(choice != 8, [&] {
                if (choice < 7) return history_.rewind(steps);
                if (choice == 8 && loads) return void(weft::load(world, save_));
                weft::restore(world, choice == 7 ? snapshot_ : foreign_);
            });
            known = order();
            std::ranges::sort(known);
            known.erase(std::unique(known.begin(), known.end()), known.end());
        }
    }

    void check_index() {
        Entities expected;
        world.query<const Health>().each([&](Entity entity, const Health& health) {
            if (health.hp == 2) expected.push_back(entity);
        });
        std::ranges::sort(expected);
        EXPECT_EQ(list(by_health_.all(2)), expected);
    }

    Dice dice_;
    History history_{world, 4, {.verify = true}};
    Snapshot snapshot_;
    Snapshot foreign_;
    Bytes save_;
    weft::Query<> changed_ = world.query<>().changed<Health>().named("health");
    weft::Query<> removed_ = world.query<>().removed<Health>();
    weft::Watch watch_ = world.query<>().with<Health, Marked>().watch();
    weft::Index<&Health::hp> by_health_{world};
    weft::SpatialIndex<&Spot::x, &Spot::y> space_{world, 8.F};
    weft::Sorted<const Health> weakest_first_ =
        weft::sorted(world.query<const Health>(), &Health::hp);
    std::vector<weft::Join> joins_;
};

// Makes, changes and destroys the local entities of one twin, and follows it as a renderer would.
class Client {
public:
    Client(Twin& twin, std::uint32_t seed) : twin_(twin), world_(twin.world), dice_(seed) {
        connections_.emplace_back(
            watch_.on_enter([this](Entity entity) { EXPECT_TRUE(told_.insert(entity).second); }));
        connections_.emplace_back(
            watch_.on_exit([this](Entity entity) { EXPECT_EQ(told_.erase(entity), 1U); }));
    }

    void act() {
        locals_ = living(world_, locals_);
        const Entity entity = dice_.among(locals_);
        const Entity other = dice_.among(dice_.one_in(2) ? locals_ : twin_.known);
        const std::size_t choice = dice_.below(24);
        if (choice < 4 || !entity) {
            spawn(choice, entity);
        } else if (choice < 6) {
            world_.destroy(entity);
        } else if (choice == 6) {
            world_.query<>().with<Local, Spot>().destroy_all();
        } else if (choice == 7) {
            world_.clear(entity);
        } else if (!other || !world_.alive(other)) {
            world_.set(entity, Unique{});
        } else if (choice == 8) {
            world_.add<Knows>(other, entity);
        } else if (choice == 9) {
            world_.add(other, entity);
        } else if (choice == 10 && !world_.has<Partner>(other, weft::any) && entity != other) {
            // The simulation's own links are never displaced.
            world_.add<Partner>(entity, other);
        } else {
            change(world_, dice_, entity, other);
        }
    }

    template <class Restore> void restore(bool own, Restore action) {
        locals_ = living(world_, locals_);
        std::map<Entity, std::vector<weft::Id>> ids;
        std::map<Entity, const Health*> addresses;
        for (const Entity entity : locals_) {
            ids[entity] = world_.ids(entity);
            addresses[entity] = world_.find<Health>(entity);
        }
        const Entities order = local_order();
        action();
        const auto is_gone = [&](Entity half) {
            return half && (!world_.alive(half) || (!own && half.index() < 0xF0000000));
        };
        for (auto& [entity, held] : ids) {
            ASSERT_TRUE(world_.alive(entity));
            std::erase_if(held, [&, self = entity](weft::Id id) {
                const bool displaced = id.relation() == world_.component<Partner>().id() &&
                                       world_.alive(id.target()) &&
                                       world_.has<Partner>(id.target(), weft::any) &&
                                       !world_.has<Partner>(id.target(), self);
                return displaced || is_gone(id.entity()) || is_gone(id.relation()) ||
                       is_gone(id.target());
            });
            ASSERT_EQ(world_.ids(entity), held) << entity;
            ASSERT_EQ(world_.find<Health>(entity), addresses[entity]);
        }
        Entities after = local_order();
        const auto only_in = [](const Entities& these, const Entities& those) {
            const std::set<Entity> wanted{those.begin(), those.end()};
            Entities both = these;
            std::erase_if(both, [&](Entity entity) { return !wanted.contains(entity); });
            return both;
        };
        EXPECT_EQ(only_in(after, order), only_in(order, after));
    }

    /// Brings a copy of the visible Healths and debts up to date from the reports alone.
    void render() {
        for (const Entity entity : drain(watch_, true)) EXPECT_TRUE(shown_.insert(entity).second);
        for (const Entity entity : drain(watch_, false)) EXPECT_EQ(shown_.erase(entity), 1U);
        for (const Entity entity : visit(removed_)) healths_.erase(entity);
        for (const Entity entity : visit(changed_))
            healths_[entity] = world_.get<Health>(entity).hp;
        for (const Entity entity : visit(paid_)) debts_[entity] = debt_of(entity);
        for (const Entity entity : visit(lent_)) debts_[entity] = debt_of(entity);

        std::set<Entity> holders;
        world_.query<>().each([&](Entity entity) {
            // A filter cannot tell that a handle has died and come back without the id.
            if (const int debt = debt_of(entity); debt != 0) {
                ASSERT_EQ(debts_[entity], debt) << entity;
            }
            if (!world_.has<Health>(entity)) return;
            holders.insert(entity);
            ASSERT_EQ(healths_[entity], world_.get<Health>(entity).hp) << entity;
        });
        EXPECT_EQ(shown_, holders);
        EXPECT_EQ(told_, holders);
    }

private:
    void spawn(std::size_t choice, Entity original) {
        if (choice == 0) {
            Entities sparks(dice_.below(dice_.one_in(4) ? 2500 : 20));
            world_.spawn_n(sparks, Local{}, Health{2}, dice_.spot());
            locals_.insert(locals_.begin() + std::ssize(locals_) / 2, sparks.begin(), sparks.end());
        } else if (choice == 1) {
            locals_.push_back(world_.spawn(Local{}, Unique{}, Counted{1}));
        } else if (choice == 2 && original && !world_.has<Unique>(original) &&
                   !world_.has<Partner>(original, weft::any) &&
                   list(world_.children(original)).empty()) {
            locals_.push_back(world_.instantiate(original));
        } else {
            locals_.push_back(world_.spawn(Local{}, Health{dice_.number()}));
        }
    }

    [[nodiscard]] Entities local_order() const {
        auto all = world_.query<>().with<Local>();
        return visit(all);
    }

    [[nodiscard]] int debt_of(Entity entity) const {
        int sum = 0;
        for (const Entity target : world_.targets<Owes>(entity))
            sum += 1 + world_.get<Owes>(entity, target).counted.value;
        return sum;
    }

    Twin& twin_;
    World& world_;
    Dice dice_;
    Entities locals_;
    weft::Query<> changed_ = world_.query<>().changed<Health>().local();
    weft::Query<> removed_ = world_.query<>().removed<Health>().without<Health>().local();
    weft::Query<> lent_ = world_.query<>().local().changed<Owes>();
    weft::Query<> paid_ = world_.query<>().local().removed<Owes>();
    std::set<Entity> shown_, told_;
    std::map<Entity, int> healths_, debts_;
    weft::Watch watch_ = world_.query<>().with<Health>().watch().local();
    std::vector<weft::ScopedConnection> connections_;
};

void run_twins(std::uint32_t seed, int steps) {
    Twin plain{seed};
    Twin busy{seed};
    Client client{busy, seed + 1000};
    Dice dice{seed + 2000};
    const auto act = [&] {
        for (std::size_t left = dice.below(5); left != 0; --left) client.act();
    };
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
        SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
        plain.step([] {}, [](bool /*own*/, auto restore) { restore(); });
        busy.step(act, [&](bool own, auto restore) { client.restore(own, restore); });
        act();
        busy.world.validate();
        ASSERT_EQ(busy.known, plain.known);
        ASSERT_EQ(busy.order(), plain.order());
        ASSERT_EQ(weft::checksum(busy.world), weft::checksum(plain.world));
        ASSERT_EQ(busy.plans(), plain.plans());
        if (dice.one_in(4)) {
            ASSERT_EQ(busy.observe(), plain.observe());
            client.render();
        }
        if (dice.one_in(16)) {
            ASSERT_TRUE(busy.files() == plain.files());
        }
    }
}

// WEFT_TWIN_SEEDS asks for a longer run.
TEST(LocalTwins, AgreeOnHandlesOrderChecksumsAndFiles) {
    const char* asked = std::getenv("WEFT_TWIN_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    const auto seeds = static_cast<std::uint32_t>(asked != nullptr ? std::stoul(asked) : 4);
    for (std::uint32_t seed = 1; seed <= seeds && !HasFailure(); ++seed) run_twins(seed, 150);
    EXPECT_EQ(Counted::alive, 0);
}

TEST(LocalTwins, PlanAJoinAlikeWhereColumnsAreOnlySampled) {
    const auto plan = [](bool with_locals) {
        World world;
        const Entity hub = world.spawn(Spot{});
        for (std::size_t round = 0; round < 40; ++round) {
            Entities crowd(1000);
            world.spawn_n(crowd, Health{});
            for (std::size_t i = 0; i < round * 20; ++i) world.add<Knows>(crowd[i], crowd[i / 2]);
            world.add<Knows>(crowd[0], hub);
            if (!with_locals) continue;
            Entities sparks(600);
            world.spawn_n(sparks, Local{}, Health{}, Spot{});
            for (std::size_t i = 0; i < sparks.size(); ++i) {
                world.add<Knows>(sparks[i], i % 2 == 0 ? hub : crowd[i]);
                world.add<Knows>(crowd[999 - i], sparks[i]);
            }
        }
        weft::Join join{world};
        EXPECT_TRUE(weft::parse_query("Health($a), Knows($a, $b), Knows($b, $c), Spot($c)", join));
        return join.explain() + join.bind("c", hub).explain();
    };
    EXPECT_EQ(plan(true), plan(false));
}

// The next entity without values follows a run of 16 into its pages.
TEST(LocalTwins, SeeARunOfEntitiesThatALocalPageInterrupts) {
    const auto order = [](bool with_locals) {
        World world;
        world.spawn_n(100, Spot{});
        world.spawn_n(1024, Health{}, Spot{});
        if (with_locals) world.spawn(Local{});
        world.spawn_n(4, Health{}, Spot{});
        world.set(world.spawn(), Spot{});
        return simulated(everyone(world));
    };
    EXPECT_EQ(order(true), order(false));
}

TEST(LocalFiles, ASceneCannotMakeAnEntityLocal) {
    World world;
    const Entity camera = world.spawn(Local{});
    constexpr std::string_view scene = R"({"entities": [{"tags": ["weft::Local"]}]})";
    const weft::Result result = weft::load_json(world, std::as_bytes(std::span{scene}));
    EXPECT_TRUE(!result || !result.notes().empty());
    EXPECT_EQ(world.query<>().with<Local>().count(), 1U);
    EXPECT_TRUE(world.alive(camera));
    world.validate();
}

TEST(LocalFiles, AFieldThatNamesOneCountsAsNullAndADeltaLeavesThemAlone) {
    World server;
    const Entity ship = server.spawn(Owner{});
    const std::uint64_t before = weft::checksum(server);
    server.set(ship, Owner{server.spawn(Local{}, Unique{})});
    EXPECT_EQ(weft::checksum(server), before);

    World client;
    client.component<Owner>();
    const Entity camera = client.spawn(Local{}, Health{3});
    Bytes delta;
    ASSERT_TRUE(weft::make_delta(server, Snapshot{}, delta));
    ASSERT_TRUE(weft::apply_delta(client, delta));
    EXPECT_EQ(client.get<Owner>(ship).who, Entity{});
    EXPECT_EQ(client.get<Health>(camera).hp, 3);
    EXPECT_FALSE(weft::diff(server, client));
}

}  // namespace
}  // namespace snapshot_test
