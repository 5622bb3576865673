// Compares a world with a reference that keeps whole copies as its bases, through random changes,
// rewinds, compactions and clones.

#include <array>
#include <map>
#include <optional>

#include "prefab/units.hpp"

namespace weft::test::units {
namespace {

using Value = std::optional<std::array<int, 2>>;
/// By the name of the part; the root's is empty.
using Tree = std::map<std::string, Value>;

struct Model {
    Entity root;
    Tree now;
    Tree base{};
    /// An earlier model; or itself, for the first.
    std::size_t prefab = 0;
};

Value merged(Value own, const Value& base, const Value& theirs) {
    if (!base) return own ? own : theirs;
    if (!theirs) return own == base ? theirs : own;
    for (std::size_t i = 0; own && i < 2; ++i) {
        if ((*own)[i] == (*base)[i]) (*own)[i] = (*theirs)[i];
    }
    return own;
}

void follow(Model& model, const Tree& prefab) {
    for (const auto& [name, value] : model.base) {
        if (!prefab.contains(name)) model.now.erase(name);
    }
    for (const auto& [name, value] : prefab) {
        if (!model.base.contains(name)) {
            model.now[name] = value;
        } else if (model.now.contains(name)) {
            model.now[name] = merged(model.now[name], model.base[name], value);
        }
    }
    model.base = prefab;
}

class RandomRun {
public:
    void step() {
        const std::size_t at = random_.below(models_.size());
        Model& model = models_[at];
        const auto part = std::next(model.now.begin(), number(model.now.size()));
        const Entity entity =
            part->first.empty() ? model.root : world_.lookup(part->first, model.root);
        const std::size_t choice = random_.below(16);
        if (choice < 5) {
            if (!part->second) part->second.emplace();
            (*part->second)[random_.below(2)] = number(4);
            world_.set(entity, Owes{(*part->second)[0], (*part->second)[1]});
        } else if (choice == 5) {
            part->second.reset();
            world_.remove<Owes>(entity);
        } else if (choice == 6) {
            const std::string name = "part " + std::to_string(++names_);
            add_child(world_, model.root, name.c_str());
            model.now[name];
        } else if (choice == 7 && entity != model.root) {
            model.now.erase(part);
            world_.destroy(entity);
        } else if (choice == 8 && models_.size() < 10) {
            const Entity root = random_.below(2) == 0 ? instantiate_linked(world_, model.root)
                                                      : make_variant(world_, model.root);
            models_.push_back({root, model.now, model.now, at});
        } else if (choice == 9 && at != 0) {
            revert(world_, model.root);
            model.now = model.base = models_[model.prefab].now;
            revert_instances_of(at);
        } else if (choice == 10) {
            travel();
        } else if (choice > 12) {
            propagate_from(at);
        }
    }

    void compare() const {
        for (const Model& model : models_) {
            Tree found{{"", value_of(model.root)}};
            for (const Entity child : world_.children(model.root))
                found[world_.get<Name>(child).value] = value_of(child);
            ASSERT_EQ(found, model.now);
            ASSERT_EQ(world_.children(model.root).size() + 1, found.size());
        }
    }

private:
    int number(std::size_t bound) { return static_cast<int>(random_.below(bound)); }

    [[nodiscard]] Value value_of(Entity entity) const {
        const Owes* owes = world_.find<Owes>(entity);
        return owes != nullptr ? Value{{owes->gold, owes->days}} : std::nullopt;
    }

    void propagate_from(std::size_t at) {
        propagate(world_, models_[at].root);
        std::vector<bool> reached(models_.size());
        reached[at] = true;
        for (std::size_t i = at + 1; i < models_.size(); ++i) {
            reached[i] = reached[models_[i].prefab];
            if (reached[i]) follow(models_[i], models_[models_[i].prefab].now);
        }
    }

    // A part that a revert brings back is a new entity under an old name. The reference knows
    // parts by name, so the instances are reverted too.
    void revert_instances_of(std::size_t at) {
        for (std::size_t i = at + 1; i < models_.size(); ++i) {
            if (models_[i].prefab != at) continue;
            revert(world_, models_[i].root);
            models_[i].now = models_[i].base = models_[at].now;
            revert_instances_of(i);
        }
    }

    void travel() {
        const std::size_t choice = random_.below(4);
        if (choice == 0) {
            world_.compact();
        } else if (choice == 1 || past_.empty()) {
            history_.capture();
            past_ = models_;
        } else if (choice == 2) {
            history_.rewind();
            models_ = past_;
        } else {
            Snapshot snapshot;
            capture(clone(world_), snapshot);
            restore(world_, snapshot);
        }
        world_.validate();
    }

    Random random_ = next_random();
    World world_ = make_world();
    History history_{world_, 2, {.verify = true}};
    std::vector<Model> models_{{world_.spawn(Prefab{}), {{"", std::nullopt}}}};
    std::vector<Model> past_;
    int names_ = 0;

    static Random next_random() {
        static Random seeds;
        for (int i = 0; i < 5000; ++i) seeds.below(2);
        return seeds;
    }
};

TEST(LinkedAtRandom, MatchesAReferenceThatKeepsWholeCopies) {
    for (int run = 0; run < 15; ++run) {
        RandomRun subject;
        for (int step = 0; step < 200; ++step) {
            subject.step();
            ASSERT_NO_FATAL_FAILURE(subject.compare()) << "Run " << run << ", step " << step;
        }
    }
}

TEST(LinkedMerge, AnInstanceThatLeavesItsPrefabBehindTakesTheSharedValues) {
    World from = make_world();
    const Entity orc = instantiate_linked(from, from.spawn(Prefab{}, Stats{}, Mesh{"orc.obj"}));
    World world;
    const HandleMap moved = transfer(from.query<const Stats>(), world);
    EXPECT_EQ(world.get<Mesh>(moved[orc]).file, "orc.obj");
    EXPECT_FALSE(world.has<InstanceOf>(moved[orc]));
}

TEST(LinkedMerge, AMergedWorldKeepsItsLinksAndOverrides) {
    World from = make_world();
    const Entity kind = from.spawn(Prefab{}, Stats{});
    from.set(kind, Aim{add_child(from, kind, "axe")});
    const Entity orc = instantiate_linked(from, kind, Stats{.armour = 9});
    World world;
    world.spawn_n(5, Place{});
    const HandleMap moved = merge(world, from);
    EXPECT_EQ(spelt_overrides(world, moved[orc]), Log{"changed Stats.armour"});
    world.set(moved[kind], Aim{moved[kind]});
    propagate(world, moved[kind]);
    EXPECT_EQ(world.get<Aim>(moved[orc]).at, moved[orc]);
    EXPECT_EQ(world.children(moved[orc]).size(), 1U);
}

}  // namespace
}  // namespace weft::test::units
