#pragma once

#include <weft/detail/schedule/bubbling.hpp>
#include <weft/detail/schedule/command_actions.hpp>
#include <weft/detail/schedule/command_buffer.hpp>
#include <weft/world.hpp>

namespace weft {

class Commands;

namespace detail {
class Subject;
struct Lane;
}  // namespace detail

/// An entity that a Commands will spawn. It has no handle yet: Commands::then() delivers that.
///
/// Later commands of the same buffer accept it in place of an Entity, until the buffer is applied
/// or discarded. In a system, use it within the callback that made it.
class Pending {
public:
    /// No buffer accepts this one.
    Pending() = default;

private:
    friend class Commands;
    const detail::CommandBuffer* buffer_ = nullptr;
    const detail::Command* spawn_ = nullptr;
    std::uint64_t filling_ = 0;
};

/// An Entity or a Pending.
class detail::Subject {
public:
    WEFT_ALWAYS_INLINE Subject(Entity entity) : entity_(entity) {}             // NOLINT
    Subject(const Pending& pending) : pending_(pending), is_pending_(true) {}  // NOLINT

private:
    friend class weft::Commands;
    Entity entity_;
    Pending pending_;
    bool is_pending_ = false;
};

namespace detail {
/// Whether a T can be told from an id and from a target.
template <class T>
concept IsValue = NoId<T> && !std::is_convertible_v<Entity, T>;
}  // namespace detail

/// Changes to a world, recorded now and made later, in order.
///
/// Each call has the meaning of World's, and takes an Entity or a Pending wherever that takes an
/// Entity. A command whose entity, target or id has died by then is skipped and counted. If that
/// would leave a Pending without its parent, or another target that it dies with, it is destroyed.
/// Every value given is destroyed once, applied or not. A buffer is for one thread at a time;
/// recording changes nothing in the world, so threads may fill different buffers at once.
///
/// To insert, use add() to keep a value that is there by then, set() to overwrite it, and update()
/// to build on it. For anything else, use then() if it is about one entity, and otherwise run().
class Commands {
    using Subject = detail::Subject;
    using Parties = detail::Parties;
    using NoPayload = detail::NoPayload;
    using Verb = detail::Verb;
    template <Verb V, class... Ts> using Naming = detail::Naming<V, Ts...>;
    template <Verb V, class... Ts> using Carrying = detail::Carrying<V, Ts...>;

public:
    /// An empty buffer. The world must stay where it is. If it is destroyed first, any further call
    /// is an error.
    explicit Commands(World& world);

    /// Spawns an entity with these values.
    template <class... Ts> Pending spawn(Ts&&... values) {
        return spawning<Verb::spawn, detail::CargoOf<Ts...>, Ts...>(std::in_place,
                                                                    std::forward<Ts>(values)...);
    }
    /// Spawns `count` entities with copies of these values, as one command.
    template <class... Ts> void spawn_n(std::size_t count, Ts&&... values) {
        if constexpr ((std::is_copy_constructible_v<std::decay_t<Ts>> && ...)) {
            using Cargo = typename detail::CargoOf<Ts...>::template With<std::size_t>;
            record_as<Carrying<Verb::spawn_n, Ts...>, Cargo::spawn, Cargo, Parties::none>(
                {}, count, std::forward<Ts>(values)...);
        } else {
            static_assert(detail::never<Ts...>,
                          "weft: spawn_n() gives each entity a copy, but this value cannot be "
                          "copied. Call spawn() for each.");
        }
    }
    /// As spawn(), in the pool's pages.
    template <class... Ts> Pending spawn_in(Pool pool, Ts&&... values) {
        return spawning<Verb::spawn_in, typename detail::CargoOf<Ts...>::template With<Pool>,
                        Ts...>(pool, std::forward<Ts>(values)...);
    }
    /// Copies a prefab, with these values in place of its root's.
    template <class... Ts> Pending instantiate(Subject prefab, Ts&&... overrides) {
        if constexpr (detail::can_carry<Ts...>) {
            using Cargo = detail::CargoOf<Ts...>;
            return pending(record_as<Carrying<Verb::instantiate, Ts...>, Cargo::instantiate, Cargo>(
                party(prefab), std::in_place, std::forward<Ts>(overrides)...));
        } else {
            detail::refuse_to_carry<Ts...>();
            return {};
        }
    }
    /// The same, for a linked instance: see weft::instantiate_linked().
    template <class... Ts> Pending instantiate_linked(Subject prefab, Ts&&... overrides) {
        if constexpr (detail::can_carry<Ts...>) {
            using Cargo = detail::CargoOf<Ts...>;
            return pending(record<Cargo::link, Cargo>(party(prefab), std::in_place,
                                                      std::forward<Ts>(overrides)...));
        } else {
            detail::refuse_to_carry<Ts...>();
            return {};
        }
    }
    /// Destroys the entity.
    void destroy(Subject entity) {
        record_as<Naming<Verb::destroy>, detail::apply_destroy, NoPayload>(party(entity));
    }
    /// Removes every component and pair.
    void clear(Subject entity);

