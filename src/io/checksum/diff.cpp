#include <algorithm>
#include <array>

#include <weft/io.hpp>

#include "io/compare.hpp"

namespace weft {
namespace detail::io {
namespace {

/// An entity as any world would know it: a component by its name, anything else by its handle.
using Identity = std::pair<std::string_view, Entity>;

Identity identify(const Contents& contents, Slot slot) {
    const Entity entity = slot != none ? contents.world.handle(slot) : Entity{};
    return is_component_id(entity) ? Identity{contents.name_of(entity), {}} : Identity{{}, entity};
}

std::pair<Identity, Identity> identify(const Contents& contents, const IdView& id) {
    const ColumnView column = id.column;
    return {column.is_component() ? Identity{column.name(), {}} : Identity{{}, column.id()},
            identify(contents, id.target)};
}

using Sides = std::array<const Contents*, 2>;

/// Of two sorted lists that agree before `i`: which alone has the lesser item there; -1 if neither.
template <class List> int lone_side(Sides sides, const List& a, const List& b, std::size_t i) {
    if (i == a.size() || i == b.size()) return i == b.size() ? 0 : 1;
    const auto order = identify(*sides[0], a[i]) <=> identify(*sides[1], b[i]);
    return std::is_eq(order) ? -1 : std::is_lt(order) ? 0 : 1;
}

std::string only_in(int side) {
    return side == 0 ? " is only in the first world." : " is only in the second world.";
}

Difference diff_in_order(Sides sides, const std::vector<IdView>& a, const std::vector<IdView>& b) {
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        const int side = lone_side(sides, a, b, i);
        const auto found = side < 0 ? compare(*sides[0], a[i], *sides[1], b[i]) : std::nullopt;
        if (side < 0 && !found) continue;
        const Contents& owner = *sides[side == 1 ? 1 : 0];
        const IdView& id = (side == 1 ? b : a)[i];
        const std::string name =
            owner.spell(id.is_pair() ? pair(id.column.id(), owner.world.handle(id.target))
                                     : Id{id.column.id()});
        if (!found) return {{}, name, {}, name + only_in(side)};
        return {{},
                name,
                found->path.substr(found->path.starts_with('.') ? 1 : 0),
                name + found->path + " is " + found->first + " in the first world and " +
                    found->second + " in the second."};
    }
    return {};
}

// Equal entities mostly list their ids alike, and then need no sorting.
Difference diff_ids(Sides sides, std::vector<IdView>& a, std::vector<IdView>& b) {
    if (!diff_in_order(sides, a, b)) return {};
    std::ranges::sort(a, {}, [&](const IdView& id) { return identify(*sides[0], id); });
    std::ranges::sort(b, {}, [&](const IdView& id) { return identify(*sides[1], id); });
    return diff_in_order(sides, a, b);
}

Difference diff_worlds(const Contents& first, const Contents& second) {
    const Sides sides{&first, &second};
    const std::vector<Slot> a = first.holders([](Slot) { return true; });
    const std::vector<Slot> b = second.holders([](Slot) { return true; });
    std::vector<IdView> lists[2];
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        const int side = lone_side(sides, a, b, i);
        const Contents& owner = side == 1 ? second : first;
        const Slot slot = (side == 1 ? b : a)[i];
        const Entity entity = owner.world.handle(slot);
        if (side >= 0 && !is_component_id(entity))
            return {entity, {}, {}, "Entity " + to_string(entity) + only_in(side)};
        Difference found = diff_ids(sides, side == 1 ? lists[0] : first.ids_of(a[i]),
                                    side == 0 ? lists[1] : second.ids_of(b[i]));
        if (!found) continue;
        const std::string* name = owner.world.name(slot);
        found.entity = entity;
        found.message.insert(0, "Entity " + owner.spell(entity) +
                                    (name != nullptr ? " " + quote(*name) : "") + ": ");
        return found;
    }
    std::ranges::transform(first.resources, std::back_inserter(lists[0]), resource_id);
    std::ranges::transform(second.resources, std::back_inserter(lists[1]), resource_id);
    Difference found = diff_ids(sides, lists[0], lists[1]);
    if (found) found.message.insert(0, "The resource ");
    return found;
}

}  // namespace
}  // namespace detail::io

Difference diff(const World& first, const World& second) {
    using namespace detail::io;
    return or_error(first, "diff", [&] { return diff_worlds(Contents{first}, Contents{second}); });
}

}  // namespace weft
