// Each misused template must fail on one static_assert, in the user's terms. A compiler reports an
// instantiation only once, so no two cases misuse the same type in the same way.

#include <memory>

#include <weft/weft.hpp>

using weft::Entity;
using weft::World;

template <int> struct Data {
    int number;
};
template <int> struct Tag {};
struct Split {
    float x, y;
};
WEFT_FIELDS(Split, x, y);
template <> inline constexpr weft::Layout weft::layout_of<Split> = weft::Layout::fields;

struct Undescribed {
    int number;
};
template <> inline constexpr weft::Layout weft::layout_of<Undescribed> = weft::Layout::fields;
struct Holder {
    int number;
    Data<100> inner;
};
WEFT_FIELDS(Holder, number, inner);
struct Shelf {
    std::vector<std::unique_ptr<int>> boxes;
};
WEFT_FIELDS(Shelf, boxes);
struct Touchy {
    ~Touchy() noexcept(false);
    int number;
};
struct Needy {
    explicit Needy(int);
    int number;
};
struct Unique {
    std::unique_ptr<int> number;
};

void types(World& world, Entity e, const Unique& unique) {
    // refused: a pointer, an Entity or an Id cannot be a component
    world.set(e, &unique);
    // refused: a pointer, an Entity or an Id cannot be a component
    world.spawn(e);
    // refused: a pointer, an Entity or an Id cannot be a component
    world.set(e, weft::Id{e});
    // refused: a component must be an object type
    world.component<int[3]>();
    // refused: a component's destructor must not throw
    world.add<Touchy>(e);
    // refused: the fields layout needs every member in WEFT_FIELDS
    world.component<Undescribed>();
    // refused: the member `inner` has a type that is not described
    world.spawn(Holder{});
    // refused: the member `boxes` has a type that is not described
    world.component<Shelf>();
    // refused: add<T>() needs a default constructor
    world.add<Needy>(e);
    // refused: emplace<T>() was given arguments that no constructor of T takes
    world.emplace<Needy>(e, "text");
    // refused: this value cannot be copied
    world.set(e, unique);
    // refused: an entity holds one value of each type
    world.spawn(Data<0>{}, Data<0>{});
}

void values(World& world, Entity e) {
    // refused: a tag has no value. Use has<T>()
    world.get<Tag<0>>(e);
    // refused: a tag has no value. Use has<R>()
    world.get<Tag<1>>(e, e);
    // refused: the fields layout holds no whole objects to refer to. Use read<T>()
    world.get_mut<Split>(e);
    // refused: a Pair has its target already
    (void)world.has<weft::Pair<Tag<0>, Tag<1>>>(e, e);
    // refused: traits and listeners belong to a relation
    world.component<weft::Pair<Tag<0>, Tag<2>>>();
    // refused: a listener takes (Entity)
    world.component<Data<1>>().on_add([](Entity, Data<1>&) {});
}

void tags(World& world, Entity e) {
    // refused: a tag has no value. Use has<T>()
    world.get_mut<Tag<10>>(e);
    // refused: a tag has no value. Use has<T>()
    (void)world.find<Tag<11>>(e);
    // refused: a tag has no value. Use has<T>()
    (void)world.find_mut<Tag<12>>(e);
    // refused: a tag has no value. Use has<T>()
    world.read<Tag<13>>(e);
    // refused: a tag has no value. Use has<T>()
    world.ensure<Tag<14>>(e);
    // refused: a tag has no value. Use has<T>()
    world.get<Data<10>, Tag<15>>(e);
    // refused: a tag has no value. Use has<T>()
    world.get_mut<Data<10>, Tag<16>>(e);
    // refused: a tag has no value. Use has<R>()
    world.ensure<Tag<17>>(e, e);
    // refused: a tag has no value. Use has<R>()
    world.get_mut<Tag<18>>(e, e);
    // refused: a tag has no value to replace
    world.component<Tag<19>>().on_replace([](Entity, Tag<19>, Tag<19>) {});
    // refused: a tag has no value. Use entity()
    world.query<weft::Target<Tag<20>>>().each([](weft::Target<Tag<20>> target) { (void)*target; });
    // refused: a tag among the terms is an argument of the callback too
    world.query<Data<11>, Tag<21>>().each([](Data<11>&) {});
    // refused: a tag has no values to make a span of
    world.query<Data<11>, Tag<22>>().spans([](std::span<Data<11>>) {});
}

