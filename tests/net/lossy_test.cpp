// Drives a random world through bad links, and checks each guarantee after every packet against a
// plain record of what the server held at each tick.

#include <cstdlib>
#include <deque>
#include <map>
#include <set>

#include "link.hpp"
#include "support/expect.hpp"

namespace net_test {
namespace {

using weft::ChildOf;
using weft::Entity;

class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}
    int below(std::size_t bound) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<int>((state_ >> 33U) % bound);
    }
    bool percent(int chance) { return below(100) < chance; }
    template <class List> auto pick(const List& list) {
        return list[static_cast<std::size_t>(below(list.size()))];
    }

private:
    std::uint64_t state_;
};

template <class T> std::optional<T> value_of(const weft::World& world, Entity entity) {
    return world.has<T>(entity) ? std::optional{world.read<T>(entity)} : std::nullopt;
}

/// One entity, with the handles of its own world.
struct Facts {
    Facts(const weft::World& world, Entity entity)
        : position(value_of<Position>(world, entity)),
          health(value_of<Health>(world, entity)),
          velocity(value_of<Velocity>(world, entity)),
          cargo(value_of<Cargo>(world, entity)),
          gold(value_of<Gold>(world, entity)),
          aim(value_of<Aim>(world, entity)),
          burning(world.has<Burning>(entity)),
          disabled(world.has<weft::Disabled>(entity)),
          parent(world.parent(entity)) {
        for (const Entity target : world.targets<Likes>(entity)) {
            if (!target.is_local()) links[{0, target}] = world.get<Likes>(entity, target).amount;
        }
        for (const Entity target : world.targets<Allied>(entity)) links[{1, target}] = 0;
    }
    [[nodiscard]] bool is_bare() const {
        return !position && !health && !velocity && !cargo && !gold && !aim && !burning &&
               !parent && links.empty();
    }

    std::optional<Position> position;
    std::optional<Health> health;
    std::optional<Velocity> velocity;
    std::optional<Cargo> cargo;
    std::optional<Gold> gold;
    std::optional<Aim> aim;
    bool burning;
    bool disabled;
    Entity parent;
    std::map<std::pair<int, Entity>, int> links;
};
/// The published entities at one tick.
using Moment = std::map<Entity, Facts>;

struct Wire {
    struct Carried {
        int due;
        Packet packet;
    };
    void send(Dice& dice, int now, const Packet& packet) {
        if (now < silent_until || dice.percent(loss)) return;
        do {
            const int delay = dice.percent(3) ? dice.below(60) : dice.below(jitter);
            const auto at = static_cast<std::ptrdiff_t>(dice.below(carried.size() + 1));
            carried.insert(carried.begin() + at, {now + delay, packet});
        } while (dice.percent(10));
    }
    std::vector<Packet> arrivals(int now) {
        std::vector<Packet> due;
        std::erase_if(carried, [&](const Carried& item) {
            if (item.due <= now) due.push_back(item.packet);
            return item.due <= now;
        });
        return due;
    }

    int loss = 0;
    std::size_t jitter = 1;
    int silent_until = 0;
    std::vector<Carried> carried;
};

struct Client {
    /// What listeners were told. They are called until the world has gone.
    std::map<Entity, Health> heard;
    weft::World world = client_world();
    weft::Replica replica{world};
    weft::Feed feed;
    weft::FeedOptions options;
    Wire down;
    Wire up;
    Entity player;
    Entity camera = world.spawn(weft::Local{}, Position{-1, -1});
    /// Set if it rewinds, which may take an entity back.
    std::optional<weft::History> history;

    std::function<bool(Entity)> interests[2];
    std::set<Entity> owned;
    /// For each tick, what it was to have, and whether it owned that.
    std::map<int, std::map<Entity, bool>> allowed;
    /// The earliest tick that each entity's state can be from.
    std::map<Entity, int> not_before;
    std::set<Entity> dead;
    weft::Index<&Health::points> by_health{world};
};

