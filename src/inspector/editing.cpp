// Changes what an entity holds.

#include "doors/builder_live.hpp"
#include "doors/view_prefabs.hpp"
#include "inspector/actions.hpp"
#include "inspector/fields.hpp"
#include "reflect/enums.hpp"

namespace weft::detail::inspector {
namespace {

void edit_held(Journal& journal, Json request, Entity entity, Id id, Writer& out) {
    World& world = journal.world;
    const IdView held = find_held(world, entity, id);
    if (!held) refuse("it is no longer there.");
    const Shape* shape = held.home.value_shape();
    if (shape == nullptr) refuse("it has no described fields.");
    if (is_link(held.column)) refuse("it belongs to the link with a prefab.");
    Recording recording{
        world, "Edit " + name_of(world, id) + (entity ? " of " + name_of(world, entity) : "")};

    if (held.home.type().copy != nullptr && held.home.type().assign != nullptr) {
        LooseValue copy;
        const Finally discard{[&] { copy.destroy(WorldView{world}.heap()); }};
        held.with_value([&](const void* value) { copy = LooseValue::make(world, id, value); });
        set_field(world, *shape, copy.data, request);
        recording.watch(entity, id);
        return journal.perform(recording, [&] {
            if (entity) return world.set_raw(entity, id, copy.data);
            set_resource(world, held.column, {nullptr, nullptr, copy.data});
        });
    }
    const bool in_lanes = entity && !id.is_pair() && held.column.layout() == Layout::fields;
    if (in_lanes || passes_codec(*shape, path_of(request))) {
        refuse("its type cannot be copied, so this edit could not be undone if it failed.");
    }
    held.with_value(
        [&](const void* value) { set_field(world, *shape, const_cast<void*>(value), request); });
    out.text("note", name_of(world, id) + " cannot be copied, so this edit cannot be undone.");
    if (entity) world.modified(entity, id);
}

void require_editable(const World& world, Id id) {
    const ColumnView column = WorldView{world}.column(id.is_pair() ? id.relation() : id.entity());
    if (column && is_link(column))
        refuse(name_of(world, id) + " belongs to the link with a prefab, and is not set by hand.");
}

void add_to(Journal& journal, Entity entity, Id id, std::string label) {
    World& world = journal.world;
    if (id.relation() == WorldView{world}.child_of().id() &&
        would_be_own_ancestor(world, entity, id.target()))
        refuse(name_of(world, entity) + " cannot be put below itself. Choose another parent.");
    Recording recording{world, std::move(label)};
    recording.watch(entity, id);
    recording.watch_gains(entity);
    journal.perform(recording, [&] { world.add(entity, id); });
}

void remove_from(Journal& journal, Entity entity, Id id, std::string label, Json request,
                 Writer& out) {
    Recording recording{journal.world, std::move(label)};
    recording.watch(entity, id);
    if (Journal::may_perform(recording, true, request, out))
        journal.perform(recording, [&] { journal.world.remove(entity, id); });
}

}  // namespace

void edit_field(Journal& journal, Json request, Writer& out) {
    const Entity entity = subject_of(journal.world, request);
    const Id id = id_of(journal.world, request);
    try {
        edit_held(journal, request, entity, id, out);
    } catch (const io::Refusal& refusal) {
        refuse(name_of(journal.world, id) + " was not changed: " + refusal.message);
    }
}

void rename_entity(Journal& journal, Json request, Writer& out) {
    World& world = journal.world;
    const Entity entity = entity_member(world, request, "entity");
    const std::string_view name = without_spaces(text_member(request, "name"));
    const Id id = WorldView{world}.names().id();
    const std::string label = "Rename " + name_of(world, entity);
    if (name.empty()) {
        if (world.has(entity, id)) remove_from(journal, entity, id, label, request, out);
        return;
    }
    Recording recording{world, label};
    recording.watch(entity, id);
    journal.perform(recording, [&] { world.set(entity, Name{std::string{name}}); });
}

void reparent_entity(Journal& journal, Json request, Writer& out) {
    const World& world = journal.world;
    const Entity entity = entity_member(world, request, "entity");
    const std::string_view text = without_spaces(text_member(request, "parent"));
    const Entity parent = text.empty() ? Entity{} : read_entity(world, text);
    const Entity child_of = WorldView{world}.child_of().id();
    const std::string label = "Move " + name_of(world, entity);
    if (parent == world.parent(entity)) return;
    if (parent) return add_to(journal, entity, pair(child_of, parent), label);
    remove_from(journal, entity, pair(child_of, world.parent(entity)), label, request, out);
}

void add_id(Journal& journal, Json request, Writer& /*out*/) {
    const World& world = journal.world;
    const Entity entity = entity_member(world, request, "entity");
    const std::string_view name = without_spaces(text_member(request, "component"));
    const std::string_view target =
        request.find("target") ? without_spaces(text_member(request, "target")) : "";
    if (name.empty()) refuse("Name a component, a tag or a relation.");
    const Entity first = read_entity(world, name, Sought::component);
    const Id id = target.empty() ? Id{first} : pair(first, read_entity(world, target));
    require_editable(world, id);
    if (const ColumnView column = WorldView{world}.column(first);
        column && column.type().only_pairs && !id.is_pair())
        refuse(name_of(world, first) + " is a relation. Give it a target.");
    if (find_held(world, entity, id))
        refuse(name_of(world, entity) + " already has " + name_of(world, id) + ".");
    add_to(journal, entity, id, "Add " + name_of(world, id) + " to " + name_of(world, entity));
}

void remove_id(Journal& journal, Json request, Writer& out) {
    const World& world = journal.world;
    const Entity entity = entity_member(world, request, "entity");
    const Id id = id_of(world, request);
    require_editable(world, id);
    if (!find_held(world, entity, id))
        refuse(name_of(world, entity) + " no longer has " + name_of(world, id) + ".");
    remove_from(journal, entity, id,
                "Remove " + name_of(world, id) + " from " + name_of(world, entity), request, out);
}

}  // namespace weft::detail::inspector
