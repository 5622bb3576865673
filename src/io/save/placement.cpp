#include <map>

#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

// A page's owner in a file. From `first_listed_owner` on, it is a group in the file's list.
enum : std::uint32_t { free_page, shared_page, component_page, first_listed_owner };

/// Returns the position of each group in the list, by its number. They are listed by name, so that
/// the bytes do not depend on the order in which the world met them.
std::vector<std::uint32_t> write_groups(Writer& out, const Contents& contents) {
    const PlacementView placement{contents.world};
    using Names = std::map<std::string_view, Entity>;
    std::map<std::pair<bool, Names>, std::vector<GroupView>> listed;
    std::vector<std::uint32_t> positions;
    for (const GroupView group : placement.groups()) {
        Names names;
        if (group.is_pool()) names[group.name()] = {};
        for (const ColumnView column : group.columns()) {
            if (column.is_described()) names[column.name()] = column.id();
        }
        listed[{group.is_pool(), std::move(names)}].push_back(group);
        positions.resize(std::max<std::size_t>(positions.size(), group.number() + 1));
    }
    std::uint32_t position = 0;
    out.body.count(placement.owning_groups());
    out.body.count(listed.size());
    for (const auto& [key, groups] : listed) {
        const auto& [pool, names] = key;
        out.body.byte(pool ? 1 : 0);
        if (pool) {
            out.body.text(names.begin()->first);
        } else {
            out.body.byte(std::ranges::any_of(groups, &GroupView::owns_pages) ? 1 : 0);
            out.body.count(names.size());
            for (const auto& [name, id] : names) out.body.count(out.type(id));
        }
        for (const GroupView group : groups) positions[group.number()] = position;
        ++position;
    }
    return positions;
}

std::vector<GroupView> read_groups(Parser& parser, Loader& loader) {
    ByteReader& in = parser.in;
    loader.set_owning_groups(in.below(std::uint64_t{1} << 31U));
    std::vector<GroupView> groups;
    std::vector<ColumnView> columns;
    for (std::size_t left = in.count(); left != 0; --left) {
        parser.reading.charge(1, sizeof(GroupView));
        if (in.flag()) {
            groups.push_back(loader.pool(in.text()));
        } else {
            const bool owns_pages = in.flag();
            const std::size_t count = in.count();
            parser.reading.charge(count, sizeof(ColumnView));
            columns.resize(count);
            for (ColumnView& column : columns) column = parser.type().column;
            groups.push_back(loader.group(columns, owns_pages));
        }
        loader.account();
    }
    return groups;
}

std::vector<Slot> saved_slots(const Contents& contents, std::uint32_t page) {
    std::vector<Slot> slots;
    if (!PlacementView{contents.world}.host(page)) return slots;
    const Slot first = page * page_slots;
    for (Slot slot = first; slot < first + PlacementView::page_size(page); ++slot) {
        const Entity entity = contents.world.handle(slot);
        if (entity && contents.can_name(entity)) slots.push_back(slot);
    }
    return slots;
}

/// A reader puts an empty page before one that cannot be the first, so a file leaves that one out.
bool implies_first_page(const Contents& contents, const std::vector<std::uint32_t>& pages) {
    const PlacementView placement{contents.world};
    if (pages.size() < 2 || placement.host(0)) return false;
    const std::vector<Slot> slots = saved_slots(contents, pages[1]);
    return !slots.empty() && (!placement.host(pages[1]).is_shared() ||
                              offset_of(slots.back()) >= PlacementView::page_size(0));
}

void write_page(Writer& out, const Contents& contents, std::uint32_t page,
                const std::vector<std::uint32_t>& positions) {
    const PlacementView placement{contents.world};
    const std::vector<Slot> slots = saved_slots(contents, page);
    if (slots.empty()) return out.body.count(free_page);
    const GroupView host = placement.host(page);
    out.body.count(host.is_shared()          ? shared_page
                   : host.hosts_components() ? component_page
                                             : first_listed_owner + positions[host.number()]);
    out.body.count(slots.size());
    Slot next = page * page_slots;
    for (const Slot slot : slots) {
        out.body.count(slot - std::exchange(next, slot + 1));
        out.entity(contents.world.handle(slot));
        if (host.is_shared()) out.body.count(positions[placement.member_of(slot)]);
    }
}