class LossyRun {
public:
    explicit LossyRun(std::uint64_t seed) : dice_(seed), restores_(seed % 4 == 3) {
        for (int i = 0; i < 3; ++i) add_client(i == 2);
    }

    void run() {
        constexpr int ticks = 120;
        for (; now_ <= ticks && !testing::Test::HasFailure(); ++now_) {
            for (int changes = dice_.below(now_ == 1 ? 80 : 12); changes > 0; --changes) change();
            for (Client& client : clients_) disturb(client);
            tick();
        }
        const auto is_settled = [](const Client& client) { return client.feed.settled(); };
        do {
            ASSERT_LT(now_, 4000) << "It never settles.";
            tick();
            ++now_;
        } while (!std::ranges::all_of(clients_, is_settled) && !testing::Test::HasFailure());
        for (Client& client : clients_) {
            if (testing::Test::HasFailure()) return;
            expect_equal(client);
            for (const Packet& packet : client.down.arrivals(now_ + 100)) receive(client, packet);
            expect_equal(client);
        }
    }

private:
    void add_client(bool rewinds) {
        Client& client = clients_.emplace_back();
        client.options.packet_bytes = dice_.pick(std::array<std::size_t, 3>{128, 200, 1200});
        client.options.bytes_per_tick = client.options.packet_bytes * (dice_.percent(50) ? 2 : 30);
        client.options.first_sequence = 0U - static_cast<std::uint32_t>(dice_.below(100));
        client.feed = publisher_.add_feed(client.options);
        client.feed.set_priority(
            [](Entity entity) { return static_cast<float>(entity.index() % 4 + 1); });
        client.player = server_.spawn();
        for (Wire* wire : {&client.down, &client.up}) {
            wire->loss = dice_.pick(std::array{0, 20, 50, 50});
            wire->jitter = dice_.pick(std::array<std::size_t, 3>{1, 3, 9});
        }
        if (rewinds) client.history.emplace(client.world, 6);
        client.world.component<Likes>().on_target_destroyed(weft::Cleanup::destroy);
        const auto hear = [&client](Entity entity, const Health& now) {
            client.heard[entity] = now;
        };
        client.world.component<Health>().on_add(hear);
        client.world.component<Health>().on_change(hear);
        client.world.component<Health>().on_remove(
            [&client](Entity entity) { client.heard.erase(entity); });
        client.replica.on_departure([this, &client](Entity local, weft::Departure why) {
            const Entity entity = client.replica.to_server(local);
            if (why == weft::Departure::left || restores_) return;
            EXPECT_FALSE(server_.alive(entity));
            client.dead.insert(entity);
        });
    }

    Entity any_entity() {
        std::erase_if(entities_, [&](Entity entity) { return !server_.alive(entity); });
        if (entities_.size() < 4 || (entities_.size() < 30 && dice_.percent(15)))
            entities_.push_back(dice_.percent(30) ? server_.spawn() : server_.spawn(point()));
        return dice_.pick(entities_);
    }
    Position point() {
        return {static_cast<float>(dice_.below(100)), static_cast<float>(dice_.below(100))};
    }
    template <class T> void set_or_remove(Entity entity, T value) {
        dice_.percent(25) ? void(server_.remove<T>(entity)) : server_.set(entity, std::move(value));
    }
    template <class R> void toggle(Entity entity, Entity target) {
        if (!server_.remove<R>(entity, target)) server_.add<R>(entity, target);
    }
    void reparent(Entity entity, Entity parent) {
        // Turning a pair over is what makes a cycle of two packets.
        if (const Entity old = server_.parent(entity); old && dice_.percent(50)) {
            server_.remove<ChildOf>(entity, weft::any);
            if (dice_.percent(60)) server_.add<ChildOf>(old, entity);
            return;
        }
        Entity above = parent;
        while (above && above != entity) above = server_.parent(above);
        if (!above) server_.add<ChildOf>(entity, parent);
    }

