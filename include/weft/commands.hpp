#pragma once

#include <weft/detail/mutation/edit_copy.hpp>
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
    Subject(Entity entity) : entity_(entity) {}                                // NOLINT
    Subject(const Pending& pending) : pending_(pending), is_pending_(true) {}  // NOLINT

private:
    friend class weft::Commands;
    Entity entity_;
    Pending pending_;
    bool is_pending_ = false;
};

/// Changes to a world, recorded now and made later, in order.
///
/// Each call has the meaning of World's, and takes an Entity or a Pending wherever that takes an
/// Entity. A command whose entity, target or id has died by then is skipped and counted. Every
/// value given is destroyed once, applied or not. A buffer is for one thread at a time; recording
/// changes nothing in the world, so threads may fill different buffers at once.
class Commands {
    using Subject = detail::Subject;

public:
    /// An empty buffer. The world must stay where it is. If it is destroyed first, any further call
    /// is an error.
    explicit Commands(World& world);

    /// Spawns an entity with these values.
    template <class... Ts> Pending spawn(Ts&&... values) {
        using Cargo = detail::CargoOf<Ts...>;
        return pending(record(head(Cargo::spawn), Cargo{{std::forward<Ts>(values)}...}));
    }
    /// Copies a prefab, with these values in place of its root's.
    template <class... Ts> Pending instantiate(Subject prefab, Ts&&... overrides) {
        using Cargo = detail::CargoOf<Ts...>;
        return pending(
            record(head(Cargo::instantiate, prefab), Cargo{{std::forward<Ts>(overrides)}...}));
    }
    /// Destroys the entity.
    void destroy(Subject entity);
    /// Removes every component and pair.
    void clear(Subject entity);

    /// Adds a value-initialised T.
    template <class T> void add(Subject entity) {
        on(entity, [](World& world, Entity e) { world.add<T>(e); });
    }
    /// Links the entity to the target.
    template <class R> void add(Subject entity, Subject target) {
        on(entity, target, [](World& world, Entity e, Entity to) { world.add<R>(e, to); });
    }
    /// Inserts or overwrites.
    template <class T> void set(Subject entity, T&& value) {
        const Apply apply = [](World& world, Entity e, Entity /*target*/, void* payload) {
            world.set(e, std::move(*static_cast<std::decay_t<T>*>(payload)));
            return Entity{};
        };
        record(head(apply, entity), std::forward<T>(value));
    }
    /// Inserts or overwrites a pair's value.
    template <class R> void set(Subject entity, Subject target, R&& value) {
        const Apply apply = [](World& world, Entity e, Entity to, void* payload) {
            world.set(e, to, std::move(*static_cast<std::decay_t<R>*>(payload)));
            return Entity{};
        };
        record(head(apply, entity, target), std::forward<R>(value));
    }
    /// Calls `edit(T&)` on the value that the entity has by then, or on a value-initialised one,
    /// which it then adds. So several commands can each add to a total. Listeners hear of it as of
    /// set().
    template <class T, class Edit> void update(Subject entity, Edit edit) {
        on(entity, [edit = std::move(edit)](World& world, Entity e) mutable {
            if constexpr (!detail::is_split<T>) {
                if (auto* held = world.find_mut<T>(e)) {
                    if (detail::set_edited_copy<T>(detail::Internals::storage(world), e, *held,
                                                   edit))
                        return;
                    edit(*held);
                    if (world.has<T>(e)) world.modified<T>(e);
                    return;
                }
            }
            T value{};
            if constexpr (detail::is_pair<T>) {
                edit(value.value);
            } else {
                if constexpr (detail::is_split<T>) {
                    if (world.has<T>(e)) value = world.read<T>(e);
                }
                edit(value);
            }
            world.set(e, std::move(value));
        });
    }
    /// Removes T.
    template <class T> void remove(Subject entity) {
        on(entity, [](World& world, Entity e) { world.remove<T>(e); });
    }
    /// Removes a pair. The target may be `any`.
    template <class R> void remove(Subject entity, Subject target) {
        on(entity, target, [](World& world, Entity e, Entity to) { world.remove<R>(e, to); });
    }

    /// As add<T>(), for an id.
    void add(Subject entity, Id id);
    /// As remove<T>(), for an id. Either half of a pair may be `any`.
    void remove(Subject entity, Id id);
    /// As set(), with a copy of `value`, made now. It must be null exactly if the id is a tag.
    void set_raw(Subject entity, Id id, const void* value);

    /// Calls `callback(World&, Entity)` with the entity's real handle, at this point in the order.
    template <class Callback> void then(Subject entity, Callback callback) {
        static_assert(std::is_invocable_v<Callback&, World&, Entity>,
                      "weft: then() needs a callback that takes (World&, Entity).");
        on(entity, std::move(callback));
    }
    /// Calls `callback(World&)` at this point in the order.
    template <class Callback> void run(Callback callback) {
        static_assert(std::is_invocable_v<Callback&, World&>,
                      "weft: Commands::run() needs a callback that takes (World&).");
        const Apply apply = [](World& world, Entity /*subject*/, Entity /*target*/, void* self) {
            (*static_cast<Callback*>(self))(world);
            return Entity{};
        };
        record(head(apply), std::move(callback));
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
    using Apply = Entity (*)(World&, Entity, Entity, void*);

    [[nodiscard]] detail::CommandBuffer& buffer() const {
        if (WEFT_UNLIKELY(buffer_.object() == nullptr)) detail::fail_world_gone("Commands");
        return *static_cast<detail::CommandBuffer*>(buffer_.object());
    }
    [[noreturn]] void fail_stale() const;
    [[nodiscard]] detail::Party party(const Subject& subject) const {
        const Pending& given = subject.pending_;
        if (subject.is_pending_ &&
            (given.buffer_ != &buffer() || given.filling_ != buffer().filling))
            fail_stale();
        return {subject.entity_, given.spawn_};
    }
    static detail::Command head(Apply apply) {
        detail::Command command;
        command.apply = apply;
        return command;
    }
    [[nodiscard]] detail::Command head(Apply apply, const Subject& subject) const {
        detail::Command command = head(apply);
        command.subject = party(subject);
        command.needs_subject = true;
        return command;
    }
    [[nodiscard]] detail::Command head(Apply apply, const Subject& subject,
                                       const Subject& target) const {
        detail::Command command = head(apply, subject);
        command.target = party(target);
        command.needs_target = target.entity_ != any;
        return command;
    }
    template <class Value> detail::Command& record(const detail::Command& command, Value&& value) {
        return buffer().arena.append(command, std::forward<Value>(value));
    }
    Pending pending(const detail::Command& spawn) {
        detail::CommandBuffer& home = buffer();
        Pending made;
        made.buffer_ = &home;
        made.spawn_ = &spawn;
        made.filling_ = home.filling != 0 ? home.filling : home.open_filling();
        return made;
    }
    template <class Action> void on(const Subject& subject, Action action) {
        const Apply apply = [](World& world, Entity e, Entity /*target*/, void* self) {
            (*static_cast<Action*>(self))(world, e);
            return Entity{};
        };
        record(head(apply, subject), std::move(action));
    }
    template <class Action> void on(const Subject& subject, const Subject& target, Action action) {
        const Apply apply = [](World& world, Entity e, Entity to, void* self) {
            (*static_cast<Action*>(self))(world, e, to);
            return Entity{};
        };
        record(head(apply, subject, target), action);
    }

    detail::WeakWorld buffer_;
};

}  // namespace weft
