#include "io/part/arrival.hpp"

namespace weft::detail::io {
namespace {

void adopt_orphans(Loader& loader) {
    const WorldView world = loader.world;
    std::vector<Slot> orphans;
    world.for_each_entity([&](Slot slot, Entity entity) {
        if (world.parent(slot) == none && !loader.stands_for(entity)) orphans.push_back(slot);
    });
    const Slot parent = loader.slot_of(loader.stand_in(loader.default_parent));
    for (const Slot slot : orphans) loader.add_link(world.child_of(), slot, parent, {}, {});
}

void leave_partners_alone(Loader& loader, ColumnView relation) {
    const WorldView world = loader.world;
    const WorldView target = loader.target();
    const ColumnView in_target =
        target.column(relation.is_component() ? relation.id() : loader.stands_for(relation.id()));
    if (!in_target) return;
    std::vector<IdView> taken;
    world.for_each_link(relation, [&](const IdView& link) {
        const Entity partner = loader.stands_for(world.handle(link.target));
        if (!partner || loader.stands_for(world.handle(link.holder)) ||
            !target.first_link(in_target, target.slot(partner)))
            return;
        taken.push_back(link);
        loader.reading.note("The pair " + target.spell(pair(in_target.id(), partner)) +
                            " was left out, as its target has another partner.");
    });
    for (const IdView& link : taken) loader.remove_link(link);
}

}  // namespace

Entity find_outsider(Loader& loader, const Outsider& outsider) {
    const WorldView target = loader.target();
    PathHolder holder;
    if (loader.merging && has_anchor(target, outsider.anchor)) return outsider.anchor.entity;
    if (loader.merging && !outsider.path.empty())
        holder = find_holder(target, outsider.path, outsider.in_prefab);
    if (holder.entity) return holder.entity;
    const char* reason = !loader.merging  ? "a load brings only the part itself"
                         : holder.several ? "several entities now have that path"
                                          : "it is not in this world";
    loader.reading.note("References to " +
                        (outsider.path.empty() ? "entity " + handle_text(outsider.anchor.entity)
                                               : quote(outsider.path)) +
                        " are now null or left out, as " + reason + ".");
    return {};
}

void settle_arrivals(Loader& loader) {
    if (loader.default_parent) adopt_orphans(loader);
    for (const ColumnView column : loader.world.columns()) {
        if (column.traits().symmetric && column.traits().exclusive)
            leave_partners_alone(loader, column);
    }
}

}  // namespace weft::detail::io
