#pragma once

// What the page can ask of a world. page/api.js gives the form of each reply. All of these run on
// the program's thread, and refuse() a bad request before they change anything.

#include "inspector/journal.hpp"
#include "inspector/messages.hpp"

namespace weft::detail::inspector {

/// The most entities, or ids of one entity, in one reply.
inline constexpr std::uint32_t rows_per_page = 50;

// Lists of entities.

/// The members that every row of such a list has.
void write_row(const World& world, Entity entity, Writer& out);
/// The children of `parent`, or the entities without a parent, after the first `from`; or the page
/// of them that has `around`.
void list_tree(const World& world, Json request, Writer& out);
/// The entities whose Name holds `text`, from slot `from` on. It stops early in a large world.
void search_names(const World& world, Json request, Writer& out);
/// The matches of `text`, after the first `from`; or the text's mistake.
void run_query(const World& world, Json request, Writer& out);
/// The components, tags and relations that have names.
void list_types(const World& world, Json request, Writer& out);

// One entity. Without `entity`, a request is about the resources.

/// The ids and values of `entity`, after the first `from`. With the world of the frame before, it
/// also says what has changed.
void show_entity(const World& world, const World* earlier, Json request, Writer& out);
/// The fields or the text of the part at `path` of a value, from its part or its byte `from` on.
void show_value(const World& world, Json request, Writer& out);
/// The pairs that point at an entity, and the holders of it as a tag: a few of each relation.
void write_incoming(const World& world, Entity entity, Writer& out);
/// The entities that are a link or two from `entity`, and the pairs between them.
void show_graph(const World& world, Json request, Writer& out);
/// The prefab and the overrides of a linked entity, and whether it has instances.
void write_prefab_links(const World& world, Entity entity, Writer& out);

/// Memory by component, and the state of each page.
void show_memory(const World& world, Json request, Writer& out);

// Changes. One that could not be undone replies `confirm` instead, unless the request has `force`.
// One that makes an entity replies with its handle.

/// Sets the field at `path` from `text`, in `component` (with `target`) of `entity`.
void edit_field(Journal& journal, Json request, Writer& out);
/// Makes an entity with `name` below `parent`, both optional.
void spawn_entity(Journal& journal, Json request, Writer& out);
/// Copies the prefab `entity`, as a `linked` instance if asked.
void instantiate_prefab(Journal& journal, Json request, Writer& out);
void duplicate_entity(Journal& journal, Json request, Writer& out);
void destroy_entity(Journal& journal, Json request, Writer& out);
/// An empty `name` removes it.
void rename_entity(Journal& journal, Json request, Writer& out);
/// `parent` is typed text; if empty, the entity becomes a root.
void reparent_entity(Journal& journal, Json request, Writer& out);
/// `component` and `target` are typed text.
void add_id(Journal& journal, Json request, Writer& out);
void remove_id(Journal& journal, Json request, Writer& out);
/// These take the `key` of one override of `entity`. Without one, all are reverted.
void revert_override(Journal& journal, Json request, Writer& out);
void apply_to_prefab(Journal& journal, Json request, Writer& out);
/// Passes the changes of the prefab `entity` on to its instances.
void propagate_prefab(Journal& journal, Json request, Writer& out);

}  // namespace weft::detail::inspector
