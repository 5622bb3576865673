#include "query/contents.hpp"

#include <algorithm>

#include <weft/detail/query/lookups.hpp>

#include "storage/mistakes.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

// Compilers differ in how they spell scopes and template arguments, and in saying "struct".
std::string_view unqualified(std::string_view name) {
    std::size_t begin = 0;
    std::size_t end = 0;
    for (; end < name.size() && name[end] != '<'; ++end) {
        if (name[end] == ':' || name[end] == ' ') begin = end + 1;
    }
    return name.substr(begin, end - begin);
}

// A number that never contradicts comes_before().
std::uint32_t initials_of(const Column& column) {
    if (column.role == Role::entity) return none;
    const std::string_view name = unqualified(column.type->label());
    std::uint32_t initials = 0;
    for (std::size_t i = 0; i < 4; ++i)
        initials = initials << 8U | (i < name.size() ? static_cast<unsigned char>(name[i]) : 0U);
    return initials;
}

// The name that the user gave, which is the same everywhere; otherwise empty.
std::string_view given_name(const Column& column) {
    return column.role == Role::defined || column.type->shape != nullptr ? column.type->label()
                                                                         : std::string_view{};
}

void append_held_id(std::string& out, const Graph& graph, Slot slot, HeldId holding) {
    const Key key = key_of(graph, holding);
    out += "\n  " + spell(graph, key);
    const Column* values = value_column(graph, key);
    if (values == nullptr || values->type->shape == nullptr) return;
    out += ' ';
    const Shape& shape = *values->type->shape;
    if (key.pair) return append_value(out, shape, graph.edges.value(holding.edge));
    if (values->layout != Layout::fields) return append_value(out, shape, values->value(slot));
    append_value(out, shape, WholeValue{*values->block(page_of(slot)), offset_of(slot)}.get());
}

}  // namespace

const std::string* name_at(const Storage& storage, Slot slot) {
    const Column& names = *storage.registry.name;
    return names.has(slot) ? &static_cast<const Name*>(names.value(slot))->value : nullptr;
}

bool comes_before(const Column& a, const Column& b) {
    if (a.role == Role::entity || b.role == Role::entity)
        return a.role == b.role ? a.id < b.id : b.role == Role::entity;
    const int order = unqualified(a.type->label()).compare(unqualified(b.type->label()));
    if (order != 0) return order < 0;
    return given_name(a) != given_name(b) ? given_name(a) < given_name(b) : a.id < b.id;
}

void list_held_ids(const Graph& graph, Slot slot, Vector<HeldId>& out) {
    const std::size_t first = out.size();
    graph.for_each_column(slot, [&](Column& column) {
        if (column.is_id()) out.push_back({&column, none});
        if (column.role != Role::outgoing) return;
        for_each_edge(graph, *column.owner, Side::source, slot,
                      [&](EdgeId edge) { out.push_back({column.owner, edge}); });
    });
    sort_held_ids(graph, {out.begin() + first, out.end()});
}

void sort_held_ids(const Graph& graph, std::span<HeldId> ids) {
    if (ids.size() < 2) return;
    for (HeldId& id : ids) id.initials = id.edge == none ? initials_of(*id.column) : 0;
    std::sort(ids.begin(), ids.end(), [&](const HeldId& a, const HeldId& b) {
        if (a.edge == none && b.edge == none)
            return a.initials != b.initials ? a.initials < b.initials
                                            : comes_before(*a.column, *b.column);
        if (a.edge == none || b.edge == none) return a.edge == none;
        return graph.edges[a.edge].serial < graph.edges[b.edge].serial;
    });
}

std::vector<Id> list_ids(const Storage& storage, Entity entity) {
    if (!storage.alive(entity)) Call{storage, "ids", nullptr, entity}.fail_dead();
    const Slot slot = storage.entities.find(entity);
    Vector<HeldId> holdings{storage.heap};
    if (slot != none) list_held_ids(graph_of(storage), slot, holdings);
    std::vector<Id> ids;
    ids.reserve(holdings.size());
    for (const HeldId holding : holdings) ids.push_back(key_of(graph_of(storage), holding).id());
    return ids;
}

std::string describe_entity(const Storage& storage, Entity entity) {
    std::string text = to_string(entity);
    if (!storage.alive(entity)) return entity ? text + " (dead)" : text;
    if (is_component_id(entity)) text += " (the component " + spell(storage, key_of(entity)) + ")";
    const Slot slot = storage.entities.find(entity);
    if (slot == none) return text;
    if (const std::string* name = name_at(storage, slot)) text += " \"" + *name + "\"";
    Vector<HeldId> holdings{storage.heap};
    list_held_ids(graph_of(storage), slot, holdings);
    for (const HeldId holding : holdings) append_held_id(text, graph_of(storage), slot, holding);
    return text;
}

}  // namespace weft::detail
