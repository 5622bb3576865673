#pragma once

// The listeners of events on entities.
//
// An entity's death costs nothing here: no event reaches a dead entity, and its listeners are swept
// up later, once no snapshot can bring it back.

#include "mutation/state.hpp"

namespace weft::detail {

class EntityListeners : Pinned {
public:
    /// The world's, made on first use.
    static EntityListeners& of(State& state);
    explicit EntityListeners(State& state);
    ~EntityListeners();

    Connection add(Entity entity, const Callable& callable);
    Connection add_everywhere(Entity type, const Callable& callable);
    /// Returns whether a listener stopped the event.
    bool bubble(Entity origin, Entity type, void* event);

    /// Looks at this many entities, in turn, and destroys the listeners that cannot be called
    /// again.
    void sweep(std::size_t budget) noexcept;
    /// `own` says whether the snapshot is of this world, so that its handles mean the same.
    void before_restore(bool own) noexcept;
    void after_restore() noexcept;

private:
    /// The listeners of one entity, for all events; or of one type of event, for all entities.
    struct Audience {
        Audience(Heap& heap, Entity of) : subject(of), signal(heap) {}
        Entity subject;
        Signal signal;
        /// A restore has found the entity dead, so the handle may now be another's.
        bool asleep = false;
    };

    Audience& open(HashMap& map, Vector<Audience*>& list, Entity subject);
    void silence(Audience& audience) noexcept;
    [[nodiscard]] bool is_spent(const Audience& audience) const;

    State& state_;
    WeakWorld self_;
    HashMap by_entity_;
    Vector<Audience*> entities_;
    HashMap by_type_;
    Vector<Audience*> types_;
    /// Where in `entities_` the sweep goes on.
    std::size_t swept_ = 0;
    /// The events and sweeps under way. Meanwhile no Audience is destroyed.
    std::uint32_t users_ = 0;
    bool own_restore_ = false;
};

}  // namespace weft::detail
