#include <algorithm>

#include <weft/prefab.hpp>

#include "doors/builder_live.hpp"
#include "doors/view_changes.hpp"
#include "doors/view_prefabs.hpp"
#include "inspector/fields.hpp"
#include "inspector/memento.hpp"

namespace weft::detail::inspector {
namespace {

// A type that is only a relation cannot be held without a target.
Id id_for_keeping(WorldView values, Entity keeper, Entity type) {
    return values.column(type).type().only_pairs ? pair(type, keeper) : Id{type};
}

}  // namespace

IdView Memento::value_of(const Holding& holding) const {
    if (!holding.keeper || !values) return {};
    return WorldView{*values}.find(holding.keeper,
                                   id_for_keeping(*values, holding.keeper, holding.type));
}

Recording::Recording(const World& world, std::string label, Entity prefab)
    : world_(world), memento_{.label = std::move(label), .prefab = prefab} {}

void Recording::keep(Entity holder, Id id) {
    if (gave_up() || !seen_.emplace(holder, id).second) return;
    ++size_;
    const IdView held = find_held(world_, holder, id);
    Holding holding{.holder = holder, .id = id, .was_held = static_cast<bool>(held)};
    holding.serial = held.serial;
    if (held.home) {
        holding.type = held.home.id();
        holding.type_version = held.home.type_version();
    }
    if (held.home && held.home.type().copy == nullptr) {
        uncopied_ = held.home.name();
    } else if (held.home) {
        if (!memento_.values) memento_.values = private_blank_like(world_);
        World& values = *memento_.values;
        holding.keeper = values.spawn();
        held.with_value([&](const void* value) {
            values.set_raw(holding.keeper, id_for_keeping(values, holding.keeper, holding.type),
                           value);
        });
    }
    memento_.holdings.push_back(std::move(holding));
}

void Recording::watch(Entity holder, Id id) {
    keep(holder, id);
    const Traits traits = id.is_pair() ? WorldView{world_}.traits(id.relation()) : Traits{};
    if (!traits.exclusive) return;
    for (const Entity end : {holder, traits.symmetric ? id.target() : holder}) {
        if (const Entity old = world_.target(end, id.relation()))
            keep(end, pair(id.relation(), old));
    }
}

void Recording::watch_gains(Entity entity) { ids_before_.try_emplace(entity, world_.ids(entity)); }

void Recording::watch_entity(Entity entity) {
    if (gave_up() || !entities_.emplace(entity, WorldView{world_}.traits(entity)).second) return;
    ++size_;
    watch_gains(entity);
    for (const Id id : ids_before_[entity]) keep(entity, id);
}

// Those that have the entity as a tag or a relation.
void Recording::watch_users(Entity entity, std::vector<Entity>& doomed) {
    const WorldView view{world_};
    const ColumnView column = view.column(entity);
    if (!column) return;
    const auto note = [&](Slot holder, Id id) {
        keep(view.handle(holder), id);
        if (column.traits().on_destroyed == Cleanup::destroy) doomed.push_back(view.handle(holder));
    };
    for (Slot slot = column.next_holder(0); slot != none && !gave_up();
         slot = column.next_holder(slot + 1))
        note(slot, entity);
    view.for_each_link(column, [&](const IdView& link) {
        if (!gave_up()) note(link.holder, pair(entity, view.handle(link.target)));
    });
}

void Recording::watch_doomed(Entity entity) {
    const WorldView view{world_};
    const std::vector<Entity> relations = relations_in_use(view);
    for (std::vector<Entity> waiting{entity}; !waiting.empty() && !gave_up();) {
        const Entity next = waiting.back();
        waiting.pop_back();
        if (!doomed_.insert(next).second) continue;
        watch_entity(next);
        watch_users(next, waiting);
        for (const Entity relation : relations) {
            const bool links_instances = is_link(view.column(relation));
            if (links_instances && memento_.prefab) continue;
            for (const Entity source : world_.sources(next, relation)) {
                if (gave_up()) return;
                keep(source, pair(relation, next));
                // An instance that loses its prefab is unlinked, and gets the shared values.
                if (links_instances) watch_entity(source);
                if (view.traits(relation).on_target_destroyed == Cleanup::destroy)
                    waiting.push_back(source);
            }
        }
    }
}

void Recording::watch_tree(Entity root) {
    watch_doomed(root);
    for (const Entity part : world_.sources<PartOfInstance>(root)) watch_doomed(part);
    roots_.push_back(root);
}

void Recording::note_gains() {
    for (auto& [entity, before] : ids_before_) {
        if (!world_.alive(entity)) continue;
        std::ranges::sort(before);
        for (const Id id : world_.ids(entity)) {
            if (!std::ranges::binary_search(before, id) && seen_.emplace(entity, id).second)
                memento_.holdings.push_back({.holder = entity, .id = id});
        }
    }
    for (const Entity root : roots_) {
        if (!world_.alive(root)) continue;
        for (const Entity below : world_.descendants(root)) {
            if (!entities_.contains(below)) note_birth(below);
        }
    }
}

bool Recording::has_changed(Holding& holding) const {
    const IdView now = find_held(world_, holding.holder, holding.id);
    if (!now || !holding.was_held) return static_cast<bool>(now) != holding.was_held;
    const IdView old = memento_.value_of(holding);
    if (!values_differ(old, now)) return false;
    const Shape* shape = now.home.value_shape();
    if (shape == nullptr || shape->kind != ShapeKind::record) return true;
    old.with_value([&](const void* a) {
        now.with_value([&](const void* b) {
            for_each_member(*shape, 0, [&](const Shape& part, std::size_t offset) {
                holding.changed.push_back(std::is_neq(
                    order_values(part, byte_offset(a, offset), byte_offset(b, offset))));
            });
        });
    });
    return true;
}

Memento Recording::finish() {
    if (gave_up()) return {};
    note_gains();
    for (const auto& [entity, traits] : entities_) {
        if (!world_.alive(entity)) memento_.gone.emplace_back(entity, traits);
    }
    for (Holding& holding : std::exchange(memento_.holdings, {})) {
        if (has_changed(holding)) memento_.holdings.push_back(std::move(holding));
    }
    return std::move(memento_);
}

Memento Recording::finish_as_gone() {
    memento_.gone.assign(entities_.begin(), entities_.end());
    return std::move(memento_);
}

}  // namespace weft::detail::inspector
