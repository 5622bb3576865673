#include "io/part/part.hpp"

#include <xxhash.h>

#include "base/utf8.hpp"
#include "io/value/schema.hpp"

namespace weft::detail::io {
namespace {

std::uint64_t hash_bytes(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

/// It leaves out whatever may differ between a world and its replay: the ids and the order of
/// types, and what is transient.
std::uint64_t make_anchor(WorldView world, Entity entity, std::uint64_t seed) {
    const EntityMapper portable = [](Entity named) {
        return is_simulated(named) ? named : Entity{};
    };
    ByteWriter facts;
    for (const ColumnView column : world.columns_of(world.slot(entity))) {
        if (!column.is_described() || column.traits().transient) continue;
        facts.text(column.name());
        if (const Shape* shape = column.value_shape()) {
            column.with_value(world.slot(entity),
                              [&](const void* value) { encode(facts, *shape, value, portable); });
        }
        seed += hash_bytes(facts.bytes());
        facts.clear();
    }
    facts.entity(entity);
    facts.fixed(seed);
    return std::max<std::uint64_t>(hash_bytes(facts.bytes()), 1);
}

}  // namespace

WorldPart::WorldPart(MatchList matches) : world(matches.world), matches_(std::move(matches)) {}

std::uint32_t WorldPart::position(Slot slot) const {
    const auto found = std::ranges::lower_bound(slots(), slot);
    const bool listed = found != slots().end() && *found == slot;
    return listed ? static_cast<std::uint32_t>(found - slots().begin()) : none;
}

Entity WorldPart::mention(Entity entity) {
    const Slot slot = world.slot(entity);
    if (slot == none) return {};
    if (position(slot) == none) mentioned_.insert(entity);
    return entity;
}

std::string WorldPart::unique_path(Slot slot, bool in_prefab) const {
    std::vector<std::string_view> steps;
    for (Slot at = slot; at != none; at = world.parent(at)) {
        const std::string* name = world.name(at);
        if (name == nullptr || name->empty() || steps.size() == max_depth) return {};
        steps.push_back(*name);
    }
    std::string path;
    for (std::size_t i = steps.size(); i-- > 0;) path.append(steps[i]).append(i != 0 ? "/" : "");
    const bool leads_here =
        is_utf8(path) && find_holder(world, path, in_prefab).entity == world.handle(slot);
    return leads_here ? path : std::string{};
}

std::vector<Outsider> WorldPart::outsiders(Bytes written) {
    const std::uint64_t seed = hash_bytes(written);
    std::vector<Outsider> described;
    described.reserve(mentioned_.size());
    for (const Entity entity : mentioned_) {
        const bool in_prefab = is_prefab_part(world, world.slot(entity));
        Outsider outsider{{entity, anchor_of(world, entity)},
                          unique_path(world.slot(entity), in_prefab),
                          in_prefab};
        if (outsider.anchor.number == 0 && matches_.may_anchor) {
            outsider.anchor.number = make_anchor(world, entity, seed);
            new_anchors_.push_back(outsider.anchor);
        } else if (outsider.anchor.number == 0 && outsider.path.empty()) {
            refuse("the part refers to entity " + to_string(entity) +
                   ", which has no path of its own, and the world cannot remember it while it is "
                   "const or locked. Save from a mutable World, outside a schedule or in an "
                   "exclusive system; or give the entity a Name.");
        }
        described.push_back(std::move(outsider));
    }
    return described;
}

void WorldPart::note_omissions(Result& result) const {
    if (matches_.hidden == 0) return;
    result.add_note("The query passed over " + std::to_string(matches_.hidden) +
                    " hidden descendants. To save them, give it the terms `const weft::Disabled*` "
                    "and `const weft::Prefab*`.");
}

}  // namespace weft::detail::io
