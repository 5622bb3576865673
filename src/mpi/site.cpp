#include "mpi/site.hpp"

#include "io/value/schema.hpp"

namespace weft::detail::mpi {

Site::Site(World& of, const PositionType& type)
    : alias_(of, false),
      world(alias_.world),
      view(world),
      position(type),
      positions(declare_type(world, *type.type)),
      ghosts(declare_type(world, type_info<Ghost>)) {}

bool Site::has_position(Slot slot) const {
    return positions.has(slot) && !view.prefabs().has(slot) && !lies_in_prefab(view, slot) &&
           (common.empty() || !is_common(view.handle(slot)));
}

Slot Site::root_of(Slot slot) const {
    Slot root = none;
    for (; slot != none; slot = view.parent(slot)) {
        if (has_position(slot)) root = slot;
    }
    return root;
}

Coordinates Site::position_of(Slot slot) const {
    Coordinates at;
    read_point(view, positions, position.reader, slot, &at[0]);
    return at;
}

std::vector<Placed> Site::list_trees(const Space& space, const PartitionBox& except) const {
    const auto has_placed_ancestor = [&](Slot slot) {
        while ((slot = view.parent(slot)) != none) {
            if (has_position(slot)) return true;
        }
        return false;
    };
    std::vector<Placed> roots;
    for_each_point(view, positions, position.reader, ghosts, [&](Slot slot, const double* at) {
        bool inside = true;
        for (std::size_t d = 0; d < 3; ++d)
            inside &= at[d * 64] > except.min[d] && at[d * 64] < except.max[d];
        if (WEFT_LIKELY(inside) || !has_position(slot) || has_placed_ancestor(slot)) return;
        roots.push_back({view.handle(slot), {at[0], at[64], at[128]}});
    });
    for (const Placed& root : roots) {
        if (space.is_finite(root.at)) continue;
        mistake(ErrorCode::invalid_argument,
                "entity " + to_string(root.entity) + " has the " + std::string{positions.name()} +
                    " " + spell(root.at, space.dimensions) +
                    ", which is in no region. Give it finite numbers, or destroy it.");
    }
    return roots;
}

void Site::wrap(const Space& space, Placed& root) const {
    // The member's type may round the first answer up to the very edge.
    for (int tries = 0; tries < 2; ++tries) {
        Coordinates inside = space.wrapped(root.at);
        if (inside == root.at) return;
        position.place(world, root.entity, &inside[0]);
        if (const Slot slot = view.slot(root.entity); slot != none && positions.has(slot))
            root.at = position_of(slot);
    }
}

void Site::list_family(Slot top, std::vector<Slot>& slots) const {
    std::size_t next = slots.size();
    slots.push_back(top);
    if (!view.child_of().has_links()) return;
    const bool is_tree = has_position(top);
    for (; next < slots.size(); ++next) {
        view.for_each_child(slots[next], [&](Slot child) {
            if (owns_alone(view.handle(child)) && (is_tree || !has_position(child)))
                slots.push_back(child);
        });
    }
}

std::pair<std::uint64_t, std::size_t> Site::fingerprint(IdList& ids, Slot slot) {
    // Types have other ids on other ranks.
    const io::EntityMapper map = [](Entity entity) {
        return is_simulated(entity) ? entity : Entity{};
    };
    std::size_t links = 0;
    scratch_.clear();
    for (const IdView& id : ids.of(slot)) {
        if (!is_simulated_id(view, id)) continue;
        if (is_link_or_tag(id)) {
            links += id.column.traits().symmetric ? 0U : 1U;
            continue;
        }
        scratch_.text(id.column.name());
        if (const Shape* shape = id.column.value_shape())
            id.with_value([&](const void* value) { io::encode(scratch_, *shape, value, map); });
    }
    return {std::hash<std::string_view>{}(io::as_text(scratch_.bytes())), links};
}

bool is_simulated_id(WorldView world, const IdView& id) {
    if (id.column.traits().transient || id.column.id().is_local()) return false;
    if (!id.is_pair()) return true;
    const Entity target = world.handle(id.target);
    return is_component_id(target) ? !world.traits(target).transient : !target.is_local();
}

}  // namespace weft::detail::mpi