    void change() {
        const Entity entity = any_entity();
        const Entity other = any_entity();
        const int number = dice_.below(1000);
        switch (dice_.below(21)) {
            case 0: server_.destroy(entity); break;
            case 1: set_or_remove(entity, point()); break;
            case 2: set_or_remove(entity, Health{number, number % 2 == 0}); break;
            case 3: set_or_remove(entity, Velocity{number / 3.0, 1}); break;
            case 4: set_or_remove(entity, Aim{other}); break;
            case 5: set_or_remove(entity, Gold{number}); break;
            case 6: set_or_remove(entity, Burning{}); break;
            case 7: {
                const auto count =
                    static_cast<std::size_t>(dice_.below(dice_.percent(30) ? 400 : 5));
                set_or_remove(entity, Cargo{std::to_string(number), std::vector(count, number)});
                break;
            }
            case 8: server_.set(entity, other, Likes{number}); break;
            case 9:
                dice_.percent(50) ? toggle<Allied>(entity, other) : server_.clear(entity);
                break;
            case 10:
            case 11:
            case 12: reparent(entity, other); break;
            case 13:
                server_.query<Position>().with<Burning>().each([](Position& at) { ++at.x; });
                break;
            case 14: server_.ensure<Health>(entity).points = number; break;
            case 15:
                if (!server_.remove<weft::Disabled>(entity) && dice_.percent(40))
                    server_.add<weft::Disabled>(entity);
                break;
            case 16:
                dice_.percent(80) ? server_.set_resource(Score{number, other})
                                  : void(server_.remove_resource<Score>());
                break;
            case 17: rearrange(); break;
            case 18:
                server_.destroy(spark_);
                spark_ = server_.spawn(weft::Local{}, point());
                server_.add<ChildOf>(spark_, entity);
                server_.set(other, spark_, Likes{});
                server_.set(other, Aim{spark_});
                break;
            default:
                toggle<VisibleTo>(entity, clients_[static_cast<std::size_t>(number % 3)].player);
        }
    }
    void rearrange() {
        if (!restores_ || dice_.percent(50)) {
            dice_.percent(50) ? server_.compact() : server_.compact(3);
        } else if (saved_.empty() || dice_.percent(50)) {
            weft::capture(server_, saved_);
            saved_entities_ = entities_;
        } else {
            weft::restore(server_, saved_);
            entities_ = saved_entities_;
        }
    }

    void change_interest(Client& client) {
        const auto number = static_cast<std::size_t>(dice_.below(2));
        const std::vector<Entity> list{any_entity(), any_entity(), any_entity()};
        const Position centre = point();
        const auto query = server_.query<>().with<VisibleTo>(client.player);
        switch (dice_.below(6)) {
            case 0:
                client.feed.clear_interests();
                client.interests[0] = client.interests[1] = nullptr;
                break;
            case 1:
                client.feed.set_interest(space_, {centre.x, centre.y}, 40, number);
                client.interests[number] = [this, centre](Entity entity) {
                    return std::ranges::count(space_.within({centre.x, centre.y}, 40), entity) != 0;
                };
                break;
            case 2:
                client.feed.set_interest(list, number);
                client.interests[number] = [list](Entity e) {
                    return std::ranges::count(list, e) != 0;
                };
                break;
            case 3:
                client.feed.set_owned(list);
                client.owned = {list.begin(), list.end()};
                break;
            default:
                client.feed.set_interest(query, number);
                client.interests[number] = [query](Entity entity) {
                    return query.contains(entity);
                };
        }
    }
    void disturb(Client& client) {
        if (dice_.percent(8)) change_interest(client);
        for (Wire* wire : {&client.down, &client.up}) {
            if (dice_.below(150) == 0) wire->silent_until = now_ + dice_.below(80);
        }
        if (dice_.percent(3)) client.world.compact();
        if (!client.history) return;
        client.history->capture();
        if (!dice_.percent(20)) return;
        client.history->rewind(static_cast<std::size_t>(dice_.below(client.history->size())));
        client.world.validate();
    }

