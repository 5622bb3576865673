// Streams random parts in and out, and compares each reference with what a model expects. The model
// tells entities apart by a serial number in their Health, which is never used twice.

#include <map>
#include <random>
#include <set>

#include "parts/support.hpp"

namespace sample {
namespace {

struct Streaming : EitherFormat {
    struct Reference {
        Entity holder;
        /// Null if the reference is.
        Entity target;
        int serial;
        /// Empty unless the target alone had it.
        std::string name;
        bool inside;
    };
    struct Stored {
        Buffer bytes;
        std::vector<Reference> references;
    };

    std::size_t below(std::size_t end) { return random() % end; }
    Entity any_entity() {
        const std::vector<Entity> all = order_of(world);
        return all.empty() ? Entity{} : all[below(all.size())];
    }
    std::vector<Entity> named(const std::string& name) {
        std::vector<Entity> found;
        world.query<const Name>().each([&](Entity entity, const Name& own) {
            if (own.value == name) found.push_back(entity);
        });
        return found;
    }

    void stream_out() {
        const auto leaving = world.query<>().with<Frozen>();
        for (int i = 0; i < 3 && world.size() != 0; ++i) world.set(any_entity(), Frozen{});
        Stored part{part_of(leaving), {}};
        world.query<const Owner>().with<Frozen>().each([&](Entity holder, const Owner& owner) {
            if (!world.alive(owner.who))
                return part.references.push_back({holder, {}, 0, {}, false});
            const Name* name = world.find<Name>(owner.who);
            part.references.push_back(
                {holder, owner.who, world.get<Health>(owner.who).hp,
                 name != nullptr && named(name->value).size() == 1 ? name->value : "",
                 world.has<Frozen>(owner.who)});
        });
        leaving.destroy_all();
        stored.push_back(std::move(part));
    }

    void stream_in(const Stored& part) {
        std::map<Entity, Entity> by_path;
        std::map<Entity, bool> has_stayed;
        for (const Reference& old : part.references) {
            const std::vector<Entity> holders = named(old.name);
            by_path[old.holder] = holders.size() == 1 ? holders[0] : Entity{};
            const Health* health = world.find<Health>(old.target);
            has_stayed[old.holder] = health != nullptr && health->hp == old.serial;
        }
        const weft::HandleMap made = reload(world, part.bytes);
        for (const Reference& old : part.references) {
            const Entity expected = old.inside               ? made[old.target]
                                    : has_stayed[old.holder] ? old.target
                                                             : by_path[old.holder];
            const Entity found = world.get<Owner>(made[old.holder]).who;
            // One that a rewind brought back from the dead need not be found.
            if (found != by_path[old.holder] || old.inside || !has_died.contains(old.serial)) {
                ASSERT_EQ(found, expected);
            }
            kept += !old.inside && expected ? 1 : 0;
            lost += old.target && !expected ? 1 : 0;
        }
        for (const auto& entry : made) {
            world.remove<Frozen>(entry.copy);
            world.set(entry.copy, Health{++serial});
        }
    }

    std::minstd_rand random{7};
    std::vector<Stored> stored;
    std::set<int> has_died;
    int serial = 0;
    int kept = 0;
    int lost = 0;
};

TEST_P(Streaming, NeverFindsAStrangerOrLosesATargetThatStayed) {
    const weft::ScopedConnection deaths = world.component<Health>().on_remove(
        [&](Entity, const Health& health) { has_died.insert(health.hp); });
    weft::History history{world, 8};
    history.capture();
    for (int step = 0; step < 1500 && !HasFailure(); ++step) {
        const Entity chosen = any_entity();
        switch (chosen ? below(12) : 0) {
            case 0:
            case 1:
            case 2: world.spawn(Health{++serial}, Owner{chosen}); break;
            case 3: world.destroy(chosen); break;
            case 4: world.set(chosen, Name{std::to_string(below(30))}); break;
            case 5: world.set(chosen, Owner{any_entity()}); break;
            case 6: stream_out(); break;
            case 7:
                if (!stored.empty())
                    stream_in(
                        stored[stored.size() - 1 - below(std::min<std::size_t>(stored.size(), 4))]);
                break;
            case 8:
            case 9: history.capture(); break;
            case 10: history.rewind(below(std::min<std::size_t>(history.size(), 2))); break;
            default: world.compact();
        }
    }
    EXPECT_GT(kept, 10);
    EXPECT_GT(lost, 10);
}

INSTANTIATE_TEST_SUITE_P(Each, Streaming, testing::Bool(), format_name);

}  // namespace
}  // namespace sample
