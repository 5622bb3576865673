// Shows what one entity holds.

#include "doors/view_prefabs.hpp"
#include "inspector/actions.hpp"
#include "inspector/fields.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_ancestors = 64;
constexpr std::size_t text_per_request = std::size_t{64} * 1024;

std::vector<Id> held_ids(const World& world, Entity entity) {
    if (entity) return world.alive(entity) ? world.ids(entity) : std::vector<Id>{};
    std::vector<Id> ids;
    for (const ColumnView column : WorldView{world}.resources()) ids.emplace_back(column.id());
    return ids;
}

void write_id(const World& world, const World* earlier, Entity entity, Id id, Writer& out) {
    const Entity first = id.is_pair() ? id.relation() : id.entity();
    out.handle("component", first).label("name", name_of(world, first));
    if (id.is_pair()) {
        out.handle("target", id.target()).label("targetName", name_of(world, id.target()));
    }
    const IdView held = find_held(world, entity, id);
    out.number("size", held.home ? held.home.type().size : 0);
    if (!held.column.is_component()) out.flag("isEntity", true);
    if (is_link(held.column)) {
        out.flag("ofPrefab", true);
        return;
    }
    const IdView old = earlier != nullptr ? find_held(*earlier, entity, id) : IdView{};
    if (earlier != nullptr && (!old || values_differ(old, held)))
        out.text("change", old ? "changed" : "added");
    if (held.home.value_shape() == nullptr) return;
    const FieldList before = list_fields(old);
    write_fields(world, list_fields(held), old ? &before : nullptr, out);
}

void write_removed(const World& world, const World& earlier, Entity entity, Writer& out) {
    out.list("removed", [&] {
        std::size_t count = 0;
        for (const Id id : held_ids(earlier, entity)) {
            if (!find_held(world, entity, id) && ++count <= rows_per_page)
                out.label({}, name_of(earlier, id));
        }
    });
}

void write_text(std::string_view text, bool as_hex, std::size_t from, Writer& out) {
    from = std::min(from, text.size());
    std::size_t end = std::min(from + text_per_request, text.size());
    // A character has up to three bytes after its first.
    for (int i = 0; i < 3 && !as_hex && end < text.size() && (text[end] & 0xC0) == 0x80; ++i) ++end;
    std::string part;
    if (as_hex) append_hex(part, text.substr(from, end - from));
    out.text("text", as_hex ? part : text.substr(from, end - from)).number("total", text.size());
    if (end < text.size()) out.number("next", end);
}

}  // namespace

void show_entity(const World& world, const World* earlier, Json request, Writer& out) {
    const Entity entity = subject_of(world, request);
    out.label("name", entity ? name_of(world, entity) : "Resources");
    out.list("ancestors", [&] {
        Entity above = world.parent(entity);
        for (std::size_t i = 0; i < max_ancestors && above; ++i, above = world.parent(above)) {
            out.object({}, [&] { out.handle("id", above).label("name", name_of(world, above)); });
        }
    });
    if (entity) {
        out.flag("isType", is_component_id(entity));
        write_incoming(world, entity, out);
        write_prefab_links(world, entity, out);
    }
    if (earlier != nullptr) write_removed(world, *earlier, entity, out);

    const std::vector<Id> ids = held_ids(world, entity);
    const std::size_t from = count_member(request, "from");
    const std::size_t end = std::min(ids.size(), from + rows_per_page);
    out.number("total", ids.size());
    if (end < ids.size()) out.number("next", end);
    out.list("rows", [&] {
        for (std::size_t i = from; i < end; ++i) {
            out.object({}, [&] { write_id(world, earlier, entity, ids[i], out); });
        }
    });
}

void show_value(const World& world, Json request, Writer& out) {
    const IdView held = find_held(world, subject_of(world, request), id_of(world, request));
    const std::vector<std::size_t> path = path_of(request);
    const std::size_t from = count_member(request, "from");
    const auto show = [&](const Shape& shape, const void* part) {
        if (shape.kind == ShapeKind::string) {
            write_text(*static_cast<const std::string*>(part), false, from, out);
        } else if (shape.kind == ShapeKind::opaque) {
            write_text({static_cast<const char*>(part), shape.size}, true, from, out);
        } else {
            write_fields(world, list_fields(shape, part, path, from), nullptr, out);
        }
    };
    bool found = false;
    if (const Shape* shape = held.home.value_shape())
        held.with_value([&](const void* value) { found = visit_part(*shape, value, path, show); });
    if (!found) refuse("That value is no longer there.");
}

}  // namespace weft::detail::inspector
