#pragma once

#include <weft/detail/schedule/arena.hpp>
#include <weft/world.hpp>

namespace weft::detail {

struct Command;

/// An entity that a command names: `entity`, or else the one that the command `spawn` makes.
struct Party {
    Entity entity;
    const Command* spawn = nullptr;
};

struct Command : ArenaRecord {
    /// Once its turn has come, the entity is the one that it made, or null.
    Party subject;
};
struct PairCommand : Command {
    Party target;
};

/// What must be alive for a command to apply.
enum class Parties : std::uint8_t {
    none,
    subject,
    /// Also the target of a PairCommand, unless that is `any`.
    pair,
    /// Also the halves of the Id that the payload starts with.
    id,
};

/// Returns the entity that it made, if any.
using Apply = Entity (*)(World& world, Entity subject, Entity target, void* payload);

/// What a command does. Those that make entities come last.
enum class Verb : std::uint8_t {
    other,
    /// A KeptCommand, which has a verb of its own.
    kept,
    destroy,
    clear,
    add,
    set,
    emplace,
    remove,
    spawn,
    spawn_in,
    spawn_n,
    instantiate,
};

/// Says what a command does, for when the plugin that recorded it is unloaded.
struct CommandForm {
    struct Extent {
        std::size_t size;
        std::size_t alignment;
    };
    Verb verb;
    /// Whether the payload has a value for each key.
    bool valued = false;
    std::size_t count = 0;
    const Key* const* keys = nullptr;
    const Extent* extents = nullptr;
};
template <Verb V, bool Valued, class... Ts> struct FormOf {
    static constexpr const Key* keys[] = {&key_for<Ts>..., nullptr};
    static constexpr CommandForm::Extent extents[] = {{sizeof(Ts), alignof(Ts)}..., {}};
    static constexpr CommandForm value{V, Valued, sizeof...(Ts), keys, extents};
};
template <Verb V, class... Ts> using Naming = FormOf<V, false, Ts...>;
template <Verb V, class... Ts> using Carrying = FormOf<V, true, std::decay_t<Ts>...>;
using NoForm = Naming<Verb::other>;

struct CommandKind : RecordKind {
    Apply apply;
    Parties parties;
    /// Whether it adds its pair or its id.
    bool adds;
    /// For Parties::pair, if it adds.
    const Key* relation;
    const CommandForm* form;
};

template <class Form, Apply A, class Payload, Parties P, bool Adds = false>
inline constexpr CommandKind command_kind{
    record_kind<Command, Payload>, A, P, Adds, nullptr, &Form::value};
template <class Form, Apply A, class Payload, class Relation, bool Adds>
inline constexpr CommandKind pair_command_kind{
    record_kind<PairCommand, Payload>, A, Parties::pair, Adds, &key_for<Relation>, &Form::value};

struct CommandBuffer : Pinned {
    explicit CommandBuffer(World& of) : world(of), arena(Internals::storage(of)) {}

    /// Applies the commands in order, with those that they add. If one throws, the later ones stay.
    void apply();
    void discard() noexcept;
    /// The number of what the buffer now holds, which no other filling in the world has.
    std::uint64_t open_filling();

    World& world;
    Arena arena;
    /// Zero until a Pending is handed out.
    std::uint64_t filling = 0;
    std::size_t skipped = 0;
    bool applying = false;
    /// Whether a schedule applies it.
    bool scheduled = false;
};

/// An error if the world's contents are no longer `storage`.
void require_unmoved(const World& world, const Storage& storage);
[[noreturn]] void fail_world_gone(const char* object);

}  // namespace weft::detail
