#include <weft/commands.hpp>

#include "base/atomic.hpp"
#include "mutation/insertion.hpp"
#include "mutation/state.hpp"
#include "schedule/raw_value.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft {
namespace detail {
namespace {

Entity resolved(const Party& party) {
    return party.spawn != nullptr ? party.spawn->subject.entity : party.entity;
}

bool is_living(const Storage& world, Id id) {
    const auto living = [&](Entity half) { return half == any || world.alive(half); };
    return id.is_pair() ? living(id.relation()) && living(id.target()) : living(id.entity());
}

void require_own(const CommandBuffer& buffer, const char* operation) {
    const char* reason =
        buffer.scheduled  ? " on a system's buffer. Its schedule applies it at the end of the "
                            "phase; to be sooner, give a later system flush_first()."
        : buffer.applying ? " inside its own apply(), which will also reach what is recorded now."
                          : nullptr;
    if (reason != nullptr) {
        buffer.arena.storage.fail(ErrorCode::locked,
                                  std::string{"Commands::"} + operation + "() was called" + reason);
    }
}

Entity apply_clear(World& world, Entity entity, Entity /*target*/, void* /*none*/) {
    world.clear(entity);
    return {};
}

Entity apply_add_id(World& world, Entity entity, Entity /*target*/, void* id) {
    world.add(entity, *static_cast<const Id*>(id));
    return {};
}

Entity apply_remove_id(World& world, Entity entity, Entity /*target*/, void* id) {
    world.remove(entity, *static_cast<const Id*>(id));
    return {};
}

Entity apply_set_raw(World& world, Entity entity, Entity /*target*/, void* payload) {
    const auto& raw = *static_cast<const RawValue*>(payload);
    world.set_raw(entity, raw.id, raw.value);
    return {};
}

// Whether the relation's sources die with their targets, and this target is dead or dying.
bool is_fatal_link(const Storage& storage, const Key& relation, Entity target) {
    if (target == any || (storage.alive(target) && !is_being_destroyed(state_of(storage), target)))
        return false;
    const Column* column = resolve(storage, relation).column;
    return column != nullptr && storage.alive(column->id) &&
           column->traits.on_target_destroyed == Cleanup::destroy;
}

// Whether a command that names a target or an id can apply to its living subject. A new entity
// that it would have tied to a dead target meets the end that the link would have brought it to.
bool admit(World& world, Command& command, Entity subject, Entity& target) {
    const auto& kind = static_cast<const CommandKind&>(*command.kind);
    Key relation;
    Party named;
    bool living = false;
    if (kind.parties == Parties::pair) {
        relation = *kind.relation;
        named = static_cast<const PairCommand&>(command).target;
        target = resolved(named);
        living = target == any || world.alive(target);
    } else {
        const Id id = *static_cast<const Id*>(command.payload());
        living = is_living(Internals::storage(world), id);
        if (!id.is_pair()) return living;
        relation = key_of(id.relation());
        named.entity = id.target();
    }
    // A null handle names no one, as the parent() of a root does.
    if (!kind.adds || command.subject.spawn == nullptr ||
        (!named.entity && named.spawn == nullptr) ||
        !is_fatal_link(Internals::storage(world), relation, resolved(named)))
        return living;
    world.destroy(subject);
    return false;
}

}  // namespace

Entity apply_destroy(World& world, Entity entity, Entity /*target*/, void* /*none*/) {
    world.destroy(entity);
    return {};
}

void CommandBuffer::apply() {
    applying = true;
    const Finally done{[&] { applying = false; }};
    const Storage& storage = arena.storage;
    while (auto* command = static_cast<Command*>(arena.take())) {
        const auto& kind = static_cast<const CommandKind&>(*command->kind);
        void* const payload = command->payload();
        const Finally drop{[&] {
            if (WEFT_UNLIKELY(kind.destroy != nullptr)) kind.destroy(payload);
        }};
        const Entity subject = resolved(command->subject);
        command->subject.entity = {};
        Entity target;
        if (kind.parties == Parties::none ||
            (WEFT_LIKELY(storage.alive(subject)) &&
             (kind.parties == Parties::subject || admit(world, *command, subject, target)))) {
            command->subject.entity = kind.apply(world, subject, target, payload);
        } else {
            ++skipped;
        }
    }
    discard();
}

void CommandBuffer::discard() noexcept {
    arena.discard();
    filling = 0;
}

std::uint64_t CommandBuffer::open_filling() {
    filling = atomic_add(state_of(arena.storage).dispatch.fillings, std::uint64_t{1}) + 1;
    return filling;
}

void require_unmoved(const World& world, const Storage& storage) {
    // Where the World was, there may be nothing now. A view, however, outlives its schedule.
    if (storage.holder == reinterpret_cast<std::uintptr_t>(&world)) return;
    // A World is one pointer, which changes when it is moved from.
    static_assert(std::is_standard_layout_v<World> && sizeof(World) == sizeof(void*));
    if (storage.has_views && *reinterpret_cast<Storage* const*>(&world) == &storage) return;
    storage.fail(ErrorCode::invalid_argument,
                 "The World was moved after this Schedule or Commands was made for it. Make them "
                 "once the world is in its final place.");
}

void fail_world_gone(const char* object) {
    fail({}, ErrorCode::invalid_argument,
         std::string{"A "} + object +
             " was used after it was moved from or its world was destroyed. It can now only be "
             "assigned to or destroyed.");
}

}  // namespace detail

