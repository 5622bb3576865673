#include <algorithm>

#include <weft/io.hpp>

#include "io/compare.hpp"

namespace weft {
namespace detail::io {
namespace {

/// An entity as any world would know it: a component by its name, anything else by its handle.
using Identity = std::pair<std::string_view, Entity>;

/// An entity, a holding or a resource of one world.
struct Item {
    std::pair<Identity, Identity> key;
    Id id;
    IdView held;
};

class Listing {
public:
    explicit Listing(WorldView world) : contents(world), ids_(world) {}

    [[nodiscard]] Identity identify(Entity entity) const {
        return is_component_id(entity) ? Identity{contents.name_of(entity), {}}
                                       : Identity{{}, entity};
    }

    /// The ordinary entities, then the components that hold something.
    [[nodiscard]] std::vector<std::pair<Identity, Slot>> holders() {
        std::vector<std::pair<Identity, Slot>> list;
        contents.for_each_entity(
            [&](Slot slot, Entity entity) { list.emplace_back(identify(entity), slot); });
        for (const ColumnView column : contents.world.columns()) {
            const Slot slot = contents.world.slot(column.id());
            if (column.is_described() && slot != none && !items_of(slot).empty())
                list.emplace_back(identify(column.id()), slot);
        }
        std::ranges::sort(list);
        return list;
    }

    const std::vector<Item>& items_of(Slot slot) {
        items_.clear();
        for (const IdView& held : ids_.of(slot)) {
            if (!contents.covers(held)) continue;
            const Entity first = held.column.id();
            const Entity target = held.is_pair() ? contents.world.handle(held.target) : Entity{};
            items_.push_back({{identify(first), identify(target)},
                              held.is_pair() ? pair(first, target) : Id{first},
                              held});
        }
        std::ranges::sort(items_, {}, &Item::key);
        return items_;
    }

    const std::vector<Item>& resources() {
        items_.clear();
        for (const ColumnView column : contents.resources)
            items_.push_back({{identify(column.id()), {}}, column.id(), resource_id(column)});
        std::ranges::sort(items_, {}, &Item::key);
        return items_;
    }

    template <class Visit> void with_operand(const Item& item, Visit visit) const {
        item.held.with_value([&](const void* value) {
            visit(Operand{&contents, item.held.home.value_shape(), value});
        });
    }

    Contents contents;

private:
    IdList ids_;
    std::vector<Item> items_;
};

/// Of two sorted lists that agree before `i`: which alone has the lesser key there, if either does.
template <class List, class Key>
int lone_side(const List& a, const List& b, std::size_t i, Key key) {
    if (i < a.size() && i < b.size() && std::invoke(key, a[i]) == std::invoke(key, b[i])) return -1;
    return i == b.size() || (i < a.size() && std::invoke(key, a[i]) < std::invoke(key, b[i])) ? 0
                                                                                              : 1;
}

std::string only_in(int side) {
    return side == 0 ? " is only in the first world." : " is only in the second world.";
}

Difference diff_items(const Listing& first, const std::vector<Item>& a, const Listing& second,
                      const std::vector<Item>& b) {
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        if (const int side = lone_side(a, b, i, &Item::key); side >= 0) {
            const std::string name =
                side == 0 ? first.contents.spell(a[i].id) : second.contents.spell(b[i].id);
            return {{}, name, {}, name + only_in(side)};
        }
        std::optional<Mismatch> found;
        first.with_operand(a[i], [&](const Operand& x) {
            second.with_operand(b[i], [&](const Operand& y) { found = compare(x, y); });
        });
        if (!found) continue;
        const std::string name = first.contents.spell(a[i].id);
        return {{},
                name,
                found->path.substr(found->path.starts_with('.') ? 1 : 0),
                name + found->path + " is " + found->first + " in the first world and " +
                    found->second + " in the second."};
    }
    return {};
}

Difference diff_worlds(Listing& first, Listing& second) {
    const auto a = first.holders();
    const auto b = second.holders();
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        const int side = lone_side(a, b, i, &std::pair<Identity, Slot>::first);
        Listing& owner = side == 1 ? second : first;
        const Slot slot = (side == 1 ? b : a)[i].second;
        const Entity entity = owner.contents.world.handle(slot);
        if (side >= 0 && !is_component_id(entity)) {
            return {entity, {}, {}, "Entity " + to_string(entity) + only_in(side)};
        }
        const std::vector<Item> nothing;
        Difference found = diff_items(first, side == 1 ? nothing : first.items_of(a[i].second),
                                      second, side == 0 ? nothing : second.items_of(b[i].second));
        if (!found) continue;
        const std::string* name = owner.contents.world.name(slot);
        found.entity = entity;
        found.message.insert(0, "Entity " + owner.contents.spell(entity) +
                                    (name != nullptr ? " " + quote(*name) : "") + ": ");
        return found;
    }
    Difference found = diff_items(first, first.resources(), second, second.resources());
    if (found) found.message.insert(0, "The resource ");
    return found;
}

}  // namespace
}  // namespace detail::io

Difference diff(const World& first, const World& second) {
    using namespace detail::io;
    return or_error(first, "diff", [&] {
        Listing a{first};
        Listing b{second};
        return diff_worlds(a, b);
    });
}

}  // namespace weft
