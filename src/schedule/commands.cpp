#include <weft/commands.hpp>

#include "base/atomic.hpp"
#include "mutation/insertion.hpp"
#include "mutation/state.hpp"
#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft {
namespace detail {
namespace {

Entity resolved(const Party& party) {
    return party.spawn != nullptr ? party.spawn->made : party.entity;
}

bool is_living(const World& world, Id id) {
    const auto living = [&](Entity half) { return half == any || world.alive(half); };
    return id.is_pair() ? living(id.relation()) && living(id.target()) : living(id.entity());
}

// The payload of set_raw(). It owns the value, which lies in the same arena.
struct RawValue {
    RawValue(Id of, const TypeInfo* value_type, void* copy)
        : id(of), type(value_type), value(copy) {}
    RawValue(RawValue&& other) noexcept
        : id(other.id), type(other.type), value(std::exchange(other.value, nullptr)) {}
    RawValue& operator=(RawValue&&) = delete;
    ~RawValue() {
        if (value != nullptr && type->destroy != nullptr) type->destroy(*type, value);
    }
    Id id;
    const TypeInfo* type;
    void* value;
};

void require_own(const CommandBuffer& buffer, const char* operation) {
    const char* reason =
        buffer.scheduled  ? " on a system's buffer. Its schedule applies it at the end of the "
                            "phase; to be sooner, put an exclusive system after this one."
        : buffer.applying ? " inside its own apply(), which will also reach what is recorded now."
                          : nullptr;
    if (reason != nullptr) {
        buffer.arena.storage.fail(ErrorCode::locked,
                                  std::string{"Commands::"} + operation + "() was called" + reason);
    }
}

}  // namespace

void CommandBuffer::apply() {
    applying = true;
    const Finally done{[&] { applying = false; }};
    while (auto* command = static_cast<Command*>(arena.take())) {
        const Finally drop{[&] {
            if (command->destroy != nullptr) command->destroy(command->payload);
        }};
        const Entity subject = resolved(command->subject);
        const Entity target = resolved(command->target);
        if ((command->needs_subject && !world.alive(subject)) ||
            (command->needs_target && !world.alive(target)) ||
            (command->needs_id && !is_living(world, *static_cast<const Id*>(command->payload)))) {
            ++skipped;
        } else {
            command->made = command->apply(world, subject, target, command->payload);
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
    // A World is one pointer, which changes when it is moved from.
    static_assert(std::is_standard_layout_v<World> && sizeof(World) == sizeof(void*));
    if (*reinterpret_cast<Storage* const*>(&world) == &storage) return;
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
    : buffer_(&detail::Internals::storage(world),
              detail::Internals::storage(world).heap.make<detail::CommandBuffer>(world),
              [](detail::Storage& storage, void* buffer) noexcept {
                  storage.heap.destroy(static_cast<detail::CommandBuffer*>(buffer));
              }) {}

void Commands::destroy(Subject entity) {
    on(entity, [](World& world, Entity e) { world.destroy(e); });
}

void Commands::clear(Subject entity) {
    on(entity, [](World& world, Entity e) { world.clear(e); });
}

void Commands::add(Subject entity, Id id) {
    const Apply apply = [](World& world, Entity e, Entity /*target*/, void* payload) {
        world.add(e, *static_cast<const Id*>(payload));
        return Entity{};
    };
    record(head(apply, entity), id).needs_id = true;
}

void Commands::remove(Subject entity, Id id) {
    const Apply apply = [](World& world, Entity e, Entity /*target*/, void* payload) {
        world.remove(e, *static_cast<const Id*>(payload));
        return Entity{};
    };
    record(head(apply, entity), id).needs_id = true;
}

void Commands::set_raw(Subject entity, Id id, const void* value) {
    const Apply apply = [](World& world, Entity e, Entity /*target*/, void* payload) {
        const auto& raw = *static_cast<const detail::RawValue*>(payload);
        world.set_raw(e, raw.id, raw.value);
        return Entity{};
    };
    const detail::Command command = head(apply, entity);
    detail::Arena& arena = buffer().arena;
    const detail::Storage& storage = arena.storage;
    const detail::Key key = resolve(storage, detail::key_of(id));
    const detail::TypeInfo* type = nullptr;
    void* copy = nullptr;
    if (detail::is_living(buffer().world, id)) {
        const detail::Source source =
            detail::raw_source({storage, "set_raw", &key, entity.entity_}, value);
        if (const detail::Column* column = value_column(storage, key)) {
            type = column->type;
            require_usable(storage, *type, source, false);
            copy = arena.allocate(type->size, type->alignment);
            construct_from(*type, copy, source);
        }
    }
    record(command, detail::RawValue{id, type, copy}).needs_id = true;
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