    /// Adds a value-initialised T.
    template <class T> void add(Subject entity) {
        record_as<Naming<Verb::add, T>, detail::apply_add<T>, NoPayload>(party(entity));
    }
    /// Adds this value, unless the entity has a T by then.
    template <class T>
        requires detail::IsValue<std::decay_t<T>>
    void add(Subject entity, T&& value) {
        using Plain = std::decay_t<T>;
        if constexpr (detail::can_carry<T>) {
            record_as<Carrying<Verb::add, T>, detail::apply_add_value<Plain>, Plain>(
                party(entity), static_cast<T&&>(value));
        } else {
            detail::refuse_to_carry<T>();
        }
    }
    /// The same, for a variable where the type is named.
    template <detail::NoReference T>
        requires detail::IsValue<T>
    void add(Subject entity, const std::type_identity_t<T>& value) {
        add<const T&>(entity, value);
    }
    /// Links the entity to the target.
    template <class R> void add(Subject entity, Subject target) {
        record_pair<Naming<Verb::add, R>, detail::apply_link<R>, NoPayload, R, true>(entity,
                                                                                     target);
    }
    /// Inserts or overwrites.
    template <class T> void set(Subject entity, T&& value) {
        using Plain = std::decay_t<T>;
        if constexpr (detail::can_carry<T>) {
            record_as<Carrying<Verb::set, T>, detail::apply_set<Plain>, Plain>(
                party(entity), static_cast<T&&>(value));
        } else {
            detail::refuse_to_carry<T>();
        }
    }
    /// The same, for a variable where the type is named.
    template <detail::NoReference T>
    void set(Subject entity, const std::type_identity_t<T>& value) {
        set<const T&>(entity, value);
    }
    /// Inserts or overwrites a pair's value.
    template <class R> void set(Subject entity, Subject target, R&& value) {
        using Plain = std::decay_t<R>;
        if constexpr (detail::can_carry<R>) {
            record_pair<Carrying<Verb::set, R>, detail::apply_set_pair<Plain>, Plain, Plain, true>(
                entity, target, static_cast<R&&>(value));
        } else {
            detail::refuse_to_carry<R>();
        }
    }
    /// The same, for a variable where the type is named.
    template <detail::NoReference R>
    void set(Subject entity, Subject target, const std::type_identity_t<R>& value) {
        set<const R&>(entity, target, value);
    }
    /// Adds a T made from these arguments. An error, when applied, if the entity has one.
    ///
    /// The T is made now and moved later. One that cannot be moved is made in its place, from
    /// copies of the arguments, so whatever those point at must last until then.
    template <class T, class... Args> void emplace(Subject entity, Args&&... args) {
        if constexpr (std::is_move_constructible_v<detail::ValueOf<T>>) {
            using Built = detail::Built<T>;
            record_as<Carrying<Verb::emplace, T>, Built::emplace, Built>(
                party(entity), static_cast<Args&&>(args)...);
        } else if constexpr (detail::can_carry<Args...>) {
            using Cargo = detail::CargoOf<Args...>;
            record<Cargo::template emplace<T>, Cargo>(party(entity), std::in_place,
                                                      static_cast<Args&&>(args)...);
        } else {
            static_assert(detail::never<T>,
                          "weft: a command keeps emplace()'s arguments until it is applied, but "
                          "one cannot be copied. Move it in, or pass std::ref() of it.");
        }
    }
    /// Calls `edit(T&)` on the value that the entity has by then, or on a value-initialised one,
    /// which it then adds. So several commands can each add to a total. Listeners hear of it as of
    /// set().
    template <class T, class Edit> void update(Subject entity, Edit edit) {
        if constexpr (detail::is_tag<T>) {
            static_assert(detail::never<T>, "weft: a tag has no value to update. Use add<T>().");
        } else if constexpr (!std::is_invocable_v<Edit&, detail::ValueOf<T>&> ||
                             detail::takes_copy<Edit>) {
            static_assert(detail::never<T>, "weft: update<T>() needs a callback that takes a T&.");
        } else if constexpr (!requires { T{}; }) {
            static_assert(detail::never<T>,
                          "weft: update<T>() starts from a default T where there is none, so T "
                          "needs a default constructor. Use then() with get_mut().");
        } else {
            record<detail::apply_update<T, Edit>, Edit>(party(entity), std::move(edit));
        }
    }
    /// Removes T.
    template <class T> void remove(Subject entity) {
        record_as<Naming<Verb::remove, T>, detail::apply_remove<T>, NoPayload>(party(entity));
    }
    /// Removes a pair. The target may be `any`.
    template <class R> void remove(Subject entity, Subject target) {
        record_pair<Naming<Verb::remove, R>, detail::apply_unlink<R>, NoPayload, R, false>(entity,
                                                                                           target);
    }

    /// As add<T>(), for an id.
    void add(Subject entity, Id id);
    /// As remove<T>(), for an id. Either half of a pair may be `any`.
    void remove(Subject entity, Id id);
    /// As set(), with a copy of `value`, made now. It must be null exactly if the id is a tag.
    void set_raw(Subject entity, Id id, const void* value);

