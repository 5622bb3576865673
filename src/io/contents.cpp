#include "io/contents.hpp"

#include <algorithm>

namespace weft::detail::io {
namespace {

[[noreturn]] void refuse_undescribed(const Column& column) {
    const std::string name{column.type->label()};
    refuse("the component " + name + " has no described fields. " +
           (column.role == Role::defined
                ? "Define it with fields, or mark it transient() to leave it out."
                : "Write WEFT_FIELDS(" + name + (column.is_tag() ? ")" : ", its members...)") +
                      " after the type, or call world.component<" + name +
                      ">().transient() to leave it out."));
}

bool has_pairs(const Column& column) {
    return column.outgoing != nullptr && !column.outgoing->empty();
}

}  // namespace

bool Scope::has_id(Entity id) const { return !ids || std::ranges::binary_search(*ids, id); }

Column* home_of(const Storage& storage, const Column& relation, Entity target) {
    return value_column(
        storage, {nullptr, nullptr, const_cast<Column*>(&relation), relation.id, target, true});
}

Contents::Contents(const State& world, Scope part) : state(world), scope(std::move(part)) {
    for (const Column* column : state.registry.columns) {
        if (covers(*column) && (!column->empty() || has_pairs(*column))) columns.push_back(column);
    }
    for (const Column* column : state.registry.resources) {
        if (covers(*column)) resources.push_back(column);
    }
    const auto rank = [](const Column* column) {
        return std::tuple{column->role == Role::entity, column->type->label(), column->id};
    };
    std::ranges::sort(columns, {}, rank);
    for (const auto* list : {&columns, &resources}) {
        for (const Column* column : *list) {
            if (!can_name(column->id)) refuse_undescribed(*column);
        }
    }
}

std::string_view Contents::name_of(Entity component) const {
    return state.registry.find(component)->type->label();
}

bool Contents::can_name(Entity entity) const {
    if (!is_component_id(entity)) return true;
    const Column* column = state.registry.find(entity);
    return column != nullptr && !column->retired && column->type->shape != nullptr;
}

bool Contents::admits(Entity entity) const {
    if (can_name(entity)) return true;
    const Column* column = state.registry.find(entity);
    if (column != nullptr && !column->retired && !column->traits.transient)
        refuse_undescribed(*column);
    return false;
}

Entity Contents::nameable(Entity entity) const {
    return entity == any || admits(entity) ? entity : Entity{};
}

bool Contents::covers(Slot slot) const {
    const Entity entity = state.handle(slot);
    return entity && scope.has_entity(entity) && admits(entity);
}

bool Contents::covers(const Column& column) const {
    return !column.traits.transient && scope.has_id(column.id);
}

std::optional<Link> Contents::link(const Column& relation, EdgeId id) const {
    const Edge& edge = state.edges[id];
    const Entity target = state.handle(edge.target());
    const Column* home = home_of(state, relation, target);
    if (!admits(target) || (home != nullptr && home->traits.transient)) return std::nullopt;
    return Link{&relation, &edge, home, state.edges.value(id)};
}

std::vector<Link> Contents::links() const {
    std::vector<Link> all;
    for (const Column* column : columns) {
        for_each_link(*column, [&](const Link& found) { all.push_back(found); });
    }
    std::ranges::sort(all, {}, [](const Link& found) { return found.edge->serial; });
    return all;
}

void Contents::note_unloadable(Result& result) const {
    for (const auto* list : {&columns, &resources}) {
        for (const Column* column : *list) {
            if (column->type->construct != nullptr || column->type->trivial) continue;
            result.add_note("The component " + std::string{column->type->label()} +
                            " cannot be loaded until it has a default constructor. Give it one.");
        }
    }
}

std::string Contents::spell(Id id) const {
    const auto half = [&](Entity entity) {
        return is_component_id(entity) && can_name(entity) ? std::string{name_of(entity)}
                                                           : to_string(entity);
    };
    if (!id.is_pair()) return half(id.entity());
    return "(" + half(id.relation()) + ", " + half(id.target()) + ")";
}

}  // namespace weft::detail::io
