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
    const Column* home = nullptr;
    /// For a plain id; otherwise `value` is at hand.
    Slot slot = none;
    const void* value = nullptr;
};

class Listing {
public:
    explicit Listing(const State& state) : contents(state), holdings_(state.heap) {}

    [[nodiscard]] Identity identify(Entity entity) const {
        return is_component_id(entity) ? Identity{contents.name_of(entity), {}}
                                       : Identity{{}, entity};
    }

    /// The ordinary entities, then the components that hold something.
    [[nodiscard]] std::vector<std::pair<Identity, Slot>> holders() {
        std::vector<std::pair<Identity, Slot>> list;
        contents.for_each_entity(
            [&](Slot slot, Entity entity) { list.emplace_back(identify(entity), slot); });
        for (const Column* column : contents.state.registry.columns) {
            const Slot slot = contents.state.entities.find(column->id);
            if (column->role == Role::entity || slot == none || !contents.can_name(column->id))
                continue;
            if (!items_of(slot).empty()) list.emplace_back(identify(column->id), slot);
        }
        std::ranges::sort(list);
        return list;
    }

    const std::vector<Item>& items_of(Slot slot) {
        items_.clear();
        holdings_.clear();
        list_held_ids(contents.state, slot, holdings_);
        for (const HeldId holding : holdings_) {
            Column* column = holding.column;
            const EdgeId edge = holding.edge;
            if (!contents.covers(*column)) continue;
            if (edge == none) {
                items_.push_back({{identify(column->id), {}}, column->id, column, slot});
            } else if (const std::optional<Link> link = contents.link(*column, edge)) {
                const Entity target = contents.state.handle(link->edge->target());
                items_.push_back({{identify(column->id), identify(target)},
                                  pair(column->id, target),
                                  link->home,
                                  none,
                                  link->value});
            }
        }
        std::ranges::sort(items_, {}, &Item::key);
        return items_;
    }

    const std::vector<Item>& resources() {
        items_.clear();
        for (const Column* column : contents.resources) {
            items_.push_back(
                {{identify(column->id), {}}, column->id, column, none, column->resource});
        }
        std::ranges::sort(items_, {}, &Item::key);
        return items_;
    }

    template <class Visit> void with_operand(const Item& item, Visit visit) const {
        const auto pass = [&](const void* value) {
            visit(Operand{&contents, value_shape(item.home), value});
        };
        item.slot != none ? with_value(*item.home, item.slot, pass) : pass(item.value);
    }

    Contents contents;

private:
    Vector<HeldId> holdings_;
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
        const Entity entity = owner.contents.state.handle(slot);
        if (side >= 0 && !is_component_id(entity)) {
            return {entity, {}, {}, "Entity " + to_string(entity) + only_in(side)};
        }
        const std::vector<Item> nothing;
        Difference found = diff_items(first, side == 1 ? nothing : first.items_of(a[i].second),
                                      second, side == 0 ? nothing : second.items_of(b[i].second));
        if (!found) continue;
        const std::string* name = name_at(owner.contents.state, slot);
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
    const detail::State& state = state_of(detail::Internals::storage(first));
    return or_error(state, "diff", [&] {
        Listing a{state};
        Listing b{state_of(detail::Internals::storage(second))};
        return diff_worlds(a, b);
    });
}

}  // namespace weft
