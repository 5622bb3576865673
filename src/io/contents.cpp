#include "io/contents.hpp"

namespace weft::detail::io {
namespace {

[[noreturn]] void refuse_undescribed(ColumnView column) {
    const std::string name{column.name()};
    refuse("the component " + name + " has no described fields. " +
           (column.is_defined()
                ? "Define it with fields, or mark it transient() to leave it out."
                : "Write WEFT_FIELDS(" + name + (column.is_tag() ? ")" : ", its members...)") +
                      " after the type, or call world.component<" + name +
                      ">().transient() to leave it out."));
}

}  // namespace

Contents::Contents(WorldView of, Scope part)
    : world(of), scope(std::move(part)), columns(world.columns()), resources(world.resources()) {
    std::erase_if(columns, [&](ColumnView column) {
        return !covers(column) || !(column.has_simulated_holders() || column.has_simulated_links());
    });
    std::erase_if(resources, [&](ColumnView column) { return !covers(column); });
    finish_lists();
}

Contents::Contents(WorldView of, const std::vector<Slot>& slots) : world(of) {
    std::unordered_set<Entity> listed;
    for (const Slot slot : slots) {
        for (const IdView& id : ids_of(slot)) {
            if (listed.insert(id.column.id()).second) columns.push_back(id.column);
        }
    }
    finish_lists();
}

void Contents::finish_lists() {
    std::ranges::sort(columns, {}, [](ColumnView column) {
        return std::tuple{!column.is_component(), column.name(), column.id()};
    });
    for (const auto* list : {&columns, &resources}) {
        for (const ColumnView column : *list) {
            if (!can_name(column.id())) refuse_undescribed(column);
        }
    }
}

bool Contents::admits_component(Entity entity) const {
    if (can_name(entity)) return true;
    const ColumnView column = world.column(entity);
    if (column && !column.is_retired() && !column.traits().transient) refuse_undescribed(column);
    return false;
}

std::vector<Slot> Contents::holders(const std::function<bool(Slot)>& test) const {
    std::vector<std::tuple<std::string_view, Entity, Slot>> found;
    for_each_entity([&](Slot slot, Entity entity) {
        if (test(slot)) found.emplace_back(std::string_view{}, entity, slot);
    });
    for (const ColumnView column : world.columns()) {
        const Slot slot = world.slot(column.id());
        if (column.is_component() && slot != none && !ids_of(slot).empty() && covers(slot))
            found.emplace_back(column.name(), column.id(), slot);
    }
    std::ranges::sort(found);
    std::vector<Slot> slots(found.size());
    std::ranges::transform(found, slots.begin(),
                           [](const auto& item) { return std::get<2>(item); });
    return slots;
}

std::vector<IdView>& Contents::ids_of(Slot slot) const {
    std::vector<IdView>& ids = ids_.of(slot);
    std::erase_if(ids, [&](const IdView& id) { return !covers(id); });
    return ids;
}

void Contents::note_unloadable(Result& result) const {
    for (const auto* list : {&columns, &resources}) {
        for (const ColumnView column : *list) {
            if (column.type().construct != nullptr || column.type().trivial) continue;
            result.add_note("The component " + std::string{column.name()} +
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
