// Every rank keeps the whole world as a reference, and makes the same random changes to it. The
// owner of an entity makes them to the partitioned world too.

#include "mpi/support.hpp"

namespace weft::test {
namespace {

class Twins {
public:
    explicit Twins(const PartitionOptions& options) : options_(options) {
        listen<Knock>(world_.query<>(), [this](Entity at, Knock& knock) {
            if (at == knock.at) knocks_heard_ += knock.force;
        });
    }

    void play_round() {
        for (int i = 0; i < 25; ++i) change();
        std::int64_t knocks_sent = 0;
        for (int i = static_cast<int>(random_.below(3)); i > 0 && !living_.empty(); --i) {
            const Entity target = pick();
            if (!whole_.alive(target)) continue;
            knocks_sent += i;
            if (is_chosen_rank()) region_.send(target, Knock{i, target});
        }
        switch (random_.below(10)) {
            case 0: region_.rebalance(); break;
            case 1: restart(); break;
            case 2: world_.compact(); [[fallthrough]];
            default: region_.exchange();
        }
        EXPECT_EQ(region_.sum(std::exchange(knocks_heard_, 0)), knocks_sent);
        compare();
    }

private:
    Entity pick() { return living_[random_.below(living_.size())]; }
    bool is_chosen_rank() {
        return static_cast<int>(random_.below(static_cast<std::size_t>(region_.ranks()))) ==
               region_.rank();
    }
    Spot anywhere() {
        return {static_cast<float>(random_.below(120)), static_cast<float>(random_.below(40))};
    }

    template <class Change> void both(Entity entity, Change change) {
        change(whole_);
        if (region_.owns(entity)) change(world_);
    }

    void spawn() {
        const Spot at = anywhere();
        const Entity own = is_chosen_rank() ? world_.spawn(at) : Entity{};
        const Entity entity = whole_.spawn_at(Entity::from_bits(region_.sum(own.bits())), at);
        EXPECT_TRUE(issued_.insert(entity).second) << entity;
        living_.push_back(entity);
    }

    void change() {
        std::erase_if(living_, [&](Entity entity) { return !whole_.alive(entity); });
        if (living_.size() < 40) return spawn();
        const Entity entity = pick();
        const Entity other = pick();
        const Spot at = anywhere();
        const auto number = static_cast<int>(random_.below(100));
        switch (random_.below(12)) {
            case 0: return both(entity, [&](World& in) { in.destroy(entity); });
            case 1: return both(entity, [&](World& in) { in.set(entity, Score{number}); });
            case 2: return both(entity, [&](World& in) { in.set(entity, Diary{"dear", {other}}); });
            case 3:
                return both(entity, [&](World& in) {
                    number < 80 ? in.remove<Score>(entity) : in.remove<Spot>(entity);
                    in.remove<Owes>(entity,
                                    in.target<Owes>(entity) ? in.target<Owes>(entity) : entity);
                });
            case 4: return both(entity, [&](World& in) { in.remove<ChildOf>(entity, any); });
            case 5:
            case 6:
            case 7: return link(entity, other, number);
            default:
                if (!whole_.has<Spot>(entity)) return;
                return both(entity, [&](World& in) { in.set(entity, at); });
        }
    }

    void link(Entity entity, Entity other, int number) {
        const auto [is_in_sight, is_own] =
            region_.sum(std::array{region_.owns(entity) && world_.alive(other),
                                   region_.owns(entity) && region_.owns(other)});
        if (is_in_sight == 0 || entity == other) return;
        const Entities above = listed(whole_.ancestors(other));
        const bool can_adopt =
            is_own != 0 && (whole_.has<Spot>(entity) || whole_.children(entity).empty()) &&
            std::ranges::count(above, entity) == 0 &&
            std::ranges::all_of(above, [&](Entity one) { return whole_.has<Spot>(one); });
        const Entity marked_there = world_.component<Marked>().id();
        both(entity, [&](World& in) {
            if (number < 40 && can_adopt && whole_.has<Spot>(other)) {
                in.add<ChildOf>(entity, other);
            } else if (number < 60 && is_own != 0) {
                in.add<Knows>(entity, other);
            } else if (number % 5 == 0) {
                in.add<Serves>(entity, other);
            } else if (number % 5 == 1) {
                in.add(entity, other);
            } else if (number % 5 == 2) {
                in.add(entity, pair(other, &in == &world_ ? marked_there
                                                          : whole_.component<Marked>().id()));
            } else {
                in.set(entity, other, Owes{number});
            }
        });
    }

    void restart() {
        EXPECT_TRUE(region_.save(folder_.path));
        world_.query<Spot>().destroy_all();
        const Result loaded = region_.load(folder_.path);
        EXPECT_TRUE(loaded) << loaded.message();
    }

    [[nodiscard]] bool is_in_sight(Spot at) const {
        const PartitionBox box = region_.box();
        const auto is_near = [&](double place, std::size_t axis) {
            const double lap = options_.wrap[axis] ? options_.max[axis] : 0;
            return std::ranges::any_of(std::array{place - lap, place, place + lap},
                                       [&](double image) {
                                           return image >= box.min[axis] - options_.halo &&
                                                  image <= box.max[axis] + options_.halo;
                                       });
        };
        return is_near(at.x, 0) && is_near(at.y, 1);
    }

    void compare() {
        EXPECT_EQ(region_.checksum(), checksum(whole_));
        world_.validate();
        for (const Entity entity : living_) {
            if (!whole_.alive(entity)) continue;
            Entity root = whole_.has<Spot>(entity) ? entity : Entity{};
            for (const Entity above : whole_.ancestors(entity))
                root = whole_.has<Spot>(above) ? above : root;
            if (root) compare(entity, whole_.get<Spot>(root));
        }
        for (const Entity ghost : matches(world_.query<>().with<Ghost>().with<Spot>()))
            EXPECT_TRUE(whole_.has<Spot>(ghost)) << ghost;
    }

    void compare(Entity entity, Spot root) {
        EXPECT_EQ(region_.owns(entity), region_.rank_at({root.x, root.y}) == region_.rank());
        if (!is_in_sight(root)) return;
        EXPECT_TRUE(world_.alive(entity)) << entity;
        const auto points = [&](const World& in) {
            return in.has<Score>(entity) ? in.get<Score>(entity).points : -1;
        };
        const auto x = [&](const World& in) {
            return in.has<Spot>(entity) ? in.get<Spot>(entity).x : -1;
        };
        EXPECT_EQ(points(world_), points(whole_));
        EXPECT_EQ(x(world_), x(whole_));
        EXPECT_EQ(listed(world_.targets<Owes>(entity)), listed(whole_.targets<Owes>(entity)));
        EXPECT_EQ(sorted(listed(world_.children(entity))), sorted(listed(whole_.children(entity))));
    }

    PartitionOptions options_;
    World whole_ = known_world({});
    World world_ = known_world({});
    Plane region_{world_, MPI_COMM_WORLD, options_};
    SharedFolder folder_;
    Random random_;
    Entities living_;
    std::set<Entity> issued_;
    std::int64_t knocks_heard_ = 0;
};

TEST(Model, RanksTogetherEqualOneWorld) {
    const char* wanted = std::getenv("WEFT_MPI_ROUNDS");
    for (const bool wraps : {false, true}) {
        Twins twins{{.max = {120, 40}, .halo = wraps ? 12.0 : 4.0, .wrap = {wraps, wraps}}};
        for (int round = wanted != nullptr ? std::stoi(wanted) : 40; round > 0; --round)
            twins.play_round();
    }
}

}  // namespace
}  // namespace weft::test