    /// emit() under another name, for programs in which Qt has made that a macro.
    template <class Event> void trigger(Subject entity, Event&& event) {
        using Plain = std::decay_t<Event>;
        if constexpr (detail::can_carry<Event>) {
            record<detail::apply_bubble<Plain>, Plain>(party(entity), static_cast<Event&&>(event));
        } else {
            detail::refuse_to_carry<Event>();
        }
    }
#pragma push_macro("emit")
#undef emit
    /// As weft::emit(), at this point in the order, up the ancestors that the entity has by then.
    template <class Event> void emit(Subject entity, Event&& event) {
        trigger(entity, static_cast<Event&&>(event));
    }
#pragma pop_macro("emit")

    /// Calls `callback(World&, Entity)` with the entity's real handle, at this point in the order.
    template <class Callback> void then(Subject entity, Callback callback) {
        if constexpr (std::is_invocable_v<Callback&, World&, Entity>) {
            record<detail::apply_then<Callback>, Callback>(party(entity), std::move(callback));
        } else {
            static_assert(detail::never<Callback>,
                          "weft: then() needs a callback that takes (World&, Entity).");
        }
    }
    /// Calls `callback(World&)` at this point in the order.
    template <class Callback> void run(Callback callback) {
        if constexpr (std::is_invocable_v<Callback&, World&>) {
            record<detail::apply_run<Callback>, Callback, Parties::none>({}, std::move(callback));
        } else {
            static_assert(detail::never<Callback>,
                          "weft: Commands::run() needs a callback that takes (World&).");
        }
    }

    /// Makes the changes, and any that their callbacks and listeners record here meanwhile.
    ///
    /// If one throws, it is dropped and the later ones stay queued. An error inside spans(), inside
    /// apply(), and for a system's buffer, which its schedule applies.
    void apply();
    /// Drops the commands. An error inside apply(), and for a system's buffer.
    void discard();
    /// How many commands wait. In a parallel() system that depends on how its work was split.
    [[nodiscard]] std::size_t size() const { return buffer().arena.size(); }
    /// Whether none does.
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// How many commands apply() has skipped so far. For a system, see SystemInfo.
    [[nodiscard]] std::size_t skipped() const { return buffer().skipped; }

private:
    friend struct detail::Lane;

    [[nodiscard]] WEFT_ALWAYS_INLINE detail::CommandBuffer& buffer() const {
        void* const object = buffer_.object();
        if (WEFT_UNLIKELY(object == nullptr)) detail::fail_world_gone("Commands");
        return *static_cast<detail::CommandBuffer*>(object);
    }
    [[noreturn]] void fail_stale() const;
    [[nodiscard]] WEFT_ALWAYS_INLINE detail::Party party(const Subject& subject) const {
        const Pending& given = subject.pending_;
        if (subject.is_pending_ &&
            (given.buffer_ != &buffer() || given.filling_ != buffer().filling))
            fail_stale();
        return {subject.entity_, given.spawn_};
    }
    /// For a command that only its own code can carry out.
    template <detail::Apply A, class Payload, Parties P = Parties::subject, class... Args>
    WEFT_ALWAYS_INLINE detail::Command& record(detail::Party subject, Args&&... args) {
        return record_as<detail::NoForm, A, Payload, P>(subject, static_cast<Args&&>(args)...);
    }
    template <class Form, detail::Apply A, class Payload, Parties P = Parties::subject,
              bool Adds = false, class... Args>
    WEFT_ALWAYS_INLINE detail::Command& record_as(detail::Party subject, Args&&... args) {
        return buffer().arena.append<Payload>(
            detail::Command{{nullptr, &detail::command_kind<Form, A, Payload, P, Adds>}, subject},
            static_cast<Args&&>(args)...);
    }
    template <class Form, detail::Apply A, class Payload, class Relation, bool Adds, class... Args>
    void record_pair(const Subject& subject, const Subject& target, Args&&... args) {
        const detail::PairCommand head{
            {{nullptr, &detail::pair_command_kind<Form, A, Payload, Relation, Adds>},
             party(subject)},
            party(target)};
        buffer().arena.append<Payload>(head, static_cast<Args&&>(args)...);
    }
    template <Verb V, class Cargo, class... Ts, class How>
    Pending spawning(How how, Ts&&... values) {
        if constexpr (detail::can_carry<Ts...>) {
            return pending(record_as<Carrying<V, Ts...>, Cargo::spawn, Cargo, Parties::none>(
                {}, how, static_cast<Ts&&>(values)...));
        } else {
            detail::refuse_to_carry<Ts...>();
            return {};
        }
    }
    Pending pending(const detail::Command& spawn) {
        detail::CommandBuffer& home = buffer();
        Pending made;
        made.buffer_ = &home;
        made.spawn_ = &spawn;
        made.filling_ = home.filling != 0 ? home.filling : home.open_filling();
        return made;
    }

    detail::WeakWorld buffer_;
};

}  // namespace weft
