#include <weft/detail/storage/registry.hpp>

#include <weft/detail/storage/edge.hpp>
#include <weft/detail/storage/storage.hpp>

#include "base/shrink.hpp"
#include "reflect/defined_type.hpp"
#include "reflect/parked_type.hpp"
#include "storage/locals.hpp"

namespace weft::detail {
namespace {

constexpr TypeInfo no_value{};

template <class T> constexpr TypeInfo index_type() {
    TypeInfo info;
    info.size = sizeof(T);
    info.alignment = alignof(T);
    info.copy = info.assign = copy_bytes;
    info.relocate = relocate_bytes;
    return info;
}
constexpr TypeInfo outgoing_type = index_type<Outgoing>();
constexpr TypeInfo incoming_type = index_type<EdgeId>();

constexpr HomeBinary this_home{
    &this_binary, &no_block,
    [](Heap& heap, const ComponentSpec& spec) { return heap.make<DefinedType>(heap, spec); },
    park_type};

bool has_saved_name(const Column& column) {
    return column.role == Role::defined || column.type->shape != nullptr;
}

}  // namespace

Registry::Registry(Storage& world)
    : home(&this_home),
      columns(world.heap),
      cascading(world.heap),
      resources(world.heap),
      storage_(world),
      by_id_(world.heap),
      plain_(world.heap),
      by_name_(world.heap),
      defined_(world.heap) {
    Finally undo{[this] { release(); }};
    // Sized for a small world in one step.
    columns.reserve(16);
    plain_.reserve(8);
    by_id_.reserve(10);
    by_name_.reserve(10);
    marker = world.heap.make<Column>(world, no_value, Layout::paged, Role::marker, false);
    IdBlock builtins{first_component_index, first_plain_index};
    child_of = &declare(type_info<ChildOf>, &builtins);
    disabled = &declare(type_info<Disabled>, &builtins);
    prefab = &declare(type_info<Prefab>, &builtins);
    name = &declare(type_info<Name>, &builtins);
    prefab->hooks |= Hook::general;
    open_pairs(*child_of);
    set_traits(*child_of, {.exclusive = true, .on_target_destroyed = Cleanup::destroy});
    undo.dismiss();
}

Registry::~Registry() { release(); }

void Registry::release() noexcept {
    Heap& heap = storage_.heap;
    for (Column* column : columns) heap.destroy(column);
    while (idle_ != nullptr) heap.destroy(std::exchange(idle_, idle_->owner));
    heap.destroy(marker);
    for (DefinedType* type : defined_) heap.destroy(type);
}

Column* Registry::find(const TypeInfo& type) const {
    if (void* column = storage_.types.find(type.key)) return static_cast<Column*>(column);
    // Another shared library has a TypeInfo of its own for the same type.
    return by_name_.find_by_hash<Column>(type.key.hash, [&](const Column& column) {
        const TypeInfo& known = *column.type;
        if (&known == &type) return true;  // A run-time component.
        if (column.role != Role::type || known.origin == type.origin || known.name != type.name)
            return false;
        if (known.parked || type.parked) return matches_parked(known, type);
        return known.size == type.size && known.alignment == type.alignment &&
               !is_local_name(type.name);
    });
}

LibraryLink* Registry::link_to(const Binary& library) const {
    LibraryLink* link = libraries;
    while (link != nullptr && link->library != &library) link = link->next_of_world;
    return link;
}

// Whether it is of a library that the world has yet to meet.
bool Registry::is_stranger(const TypeInfo& type) const {
    const Binary* binary = binary_of(type);
    return binary != nullptr && binary != home->binary && binary->meet != nullptr &&
           link_to(*binary) == nullptr;
}

bool Registry::matches_parked(const TypeInfo& known, const TypeInfo& type) const {
    if (same_bytes(known, type) && !is_local_name(type.name)) return true;
    if (!known.parked || !is_stranger(type)) return false;
    const std::string name{type.name};
    storage_.fail(ErrorCode::unsupported,
                  "The world has the values of " + name +
                      " as a closed library left them. Before reading them, call attach_plugin(), "
                      "or component<" +
                      name + ">() in the new library.");
}

void Registry::add_names(Column& column, const TypeInfo& type) {
    by_name_.reserve(by_name_.size() + 2);
    for (const std::string_view text : {type.name, type.label()}) {
        const std::uint64_t hash = hash_text(text);
        if (!by_name_.find_by_hash<Column>(hash, [&](Column& other) { return &other == &column; }))
            by_name_.put_by_hash(hash, &column);
    }
}

Column* Registry::find(std::string_view label) const {
    Column* unsaved = nullptr;
    Column* saved = by_name_.find_by_hash<Column>(hash_text(label), [&](Column& column) {
        if (column.retired || column.type->label() != label) return false;
        if (unsaved == nullptr) unsaved = &column;
        return has_saved_name(column);
    });
    return saved != nullptr ? saved : unsaved;
}

Column* Registry::find_undone(const ComponentSpec& spec) const {
    if (find(spec.name) != nullptr) return nullptr;
    return by_name_.find_by_hash<Column>(hash_text(spec.name), [&](const Column& column) {
        return column.retired && storage_.entities.record(column.id.index()).generation == 0 &&
               spec_of(column) == spec;
    });
}

void Registry::refuse_taken_label(const TypeInfo& type) const {
    const Column* other = find(type.label());
    if (other == nullptr || !has_saved_name(*other)) return;
    storage_.fail(ErrorCode::name_conflict,
                  "The component " + std::string{type.name} + " is named \"" +
                      std::string{type.label()} + "\", but so is " +
                      std::string{other->type->name} +
                      " in this world. Files could not tell them apart: rename one.");
}

void Registry::list(Column& column, Entity id) noexcept {
    column.id = id;
    column.position = static_cast<std::uint32_t>(columns.size());
    columns.push_reserved(&column);
    by_id_.put_pointer(id.bits(), &column);
}

Column& Registry::add(const TypeInfo& type, Role role, IdBlock* ids) {
    if (ids == nullptr) ids = &plain_ids_;
    // A restore from another world may have taken ids out of turn.
    while (ids->next != ids->end && find(Entity{ids->next, 1}) != nullptr) ++ids->next;
    if (ids->next == ids->end) {
        storage_.fail(ErrorCode::out_of_indexes, "No id is left for the component " +
                                                     std::string{type.label()} +
                                                     ". A module has 1,024: split it in two.");
    }
    columns.reserve(columns.size() + 1);
    by_id_.reserve(by_id_.size() + 1);
    by_name_.reserve(by_name_.size() + 2);
    plain_.reserve(plain_.size() + 1);
    const Layout layout = type.size == 0 ? Layout::paged : type.layout;
    auto* column =
        storage_.heap.make<Column>(storage_, type, layout, role, layout == Layout::sparse);
    if (ids->next == first_plain_index + plain_.size()) plain_.push_reserved(column);
    list(*column, Entity{ids->next++, 1});
    by_name_.put_by_hash(hash_text(type.name), column);
    if (type.label() != type.name) by_name_.put_by_hash(hash_text(type.label()), column);
    return *column;
}

Column* Registry::add_link_type(const TypeInfo& type) {
    constexpr std::string_view names[] = {"weft::InstanceOf", "weft::PartOfInstance",
                                          "weft::PrefabBase", "weft::PrefabValue"};
    for (std::uint32_t i = 0; i < std::size(names); ++i) {
        if (type.shape == nullptr || type.label() != names[i]) continue;
        IdBlock id{instance_of_id.index() + i, instance_of_id.index() + i + 1};
        Column& column = add(type, Role::type, &id);
        column.traits.exclusive = column.id == instance_of_id || column.id == part_of_id;
        if (column.id == instance_of_id) instance_of = &column;
        return &column;
    }
    return nullptr;
}

Column& Registry::declare(const TypeInfo& type, IdBlock* ids) {
    if (void* known = storage_.types.find(type.key)) return *static_cast<Column*>(known);
    storage_.require_contents();
    if (is_stranger(type)) {
        binary_of(type)->meet(storage_, *binary_of(type));
        return declare(type, ids);
    }
    storage_.types.prepare();
    Column* column = find(type);
    if (column == nullptr && type.name == type_info<Local>.name) {
        // A builtin, but one whose column a world pays for only if it uses it.
        IdBlock own{local_tag.index(), local_tag.index() + 1};
        column = &add(type, Role::type, &own);
        column->hooks |= Hook::local;
        column->traits.transient = true;
    } else if (column == nullptr) {
        if (type.shape != nullptr) refuse_taken_label(type);
        column = add_link_type(type);
        if (column == nullptr) column = &add(type, Role::type, ids);
    } else if (column->type->layout != type.layout) {
        storage_.fail(ErrorCode::name_conflict,
                      "Two shared libraries give the component " + std::string{type.name} +
                          " different layouts. Put its layout_of in the header that declares it.");
    }
    storage_.types.insert(type.key, column);
    return *column;
}

Column& Registry::define(const ComponentSpec& spec, IdBlock* ids) {
    Heap& heap = storage_.heap;
    defined_.reserve(defined_.size() + 1);
    auto* type = home->define(heap, spec);
    Finally undo{[&] { heap.destroy(type); }};
    refuse_taken_label(type->info);
    Column& column = add(type->info, Role::defined, ids);
    undo.dismiss();
    defined_.push_reserved(type);
    return column;
}

ComponentSpec Registry::spec_of(const Column& defined) {
    return static_cast<const RuntimeShape*>(defined.type->origin)->spec();
}

Column& Registry::open(Entity id) {
    const Slot slot = storage_.entities.find(id);
    const bool unmarked = slot != none && !is_component_id(id) && !marker->has(slot);
    if (unmarked) marker->prepare(slot);
    Column* column = find(id);
    if (column == nullptr) {
        columns.reserve(columns.size() + 1);
        by_id_.reserve(by_id_.size() + 1);
        if (idle_ != nullptr) {
            column = std::exchange(idle_, std::exchange(idle_->owner, nullptr));
        } else {
            column = storage_.heap.make<Column>(storage_, *marker->type, Layout::paged,
                                                Role::entity, true);
        }
        list(*column, id);
        column->refresh_hooks();
    }
    if (unmarked) marker->insert(slot);
    return *column;
}

void Registry::open_pairs(Column& relation) {
    if (relation.outgoing != nullptr) return;
    Heap& heap = storage_.heap;
    const bool rare = relation.role == Role::entity;
    const Layout layout = rare ? Layout::sparse : Layout::paged;
    // ChildOf's types are the home binary's.
    const bool first = &relation == child_of;
    const TypeInfo& sources = first ? outgoing_type : *child_of->outgoing->type;
    const TypeInfo& targets = first ? incoming_type : *child_of->incoming->type;
    if (relation.incoming == nullptr) {
        relation.incoming = heap.make<Column>(storage_, targets, layout, Role::incoming, rare);
    }
    relation.outgoing = heap.make<Column>(storage_, sources, layout, Role::outgoing, rare);
    relation.outgoing->owner = relation.incoming->owner = &relation;
}

void Registry::release_if_unused(Column& column) noexcept {
    if (column.role != Role::entity || column.pins != 0 || !column.empty() ||
        (column.hooks & Hook::observed & ~std::uint32_t{Hook::stamped}) != 0 ||
        (column.outgoing != nullptr && !column.outgoing->empty()) ||
        storage_.entities.find(column.id) != none) {
        return;
    }
    set_traits(column, {});
    by_id_.erase(column.id.bits());
    columns.back()->position = column.position;
    columns[column.position] = columns.back();
    columns.pop_back();
    for (Column* part : {&column, column.outgoing, column.incoming}) {
        if (part != nullptr) part->rare = true;
    }
    if (column.observers != nullptr) column.observers->rank = 0;
    column.owner = std::exchange(idle_, &column);
}

void Registry::shrink() {
    while (idle_ != nullptr) storage_.heap.destroy(std::exchange(idle_, idle_->owner));
    detail::shrink(columns);
    detail::shrink(cascading);
    detail::shrink(by_id_);
}

void Registry::set_traits(Column& column, Traits traits) {
    if (traits.on_target_destroyed == Cleanup::remove) {
        if (column.traits.on_target_destroyed != Cleanup::remove) cascading.remove(&column);
    } else if (column.traits.on_target_destroyed == Cleanup::remove) {
        open_pairs(column);
        cascading.push_back(&column);
    }
    column.traits = traits;
}

}  // namespace weft::detail