    [[nodiscard]] Moment look() const {
        Moment moment;
        for (const Entity entity : entities_) {
            if (!server_.alive(entity)) continue;
            Facts facts{server_, entity};
            const auto children = weft::test::listed(server_.children(entity));
            if (!facts.is_bare() || !std::ranges::all_of(children, &Entity::is_local) ||
                !server_.sources<Likes>(entity).empty())
                moment.emplace(entity, std::move(facts));
        }
        return moment;
    }
    [[nodiscard]] std::map<Entity, bool> wanted_by(const Client& client) const {
        std::map<Entity, bool> wanted;
        for (const auto& [entity, facts] : moments_.at(now_)) {
            bool inside =
                client.owned.contains(entity) || (!client.interests[0] && !client.interests[1]);
            for (const auto& interest : client.interests) inside |= interest && interest(entity);
            for (Entity at = entity; inside && at; at = server_.parent(at))
                wanted[at] = client.owned.contains(at);
        }
        return wanted;
    }

    void tick() {
        publisher_.tick();
        moments_.emplace(now_, look());
        ASSERT_EQ(publisher_.size(), moments_.at(now_).size());
        Packet packet;
        for (Client& client : clients_) {
            const auto& wanted = client.allowed[now_] = wanted_by(client);
            std::size_t bytes = 0;
            // A server may pass a feed over, or stop before it is done.
            const int most = dice_.percent(10) ? dice_.below(2) : 1000;
            for (int count = 0; count < most && client.feed.write(packet); ++count) {
                ASSERT_LE(packet.size(), client.options.packet_bytes);
                bytes += packet.size();
                client.down.send(dice_, now_, packet);
            }
            ASSERT_LE(bytes, client.options.bytes_per_tick);
            if (most != 0) {
                ASSERT_EQ(client.feed.stats().entities, wanted.size());
            }
            for (const Packet& arrival : client.down.arrivals(now_)) receive(client, arrival);
            client.replica.write_ack(packet);
            client.up.send(dice_, now_, packet);
            for (const Packet& ack : client.up.arrivals(now_)) {
                const weft::Result result = client.feed.read_ack(ack);
                ASSERT_TRUE(result) << result.message();
            }
        }
    }

    /// Unless `current`, it may be waiting for a parent, and its references may wait with it.
    static bool shows(const Client& client, const Facts& seen, const Facts& real, bool owned,
                      bool current) {
        const auto local = [&](Entity entity) { return client.replica.to_local(entity); };
        if (seen.position != real.position || seen.health != real.health ||
            seen.velocity != real.velocity || seen.cargo != real.cargo ||
            seen.burning != real.burning || seen.disabled != real.disabled ||
            seen.gold != (owned ? real.gold : std::nullopt) ||
            seen.aim.has_value() != real.aim.has_value() ||
            client.replica.to_server(seen.parent) != real.parent)
            return false;
        if (seen.aim && seen.aim->at != local(real.aim->at) &&
            (current || client.world.alive(seen.aim->at)))
            return false;
        decltype(real.links) links;
        for (const auto& [link, amount] : real.links) {
            if (local(link.second)) links[{link.first, local(link.second)}] = amount;
        }
        return current ? seen.links == links : std::ranges::includes(links, seen.links);
    }
    [[nodiscard]] bool shows(const Client& client, const Facts& seen, Entity entity, int tick,
                             bool current) const {
        const auto allowed = client.allowed.at(tick).find(entity);
        return allowed != client.allowed.at(tick).end() &&
               shows(client, seen, moments_.at(tick).at(entity), allowed->second, current);
    }

