#pragma once

// What a system can take besides components, queries, Commands and events.

#include <weft/world.hpp>

namespace weft {

namespace detail {
template <class Parameter> struct Service;
/// A type of its own, so that the compiler can lift the store out of a loop over other values.
enum class Written : std::uint8_t { no, yes };
}  // namespace detail

/// A system's parameter: the time of its step or, in a phase with a fixed step, of its tick.
struct Time {
    /// The seconds to simulate.
    float delta = 0;
    /// How far time has gone beyond the last tick of a fixed step, from 0 up to 1 tick, for
    /// interpolating. It is that of the nearest fixed step before the phase, or else of the first
    /// one after it; and 0 inside a fixed step, or if there is none.
    float alpha = 0;
    /// The sum of the earlier deltas.
    double elapsed = 0;
    /// How many steps, or ticks, came before.
    std::uint64_t tick = 0;
};

/// A system's parameter: a resource, to write as `Res<T>` or to read as `Res<const T>`.
///
/// It is an error for the system to run while the world has none. Valid during the callback.
template <class T> class Res {
    using Value = std::remove_reference_t<T>;

public:
    /// The resource. Through a `Res<T>`, that counts as a change for resource_changed().
    WEFT_ALWAYS_INLINE Value& operator*() const { return *operator->(); }
    /// Its members, likewise.
    WEFT_ALWAYS_INLINE Value* operator->() const {
        if constexpr (!std::is_const_v<Value>) *written_ = detail::Written::yes;
        return value_;
    }

private:
    friend struct detail::Service<Res>;
    Res(Value* value, detail::Written* written) : value_(value), written_(written) {}
    Value* value_;
    detail::Written* written_;
};

/// A system's parameter: any entity's T, to write as `Lookup<T>` or to read as `Lookup<const T>`.
///
/// `T` may be a Pair. The calls are World's, and cost the same. Through a `Lookup<T>`, find() and
/// get() count as a change. Valid during the callback.
template <class T> class Lookup {
    using Plain = std::remove_const_t<T>;
    using Value = detail::Qualified<T>;

public:
    /// Whether the entity is alive and has a T.
    [[nodiscard]] bool has(Entity entity) const { return world_->has<Plain>(entity); }
    /// The entity's T, or null if the entity is dead or has none.
    [[nodiscard]] Value* find(Entity entity) const {
        if constexpr (std::is_const_v<T>) {
            return world_->find<Plain>(entity);
        } else {
            return world_->find_mut<Plain>(entity);
        }
    }
    /// The entity's T. An error if it is absent.
    [[nodiscard]] Value& get(Entity entity) const {
        if constexpr (std::is_const_v<T>) {
            return world_->get<Plain>(entity);
        } else {
            return world_->get_mut<Plain>(entity);
        }
    }
    /// A copy of the entity's T, in any layout. An error if it is absent.
    [[nodiscard]] detail::ValueOf<T> read(Entity entity) const {
        return world_->read<Plain>(entity);
    }
    /// For a relation, the value of the entity's pair with the target, or null.
    [[nodiscard]] Value* find(Entity entity, Entity target) const {
        if constexpr (std::is_const_v<T>) {
            return world_->find<Plain>(entity, target);
        } else {
            return world_->find_mut<Plain>(entity, target);
        }
    }
    /// For a relation, the entity's nth target, or null.
    [[nodiscard]] Entity target(Entity entity, std::size_t n = 0) const {
        return world_->target<Plain>(entity, n);
    }

private:
    friend struct detail::Service<Lookup>;
    explicit Lookup(World* world) : world_(world) {}
    World* world_;
};

}  // namespace weft
