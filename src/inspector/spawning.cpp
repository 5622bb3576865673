// Makes and destroys entities.

#include <weft/prefab.hpp>

#include "doors/view_prefabs.hpp"
#include "inspector/actions.hpp"
#include "reflect/enums.hpp"

namespace weft::detail::inspector {
namespace {

Entity ordinary_entity(const World& world, Json request) {
    const Entity entity = entity_member(world, request, "entity");
    if (is_component_id(entity))
        refuse(name_of(world, entity) + " is a type, which the program alone makes and destroys.");
    return entity;
}

// All that a copy of the entity's tree is to hold.
Memento describe_tree(const World& world, Entity root) {
    Recording recording{world, {}};
    std::set<Entity> tree;
    for (std::vector<Entity> waiting{root}; !waiting.empty() && !recording.gave_up();) {
        const Entity next = waiting.back();
        waiting.pop_back();
        tree.insert(next);
        recording.watch_entity(next);
        for (const Entity child : world.children(next)) {
            if (waiting.size() > Recording::max_holdings) break;
            if (child.is_local() == root.is_local() && !is_component_id(child))
                waiting.push_back(child);
        }
    }
    if (recording.gave_up()) {
        refuse("A duplicate may have " + std::to_string(Recording::max_holdings) +
               " entities, components and pairs. Choose a smaller tree.");
    }

    const WorldView view{world};
    Memento copy = recording.finish_as_gone();
    std::erase_if(copy.holdings, [&](const Holding& holding) {
        if (holding.type && !holding.keeper && !view.traits(holding.type).transient)
            refuse(name_of(world, holding.type) + " cannot be copied, so nothing was duplicated.");
        const Id id = holding.id;
        const ColumnView column = view.column(id.is_pair() ? id.relation() : id.entity());
        // An instance has one copy of each part, and a partner has no room for a second partner.
        const Entity instance = world.target<PartOfInstance>(holding.holder);
        if (is_link(column)) return instance && !tree.contains(instance);
        return id.is_pair() && column.traits().exclusive && column.traits().symmetric &&
               !tree.contains(id.target());
    });
    return copy;
}

}  // namespace

void spawn_entity(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity parent =
        request.find("parent") ? entity_member(world, request, "parent") : Entity{};
    const std::string name{request.find("name") ? without_spaces(text_member(request, "name"))
                                                : ""};
    Recording recording{world, name.empty() ? "Spawn" : "Spawn " + shortened(name, 80)};
    journal.perform(recording, [&] {
        // Only a local entity may have a local parent.
        const Entity entity = parent.is_local() ? world.spawn(Local{}) : world.spawn();
        recording.note_birth(entity);
        out.handle("entity", entity);
        if (!name.empty()) world.set(entity, Name{name});
        if (parent) world.add<ChildOf>(entity, parent);
    });
}

void instantiate_prefab(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity prefab = ordinary_entity(world, request);
    const bool linked = flag_member(request, "linked");
    Recording recording{world, "Instantiate " + name_of(world, prefab)};
    journal.perform(recording, [&] {
        const Entity entity =
            linked ? instantiate_linked(world, prefab) : world.instantiate(prefab);
        recording.note_birth(entity);
        out.handle("entity", entity);
    });
}

void duplicate_entity(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity original = ordinary_entity(world, request);
    const Memento tree = describe_tree(world, original);
    Recording recording{world, "Duplicate " + name_of(world, original)};
    NewHandles copies;
    journal.perform(recording, [&] { put_back(world, tree, copies, recording, true); });
    out.handle("entity", copies(original));
}

void destroy_entity(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity entity = ordinary_entity(world, request);
    Recording recording{world, "Destroy " + name_of(world, entity)};
    recording.watch_doomed(entity);
    if (Journal::may_perform(recording, true, request, out))
        journal.perform(recording, [&] { world.destroy(entity); });
}

}  // namespace weft::detail::inspector
