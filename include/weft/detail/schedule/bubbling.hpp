#pragma once

// What listen(), emit() and Commands::emit() share.

#include <weft/world.hpp>

namespace weft::detail {

/// An event at one entity on its way up. It is the value that a listener is called with.
struct Delivery {
    const Storage* storage;
    /// The id of the event's type.
    Entity type;
    void* event;
    Entity origin;
    bool* stopped;
};

/// Makes the type known, and returns its id. An error where no listener can be connected.
Entity open_entity_event(Storage& storage, const TypeInfo& type);
Connection listen_on_entity(Storage& storage, Entity entity, const Callable& callable);
/// To be called at every entity that an event of the type reaches.
Connection listen_everywhere(Storage& storage, Entity type, const Callable& callable);
/// Returns whether a listener stopped it.
bool bubble(Storage& storage, Entity entity, const TypeInfo& type, void* event);
/// The same, by the type's id, which is null if the world has not met it.
bool bubble(Storage& storage, Entity entity, Entity type, void* event);

template <class Event>
Entity apply_bubble(World& world, Entity entity, Entity /*target*/, void* event) {
    bubble(Internals::storage(world), entity, type_info<Event>, event);
    return {};
}

}  // namespace weft::detail
