// Undoes an edit through ordinary calls, so listeners and change filters hear of it.

#include <algorithm>

#include <weft/prefab.hpp>

#include "doors/builder_live.hpp"
#include "inspector/memento.hpp"

namespace weft::detail::inspector {
namespace {

class Reversal {
public:
    Reversal(World& world, const Memento& memento, NewHandles& handles, Recording& opposite)
        : world_(world), view_(world), memento_(memento), handles_(handles), opposite_(opposite) {
        for (const Holding& holding : memento.holdings) order_.push_back(&holding);
        // Components come first, and then pairs in the order that they were linked.
        std::ranges::sort(
            order_, {}, [](const Holding* holding) { return std::pair{holding->serial, holding}; });
        for (const auto& [entity, traits] : memento.gone) birth_ids_[entity];
        for (const Holding* holding : order_) {
            if (comes_at_birth(*holding)) birth_ids_[holding->holder].push_back(holding);
        }
    }

    void check() const {
        std::size_t moves = 0;
        bool closes_cycle = false;
        for (const Holding* holding : order_) {
            if (holding->keeper && !is_current(*holding))
                refuse("the type of a value has been reloaded or destroyed since.");
            const Id id = handles_(holding->id);
            if (!holding->was_held || id.relation() != view_.child_of().id()) continue;
            ++moves;
            closes_cycle = would_be_own_ancestor(world_, handles_(holding->holder), id.target());
        }
        if (moves == 1 && closes_cycle) refuse("its old parent now lies below it.");
    }

    void run(bool copies) {
        for (const Entity entity : memento_.born) {
            if (world_.alive(handles_(entity))) opposite_.watch_doomed(handles_(entity));
        }
        // A new handle could take the index that another of them is about to ask for.
        for (const bool own_handle : {true, false}) {
            for (const auto& [entity, traits] : memento_.gone) {
                if (own_handle ? !copies && is_free(handles_(entity)) : !back_.contains(entity))
                    bring_back(entity, traits, own_handle);
            }
        }
        for (const bool held : {false, true}) {
            for (const Holding* holding : order_) {
                if (holding->was_held == held) restore(*holding);
            }
        }
        for (const Entity entity : memento_.born) {
            if (world_.alive(handles_(entity))) world_.destroy(handles_(entity));
        }
        if (world_.alive(handles_(memento_.prefab))) propagate(world_, handles_(memento_.prefab));
    }

private:
    [[nodiscard]] bool is_current(const Holding& holding) const {
        const IdView kept = memento_.value_of(holding);
        if (!kept || !world_.alive(holding.type)) return false;
        const ColumnView column = view_.column(holding.type);
        return column.type_version() == holding.type_version && !column.type().parked &&
               !kept.home.type().parked;
    }

    [[nodiscard]] bool is_free(Entity entity) const {
        const Entity last = view_.last_handle(entity.index());
        return !entity.is_local() && !world_.alive(last) &&
               last.generation() < view_.options().max_generation;
    }

    [[nodiscard]] bool comes_at_birth(const Holding& holding) const {
        return holding.was_held && birth_ids_.contains(holding.holder) && !holding.id.is_pair() &&
               is_component_id(holding.id.entity());
    }

    [[nodiscard]] bool can_hold(Entity holder, Id id) const {
        return (!holder || world_.alive(holder)) &&
               (id.is_pair() ? world_.alive(id.relation()) && world_.alive(id.target())
                             : world_.alive(id.entity()));
    }

    // It is born with all its components, beside its kind.
    void bring_back(Entity entity, Traits traits, bool own_handle) {
        std::vector<LooseValue> values;
        const Finally discard{[&] {
            for (LooseValue& value : values) value.destroy(view_.heap());
        }};
        values.reserve(birth_ids_[entity].size());
        EntityBuilder builder{world_};
        for (const Holding* holding : birth_ids_[entity]) {
            if (holding->keeper) {
                values.push_back(copy_of(*holding, holding->id));
                builder.mirror(holding->id, {nullptr, nullptr, values.back().data});
            } else if (!holding->type && world_.alive(holding->id.entity())) {
                builder.mirror(holding->id, {});
            }
        }
        const Entity wanted = handles_(entity);
        Entity made;
        builder.commit(1, &made, {.handles = own_handle ? &wanted : nullptr});
        back_.insert(entity);
        if (made != wanted) handles_.moved[wanted] = made;
        opposite_.note_birth(made);
        if (bits_of(traits) != 0 && world_.alive(made)) set_traits(world_, "undo", made, traits);
    }