void arguments(World& world, Entity e) {
    // refused: ensure<T>() needs a default constructor
    world.ensure<Needy>(e);
    // refused: require<T>() needs a component with a default constructor
    world.component<Data<20>>().require<Needy>();
    // refused: emplace<T>() was given arguments that no constructor of T takes
    world.emplace<Data<21>>(e, 1, 2);
    // refused: emplace<T>() was given arguments that no constructor of T takes
    world.emplace_resource<Data<22>>("text");
    // refused: a pointer, an Entity or an Id cannot be a component
    world.get<Data<23>*>(e);
    // refused: a pointer, an Entity or an Id cannot be a component
    (void)world.query<>().with<Data<24>*>();
}

void listeners(World& world) {
    // refused: a listener takes (Entity)
    world.component<Data<30>>().on_change([](const Data<30>&) {});
    // refused: a listener takes (Entity)
    world.component<Data<30>>().on_remove([](Entity, const Data<31>&) {});
    // refused: a listener takes (Entity)
    world.component<Data<30>>().on_add([](World&, Entity) {});
    // refused: an on_replace listener takes (Entity, const T& before, const T& now)
    world.component<Data<30>>().on_replace([](Entity, const Data<30>&) {});
    // refused: an on_replace listener takes (Entity, const T& before, const T& now)
    world.component<Data<30>>().on_replace([](Entity, const Data<30>&, Data<30>&) {});
    weft::Watch watch = world.query<Data<30>>().watch();
    // refused: a watch's callback takes (Entity)
    watch.on_enter([](Entity, const Data<30>&) {});
    // refused: a watch's callback takes (Entity)
    watch.drain_exited([] {});
    // refused: this watch ends with its statement
    world.query<>().watch().on_enter([](Entity) {});
    // refused: this watch ends with its statement
    world.query<>().watch().on_exit([](Entity) {});
    // refused: an on_restore listener takes nothing
    weft::on_restore(world, [](World&) {});
}

void loops(World& world) {
    // refused: Entity is not a term
    world.query<Entity, Data<40>>().each([](Entity, Data<40>&) {});
    // refused: name a query's terms as T or const T
    world.query<const Data<41>&>().each([](const Data<41>&) {});
    // refused: children share their parent's value
    world.query<weft::Parent<Data<42>>>().each([](weft::Parent<Data<42>>) {});
    // refused: children share their parent's value
    world.query<weft::Parent<Data<43>>*>().each([](auto) {});
    // refused: an optional term gives a pointer
    world.query<Data<44>, const Data<45>*>().each([](Data<44>&, const Data<45>&) {});
    // refused: a const term gives a const T&
    world.query<const Data<46>*>().each([](Entity, Data<46>*) {});
    // refused: each() needs a callback that takes the query's terms in order
    world.query<Data<47>>().each([](Data<47>&, Entity) {});
    // refused: a const term gives a std::span<const T>
    world.query<const Data<48>>().spans([](std::span<Data<48>>) {});
    // refused: each_raw() needs a callback
    world.query<>().each_raw([](void**) {});
    // refused: spans_raw() needs a callback
    world.query<>().spans_raw([](weft::RawSpan&) {});
}

void queries(World& world, const World& reader) {
    // refused: a const World gives only const access
    (void)reader.query<Data<2>>();
    // refused: name a query's terms as T or const T
    (void)world.query<Data<3>&>();
    // refused: children share their parent's value
    (void)world.query<weft::Parent<Data<4>>>();
    // refused: each() needs a callback that takes the query's terms in order
    world.query<Data<5>, Data<6>>().each([](Data<6>&, Data<5>&) {});
    // refused: a const term gives a const T&
    world.query<const Data<7>>().each([](Data<7>&) {});
    // refused: spans() needs a callback that takes a std::span
    world.query<Data<8>>().spans([](Data<8>&) {});
    // refused: a tag has no values to make a span of
    world.query<Tag<3>>().spans([](auto) {});
    // refused: parents' values do not lie side by side
    world.query<weft::Parent<const Data<9>>>().spans([](auto) {});
    // refused: descendants share their ancestor's value
    (void)world.query<weft::Up<Data<70>>>();
    // refused: ancestors' values do not lie side by side
    world.query<weft::Up<const Data<71>>>().spans([](auto) {});
    // refused: targets do not lie side by side
    world.query<weft::Target<Tag<4>>>().spans([](auto) {});
    // refused: the fields layout holds no whole objects to refer to. Use spans()
    world.query<Split>().each([](auto&&) {});
    // refused: the fields layout holds no whole objects to point at
    world.query<Split*>().each([](Split*) {});
}