    static std::vector<Entity> replicated(const Client& client) {
        std::vector<Entity> found;
        const auto add = [&](Entity entity) { found.push_back(entity); };
        client.world.query<>().with<weft::Replicated>().each(add);
        client.world.query<>().with<weft::Replicated, weft::Disabled>().each(add);
        return found;
    }

    void receive(Client& client, const Packet& packet) {
        const weft::Result result = client.replica.read(packet);
        ASSERT_TRUE(result) << result.message();
        if (client.history) return;
        std::size_t with_health = 0;
        for (const Entity local : replicated(client)) {
            const Entity entity = client.replica.to_server(local);
            const auto where = [&] {
                return "At tick " + std::to_string(now_) + " it has " +
                       client.world.describe(local) + "\nfrom tick " +
                       std::to_string(client.replica.last_tick(local)) + ", and the server has " +
                       server_.describe(entity);
            };
            ASSERT_EQ(client.replica.to_local(entity), local) << where();
            ASSERT_FALSE(client.dead.contains(entity)) << where();
            const Facts seen{client.world, local};
            const auto newest = static_cast<int>(client.replica.last_tick(local));
            ASSERT_TRUE(client.allowed.at(newest).contains(entity)) << where();
            int& tick = client.not_before.try_emplace(entity, 1).first->second;
            if (client.replica.to_server(seen.parent) == moments_.at(newest).at(entity).parent) {
                ASSERT_TRUE(tick <= newest && shows(client, seen, entity, newest, true)) << where();
                tick = newest;
            } else {
                while (tick < newest && !shows(client, seen, entity, tick, false)) ++tick;
                ASSERT_LT(tick, newest) << where();
            }
            if (!seen.health) continue;
            ++with_health;
            ASSERT_EQ(client.heard.at(local), *seen.health) << where();
            ASSERT_TRUE(seen.disabled || client.by_health.contains(seen.health->points)) << where();
        }
        ASSERT_EQ(client.heard.size(), with_health);
    }

    void expect_equal(const Client& client) const {
        client.world.validate();
        const auto& wanted = client.allowed.at(now_ - 1);
        ASSERT_EQ(replicated(client).size(), wanted.size());
        ASSERT_EQ(client.replica.size(), wanted.size());
        ASSERT_EQ(client.world.size(), wanted.size() + 1);
        ASSERT_EQ(client.world.get<Position>(client.camera), (Position{-1, -1}));
        for (const auto& [entity, owned] : wanted) {
            const Entity local = client.replica.to_local(entity);
            ASSERT_TRUE(local) << server_.describe(entity);
            ASSERT_TRUE(shows(client, {client.world, local}, entity, now_ - 1, true))
                << server_.describe(entity) << client.world.describe(local);
        }
        const auto* score = server_.find_resource<Score>();
        ASSERT_EQ(client.world.has_resource<Score>(), score != nullptr);
        if (score == nullptr) return;
        ASSERT_EQ(client.world.resource<Score>().points, score->points);
        ASSERT_EQ(client.world.resource<Score>().leader, client.replica.to_local(score->leader));
    }

    Dice dice_;
    /// Whether the server itself goes back in time, and so brings back the dead.
    const bool restores_;
    int now_ = 1;
    weft::World server_;
    weft::Publisher publisher_{server_, all_types(server_)};
    Space space_{server_, 20};
    std::vector<Entity> entities_;
    Entity spark_;
    weft::Snapshot saved_;
    std::vector<Entity> saved_entities_;
    std::map<int, Moment> moments_;
    std::deque<Client> clients_;
};

TEST(LossyLink, KeepsEveryGuaranteeAfterEveryPacket) {
    // WEFT_NET_SEEDS asks for a longer run.
    const char* wanted = std::getenv("WEFT_NET_SEEDS");
    const std::uint64_t seeds = wanted != nullptr ? std::stoull(wanted) : 8;
    for (std::uint64_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE("Seed " + std::to_string(seed));
        LossyRun{seed}.run();
    }
}

}  // namespace
}  // namespace net_test