    [[nodiscard]] LooseValue copy_of(const Holding& holding, Id id) const {
        LooseValue copy;
        memento_.value_of(holding).with_value(
            [&](const void* value) { copy = LooseValue::make(view_, id, value); });
        return copy;
    }

    /// Returns whether any handle in the value had moved.
    bool redirect(const Shape* shape, void* value) const {
        if (shape == nullptr || !shape->has_entities) return false;
        std::pair<const NewHandles*, bool> context{&handles_, false};
        const auto map = [](void* self, Entity entity) {
            auto& [handles, moved] = *static_cast<decltype(context)*>(self);
            moved |= (*handles)(entity) != entity;
            return (*handles)(entity);
        };
        map_entities(*shape, value, map, &context);
        return context.second;
    }

    // The members that the edit left alone may have been changed by the program since.
    static void take_unchanged(const Holding& holding, const IdView& now, void* value) {
        if (!now || holding.changed.empty()) return;
        now.with_value([&](const void* present) {
            std::size_t i = 0;
            for_each_member(*now.home.value_shape(), 0, [&](const Shape& part, std::size_t offset) {
                if (!holding.changed[i++])
                    assign_value(part, byte_offset(value, offset), byte_offset(present, offset));
            });
        });
    }

    void restore(const Holding& holding) {
        const Entity holder = handles_(holding.holder);
        const Id id = handles_(holding.id);
        const IdView now = find_held(view_, holder, id);
        // A component whose fields were edited, and that the program has removed, stays away.
        if (!can_hold(holder, id) || (!now && (!holding.changed.empty() || !holder))) return;
        if (!back_.contains(holding.holder)) opposite_.watch(holder, id);
        if (!holding.was_held) {
            if (now) world_.remove(holder, id);
        } else if (!holding.type) {
            if (!now) store(holder, id, nullptr);
        } else if (holding.keeper) {
            LooseValue value = copy_of(holding, id);
            const Finally discard{[&] { value.destroy(view_.heap()); }};
            if (!redirect(value.type->shape, value.data) && comes_at_birth(holding)) return;
            take_unchanged(holding, now, value.data);
            store(holder, id, value.data);
        }
    }

    void store(Entity holder, Id id, void* value) {
        if (!holder) {
            set_resource(world_, view_.column(id.entity()), {nullptr, nullptr, value});
        } else if (id.is_pair()) {
            world_.set_raw(holder, id, value);
        } else {
            mirror_value(world_, "undo", holder, id, {nullptr, nullptr, value});
        }
    }

    World& world_;
    WorldView view_;
    const Memento& memento_;
    NewHandles& handles_;
    Recording& opposite_;
    std::vector<const Holding*> order_;
    std::map<Entity, std::vector<const Holding*>> birth_ids_;
    std::set<Entity> back_;
};

}  // namespace

Entity NewHandles::operator()(Entity entity) const {
    for (auto found = moved.find(entity); found != moved.end(); found = moved.find(entity))
        entity = found->second;
    return entity;
}

Id NewHandles::operator()(Id id) const {
    const NewHandles& self = *this;
    return id.is_pair() ? pair(self(id.relation()), self(id.target())) : Id{self(id.entity())};
}

void put_back(World& world, const Memento& memento, NewHandles& handles, Recording& opposite,
              bool copies) {
    Reversal reversal{world, memento, handles, opposite};
    if (!copies) reversal.check();
    reversal.run(copies);
}

bool would_be_own_ancestor(const World& world, Entity entity, Entity parent) {
    for (; parent; parent = world.parent(parent)) {
        if (parent == entity) return true;
    }
    return false;
}

}  // namespace weft::detail::inspector
