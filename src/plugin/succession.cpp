#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/succession.hpp"

#include "plugin/world_parts.hpp"
#include "reflect/parked_type.hpp"

namespace weft::detail {
namespace {

const TypeInfo* namesake_in(const std::vector<const TypeInfo*>& types, const TypeInfo& type) {
    const auto found = std::ranges::find_if(types, [&](const TypeInfo* other) {
        return other->key.hash == type.key.hash && other->name == type.name;
    });
    return found != types.end() && !is_local_name(type.name) ? *found : nullptr;
}

template <class Visit>
void for_each_event(const Timeline& timeline, const TypeInfo& type, Visit& visit) {
    for (const EventQueue* queue : timeline.queues) {
        for (std::size_t i = 0; queue->type == &type && i < queue->count; ++i) visit(queue->at(i));
    }
}

template <class Visit>
void for_each_in_chunk(const Chunk& chunk, const TypeInfo& type, Visit& visit) {
    if (chunk.form == Chunk::Form::list) {
        for (std::size_t i = 0; i < chunk.count; ++i) visit(chunk.list_value(type, i));
    } else {
        for_each_offset(chunk.words(), [&](std::uint32_t offset) {
            visit(chunk.block_values() + offset * type.size);
        });
    }
}

// Whether no other column has the type or its name, or is about to.
bool is_free_for(const Column& column, const TypeInfo& type,
                 const std::vector<TypeChange>& changes) {
    const Column* named = column.storage->registry.find(type.label());
    const bool clashes =
        named != nullptr && named != &column && named->type->label() != column.type->label();
    return !clashes && column.storage->types.find(type.key) == nullptr &&
           std::ranges::count(changes, &type, &TypeChange::to) == 0;
}

}  // namespace

// Under the `fields` layout, the addresses only count the values.
template <class Visit> void Succession::for_each_value(Column& column, Visit visit) const {
    const TypeInfo& type = *column.type;
    for (auto page = column.next_page(0); page != none; page = column.next_page(page + 1))
        for_each_holder(column, page, [&](Slot slot) { visit(column.value(slot)); });
    for_each_valued_pair(
        state, column, [&](Column& /*relation*/, EdgeId edge) { visit(state.edges.value(edge)); });
    if (column.resource != nullptr) visit(column.resource);
    for_each_event(state.timeline, type, visit);
    commands.for_each_value(column, visit);
    for (const Archive* archive : archives_of(state)) {
        for (const Frame* frame : archive->frames) {
            for_each_event(frame->timeline, type, visit);
            for_each_saved_piece(*frame, column.id, [&](const Piece& piece) {
                if (!piece.passed_on) for_each_in_chunk(*piece.chunk, type, visit);
            });
        }
    }
}

bool Succession::has_values(Column& column) const {
    bool found = false;
    for_each_value(column, [&](const void* /*value*/) { found = true; });
    return found;
}

bool Succession::points_into_library(Column& column) const {
    const TypeInfo& type = *column.type;
    bool found = false;
    if (leaving.binary() != nullptr && type.alignment >= alignof(void*) &&
        type.layout != Layout::fields && (type.shape == nullptr || may_hide_pointers(*type.shape)))
        for_each_value(column, [&](const void* value) {
            found = found || leaving.is_named_in(value, type.size) ||
                    (!type.trivial && leaving.is_named_behind(value, type.size));
        });
    return found;
}

std::string_view Succession::find_stray_pointer() const {
    for (Column* column : state.registry.columns) {
        if (column->role == Role::defined) {
            const ComponentSpec spec = Registry::spec_of(*column);
            if (leaving.holds(spec.construct) || leaving.holds(spec.copy) ||
                leaving.holds(spec.destroy) || leaving.holds(spec.context))
                return column->type->label();
        }
        const bool stays =
            !leaving.holds(column->type) || namesake_in(staying, *column->type) != nullptr;
        // The builtins hold no pointer to code.
        if (stays && column->id.index() >= Registry::first_plain_index && !column->is_tag() &&
            points_into_library(*column))
            return column->type->label();
    }
    return {};
}

bool Succession::check_shared_types() const {
    return std::ranges::all_of(coming, [&](const TypeInfo* type) {
        const TypeInfo* other = namesake_in(staying, *type);
        return other == nullptr || same_layout(*other, *type) ||
               report.refuse("The library's " + std::string{type->name} +
                             " differs from the type of that name in the host or in another "
                             "library. Rebuild both and restart, or keep the type to one of them.");
    });
}

// A name that is not the type's alone, as in two files' anonymous namespaces, matches nothing.
const TypeInfo* Succession::find_successor(const TypeInfo& type) const {
    const auto only = [&](auto matches) {
        const auto found = std::ranges::find_if(coming, matches);
        return std::ranges::count_if(coming, matches) == 1 ? *found : nullptr;
    };
    const std::string_view label = converter.current_name(type.label());
    const TypeInfo* found = only([&](const TypeInfo* other) { return other->label() == label; });
    if (found == nullptr)
        found = only([&](const TypeInfo* other) { return other->label() == type.label(); });
    return found != nullptr ? found
                            : only([&](const TypeInfo* other) { return other->name == type.name; });
}

bool Succession::can_store(const Column& column, const TypeInfo& to) const {
    const std::string name{to.label()};
    const char* const remedy = ", which a running world cannot follow. Rename it, or restart.";
    if (column.is_sparse() != (to.size != 0 && to.layout == Layout::sparse))
        return report.refuse(name + " has come to or left the sparse layout" + remedy);
    if (column.is_sparse() &&
        block_alignment(to.alignment) != block_alignment(column.type->alignment))
        return report.refuse(name + " is sparse, and has another alignment beyond 64" + remedy);
    // Whether a pair has a value depends on whether its halves are tags.
    if (column.is_tag() != (to.size == 0) &&
        (column.outgoing != nullptr || state.entities.find(column.id) != none))
        return report.refuse(
            name + " is used in pairs, and has gained its first field or lost its last" + remedy);
    return true;
}

bool Succession::decide(TypeChange& change) const {
    Column& column = *change.column;
    const TypeInfo& from = *change.from;
    const bool parks = change.to == nullptr;
    const std::string name{from.label()};
    if (parks) change.to = &state.registry.home->park(from, Parking::values);
    const TypeInfo& to = *change.to;
    if (!can_store(column, to)) return false;
    const bool described = from.shape != nullptr && to.shape != nullptr;
    const bool constructible = to.size == 0 || to.trivial || to.construct != nullptr;
    if (same_bytes(from, to) && !points_into_library(column)) {
        change.fate = TypeChange::Fate::kept;
        if (!described && from.size != 0 && has_values(column))
            report.note(name + " has no WEFT_FIELDS, so its values were kept as plain bytes.");
        return true;
    }
    if (constructible && (described || from.size == 0 || to.size == 0)) {
        change.converter = &converter;
        if (described && from.size != 0 && to.size != 0)
            change.plan = &converter.plan(*from.shape, *to.shape, name);
        return to.size != 0 || !has_values(column) ||
               report.lose(name + " no longer has any field.");
    }
    change.fate = TypeChange::Fate::lost;
    if (parks) change.to = &state.registry.home->park(from, Parking::holders);
    return !has_values(column) ||
           report.lose("The values of " + name +
                       " were destroyed. To keep them, give it WEFT_FIELDS" +
                       (constructible ? "." : " and a default constructor."));
}

bool Succession::plan(std::vector<TypeChange>& changes) const {
    for (Column* column : state.registry.columns) {
        const TypeInfo& type = *column->type;
        if (column->role != Role::type || !(type.parked || leaving.holds(&type))) continue;
        TypeChange change{column, &type, type.parked ? nullptr : namesake_in(staying, type)};
        if (change.to != nullptr && same_layout(type, *change.to)) {
            change.fate = TypeChange::Fate::kept;
        } else {
            change.to = find_successor(type);
            if (change.to != nullptr && !is_free_for(*column, *change.to, changes))
                change.to = nullptr;
            if (change.to == nullptr && type.parked) continue;
            if (!decide(change)) return false;
        }
        changes.push_back(change);
    }
    return true;
}

}  // namespace weft::detail

#endif
