// As misuse.cpp, for systems, commands and events.

#include <memory>

#include <weft/weft.hpp>

using weft::Commands;
using weft::Entity;
using weft::Res;
using weft::World;

template <int> struct Data {
    int number;
};
template <int> struct Tag {};
template <int> struct Unique {
    std::unique_ptr<int> number;
};
template <int> struct Needy {
    explicit Needy(int);
    int number;
};
struct Split {
    float x, y;
};
WEFT_FIELDS(Split, x, y);
template <> inline constexpr weft::Layout weft::layout_of<Split> = weft::Layout::fields;
struct Stuck {
    explicit Stuck(const Unique<0>&);
    Stuck(Stuck&&) = delete;
    int number;
};
struct Throwing {
    Throwing(Throwing&&) noexcept(false);
    int number;
};

constexpr weft::Phase p = weft::phase::input;

void signatures(weft::Schedule& schedule, World& world) {
    // refused: a system's access comes from its parameters' types
    schedule.each(p, "a", [](auto&) {});
    // refused: a system's access comes from its parameters' types
    schedule.run(p, "a", 7);
    // refused: a system that takes a World& runs alone
    schedule.each(p, "a", [](Data<0>&, World&) {});
    // refused: a system takes the World, or its Commands, by reference
    schedule.run(p, "a", [](Commands) {});
    // refused: a pointer stands for an optional component
    schedule.each(p, "a", [](Data<0>&, Commands*) {});
    // refused: a system added with run() takes Query
    schedule.run(p, "a", [](Data<0>&, float) {});
    // refused: spans_raw() gives components through a const RawSpan&
    schedule.spans_raw(p, "a", world.query<>(), [](Data<0>&) {});
    // refused: a system cannot change which entities it is called for
    schedule.each(p, "a", [](Entity&) {});
    // refused: a system cannot change which entities it is called for
    schedule.spans(p, "a", [](std::span<Entity>) {});
    // refused: each() calls a system for one entity at a time
    schedule.each(p, "a", [](std::span<const Entity>) {});
    // refused: a system over spans takes each component as a std::span<T>
    schedule.spans(p, "a", [](Data<0>&, Data<1>&) {});
    // refused: a system cannot take a parameter by &&
    schedule.each(p, "a", [](Data<0>&&) {});
    // refused: a system cannot take a parameter by &&
    schedule.each(p, "a", [](Unique<0>) {});
    // refused: a Pair's callback is given its value
    schedule.each(p, "a", [](weft::Pair<Tag<0>, Data<0>>) {});
    // refused: a system that names its terms needs one parameter for each
    schedule.each<Data<0>, Data<1>>(p, "a", [](Data<0>&) {});
    // refused: name the type in a Res or a Lookup as T or const T
    schedule.run(p, "a", [](Res<Data<0>&>) {});
    // refused: a Pair cannot be a resource
    schedule.run(p, "a", [](Res<weft::Pair<Tag<0>, Data<0>>>) {});
    // refused: a run condition must return a bool
    schedule.run_if(p, [](weft::Time) {});
    // refused: the fields layout holds no whole objects to refer to
    schedule.each(p, "a", [](Split&) {});
}

void missing_const(weft::Schedule& schedule) {
    // refused: a run condition only reads
    schedule.run_if(p, [](Res<Data<0>>) { return true; });
    // refused: a run condition only reads
    schedule.system("a").run_if([](World&) { return true; });
    // refused: a parameter does not suit the term
    schedule.each<const Data<0>>(p, "a", [](Data<0>&) {});
    // refused: a parameter does not suit the term
    schedule.spans<const Data<0>>(p, "a", [](std::span<Data<0>>) {});
    // refused: children share their parent's value
    schedule.each(p, "a", [](weft::Parent<Data<0>>) {});
}

void tags_as_values(weft::Schedule& schedule, Commands& commands, Entity e) {
    // refused: a tag has no values to make a span of
    schedule.spans(p, "a", [](std::span<Tag<0>>) {});
    // refused: a tag has no value. Use has<T>()
    schedule.run(p, "a", [e](weft::Lookup<const Tag<1>> tags) { (void)tags.get(e); });
    // refused: a tag has no value to update
    commands.update<Tag<2>>(e, [](Tag<2>&) {});
}

void events(weft::Schedule& schedule, World& world, Unique<1>& unique, Unique<2>& other) {
    // refused: name an event by its plain type
    schedule.run(p, "a", [](weft::Inbox<const Data<0>>) {});
    // refused: name an event by its plain type
    schedule.run(p, "a", [](weft::Outbox<Data<1>&>) {});
    // refused: an event needs a move constructor that does not throw
    weft::reserve_events<Throwing>(world, 1);
    // refused: this event cannot be copied
    weft::send(world, unique);
    // refused: this event cannot be copied
    schedule.run(p, "a", [&](weft::Outbox<Unique<2>> out) { out.send(other); });
}

void commands(Commands& commands, Entity e, Unique<0>& unique, Unique<1>& other,
              weft::Pending next) {
    // refused: then() needs a callback that takes (World&, Entity)
    commands.then(e, [](Entity) {});
    // refused: Commands::run() needs a callback that takes (World&)
    commands.run([] {});
    // refused: update<T>() needs a callback that takes a T&
    commands.update<Data<0>>(e, [](Data<0>) {});
    // refused: update<T>() needs a callback that takes a T&
    commands.update<Data<0>>(e, [](Data<1>&) {});
    // refused: update<T>() starts from a default T
    commands.update<Needy<0>>(e, [](Needy<0>&) {});
    // refused: add<T>() needs a default constructor
    commands.add<Needy<1>>(e);
    // refused: a command keeps its value until it is applied
    commands.set(e, unique);
    // refused: a command keeps its value until it is applied
    commands.spawn(Data<0>{}, other);
    // refused: a Pending is not a component
    commands.set(e, next);
    // refused: spawn_n() gives each entity a copy
    commands.spawn_n(2, Unique<2>{});
    // refused: an entity holds one value of each type
    commands.spawn(Data<2>{}, Data<2>{});
    // refused: emplace<T>() was given arguments that no constructor of T takes
    commands.emplace<Data<3>>(e, 1, 2);
    // refused: a command keeps emplace()'s arguments
    commands.emplace<Stuck>(e, unique);
}