struct PageOutline {
    /// Without those that stand for components.
    std::uint32_t entities;
    /// Whether it could be a world's first, which is short and shared.
    bool fits_first;
};

PageOutline skip_page(ByteReader& in) {
    const std::uint32_t owner = in.u32();
    const std::uint32_t count = owner != free_page ? in.below(page_slots + 1) : 0;
    std::uint64_t end = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        end += std::uint64_t{in.u32()} + 1;
        in.entity();
        if (owner == shared_page) in.u32();
    }
    return {owner != component_page ? count : 0,
            owner <= shared_page && end <= PlacementView::page_size(0)};
}

void read_page(Parser& parser, Loader& loader, std::uint32_t number,
               const std::vector<GroupView>& groups, TypeSlots& type_slots,
               std::unordered_set<Entity>& placed) {
    ByteReader& in = parser.in;
    const PlacementView placement{loader.world};
    const std::uint32_t owner = in.below(first_listed_owner + groups.size());
    if (owner == free_page) return loader.open_page(number, {});
    const GroupView host = owner == shared_page      ? placement.shared()
                           : owner == component_page ? placement.components()
                                                     : groups[owner - first_listed_owner];
    loader.open_page(number, host);
    const std::uint32_t count = in.below(page_slots + 1);
    if (owner != component_page) parser.reading.charge_entities(count);
    for (std::uint32_t i = 0, next = 0; i < count; ++i) {
        next += in.below(page_slots - next) + 1;
        const Slot slot = number * page_slots + next - 1;
        Entity entity = in.entity();
        const GroupView group = owner == shared_page ? groups[in.below(groups.size())] : host;
        if (owner == component_page) {
            SavedType* type = parser.type_of(entity);
            if (type == nullptr) malformed("an entity is among the components");
            parser.reading.charge(1, 128);
            type_slots[slot] = type;
            if (!type->column) continue;
            entity = type->column.id();
            if (!placed.insert(entity).second)
                refuse("it would load " + loader.world.spell(entity) +
                       " twice. Check the aliases.");
        } else if (!is_simulated(entity)) {
            malformed("a component is among the entities");
        }
        loader.stage_at(slot, group, entity);
    }
}

}  // namespace

void write_placement(Writer& out, const Contents& contents) {
    const PlacementView placement{contents.world};
    placement.settle();

    const std::vector<std::uint32_t> positions = write_groups(out, contents);
    std::vector<std::uint32_t> pages = placement.simulated_pages();
    while (!pages.empty() && !placement.host(pages.back())) pages.pop_back();
    out.first_page = implies_first_page(contents, pages) ? 1 : 0;
    out.page_numbers.resize(placement.page_count());
    out.body.count(pages.size() - out.first_page);
    for (std::uint32_t number = out.first_page; number < pages.size(); ++number) {
        out.page_numbers[pages[number]] = number;
        write_page(out, contents, pages[number], positions);
    }
}

TypeSlots read_placement(Parser& parser, Loader& loader) {
    const Handles handles = read_handles(parser);
    const std::vector<GroupView> groups = read_groups(parser, loader);
    const std::size_t count = parser.in.count();
    // Too many entities are refused before any is made.
    const bool may_be_too_many = count > parser.reading.options.limits.max_entities / page_slots;
    ByteReader ahead = parser.in;
    for (std::uint64_t page = 0, entities = 0; page < count && (page == 0 || may_be_too_many);
         ++page) {
        const PageOutline outline = skip_page(ahead);
        if (page == 0 && !outline.fits_first) parser.first_page = 1;
        parser.reading.expect_entities(entities += outline.entities);
    }
    parser.reading.afford(count, page_slots * sizeof(Entity));
    TypeSlots type_slots;
    std::unordered_set<Entity> placed;
    for (std::uint32_t page = 0; page < count; ++page) {
        read_page(parser, loader, page + parser.first_page, groups, type_slots, placed);
        loader.account();
    }
    loader.create(handles);
    return type_slots;
}

Slot read_slot(Parser& parser, Slot after) {
    const Slot from = after == none ? parser.first_page * page_slots : after + 1;
    const std::uint64_t end = std::uint64_t{PlacementView{parser.world}.page_count()} * page_slots;
    const Slot slot = from + parser.in.below(end - from);
    if (slot % page_slots >= PlacementView::page_size(slot / page_slots))
        malformed("an empty slot holds something");
    return slot;
}

}  // namespace weft::detail::io
