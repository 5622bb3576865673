#include "doors/builder_live.hpp"

#include "inspector/actions.hpp"
#include "inspector/fields.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_ancestors = 8;

// A null entity stands for the world, whose ids are its resources.
IdView find_held(WorldView world, Entity entity, Id id) {
    if (entity) return world.find(entity, id);
    return id.is_pair() ? IdView{} : resource_id(world.column(id.entity()));
}

std::vector<Id> resource_ids(WorldView world) {
    std::vector<Id> ids;
    for (const ColumnView column : world.resources()) ids.emplace_back(column.id());
    return ids;
}

void write_id(const World& world, Entity entity, Id id, Writer& out) {
    out.handle("component", id.is_pair() ? id.relation() : id.entity());
    out.label("name", name_of(world, id.is_pair() ? id.relation() : id.entity()));
    if (id.is_pair()) {
        out.handle("target", id.target()).label("targetName", name_of(world, id.target()));
    }
    const IdView held = find_held(world, entity, id);
    out.number("size", held.home ? held.home.type().size : 0);
    if (const Shape* shape = held.home.value_shape())
        held.with_value([&](const void* value) { write_fields(*shape, value, out); });
}

void edit(World& world, Json request, Entity entity, Id id) {
    const IdView held = find_held(world, entity, id);
    if (!held) refuse("it is no longer there.");
    const Shape* shape = held.home.value_shape();
    if (shape == nullptr) refuse("it has no described fields.");

    if (held.home.type().copy != nullptr && held.home.type().assign != nullptr) {
        LooseValue copy;
        const Finally discard{[&] { copy.destroy(WorldView{world}.heap()); }};
        held.with_value([&](const void* value) { copy = LooseValue::make(world, id, value); });
        set_field(world, *shape, copy.data, request);
        if (entity) return world.set_raw(entity, id, copy.data);
        return set_resource(world, held.column, {nullptr, nullptr, copy.data});
    }
    const bool in_lanes = entity && !id.is_pair() && held.column.layout() == Layout::fields;
    if (in_lanes || passes_codec(*shape, member(request, "path", JsonKind::array))) {
        refuse("its type cannot be copied, so this edit could not be undone if it failed.");
    }
    held.with_value(
        [&](const void* value) { set_field(world, *shape, const_cast<void*>(value), request); });
    if (entity) world.modified(entity, id);
}

Entity subject_of(const World& world, Json request) {
    return request.find("entity") ? entity_member(world, request, "entity") : Entity{};
}

}  // namespace

void show_entity(const World& world, Json request, Writer& out) {
    const Entity entity = subject_of(world, request);
    out.label("name", entity ? name_of(world, entity) : "Resources");
    out.list("ancestors", [&] {
        Entity above = world.parent(entity);
        for (std::size_t i = 0; i < max_ancestors && above; ++i, above = world.parent(above)) {
            out.object({}, [&] { out.handle("id", above).label("name", name_of(world, above)); });
        }
    });

    const std::vector<Id> ids = entity ? world.ids(entity) : resource_ids(world);
    const std::size_t from = count_member(request, "from");
    const std::size_t end = std::min(ids.size(), from + rows_per_page);
    out.number("total", ids.size());
    if (end < ids.size()) out.number("next", end);
    out.list("rows", [&] {
        for (std::size_t i = from; i < end; ++i) {
            out.object({}, [&] { write_id(world, entity, ids[i], out); });
        }
    });
}

void edit_field(World& world, Json request) {
    const Entity entity = subject_of(world, request);
    const Entity component = entity_member(world, request, "component");
    const Id id = request.find("target") ? pair(component, entity_member(world, request, "target"))
                                         : Id{component};
    try {
        edit(world, request, entity, id);
    } catch (const io::Refusal& refusal) {
        refuse(name_of(world, id) + " was not changed: " + refusal.message);
    }
}

}  // namespace weft::detail::inspector
