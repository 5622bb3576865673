#pragma once

// States and events on entities, for types that are known only at run time.

#include <weft/bubbling.hpp>
#include <weft/states.hpp>

#include "doors/view.hpp"

namespace weft::detail {

/// As States, for 32-bit numbers. It has no state of its own, and must not outlive the world.
class NumberedStates {
public:
    /// Defines the components, unless an enum of this name has them already.
    static Entity open(Schedule& schedule, std::string_view name, std::int32_t initial);
    /// An error unless some schedule of the world has these states.
    NumberedStates(WorldView world, Entity id);

    [[nodiscard]] std::int32_t current() const {
        return static_cast<std::int32_t>(read_machine(storage_, id_).current);
    }
    void request(std::int32_t state) const { request_state(storage_, id_, bits(state), false); }
    void restart() const { request_state(storage_, id_, bits(current()), true); }
    void scope(Entity entity, std::int32_t state) const {
        scope_to_state(storage_, id_, entity, bits(state));
    }
    /// Connects `callback(std::int32_t other)`.
    template <class Callback>
    Connection listen(bool entering, std::int32_t state, Callback callback) const {
        auto call = [state, function = std::move(callback)](Entity, const Transition& change) {
            if (change.state == bits(state)) function(static_cast<std::int32_t>(change.other));
        };
        return listen_to_machine(storage_, id_, entering, callable_of<Transition>(call));
    }

private:
    static std::uint64_t bits(std::int32_t state) { return static_cast<std::uint32_t>(state); }

    Storage* storage_;
    Entity id_;
};

/// An error where no listener can be connected.
void require_connectable(World& world);

/// As weft::listen(), with `listener(Entity at, Entity origin, void* event)`, which returns whether
/// to stop. For a null entity it is called at every one.
template <class Function>
Connection listen_by_id(World& world, Entity entity, Entity type, Function listener) {
    require_connectable(world);
    auto call = [type, function = std::move(listener)](Entity at, const Delivery& now) {
        if (now.type == type && now.storage->alive(at) && function(at, now.origin, now.event))
            *now.stopped = true;
    };
    Storage& storage = Internals::storage(world);
    return entity ? listen_on_entity(storage, entity, callable_of<Delivery>(call))
                  : listen_everywhere(storage, type, callable_of<Delivery>(call));
}

/// As weft::emit(). The event is null for a tag. Returns whether a listener stopped it.
inline bool emit_by_id(World& world, Entity entity, Entity type, void* event) {
    // A C++ listener binds a reference to a tag too.
    std::max_align_t nothing{};
    return bubble(Internals::storage(world), entity, type, event != nullptr ? event : &nothing);
}

}  // namespace weft::detail
