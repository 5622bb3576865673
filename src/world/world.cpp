#include <weft/world.hpp>

#include "mutation/state.hpp"

namespace weft {

World& World::operator=(World&& other) noexcept {
    if (this == &other) return *this;
    // Listeners that run during the teardown still reach the old contents through this object.
    destroy_world(storage_);
    storage_ = std::exchange(other.storage_, &detail::vacant_storage());
    take_hold();
    return *this;
}

bool World::being_destroyed(Entity entity) const {
    return is_being_destroyed(state_of(storage()), entity);
}

void* World::get_mut_raw(Entity entity, Id id) {
    void* value = const_cast<void*>(get_raw(entity, id));
    note_write(*storage_, entity, detail::key_of(id));
    return value;
}

void* World::ensure_raw(Entity entity, Id id) {
    const detail::Key key = detail::key_of(id);
    if (detail::find_raw(storage(), "ensure_raw", entity, key) == nullptr)
        put(storage(), "ensure_raw", entity, key, detail::Put::add, {});
    return get_mut_raw(entity, id);
}

bool World::is_tag(Id id) const {
    return value_column(storage(), resolve(storage(), detail::key_of(id))) == nullptr;
}

void World::apply(const Module& module) {
    if (module.name.empty() || module.declare == nullptr) {
        storage().fail(ErrorCode::invalid_argument,
                       "apply() was given a Module without a name or a function. Give it both.");
    }
    auto declare = [&] { module.declare(*this); };
    apply_module(storage(), module.name,
                 [](void* self) { (*static_cast<decltype(declare)*>(self))(); }, &declare,
                 {reinterpret_cast<void (*)()>(module.declare), module.file, module.line});
}

Entity World::find_component(std::string_view name) const {
    const detail::Column* column = storage().registry.find(name);
    return column != nullptr ? column->id : Entity{};
}

}  // namespace weft
