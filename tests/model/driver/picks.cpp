// How the driver chooses arguments, and how it spells them.

#include <algorithm>

#include "driver.hpp"

namespace weft::model {

Entity Driver::pick_entity() {
    const std::size_t how = choices.below(32);
    if (how == 31 || reference.issued.empty()) return {};
    if (how < 20 && !recent_.empty()) {
        const std::size_t reach = std::min<std::size_t>(recent_.size(), how < 8 ? 2 : 8);
        const Entity entity = recent_[recent_.size() - 1 - choices.below(reach)];
        if (in_call() || how == 0 || reference.alive(entity)) return entity;
    }
    const auto nth = [&](const auto& map) {
        return std::next(map.begin(), static_cast<std::ptrdiff_t>(choices.below(map.size())))
            ->first;
    };
    recent_.push_back(how == 30 || reference.entities.empty() ? nth(reference.issued)
                                                              : nth(reference.entities));
    return recent_.back();
}

Entity Driver::pick_component() {
    const std::size_t how = choices.below(16);
    if (how >= 14) return pick_entity();
    if (how >= 11 && !defined.empty()) return choices.among(defined);
    // Disabled and Prefab come last. Were they as common as the rest, few entities would be
    // visible.
    return components_[choices.below(components_.size() - (how < 4 ? 0 : 2))].id;
}

Entity Driver::pick_relation() {
    const std::size_t how = choices.below(16);
    if (how >= 14) return pick_entity();
    if (how == 13 && !defined.empty()) return choices.among(defined);
    return how < 3 ? reference.child_of : choices.among(relations_).id;
}

Id Driver::pick_id() {
    const std::size_t how = choices.below(32);
    if (how < 17) return pick_component();
    const Entity relation = pick_relation();
    if (how == 17 && relation != reference.child_of) return relation;
    if (how > 19 || relation == reference.child_of) return pair(relation, pick_entity());
    return pair(relation, how == 18 && !defined.empty() ? choices.among(defined)
                                                        : components_[choices.below(2)].id);
}

Id Driver::pick_held(Entity entity) {
    const auto record = reference.entities.find(entity);
    if (record == reference.entities.end() || record->second.empty() || choices.one_in(6))
        return pick_id();
    const auto& ids = record->second;
    const Id id =
        std::next(ids.begin(), static_cast<std::ptrdiff_t>(choices.below(ids.size())))->first;
    return id != Id{reference.local} ? id : pick_id();
}

Id Driver::maybe_wildcard(Id id) {
    if (!id.is_pair()) return id;
    const std::size_t how = choices.below(8);
    return pair(how >= 6 ? any : id.relation(), how >= 4 && how != 6 ? any : id.target());
}

Filter Driver::pick_filter() {
    const auto term = [&]() -> Id {
        const Id id = pick_held(pick_entity());
        return reference.usable(id) && (!in_call() || world.alive(head(id))) &&
                       (!id.is_pair() || world.alive(id.target()))
                   ? maybe_wildcard(id)
                   : components_[0].id;
    };
    Filter filter;
    for (std::size_t terms = choices.below(4); terms > 0; --terms) {
        const std::size_t how = choices.below(6);
        if (how < 3) {
            filter.with.push_back(term());
        } else if (how < 5) {
            const Id id = term();
            if (id != Id{reference.prefab}) filter.without.push_back(id);
        } else {
            filter.any_of.push_back({term(), term()});
        }
    }
    if (reference.local && choices.one_in(8))
        (choices.one_in(2) ? filter.with : filter.without).emplace_back(reference.local);
    return filter;
}

const test::Access& Driver::pick_access(Id id) {
    for (const Type& type : id.is_pair() ? relations_ : components_) {
        // A tag relation's typed calls know nothing of a value that comes from the target.
        const bool suits = reference.has_value(id) == reference.has_value(type.id);
        if (type.id == head(id) && suits && !choices.one_in(3)) return *type.access;
    }
    return test::untyped();
}

std::string Driver::name(Id id) const {
    if (id.is_pair()) return "(" + name(id.relation()) + ", " + name(id.target()) + ")";
    for (const auto* types : {&components_, &relations_}) {
        for (const Type& type : *types) {
            if (type.id == id.entity()) return type.name;
        }
    }
    return to_string(id);
}

std::string Driver::name(const Filter& filter) const {
    std::string text = "[";
    for (const Id id : filter.with) text += " " + name(id);
    for (const Id id : filter.without) text += " !" + name(id);
    for (const std::vector<Id>& group : filter.any_of)
        text += " " + name(group[0]) + "|" + name(group[1]);
    if (filter.parent_has) text += " parent:" + name(filter.parent_has);
    if (filter.ancestor_has) text += " up:" + name(filter.ancestor_has);
    if (filter.below) text += " below:" + name(filter.below);
    return text + " ]";
}

}  // namespace weft::model
