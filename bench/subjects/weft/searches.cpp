#include "harness/searches.hpp"

#include <weft/index.hpp>

#include "common.hpp"

namespace bench {
namespace {

void lookup(Run& run) {
    World world{run};
    NamePlan::populate<weft::Entity>([&](weft::Entity parent, std::string name, std::size_t i) {
        const weft::Entity e = world.spawn(weft::Name{std::move(name)}, number<0>(i));
        if (parent) world.add<weft::ChildOf>(e, parent);
        return e;
    });
    const std::vector<std::string> paths = NamePlan::paths();
    Entities found(paths.size());
    const auto step = [&] {
        for (std::size_t i = 0; i < paths.size(); ++i) found[i] = world.lookup(paths[i]);
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const weft::Entity e : found) sum += digest(world.get<Number<0>>(e));
        return sum;
    };
    run.time({.operations = paths.size(), .step = step, .check = check});
}

void index_find(Run& run) {
    World world{run};
    KeyPlan plan;
    Entities entities(searched_count);
    for (std::size_t i = 0; i < entities.size(); ++i) entities[i] = world.spawn(NetId{plan.key(i)});
    const weft::Index<&NetId::value> by_id{world};
    std::int64_t seen = 0;
    // The plan's numbers are the handles of `arrays`, so both are given theirs.
    Entities changed;
    const auto prepare = [&] {
        plan.next();
        changed.clear();
        for (const std::uint32_t i : plan.changed) changed.push_back(entities[i]);
    };
    const auto step = [&] {
        for (std::size_t n = 0; n < changed.size(); ++n)
            world.set(changed[n], NetId{plan.new_keys[n]});
        std::int64_t sum = 0;
        for (const std::uint32_t key : plan.sought) sum += by_id.find(key).index();
        seen = sum - std::int64_t{entities[0].index()} * std::ssize(plan.sought);
    };
    run.time({.prepare = prepare, .step = step, .check = [&] { return seen; }});
}

void spatial(Run& run) {
    World world{run};
    SpacePlan plan;
    for (std::size_t i = 0; i < searched_count; ++i) {
        const Spot at = plan.spot();
        world.spawn(at, plan.drift());
    }
    const std::vector<Spot> centres = plan.centres();
    const weft::SpatialIndex<&Spot::x, &Spot::y> space{world, SpacePlan::radius};
    const auto movers = world.query<Spot, const Drift>();
    const std::uint32_t first = movers.first().index();
    std::int64_t seen = 0;
    const auto step = [&] {
        movers.each(SpacePlan::move);
        std::int64_t sum = 0;
        for (const Spot centre : centres) {
            space.within({centre.x, centre.y}, SpacePlan::radius,
                         [&](weft::Entity e) { sum += e.index() - first; });
        }
        seen = sum;
    };
    run.time({.step = step, .check = [&] { return seen; }});
}

void sorted(Run& run) {
    World world{run};
    DepthPlan plan;
    Entities entities(searched_count);
    for (std::size_t i = 0; i < entities.size(); ++i)
        entities[i] = world.spawn(block<0>(i), plan.depth());
    const auto sprites = weft::sorted(world.query<const Block<0>, const Depth>(), &Depth::z);
    std::int64_t seen = 0;
    const auto step = [&] {
        for (std::size_t n = 0; n < plan.changed.size(); ++n)
            world.set(entities[plan.changed[n]], plan.depths[n]);
        Drawing drawing;
        sprites.each(drawing);
        seen = drawing.check();
    };
    run.time({.prepare = [&] { plan.next(); }, .step = step, .check = [&] { return seen; }});
}

const Rows search_rows{{
    {"lookup", "weft", lookup},
    {"index_find", "weft", index_find},
    {"spatial", "weft", spatial},
    {"sorted", "weft", sorted},
}};

}  // namespace
}  // namespace bench
