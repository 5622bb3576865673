// Four builds of one plugin. From each to the next, fields are added, widened and reordered, and
// removed.

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include <weft/index.hpp>

#include "shared.hpp"

#if BUILD == 1
#define RECORD(Name)         \
    struct Name {            \
        std::int16_t hp = 0; \
        float speed = 0;     \
    };                       \
    WEFT_FIELDS(Name, hp, speed)
#elif BUILD == 2
#define RECORD(Name)                                         \
    struct Name {                                            \
        std::int16_t hp = 0;                                 \
        float speed = 0;                                     \
        std::string title = "long enough to be on the heap"; \
    };                                                       \
    WEFT_FIELDS(Name, hp, speed, title)
#elif BUILD == 3
#define RECORD(Name)         \
    struct Name {            \
        std::string title;   \
        double speed = 0;    \
        std::int64_t hp = 0; \
    };                       \
    WEFT_FIELDS(Name, title, speed, hp)
#else
#define RECORD(Name)         \
    struct Name {            \
        std::int32_t hp = 0; \
    };                       \
    WEFT_FIELDS(Name, hp)
#endif

namespace game {

RECORD(Stats);
RECORD(Bag);
RECORD(Lanes);
RECORD(Owes);
RECORD(Tally);
RECORD(Hit);
RECORD(Mail);
struct Wants {};
WEFT_FIELDS(Wants);

#if BUILD % 2 == 1
enum class Mood { calm, angry };
WEFT_ENUM(Mood, calm, angry);
struct Mark {};
WEFT_FIELDS(Mark);
using Count = std::int16_t;
#else
enum class Mood { asleep, angry, calm };
WEFT_ENUM(Mood, asleep, angry, calm);
struct Mark {
    int depth = 7;
};
WEFT_FIELDS(Mark, depth);
using Count = std::int64_t;
#endif

struct Rich {
    Mood mood{};
    std::optional<Count> spare;
    std::variant<std::string, Count> either;
    std::map<std::string, Mood> friends;
    std::vector<Rich> more;
    weft::Entity target;
};
WEFT_FIELDS(Rich, mood, spare, either, friends, more, target);

// These have no descriptions.
struct Plain {
    int number;
};
struct Cache {
    std::shared_ptr<int> number = std::make_shared<int>(1);
};
struct Quote {
    const char* text;
};

}  // namespace game

template <> inline constexpr auto weft::layout_of<game::Bag> = weft::Layout::sparse;
#if BUILD != 2
template <> inline constexpr auto weft::layout_of<game::Lanes> = weft::Layout::fields;
#endif

