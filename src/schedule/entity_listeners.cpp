#include "schedule/entity_listeners.hpp"

#include <mutex>

#include <weft/detail/schedule/bubbling.hpp>

#include "mutation/listener.hpp"
#include "relations/tree.hpp"
#include "schedule/timeline_link.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

void dispose_entity_listeners(Storage& world, void* self) noexcept {
    world.heap.destroy(static_cast<EntityListeners*>(self));
}

}  // namespace

EntityListeners& EntityListeners::of(State& state) {
    EntityListeners* known = state.dispatch.entity_listeners;
    if (known == nullptr) return *state.heap.make<EntityListeners>(state);
    // A plugin's copy of the core may have made it, and may be unloaded.
    if (state.registry.home->binary == &this_binary)
        known->self_.set_disposer(dispose_entity_listeners);
    return *known;
}

EntityListeners::EntityListeners(State& state)
    : state_(state),
      self_(&state, this, dispose_entity_listeners),
      by_entity_(state.heap),
      entities_(state.heap),
      by_type_(state.heap),
      types_(state.heap) {
    state.dispatch.entity_listeners = this;
}

EntityListeners::~EntityListeners() {
    state_.dispatch.entity_listeners = nullptr;
    // Some are left only if it goes with a library, and before its world.
    for (Audience* audience : entities_) silence(*audience);
    for (Audience* audience : types_) silence(*audience);
    for (Audience* audience : entities_) state_.heap.destroy(audience);
    for (Audience* audience : types_) state_.heap.destroy(audience);
}

auto EntityListeners::open(HashMap& map, Vector<Audience*>& list, Entity subject) -> Audience& {
    if (auto* known = map.find_pointer<Audience>(subject.bits())) return *known;
    map.reserve(map.size() + 1);
    list.reserve(list.size() + 1);
    list.push_reserved(state_.heap.make<Audience>(state_.heap, subject));
    map.put_pointer(subject.bits(), list.back());
    return *list.back();
}

void EntityListeners::silence(Audience& audience) noexcept {
    // The listeners' destructors may connect others, or try to restore the world.
    const UserCodeScope busy{state_};
    ++users_;
    const std::uint64_t newest = state_.serial;
    while (!audience.signal.empty() && audience.signal[0]->serial <= newest)
        disconnect(state_, audience.signal[0]->serial);
    --users_;
}

Connection EntityListeners::add(Entity entity, const Callable& callable) {
    // More than one for each that comes, so the spent ones stay a fraction of all.
    sweep(3);
    Audience& audience = open(by_entity_, entities_, entity);
    if (std::exchange(audience.asleep, false)) silence(audience);
    ++users_;
    const Finally done{[&] { --users_; }};
    Connection connection = connect(state_, audience.signal, nullptr, callable);
    audience.signal.back()->subject = entity;
    return connection;
}

Connection EntityListeners::add_everywhere(Entity type, const Callable& callable) {
    return connect(state_, open(by_type_, types_, type).signal, nullptr, callable);
}

bool EntityListeners::bubble(Entity origin, Entity type, void* event) {
    const Borrowed<Vector<Entity>> way{state_.entity_lists, state_.heap};
    way->push_back(origin);
    // A component's id may have no slot.
    for (Slot slot = state_.entities.find(origin); slot != none;) {
        slot = parent_of(state_, slot);
        if (slot != none) way->push_back(state_.handle(slot));
    }

    bool stopped = false;
    Delivery delivery{&state_, type, event, origin, &stopped};
    void* const value = &delivery;
    FirstException thrown;
    {
        const UserCodeScope busy{state_};
        ++users_;
        for (const Entity at : *way) {
            for (const Audience* audience : {by_entity_.find_pointer<Audience>(at.bits()),
                                             by_type_.find_pointer<Audience>(type.bits())}) {
                if (audience != nullptr && !audience->asleep && state_.alive(at))
                    emit(state_, audience->signal, at, {}, &value, thrown);
            }
            if (stopped) break;
        }
        --users_;
    }
    thrown.rethrow();
    return stopped;
}

bool EntityListeners::is_spent(const Audience& audience) const {
    if (audience.signal.empty()) return true;
    if (!audience.asleep && state_.alive(audience.subject)) return false;
    const std::lock_guard guard{state_.readers_lock};
    for (const FrameKeeper* at = state_.dispatch.keepers; at != nullptr; at = at->next_keeper) {
        if (at->holds(*at, audience.subject)) return false;
    }
    return true;
}

void EntityListeners::sweep(std::size_t budget) noexcept {
    if (users_ != 0) return;
    for (budget = std::min(budget, entities_.size()); budget != 0; --budget) {
        // Downwards, so that the one which fills a gap has been seen already.
        if (swept_ == 0) swept_ = entities_.size();
        Audience* audience = entities_[--swept_];
        if (!is_spent(*audience)) continue;
        by_entity_.erase(audience->subject.bits());
        entities_[swept_] = entities_.back();
        entities_.pop_back();
        silence(*audience);
        state_.heap.destroy(audience);
    }
}

void EntityListeners::before_restore(bool own) noexcept {
    own_restore_ = own;
    if (own) return;
    for (Audience* audience : entities_) audience->asleep |= !state_.alive(audience->subject);
}

void EntityListeners::after_restore() noexcept {
    for (Audience* audience : entities_)
        audience->asleep = !state_.alive(audience->subject) || (audience->asleep && !own_restore_);
    swept_ = 0;
    sweep(entities_.size());
}

Entity open_entity_event(Storage& storage, const TypeInfo& type) {
    require_unshared(state_of(storage), "listen()");
    return storage.registry.declare(type).id;
}

Connection listen_on_entity(Storage& storage, Entity entity, const Callable& callable) {
    if (!storage.alive(entity)) Call{storage, "listen", nullptr, entity}.fail_dead();
    return EntityListeners::of(state_of(storage)).add(entity, callable);
}

Connection listen_everywhere(Storage& storage, Entity type, const Callable& callable) {
    return EntityListeners::of(state_of(storage)).add_everywhere(type, callable);
}

bool bubble(Storage& storage, Entity entity, const TypeInfo& type, void* event) {
    const Column* column = storage.registry.find(type);
    return bubble(storage, entity, column != nullptr ? column->id : Entity{}, event);
}

bool bubble(Storage& storage, Entity entity, Entity type, void* event) {
    State& state = state_of(storage);
    const Call call{storage, "emit", nullptr, entity};
    if (state.dispatch.shared) {
        call.fail(ErrorCode::locked,
                  " inside a system that is not exclusive. Take a Commands&, and record "
                  "commands.emit(entity, event).");
    }
    if (!storage.alive(entity)) call.fail_dead();
    EntityListeners* listeners = state.dispatch.entity_listeners;
    return type && listeners != nullptr && listeners->bubble(entity, type, event);
}

}  // namespace weft::detail