Commands::Commands(World& world)
    : buffer_(
          &detail::Internals::storage(world),
          detail::Internals::storage(world).heap.make<detail::CommandBuffer>(world),
          [](detail::Storage& storage, void* buffer) noexcept {
              storage.heap.destroy(static_cast<detail::CommandBuffer*>(buffer));
          },
          detail::WeakWorld::Kind::commands) {}

void Commands::clear(Subject entity) {
    record_as<Naming<Verb::clear>, detail::apply_clear, NoPayload>(party(entity));
}

void Commands::add(Subject entity, Id id) {
    record_as<Naming<Verb::add>, detail::apply_add_id, Id, Parties::id, true>(party(entity), id);
}

void Commands::remove(Subject entity, Id id) {
    record_as<Naming<Verb::remove>, detail::apply_remove_id, Id, Parties::id>(party(entity), id);
}

void Commands::set_raw(Subject entity, Id id, const void* value) {
    const detail::Party subject = party(entity);
    detail::Arena& arena = buffer().arena;
    const detail::Storage& storage = arena.storage;
    const detail::Key key = resolve(storage, detail::key_of(id));
    const detail::TypeInfo* type = nullptr;
    void* copy = nullptr;
    if (detail::is_living(storage, id)) {
        const detail::Source source =
            detail::raw_source({storage, "set_raw", &key, entity.entity_}, value);
        if (const detail::Column* column = value_column(storage, key)) {
            type = column->type;
            require_usable(storage, *type, source, false);
            copy = arena.allocate(type->size, type->alignment);
            construct_from(*type, copy, source);
        }
    }
    record_as<Carrying<Verb::set>, detail::apply_set_raw, detail::RawValue, Parties::id, true>(
        subject, detail::RawValue{id, type, copy});
}

void Commands::apply() {
    detail::CommandBuffer& own = buffer();
    const detail::Storage& storage = own.arena.storage;
    detail::require_own(own, "apply");
    require_unmoved(own.world, storage);
    if (detail::atomic_read(storage.busy) >= detail::Storage::lock_unit) {
        storage.fail(
            ErrorCode::locked,
            "Commands::apply() was called inside spans(), a parallel loop or a system that "
            "is not exclusive, where the structure is locked. Call it afterwards.");
    }
    own.apply();
}

void Commands::discard() {
    detail::require_own(buffer(), "discard");
    buffer().discard();
}

void Commands::fail_stale() const {
    buffer().arena.storage.fail(
        ErrorCode::invalid_argument,
        "A command was given a Pending from another buffer, or from before this one was applied or "
        "discarded. To use an entity later, get its handle with then().");
}

}  // namespace weft
