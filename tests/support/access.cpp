#include "support/access.hpp"

#include <array>
#include <cstring>
#include <type_traits>

#include "support/components.hpp"

namespace weft::test {
namespace {

void put_number(void* value, int number) {
    const std::array<int, 2> parts{number, -number};
    std::memcpy(value, parts.data(), sizeof parts);
}

template <class C, class F> Connection connect(C component, Signal signal, const F& listener) {
    if (signal == Signal::add) return component.on_add(listener);
    return signal == Signal::change ? component.on_change(listener) : component.on_remove(listener);
}

template <class T> class TypedTag final : public Access {
    Entity spawn(World& world, Id, int) const override { return world.spawn(T{}); }
    void spawn_n(World& world, std::span<Entity> out, Id, int) const override {
        world.spawn_n(out, T{});
    }
    bool add(World& world, Entity e, Id) const override { return world.add<T>(e); }
    bool remove(World& world, Entity e, Id) const override { return world.remove<T>(e); }
    bool has(const World& world, Entity e, Id) const override { return world.has<T>(e); }
};

template <class T> class Typed final : public Access {
    static constexpr bool whole = layout_of<T> != Layout::fields;

    Entity spawn(World& world, Id, int value) const override { return world.spawn(make<T>(value)); }
    void spawn_n(World& world, std::span<Entity> out, Id, int value) const override {
        world.spawn_n(out, make<T>(value));
    }
    bool add(World& world, Entity e, Id) const override { return world.add<T>(e); }
    void set(World& world, Entity e, Id, int value) const override { world.set(e, make<T>(value)); }
    void write(World& world, Entity e, Id id, int value) const override {
        if constexpr (whole) {
            world.get_mut<T>(e) = make<T>(value);
        } else {
            Access::write(world, e, id, value);
        }
    }
    void modified(World& world, Entity e, Id) const override { world.modified<T>(e); }
    bool remove(World& world, Entity e, Id) const override { return world.remove<T>(e); }
    bool has(const World& world, Entity e, Id) const override { return world.has<T>(e); }
    int read(const World& world, Entity e, Id) const override {
        const T copy = world.read<T>(e);
        return number_in(&copy);
    }
    const void* find(const World& world, Entity e, Id id) const override {
        if constexpr (whole) {
            return world.find<T>(e);
        } else {
            return Access::find(world, e, id);
        }
    }
    void loop(World& world, Id id, Loop loop, Callback<Entity, int> body) const override {
        if constexpr (!whole) {
            Access::loop(world, id, loop, body);
        } else if (loop == Loop::each) {
            world.query<const T>().each([&](Entity e, const T& v) { body(e, number_in(&v)); });
        } else {
            for (auto [e, v] : world.query<const T>()) body(e, number_in(&v));
        }
    }
    void increment_all(World& world, Id) const override {
        if constexpr (whole) {
            world.query<T>().each([](T& v) { v.negated = -++v.value; });
        } else {
            world.query<T>().spans([](FieldSpans<T> v) {
                for (std::size_t i = 0; i < v.value.size(); ++i) v.negated[i] = -++v.value[i];
            });
        }
    }
    Connection listen(World& world, Id, Signal signal,
                      const std::function<void(Heard)>& listener) const override {
        return connect(world.component<T>(), signal,
                       [listener](Entity e, const T& v) { listener({e, {}, &v}); });
    }
};

template <class R> class TypedTagPair : public Access {
    bool add(World& world, Entity e, Id id) const override { return world.add<R>(e, id.target()); }
    bool remove(World& world, Entity e, Id id) const override {
        return world.remove<R>(e, id.target());
    }
    bool has(const World& world, Entity e, Id id) const override {
        return world.has<R>(e, id.target());
    }
};

template <class R> class TypedPair final : public TypedTagPair<R> {
    void set(World& world, Entity e, Id id, int value) const override {
        world.set(e, id.target(), make<R>(value));
    }
    void write(World& world, Entity e, Id id, int value) const override {
        world.get_mut<R>(e, id.target()) = make<R>(value);
    }
    void modified(World& world, Entity e, Id id) const override {
        world.modified<R>(e, id.target());
    }
    int read(const World& world, Entity e, Id id) const override {
        return number_in(&world.get<R>(e, id.target()));
    }
    const void* find(const World& world, Entity e, Id id) const override {
        return world.find<R>(e, id.target());
    }
    Connection listen(World& world, Id, Signal signal,
                      const std::function<void(Heard)>& listener) const override {
        return connect(world.component<R>(), signal,
                       [listener](Entity e, Entity to, const R& v) { listener({e, to, &v}); });
    }
};

}  // namespace

int number_in(const void* value) {
    if (value == nullptr) return 0;
    std::array<int, 2> parts{};
    std::memcpy(parts.data(), value, sizeof parts);
    require(parts[0] + 0LL == -(parts[1] + 0LL), "a value is torn or was never written");
    return parts[0];
}

// The run-time calls pass an Owning, which the other types of components.hpp either match byte for
// byte or are a prefix of.

Entity Access::spawn(World& world, Id id, int value) const {
    const auto object = make<Owning>(value);
    const std::array<const void*, 1> values{world.is_tag(id) ? nullptr : &object};
    return world.spawn_ids({&id, 1}, values);
}

void Access::spawn_n(World& world, std::span<Entity> out, Id id, int value) const {
    for (Entity& entity : out) entity = spawn(world, id, value);
}

bool Access::add(World& world, Entity entity, Id id) const { return world.add(entity, id); }

void Access::set(World& world, Entity entity, Id id, int value) const {
    const auto object = make<Owning>(value);
    if (!world.is_tag(id)) {
        world.set_raw(entity, id, &object);
    } else if (!has(world, entity, id)) {
        add(world, entity, id);
    }
}

void Access::write(World& world, Entity entity, Id id, int value) const {
    put_number(world.get_mut_raw(entity, id), value);
}

void Access::modified(World& world, Entity entity, Id id) const { world.modified(entity, id); }

bool Access::remove(World& world, Entity entity, Id id) const { return world.remove(entity, id); }

bool Access::has(const World& world, Entity entity, Id id) const { return world.has(entity, id); }

int Access::read(const World& world, Entity entity, Id id) const {
    Owning object;
    if (!world.is_tag(id)) world.read_raw(entity, id, &object);
    return number_in(&object);
}

const void* Access::find(const World& world, Entity entity, Id id) const {
    return world.find_raw(entity, id);
}

void Access::loop(World& world, Id id, Loop loop, Callback<Entity, int> body) const {
    if (loop == Loop::range_for) {
        const Query<> all = world.query<>();
        for (auto [e] : has_addresses(world, id) ? all.reads(id) : all.with(id))
            body(e, read(world, e, id));
    } else if (has_addresses(world, id)) {
        world.query<>().reads(id).each_raw(
            [&](Entity e, std::span<void* const> values) { body(e, number_in(values[0])); });
    } else {
        world.query<>().with(id).each([&](Entity e) { body(e, read(world, e, id)); });
    }
}

void Access::increment_all(World& world, Id id) const {
    if (has_addresses(world, id)) {
        world.query<>().writes(id).each_raw([](Entity, std::span<void* const> values) {
            put_number(values[0], number_in(values[0]) + 1);
        });
        return;
    }
    world.query<>().writes(id).spans_raw([](const RawSpan& run) {
        auto* values = static_cast<int*>(run.field(0, 0));
        auto* negated = static_cast<int*>(run.field(0, 1));
        for (std::size_t i = 0; i < run.entities().size(); ++i) negated[i] = -++values[i];
    });
}

Connection Access::listen(World& world, Id id, Signal signal,
                          const std::function<void(Heard)>& listener) const {
    return connect(world.component(id.is_pair() ? id.relation() : id.entity()), signal,
                   [listener](Entity e, Entity to, const void* v) { listener({e, to, v}); });
}

const Access& untyped() {
    static const Access access;
    return access;
}

template <class T> const Access& typed() {
    static const std::conditional_t<std::is_empty_v<T>, TypedTag<T>, Typed<T>> access;
    return access;
}
template const Access& typed<Paged>();
template const Access& typed<Sparse>();
template const Access& typed<Split>();
template const Access& typed<Owning>();
template const Access& typed<SparseOwning>();
template const Access& typed<Frozen>();

template <class R> const Access& typed_pair() {
    static const std::conditional_t<std::is_empty_v<R>, TypedTagPair<R>, TypedPair<R>> access;
    return access;
}
template const Access& typed_pair<Likes>();
template const Access& typed_pair<Owes>();
template const Access& typed_pair<Aims>();
template const Access& typed_pair<ChildOf>();

Entity define_number(World& world, const char* name, Layout layout) {
    return world.define(
        ComponentSpec{.name = name,
                      .layout = layout,
                      .fields = {{"value", FieldType::i32}, {"negated", FieldType::i32}}});
}

bool has_addresses(const World& world, Id id) {
    return !world.is_tag(id) && (id.is_pair() || world.info(id.entity()).layout != Layout::fields);
}

void set_all(World& world, Query<>& query, Id id, int value) {
    const auto object = make<Owning>(value);
    if (world.is_tag(id)) {
        query.add_all(id);
    } else {
        query.set_all_raw(id, &object);
    }
}

}  // namespace weft::test
