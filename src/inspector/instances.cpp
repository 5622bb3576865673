// A linked instance's overrides.

#include <weft/prefab.hpp>

#include "inspector/actions.hpp"
#include "inspector/fields.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_listed_overrides = 100;

// Null unless the entity is a linked instance or a part of one, whose prefab is alive.
Entity instance_root(const World& world, Entity entity) {
    const Entity whole = world.target<PartOfInstance>(entity);
    const Entity root = whole ? whole : entity;
    return world.target<InstanceOf>(root) ? root : Entity{};
}

// Names an override from one request to the next, while the list of them changes.
std::string override_key(const Override& change) {
    return std::to_string(static_cast<int>(change.kind)) + " " + to_string(change.entity) + " " +
           to_string(change.id) + " " + to_string(change.child) + " " + change.field;
}

std::string override_label(const World& world, const Override& change) {
    if (change.child) return name_of(world, change.child);
    return name_of(world, change.id) + (change.field.empty() ? "" : "." + change.field);
}

// The value of the overridden field, or of the whole id, in the instance or in its prefab.
std::string overridden_value(const World& world, Entity holder, const Override& change) {
    const IdView held = WorldView{world}.find(holder, change.id);
    if (change.field.empty()) return summarise(held);
    for (const Field& field : list_fields(held).fields) {
        if (field.name == change.field)
            return field.type == "length" ? "length " + field.text : field.text;
    }
    return {};
}

void write_override(const World& world, const Override& change, Writer& out) {
    constexpr const char* kinds[] = {"changed", "added", "removed", "child added", "child removed"};
    out.text("key", override_key(change)).text("kind", kinds[static_cast<int>(change.kind)]);
    out.label("label", override_label(world, change)).link("part", world, change.entity);
    if (change.kind != Override::Kind::changed) return;
    out.handle("component", change.id.is_pair() ? change.id.relation() : change.id.entity());
    out.label("field", change.field);
    out.label("value", overridden_value(world, change.entity, change));
    out.label("given", overridden_value(world, world.target<InstanceOf>(change.entity), change));
}

Entity linked_entity(const World& world, Json request) {
    const Entity entity = entity_member(world, request, "entity");
    if (!instance_root(world, entity))
        refuse(name_of(world, entity) + " is not linked to a prefab.");
    return entity;
}

Override find_override(const World& world, Entity entity, Json request) {
    const std::string_view key = text_member(request, "key");
    for (Override& change : overrides(world, entity)) {
        if (override_key(change) == key) return std::move(change);
    }
    refuse(name_of(world, entity) + " no longer has that override.");
}

}  // namespace

void write_prefab_links(const World& world, Entity entity, Writer& out) {
    out.flag("isPrefab", world.has<Prefab>(entity));
    out.flag("hasInstances",
             world.has<Prefab>(entity) && !world.sources<InstanceOf>(entity).empty());
    const Entity root = instance_root(world, entity);
    if (!root) return;
    // The rest of the panel is still wanted if the overrides cannot be listed.
    std::vector<Override> all;
    std::string problem;
    try {
        all = overrides(world, entity);
    } catch (const Error& error) {
        problem = error.what();
    }
    out.object("instance", [&] {
        out.link("prefab", world, world.target<InstanceOf>(root)).link("root", world, root);
        out.text("problem", problem).number("count", all.size()).list("overrides", [&] {
            for (std::size_t i = 0; i < std::min(all.size(), max_listed_overrides); ++i)
                out.object({}, [&] { write_override(world, all[i], out); });
        });
    });
}

void revert_override(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity entity = linked_entity(world, request);
    std::optional<Override> change;
    if (request.find("key")) change = find_override(world, entity, request);
    Recording recording{
        world, "Revert " + (change ? override_label(world, *change) : name_of(world, entity))};
    recording.watch_tree(instance_root(world, entity));
    if (Journal::may_perform(recording, false, request, out))
        journal.perform(recording,
                        [&] { change ? revert(world, *change) : revert(world, entity); });
}

void apply_to_prefab(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity entity = linked_entity(world, request);
    const Override change = find_override(world, entity, request);
    const Entity root = instance_root(world, entity);
    const Entity prefab = world.target<InstanceOf>(root);
    Recording recording{
        world, "Apply " + override_label(world, change) + " to " + name_of(world, prefab), prefab};
    recording.watch_tree(root);
    recording.watch_tree(prefab);
    if (Journal::may_perform(recording, false, request, out))
        journal.perform(recording, [&] { apply_override(world, change); });
}

void propagate_prefab(Journal& journal, Json request, Writer& /*out*/) {
    const Entity prefab = entity_member(journal.world, request, "entity");
    Recording nothing{journal.world, {}};
    journal.perform(nothing, [&] { propagate(journal.world, prefab); });
}

}  // namespace weft::detail::inspector