namespace game {
namespace {

struct Hidden {
    int number;
};
WEFT_FIELDS(Hidden, number);

template <class T> T with_hp(int hp) {
    T value;
    value.hp = static_cast<decltype(value.hp)>(hp);
    if constexpr (requires { value.speed; }) value.speed = 1.5F;
    return value;
}

void add_units(weft::World& world, int count) {
    weft::Entity last;
    for (int i = 0; i < count; ++i) {
        const weft::Entity unit = world.spawn(Position{static_cast<float>(i), 0}, with_hp<Stats>(i),
                                              with_hp<Lanes>(i + 1), Label{"unit"});
        if (i % 3 == 0) world.set(unit, with_hp<Bag>(i + 2));
        if (last) world.set(unit, last, with_hp<Owes>(i + 3));
        if (i == 1) world.set(unit, weft::Pair<Wants, Bag>{with_hp<Bag>(77)});
        last = unit;
    }
}

void make_odd(weft::World& world, weft::Entity odd) {
    Rich rich{Mood::calm, Count{4}, Count{5}, {{"ann", Mood::calm}}, {}, odd};
    rich.more.push_back({Mood::angry, {}, "six", {}, {}, {}});
    world.set(odd, rich);
    world.add<Mark>(odd);
    world.set(odd, Hidden{8});
    world.set(odd, Plain{9});
    world.set(odd, Cache{});
    world.set(odd, odd, Cache{});
    world.set(odd, Quote{"in the library"});
    world.set_resource(Cache{});
}

void record_commands(weft::World& world, weft::Commands& commands) {
    const int hp = world.resource<Seen>().ticks;
    const weft::Pending letter =
        commands.spawn(Wants{}, with_hp<Mail>(hp), Label{"a letter, long enough for the heap"});
    commands.set(letter, with_hp<Bag>(hp + 1));
    commands.set(letter, letter, with_hp<Owes>(hp + 2));
    commands.emplace<Lanes>(letter, with_hp<Lanes>(hp + 3));
    commands.remove<Wants>(letter);
    commands.destroy(commands.spawn_in(world.pool("post"), with_hp<Mail>(-1)));
    commands.spawn_n(2, with_hp<Hit>(hp + 4));
}

void obey(weft::World& world) {
    const Orders orders = std::exchange(world.resource_mut<Orders>(), {});
    add_units(world, orders.units);
    if (orders.odd_one) make_odd(world, orders.odd_one);
    if (orders.greeter) world.set(orders.greeter, Greeter{[] { return BUILD; }});
    if (orders.owner) world.set(orders.owner, Owner{std::make_shared<int>(BUILD)});
    if (orders.set_hp != 0) world.set(world.query<Stats>().first(), with_hp<Stats>(orders.set_hp));
    if (orders.buffer != nullptr) record_commands(world, *orders.buffer);
    if (orders.callback)
        orders.buffer->run([](weft::World& w) { ++w.resource_mut<Seen>().callbacks; });
}

const weft::Module labels{"labels", [](weft::World& world) {
                              world.component<Hidden>();
                              weft::on_restore(world, [] {});
                          }};

// It outlives every call, and is still open when the library is closed.
weft::Watch* watch = nullptr;

void add_systems(weft::Schedule& schedule) {
    const weft::Phase late = schedule.add_phase_after(weft::phase::render, "late");
    schedule.run(weft::phase::input, "obey", obey);
    schedule.run(weft::phase::input, "read hits", [](weft::Inbox<Hit> hits, weft::Res<Seen> seen) {
        for (const Hit& hit : hits) seen->hits += hit.hp;
    });
    schedule.each(weft::phase::gameplay, "heal", [](Stats& stats) { ++stats.hp; });
    schedule
        .each(weft::phase::gameplay, "notice",
              [](const Position& /*position*/, weft::Res<Seen> seen) { ++seen->positions_changed; })
        .changed<Position>();
    schedule
        .run(
            weft::phase::gameplay, "count",
            [](weft::Res<Tally> tally, weft::Res<Seen> seen, const weft::Index<&Stats::hp>& by_hp) {
                seen->build = BUILD;
                ++seen->ticks;
                seen->tally = ++tally->hp;
                seen->watched = static_cast<int>(watch->size());
                seen->indexed = by_hp.find(static_cast<decltype(Stats::hp)>(seen->ticks)) ? 1 : 0;
            })
        .after("heal");
    schedule.run(late, "send hits", [](weft::Outbox<Hit> hits) { hits.send(with_hp<Hit>(3)); });
    schedule.run_if(weft::phase::animation, [] { return true; });
}

void do_harm(weft::World& world) {
    add_units(world, 70);
    world.destroy(world.query<const Bag>().first());
    world.query<Stats, Position>().each([](Stats& stats, Position& position) {
        stats.hp = 0;
        position.y = 9;
    });
    world.remove_resource<Tally>();
    world.spawn(Cache{});
    weft::send(world, with_hp<Hit>(100));
}

weft::Result add_rules(weft::World& world, weft::Schedule& schedule) {
    world.apply(labels);
    world.define({.name = "Loot", .fields = {{"name", weft::FieldType::string}}});
    if (world.find_resource<Tally>() == nullptr) world.set_resource(Tally{});
    world.component<Position>().on_add(
        [&world](weft::Entity) { ++world.resource_mut<Seen>().positions_added; });
    world.component<Label>().on_add(
        [&world](weft::Entity) { ++world.resource_mut<Seen>().labels_added; });
    static std::vector<std::unique_ptr<weft::Watch>> watches;
    watch = watches.emplace_back(std::make_unique<weft::Watch>(world.query<const Stats>().watch()))
                .get();
    add_systems(schedule);

    const Failure failure = world.resource<Orders>().failure;
    if (failure == Failure::never) return {};
    do_harm(world);
    if (failure == Failure::by_exception) throw std::runtime_error{"out of luck"};
    if (failure == Failure::by_result) return weft::Result::failure("out of luck");
    schedule.system("heal").after("count");
    return {};
}

}  // namespace
}  // namespace game

WEFT_PLUGIN(game::add_rules);
